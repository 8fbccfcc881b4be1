/* Three kinds of line would fail a right answer:
 *
 * 1. One that changes from run to run. Two runs show most of them. But the simulator's own clock is
 *    the same in both, and a coarse clock may be too, so the words of a line also count.
 * 2. One that describes the card.
 * 3. One that only the solution knows how to print, such as its own progress.
 *
 * A line of the first kind may hold a result as well, as in "PASSED in 3.1 ms". It is kept, with a
 * blank for the time, if the starter does not print it. The author is shown all of these choices.
 */
#include "src/author/steady_lines.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/base/files.h"
#include "checker/base/utf8.h"
#include "checker/judge/compare.h"
#include "src/author/tree.h"
#include "src/course/handout.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_PHRASE = 4 };

#define UNITS                                                                                      \
    "@(s|[mun]s|µs|?(m|u|milli|micro|nano)sec?(ond)?(s)|cycles|ticks|?([kmgt])?(i)b/s*|"          \
    "?([kmgt])?(fl)op?(s)/s*|?([kmgt])flop?(s)|fps)"
#define TIME_WORDS                                                                                 \
    "@(time|timing|runtime|elapsed|took|duration|latency|speedup|bandwidth|throughput)"

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static struct words split(const char *printed)
{
    struct words lines = {0};
    char *text = utf8_repair(printed, strlen(printed));
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\n");
        for (size_t end = strlen(line); end && strchr(" \t\r", line[end - 1]); end--)
            line[end - 1] = '\0';
        if (*line)
            words_add(&lines, line);
    }
    free(text);
    return lines;
}

static size_t number_length(const char *at)
{
    char *end = NULL;
    if (!isdigit((unsigned char)at[*at == '-']))
        return 0;
    (void)strtod(at, &end);
    return (size_t)(end - at);
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) || at[length] == '/' || at[length] & 0x80)
        length++;
    return length;
}

static bool word_matches(const char *pattern, const char *at)
{
    char *word = xstrndup(at, word_length(at));
    bool found = *word && matches(pattern, word);
    free(word);
    return found;
}

/* Adds the line with a blank for each number that is a time, or that `other` has differently.
 * False if the two differ in more than numbers. */
static bool add_with_blanks(struct text *blanked, const char *line, const char *other)
{
    bool expects_time = false;
    for (const char *start = line; *line || *other;) {
        size_t length = number_length(line), other_length = number_length(other);
        if (length && other_length) {
            const char *unit = line + length + strspn(line + length, " ([]");
            bool varies = expects_time || word_matches(UNITS, unit) || length != other_length ||
                          strncmp(line, other, length) != 0;
            text_addf(blanked, "%.*s", varies ? (int)strlen(COMPARE_ANY_NUMBER) : (int)length,
                      varies ? COMPARE_ANY_NUMBER : line);
            expects_time &= *unit && !strchr(",;", *unit) && !word_matches(UNITS, unit);
            line += length;
            other += other_length;
        } else if (*line == ' ' && *other == ' ') {
            text_addf(blanked, "%.*s", (int)strspn(line, " "), line);
            line += strspn(line, " ");
            other += strspn(other, " ");
        } else if (*line == *other) {
            bool starts_word = line == start || !isalpha((unsigned char)line[-1]);
            expects_time |=
                starts_word && (word_matches(TIME_WORDS, line) ||
                                (line > start && line[-1] == '(' && word_matches(UNITS, line)));
            text_add_char(blanked, *line++);
            other++;
        } else {
            return false;
        }
    }
    return true;
}

bool steady_lines_has_timing(const char *text)
{
    struct text blanked = {0};
    add_with_blanks(&blanked, text, text);
    bool has_blank = strcmp(text_string(&blanked), text) != 0;
    text_done(&blanked);
    return has_blank;
}

unsigned steady_lines_decimals(const char *text)
{
    size_t most = 0;
    for (const char *point = text; (point = strchr(point, '.')); point++) {
        size_t digits = strspn(point + 1, "0123456789");
        if (point > text && isdigit((unsigned char)point[-1]) && digits > most)
            most = digits;
    }
    return (unsigned)most;
}

static bool describes_card(const char *line)
{
    return matches("?(*[!a-z])@(simulated GPU|compute capab|cuda cap|multiprocessor|SMs|global mem|"
                   "cuda device)*",
                   line);
}

/* The runs of plain words in a string constant, between its escapes and printf's conversions. */
static void add_phrases(const struct c_token *token, const char *known, struct words *phrases)
{
    const char *end = token->start + token->length;
    for (const char *at = token->start + 1; at < end; at++) {
        size_t length = strcspn(at, "%\\\"\n");
        char *phrase = xstrndup(at, length);
        if (length >= SHORTEST_PHRASE && matches("*[a-z][a-z]*", phrase) && !strstr(known, phrase))
            words_add(phrases, phrase);
        free(phrase);
        at += length;
        if (*at == '%')
            at += 1 + strspn(at + 1, "0123456789.-+ #*lhz");
        else if (*at == '\\')
            at++;
    }
}

/* What the solution can print, and no file of the handout mentions. */
static struct words find_own_phrases(const struct lesson *lesson)
{
    const struct handout *handout = &lesson->handout;
    struct words phrases = {0};
    struct text known = {0};
    if (!handout->folder)
        return phrases;
    text_add(&known, lesson->task);
    for (const char *const *name = handout->files; *name; name++) {
        char *text = tree_read_text(handout->folder, *name);
        text_add(&known, text);
        free(text);
    }
    struct source_map solution = handout_solution_files(lesson);
    for (size_t i = 0; i < solution.count; i++) {
        char *text = tree_read_text("", solution.items[i].path);
        struct c_lexer lexer = {.at = text};
        for (struct c_token token; c_lexer_next_code(&lexer, &token);) {
            if (token.kind == C_TOKEN_STRING && *token.start == '"')
                add_phrases(&token, text_string(&known), &phrases);
        }
        free(text);
    }
    source_map_done(&solution);
    text_done(&known);
    return phrases;
}

static bool holds_any(const char *line, const struct words *phrases)
{
    for (size_t i = 0; i < phrases->count; i++) {
        if (strstr(line, phrases->items[i]))
            return true;
    }
    return false;
}

static bool is_printed(char *wanted, const struct words *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        if (compare_line_matches((struct tolerance){0}, wanted, lines->items[i]))
            return true;
    }
    return false;
}

/* The line in the form that both runs print it, or NULL. If the runs differ in their number of
 * lines, `next` moves through the second run as its lines are matched. */
static char *common_form(const char *line, const struct words *second, bool in_step, size_t *next)
{
    size_t at = *next;
    while (!in_step && at < second->count && strcmp(line, second->items[at]) != 0)
        at++;
    if (at == second->count)
        return NULL;
    *next = at + 1;
    struct text blanked = {0};
    if (add_with_blanks(&blanked, line, second->items[at]))
        return text_take(&blanked);
    text_done(&blanked);
    return NULL;
}

void steady_lines_choose(const struct lesson *lesson, struct printed_runs printed,
                         struct words *kept, struct words *left_out)
{
    struct words first = split(printed.first), second = split(printed.second);
    struct words starter = split(printed.starter), phrases = find_own_phrases(lesson);
    for (size_t i = 0, next = 0; i < first.count; i++) {
        char *line = first.items[i];
        char *form = common_form(line, &second, first.count == second.count, &next);
        if (form && !describes_card(line) && !holds_any(line, &phrases) &&
            compare_line_matches((struct tolerance){0}, form, line) &&
            (strcmp(form, line) == 0 || !is_printed(form, &starter)))
            words_add(kept, form);
        else
            words_add(left_out, line);
        free(form);
    }
    words_done(&phrases);
    words_done(&starter);
    words_done(&second);
    words_done(&first);
}

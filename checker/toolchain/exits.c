/* A `break` from a function's last loop compiles to the same jump as a `return`. The decoder tells
 * them apart by the block that they jump to (see decode/lower_control.c): after a `break` it has
 * the `.loc` of the closing brace or of the last `return`. But nvcc writes no `.loc` for a token on
 * the same line as the code before it:
 *
 *     for (;;) { if (done) break; __syncthreads(); } }
 *
 * So such a program is compiled a second time, with those tokens on lines of their own, and the
 * `.loc` lines that this adds are copied into the first PTX. We edit the preprocessor's output, so
 * that functions in headers and macros are covered too. The text only decides where lines break,
 * and one break too many changes nothing.
 *
 * This runs outside the sandbox, so it only looks at the lines of the PTX and does not parse it. */
#include "checker/toolchain/exits.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/base/text.h"
#include "checker/base/words.h"

#include <stdlib.h>
#include <string.h>

/* New lines are numbered from here, so that none has the number of a real one. */
enum { FIRST_NEW_LINE = 100000000 };

/* An open parenthesis or brace. */
struct bracket {
    bool is_statement; /* the condition or the block of a statement, and so no function's body */
    bool outer_has_jump;
};

struct reader {
    struct c_lexer lexer;
    struct c_token previous;
    unsigned long line, previous_line;
    struct bracket *open;
    size_t depth;
    bool has_closed_condition; /* the previous token ended one */
    bool has_jump;             /* the function so far can jump to its end without a `return` */
};

static bool is_any(const struct c_token *token, const char *const *spellings)
{
    for (; *spellings; spellings++)
        if (c_token_is(token, *spellings))
            return true;
    return false;
}

/* A marker is `# LINE "FILE"`. The user's own files have relative names, and the rest is passed
 * over up to the next directive. */
static void read_directive(struct reader *reader, const char *start)
{
    char *name;
    unsigned long line = strtoul(start + 1, &name, 10);
    bool is_marker = name != start + 1;
    const char *end = strchrnul(start, '\n');
    if (is_marker)
        reader->line = line - 1;
    if (is_marker && strncmp(name, " \"/", 3) == 0) {
        const char *next = strstr(end, "\n# ");
        end = next ? next : end + strlen(end);
    }
    reader->lexer.at = end;
}

static void open_bracket(struct reader *reader, bool is_brace)
{
    bool is_statement =
        is_brace ? reader->has_closed_condition ||
                       is_any(&reader->previous, WORDS("else", "do", ";", ":", "{", "}", "("))
                 : is_any(&reader->previous, WORDS("if", "constexpr", "for", "while", "switch"));
    *APPEND(reader->open, reader->depth) = (struct bracket){is_statement, reader->has_jump};
    reader->has_jump &= is_statement || !is_brace;
}

/* Whether the code that a jump may lead to begins with this token. */
static bool read_code(struct reader *reader, const struct c_token *token)
{
    bool is_exit = false, closes_condition = false;
    if (is_any(token, WORDS("(", "{"))) {
        open_bracket(reader, c_token_is(token, "{"));
    } else if (c_token_is(token, ")") && reader->depth) {
        closes_condition = reader->open[--reader->depth].is_statement;
    } else if (c_token_is(token, "}") && reader->depth) {
        struct bracket closed = reader->open[--reader->depth];
        is_exit = !closed.is_statement && reader->has_jump;
        reader->has_jump = closed.is_statement ? reader->has_jump : closed.outer_has_jump;
    } else if (c_token_is(token, "return")) {
        is_exit = reader->has_jump && is_any(&reader->previous, WORDS(";", "}", ":"));
    } else {
        reader->has_jump |= is_any(token, WORDS("break", "continue", "else", "goto"));
    }
    reader->has_closed_condition = closes_condition;
    return is_exit;
}

char *exits_set_apart(const char *preprocessed)
{
    struct reader reader = {.lexer.at = preprocessed, .previous.start = preprocessed};
    struct text source = {0};
    const char *rest = preprocessed;
    for (struct c_token token; c_lexer_next(&reader.lexer, &token);) {
        if (token.kind == C_TOKEN_NEWLINE) {
            reader.line++;
        } else if (token.kind == C_TOKEN_DIRECTIVE) {
            read_directive(&reader, token.start);
        } else if (token.kind != C_TOKEN_SPACE && token.kind != C_TOKEN_COMMENT) {
            if (read_code(&reader, &token) && reader.line == reader.previous_line) {
                text_add_bytes(&source, rest, (size_t)(token.start - rest));
                text_addf(&source, "\n#line %zu\n", FIRST_NEW_LINE + source.length);
                rest = token.start;
            }
            reader.previous = token;
            reader.previous_line = reader.line;
        }
    }
    free(reader.open);
    if (rest == preprocessed)
        return NULL;
    text_add(&source, rest);
    return text_take(&source);
}

bool exits_matter(const char *ptx)
{
    return strstr(ptx, "bar.") || strstr(ptx, "barrier.");
}

struct exit {
    const char *ret;
    const char *loc;  /* the latest before it, or NULL */
    bool has_own_loc; /* that is in the same block */
};

static bool starts_with(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

static struct exit *find_exits(const char *ptx, size_t *count)
{
    struct exit *exits = NULL;
    struct exit next = {0};
    for (const char *start = ptx; *start; start += *start == '\n') {
        const char *line = start + strspn(start, " \t");
        if (starts_with(line, "$L__BB")) {
            next.has_own_loc = false;
        } else if (starts_with(line, ".loc\t") &&
                   !starts_with(line + strcspn(line, " \n"), " 0 ")) {
            next = (struct exit){.loc = line, .has_own_loc = true};
        } else if (starts_with(line, "ret;")) {
            next.ret = line;
            *APPEND(exits, *count) = next;
        }
        start = strchrnul(line, '\n');
    }
    return exits;
}

/* The new `.loc` repeats the one before it, and shares the line of the `ret`. */
char *exits_mark(const char *ptx, const char *probe)
{
    size_t count = 0, known_count = 0;
    struct exit *exits = find_exits(ptx, &count);
    struct exit *known = find_exits(probe, &known_count);
    struct text marked = {0};
    for (size_t i = 0; count == known_count && i < count; i++) {
        if (!exits[i].loc || exits[i].has_own_loc || !known[i].has_own_loc)
            continue;
        text_add_bytes(&marked, ptx, (size_t)(exits[i].ret - ptx));
        text_add_bytes(&marked, exits[i].loc, strcspn(exits[i].loc, "\n"));
        text_add_char(&marked, ' ');
        ptx = exits[i].ret;
    }
    text_add(&marked, ptx);
    free(exits);
    free(known);
    return text_take(&marked);
}

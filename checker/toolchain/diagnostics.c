/* Four tools speak in the log, each in its own way:
 *   nvcc's front end   FILE(LINE): error: TEXT, then indented details
 *   gcc                FILE:LINE:COLUMN: error: TEXT
 *   ptxas              ptxas FILE, line LINE; error   : TEXT      ptxas error   : TEXT
 *   the linker         FILE:LINE: undefined reference to `NAME' */
#include "checker/toolchain/diagnostics.h"

#include "checker/base/alloc.h"
#include "checker/base/arena.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/text.h"
#include "checker/ptx/lexer.h"
#include "checker/ptx/names.h"
#include "checker/toolchain/advice.h"
#include "checker/toolchain/source.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 20, LONGEST_TEXT = 1000 };

struct reader {
    const struct diagnostics *input;
    struct finding_list *findings;
    cJSON *advice;
    struct arena names;
    unsigned context_line; /* the learner's last line that gcc named on its way into a header */
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static unsigned number_at(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10);
}

/* Not the "(1)" that a second download has in its name. */
static bool starts_line_number(const char *at)
{
    size_t digits = strspn(at + 1, "0123456789");
    return digits && (*at == ':' || (*at == '(' && starts_with(at + 1 + digits, "):")));
}

/* What has no file of its own is reported for the file under test. */
static struct location under_test(unsigned line)
{
    return (struct location){.line = line, .owner = OWNER_UNDER_TEST};
}

/* FILE(LINE) or FILE:LINE, from the start of `line` to `end`. */
static struct location read_place(struct reader *reader, const char *line, const char *end)
{
    for (const char *at = line; at < end; at++) {
        if (!starts_line_number(at))
            continue;
        const char *file = arena_strndup(&reader->names, line, (size_t)(at - line));
        enum owner owner = owner_of(&reader->input->owners, file);
        return (struct location){owner == OWNER_UNDER_TEST ? NULL : file, number_at(at + 1),
                                 .owner = owner};
    }
    return under_test(0);
}

/* The learner's first line in the "detected during instantiation" that follows an error. */
static unsigned instantiation_line(const struct reader *reader, const char *details)
{
    const char *end = strstr(details, "\n\n");
    const char *at = details;
    while ((at = strstr(at, " at line ")) && (!end || at < end)) {
        char *rest = NULL;
        unsigned line = (unsigned)strtoul(at + strlen(" at line "), &rest, 10);
        at = rest;
        if (!starts_with(rest, " of "))
            continue;
        rest += strlen(" of ");
        rest += *rest == '"';
        if (starts_with(rest, path_name(reader->input->owners.under_test)))
            return line;
    }
    return 0;
}

/* The last .loc of the file under test, inlined or not, before a line of the PTX. */
static unsigned line_from_ptx(const struct reader *reader, unsigned ptx_line)
{
    const char *ptx = reader->input->ptx;
    char *ending = xasprintf("/%s\"", path_name(reader->input->owners.under_test));
    const char *named = ptx ? strstr(ptx, ending) : NULL;
    free(ending);
    while (named && named > ptx && !starts_with(named, ".file"))
        named--;
    if (!named || named == ptx)
        return 0;
    unsigned file = number_at(named + strlen(".file"));
    unsigned found = 0;
    for (const char *at = ptx; at && ptx_line > 1; at = strchr(at + 1, '\n'), ptx_line--) {
        const char *word = at + strspn(at, "\n\t ");
        char *rest = NULL;
        if (starts_with(word, ".loc\t") && strtoul(word + strlen(".loc"), &rest, 10) == file)
            found = number_at(rest);
    }
    return found;
}

static struct finding *add_finding(struct reader *reader, const char *code, struct location place)
{
    if (reader->findings->count >= MOST_FINDINGS)
        return NULL;
    bool is_warning = reader->input->wants_warnings;
    return finding_add(
        reader->findings, is_warning ? FINDING_COMPILER_WARNING : FINDING_COMPILE_ERROR,
        is_warning ? SEVERITY_WARNING : SEVERITY_ERROR, code, place.file, place.line, 0, 1);
}

/* A warning counts only where the table says that it is about a real mistake, or that the next tool
 * would refuse the code. */
static void add_diagnostic(struct reader *reader, struct location place, const char *text,
                           bool is_warning)
{
    /* We lack a header's line, but the compiler quotes a character that it does not know. */
    char *source = place.file ? xstrdup(text) : source_line(reader->input->source, place.line);
    const cJSON *row = advice_find(reader->advice, text, source);
    free(source);
    bool wants_warnings = reader->input->wants_warnings;
    if (is_warning ? !json_bool(row, wants_warnings ? "warn" : "refuse", false) : wants_warnings)
        return;
    struct finding *finding = add_finding(reader, row ? "compile.advised" : "compile.error", place);
    if (!finding)
        return;
    /* Some warnings go on, in brackets, to name options that a learner cannot set. */
    const char *aside = is_warning ? strstr(text, wants_warnings ? " [-W" : " (") : NULL;
    char *shown = xstrndup(text, aside ? (size_t)(aside - text) : strnlen(text, LONGEST_TEXT));
    facts_add_text(finding->facts, FACT_TEXT, shown);
    free(shown);
    if (row)
        facts_add_phrase(finding->facts, FACT_ADVICE, json_string(row, "advice", ""));
}

static void read_compiler_line(struct reader *reader, const char *line, const char *label,
                               const char *details, bool is_warning)
{
    struct location place = read_place(reader, line, label);
    if (!owner_is_user(place.owner) && reader->input->wants_warnings)
        return;
    if (!owner_is_user(place.owner)) {
        unsigned instantiated = instantiation_line(reader, details);
        place = under_test(instantiated ? instantiated : reader->context_line);
    }
    const char *colon = strstr(label + 1, ": ");
    struct text text = {0};
    text_add(&text, colon ? colon + 2 : label);
    const char *next = details + strspn(details, "\n ");
    if (starts_with(next, "argument types are"))
        text_addf(&text, "; %.*s", (int)strcspn(next, "\n"), next);
    add_diagnostic(reader, place, text_string(&text), is_warning);
    text_done(&text);
}

static void read_ptxas_line(struct reader *reader, const char *line)
{
    const char *label = strstr(line, "error ");
    if (!label)
        label = strstr(line, "fatal ");
    const char *colon = label ? strstr(label, ": ") : NULL;
    if (!colon || strstr(line, "aborted due to errors"))
        return;
    const char *number = strstr(line, ", line ");
    struct location place = under_test(0);
    if (number)
        place.line = line_from_ptx(reader, number_at(number + strlen(", line ")));
    add_diagnostic(reader, place, colon + 2, false);
}

/* Where the linker knows no line, it still names the object. */
static struct location place_of_object(const struct reader *reader, const char *line)
{
    const char *object = strstr(line, DIAGNOSTICS_OBJECT);
    size_t index = object ? number_at(object + strlen(DIAGNOSTICS_OBJECT)) : 0;
    if (index == 0 || index >= reader->input->linked_count)
        return under_test(0);
    return (struct location){reader->input->linked[index].compiled_path, .owner = OWNER_USER};
}

static void read_linker_line(struct reader *reader, const char *line, const char *label,
                             const char *code)
{
    const char *tool = strstr(line, "ld: ");
    struct location place =
        read_place(reader, tool && tool < label ? tool + strlen("ld: ") : line, label);
    if (!owner_is_user(place.owner) || !place.line)
        place = place_of_object(reader, line);
    const char *start = label + strcspn(label, "`'");
    start += *start != '\0';
    char *name = xstrndup(start, strcspn(start, "'"));
    if (strcmp(name, "main") == 0 && strcmp(code, "compile.undefined") == 0) {
        code = reader->input->linked_count > 1 ? "compile.no-main-anywhere" : "compile.no-main";
        place = under_test(0);
    }
    struct finding *finding = add_finding(reader, code, place);
    if (finding)
        facts_add_text(finding->facts, FACT_NAME, name);
    free(name);
}

static const char *find_error_label(const char *line)
{
    static const char *const labels[] = {": error: ", ": error #",
                                         ": fatal error: ", ": catastrophic error: ", ": Error: "};
    for (size_t i = 0; i < COUNT(labels); i++) {
        const char *label = strstr(line, labels[i]);
        if (label)
            return label;
    }
    return NULL;
}

static void note_context(struct reader *reader, const char *line)
{
    const char *from = strstr(line, "from ");
    bool is_include = from && !strstr(line, "required from");
    const char *start = is_include ? from + strlen("from ") : line;
    struct location place = read_place(reader, start, start + strlen(start));
    if (from && !place.file && place.line)
        reader->context_line = place.line;
}

static void read_line(struct reader *reader, const char *line, const char *details)
{
    const char *label = NULL;
    if (starts_with(line, "ptxas ") || starts_with(line, "nvlink "))
        read_ptxas_line(reader, line);
    else if (line[0] == ' ' || starts_with(line, "In file included") ||
             starts_with(line, "collect2"))
        note_context(reader, line);
    else if ((label = strstr(line, "undefined reference to ")))
        read_linker_line(reader, line, label, "compile.undefined");
    else if ((label = strstr(line, "multiple definition of ")))
        read_linker_line(reader, line, label, "compile.defined-twice");
    else if ((label = find_error_label(line)))
        read_compiler_line(reader, line, label, details, false);
    else if ((label = strstr(line, ": warning #")) ||
             (reader->input->wants_warnings && (label = strstr(line, ": warning: "))))
        read_compiler_line(reader, line, label, details, true);
}

void diagnostics_read(const struct diagnostics *diagnostics, struct finding_list *findings)
{
    if (!*diagnostics->log)
        return;
    struct reader reader = {.input = diagnostics,
                            .findings = findings,
                            .advice = advice_load("assets/compiler-advice.json")};
    for (const char *at = diagnostics->log; *at; at += *at == '\n') {
        char *line = xstrndup(at, strcspn(at, "\n"));
        at += strlen(line);
        read_line(&reader, line, at);
        free(line);
    }
    cJSON_Delete(reader.advice);
    arena_done(&reader.names);
}

/* The file and line of the `.loc` that stands before the first instruction with that operand. */
static bool find_first_use(const char *ptx, const char *symbol, uint64_t *file, uint64_t *line)
{
    struct lexer lexer = {ptx, 1};
    int depth = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_MARK) {
            depth += (*token.text == '{') - (*token.text == '}');
        } else if (token.length == strlen(".loc") && starts_with(token.text, ".loc")) {
            *file = lexer_next(&lexer).bits;
            *line = lexer_next(&lexer).bits;
        } else if (depth && token.length == strlen(symbol) && starts_with(token.text, symbol)) {
            return true;
        }
    }
    return false;
}

void diagnostics_add_undefined(const struct unit *unit, const char *symbol,
                               struct finding_list *findings)
{
    uint64_t file = 0;
    uint64_t line = 0;
    bool is_used = find_first_use(unit->ptx, symbol, &file, &line);
    char *start = xasprintf("\t.file\t%u \"", (unsigned)file);
    const char *named = is_used ? strstr(unit->ptx, start) : NULL;
    char *path = named ? lexer_read_string(named + strlen(start), &(size_t){0}) : NULL;
    struct finding *finding =
        finding_add(findings, FINDING_COMPILE_ERROR, SEVERITY_ERROR, "compile.undefined", path,
                    path ? (unsigned)line : 0, 0, 1);
    struct arena names = {0};
    const char *signature = names_signature(&names, symbol);
    facts_add_text(finding ? finding->facts : NULL, FACT_NAME, signature ? signature : symbol);
    arena_done(&names);
    free(path);
    free(start);
}

/* Lines stand behind a gutter with their numbers. Those at fault are marked there, and not by
 * colour alone; a few lines between two of them are shown too, as a missing barrier belongs there.
 */
#include "src/view/quote.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "src/view/excerpt.h"
#include "src/view/highlight.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES_BETWEEN = 3, LONGEST_LINE = 400 };

struct quote {
    struct styled *out;
    struct styled source; /* highlighted */
    int digits;
    enum role role; /* of the marks */
};

char *quote_source_of(const struct report_view *view, const char *file)
{
    if (!file || (view->report->file && strcmp(file, view->report->file) == 0)) {
        if (view->source_text)
            return xstrdup(view->source_text);
        const struct source_map *map = &view->report->sources;
        return view->source_path ? excerpt_read(map->count ? map->items->path : view->source_path)
                                 : NULL;
    }
    const struct mapped_source *mapped = source_map_named(&view->report->sources, file);
    if (mapped)
        return excerpt_read(mapped->path);
    /* `#line` lets the code under test name any file, so only its own folder is looked in. */
    if (!view->source_path || strstr(file, ".."))
        return NULL;
    char *folder = path_folder(view->source_path);
    char *path = path_join(folder, file[0] == '/' ? path_name(file) : file);
    char *text = excerpt_read(path);
    free(path);
    free(folder);
    return text;
}

static struct styled_line gutter(const struct quote *quote, const char *label, bool marked)
{
    struct styled_line line = {0};
    styled_line_add(&line, quote->role, marked ? "  > " : "");
    styled_line_pad(&line, 4);
    styled_line_addf(&line, marked ? ROLE_PLAIN : ROLE_FAINT, "%*s", quote->digits, label);
    styled_line_add(&line, ROLE_FAINT, quote->out->ascii ? " | " : " │ ");
    return line;
}

/* Generated code may have lines of any length. */
static struct styled_line shortened(const struct styled_line *code)
{
    struct styled_line line = {0};
    size_t room = LONGEST_LINE;
    for (size_t i = 0; i < code->count; i++) {
        const char *text = code->spans[i].text;
        size_t length = utf8_fit(text, room);
        styled_line_add_bytes(&line, code->spans[i].role, text, length);
        if (text[length]) {
            styled_line_add(&line, ROLE_FAINT, "...");
            break;
        }
        room -= utf8_width(text);
    }
    return line;
}

/* Gives the number of rows it took. */
static size_t add_line(const struct quote *quote, unsigned number, bool marked)
{
    size_t rows_before = quote->out->count;
    struct styled_line first = gutter(quote, MESSAGE_NUMBER(number), marked);
    struct styled_line rest = gutter(quote, "", false);
    struct styled_line code = shortened(&quote->source.lines[number - 1]);
    styled_wrap(quote->out, WRAP_COLUMNS, &first, &rest, &code);
    styled_line_done(&rest);
    styled_line_done(&first);
    return quote->out->count - rows_before;
}

static void add_caret(const struct quote *quote, const char *text, unsigned number, int64_t column)
{
    for (; text && number > 1; number--)
        text = strchr(text, '\n') ? strchr(text, '\n') + 1 : NULL;
    if (!text || column < 1 || column > LONGEST_LINE || (size_t)column > strcspn(text, "\n") + 1)
        return;
    char *before = utf8_for_terminal(text, (size_t)column - 1);
    struct styled_line line = gutter(quote, "", false);
    styled_line_pad(&line, styled_line_width(&line) + utf8_width(before));
    styled_line_add(&line, quote->role, "^");
    styled_push(quote->out, &line);
    free(before);
}

static void add_pair(const struct quote *quote, unsigned first, unsigned last)
{
    add_line(quote, first, true);
    if (last - first - 1 > MOST_LINES_BETWEEN) {
        struct styled_line line = gutter(quote, "", false);
        styled_line_add(&line, ROLE_FAINT, "...");
        styled_push(quote->out, &line);
    } else {
        for (unsigned number = first + 1; number < last; number++)
            add_line(quote, number, false);
    }
    add_line(quote, last, true);
}

void quote_finding(struct styled *out, const struct report_view *view,
                   const struct finding *finding)
{
    char *text = finding->line ? quote_source_of(view, finding->file) : NULL;
    if (!text)
        return;
    struct quote quote = {.out = out,
                          .role = finding->severity == SEVERITY_ERROR ? ROLE_ERROR : ROLE_WARNING};
    highlight_source(&quote.source, text);

    unsigned line = finding->line, other = finding->other_line;
    if (!other || other > quote.source.count)
        other = line;
    unsigned first = line < other ? line : other, last = line < other ? other : line;
    quote.digits = (int)strlen(MESSAGE_NUMBER(last));
    if (last <= quote.source.count) {
        if (first < last)
            add_pair(&quote, first, last);
        else if (add_line(&quote, line, true) == 1)
            add_caret(&quote, text, line, facts_number(finding->facts, FACT_COLUMN, 0));
    }
    styled_done(&quote.source);
    free(text);
}

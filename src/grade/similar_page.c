/* A mark in the margin shows the lines that are not the starter's and that another answer has too.
 */
#include "src/grade/similar_page.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/grade/page.h"
#include "src/grade/store.h"
#include "src/view/highlight.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 12 };

/* From a statement's key to the number of answers that have it, apart from the starter's. */
static struct table count_holders(const struct grading *grading,
                                  const struct similar_column *columns, size_t count,
                                  const struct statement_list *starter)
{
    struct table holders = {0};
    for (size_t i = 0; i < count; i++) {
        struct statement_list list = {0};
        for (size_t j = 0; j < columns[i].job->file_count; j++) {
            char *text = store_text(grading, columns[i].job->files[j].input);
            statements_add(&list, text);
            free(text);
        }
        for (size_t j = 0; j < list.count; j++)
            ++*table_slot(&holders, list.items[j].key);
        statements_done(&list);
    }
    for (size_t i = 0; i < starter->count; i++)
        *table_slot(&holders, starter->items[i].key) = 0;
    return holders;
}

/* `list` has the statements of the answer's earlier files. */
static void add_file(struct styled *out, const char *text, struct statement_list *list,
                     const struct table *holders)
{
    struct styled source = {0};
    size_t first = list->count;
    highlight_source(&source, text);
    statements_add(list, text);
    bool *is_shared = xcalloc(source.count + 1, sizeof(bool));
    for (size_t i = first; i < list->count; i++) {
        const struct statement *statement = &list->items[i];
        for (size_t line = statement->first_line;
             line <= statement->last_line && line <= source.count; line++)
            is_shared[line] |= table_get(holders, statement->key) > 1;
    }
    for (size_t i = 0; i < source.count; i++) {
        struct styled_line line = {0};
        styled_line_addf(&line, ROLE_FAINT, "%4zu ", i + 1);
        styled_line_add(&line, ROLE_ERROR, is_shared[i + 1] ? "= " : "  ");
        styled_line_append(&line, &source.lines[i]);
        styled_push(out, &line);
    }
    free(is_shared);
    styled_done(&source);
}

static void add_heading(struct styled *out, enum role role, const char *text)
{
    struct styled_line line = {0};
    styled_line_add(&line, role, text);
    styled_push(out, &line);
}

static void add_column(struct text *html, const struct grading *grading,
                       const struct similar_column *column, const struct table *holders)
{
    struct styled out = {0};
    struct statement_list list = {0};
    for (size_t i = 0; i < column->ids->count; i++)
        add_heading(&out, ROLE_HEADING, column->ids->items[i]);
    for (size_t i = 0; i < column->job->file_count; i++) {
        char *text = store_text(grading, column->job->files[i].input);
        styled_gap(&out);
        add_heading(&out, ROLE_CODE, column->job->files[i].name);
        add_file(&out, text, &list, holders);
        free(text);
    }
    page_add_column(html, &out);
    statements_done(&list);
    styled_done(&out);
}

char *similar_page(const struct grading *grading, const char *title,
                   const struct similar_column *columns, size_t count,
                   const struct statement_list *starter)
{
    size_t shown = count < MOST_COLUMNS ? count : MOST_COLUMNS;
    struct table holders = count_holders(grading, columns, count, starter);
    struct styled top = {.width = PAGE_WIDTH};
    struct text table = {0};
    styled_paragraph(&top, 0, ROLE_HEADING, title);
    styled_paragraph(&top, 0, ROLE_PLAIN, message_text("similar.advice"));
    if (shown < count)
        styled_say(&top, 0, ROLE_PLAIN,
                   message("similar.more", "shown", MESSAGE_NUMBER(shown), "total",
                           MESSAGE_NUMBER(count), NULL));
    text_add(&table, "<table><tr>\n");
    for (size_t i = 0; i < shown; i++)
        add_column(&table, grading, &columns[i], &holders);
    text_add(&table, "</tr></table>\n");
    char *html = page_as_html(&top, title, table.data);
    text_done(&table);
    styled_done(&top);
    table_done(&holders);
    return html;
}

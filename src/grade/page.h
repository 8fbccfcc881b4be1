/* Styled lines as a file: plain text, and a web page in which every character is only text. */
#ifndef CUTOR_GRADE_PAGE_H
#define CUTOR_GRADE_PAGE_H

#include "checker/base/text.h"
#include "src/view/styled.h"

enum { PAGE_WIDTH = 100 };

/* The caller frees each result. `footer` is HTML, to follow the lines. */
char *page_as_text(const struct styled *lines);
char *page_as_html(const struct styled *lines, const char *title, const char *footer);
/* Adds a cell of a table to `html`. */
void page_add_column(struct text *html, const struct styled *lines);
/* Adds an item of a list to `html`. `path` is relative. */
void page_add_link(struct text *html, const char *path, const char *label);

#endif

/* What a report says about one line of the learner's file: its findings and its cost. */
#ifndef CUTOR_TUI_LINE_NOTES_H
#define CUTOR_TUI_LINE_NOTES_H

#include "src/picture/scene.h"
#include "src/view/styled.h"

enum { LINE_NOTES_FIGURE_COLUMNS = 4 };

/* The first finding that names the line, errors before warnings, or NULL. `file` is NULL for
 * the file under test, which alone has costs. */
const struct finding *line_notes_finding(const struct scene *scene, const char *file,
                                         unsigned line);

const char *line_notes_metric_name(enum metric metric);
/* Rounded to fit LINE_NOTES_FIGURE_COLUMNS, as in "1.2k". The caller frees it. */
char *line_notes_figure(uint64_t cost);

/* One line of text: the finding's kind, then every cost. */
void line_notes_describe(struct styled_line *out, const struct scene *scene, const char *file,
                         unsigned line);

#endif

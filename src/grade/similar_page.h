/* The web page that shows a group of similar answers side by side. */
#ifndef CUTOR_GRADE_SIMILAR_PAGE_H
#define CUTOR_GRADE_SIMILAR_PAGE_H

#include "checker/base/words.h"
#include "src/grade/grading.h"
#include "src/grade/statements.h"

struct similar_column {
    const struct words *ids; /* of its authors */
    const struct job *job;
};

/* The caller frees it. */
char *similar_page(const struct grading *grading, const char *title,
                   const struct similar_column *columns, size_t count,
                   const struct statement_list *starter);

#endif

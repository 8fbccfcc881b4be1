/* What the name of a file says: whose it is on each platform, and what kind of file it is. */
#ifndef CUTOR_GRADE_NAMES_H
#define CUTOR_GRADE_NAMES_H

#include "src/grade/grading.h"

#define GRADESCOPE_METADATA "submission_metadata.yml"

/* A run of bytes within a name. */
struct slice {
    const char *start;
    size_t length;
};

struct platform_name {
    enum platform platform;
    struct slice key; /* Blackboard's still has the assignment's title in front */
    struct slice student, attempt;
    const char *rest; /* the student's own name for the file; "" when there is none */
    bool late;
    double file_id; /* Canvas's, where it is certain; else 0 */
};

/* Whether the first part of `path` is named as one of the platforms does it. Some of Canvas's
 * names can be read in two ways; the `file_id` of another file decides, unless it is 0. */
bool name_parse(const char *path, double usual_file_id, struct platform_name *name);

/* Whether a pattern of --ignore fits the path, from one of its parts on, or from the student's own
 * name for the file on. */
bool name_matches(const char *path, const char *pattern);

bool name_is_section(struct slice folder);        /* such as "Section 2" or "secA" */
bool name_is_project_folder(struct slice folder); /* such as "src" or "v2" */

bool name_is_archive(const char *path);
bool name_is_answer(const char *path); /* .cu */
bool name_is_text(const char *path);   /* worth keeping: source, a header or a receipt */
bool name_is_clutter(const char *path);
bool name_is_build_product(const char *path);
bool name_is_unsafe(const char *path); /* absolute, or with ".." */

/* What the file may have been called before platforms and browsers added to its name, from the
 * nearest spelling on. The caller ends with words_done. */
struct words name_spellings(const char *path);
bool name_starts_with(const char *path, const char *lesson_id); /* in its last part */
/* Without one "-2", " (1)", " - Copy" or the like before the extension. The caller frees it. */
char *name_without_copy_mark(const char *path);

#endif

/* The class as the last complete run graded it, in the work folder's class.json. With it and the
 * store, the grades of a submission can be written again without its download. */
#ifndef CUTOR_GRADE_CLASS_FILE_H
#define CUTOR_GRADE_CLASS_FILE_H

#include "src/grade/grading.h"

/* The lists are the caller's to free, and all else is in the grading's arena. */
struct graded_class {
    struct student *students; /* their submissions are marked as kept */
    size_t student_count;
    struct input *strays; /* the inputs of no student */
    size_t stray_count;
};

/* Both give NULL, or what went wrong. The class is empty if nothing was graded in --out yet. */
char *class_file_save(const struct grading *grading);
char *class_file_load(struct grading *grading, struct graded_class *class);

#endif

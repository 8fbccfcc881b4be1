/* Which of a student's files is one file of an answer. */
#ifndef CUTOR_GRADE_CHOICE_H
#define CUTOR_GRADE_CHOICE_H

#include "src/grade/grading.h"

/* A file that a lesson asks for. Owns `starter_text`. */
struct wanted {
    const struct lesson *lesson;
    const char *name; /* under which it is judged */
    bool is_main;
    struct hash_name starter;
    char *starter_text;
};

/* The files that may be it, after all that facts rule out. The caller frees `items`. */
struct candidates {
    struct input **items;
    size_t count;
    bool is_shared; /* one of them may just as well be another file of the handout */
};

/* Gives those that are ruled out their fate. */
struct candidates choice_narrow(struct grading *grading, const struct submission *submission,
                                const struct wanted *wanted);

#endif

/* The folder in which a case's host code runs. It holds the case's input files, and afterwards
 * whatever the program left there. The expected files never enter it. */
#ifndef CUTOR_JUDGE_CASE_FOLDER_H
#define CUTOR_JUDGE_CASE_FOLDER_H

#include "checker/judge/cases.h"

/* Copies the input files into the empty `folder`, and makes the folders that outputs go into.
 * False with the reason in errno. */
bool case_folder_fill(const struct test_case *test, const char *folder);

enum output_state {
    OUTPUT_READ,
    OUTPUT_MISSING,
    OUTPUT_NOT_PLAIN, /* a link, a folder, a pipe, or a file that may not be read */
    OUTPUT_TOO_LARGE,
    OUTPUT_TROUBLE, /* on our side, with the reason in errno */
};

/* Reads a file that a stranger's program has left. It follows no link. The caller frees `bytes`. */
enum output_state case_folder_read(const char *folder, const char *name, size_t limit, char **bytes,
                                   size_t *length);

#endif

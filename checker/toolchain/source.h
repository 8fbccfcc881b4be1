/* From a file as somebody saved it to one that nvcc reads, line for line. The caller frees each
 * result. */
#ifndef CUTOR_TOOLCHAIN_SOURCE_H
#define CUTOR_TOOLCHAIN_SOURCE_H

#include "checker/toolchain/unit.h"

#include <stdbool.h>
#include <stddef.h>

/* No byte order mark, no UTF-16, no NUL, and LF after every line. The bytes of other encodings
 * stay, so that a program prints what its author typed. */
char *source_clean(const char *bytes, size_t length);
/* Whether the compiler reads it rightly uncleaned, as it does UTF-8 with any line ends. */
bool source_is_plain(const char *bytes, size_t length);
/* The file's own name as far as a shell would leave it alone, with the language's ending. */
char *source_safe_name(const char *path, enum unit_language language);
/* Line `number`, from 1, without its end; empty when there is none. */
char *source_line(const char *text, unsigned number);

#endif

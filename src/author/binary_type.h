/* Proposes a case's `binary_type` from a file that the solution wrote. */
#ifndef CUTOR_AUTHOR_BINARY_TYPE_H
#define CUTOR_AUTHOR_BINARY_TYPE_H

#include <stddef.h>

/* "float" or "double", or NULL when the bytes are something else. */
const char *binary_type_of(const char *bytes, size_t length);

#endif

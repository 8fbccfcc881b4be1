/* The compiler flags that a lesson may ask for. They come from a course's files, and nvcc hands
 * its options to a shell. So only flags that name no file and start no program are accepted. */
#ifndef CUTOR_TOOLCHAIN_FLAGS_H
#define CUTOR_TOOLCHAIN_FLAGS_H

#include <stdbool.h>

/* A flag is one word with its value, such as "-DTILE=16", "-std=c++17", "-O2" or "-lm". */
bool flags_accept(const char *flag);

#endif

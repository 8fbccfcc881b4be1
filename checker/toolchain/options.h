/* The options that nvcc gets for each kind of build. */
#ifndef CUTOR_TOOLCHAIN_OPTIONS_H
#define CUTOR_TOOLCHAIN_OPTIONS_H

#include "checker/base/words.h"
#include "checker/toolchain/build.h"

/* Followed by a folder in which `#include "…"` looks. */
#define OPTIONS_QUOTED_FROM "-Xcompiler=-iquote,"

bool options_are_for_simulator(enum build_kind kind);
bool options_make_program(enum build_kind kind);

/* Both append. The options for a program's unit lack the "-c". */
void options_for_compile(struct words *options, const struct toolchain *toolchain,
                         const struct build_request *request, const struct unit *unit);
void options_for_link(struct words *options, const struct toolchain *toolchain,
                      const struct build_request *request, const struct unit *units, size_t count);

#endif

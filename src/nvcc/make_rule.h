/* The dependency file that -MD asks for: a rule that tells make which headers an object needs. */
#ifndef CUTOR_NVCC_MAKE_RULE_H
#define CUTOR_NVCC_MAKE_RULE_H

#include "checker/toolchain/unit.h"
#include "src/nvcc/command_line.h"

/* NULL, or why it failed, for the caller to free. */
char *make_rule_write(const struct command_line *line, const struct unit *unit, const char *object);

#endif

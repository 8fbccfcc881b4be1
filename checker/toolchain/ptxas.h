/* ptxas turns PTX into machine code. It is the last tool that can refuse a file, and it decides
 * how many registers each kernel takes. */
#ifndef CUTOR_TOOLCHAIN_PTXAS_H
#define CUTOR_TOOLCHAIN_PTXAS_H

#include "checker/toolchain/build.h"

enum { PTXAS_ARCHITECTURE = 80 };

/* Assembles the unit's unoptimised PTX, unless the cache has the answer. True when ptxas did not
 * accept it, or a kernel may take too many registers for a block that the request can launch. */
bool ptxas_has_doubt(const struct toolchain *toolchain, const struct build_request *request,
                     const struct unit *unit);
/* Whether the log of a failed build holds a refusal by ptxas or nvlink. `log` may be NULL. Too much
 * shared or constant memory does not count, as the simulator explains that better. */
bool ptxas_has_refused(const char *log);
/* Replaces `ptx` with a text that also gives the registers which `ptxas -v` printed in `log`. */
void ptxas_add_registers(char **ptx, const char *log);
/* Assembles a unit's optimised PTX, and adds the registers to it in that way. */
void ptxas_count_registers(const struct toolchain *toolchain, const struct build_request *request,
                           struct unit *unit);

#endif

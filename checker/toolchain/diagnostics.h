/* Reads what nvcc and the tools under it printed into findings. */
#ifndef CUTOR_TOOLCHAIN_DIAGNOSTICS_H
#define CUTOR_TOOLCHAIN_DIAGNOSTICS_H

#include "checker/report/finding.h"
#include "checker/source/location.h"
#include "checker/toolchain/unit.h"

/* Followed by its position, the name under which the linker gets an object. */
#define DIAGNOSTICS_OBJECT "cutor.link."

struct diagnostics {
    const char *log;
    struct owners owners;
    const char *source;        /* the text of the file under test */
    const char *ptx;           /* to which ptxas's line numbers refer; may be NULL */
    const struct unit *linked; /* the first objects of a link; may be NULL */
    size_t linked_count;
    bool wants_warnings; /* about real mistakes, in place of errors */
};

/* Files keep the names that the compiler gave them. An error in a library's header moves to the
 * line of the learner's that led there. */
void diagnostics_read(const struct diagnostics *diagnostics, struct finding_list *findings);
/* Reports a device function or variable that is defined nowhere, where the unit first uses it. */
void diagnostics_add_undefined(const struct unit *unit, const char *symbol,
                               struct finding_list *findings);

#endif

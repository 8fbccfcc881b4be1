/* Where unwritten values come from, and the finding when one is used. */
#ifndef CUTOR_ANALYSIS_ORIGIN_H
#define CUTOR_ANALYSIS_ORIGIN_H

#include "checker/analysis/checks.h"
#include "checker/base/table.h"

/* A mark is the number of an origin, with these bits. 0 means that the value has no origin. */
enum {
    ORIGIN_COMPUTED = SIM_MARK_COMPUTED, /* more than a copy of what was read */
    ORIGIN_NOT_POISONED = 0x4000,        /* see definedness.c */
    ORIGIN_NUMBER = ORIGIN_NOT_POISONED - 1,
};

/* The notes on the card. */
struct origins {
    struct origin *items;
    size_t count;
    struct table numbers; /* by reader and allocation */
    struct table reads;   /* from an operation to what is known of its reads */
    bool has_new_uses;
};

/* The mark for a read of unwritten memory by `op`. `region` is NULL for local memory, a variable
 * or a shuffle. In local memory, `element` counts the thread's words. */
uint32_t origin_of(struct warp *warp, const struct op *op, uint32_t lane,
                   const struct region *region, uint32_t element);
/* Other values that must not be used are followed in the same way, as far as global memory. */
enum origin_cause {
    CAUSE_UNWRITTEN,
    CAUSE_DIVISION,        /* by zero */
    CAUSE_FOREIGN_POINTER, /* to a local variable of another thread; only an access uses it */
};

uint32_t origin_of_cause(struct warp *warp, const struct op *op, uint32_t lane,
                         enum origin_cause cause);
/* The mark for bytes that reach the host before any kernel has read them. `written` has the
 * flags of the region that they are copied from. */
uint32_t origin_of_copy(const struct copy *copy, const uint8_t *written);
/* The mark for a read of unwritten memory by a call of cuBLAS. */
uint32_t origin_of_library_call(struct sim *sim, const char *name, unsigned line,
                                const struct region *region, uint64_t element);
/* Whether a kernel's or a library's read gave the mark. Any number is safe, here and below. */
bool origin_is_read(const struct sim *sim, uint32_t mark);
/* Whether a use of the value would be reported. */
bool origin_matters(const struct sim *sim, uint32_t mark);

void origin_computed(struct run *run, uint32_t mark, const struct op *op);
/* To global memory. True if the bytes there become unwritten. */
bool origin_stored(struct run *run, uint32_t mark, uint32_t lanes, const struct op *store);
/* A race made this read come too early. The race is the cause, so it alone is reported. */
void origin_explain(struct sim *sim, const struct op *read);

/* A use by some lanes of a kernel. It is reported when the launch ends, by origin_report_all. */
void origin_use(struct run *run, uint32_t mark, uint32_t lanes, const struct op *use);
/* A use by host code at `line`, or with line 0 by the comparison of an output. */
void origin_use_on_host(struct sim *sim, uint32_t mark, unsigned line);
void origin_report_all(struct sim *sim);
void origin_free_all(struct sim *sim);

#endif

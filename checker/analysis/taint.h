/* Which lanes of a register hold an unwritten value, and the read that it came from. */
#ifndef CUTOR_ANALYSIS_TAINT_H
#define CUTOR_ANALYSIS_TAINT_H

#include "checker/analysis/origin.h"

struct taint {
    uint32_t lanes, origin; /* the second is a mark */
};

/* The notes on a warp. */
struct warp_taints {
    bool holds_undefined;
    struct taint *taints; /* by register */
    struct misled {       /* lanes whose way through a maths function an undefined value chose */
        uint32_t maths_call, lanes, origin;
    } misled;
    struct choices { /* lanes that are inside a branch which an undefined value decided */
        uint32_t lanes, origin;
        const struct op *branch[32], *join[32];
    } choices;
    struct local_word *local; /* see unwritten_local.c */
    uint32_t local_count;
};

static inline struct warp_taints *taints_of(const struct warp *warp)
{
    return warp->notes[CHECK_UNDEFINED];
}

static inline struct taint taint_of(const struct warp *warp, uint32_t offset, uint32_t lanes)
{
    if (!taints_of(warp)->holds_undefined)
        return (struct taint){0};
    struct taint taint = taints_of(warp)->taints[offset / REGISTER_BYTES];
    return (struct taint){taint.lanes & lanes, taint.origin};
}

/* Of `lanes`, exactly those in `taint` become undefined. */
void taint_set(struct warp *warp, uint32_t offset, uint32_t lanes, struct taint taint);

/* Events of the observer in undefined.c. */
void taint_step(struct warp *warp, const struct op *op);
void taint_end_choices(struct warp *warp, const struct op *join);
void taint_matrix(struct warp *warp, const struct op *op); /* taint_matrix.c */
void taint_variable(struct warp *warp, const struct op *op);
void taint_shuffle(const struct collective *collective);
void taint_return(struct warp *warp, const struct op *op);

#endif

/* What the files of the race check share. A race is two accesses to one byte, of which one writes,
 * and neither happens before the other. Which of them ran first makes no difference.
 *
 *   race.c         finds conflicting accesses, in the record that shadow.c keeps
 *   order.c        says whether one happens before the other
 *   excuses.c      lists the unordered pairs that correct programs use, with guards.c
 *   race_report.c  chooses the message, and race_steps.c gathers the steps for its picture
 *   footprint.c    stands in for race.c in global memory, while a launch runs in parts
 *   race_host.c    does all this for copies and for the host's own accesses */
#ifndef CUTOR_ANALYSIS_RACE_H
#define CUTOR_ANALYSIS_RACE_H

#include "checker/analysis/order.h"
#include "checker/analysis/shadow.h"

/* The notes on a launch. */
struct race_launch {
    const struct stream_clock *knows; /* the work that is ordered before this launch */
    uint32_t horizon;                 /* accesses before it are ordered before this launch */
    uint32_t settled;                 /* accesses before it can conflict with nothing to come */
    bool has_raced, has_excused;
    struct race_watch *watch; /* see race_steps.c */
};

static inline struct race_launch *race_launch_of(const struct run *run)
{
    return run->notes[CHECK_RACE];
}

/* Two conflicting accesses, which may or may not turn out to be a race. */
struct race {
    const struct warp_access *access; /* the later one */
    uint32_t lane;
    struct past_access earlier;
    const struct work *earlier_work;
    const struct op *earlier_op;
    enum ordering ordering;
    const struct moment *moment; /* of the later access */
    size_t cell;
};

static inline bool race_is_within_launch(const struct race *race)
{
    return race->earlier.time >= race->moment->launch_start;
}

/* A library's own kernels rely on more than the memory model promises, and are not judged. */
static inline bool race_is_within_library(const struct race *race)
{
    const struct run *run = race->access->warp->run;
    return race_is_within_launch(race) && !run_site(run, race->access->op)->line &&
           !run_site(run, race->earlier_op)->line;
}

/* The test and the store of a breadth-first search, say; see decode/claims.c. */
static inline bool race_is_between_claims(const struct race *race)
{
    const struct op *op = race->access->op;
    return race_is_within_launch(race) && op->flags & race->earlier_op->flags & OP_CLAIMS &&
           (op->kind == OP_LOAD || race->earlier_op->kind == OP_LOAD);
}

/* See mark_relaxation in decode/intent.c. */
static inline bool race_is_in_relaxation(const struct race *race)
{
    const struct op *op = race->access->op;
    return race_is_within_launch(race) && op->flags & race->earlier_op->flags & OP_RELAXES &&
           op->kind != race->earlier_op->kind;
}

static inline bool race_is_warning(const struct race *race)
{
    return race->ordering == ORDERED_BUT_FOR_READER_FENCE || race_is_between_claims(race) ||
           race_is_in_relaxation(race);
}

static inline enum ordering race_ordering(const struct race *race)
{
    struct warp *warp = race->access->warp;
    if (!race_is_within_launch(race))
        return UNORDERED;
    return order_between(warp, race->lane, race->earlier.thread, race->earlier.time,
                         race_launch_of(warp->run)->has_raced);
}

/* excuses.c */
struct excuse {
    bool (*applies)(const struct race *race);
    bool orders; /* the earlier access then counts as having happened before the later one */
};

/* NULL when none applies. */
const struct excuse *excuses_find(const struct race *race);

/* guards.c. Whether `read`, one of the two accesses, may be the guard of an atomic. If the launch
 * shows that it is not, the race is reported when the launch ends. */
bool guards_excuse(const struct race *race, const struct op *read);

/* race_report.c */
void race_report(const struct race *race);

/* race_steps.c. What the two threads do with the cell, for a picture. */
struct facts *race_steps_start(const struct race *race);
void race_steps_access(const struct warp_access *access);
void race_steps_done(struct run *run);

/* race_host.c */
void race_check_copy(const struct copy *copy);
void race_check_signal(const struct warp_access *access);
void race_check_against_copies(const struct warp_access *access);

#endif

/* An asynchronous copy to shared memory is over only when the thread that began it has waited:
 *
 *     __pipeline_memcpy_async(&tile[t], &in[i], 4);    the copy begins
 *     __pipeline_commit();                             it becomes part of a group
 *     __pipeline_wait_prior(0);                        it is over, for this thread
 *     __syncthreads();                                 and now for the others
 *
 * The simulator moves the data at once, and the race check sees a store at the first line. This
 * check covers the rest of the copy's life. It notes the copy on each word, and asks of any access
 * to that word whether the wait happens before it. `cuda::barrier` and a pipeline of a whole block
 * use an mbarrier in place of a group: there the wait is the acquire of that barrier. */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/order.h"
#include "checker/analysis/place.h"
#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = 4, KEPT_TIMES = 16 };

/* One thread's groups, or its arrivals, numbered from 0. */
struct stages {
    uint32_t begun, ended;
    uint32_t end_times[KEPT_TIMES]; /* of the latest ones, by number modulo KEPT_TIMES */
};

struct thread_copies {
    struct stages groups, arrivals;
};

/* The notes on a block. */
struct block_copies {
    struct thread_copies *threads;
};

struct word_copy {
    const struct op *op; /* NULL: no copy that may be unfinished */
    uint32_t thread;     /* in the block */
    uint32_t group, arrival;
};

/* The notes on a shared array. */
struct array_copies {
    struct word_copy *words;
};

enum progress { FINISHED_FOR_BLOCK, FINISHED, FINISHED_FOR_ITS_THREAD, UNFINISHED };

static struct thread_copies *copies_of(const struct block *block, uint32_t thread)
{
    struct block_copies *copies = block->notes[CHECK_ASYNC_COPIES];
    return &copies->threads[thread];
}

static size_t word_count(const struct region *array)
{
    return (array->size + WORD - 1) / WORD;
}

static void end_stages(struct stages *stages, uint32_t left_open, uint32_t now)
{
    while (stages->begun - stages->ended > left_open)
        stages->end_times[stages->ended++ % KEPT_TIMES] = now;
}

static void on_probe(struct warp *warp, const struct op *op)
{
    if (op->variant < PROBE_COPIES_COMMIT || !warp->run->program->copies_asynchronously)
        return;
    EACH_LANE (lane, warp->lanes) {
        struct thread_copies *copies = copies_of(warp->block, warp->index * 32 + lane);
        if (op->variant == PROBE_COPIES_COMMIT) {
            copies->groups.begun++;
        } else if (op->variant == PROBE_COPIES_WAIT) {
            end_stages(&copies->groups, op->mode, run_now(warp->run));
        } else {
            copies->arrivals.begun++;
            end_stages(&copies->arrivals, 0, run_now(warp->run));
        }
    }
}

static bool is_ordered(struct warp *warp, uint32_t lane, uint32_t thread, uint32_t time)
{
    return order_between(warp, lane, warp->block->first_thread + thread, time, false) <=
           ORDERED_BUT_FOR_READER_FENCE;
}

/* A stage whose time is forgotten ended many stages ago, and is given the benefit of the doubt. */
static enum progress progress_of(const struct word_copy *copy, struct warp *warp, uint32_t lane)
{
    const struct thread_copies *copies = copies_of(warp->block, copy->thread);
    const struct stages *groups = &copies->groups;
    const struct stages *arrivals = &copies->arrivals;
    bool has_waited = copy->group < groups->ended;
    if (has_waited) {
        uint32_t time = groups->end_times[copy->group % KEPT_TIMES];
        if (groups->ended - copy->group > KEPT_TIMES || time < order_barrier_time(warp->block))
            return FINISHED_FOR_BLOCK;
        if (copy->thread == warp->index * 32 + lane || is_ordered(warp, lane, copy->thread, time))
            return FINISHED;
    }
    if (copy->arrival < arrivals->ended &&
        (arrivals->ended - copy->arrival > KEPT_TIMES ||
         is_ordered(warp, lane, copy->thread, arrivals->end_times[copy->arrival % KEPT_TIMES])))
        return FINISHED;
    return has_waited ? FINISHED_FOR_ITS_THREAD : UNFINISHED;
}

static void report(const struct warp_access *access, uint32_t lane, const struct word_copy *copy,
                   enum progress progress)
{
    struct run *run = access->warp->run;
    unsigned copy_line = run_site(run, copy->op)->line;
    if (!copy_line && !run_site(run, access->op)->line)
        return;
    struct finding *finding = describe_finding(run, FINDING_RACE, SEVERITY_ERROR,
                                               progress == UNFINISHED ? "sim.race.copy-unfinished"
                                                                      : "sim.race.copy-of-another",
                                               access->op, copy_line, 1);
    if (!finding)
        return;
    struct facts *facts = finding->facts;
    struct facts *phrase = facts_add_phrase(
        facts, FACT_ACCESS, access->op->kind == OP_LOAD ? "sim.reads" : "sim.writes");
    describe_lane(phrase, FACT_THREAD, access->warp, lane);
    place_describe(phrase, FACT_PLACE,
                   &(struct place){run->launch->kernel, access->op, access->region,
                                   .offset = access->offsets[lane]});
    describe_thread(facts, FACT_THREAD, run_work(run),
                    access->warp->block->first_thread + copy->thread);
    facts_add_number(facts, FACT_AT, copy_line);
    describe_name(facts, access->region);
}

static void note_copy(const struct warp_access *access, struct word_copy *words)
{
    EACH_LANE (lane, access->lanes) {
        uint32_t thread = access->warp->index * 32 + lane;
        const struct thread_copies *copies = copies_of(access->warp->block, thread);
        for (uint32_t byte = 0; byte < access->width; byte += WORD)
            words[(access->offsets[lane] + byte) / WORD] = (struct word_copy){
                access->op, thread, copies->groups.begun, copies->arrivals.begun};
    }
}

static void check_lane(const struct warp_access *access, uint32_t lane, struct word_copy *words)
{
    for (uint32_t byte = 0; byte < access->width; byte += WORD) {
        struct word_copy *copy = &words[(access->offsets[lane] + byte) / WORD];
        enum progress progress = copy->op ? progress_of(copy, access->warp, lane) : FINISHED;
        if (progress >= FINISHED_FOR_ITS_THREAD) {
            report(access, lane, copy, progress);
            return;
        }
        if (progress == FINISHED_FOR_BLOCK)
            copy->op = NULL;
    }
}

static bool may_meet_a_copy(const struct program *program, const struct op *op)
{
    return program->copies_asynchronously && !(op->flags & OP_GLOBAL_ONLY);
}

static void on_access(const struct warp_access *access)
{
    struct array_copies *array = access->region->notes[CHECK_ASYNC_COPIES];
    if (access->op->flags & OP_ASYNCHRONOUS && access->region->space == SPACE_SHARED) {
        if (!array->words)
            array->words = xcalloc(word_count(access->region), sizeof *array->words);
        note_copy(access, array->words);
    } else if (array->words) {
        EACH_LANE (lane, access->lanes)
            check_lane(access, lane, array->words);
    }
}

static void begin_block(struct block *block)
{
    struct block_copies *copies = block->notes[CHECK_ASYNC_COPIES];
    if (!block->run->program->copies_asynchronously)
        return;
    free(copies->threads);
    copies->threads = xcalloc(block->run->threads, sizeof *copies->threads);
    for (uint32_t i = 0; i < block->array_count; i++) {
        struct array_copies *array = block->arrays[i].notes[CHECK_ASYNC_COPIES];
        if (array->words)
            memset(array->words, 0, word_count(&block->arrays[i]) * sizeof *array->words);
    }
}

static void free_block(struct block *block)
{
    struct block_copies *copies = block->notes[CHECK_ASYNC_COPIES];
    free(copies->threads);
}

static void end_region(struct region *region)
{
    struct array_copies *array = region->notes[CHECK_ASYNC_COPIES];
    free(array->words);
}

const struct observer async_copies_observer = {
    .notes = {.region = sizeof(struct array_copies), .block = sizeof(struct block_copies)},
    .on = {.region_end = end_region,
           .block_begin = begin_block,
           .block_free = free_block,
           .chosen_access = on_access,
           .probe = on_probe},
    .chooses = may_meet_a_copy,
};

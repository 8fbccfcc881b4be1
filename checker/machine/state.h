/* The simulator's state, from the card down to a warp. The simulator changes it, and observers read
 * it. Each observer keeps what it wants to remember in `notes`; see observer.h. */
#ifndef CUTOR_MACHINE_STATE_H
#define CUTOR_MACHINE_STATE_H

#include "checker/machine/budget.h"
#include "checker/machine/lanes.h"
#include "checker/machine/memory.h"
#include "checker/machine/pattern.h"
#include "checker/machine/program.h"
#include "checker/machine/timeline.h"
#include "checker/report/finding.h"
#include "checker/report/launch.h"

/* The card as it was before the latest launch. Its memory is saved region by region, as the launch
 * writes it; see sim/checkpoint.c. */
struct checkpoint {
    bool is_valid;
    struct sim_launch launch;
    uint32_t start; /* of the launch, on the clock */
    size_t work_count, slot_count, mapped_count;
    uint64_t memory_used, heap_bytes, instructions;
    struct region **freed; /* older regions that the launch gave to free() */
    size_t freed_count;
};

struct sim {
    struct sim_options options;
    struct finding_list findings;
    struct launch_list launches;
    size_t lines_recorded; /* in all of them */
    struct memory memory;
    struct budget checking; /* for the large records that observers keep */
    struct timeline timeline;
    struct sim_module **modules;
    size_t module_count;
    uint64_t instructions;
    uint64_t heap_bytes;   /* taken by malloc in kernels */
    bool has_heap;         /* a kernel has called malloc, so the size of the heap is fixed */
    unsigned refused_line; /* of the latest malloc that gave NULL, or 0 */
    struct region *grid_scratch;
    struct checkpoint checkpoint;
    struct paused_launch **paused; /* see sim/pause.c */
    size_t paused_count;
    struct patterns patterns;
    /* See sim/parallel.c. A part's patterns outlive it, since records of its accesses use them. */
    struct patterns *patterns_of_parts;
    struct part *part; /* NULL, unless this card is a copy that runs some blocks of a launch */
    bool is_helper;    /* it does so on a thread of its own */
    bool is_replay;    /* this card is a copy, on which a launch runs again */
    struct observers observers;
    void *notes[MAX_OBSERVERS];
};

struct sim_module {
    struct sim *sim;
    struct ptx_module *ptx;
    struct source_model *source;
    uint64_t *addresses; /* by variable */
    struct sim_kernel *kernels;
    size_t kernel_count;
};

struct shared_array {
    const char *name;
    uint32_t offset, size;
    bool is_scalar, is_dynamic;
    bool is_reserved; /* for cooperative groups, which find it zeroed */
};

struct sim_kernel {
    struct sim_module *module;
    const struct ptx_function *function;
    struct sim_kernel_info info;
    uint32_t *parameter_offsets;
    uint64_t *addresses; /* by variable; only the shared ones are filled until it is decoded */
    struct shared_array *arrays;
    size_t array_count;
    uint32_t reserved_shared_address;
    uint32_t dynamic_shared_limit;
    uint64_t largest_frame;  /* local bytes, of one function that it may call */
    struct program *program; /* decoded at the first launch */
    struct region *parameters;
    bool logs_shared_reads;                  /* see run_needs_logged_reads */
    uint32_t good_attempts, failed_attempts; /* to run a launch of it in parts */
    size_t collecting_record;                /* see limit_lines in sim/run.c; 0: none yet */
};

/* How many of its blocks can be on the card at once. */
static inline uint32_t launch_most_resident(const struct sim_launch *launch)
{
    uint32_t count = launch->kernel->module->sim->options.multiprocessors;
    if (!launch->settings.is_sized_by_card && count < SIM_MOST_MULTIPROCESSORS)
        count = SIM_MOST_MULTIPROCESSORS;
    return count * card_blocks_per_multiprocessor(extent_volume(launch->block),
                                                  launch->kernel->info.static_shared_bytes +
                                                      launch->shared_bytes);
}

static inline uint64_t launch_heap_bytes(const struct sim_launch *launch)
{
    return launch->settings.heap_bytes ? launch->settings.heap_bytes : SIM_DEFAULT_HEAP_BYTES;
}

static inline uint32_t launch_stack_bytes(const struct sim_launch *launch)
{
    return launch->settings.stack_bytes ? launch->settings.stack_bytes : SIM_DEFAULT_STACK_BYTES;
}

/* One launch, while it runs. */
struct run {
    struct sim *sim;
    const struct sim_launch *launch;
    const struct program *program;
    struct launch_record *record;
    struct habit *habits;   /* by the `number` of an access */
    struct region **mapped; /* the pinned and managed regions that it may have used */
    size_t mapped_count;
    enum sim_status status;           /* anything but SIM_OK stops it */
    uint32_t threads, warps;          /* of a block */
    uint32_t start;                   /* on the clock */
    uint64_t changes, global_changes; /* writes that altered memory */
    uint64_t stray_accesses;
    uint64_t era;               /* see access_skip_repeats */
    bool wants_second_attempt;  /* in a part of a launch; see run_needs_logged_reads */
    uint64_t first_instruction; /* the card's count when it began */
    struct schedule *paused;    /* its blocks, while it is paused */
    bool is_stuck;              /* it paused because none of them could go on */
    bool is_past_stack_limit;   /* a thread has gone deeper than a card would let it */
    bool is_opposite_order;     /* blocks, warps and the lanes of an atomic go from last to first */
    uint64_t last_instruction;  /* a replay is given up after it */
    uint32_t wanting_second_run; /* a bit for the slot of each observer that asked for one */
    bool has_lost_update;        /* memory changed between a load and the store of its new value */
    struct budget thread_state;  /* registers, stacks and shared arrays of the resident blocks */
    void *notes[MAX_OBSERVERS];
};

/* A launch that has run in parts. Each part has its own card, with its own copy of every region. */
struct launch_parts {
    struct run *launch; /* on the real card, where no block of it has run */
    struct run **runs;
    struct region **copies; /* by part, an array like `regions` */
    size_t count;
    struct region **regions; /* the real card's live ones */
    size_t region_count;
};

static inline struct region *parts_region(const struct launch_parts *parts, size_t part,
                                          size_t region)
{
    return &parts->copies[part][region];
}

enum { BARRIERS = 16, WARP_STARVING_QUANTA = 64 };

struct block {
    struct run *run;
    uint64_t number;
    uint64_t rank;         /* how many blocks started before it */
    uint32_t first_thread; /* threads are numbered through the launch, in whole warps */
    struct warp *warps;
    struct region *arrays;
    uint32_t array_count;
    unsigned char *registers, *register_memory; /* the first is the second, aligned */
    uint32_t arrived[BARRIERS];
    uint32_t turns;
    bool has_read_global, reduces, counts_arrivals;
    struct repetition {
        uint64_t state, global_changes;
        uint32_t idle_turns, next_sample;
        bool is_stuck;
    } repetition; /* see stuck.c */
    void *notes[MAX_OBSERVERS];
};

enum split_state { SPLIT_READY, SPLIT_PARKED, SPLIT_AT_COLLECTIVE, SPLIT_AT_BARRIER };

/* Lanes of a warp that stand at one place and are not running now. */
struct split {
    uint32_t position, lanes;
    enum split_state state;
};

struct call_stack {
    uint64_t *words;
    size_t count, most;         /* `most` have been paid for */
    uint32_t depth, frame, top; /* the last two in local memory */
};

/* Word `w` of every lane stands side by side, as on the card. */
struct local_memory {
    uint32_t (*words)[32];
    uint32_t word_count;
};

struct warp {
    struct block *block;
    struct run *run;
    unsigned char *registers;
    uint32_t index, first_thread;
    uint32_t present, live;
    uint32_t position, lanes; /* of the running split; no lanes when none is chosen */
    struct split splits[32];
    uint32_t split_count;

    bool has_polled;
    uint32_t idle_rounds, quanta, crowd_pauses;
    uint64_t changes_seen;
    uint32_t loop_start, loop_end; /* the outermost loop that it has lately gone round */
    struct local_memory local;
    struct call_stack *stacks; /* by lane */
    struct paused_load {       /* what one lane loaded before the warp paused; see warp.c */
        const struct region *region;
        uint32_t offset, width;
        uint64_t value;
    } paused_load;

    uint32_t step_followers; /* a bit for the slot of each observer that wants the `step` event */
    void *notes[MAX_OBSERVERS];
};

static inline uint32_t *warp_narrow(const struct warp *warp, uint32_t offset)
{
    return (uint32_t *)(warp->registers + offset);
}

static inline uint64_t *warp_wide(const struct warp *warp, uint32_t offset)
{
    return (uint64_t *)(warp->registers + offset);
}

static inline uint64_t warp_get(const struct warp *warp, uint32_t offset, enum lane_shape shape,
                                uint32_t lane)
{
    if (shape == SHAPE_PREDICATE)
        return *warp_narrow(warp, offset) >> lane & 1;
    return shape == SHAPE_32 ? warp_narrow(warp, offset)[lane] : warp_wide(warp, offset)[lane];
}

static inline void warp_set(struct warp *warp, uint32_t offset, enum lane_shape shape,
                            uint32_t lane, uint64_t value)
{
    uint32_t *narrow = warp_narrow(warp, offset);
    if (shape == SHAPE_PREDICATE)
        *narrow = (*narrow & ~(1U << lane)) | (uint32_t)(value != 0) << lane;
    else if (shape == SHAPE_32)
        narrow[lane] = (uint32_t)value;
    else
        warp_wide(warp, offset)[lane] = value;
}

static inline const struct site *run_site(const struct run *run, const struct op *op)
{
    return &run->program->sites[op->site];
}

static inline const struct work *run_work(const struct run *run)
{
    return timeline_latest(&run->sim->timeline);
}

static inline uint32_t run_now(const struct run *run)
{
    return run->sim->timeline.now;
}

static inline void run_stop(struct run *run, enum sim_status status)
{
    if (run->status == SIM_OK)
        run->status = status;
}

/* In a part of a launch: gives the attempt up, so that the whole launch runs again in order. */
static inline void run_needs_order(struct run *run)
{
    run_stop(run, SIM_CANCELLED);
}

/* In a part, the race check keeps no record of reads from shared memory, since most kernels do not
 * write an array again before the next barrier. This kernel does, so it gets another attempt. */
static inline void run_needs_logged_reads(struct run *run)
{
    run->wants_second_attempt = true;
    run_needs_order(run);
}

/* Ends every access_skip_repeats. */
static inline void run_hear_repeats(struct run *run)
{
    run->era++;
}

/* Asks that this launch be run once more when it has ended, in the opposite order, for the
 * observers that asked. Their findings are kept, and nothing else of that run is. */
static inline void run_ask_for_opposite_order(struct run *run, unsigned slot)
{
    run->wanting_second_run |= 1U << slot;
}

/* Asks for the `step` event of this warp, until its block ends. */
static inline void warp_follow_steps(struct warp *warp, unsigned slot)
{
    warp->step_followers |= 1U << slot;
}

#endif

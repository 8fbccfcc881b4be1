/* The simulator executes, and observers watch. A check, a counter or a recorder is a table of
 * functions that the simulator calls as things happen.
 *
 * An observer reads the machine's state and does not change it. What it wants to remember goes into
 * its own notes: it states how many bytes it needs for the card and each region, launch, block and
 * warp, and finds them, zeroed, in that object's `notes` at its own slot.
 *
 *     struct counts { uint64_t loads; };
 *
 *     static void count(const struct warp_access *access)
 *     {
 *         struct counts *counts = access->warp->run->notes[CHECK_COUNTS];
 *         counts->loads += access->op->kind == OP_LOAD;
 *     }
 *
 *     const struct observer counts_observer = {.notes.launch = sizeof(struct counts),
 *                                              .on.access = count};
 *
 * Observers hear each event in the order of their slots.
 *
 * A large launch first runs in parts, on several threads (see sim/parallel.c). Each part has its
 * own card and its own notes, so an observer needs no locks, but it must keep nothing in global
 * variables. Any finding in a part makes the launch run again in order. So do notes on the card or
 * on global memory, unless the observer has `accepts_parts`. */
#ifndef CUTOR_MACHINE_OBSERVER_H
#define CUTOR_MACHINE_OBSERVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct block;
struct op;
struct launch_parts;
struct program;
struct region;
struct run;
struct sim;
struct sim_module;
struct sim_source;
struct warp;
struct warp_access;

/* The last slot is for an observer that joins one run only; see sim_replay. */
enum { MAX_OBSERVERS = 24, GUEST_SLOT = MAX_OBSERVERS - 1 };

/* A copy or a fill by the host, which is the latest work on the timeline. */
struct copy {
    struct sim *sim;
    struct region *to;   /* NULL: the host's own memory */
    struct region *from; /* NULL: the host's own memory, or the byte of a fill */
    uint64_t to_offset, from_offset, size;
    uint64_t host_address; /* as in struct sim_call */
    uint64_t whole_size;   /* of the program's call, of which this may be one piece */
    unsigned line;
};

/* A shuffle, a vote, a match or a __syncwarp. Its lanes may stand at different instructions. */
struct collective {
    struct warp *warp;
    uint32_t lanes;
    const struct op *const *ops; /* by lane */
    const uint32_t *sources;     /* by lane, the lane that it read; NULL unless this is a shuffle */
    uint32_t absent;             /* lanes of a shuffle that read a lane which took no part */
};

enum fault_kind {
    /* Of one thread, at `op`. */
    FAULT_BAD_ADDRESS, /* `number` is the address */
    FAULT_TRAP,
    FAULT_UNSUPPORTED,
    FAULT_ASSERTION,        /* `text` is the condition */
    FAULT_STACK_OVERFLOW,   /* `number` is the depth */
    FAULT_PAST_STACK_LIMIT, /* the same, but the thread goes on */
    FAULT_BAD_FREE,
    FAULT_BAD_STRING,
    FAULT_OUTSIDE_MASK,    /* `lanes` call a collective whose mask, `number`, leaves them out */
    FAULT_MISSING_LANES,   /* `lanes` are in the mask, `number`, and never come */
    FAULT_PART_OF_WARP,    /* only `lanes` come to a tensor-core instruction */
    FAULT_TILES_DIFFER,    /* the lane names another tile than lane 0 does */
    FAULT_TILE_STRIDE,     /* `number` is the stride */
    FAULT_TILE_MISALIGNED, /* `number` is the address */
    FAULT_ROW_NOT_SHARED,
    FAULT_BAD_TEXTURE,        /* `number` is the handle */
    FAULT_TEXTURE_RESOURCE,   /* `number` is 1 for tex1Dfetch, which alone reads linear memory */
    FAULT_TEXEL_TYPE,         /* `number` is the format */
    FAULT_SURFACE_MISALIGNED, /* `number` is x */
    FAULT_OUTSIDE_SURFACE,    /* `number` is the coordinate, with its axis above 32 bits */
    FAULT_ENDLESS_LOOP,       /* it can never leave its warp's loop; `op` is NULL */
    /* Of the block of `warp`. */
    FAULT_HANG,        /* `number` is the budget that ran out, or 0 when the block is stuck */
    FAULT_LONG_BLOCK,  /* it has run for a long time when the limit, `number`, is reached */
    FAULT_INTERRUPTED, /* it has run for a long time when the user stops the launch */
    /* Of the launch: it passed one of the simulator's limits. */
    FAULT_INSTRUCTION_LIMIT, /* `number` blocks have finished */
    FAULT_THREAD_LIMIT,
    FAULT_ALLOCATION_LIMIT,
    FAULT_SHARED_ARRAY_LIMIT,
    FAULT_FRAME_LIMIT,
    FAULT_THREAD_STATE_LIMIT,
    FAULT_NOTES_LIMIT,
};

/* Something that the simulator could not execute. It decides itself whether the launch goes on. */
struct fault {
    enum fault_kind kind;
    struct run *run;
    struct warp *warp;
    const struct op *op;
    uint32_t lane, lanes;
    uint64_t number;
    const char *text;
};

/* Unused members stay NULL. Every member is a pointer to a function: observer.c relies on that. */
struct events {
    void (*sim_end)(struct sim *sim);
    void (*module)(const struct sim_module *module, const struct sim_source *source); /* loaded */
    /* An allocation, a variable, mapped memory, or a shared array of a block. */
    void (*region_begin)(struct region *region);
    void (*region_end)(struct region *region);
    /* Comes before the data moves. */
    void (*copy)(const struct copy *copy);
    /* sim_peek fetches an output to compare. An observer that knows of unwritten bytes sets their
     * flags to 0. */
    void (*peek)(struct sim *sim, const struct region *region, uint64_t offset, uint64_t size,
                 uint8_t *written);

    /* A launch may use this pinned or managed region. That is told before its first access there,
     * and can be before or after `launch_begin`. */
    void (*mapped_use)(struct run *run, struct region *region);
    void (*launch_begin)(struct run *run);
    void (*launch_end)(struct run *run);
    /* A launch that waits for the host or for later work is set aside, and other work runs. When it
     * goes on it is the latest work again, and `run->start` may have moved. */
    void (*launch_pause)(struct run *run);
    void (*launch_resume)(struct run *run);
    /* The launch has run in parts, which have had their `launch_end`. Its own comes next. */
    void (*parts_join)(const struct launch_parts *parts);
    /* One `struct block` serves many blocks in turn. Its notes, and those of its warps and shared
     * arrays, are not cleared in between. A block that a fault interrupts has no end. */
    void (*block_begin)(struct block *block);
    void (*block_end)(struct block *block);
    /* The time to free what the notes of the block and its warps point to. */
    void (*block_free)(struct block *block);

    /* Comes before each operation, for the lanes in `warp->lanes`. It is costly, so an observer
     * hears it only after asking with warp_follow_steps. */
    void (*step)(struct warp *warp, const struct op *op);
    /* A load, a store or an atomic, before the data moves. It is the most frequent event, so an
     * observer that has no interest in an instruction says so with access_ignore. */
    void (*access)(const struct warp_access *access);
    /* Comes just before `access`, but only for the operations that the observer `chooses`. */
    void (*chosen_access)(const struct warp_access *access);
    /* The same in local memory, where `lanes` all use one offset. It comes after the data moved. */
    void (*local_access)(struct warp *warp, const struct op *op, uint32_t lanes, uint32_t offset);
    /* The decoder left an OP_PROBE here, for the lanes in `warp->lanes`. */
    void (*probe)(struct warp *warp, const struct op *op);
    /* A variable began its life without a value. */
    void (*declaration)(struct warp *warp, const struct op *op);
    /* The source says `return` here, in a function that may have been inlined. */
    void (*leave)(struct warp *warp, const struct op *op);
    /* A real call has returned, and the registers that it saved are restored. */
    void (*call_return)(struct warp *warp, const struct op *op);
    /* printf has read one of its arguments from `address`. */
    void (*print_argument)(struct warp *warp, const struct op *op, uint32_t lane, uint64_t address);

    /* The clock ticks before each fence, __syncwarp, arrival and barrier, and after each access
     * that releases. So everything that the thread did earlier has an earlier time. */
    void (*fence)(struct warp *warp, const struct op *op);
    void (*collective)(const struct collective *collective);
    /* Every live thread of the block waits, and is about to go on. With `is_uniform`, all of the
     * block's threads are at the same instruction. */
    void (*barrier)(struct block *block, bool is_uniform);
    /* For a barrier with a thread count, which only some warps use. */
    void (*barrier_arrive)(struct warp *warp, uint32_t lanes, uint32_t number);
    void (*barrier_depart)(struct warp *warp, uint32_t lanes, uint32_t number);

    void (*fault)(const struct fault *fault);

    /* These two come from the race check. The first says that a lane's store races with an earlier
     * `read`. On the second, an observer that knows the byte to be unwritten clears the flag. */
    void (*late_store)(struct warp *writer, const struct op *store, uint32_t lane,
                       const struct op *read);
    void (*ask_written)(const struct region *region, uint32_t offset, bool *is_written);
};

struct observer {
    struct note_sizes {
        size_t sim, region, launch, block, warp;
    } notes;
    struct events on;
    /* Whether the launch may stand as its parts ran it. It must not change the real card's notes.
     */
    bool (*accepts_parts)(const struct launch_parts *parts);
    bool ignores_blocks; /* a guest that wants no event from within a launch allows parts */
    /* Asked once about each access of a kernel, so that the others cost this observer nothing. */
    bool (*chooses)(const struct program *program, const struct op *op);
};

enum note_scope { NOTES_OF_SIM, NOTES_OF_REGION, NOTES_OF_LAUNCH, NOTES_OF_BLOCK, NOTES_OF_WARP };

/* The observers of one simulator. A zeroed struct has none. */
struct observers {
    const struct observer *slots[MAX_OBSERVERS]; /* NULL where a slot is empty */
    /* For each event, the functions that want it, packed to the front and ended by NULL. */
    struct events listeners[MAX_OBSERVERS + 1];
    /* An access goes out by slot: first to `chosen_access`, and from 32 on to `access`. */
    void (*on_access[64])(const struct warp_access *access);
    uint32_t chosen_slots, access_slots;
};

static inline uint64_t observers_access_bits(unsigned slot)
{
    return 0x100000001ULL << slot;
}

#define NOTIFY(observers, event, ...)                                                              \
    for (const struct events *listener_ = (observers)->listeners; listener_->event; listener_++)   \
    listener_->event(__VA_ARGS__)

/* Slots are filled in rising order. */
void observers_add(struct observers *observers, unsigned slot, const struct observer *observer);
/* Fills the `choosers` of each access. */
void observers_choose(const struct observers *observers, struct program *program);
void observers_notes_init(const struct observers *observers, enum note_scope scope,
                          void *notes[MAX_OBSERVERS]);
/* An `accepts_parts` for an observer whose notes are looked after in another way. */
bool observers_accept_any(const struct launch_parts *parts);
void observers_notes_done(void *notes[MAX_OBSERVERS]);

#endif

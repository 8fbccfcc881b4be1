/* The card that the simulator stands for, and how work for it is described. */
#ifndef CUTOR_MACHINE_CARD_H
#define CUTOR_MACHINE_CARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Compute capability 8.0. It has few multiprocessors, so that a grid which is sized by their number
 * stays small, and its threads go round their loops even on a lesson's small inputs. */
enum {
    SIM_MULTIPROCESSORS = 8,
    SIM_BLOCKS_PER_MULTIPROCESSOR = 32,
    SIM_THREADS_PER_MULTIPROCESSOR = 2048,
    SIM_THREADS_PER_BLOCK = 1024,
    SIM_SHARED_PER_BLOCK = 48 * 1024,
    SIM_SHARED_PER_BLOCK_OPT_IN = 163 * 1024,
    SIM_CONSTANT_BYTES = 64 * 1024,
};

enum {
    SIM_RESERVED_SHARED_PER_BLOCK = 1024,
    SIM_DEFAULT_STACK_BYTES = 1024,
    SIM_DEFAULT_HEAP_BYTES = 8 << 20,
    /* An A100, the largest card of this compute capability, differs only in having this many. */
    SIM_MOST_MULTIPROCESSORS = 108,
};

/* The largest block whose registers fit. Each quarter of a multiprocessor has 16,384 of them, and
 * gives a warp a multiple of 256. */
static inline uint32_t card_threads_with_registers(uint32_t registers_per_thread)
{
    uint64_t per_warp = (registers_per_thread * 32ULL + 255) / 256 * 256;
    uint64_t threads = per_warp ? 16384 / per_warp * 4 * 32 : SIM_THREADS_PER_BLOCK;
    return threads < SIM_THREADS_PER_BLOCK ? (uint32_t)threads : SIM_THREADS_PER_BLOCK;
}

/* How many such blocks one multiprocessor holds at once. */
static inline uint32_t card_blocks_per_multiprocessor(uint64_t threads, uint64_t shared_bytes)
{
    uint64_t by_threads = SIM_THREADS_PER_MULTIPROCESSOR / ((threads + 31) & ~31ULL);
    uint64_t by_shared = (SIM_SHARED_PER_BLOCK_OPT_IN + SIM_RESERVED_SHARED_PER_BLOCK) /
                         (shared_bytes + SIM_RESERVED_SHARED_PER_BLOCK);
    uint64_t blocks = by_threads < by_shared ? by_threads : by_shared;
    return blocks < SIM_BLOCKS_PER_MULTIPROCESSOR ? (uint32_t)blocks
                                                  : SIM_BLOCKS_PER_MULTIPROCESSOR;
}

/* Device addresses lie in this range, which a host process leaves unmapped. */
#define SIM_DEVICE_START 0x100000000000ULL
#define SIM_DEVICE_END 0x500000000000ULL

enum sim_status {
    SIM_OK,
    /* Refused, with no finding: the caller knows the call and reports it. */
    SIM_INVALID_VALUE,
    SIM_OUT_OF_MEMORY,
    SIM_BAD_SHAPE,        /* grid or block */
    SIM_TOO_MANY_THREADS, /* for the kernel's __launch_bounds__, or a cooperative launch */
    SIM_TOO_MUCH_SHARED,
    /* A launch stopped early, and a finding says why. */
    SIM_ILLEGAL_ADDRESS,
    SIM_MISALIGNED,
    SIM_ASSERT,
    SIM_TRAP,
    SIM_HANG,
    SIM_LIMIT,
    SIM_UNSUPPORTED,
    SIM_CANCELLED, /* no finding */
    SIM_PAUSED,    /* the launch waits for the host or for later work; see sim_resume */
};

enum { SIM_MOST_THREADS = 64 };
#define SIM_NO_BLOCK UINT64_MAX

struct run;

struct sim_options {
    uint64_t instruction_limit; /* warp instructions over all launches; 0: the default */
    /* That limit is many times what the work should take. So a block that takes a quarter of it is
     * a `hang`, and not just long. */
    bool is_budget;
    uint64_t memory_limit; /* bytes; 0: the default */
    bool idle_kernels;     /* launches are accepted, and do nothing */
    /* Threads for the blocks of a large launch; 0 means 1. Only the time depends on it. */
    unsigned threads;
    bool keeps_order; /* no launch runs in parts, so that tests can compare the two ways */
    /* For the debugger. The guest is one more observer, which finds `guest_notes` in
     * `sim->notes[GUEST_SLOT]`. With `marks_source`, kernels mark lines and assignments. */
    const struct observer *guest;
    void *guest_notes;
    bool skips_checks, marks_source;
    /* For a profile. `choose_block` gives the number of the block to start after `rank` others, or
     * SIM_NO_BLOCK to leave the rest out. */
    uint64_t (*choose_block)(struct run *run, uint64_t rank);
    bool keeps_costs;         /* even with `skips_checks` */
    uint32_t multiprocessors; /* 0: SIM_MULTIPROCESSORS */
    /* Kernel printf. False stops the launch with SIM_LIMIT and leaves the finding to the caller. */
    bool (*print)(void *self, const char *bytes, size_t length);
    /* Called many times a second during a launch. False cancels it. */
    bool (*progress)(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks);
    void *self;
};

#define SIM_DEFAULT_INSTRUCTION_LIMIT 1000000000ULL
#define SIM_DEFAULT_MEMORY_LIMIT (4ULL << 30)

/* What the card has to give when that is less than usual. 0: no shortage. */
struct shortage {
    uint64_t free_bytes;    /* another program holds the rest */
    uint32_t block_threads; /* the most that any kernel manages */
};

struct sim_parameter {
    uint32_t offset, size;
    bool is_float;
};

struct sim_kernel_info {
    const char *symbol;    /* mangled */
    const char *name;      /* plain: no namespace, template arguments or parameters */
    const char *signature; /* "scale(float*, int)"; NULL for extern "C" */
    unsigned line;
    const struct sim_parameter *parameters;
    size_t parameter_count;
    uint32_t parameter_bytes, static_shared_bytes, local_bytes, max_threads;
    uint32_t registers; /* of a thread, where these set `max_threads`; else 0 */
};

enum sim_memory { SIM_MEMORY_DEVICE, SIM_MEMORY_SYMBOL, SIM_MEMORY_PINNED, SIM_MEMORY_MANAGED };

enum sim_busy { SIM_IDLE, SIM_BUSY_READING, SIM_BUSY_WRITING };

/* A stream's wait for an event, kept to explain a race that it did not prevent. */
struct sim_wait {
    unsigned line, record_line;
    uint32_t record_stream;
    bool was_recorded;
};

struct sim_call {
    uint32_t stream;
    unsigned line;         /* on the host; 0 when unknown */
    uint64_t copy_bytes;   /* of the whole copy, which may come in pieces */
    uint64_t host_address; /* that sim_read copies to, as the program sees it; 0 when unknown */
    bool is_library_call;  /* the copy stands for a read or a write by cuBLAS */
};

/* Shared and local memory start as the poison, so a forgotten write shows in the output.
 * An unwritten byte on the host holds the poison and has a mark, which says where it came from. A
 * mark with this bit is on the result of arithmetic, so the byte is not a struct's padding. */
enum { SIM_POISON = 0xCD, SIM_MARK_COMPUTED = 0x8000 };

static inline uint64_t extent_volume(const uint32_t extent[3])
{
    return (uint64_t)extent[0] * extent[1] * extent[2];
}

/* What the program has done so far that changes how its kernels run. */
struct sim_settings {
    uint64_t heap_bytes;  /* from cudaDeviceSetLimit; 0: the default */
    uint32_t stack_bytes; /* the same */
    /* Blocks that wait for each other must all be on the card at once. A program that has asked how
     * many fit is held to the answer. Any other has fixed its grid to suit a card that we do not
     * know, and may fill the largest. */
    uint16_t is_sized_by_card;
    uint16_t may_pause; /* the caller can deal with SIM_PAUSED */
};

struct sim_launch {
    struct sim_kernel *kernel;
    uint32_t grid[3], block[3];
    uint64_t shared_bytes;
    const void *parameters; /* laid out as sim_kernel_info says */
    bool cooperative;
    struct sim_call call;
    struct sim_settings settings;
};

#endif

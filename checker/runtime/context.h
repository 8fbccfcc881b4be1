/* The state of one program's CUDA context that every kind of call needs: the simulator, its
 * clock, the text that kernels have printed, and whether a kernel has faulted. */
#ifndef CUTOR_RUNTIME_CONTEXT_H
#define CUTOR_RUNTIME_CONTEXT_H

#include "checker/process/process.h"
#include "checker/runtime/cuda_error.h"
#include "checker/runtime/device_code.h"
#include "checker/runtime/standin/wire.h"

enum { HOST_DEFAULT_LAUNCH_LIMIT = 100000 };

/* Sees the arguments of a launch that is about to be tried, and may change them. */
typedef void host_launch_hook(void *self, uint8_t *arguments, size_t size);

struct server_setup {
    const struct device_code *code;
    int program_descriptor;       /* the executable, for the lines of calls; or -1 */
    int memory_descriptor;        /* from server_make_memory */
    struct process_limits limits; /* those that the program runs under */

    /* What the caller allocated in it is the program's to use. Pinned and managed memory ends with
     * the server, and by then the host has waited for all work. */
    struct sim *sim;
    struct sim_module *const *modules; /* from device_code_load */
    /* Where the sim's `print` appends. It moves to the program's stdout at each synchronisation. */
    struct text *kernel_text;
    uint64_t launch_limit;  /* 0: the default */
    uint64_t repeat_budget; /* for launches that repeat an earlier one; 0: none. See repeats.c */
    uint64_t device_bytes;  /* the `memory_limit` that the sim was made with */
    bool is_case;           /* of a lesson, and not a program of the user's own */
    struct shortage shortage;
    host_launch_hook *before_launch; /* may be NULL */
    /* Called after each launch, before the program goes on. May be NULL. */
    void (*after_launch)(void *self);
    void *self;
};

struct context {
    const struct server_setup *setup;
    struct sim *sim;
    struct finding_list *findings;
    struct wire_shared *shared;
    uint64_t memory_limit;
    uint64_t nanoseconds;  /* the simulated clock, which events read */
    bool guards_are_stale; /* work was queued or waited for since pages were last protected */

    size_t text_released, text_sent; /* places in setup->kernel_text */
    unsigned printing_line;          /* of the first launch whose text is not released */

    /* A kernel's fault shows at the next wait, and from then on in every call. */
    enum cuda_error fault;
    bool fault_is_known;
    bool stopped, cancelled;
};

#endif

/* The simulator in a process of its own, called from the judge as if it were a library.
 *
 * That process is this program started afresh, so it holds only what is sent through the functions
 * here: PTX, inputs and launches. It never has an expected value, since this room knows no cases.
 *
 * The process may crash, or answer nonsense. From then on every call fails harmlessly, and
 * remote_failure says why. Ask it before you believe any result. One thread uses a `remote` at a
 * time. */
#ifndef CUTOR_REMOTE_REMOTE_H
#define CUTOR_REMOTE_REMOTE_H

#include "checker/profile/profiler.h"
#include "checker/runtime/server.h"
#include "checker/toolchain/build.h"
#include "checker/trace/last_store.h"
#include "checker/trace/refusals.h"

/* Call it first in main. It returns only when we are not the simulator's process. */
void remote_serve_if_child(int argument_count, char **arguments);

struct remote;

/* Never NULL, and does not wait. `cancel` may be NULL; once it is set, the process is killed. */
struct remote *remote_start(bool sandboxed, const volatile sig_atomic_t *cancel);
void remote_free(struct remote *remote); /* takes NULL */
/* NULL while all is well. Otherwise a sentence, which is about us and never about the code. */
const char *remote_failure(const struct remote *remote);
/* Gives it the code that every later simulation runs. Call one of these, once. */
void remote_load(struct remote *remote, const struct device_code *code);
void remote_load_build(struct remote *remote, const struct toolchain *toolchain,
                       const struct build *build);

/* A simulation lasts from remote_open to remote_close, and starts on an empty device. */

struct remote_limits {
    uint64_t instructions, memory_bytes; /* as in struct sim_options */
    uint64_t printed_bytes;              /* by all kernels together; 0: any number */
    unsigned threads;                    /* as in struct sim_options */
    bool idle_kernels, is_budget;        /* as in struct sim_options */
    bool keeps_journal;                  /* until the next simulation opens */
    struct profiling profiling;          /* never together with a journal */
};

/* Each function may be NULL. */
struct remote_hooks {
    /* Called many times a second during a long launch. False cancels it. */
    bool (*progress)(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks);
    /* Called when such a launch by a host program has ended, before the program goes on. */
    void (*after_progress)(void *self);
    /* Sees the arguments of a host program's launch before it is tried, and may change them. It may
     * call remote_next_allocation, remote_peek and remote_write. */
    void (*before_launch)(void *self, struct remote *remote, uint8_t *arguments, size_t size);
    void *self;
};

/* False when the code cannot be loaded, and remote_close then has a finding that says why. */
bool remote_open(struct remote *remote, struct remote_limits limits, struct remote_hooks hooks);
/* Adds what the simulation found and launched. True when kernels printed more than the limit. */
bool remote_close(struct remote *remote, struct finding_list *findings,
                  struct launch_list *launches);

/* Takes the journal of the simulation that was last closed. Playing it parses its PTX, so this is
 * never for a stranger's code. */
void remote_take_journal(struct remote *remote, struct journal *journal);

/* These two have the simulator's process play that journal, so they are safe for any code. A
 * launch, a block or a thread in an answer need not exist: the caller must check. The refusals are
 * the first REMOTE_MOST_REFUSALS, and are valid until the next call. */
enum { REMOTE_MOST_REFUSALS = 1 << 20 };
struct last_store remote_last_store(struct remote *remote, struct store_question question);
const struct refusal *remote_refusals(struct remote *remote, uint64_t address, size_t *count);

/* The kernels of all modules. They are valid until the next call. */
const struct sim_kernel_info *remote_kernels(struct remote *remote, size_t *count);

/* These do what their namesakes in checker/sim/sim.h do, and are true on success. */
bool remote_symbol(struct remote *remote, const char *name, uint64_t *address, uint64_t *size);
bool remote_allocate(struct remote *remote, uint64_t size, const char *name, uint64_t *address);
bool remote_write(struct remote *remote, uint64_t to, const uint8_t *from, uint64_t size);
bool remote_peek(struct remote *remote, uint8_t *to, uint8_t *written, uint64_t from,
                 uint64_t size);
bool remote_next_allocation(struct remote *remote, uint64_t after, uint64_t *start, uint64_t *size);

struct remote_shape {
    uint32_t grid[3], block[3], shared_bytes;
};

/* `arguments` has the bits of each parameter. `kernel` gets its description, valid until the next
 * call, or NULL after a failure. */
enum sim_status remote_launch(struct remote *remote, const char *symbol, struct remote_shape shape,
                              const uint64_t *arguments, size_t argument_count,
                              const struct sim_kernel_info **kernel);
/* Waits for the device, and adds what kernels have printed to `printed`. */
void remote_sync(struct remote *remote, struct text *printed);

/* A host program calls the simulator directly. host_run.h is the way to run one. */

struct remote_serving {
    struct process_limits limits; /* of the program */
    uint64_t launch_limit;        /* 0: the default */
    uint64_t repeat_budget;       /* as in struct server_setup */
    struct shortage shortage;
    bool announces_launches; /* remote_connect sets it */
};

/* Must come before the program starts, which at once reads what the server has put in their shared
 * memory. `descriptors` are the server's end of the program's socket, that memory, and the
 * program's executable. */
void remote_connect(struct remote *remote, struct remote_serving serving, const int descriptors[3]);
/* Has the simulator answer `program` until that ends or must stop. `socket` is the server's end
 * again. Gives how many milliseconds the simulator waited for the program. */
unsigned remote_serve(struct remote *remote, struct process *program, int socket,
                      const struct process_limits *limits);
/* Must follow, once the program is finished. Adds to the findings of the simulation. */
struct server_outcome remote_conclude(struct remote *remote, const struct process_result *result);

#endif

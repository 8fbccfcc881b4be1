/* The simulated GPU. Work runs when it is submitted; streams only decide what counts as
 * ordered. Faults of the code under test become findings. One thread uses a `sim` at a time, and
 * separate ones share nothing. Every argument may come from an untrusted program. */
#ifndef CUTOR_SIM_SIM_H
#define CUTOR_SIM_SIM_H

#include "checker/machine/card.h"
#include "checker/machine/observer.h"
#include "checker/report/finding.h"
#include "checker/report/launch.h"

struct sim;
struct sim_module;
struct sim_kernel;

struct sim *sim_new(const struct sim_options *options);
void sim_free(struct sim *sim);
uint32_t sim_multiprocessors(const struct sim *sim);
/* The caller may add to these lists and move their contents away. */
struct finding_list *sim_findings(struct sim *sim);
struct launch_list *sim_launches(struct sim *sim);

/* Code. Everything is copied, and a module lives as long as its `sim`. */

struct sim_source {
    const char *ptx;
    const char *path;    /* the file under test, as the PTX's .file directive names it */
    const char *toolkit; /* files under this folder, or /usr/include, are library code */
};

/* NULL, with a finding, for what ptxas would refuse or we cannot read. */
struct sim_module *sim_load(struct sim *sim, const struct sim_source *source);

size_t sim_kernel_count(const struct sim_module *module);
struct sim_kernel *sim_kernel_at(struct sim_module *module, size_t index);
struct sim_kernel *sim_kernel_find(struct sim_module *module, const char *symbol);
const struct sim_kernel_info *sim_kernel_info(struct sim_kernel *kernel);
enum sim_status sim_kernel_allow_shared(struct sim_kernel *kernel, uint32_t dynamic_bytes);
/* A __device__, __constant__ or __managed__ variable, by its mangled or plain name. */
bool sim_symbol(struct sim_module *module, const char *symbol, uint64_t *address, uint64_t *size);

/* Memory. */

struct sim_allocation {
    uint64_t address, size;
    enum sim_memory memory;
    const char *name;          /* or NULL */
    unsigned line, freed_line; /* on the host; 0 when unknown */
    bool freed, is_from_kernel;
};

/* Starts unwritten. `name` (may be NULL) and `line` appear in findings. */
enum sim_status sim_allocate(struct sim *sim, uint64_t size, const char *name, unsigned line,
                             uint64_t *address);
/* Says that a new allocation holds rows of `row_bytes`, which start `pitch` bytes apart. */
void sim_set_pitch(struct sim *sim, uint64_t address, uint64_t row_bytes, uint64_t pitch);
/* Pinned or managed memory that the host program sees at `address` and we at `bytes`, which stay
 * the caller's. It counts as written. */
enum sim_status sim_map(struct sim *sim, uint64_t address, uint64_t size, void *bytes,
                        enum sim_memory memory, const char *name, unsigned line);
/* After sim_map: a flag for each of the first `count` bytes, which is 1 until the host stores
 * there. The flags stay the caller's, and any values are safe. */
void sim_share_unset_flags(struct sim *sim, uint64_t address, uint8_t *flags, uint32_t count);
/* Makes a __managed__ variable live in mapped memory, copying its first value there. Call it
 * before the module's first launch. */
enum sim_status sim_symbol_move(struct sim_module *module, const char *symbol, uint64_t address);
enum sim_status sim_release(struct sim *sim, uint64_t address, unsigned line);
/* The allocation, live or freed, that `address` is in or just beside. */
bool sim_find(struct sim *sim, uint64_t address, struct sim_allocation *allocation);
/* Gives the address of each pinned or managed allocation that a launch or a copy may have used
 * since the last call. */
void sim_take_used_mapped(struct sim *sim, void (*take)(void *self, uint64_t address), void *self);
/* The live allocation or variable with the lowest address above `after`. */
bool sim_next_allocation(struct sim *sim, uint64_t after, struct sim_allocation *allocation);

/* Streams. 0 is the legacy default stream, which is ordered with every blocking one. */

uint32_t sim_stream_new(struct sim *sim, bool blocking);
uint32_t sim_event_new(struct sim *sim);
void sim_event_record(struct sim *sim, uint32_t event, uint32_t stream);
void sim_stream_wait(struct sim *sim, uint32_t stream, uint32_t event);
void sim_note_wait(struct sim *sim, uint32_t stream, struct sim_wait wait);
/* The host waited: later work, and its own accesses, are ordered after this. */
void sim_sync_stream(struct sim *sim, uint32_t stream);
/* The same for all that the stream's next work would come after, in the default stream too. */
void sim_sync_next(struct sim *sim, uint32_t stream);
/* Work that does nothing, but has a place in the order: cudaMallocAsync or cudaFreeAsync. */
void sim_submit_marker(struct sim *sim, struct sim_call call);
/* Whether the host has waited for all the work in the stream, or before the event. */
bool sim_stream_is_over(struct sim *sim, uint32_t stream);
bool sim_event_is_over(const struct sim *sim, uint32_t event);
void sim_sync_event(struct sim *sim, uint32_t event);
void sim_sync_device(struct sim *sim);

/* None of these waits: for a blocking call, follow with sim_sync_stream. A range must lie within
 * one live allocation, else SIM_INVALID_VALUE. */
enum sim_status sim_write(struct sim *sim, struct sim_call call, uint64_t to, const void *from,
                          uint64_t size);
enum sim_status sim_read(struct sim *sim, struct sim_call call, void *to, uint64_t from,
                         uint64_t size);
enum sim_status sim_copy(struct sim *sim, struct sim_call call, uint64_t to, uint64_t from,
                         uint64_t size);
enum sim_status sim_fill(struct sim *sim, struct sim_call call, uint64_t to, uint8_t byte,
                         uint64_t size);
/* Looks without any check, unless `written` is given. That is for an output that will be compared:
 * it gets 1 or 0 for each byte, and an unwritten value that a kernel stored there is reported. */
enum sim_status sim_peek(struct sim *sim, void *to, uint8_t *written, uint64_t from, uint64_t size);

/* SIM_OK, or why the launch would be refused. */
enum sim_status sim_check_launch(const struct sim_launch *launch);
/* Whether a kernel has called malloc. */
bool sim_has_heap(const struct sim *sim);
/* The lowest live block above `after` that a kernel allocated, or 0. */
uint64_t sim_next_heap_block(const struct sim *sim, uint64_t after);
/* Frees all that kernels have allocated, as a reset of the device does. */
void sim_drop_heap(struct sim *sim, unsigned line);
/* Adds a record to sim_launches unless the launch is refused. */
enum sim_status sim_launch(struct sim *sim, const struct sim_launch *launch);

/* Goes on with a launch that gave SIM_PAUSED, by its place in sim_launches. Without `may_pause`,
 * one that still waits is a hang. `has_moved` is false if it did nothing but find that it must
 * wait. */
enum sim_status sim_resume(struct sim *sim, size_t launch, bool may_pause, bool *has_moved);
bool sim_is_paused(const struct sim *sim, size_t launch);
/* Ends them where they are, with no finding. Call it before their memory is unmapped. */
void sim_cancel_paused(struct sim *sim);

struct sim_replay {
    bool is_opposite_order;
    const struct observer *observer;
    void *notes; /* the observer finds this in `sim->notes[GUEST_SLOT]` */
};

/* Runs the latest launch again for one more observer, on a copy of the card as it was before that
 * launch. Memory, output, counters, findings and the checks' notes stay as they are. Call it before
 * the host changes mapped memory. SIM_INVALID_VALUE once a copy has written device memory, or
 * memory has been freed. */
enum sim_status sim_replay(struct sim *sim, const struct sim_replay *replay);

#endif

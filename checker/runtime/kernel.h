/* The program's kernels and device variables, and what each kernel can be launched with. */
#ifndef CUTOR_RUNTIME_KERNEL_H
#define CUTOR_RUNTIME_KERNEL_H

#include "checker/runtime/mapping.h"

struct loaded_module {
    struct sim_module *module;
    bool is_stale; /* since a reset, which gives variables their first values again */
    unsigned reloads;
    uint32_t *shared_allowed; /* by kernel: 1 more than the dynamic bytes asked for, or 0 */
};

struct kernels {
    struct mappings *mappings;
    struct loaded_module *modules; /* by the handle in a request */
    size_t module_count;
};

void kernels_init(struct kernels *kernels, struct mappings *mappings,
                  const struct server_setup *setup);
void kernels_done(struct kernels *kernels);
void kernel_find(struct kernels *kernels, struct call *call);
void kernel_find_symbol(struct kernels *kernels, struct call *call);
/* Reports host code that has used its own placeholder for a device variable, with another value. */
void kernel_compare_placeholder(struct kernels *kernels, struct call *call);
void kernel_get_info(struct kernels *kernels, struct call *call);
void kernel_allow_shared(struct kernels *kernels, struct call *call);
void kernel_get_occupancy(struct kernels *kernels, struct call *call);
void kernel_reset(struct kernels *kernels);
/* The kernel of a `launch` request. NULL ends the run. The rest may be asked only after it. */
struct sim_kernel *kernel_requested(struct kernels *kernels, struct call *call);
bool kernel_has_opted_in(const struct kernels *kernels, const struct call *call);
uint32_t kernel_most_threads(const struct call *call, const struct sim_kernel_info *info);
uint32_t kernel_most_dynamic_shared(const struct kernels *kernels, const struct call *call,
                                    const struct sim_kernel_info *info);
uint64_t kernel_blocks_per_multiprocessor(const struct kernels *kernels, const struct call *call,
                                          const struct sim_kernel_info *info, uint64_t threads);

#endif

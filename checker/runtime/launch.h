/* Kernel launches. */
#ifndef CUTOR_RUNTIME_LAUNCH_H
#define CUTOR_RUNTIME_LAUNCH_H

#include "checker/runtime/kernel.h"
#include "checker/runtime/repeats.h"
#include "checker/runtime/stream.h"

enum { LAUNCH_PARAMETER_BYTES = 32 << 10 }; /* the most that a kernel can have */

struct launcher {
    struct kernels *kernels;
    struct streams *streams;
    uint64_t launches;
    struct sim_settings settings;
    struct repeats repeats;
};

void launch_start(struct launcher *launcher, struct call *call);
/* Goes on with a paused launch, as sim_resume does. False if all it could do was to wait again. */
bool launch_resume(struct call *call, size_t launch, bool may_pause);
void launch_set_limit(struct launcher *launcher, struct call *call);

#endif

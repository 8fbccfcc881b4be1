/* Kernel launches. */
#ifndef CUTOR_RUNTIME_LAUNCH_H
#define CUTOR_RUNTIME_LAUNCH_H

#include "checker/runtime/kernel.h"
#include "checker/runtime/repeats.h"
#include "checker/runtime/stream.h"

struct launcher {
    struct kernels *kernels;
    struct streams *streams;
    uint64_t launches;
    struct sim_settings settings;
    struct repeats repeats;
};

void launch_start(struct launcher *launcher, struct call *call);
void launch_set_limit(struct launcher *launcher, struct call *call);

#endif

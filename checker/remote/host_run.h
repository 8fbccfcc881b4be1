/* Runs a whole program or a host function as a child. A program that is built against our stand-in
 * for libcudart is connected to the simulator's process, which answers its CUDA calls. */
#ifndef CUTOR_REMOTE_HOST_RUN_H
#define CUTOR_REMOTE_HOST_RUN_H

#include "checker/remote/remote.h"

struct host_run {
    const struct build *program;
    /* `arguments` starts with program->path. `descriptors` are ours to set. The limits on time
     * count host code alone. */
    struct process_request process;

    /* An open simulation, or NULL for a BUILD_GPU_PROGRAM. What the caller allocated in it is the
     * program's to use. Pinned and managed memory ends with the run, and by then the host has
     * waited for all work. */
    struct remote *remote;
    uint64_t launch_limit;  /* 0: the default */
    uint64_t repeat_budget; /* as in struct server_setup */
    struct shortage shortage;
};

struct host_result {
    /* PROCESS_SETUP_FAILED and PROCESS_CANCELLED are the caller's to report. Every other end but
     * an exit with status 0 leaves an error among the findings. */
    struct process_result process;
    bool used_timing; /* it asked the simulator for the time between two events */
};

/* What the host code did wrong goes to the findings of the simulation, or without one to
 * `findings`. The caller ends with process_result_done. */
void host_run(const struct host_run *run, struct finding_list *findings,
              struct host_result *result);

#endif

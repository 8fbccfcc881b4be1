/* The device code of a program. Each .cu file is one module, as it is for NVIDIA's runtime: it has
 * its own kernels and variables, and two modules may use the same name. The files that are compiled
 * with -rdc are one module together. */
#ifndef CUTOR_RUNTIME_DEVICE_CODE_H
#define CUTOR_RUNTIME_DEVICE_CODE_H

#include "checker/sim/sim.h"

struct source_text {
    const char *compiled_path; /* as the host's debug information names the file; may be NULL */
    const char *text;          /* for the names of allocations; may be NULL */
};

struct device_code {
    /* In the order of linking. The program registers them in that order when it starts, so the
     * stand-in knows a module by its index here. */
    const struct sim_source *modules;
    size_t module_count;
    const struct source_text *files; /* the first is the file under test */
    size_t file_count;
    const char *toolkit; /* its folder */
    unsigned cuda_major; /* some calls fail with another error in CUDA 12 than in 13 */
};

/* One sim_module for each, in an array that the caller frees. NULL, with a finding in `sim`, when
 * one cannot be loaded. */
struct sim_module **device_code_load(const struct device_code *code, struct sim *sim);

#endif

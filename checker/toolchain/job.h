/* One run of nvcc, to compile or to link, and how it came out. */
#ifndef CUTOR_TOOLCHAIN_JOB_H
#define CUTOR_TOOLCHAIN_JOB_H

#include "checker/base/words.h"
#include "checker/toolchain/build.h"
#include "checker/toolchain/cache.h"

/* Owns everything it points to. */
struct outcome {
    enum build_status status;
    char *log; /* what the compiler printed, when it refused */
    char *error;
    struct finding_list findings;
};

struct build_job {
    const struct toolchain *toolchain;
    const struct build_request *request;
    struct outcome *outcome;
    struct words options;
    struct words inputs;   /* follow the options */
    struct words readable; /* in the sandbox, beside the toolchain and the scratch folder */
    struct cache_key key;
    struct scratch scratch;
    bool is_second_try; /* the toolkit has just compiled this code, so it is not broken */
};

#endif

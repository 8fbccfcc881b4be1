/* Builds a learner's program, or finds the result in the cache. Safe from any thread or process.
 * Each file is compiled and cached by itself. nvcc sees only a cleaned copy under a safe name, with
 * the same line numbers. */
#ifndef CUTOR_TOOLCHAIN_BUILD_H
#define CUTOR_TOOLCHAIN_BUILD_H

#include "checker/toolchain/program_files.h"
#include "checker/toolchain/toolchain.h"

#include <signal.h>

enum { BUILD_SOURCE_LIMIT = 4 << 20 };

enum build_kind {
    BUILD_PTX,   /* the kernels alone, unoptimised, for the simulator */
    BUILD_CUBIN, /* the kernels alone, optimised for `architecture` */
    /* Unoptimised, with debug lines and that PTX readable in its fat binary. It has no CUDA
     * runtime: the stand-in comes in `link`. */
    BUILD_SIM_PROGRAM,
    BUILD_GPU_PROGRAM, /* optimised for `architecture`, with NVIDIA's runtime */
};

/* Lists end with NULL, and may be NULL. */
struct build_request {
    enum build_kind kind;
    const char *source_path; /* the file under test */
    const char *const *other_sources;
    const char *const *flags; /* see flags.h */
    bool only_compiles;       /* a program's file becomes an object, and nothing is linked */
    const char *const *include_folders, *const *defines; /* the user's -I and -D */
    /* Absolute paths of our own objects, from build_support, and nvcc options such as "-lm". */
    const char *const *link;
    const char *trailer;   /* our own code, compiled after the learner's; may be NULL */
    unsigned architecture; /* for the GPU: 90 is sm_90 */
    /* For a profile: the simulator gets optimised PTX, with the registers that its kernels take on
     * `architecture`. */
    bool is_optimised;
    unsigned most_block_threads; /* of any launch; 0: not known */
    bool sandboxed; /* then it can include only from the source's and the include folders */
    const char *also_readable; /* and from this folder, though it is not searched; may be NULL */
    const volatile sig_atomic_t *cancel;
};

/* From the best to the worst. */
enum build_status {
    BUILD_OK,
    BUILD_REFUSED, /* the code is at fault, and `findings` say how */
    BUILD_FAILED,  /* our side is, or it was cancelled, and `error` says how */
};

/* Owns everything it points to. */
struct build {
    enum build_status status;
    char *path; /* of the result, in the cache: only to be read or run */
    struct unit *units;
    size_t unit_count;
    struct program_files files;
    /* For the simulator: the PTX of each CUDA unit, in the order of linking. All relocatable units
     * are one module, at the place of the first. */
    struct words modules;
    /* These two are borrowed from the members above, and may be NULL. */
    const char *compiled_path; /* of the file under test */
    char *ptx;                 /* the first module */
    char *log;                 /* what the compiler printed, when it refused */
    char *error;
    struct finding_list findings; /* after a success, the compiler's warnings */
};

void build_source(const struct toolchain *toolchain, const struct build_request *request,
                  struct build *build);
/* Fills in the modules and the compiler's warnings, for a build whose files are located. */
void build_gather(const struct toolchain *toolchain, struct build *build);
/* Of a BUILD_CUBIN, the path of the cubin that holds a kernel. */
const char *build_cubin_with(const struct build *build, const char *symbol);
/* Gives findings that name a file as it was compiled the name by which the learner knows it. */
void build_rename_files(const struct build *build, struct finding_list *findings);
void build_done(struct build *build);

/* Our own or a lesson's C, compiled with nvcc's host compiler and cached in the same way. */
struct support_request {
    const struct toolchain *toolchain;
    const char *const *sources; /* paths of .c files, or of objects from build_support */
    const char *const *options; /* such as "-I", folder; may be NULL */
    const char *text;           /* one more source, given as text; may be NULL */
    bool program;               /* else one position-independent object, to be linked later */
    const volatile sig_atomic_t *cancel;
};

/* The path of the result, or NULL with the compiler's words in `error`. The caller frees either. */
char *build_support(const struct support_request *request, char **error);

#endif

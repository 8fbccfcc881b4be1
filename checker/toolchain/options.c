/* The source's folder is the scratch folder's link 0, and the user's -I folders follow it. */
#include "checker/toolchain/options.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/toolchain/flags.h"
#include "checker/toolchain/relocatable.h"
#include "checker/toolchain/scratch.h"

#include <stdlib.h>

/* These make host code announce its loads and stores to the stand-in; see standin/accesses.c. Given
 * through -Xpreprocessor, gcc's option reaches the compiler but not the linker, which would add
 * ThreadSanitizer's library. */
static const char gcc_access_calls[] =
    "-Xcompiler=-Xpreprocessor,-fsanitize=thread,-U__SANITIZE_THREAD__,-fno-builtin-memcpy,"
    "-fno-builtin-memmove,-fno-builtin-memset,-fno-builtin-memcmp";
static const char clang_access_calls[] =
    "-Xcompiler=-fsanitize=kernel-address,-mllvm,-asan-instrumentation-with-call-threshold=0,"
    "-mllvm,-asan-stack=0,-mllvm,-asan-globals=0,-mllvm,-asan-opt=0,"
    "-finstrument-functions-after-inlining,-Qunused-arguments";

bool options_are_for_simulator(enum build_kind kind)
{
    return kind == BUILD_PTX || kind == BUILD_SIM_PROGRAM;
}

bool options_make_program(enum build_kind kind)
{
    return kind == BUILD_SIM_PROGRAM || kind == BUILD_GPU_PROGRAM;
}

static bool has_tokens(const char *source, const char *first, const char *second)
{
    struct c_lexer lexer = {.at = source};
    bool is_after_first = false;
    for (struct c_token token; c_lexer_next_code(&lexer, &token);) {
        if (is_after_first && c_token_is(&token, second))
            return true;
        is_after_first = c_token_is(&token, first);
    }
    return false;
}

/* The option that allows these brings in headers that take half a second to compile. */
static bool has_device_lambda(const char *source)
{
    return has_tokens(source, "]", "__device__") || has_tokens(source, "]", "__host__");
}

static bool uses_openmp(const struct unit *unit)
{
    return has_tokens(unit->text, "include", "<omp.h>");
}

static void add_for_program(struct words *options, const struct toolchain *toolchain,
                            const struct build_request *request, const struct unit *unit)
{
    /* The simulator needs the sizes of the host's local arrays, and not only the lines. */
    words_add(options, request->kind == BUILD_SIM_PROGRAM ? "-Xcompiler=-g" : "-Xcompiler=-g1");
    words_add(options, "--expt-relaxed-constexpr");
    if (has_device_lambda(unit->text))
        words_add(options, "--extended-lambda");
    if (uses_openmp(unit))
        words_add(options, "-Xcompiler=-fopenmp");
    /* gcc 11, the first whose default is C++17, can also say which accesses are volatile. */
    if (request->kind == BUILD_SIM_PROGRAM && !toolchain->is_clang && !toolchain->before_cpp17)
        words_add(options, "-Xcompiler=--param=tsan-distinguish-volatile=1");
    if (request->kind == BUILD_SIM_PROGRAM)
        words_add_all(options, WORDS("--no-compress",
                                     toolchain->is_clang ? clang_access_calls : gcc_access_calls));
}

void options_for_compile(struct words *options, const struct toolchain *toolchain,
                         const struct build_request *request, const struct unit *unit)
{
    bool for_simulator = options_are_for_simulator(request->kind);
    /* Without the macro that -G defines, headers give the same code as they do for a GPU. */
    if (for_simulator && request->is_optimised) {
        words_add_all(options, WORDS("-lineinfo", "-arch=compute_80"));
    } else if (for_simulator) {
        words_add_all(options, WORDS("-G", "-U__CUDACC_DEBUG__", "-arch=compute_80"));
    } else {
        words_take(options, xasprintf("-arch=sm_%u", request->architecture));
        words_add(options, "-lineinfo");
    }
    if (options_make_program(request->kind))
        add_for_program(options, toolchain, request, unit);
    else
        words_add_all(options,
                      request->kind == BUILD_PTX ? WORDS("-ptx") : WORDS("-cubin", "-Xptxas=-v"));
    if (unit->is_relocatable)
        words_add(options, "-rdc=true");
    if (toolchain->before_cpp17 && unit->language != UNIT_C &&
        !flags_value(request->flags, "-std=c++"))
        words_add(options, "-std=c++17");
    /* Kept files include the PTX of a program, and gcc's lists of what it included. */
    words_add_all(options, WORDS("--keep", "-Xcompiler=-MMD", "-o", SCRATCH_RESULT));

    words_add(options, OPTIONS_QUOTED_FROM SCRATCH_LINK "0");
    for (size_t i = 1; i < unit->folders.count; i++)
        words_take(options, xasprintf("-I" SCRATCH_LINK "%zu", i));
    for (const char *const *define = request->defines; define && *define; define++)
        words_take(options, flags_define_option(*define));
    flags_add_for_compile(options, request->flags, unit->language, for_simulator);
}

void options_for_link(struct words *options, const struct toolchain *toolchain,
                      const struct build_request *request, const struct unit *units, size_t count)
{
    bool needs_device_link = false;
    words_add_all(options, WORDS("-o", SCRATCH_RESULT));
    for (const struct unit *unit = units; unit < units + count; unit++) {
        char *name = relocatable_register_name(unit);
        if (unit->is_relocatable && request->kind == BUILD_SIM_PROGRAM)
            words_take(options, xasprintf("-Xlinker=--defsym=%s=" RELOCATABLE_REGISTER, name));
        else
            needs_device_link |= unit->is_relocatable;
        free(name);
        if (uses_openmp(unit))
            words_add(options, "-Xcompiler=-fopenmp");
    }
    if (!needs_device_link)
        words_add(options, "--no-device-link");
    if (request->kind == BUILD_SIM_PROGRAM) {
        words_add_all(options, WORDS("-arch=compute_80", "-cudart=none", "-cudadevrt=none"));
        return;
    }
    words_take(options, xasprintf("-arch=sm_%u", request->architecture));
    /* NVIDIA's Python wheels keep their libraries where their own nvcc does not look. */
    words_take(options, xasprintf("-L%s/lib", toolchain->root));
    if (request->kind == BUILD_CUBIN)
        words_add_all(options, WORDS("-dlink", "-cubin"));
}

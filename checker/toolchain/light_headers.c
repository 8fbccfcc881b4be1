/* Leaves a header out by defining its include guard. */
#include "checker/toolchain/light_headers.h"

#include "checker/base/alloc.h"
#include "checker/base/c_includes.h"
#include "checker/base/files.h"

#include <fnmatch.h>
#include <string.h>

/* Code that we do not see may need anything, and a condition may test for any macro. */
static const char *const hides_code[] = {"include \"", "include\"", "#if", "# if", NULL};
static const char *const needs_everything[] = {"<cub", "<thrust",  "<cuda/",   "<coop",
                                               "<mma", "<cuda_fp", "<cuda_bf", NULL};

static const struct family {
    const char *mentions[8];
    const char *options[12];
    bool host_code_needs_it;
} families[] = {
    /* std::beta, std::riemann_zeta and the like, with the algorithms that they draw in. */
    {.mentions = {"std::", "std ", "namespace", "SPECFUN", "_SPEC_FUNCS", "special_functions"},
     .options = {"-D_GLIBCXX_BITS_SPECFUN_H"}},
    {.mentions = {"tex1", "tex2", "tex3", "texCube", "surf", "_INDIRECT_FUNCTIONS"},
     .options = {"-D__TEXTURE_INDIRECT_FUNCTIONS_H__", "-D__SURFACE_INDIRECT_FUNCTIONS_H__"}},
    {.mentions = {"__ld", "__st", "__funnel", "_INTRINSICS_H"},
     .options = {"-D__SM_32_INTRINSICS_H__"}},
    /* The runtime's calls. The parts of cuda_runtime.h that kernels use are included one by one. */
    {.mentions = {"cuda", "CUDART", "<<<", "<< <", "std::"},
     .options = {"-D__CUDA_RUNTIME_H__", "-D__CUDA_DEVICE_RUNTIME_API_H__",
                 "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", "--pre-include=crt/host_config.h",
                 "--pre-include=builtin_types.h", "--pre-include=crt/host_defines.h",
                 "--pre-include=vector_functions.h", "--pre-include=crt/common_functions.h",
                 "--pre-include=crt/device_functions.h",
                 "--pre-include=device_launch_parameters.h"},
     .host_code_needs_it = true},
};

static bool mentions_any(const char *source, const char *const *words)
{
    for (; *words; words++) {
        if (strstr(source, *words))
            return true;
    }
    return false;
}

static void leave_out_families(struct words *options, const char *source, bool kernels_only)
{
    if (mentions_any(source, needs_everything))
        return;
    for (size_t i = 0; i < COUNT(families); i++) {
        const struct family *family = &families[i];
        if ((kernels_only || !family->host_code_needs_it) &&
            !mentions_any(source, family->mentions))
            words_add_all(options, family->options);
    }
}

void light_headers_add_options(struct words *options, const char *source, bool kernels_only)
{
    if (!mentions_any(source, hides_code))
        leave_out_families(options, source, kernels_only);
}

static bool has_header(const struct view *view, const char *name)
{
    for (size_t i = 0; i < view->names.count; i++) {
        if (strcmp(path_name(view->names.items[i]), path_name(name)) == 0)
            return true;
    }
    return false;
}

/* Here conditions do no harm. The families that host code can do without define only a few macros,
 * and those are among their mentions. */
void light_headers_add_program_options(struct words *options, const char *source,
                                       const struct view *view, const char *const *flags)
{
    struct text all = {0};
    bool sees_all = true;
    text_add(&all, source);
    for (size_t i = 0; i < view->texts.count; i++)
        text_addf(&all, "\n%s", view->texts.items[i]);
    struct words quoted = c_includes_quoted(text_string(&all));
    for (size_t i = 0; i < quoted.count; i++)
        sees_all &= has_header(view, quoted.items[i]);
    for (; flags && *flags; flags++) {
        sees_all &= fnmatch("-@([DUOIl]|std=)*", *flags, FNM_EXTMATCH) == 0;
        text_addf(&all, "\n%s", *flags);
    }
    if (sees_all)
        leave_out_families(options, text_string(&all), false);
    words_done(&quoted);
    text_done(&all);
}

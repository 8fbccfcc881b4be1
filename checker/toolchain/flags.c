/* One table says which flags are accepted, and which step of a build gets each. */
#include "checker/toolchain/flags.h"

#include "checker/base/alloc.h"
#include "checker/base/text.h"
#include "checker/toolchain/commands.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define HOST_FLAG "-Xcompiler="

enum use {
    USE_REFUSED,
    USE_NONE, /* it changes nothing that a program can see, or the caller has dealt with it */
    USE_DEFINE,
    USE_ALL,
    USE_CUDA,
    USE_CPP, /* for CUDA and C++ files */
    USE_C,
    USE_GPU, /* the simulator runs unoptimised code, which keeps every line and variable */
    USE_LIBRARY,
    USE_CUDA_LIBRARY, /* on the simulator, the stand-in takes its place */
    USE_CUDA_RUNTIME, /* nvcc links that by itself */
    USE_ALL_AND_LINK,
};

struct rule {
    const char *pattern; /* for fnmatch. The first that fits counts. */
    enum use use;
};

#define NAME "+([A-Za-z0-9_])"

static const struct rule nvcc_rules[] = {
    {"-D[A-Za-z_]*([[:print:]])", USE_DEFINE},
    {"-U" NAME, USE_ALL},
    {"-I@(/*|*..*)", USE_REFUSED},
    {"-I?*", USE_NONE},
    {"-std=c++@(03|11|14|17|20)", USE_CPP},
    {"-std=@(c|gnu)@(89|90|99|11|17)", USE_C},
    {"-O[0-3]", USE_GPU},
    {"-@(g|G|w|m64|lineinfo|Wall|Wextra|Wno-deprecated-gpu-targets)", USE_NONE},
    {"-@(arch|code|gencode)=?*", USE_NONE},
    {"-@(dc|rdc=true|rdc=false|x=cu)", USE_NONE},
    {"?(-)-@(use_fast_math|extended-lambda|expt-extended-lambda|expt-relaxed-constexpr)", USE_CUDA},
    {"?(-)-@(ftz|prec-div|prec-sqrt|fmad)=@(true|false)", USE_CUDA},
    {"?(-)-@(restrict|maxrregcount=+([0-9]))", USE_CUDA},
    {"?(-)-default-stream=@(legacy|per-thread)", USE_ALL},
    {"-l@(cudart|cudart_static|cudadevrt)", USE_CUDA_RUNTIME},
    {"-l@(cuda|culibos|cublas*(Lt)|curand|cufft|cusparse|cusolver|cudnn|nvrtc|nvToolsExt|"
     "nvidia-ml|nccl)?(_static)",
     USE_CUDA_LIBRARY},
    {"-l[A-Za-z]*([A-Za-z0-9_.+-])", USE_LIBRARY},
    {NULL, USE_REFUSED},
};

static const struct rule host_rules[] = {
    {"-@(fopenmp|pthread)", USE_ALL_AND_LINK},
    {"-@(D|U)" NAME "?(=" NAME ")", USE_ALL},
    {"-f?(no-)@(PIC|pic|PIE|pie|permissive|wrapv|exceptions|rtti|strict-aliasing|common|"
     "signed-char|unsigned-char)",
     USE_ALL},
    {"-m@(arch=" NAME "|?(no-)@(sse|avx|fma|f16c|popcnt)*([a-z0-9.]))", USE_ALL},
    {"-@(O[0-3s]|ffast-math|funroll-loops|mtune=" NAME ")", USE_GPU},
    {"-W[alp]?(,*)", USE_REFUSED},
    {"-@(g*([a-z0-9])|w|W*([a-z0-9=+-])|pedantic|pipe|m64|rdynamic|fno-omit-frame-pointer|"
     "fdiagnostics-*|fmessage-length=*|fvisibility*)",
     USE_NONE},
    {NULL, USE_REFUSED},
};

static enum use use_of(const struct rule *rules, const char *flag)
{
    while (rules->pattern && fnmatch(rules->pattern, flag, FNM_EXTMATCH) != 0)
        rules++;
    return rules->use;
}

struct option {
    enum use use;
    char *word;
};

/* One flag can hold several for the host compiler, as in -Xcompiler=-Wall,-fopenmp. */
static void read_flag(const char *flag, struct option **options, size_t *count)
{
    bool is_for_host = strncmp(flag, HOST_FLAG, strlen(HOST_FLAG)) == 0;
    enum use use = use_of(nvcc_rules, flag);
    if (use != USE_REFUSED && use != USE_C) {
        *APPEND(*options, *count) =
            (struct option){use, use == USE_DEFINE ? flags_define_option(flag + 2) : xstrdup(flag)};
        return;
    }
    struct words parts = {0};
    if (is_for_host)
        parts = commands_split(flag + strlen(HOST_FLAG), ", ");
    else
        words_add(&parts, flag);
    for (size_t i = 0; i < parts.count; i++)
        *APPEND(*options, *count) =
            (struct option){use == USE_C ? use : use_of(host_rules, parts.items[i]),
                            xasprintf(HOST_FLAG "%s", parts.items[i])};
    words_done(&parts);
}

/* `uses` has a bit for each use that is wanted. */
static void add_options(struct words *words, const char *const *flags, unsigned uses)
{
    struct option *options = NULL;
    size_t count = 0;
    for (; flags && *flags; flags++)
        read_flag(*flags, &options, &count);
    for (size_t i = 0; i < count; i++) {
        if (uses & 1U << options[i].use)
            words_add(words, options[i].word);
        free(options[i].word);
    }
    free(options);
}

bool flags_accept(const char *flag)
{
    struct words refused = {0};
    add_options(&refused, WORDS(flag), 1U << USE_REFUSED);
    bool is_accepted = refused.count == 0;
    words_done(&refused);
    return is_accepted;
}

bool flags_name_cuda_library(const char *flag)
{
    enum use use = use_of(nvcc_rules, flag);
    return use == USE_CUDA_LIBRARY || use == USE_CUDA_RUNTIME;
}

const char *flags_value(const char *const *flags, const char *start)
{
    const char *value = NULL;
    for (; flags && *flags; flags++) {
        if (strncmp(*flags, start, strlen(start)) == 0)
            value = *flags + strlen(start);
    }
    return value;
}

void flags_add_for_compile(struct words *options, const char *const *flags,
                           enum unit_language language, bool for_simulator)
{
    unsigned uses = 1U << USE_DEFINE | 1U << USE_ALL | 1U << USE_ALL_AND_LINK;
    uses |= 1U << (language == UNIT_C ? USE_C : USE_CPP);
    uses |= language == UNIT_CUDA ? 1U << USE_CUDA : 0;
    uses |= for_simulator ? 0 : 1U << USE_GPU;
    add_options(options, flags, uses);
}

void flags_add_for_link(struct words *options, const char *const *flags, bool for_simulator)
{
    unsigned uses = 1U << USE_LIBRARY | 1U << USE_ALL_AND_LINK;
    add_options(options, flags, for_simulator ? uses : uses | 1U << USE_CUDA_LIBRARY);
}

/* nvcc splits an option's value at commas, and puts it between double quotes for a shell. */
char *flags_define_option(const char *define)
{
    struct text option = {0};
    text_add(&option, "-D");
    for (; *define; define++) {
        if (strchr(",\\\"", *define))
            text_add_char(&option, '\\');
        else if (strchr("$`", *define))
            text_add(&option, "\\\\");
        text_add_char(&option, *define);
    }
    return text_take(&option);
}

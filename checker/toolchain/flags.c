#include "checker/toolchain/flags.h"

#include <fnmatch.h>
#include <stddef.h>

bool flags_accept(const char *flag)
{
    static const char *const patterns[] = {"-[DU][A-Za-z_]*", "-std=c++[0-9][0-9]", "-O[0-3]",
                                           "-l[a-z]*"};
    for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++) {
        if (fnmatch(patterns[i], flag, 0) == 0)
            return true;
    }
    return false;
}

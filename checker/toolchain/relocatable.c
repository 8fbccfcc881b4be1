/* What relocatable device code needs from a build for the simulator. */
#include "checker/toolchain/relocatable.h"

#include "checker/base/alloc.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define EXTERN_FUNCTION "\n.extern .func"

/* declaration = ".extern .func" ("(" result ")")? NAME */
static bool is_from_driver(const char *declaration)
{
    const char *at = declaration + strlen(EXTERN_FUNCTION);
    at += strspn(at, " ");
    if (*at == '(')
        at += strcspn(at, ")");
    at += strspn(at, ") ");
    char *name = xstrndup(at, strcspn(at, " (;\n"));
    bool is_known = fnmatch("@(vprintf|malloc|free|__*|cuda[A-Z]*)", name, FNM_EXTMATCH) == 0;
    free(name);
    return is_known;
}

bool relocatable_is_needed(const char *ptx, const char *log)
{
    for (const char *at = ptx; at && (at = strstr(at, EXTERN_FUNCTION)); at++) {
        if (!is_from_driver(at))
            return true;
    }
    /* Warning 20044 says that an `extern __device__` variable is treated as a definition. */
    return log && (strstr(log, "#20044-D") || strstr(log, "Unresolved extern function") ||
                   strstr(log, "cannot be declared using the \"extern\" keyword"));
}

char *relocatable_register_option(const struct unit *unit)
{
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *id = unit->module_id ? unit->module_id : "";
    return xasprintf("-Xlinker=--defsym=__cudaRegisterLinkedBinary%.*s=standin_register_linked",
                     (int)strspn(id, word), id);
}

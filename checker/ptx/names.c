/* A thin layer over the C++ library's demangler. */
#include "checker/ptx/names.h"

#include <stdlib.h>
#include <string.h>

/* From the C++ runtime, whose header C cannot include. */
char *demangle(const char *symbol, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

/* In relocatable code, a static name follows "__nv_static_", a length, and the unit's own name. */
static const char *without_unit(const char *symbol)
{
    static const char prefix[] = "__nv_static_";
    if (strncmp(symbol, prefix, strlen(prefix)) != 0)
        return symbol;
    char *unit = NULL;
    size_t length = strtoul(symbol + strlen(prefix), &unit, 10);
    return length < strlen(unit) && length + 2 < strlen(unit) ? unit + length + 2 : symbol;
}

const char *names_signature(struct arena *arena, const char *symbol)
{
    symbol = without_unit(symbol);
    int status;
    char *spelled = strncmp(symbol, "_Z", 2) == 0 ? demangle(symbol, NULL, NULL, &status) : NULL;
    const char *signature = spelled ? arena_strdup(arena, spelled) : NULL;
    free(spelled);
    return signature;
}

/* The plain name is the last word that stands outside all brackets. It is sought from the end,
 * because a return type may hold a `<` that opens nothing, as in enable_if<(N)<(8)>. */
const char *names_plain(struct arena *arena, const char *symbol)
{
    static const char separators[] = "<>(){}[]: ";
    const char *signature = names_signature(arena, symbol);
    int brackets = 0;
    int angles = 0;
    for (size_t end = signature ? strlen(signature) : 0; end > 0; end--) {
        char last = signature[end - 1];
        if (!brackets && !angles && !strchr(separators, last)) {
            size_t start = end;
            while (start > 0 && !strchr(separators, signature[start - 1]))
                start--;
            return arena_strndup(arena, signature + start, end - start);
        }
        brackets += (strchr(")}]", last) != NULL) - (strchr("({[", last) != NULL);
        if (!brackets)
            angles += (last == '>') - (last == '<');
    }
    return arena_strdup(arena, without_unit(symbol));
}

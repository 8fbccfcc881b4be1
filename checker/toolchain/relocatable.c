/* What relocatable device code needs from a build for the simulator. */
#include "checker/toolchain/relocatable.h"

#include "checker/base/alloc.h"
#include "checker/ptx/lexer.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* declaration = LINKAGE (DIRECTIVE | NUMBER | "(" ... ")")* NAME
 * NULL for shared memory, where `extern` only says that the launch gives the size. */
static char *declared_name(const char *declaration)
{
    struct lexer lexer = {declaration, 1};
    int depth = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_MARK)
            depth += (*token.text == '(') - (*token.text == ')');
        else if (strncmp(token.text, ".shared", strlen(".shared")) == 0)
            break;
        else if (token.kind == TOKEN_WORD && !depth && *token.text != '.')
            return xstrndup(token.text, token.length);
    }
    return NULL;
}

static void add_declared(struct words *names, const char *ptx, const char *linkage)
{
    static const char from_driver[] = "@(vprintf|malloc|free|__*|cuda[A-Z]*)";
    for (const char *at = ptx; at && (at = strstr(at, linkage)); at++) {
        char *name = declared_name(at);
        if (name && fnmatch(from_driver, name, FNM_EXTMATCH) != 0)
            words_add(names, name);
        free(name);
    }
}

struct words relocatable_symbols(const char *ptx, bool defined)
{
    struct words names = {0};
    const char *const *linkages =
        defined ? WORDS("\n.visible ", "\n.weak ", "\n.common ") : WORDS("\n.extern ");
    for (; *linkages; linkages++)
        add_declared(&names, ptx, *linkages);
    return names;
}

static bool is_defined(const char *symbol, const struct unit *units, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        struct words defined = relocatable_symbols(units[i].ptx, true);
        for (size_t k = 0; k < defined.count; k++)
            found |= strcmp(defined.items[k], symbol) == 0;
        words_done(&defined);
    }
    return found;
}

struct words relocatable_undefined(const struct unit *unit, const struct unit *units, size_t count)
{
    struct words undefined = {0};
    struct words needed = relocatable_symbols(unit->ptx, false);
    for (size_t i = 0; i < needed.count; i++) {
        if (!is_defined(needed.items[i], units, unit->is_relocatable ? count : 0))
            words_add(&undefined, needed.items[i]);
    }
    words_done(&needed);
    return undefined;
}

bool relocatable_is_needed(const char *ptx, const char *log)
{
    struct words needed = relocatable_symbols(ptx, false);
    bool needs_any = needed.count > 0;
    words_done(&needed);
    if (needs_any)
        return true;
    /* Warning 20044 says that an `extern __device__` variable is treated as a definition. */
    return log && (strstr(log, "#20044-D") || strstr(log, "Unresolved extern function") ||
                   strstr(log, "cannot be declared using the \"extern\" keyword"));
}

char *relocatable_register_name(const struct unit *unit)
{
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *id = unit->module_id ? unit->module_id : "";
    return xasprintf("__cudaRegisterLinkedBinary%.*s", (int)strspn(id, word), id);
}

/* The runtime is given only the address of a pointer, so its name is read from the call: whatever
 * follows the & in the first argument. It appears in messages, and no verdict depends on it. */
#include "checker/runtime/variable.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"

#include <string.h>

enum { LONGEST_NAME = 40 };

static bool starts_with(const struct c_token *token, const char *prefix)
{
    return token->length >= strlen(prefix) && strncmp(token->start, prefix, strlen(prefix)) == 0;
}

static bool is_allocation(const struct c_token *token)
{
    return token->kind == C_TOKEN_WORD &&
           (starts_with(token, "cudaMalloc") || starts_with(token, "cudaHostAlloc"));
}

/* `lexer` stands just after the name of the function. */
static char *name_in_call(struct c_lexer lexer)
{
    struct c_token token;
    do {
        if (!c_lexer_next_code(&lexer, &token) || c_token_is(&token, ",") ||
            c_token_is(&token, ";"))
            return NULL;
    } while (!c_token_is(&token, "&"));
    do {
        if (!c_lexer_next_code(&lexer, &token))
            return NULL;
    } while (c_token_is(&token, "("));
    if (token.kind != C_TOKEN_WORD)
        return NULL;
    const char *start = token.start;
    size_t length = token.length;
    for (int brackets = 0; length <= LONGEST_NAME && c_lexer_next_code(&lexer, &token);) {
        if (!brackets && (c_token_is(&token, ",") || c_token_is(&token, ")")))
            return memchr(start, '\n', length) ? NULL : xstrndup(start, length);
        brackets += c_token_is(&token, "[") - c_token_is(&token, "]");
        length = (size_t)(token.start - start) + token.length;
    }
    return NULL;
}

char *variable_allocated(const char *text, unsigned line, unsigned nth)
{
    struct c_lexer lexer = {.at = text};
    struct c_lexer after_name = {0};
    struct c_token token;
    unsigned calls = 0;
    bool has_branch = false;
    for (unsigned at_line = 1; text && at_line <= line && c_lexer_next(&lexer, &token);) {
        if (at_line == line && is_allocation(&token) && calls++ == nth)
            after_name = lexer;
        has_branch |= at_line == line && (c_token_is(&token, "if") || c_token_is(&token, "?"));
        for (size_t i = 0; i < token.length; i++)
            at_line += token.start[i] == '\n';
    }
    /* Calls are told apart by the order in which they first ran, which a branch would upset. */
    return after_name.at && (calls == 1 || !has_branch) ? name_in_call(after_name) : NULL;
}

/* `lexer` stands just after the name of the function. Only a name that nothing but an offset or a
 * vector's data() follows is sure to be the buffer's. */
static char *name_in_argument(struct c_lexer lexer, unsigned index)
{
    struct c_token token, name, next;
    for (int depth = 0; index || depth != 1;) {
        if (!c_lexer_next_code(&lexer, &token) || c_token_is(&token, ";"))
            return NULL;
        depth += c_token_is(&token, "(") - c_token_is(&token, ")");
        index -= index && depth == 1 && c_token_is(&token, ",");
    }
    if (!c_lexer_next_code(&lexer, &name) || name.kind != C_TOKEN_WORD ||
        !c_lexer_next_code(&lexer, &next))
        return NULL;
    bool is_vector =
        c_token_is(&next, ".") && c_lexer_next_code(&lexer, &token) && c_token_is(&token, "data");
    return is_vector || c_token_is(&next, ",") || c_token_is(&next, "+")
               ? xstrndup(name.start, name.length)
               : NULL;
}

char *variable_copied(const char *text, unsigned line, const char *function, bool is_target)
{
    struct c_lexer lexer = {.at = text};
    struct c_lexer after_name = {0};
    struct c_token token;
    unsigned calls = 0;
    for (unsigned at_line = 1; text && at_line <= line && c_lexer_next(&lexer, &token);) {
        if (at_line == line && c_token_is(&token, function)) {
            after_name = lexer;
            calls++;
        }
        for (size_t i = 0; i < token.length; i++)
            at_line += token.start[i] == '\n';
    }
    unsigned source = strstr(function, "2D") ? 2 : 1;
    return calls == 1 ? name_in_argument(after_name, is_target ? 0 : source) : NULL;
}

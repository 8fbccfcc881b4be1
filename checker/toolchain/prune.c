/* This is mark and sweep over names. All of the user's code stays, and so does any declaration that
 * could matter without being named. Each word in what stays keeps every declaration of that name,
 * in all namespaces. So a name has either all its overloads and specializations, or none, and the
 * program means the same. If a compiler needs a name that no code mentions, the compile fails, and
 * the caller tries again with the whole text. */
#include "checker/toolchain/prune.h"

#include "checker/base/alloc.h"
#include "checker/base/table.h"
#include "checker/toolchain/declaration.h"

#include <stdlib.h>
#include <string.h>

static const char implicit_names[] =
    /* The language uses these for loops over ranges, structured bindings and braces. */
    "begin end get tuple_size tuple_element initializer_list coroutine_traits coroutine_handle "
    /* The device's compiler calls these. */
    "malloc free memcpy memset printf vprintf cudaLaunchDevice cudaLaunchDeviceV2 "
    "cudaGetParameterBuffer cudaGetParameterBufferV2 "
    /* The code that nvcc adds for the host calls these. */
    "__cudaPushCallConfiguration __cudaGetKernel __cudaLaunchKernel_helper cudaLaunchKernel atexit "
    "exit __isinf __isnan __signbit __finite copysign cos erfc exp exp2 fabs floor log log1p log2 "
    "round sin sqrt";

struct candidate {
    const struct c_token *first, *end;
    size_t same_name; /* the number of the one before it with this name, from 1; or 0 */
    bool is_used;
};

struct pruner {
    struct c_token *tokens; /* without directives */
    bool *must_stay;        /* for each token */
    size_t token_count;
    struct candidate *candidates;
    size_t candidate_count;
    struct table by_name; /* the number of the last candidate, while the name is unused */
    struct table folders; /* for each one in a line marker, 1 + whether it is the toolchain's */
    size_t *due;          /* used candidates, by index, in the order of their discovery */
    size_t due_count;
};

/* Two names with one key only keep more than is needed. */
static uint64_t key_of(const struct c_token *token)
{
    return table_key_of(token->start, token->length, 0);
}

/* line marker = "#" number quoted-path flags. The user's files have relative paths. */
static bool marks_toolchain_file(struct pruner *pruner, const char *quote,
                                 const struct parts *parts)
{
    size_t length = strcspn(quote + 1, "\"\n");
    while (length && quote[length] != '/')
        length--;
    uint64_t *known = table_slot(&pruner->folders, table_key_of(quote + 1, length, 0));
    if (!*known) {
        char *path = xstrndup(quote + 1, length);
        *known = 1 + (*path == '/' && parts_expose(parts, path));
        free(path);
    }
    return *known == 2;
}

/* Most pragmas are about the statement or declaration that follows, so that has to stay. */
static bool binds_to_next(const char *directive)
{
    static const char *const unbound[] = {"#pragma GCC diagnostic", "#pragma GCC visibility",
                                          "#pragma clang diagnostic"};
    for (size_t i = 0; i < COUNT(unbound); i++) {
        if (strncmp(directive, unbound[i], strlen(unbound[i])) == 0)
            return false;
    }
    return true;
}

static void read_tokens(struct pruner *pruner, const char *text, const struct parts *parts)
{
    struct c_lexer lexer = {.at = text};
    bool is_in_toolchain = false, is_after_pragma = false;
    size_t flag_count = 0;
    for (struct c_token token; c_lexer_next_code(&lexer, &token);) {
        if (token.kind != C_TOKEN_DIRECTIVE) {
            *APPEND(pruner->tokens, pruner->token_count) = token;
            *APPEND(pruner->must_stay, flag_count) = !is_in_toolchain || is_after_pragma;
            is_after_pragma = false;
            continue;
        }
        if (strncmp(lexer.at, " \"", 2) == 0 && token.start[1] == ' ')
            is_in_toolchain = marks_toolchain_file(pruner, lexer.at + 1, parts);
        else
            is_after_pragma |= binds_to_next(token.start);
        lexer = (struct c_lexer){.at = strchrnul(lexer.at, '\n')};
    }
}

static void find_candidates(struct pruner *pruner)
{
    const struct c_token *limit = pruner->tokens + pruner->token_count;
    for (const struct c_token *at = pruner->tokens; at < limit;) {
        struct declaration declaration = declaration_read(at, limit);
        bool *must_stay = &pruner->must_stay[at - pruner->tokens];
        size_t length = (size_t)(declaration.end - at);
        if (declaration.name && !memchr(must_stay, true, length)) {
            uint64_t *last = table_slot(&pruner->by_name, key_of(declaration.name));
            *APPEND(pruner->candidates, pruner->candidate_count) =
                (struct candidate){at, declaration.end, .same_name = *last};
            *last = pruner->candidate_count;
        } else {
            memset(must_stay, true, length);
        }
        at = declaration.end;
    }
}

static void use_word(struct pruner *pruner, const struct c_token *token)
{
    uint64_t key = token->kind == C_TOKEN_WORD ? key_of(token) : 0;
    size_t number = key ? table_get(&pruner->by_name, key) : 0;
    if (number)
        *table_slot(&pruner->by_name, key) = 0;
    for (; number; number = pruner->candidates[number - 1].same_name) {
        pruner->candidates[number - 1].is_used = true;
        *APPEND(pruner->due, pruner->due_count) = number - 1;
    }
}

static void mark_used(struct pruner *pruner)
{
    struct c_lexer lexer = {.at = implicit_names};
    for (struct c_token token; c_lexer_next_code(&lexer, &token);)
        use_word(pruner, &token);
    for (size_t i = 0; i < pruner->token_count; i++) {
        if (pruner->must_stay[i])
            use_word(pruner, &pruner->tokens[i]);
    }
    for (size_t i = 0; i < pruner->due_count; i++) {
        const struct candidate *candidate = &pruner->candidates[pruner->due[i]];
        for (const struct c_token *token = candidate->first; token < candidate->end; token++)
            use_word(pruner, token);
    }
}

void prune_unused(char *text, const struct parts *parts)
{
    struct pruner pruner = {0};
    read_tokens(&pruner, text, parts);
    if (pruner.token_count) {
        find_candidates(&pruner);
        mark_used(&pruner);
    }
    for (size_t i = 0; i < pruner.candidate_count; i++) {
        const struct candidate *candidate = &pruner.candidates[i];
        for (const struct c_token *token = candidate->first;
             !candidate->is_used && token < candidate->end; token++) {
            char *start = text + (token->start - text);
            for (char *at = start; at < start + token->length; at++)
                *at = *at == '\n' ? '\n' : ' ';
        }
    }
    free(pruner.tokens);
    free(pruner.must_stay);
    free(pruner.candidates);
    free(pruner.due);
    table_done(&pruner.by_name);
    table_done(&pruner.folders);
}

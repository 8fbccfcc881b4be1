/* This is no parser of C++. It knows a few plain forms, by the tokens outside all brackets:
 *
 *     [template <...>] specifiers NAME (...) specifiers ; or {...}
 *     template <...> struct NAME ... ;
 *     template <...> specifiers NAME = ... ;
 *     using scope::NAME ;
 */
#include "checker/toolchain/declaration.h"

#include <string.h>

/* These are followed by parentheses that hold no parameters. */
static const char *const specifiers[] = {
    "__attribute__", "noexcept", "throw",  "decltype",   "__decltype", "__asm__", "__asm",
    "asm",           "alignas",  "sizeof", "__typeof__", "__typeof",   NULL};
/* With these, a function is compiled only where it is used. */
static const char *const on_demand[] = {"inline", "__inline", "__inline__", "constexpr", NULL};
/* An operator is called without its name, and the attributes make a function exist uncalled. */
static const char *const unnamed_uses[] = {"operator",        "global",         "used",
                                           "__used__",        "destructor",     "constructor",
                                           "__constructor__", "__destructor__", NULL};
static const char *const type_keys[] = {"struct", "class", "union", NULL};

static bool is_any(const struct c_token *token, const char *const *spellings)
{
    for (; *spellings; spellings++) {
        if (**spellings == *token->start && c_token_is(token, *spellings))
            return true;
    }
    return false;
}

static bool has_any(const struct c_token *at, const struct c_token *end,
                    const char *const *spellings)
{
    while (at < end && !is_any(at, spellings))
        at++;
    return at < end;
}

static bool is_sign(const struct c_token *token, const char *signs)
{
    for (; *signs; signs++) {
        if (*token->start == *signs)
            return token->kind == C_TOKEN_PUNCTUATION;
    }
    return false;
}

/* Steps over one token, or over brackets with all that is in them. */
static const struct c_token *step(const struct c_token *at, const struct c_token *limit)
{
    long depth = 0;
    do {
        depth += is_sign(at, "([{") - is_sign(at, ")]}");
    } while (++at < limit && depth > 0);
    return at;
}

/* Steps over `template <...>`. An explicit specialization has no parameters, and stays. */
static const struct c_token *skip_template_head(const struct c_token *first,
                                                const struct c_token *limit)
{
    if (limit - first < 3 || !c_token_is(first, "template") || !is_sign(first + 1, "<") ||
        is_sign(first + 2, ">"))
        return first;
    long depth = 0;
    for (const struct c_token *at = first + 1; at < limit && !is_sign(at, ";{");
         at = step(at, limit)) {
        depth += (is_sign(at, "<") - is_sign(at, ">")) * (long)at->length;
        if (depth == 0)
            return at + 1;
    }
    return first;
}

/* `head_end` is the semicolon, or the brace that opens the body. */
static const struct c_token *function_name(const struct c_token *first,
                                           const struct c_token *head_end)
{
    const struct c_token *name = NULL;
    for (const struct c_token *at = first; at < head_end; at = step(at, head_end)) {
        /* A trailing return type or a constructor's initializers declare nothing more. */
        if (name && is_sign(at, "-:"))
            return name;
        bool is_known = is_sign(at, "([") || is_any(at, specifiers) || c_token_is(at, "const");
        if (is_sign(at, "=") || (name && !is_known))
            return NULL;
        if (!is_sign(at, "(") || (at > first && is_any(at - 1, specifiers)))
            continue;
        if (name || at == first || at[-1].kind != C_TOKEN_WORD || is_sign(at + 1, "*&"))
            return NULL;
        name = at - 1;
    }
    return name;
}

/* The same name serves a class template's declaration, its definition and its specializations. */
static const struct c_token *class_name(const struct c_token *first, const struct c_token *end)
{
    if (end - first < 3 || !is_any(first, type_keys) || first[1].kind != C_TOKEN_WORD)
        return NULL;
    const struct c_token *after = first + 2;
    bool is_base_list = is_sign(after, ":") && after + 1 < end && !is_sign(after + 1, ":");
    if (is_base_list || is_sign(after, ";{"))
        return first + 1;
    /* Parameters would show a function that returns `struct NAME<...>`. */
    for (const struct c_token *at = after; is_sign(after, "<") && at < end && !is_sign(at, "(");
         at = step(at, end)) {
        if (is_sign(at, "{"))
            return first + 1;
    }
    return NULL;
}

/* Of an alias template or a variable template. */
static const struct c_token *assigned_name(const struct c_token *first, const struct c_token *end)
{
    const struct c_token *at = first;
    while (at < end && at->kind == C_TOKEN_WORD)
        at++;
    return at > first && at < end && is_sign(at, "=") ? at - 1 : NULL;
}

static const struct c_token *used_name(const struct c_token *first, const struct c_token *end)
{
    if (end - first < 5 || !c_token_is(first, "using") || c_token_is(first + 1, "namespace"))
        return NULL;
    for (const struct c_token *at = first; at < end - 1; at++) {
        if (at->kind != C_TOKEN_WORD && !is_sign(at, ":"))
            return NULL;
    }
    return end - 2;
}

static bool opens_scope(const struct c_token *first, const struct c_token *brace)
{
    if (brace - first == 2 && c_token_is(first, "extern") && first[1].kind == C_TOKEN_STRING)
        return true;
    return brace > first && c_token_is(first + c_token_is(first, "inline"), "namespace");
}

struct declaration declaration_read(const struct c_token *first, const struct c_token *limit)
{
    if (is_sign(first, "}"))
        return (struct declaration){.end = first + 1};
    const struct c_token *start = skip_template_head(first, limit);
    const struct c_token *head_end = start;
    bool has_parameters = false;
    for (; head_end < limit && !is_sign(head_end, ";{}"); head_end = step(head_end, limit))
        has_parameters |=
            is_sign(head_end, "(") && head_end > start && !is_any(head_end - 1, specifiers);
    if (head_end == limit || is_sign(head_end, "}"))
        return (struct declaration){.end = head_end};
    bool has_body = is_sign(head_end, "{");
    if (has_body && opens_scope(first, head_end))
        return (struct declaration){.end = head_end + 1};

    const struct c_token *end = step(head_end, limit);
    bool is_template = start > first;
    bool is_function = has_parameters && (start == head_end || !is_any(start, type_keys));
    if (has_body && !is_function) {
        /* Variables may follow a class, as in `struct point {...} origin;`. */
        if (end == limit || !is_sign(end, ";"))
            return (struct declaration){.end = end};
        end++;
    }
    if (has_any(first, head_end, unnamed_uses))
        return (struct declaration){.end = end};
    const struct c_token *name = NULL;
    if (is_template && is_any(start, type_keys))
        name = class_name(start, end);
    else if (is_template && !has_body && assigned_name(start, end))
        name = assigned_name(start, end);
    else if (!is_function)
        name = used_name(first, end);
    else if (is_template || has_any(first, head_end, on_demand) ||
             (!has_body && c_token_is(first + c_token_is(first, "__extension__"), "extern")))
        name = function_name(start, head_end);
    /* In `point::point() : x{0}, y{0} {}`, the first brace opens no body. */
    if (name && has_body && is_function && end < limit && is_sign(end, ",{."))
        name = NULL;
    return (struct declaration){end, name};
}

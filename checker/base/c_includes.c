/* There is no preprocessor here, so conditions are not evaluated and macros are not expanded. A
 * quoted name counts in every directive through which it can become a header:
 *
 *     #include "a.h"
 *     #if __has_include("b.h")
 *     #define HEADER "c.h"
 *
 * That can give a name too many, which callers drop because there is no such file. */
#include "checker/base/c_includes.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"

static bool can_name_header(const struct c_token *directive)
{
    static const char *const names[] = {"include", "include_next", "if", "elif", "define"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (c_token_is(directive, names[i]))
            return true;
    }
    return false;
}

static bool is_name_between(const struct c_token *token, char first, char last)
{
    return token->kind == C_TOKEN_STRING && token->length > 2 && token->start[0] == first &&
           token->start[token->length - 1] == last;
}

static struct words find_names(const char *text, bool with_brackets)
{
    struct words names = {0};
    struct c_lexer lexer = {.at = text};
    bool is_naming = false;
    for (struct c_token token; c_lexer_next(&lexer, &token);) {
        if (token.kind == C_TOKEN_NEWLINE)
            is_naming = false;
        else if (token.kind == C_TOKEN_DIRECTIVE)
            is_naming |= can_name_header(&token);
        else if (is_naming && (is_name_between(&token, '"', '"') ||
                               (with_brackets && is_name_between(&token, '<', '>'))))
            words_take(&names, xstrndup(token.start + 1, token.length - 2));
    }
    return names;
}

struct words c_includes_quoted(const char *text)
{
    return find_names(text, false);
}

struct words c_includes_all(const char *text)
{
    return find_names(text, true);
}

/* A statement's form is its tokens, with each of the author's names replaced by the place where it
 * first occurs in that statement. So `sum = sum + a[i]` and `t = t + v[k]` have one form, and
 * `t = u + v[k]` has another. A form does not depend on any other statement, which is why moving
 * statements or functions changes nothing.
 *
 * Braces, qualifiers and the type in front of a declaration are left out, and `int a = 1, b = 2;`
 * is two statements, because these are easy to change without understanding the code. */
#include "src/grade/statements.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/base/words.h"
#include "src/view/highlight.h"

#include <stdlib.h>
#include <string.h>

/* Shorter ones, such as `return` or a name that is only declared, say nothing about an author. */
enum { FEWEST_TOKENS = 3 };

struct part {
    struct c_token token;
    enum role role;
    unsigned line;
};

struct splitter {
    struct statement_list *list;
    struct part *parts; /* of the statement being read */
    size_t count;
    unsigned brackets, braces;
    bool is_directive;
};

static bool is_one_of(const struct c_token *token, const char *const *spellings)
{
    while (*spellings && !c_token_is(token, *spellings))
        spellings++;
    return *spellings != NULL;
}

static bool is_name(const struct part *part)
{
    return part->token.kind == C_TOKEN_WORD && part->role == ROLE_PLAIN;
}

/* In `float sum` and `Point p` a word stands before a word, and in `float *p` a type before `*`. */
static size_t skip_type(const struct part *parts, size_t count)
{
    size_t at = 0;
    while (at + 1 < count && parts[at].token.kind == C_TOKEN_WORD &&
           !c_token_is(&parts[at].token, "return") &&
           (parts[at].role == ROLE_TYPE || parts[at + 1].token.kind == C_TOKEN_WORD))
        at++;
    return at;
}

static uint64_t form_of(const struct part *parts, size_t count)
{
    struct table places = {0};
    uint64_t form = 0;
    for (size_t i = 0; i < count; i++) {
        const struct c_token *token = &parts[i].token;
        uint64_t key = table_key_of(token->start, token->length, 0);
        bool is_built_in =
            i >= 2 && parts[i - 2].role == ROLE_CUDA && *parts[i - 1].token.start == '.';
        if (token->kind == C_TOKEN_STRING || token->kind == C_TOKEN_DIRECTIVE) {
            key = token->kind;
        } else if (is_name(&parts[i]) && !is_built_in) {
            uint64_t *place = table_slot(&places, key);
            *place = *place ? *place : i + 1;
            key = table_key(C_TOKEN_WORD, *place);
        }
        form = table_key(form, key);
    }
    table_done(&places);
    return form;
}

static void end_statement(struct splitter *splitter)
{
    struct statement_list *list = splitter->list;
    size_t skipped = skip_type(splitter->parts, splitter->count);
    size_t count = splitter->count - skipped;
    if (count >= FEWEST_TOKENS) {
        const struct part *parts = splitter->parts + skipped;
        uint64_t form = form_of(parts, count);
        uint64_t earlier = (*table_slot(&list->forms, form))++;
        *APPEND(list->items, list->count) = (struct statement){.key = table_key(form, earlier),
                                                               .tokens = (unsigned)count,
                                                               .first_line = parts[0].line,
                                                               .last_line = parts[count - 1].line,
                                                               .is_repeat = earlier > 0};
    }
    free(splitter->parts);
    splitter->parts = NULL;
    splitter->count = splitter->brackets = 0;
}

/* Whoever moves a function below its caller has to add a prototype. */
static bool is_prototype(const struct splitter *splitter)
{
    for (size_t i = 0; !splitter->braces && i < splitter->count; i++) {
        if (c_token_is(&splitter->parts[i].token, "="))
            return false;
        if (c_token_is(&splitter->parts[i].token, "("))
            return true;
    }
    return false;
}

static bool is_control(const struct splitter *splitter)
{
    return is_one_of(&splitter->parts[0].token, WORDS("if", "for", "while", "switch"));
}

static void take_punctuation(struct splitter *splitter, const struct part *part)
{
    char mark = *part->token.start;
    bool is_launch = part->token.length > 1;
    if (mark == '{' || mark == '}' || (!splitter->brackets && (mark == ';' || mark == ','))) {
        if (mark == ';' && is_prototype(splitter))
            splitter->count = 0;
        end_statement(splitter);
        splitter->braces += mark == '{';
        splitter->braces -= mark == '}' && splitter->braces;
        return;
    }
    *APPEND(splitter->parts, splitter->count) = *part;
    if (mark == '(' || mark == '[' || (is_launch && mark == '<'))
        splitter->brackets++;
    else if (splitter->brackets && (mark == ')' || mark == ']' || is_launch))
        splitter->brackets--;
    if (mark == ')' && !splitter->brackets && is_control(splitter))
        end_statement(splitter);
}

static void take_token(struct splitter *splitter, const struct part *part)
{
    const struct c_token *token = &part->token;
    if (token->kind == C_TOKEN_PUNCTUATION)
        take_punctuation(splitter, part);
    else if (part->role == ROLE_PLAIN ||
             !is_one_of(token, WORDS("const", "constexpr", "static", "inline", "__forceinline__",
                                     "__restrict__", "else", "do")))
        *APPEND(splitter->parts, splitter->count) = *part;
}

void statements_add(struct statement_list *list, const char *source)
{
    struct splitter splitter = {.list = list};
    struct c_lexer lexer = {.at = source};
    unsigned char *roles = highlight_roles(source);
    bool skips_line = false;
    struct part part = {.line = 1};
    while (c_lexer_next(&lexer, &part.token)) {
        enum c_token_kind kind = part.token.kind;
        part.role = (enum role)roles[part.token.start - source];
        if (kind == C_TOKEN_NEWLINE) {
            if (splitter.is_directive)
                end_statement(&splitter);
            splitter.is_directive = skips_line = false;
        } else if (kind == C_TOKEN_DIRECTIVE && !splitter.is_directive) {
            splitter.is_directive = c_token_is(&part.token, "define");
            skips_line = !splitter.is_directive;
        }
        if (!skips_line && kind != C_TOKEN_NEWLINE && kind != C_TOKEN_SPACE &&
            kind != C_TOKEN_COMMENT)
            take_token(&splitter, &part);
        for (size_t i = 0; i < part.token.length; i++)
            part.line += part.token.start[i] == '\n';
    }
    end_statement(&splitter);
    free(roles);
}

void statements_done(struct statement_list *list)
{
    free(list->items);
    table_done(&list->forms);
    *list = (struct statement_list){0};
}

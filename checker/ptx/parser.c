/* The parser's view of the tokens. */
#include "checker/ptx/parser.h"

#include "checker/base/alloc.h"

#include <stdio.h>
#include <string.h>

void parser_fail(struct parser *parser)
{
    if (!parser->failed) {
        struct ptx_error *error = parser->error;
        error->line = parser->token.line;
        snprintf(error->near, sizeof error->near, "%.*s", (int)strcspn(parser->token.text, "\n"),
                 parser->token.text);
    }
    parser->failed = true;
    parser->lexer.rest = "";
    parser->token = lexer_next(&parser->lexer);
}

struct token parser_take(struct parser *parser)
{
    struct token token = parser->token;
    parser->token = lexer_next(&parser->lexer);
    return token;
}

bool parser_is(const struct parser *parser, const char *text)
{
    const struct token *token = &parser->token;
    return token->text[0] == text[0] && token->kind != TOKEN_STRING &&
           strncmp(token->text, text, token->length) == 0 && text[token->length] == '\0';
}

bool parser_accept(struct parser *parser, const char *text)
{
    bool found = parser_is(parser, text);
    if (found)
        parser_take(parser);
    return found;
}

void parser_expect(struct parser *parser, const char *text)
{
    if (!parser_accept(parser, text))
        parser_fail(parser);
}

struct token parser_word(struct parser *parser)
{
    if (parser->token.kind != TOKEN_WORD)
        parser_fail(parser);
    return parser_take(parser);
}

uint64_t parser_integer(struct parser *parser)
{
    if (parser->token.kind != TOKEN_INTEGER)
        parser_fail(parser);
    return parser_take(parser).bits;
}

void parser_skip_past(struct parser *parser, const char *mark)
{
    while (!parser_at_end(parser) && !parser_is(parser, mark))
        parser_take(parser);
    parser_expect(parser, mark);
}

bool parser_at_end(const struct parser *parser)
{
    return parser->token.kind == TOKEN_END;
}

uint64_t parser_key(struct token name, uint64_t scope)
{
    return table_key_of(name.text, name.length, scope);
}

uint64_t parser_new_key(struct parser *parser, struct token name)
{
    uint64_t key = parser_key(name, 0);
    if (!parser->is_visible)
        *APPEND(parser->private_names, parser->private_name_count) = key;
    return key;
}

void parser_declare(struct parser *parser, struct token name, struct ptx_operand meaning,
                    uint32_t range)
{
    *APPEND(parser->names, parser->name_count) = (struct local_name){name, meaning, range};
}

/* Reads one token of PTX at a time. */
#include "checker/ptx/lexer.h"

#include "checker/base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_part(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
           c == '$' || c == '%' || c == '.' || (unsigned char)c >= 0x80;
}

static void skip_blanks(struct lexer *lexer)
{
    const char *at = lexer->rest;
    for (;;) {
        if (*at && (unsigned char)*at <= ' ') {
            lexer->line += *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            for (end = end ? end + 2 : at + strlen(at); at < end; at++)
                lexer->line += *at == '\n';
        } else {
            lexer->rest = at;
            return;
        }
    }
}

/* number = 0f HEX8 | 0d HEX16 | 0x HEX | 0b BINARY | OCTAL | DECIMAL | a float as in C */
static const char *read_number(const char *at, struct token *token)
{
    char *end;
    int prefix = at[0] == '0' ? at[1] | 0x20 : 0;
    char after_digits = at[strspn(at, "0123456789")];
    if (prefix == 'f' || prefix == 'd') {
        token->kind = prefix == 'f' ? TOKEN_F32 : TOKEN_F64;
        token->bits = strtoull(at + 2, &end, 16);
    } else if (after_digits == '.' || after_digits == 'e' || after_digits == 'E') {
        double value = strtod(at, &end);
        token->kind = TOKEN_F64;
        memcpy(&token->bits, &value, sizeof value);
    } else {
        token->kind = TOKEN_INTEGER;
        token->bits = prefix == 'b' ? strtoull(at + 2, &end, 2) : strtoull(at, &end, 0);
        end += *end == 'U';
    }
    return end;
}

static const char *read_word(const char *at)
{
    /* A directive ends at the next dot, since inline assembly writes ".reg.b32". */
    bool directive = *at++ == '.';
    for (;;) {
        if (is_word_part(*at) && !(directive && *at == '.'))
            at++;
        else if (at[0] == ':' && at[1] == ':')
            at += 2;
        else
            return at;
    }
}

struct token lexer_next(struct lexer *lexer)
{
    skip_blanks(lexer);
    const char *at = lexer->rest;
    struct token token = {.kind = TOKEN_END, .text = at, .line = lexer->line};
    if (*at == '"') {
        token.kind = TOKEN_STRING;
        token.text = ++at;
        while (*at && *at != '"')
            at += at[0] == '\\' && at[1] ? 2 : 1;
        token.length = (size_t)(at - token.text);
        lexer->rest = at + (*at == '"');
        return token;
    }
    if (is_digit(*at)) {
        at = read_number(at, &token);
    } else if (is_word_part(*at)) {
        token.kind = TOKEN_WORD;
        at = read_word(at);
    } else if (*at) {
        token.kind = TOKEN_MARK;
        at++;
    }
    token.length = (size_t)(at - token.text);
    lexer->rest = at;
    return token;
}

/* The compiler writes a path's unusual bytes as C does. */
char *lexer_read_string(const char *text, size_t *length)
{
    struct text string = {0};
    const char *at = text;
    while (*at && *at != '"') {
        bool escaped = at[0] == '\\' && at[1];
        at += escaped;
        if (!escaped || *at < '0' || *at > '7') {
            text_add_char(&string, *at++);
            continue;
        }
        unsigned byte = 0;
        for (int digits = 0; digits < 3 && *at >= '0' && *at <= '7'; digits++)
            byte = byte * 8 + (unsigned)(*at++ - '0');
        text_add_char(&string, (char)byte);
    }
    *length = (size_t)(at - text);
    return text_take(&string);
}

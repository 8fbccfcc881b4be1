/* PTX text as tokens. Dots belong to words, so "ld.global.u32" and "%tid.x" are one each. */
#ifndef CUTOR_PTX_LEXER_H
#define CUTOR_PTX_LEXER_H

#include <stddef.h>
#include <stdint.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_INTEGER,
    TOKEN_F32,
    TOKEN_F64,
    TOKEN_STRING, /* `text` leaves the quotes out */
    TOKEN_MARK,
};

struct token {
    enum token_kind kind;
    const char *text;
    size_t length;
    uint64_t bits; /* of a number */
    unsigned line;
};

struct lexer {
    const char *rest;
    unsigned line;
};

struct token lexer_next(struct lexer *lexer);
/* The string that starts at `text`, after its opening quote, without its escapes. The caller frees
 * it. `length` gets how many bytes there are before the closing quote. */
char *lexer_read_string(const char *text, size_t *length);

#endif

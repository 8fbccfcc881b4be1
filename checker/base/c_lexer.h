/* Splits C, C++ or CUDA source into tokens. Everything that reads source text goes through this,
 * so that all agree on what is a comment and what is a string. Any text is accepted, as it may be
 * half typed. No verdict rests on tokens: they serve colours, quotations, finding files, and
 * leaving out what a program does not use. */
#ifndef CUTOR_BASE_C_LEXER_H
#define CUTOR_BASE_C_LEXER_H

#include <stdbool.h>
#include <stddef.h>

enum c_token_kind {
    C_TOKEN_SPACE, /* also a backslash that joins two lines */
    C_TOKEN_NEWLINE,
    C_TOKEN_COMMENT,
    C_TOKEN_DIRECTIVE, /* the # and the word after it */
    C_TOKEN_WORD,
    C_TOKEN_NUMBER,
    C_TOKEN_STRING, /* also a character constant, and the name after #include */
    C_TOKEN_PUNCTUATION,
};

/* Points into the text. */
struct c_token {
    enum c_token_kind kind;
    const char *start;
    size_t length;
};

/* Start with { .at = text }. */
struct c_lexer {
    const char *at;
    bool expects_header;
};

/* False at the end of the text. Each byte belongs to exactly one token. */
bool c_lexer_next(struct c_lexer *lexer, struct c_token *token);
/* The same, but it skips spaces, line ends and comments. */
bool c_lexer_next_code(struct c_lexer *lexer, struct c_token *token);
/* A directive is spelled without its #, as in "include". */
bool c_token_is(const struct c_token *token, const char *spelling);

#endif

/* What the parts of the parser share. After a failure every token reads as the end of the text,
 * so loops stop by themselves and callers need not check each step. */
#ifndef CUTOR_PTX_PARSER_H
#define CUTOR_PTX_PARSER_H

#include "checker/base/table.h"
#include "checker/ptx/lexer.h"
#include "checker/ptx/module.h"

enum { PARSER_MAX_DEPTH = 64, PARSER_MAX_REGISTERS = 1 << 22 };

/* A name declared inside a function. "%r<9>" is one entry for nine registers. */
struct local_name {
    struct token token;
    struct ptx_operand meaning;
    uint32_t range; /* 0: the name is whole */
};

struct parser {
    struct lexer lexer;
    struct token token;
    bool failed;
    struct ptx_error *error;
    struct ptx_module *module;
    struct table variables, functions; /* name to index + 1 */
    uint32_t unit;
    bool has_version;        /* a second `.version` starts the next unit */
    bool is_visible;         /* to other units: said of the next function or variable */
    uint64_t *private_names; /* the keys of what only this unit sees */
    size_t private_name_count;

    struct ptx_function *function;
    struct local_name *names; /* innermost scope last */
    size_t name_count;
    struct table labels;             /* name and scope to index + 1 */
    struct ptx_operand **label_uses; /* that no scope has answered yet */
    size_t label_use_count;
    uint32_t scope, scope_count;
    unsigned depth;
    const struct ptx_loc *loc;
    struct table locs;       /* a position to the latest loc there */
    bool starts_vector_copy; /* true of the next instruction */
};

void parser_fail(struct parser *parser);
struct token parser_take(struct parser *parser);
bool parser_is(const struct parser *parser, const char *text);
bool parser_accept(struct parser *parser, const char *text);
void parser_expect(struct parser *parser, const char *text);
struct token parser_word(struct parser *parser);
uint64_t parser_integer(struct parser *parser);
/* Consumes up to and including `mark`. */
void parser_skip_past(struct parser *parser, const char *mark);
bool parser_at_end(const struct parser *parser);
/* For the tables of names. The module is scope 0. */
uint64_t parser_key(struct token name, uint64_t scope);
/* The key under which a function or a variable of the module is about to be entered. */
uint64_t parser_new_key(struct parser *parser, struct token name);
/* In the innermost scope of the function. */
void parser_declare(struct parser *parser, struct token name, struct ptx_operand meaning,
                    uint32_t range);

/* The size of a type such as ".u32" in bits, or 0 when the token is no type. */
unsigned parse_type_bits(struct token token);
bool parse_space(struct parser *parser, enum ptx_space *space);
void parse_variable(struct parser *parser, enum ptx_space space, bool is_extern);
struct ptx_operand parse_operand(struct parser *parser);
void parse_body(struct parser *parser);

#endif

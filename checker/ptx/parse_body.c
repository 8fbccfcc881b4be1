/* A function's statements. Braces open scopes, whose labels are resolved as they close. */
#include "checker/base/alloc.h"
#include "checker/ptx/parser.h"

#include <stdlib.h>
#include <string.h>

/* position = INTEGER INTEGER INTEGER, for file, line and column */
static struct ptx_loc parse_position(struct parser *parser, uint64_t *key)
{
    struct ptx_loc loc = {0};
    loc.file = (uint32_t)parser_integer(parser);
    loc.line = (uint32_t)parser_integer(parser);
    *key = table_key((uint64_t)loc.file << 32 | loc.line, parser_integer(parser));
    return loc;
}

/* loc = ".loc" position ("," "function_name" operand "," "inlined_at" position)?
 * Only code without DWARF has the second part. It names an earlier loc, which may be inlined too.
 */
static void parse_loc(struct parser *parser)
{
    uint64_t key, call_key;
    struct ptx_loc loc = parse_position(parser, &key);
    if (parser_accept(parser, ",")) {
        parser_skip_past(parser, "inlined_at");
        parse_position(parser, &call_key);
        loc.inlined_at = (const void *)(uintptr_t)table_get(&parser->locs, call_key);
    }
    /* Line 0 marks code that belongs to no line; it stays with the statement before. */
    if (!loc.line)
        return;
    parser->loc = arena_copy(&parser->module->arena, &loc, 1, sizeof loc);
    *table_slot(&parser->locs, key) = (uintptr_t)parser->loc;
}

/* registers = ".reg" type NAME ("<" INTEGER ">")? ("," ...)* ";" */
static void parse_registers(struct parser *parser)
{
    struct ptx_function *function = parser->function;
    unsigned bits = parse_type_bits(parser->token);
    if (!bits)
        parser_fail(parser);
    parser_take(parser);
    do {
        struct token name = parser_word(parser);
        uint64_t count = 1;
        bool ranged = parser_accept(parser, "<");
        if (ranged) {
            count = parser_integer(parser);
            parser_expect(parser, ">");
        }
        if (count > PARSER_MAX_REGISTERS - function->register_count) {
            parser_fail(parser);
        } else if (count) {
            struct ptx_operand first = {PTX_REGISTER, .index = (uint32_t)function->register_count};
            parser_declare(parser, name, first, ranged ? (uint32_t)count : 0);
            if (parser->depth == 1)
                *APPEND(function->declarations, function->declaration_count) =
                    (struct ptx_registers){
                        arena_strndup(&parser->module->arena, name.text, name.length), first.index,
                        ranged ? (uint32_t)count : 0};
            while (count--)
                *APPEND(function->register_bits, function->register_count) = (uint8_t)bits;
        }
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

static void note_uses(struct parser *parser, struct ptx_operand *operand, bool is_call)
{
    if (operand->kind == PTX_LABEL)
        *APPEND(parser->label_uses, parser->label_use_count) = operand;
    else if (operand->kind == PTX_FUNCTION && !is_call)
        parser->module->functions[operand->index]->address_taken = true;
    else if (operand->kind == PTX_VARIABLE && operand->variable->space == PTX_PARAM && !is_call &&
             !operand->is_address)
        parser->function->variables[operand->variable->index]->address_taken = true;
    for (size_t i = 0; i < operand->count; i++)
        note_uses(parser, &operand->items[i], is_call);
}

/* operands = (operand ("," operand)*)? ";" */
static struct ptx_operand *parse_operands(struct parser *parser, size_t *count, bool is_call)
{
    struct ptx_operand *growing = NULL;
    if (!parser_is(parser, ";")) {
        do {
            struct ptx_operand operand = parse_operand(parser);
            *APPEND(growing, *count) = operand;
        } while (parser_accept(parser, ","));
    }
    parser_expect(parser, ";");
    struct ptx_operand *operands =
        arena_copy(&parser->module->arena, growing, *count, sizeof *growing);
    free(growing);
    for (size_t i = 0; i < *count; i++)
        note_uses(parser, &operands[i], is_call);
    return operands;
}

/* label = NAME ":" (".branchtargets" operands | (".callprototype" | ".calltargets") ... ";")? */
static void parse_label(struct parser *parser, struct token name)
{
    struct ptx_function *function = parser->function;
    struct ptx_label label = {.name = arena_strndup(&parser->module->arena, name.text, name.length),
                              .instruction = function->instruction_count};
    if (parser_accept(parser, ".branchtargets")) {
        size_t count = 0;
        label.targets.kind = PTX_LIST;
        label.targets.items = parse_operands(parser, &count, false);
        label.targets.count = (uint32_t)count;
    } else if (parser_is(parser, ".callprototype") || parser_is(parser, ".calltargets")) {
        parser_skip_past(parser, ";");
    }
    *APPEND(function->labels, function->label_count) = label;
    *table_slot(&parser->labels, parser_key(name, parser->scope)) = function->label_count;
}

/* instruction = ("@" operand)? OPCODE operands */
static void parse_instruction_or_label(struct parser *parser)
{
    struct ptx_instruction instruction = {.loc = parser->loc,
                                          .starts_vector_copy = parser->starts_vector_copy};
    parser->starts_vector_copy = false;
    if (parser_accept(parser, "@")) {
        instruction.guard = parse_operand(parser);
        if (instruction.guard.kind != PTX_REGISTER)
            parser_fail(parser);
    }
    struct token word = parser_word(parser);
    if (parser_accept(parser, ":")) {
        parse_label(parser, word);
        return;
    }
    instruction.spelling = arena_strndup(&parser->module->arena, word.text, word.length);
    bool is_call = strncmp(instruction.spelling, "call", 4) == 0;
    instruction.operands = parse_operands(parser, &instruction.operand_count, is_call);
    *APPEND(parser->function->instructions, parser->function->instruction_count) = instruction;
}

/* pragma = ".pragma" string ("," string)* ";" */
static void parse_pragma(struct parser *parser)
{
    struct token name = parser->token;
    parser->starts_vector_copy = name.length == strlen(PTX_VECTOR_COPY) &&
                                 memcmp(name.text, PTX_VECTOR_COPY, name.length) == 0;
    parser_skip_past(parser, ";");
}

/* Uses that this scope's labels do not answer are left for the enclosing one. */
static void resolve_labels(struct parser *parser, size_t first_use)
{
    size_t kept = first_use;
    for (size_t i = first_use; i < parser->label_use_count; i++) {
        struct ptx_operand *operand = parser->label_uses[i];
        struct token name = {.text = operand->name, .length = strlen(operand->name)};
        uint64_t found = table_get(&parser->labels, parser_key(name, parser->scope));
        if (found) {
            operand->index = (uint32_t)found - 1;
            parser->function->labels[operand->index].is_target = true;
        } else {
            parser->label_uses[kept++] = parser->label_uses[i];
        }
    }
    parser->label_use_count = kept;
}

/* scope = "{" (scope | loc | registers | variable ";" | pragma | label | instruction)* "}" */
static void parse_scope(struct parser *parser)
{
    size_t first_name = parser->name_count;
    size_t first_use = parser->label_use_count;
    uint32_t outer = parser->scope;
    parser->scope = ++parser->scope_count;
    if (++parser->depth > PARSER_MAX_DEPTH)
        parser_fail(parser);
    parser_expect(parser, "{");
    while (!parser_at_end(parser) && !parser_is(parser, "}")) {
        enum ptx_space space;
        if (parser_is(parser, "{")) {
            parse_scope(parser);
        } else if (parser_accept(parser, ".loc")) {
            parse_loc(parser);
        } else if (parser_accept(parser, ".reg")) {
            parse_registers(parser);
        } else if (parser_accept(parser, ".pragma")) {
            parse_pragma(parser);
        } else if (parser_is(parser, ";")) {
            parser_take(parser);
        } else if (parse_space(parser, &space)) {
            parse_variable(parser, space, false);
            parser_expect(parser, ";");
        } else {
            parse_instruction_or_label(parser);
        }
    }
    parser_expect(parser, "}");
    resolve_labels(parser, first_use);
    parser->depth--;
    parser->scope = outer;
    parser->name_count = first_name;
}

void parse_body(struct parser *parser)
{
    parser->loc = NULL;
    parse_scope(parser);
    /* What is left names nothing we know. That matters only if its instruction is reached. */
    for (size_t i = 0; i < parser->label_use_count; i++)
        parser->label_uses[i]->kind = PTX_SPECIAL;
    parser->label_use_count = 0;
    parser->function->has_body = true;
}

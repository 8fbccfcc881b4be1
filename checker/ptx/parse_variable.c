/* Declarations of memory: in the module, in a body, or as a parameter. */
#include "checker/base/alloc.h"
#include "checker/ptx/parser.h"

#include <string.h>

#define MAX_VARIABLE_BYTES (1ULL << 40)

enum { MAX_ALIGNMENT = 1 << 16 };

unsigned parse_type_bits(struct token token)
{
    static const struct {
        const char *name;
        unsigned bits;
    } types[] = {
        {".b8", 8},      {".u8", 8},       {".s8", 8},     {".b16", 16},   {".u16", 16},
        {".s16", 16},    {".f16", 16},     {".bf16", 16},  {".b32", 32},   {".u32", 32},
        {".s32", 32},    {".f32", 32},     {".b64", 64},   {".u64", 64},   {".s64", 64},
        {".f64", 64},    {".pred", 1},     {".b128", 128}, {".f16x2", 32}, {".bf16x2", 32},
        {".texref", 64}, {".surfref", 64},
    };
    for (size_t i = 0; i < COUNT(types); i++)
        if (strlen(types[i].name) == token.length &&
            memcmp(types[i].name, token.text, token.length) == 0)
            return types[i].bits;
    return 0;
}

bool parse_space(struct parser *parser, enum ptx_space *space)
{
    static const char *const names[] = {[PTX_GLOBAL] = ".global",
                                        [PTX_CONST] = ".const",
                                        [PTX_SHARED] = ".shared",
                                        [PTX_LOCAL] = ".local",
                                        [PTX_PARAM] = ".param"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (parser_accept(parser, names[i])) {
            *space = (enum ptx_space)i;
            return true;
        }
    }
    return false;
}

/* value = "generic" "(" operand ")" | operand */
static struct ptx_operand parse_value(struct parser *parser)
{
    if (!parser_accept(parser, "generic"))
        return parse_operand(parser);
    parser_expect(parser, "(");
    struct ptx_operand value = parse_operand(parser);
    parser_expect(parser, ")");
    if (parser_accept(parser, "+"))
        value.value = (int64_t)((uint64_t)value.value + parser_integer(parser));
    return value;
}

/* A number, or the address of something that exists before any launch. */
static bool is_known_at_load(const struct ptx_operand *value)
{
    if (value->kind == PTX_VARIABLE)
        return value->variable->space == PTX_GLOBAL || value->variable->space == PTX_CONST;
    return value->kind == PTX_INTEGER || value->kind == PTX_F32 || value->kind == PTX_F64 ||
           value->kind == PTX_FUNCTION;
}

/* initializer = "{" initializer ("," initializer)* "}" | MASK "(" value ")" | value */
static void parse_initializer(struct parser *parser, struct ptx_variable *variable, unsigned depth)
{
    if (depth < PARSER_MAX_DEPTH && parser_accept(parser, "{")) {
        do
            parse_initializer(parser, variable, depth + 1);
        while (parser_accept(parser, ","));
        parser_expect(parser, "}");
        return;
    }
    struct ptx_initializer element = {variable->initializer_count * variable->element_size,
                                      parse_value(parser), 0};
    if (parser_accept(parser, "(")) {
        element.mask = (uint64_t)element.value.value;
        element.value = parse_value(parser);
        parser_expect(parser, ")");
    }
    if (!is_known_at_load(&element.value))
        parser_fail(parser);
    if (element.value.kind == PTX_FUNCTION)
        parser->module->functions[element.value.index]->address_taken = true;
    *APPEND(variable->initializers, variable->initializer_count) = element;
}

/* attributes = (".align" INTEGER | ".attribute" "(" ... ")" | ".v2" | ".v4" | type | ".ptr"...)* */
static void parse_attributes(struct parser *parser, struct ptx_variable *variable)
{
    uint64_t elements = 1;
    bool describes_pointee = false;
    while (parser->token.kind == TOKEN_WORD && parser->token.text[0] == '.') {
        if (parser_accept(parser, ".align")) {
            uint64_t alignment = parser_integer(parser);
            if (alignment > MAX_ALIGNMENT || (alignment & (alignment - 1)))
                parser_fail(parser);
            else if (!describes_pointee)
                variable->alignment = (uint32_t)alignment;
        } else if (parser_accept(parser, ".attribute")) {
            parser_skip_past(parser, ")");
        } else {
            describes_pointee |= parser_is(parser, ".ptr");
            if (parser_is(parser, ".v2") || parser_is(parser, ".v4"))
                elements = parser_is(parser, ".v2") ? 2 : 4;
            struct token word = parser_take(parser);
            if (parse_type_bits(word) >= 8) {
                variable->element_size = parse_type_bits(word) / 8;
                variable->is_float = word.text[1] == 'f';
            }
        }
    }
    if (!variable->element_size)
        parser_fail(parser);
    variable->size = variable->element_size * elements;
    variable->is_array = elements > 1;
    if (!variable->alignment)
        variable->alignment = variable->size ? (uint32_t)variable->size : 1;
}

static void declare(struct parser *parser, struct ptx_variable *variable, struct token name)
{
    struct ptx_module *module = parser->module;
    struct ptx_function *function = parser->function;
    bool per_thread = variable->space == PTX_LOCAL || variable->space == PTX_PARAM;
    if (per_thread && function) {
        variable->index = (uint32_t)function->variable_count;
        *APPEND(function->variables, function->variable_count) = variable;
    } else {
        if (per_thread)
            parser_fail(parser);
        variable->index = (uint32_t)module->variable_count;
        *APPEND(module->variables, module->variable_count) = variable;
    }
    if (function)
        parser_declare(parser, name, (struct ptx_operand){PTX_VARIABLE, .variable = variable}, 0);
    else
        *table_slot(&parser->variables, parser_new_key(parser, name)) = module->variable_count;
}

/* A variable is declared before it is defined when an earlier initial value or an earlier unit
 * refers to it. Units may also declare it after its definition, or define it again weakly. */
static struct ptx_variable *earlier_declaration(struct parser *parser, struct token name)
{
    uint64_t found = parser->function ? 0 : table_get(&parser->variables, parser_key(name, 0));
    return found ? parser->module->variables[found - 1] : NULL;
}

/* variable = attributes NAME ("[" INTEGER? "]")* ("=" initializer)? */
void parse_variable(struct parser *parser, enum ptx_space space, bool is_extern)
{
    struct ptx_variable parsed = {.space = space, .is_extern = is_extern, .unit = parser->unit};
    parse_attributes(parser, &parsed);
    struct token name = parser_word(parser);
    parsed.name = arena_strndup(&parser->module->arena, name.text, name.length);
    while (parser_accept(parser, "[")) {
        uint64_t count = parser_is(parser, "]") ? 0 : parser_integer(parser);
        parsed.is_array = true;
        if (__builtin_mul_overflow(parsed.size, count, &parsed.size) ||
            parsed.size > MAX_VARIABLE_BYTES)
            parser_fail(parser);
        parser_expect(parser, "]");
    }
    struct ptx_variable *variable = earlier_declaration(parser, name);
    if (variable && variable->space == space && !variable->is_extern &&
        variable->unit != parser->unit) {
        while (!parser_at_end(parser) && !parser_is(parser, ";"))
            parser_take(parser);
        return;
    }
    if (variable && variable->space == space && !variable->initializer_count) {
        parsed.index = variable->index;
        *variable = parsed;
    } else {
        variable = arena_copy(&parser->module->arena, &parsed, 1, sizeof parsed);
        declare(parser, variable, name);
    }
    if ((space == PTX_GLOBAL || space == PTX_CONST) && parser_accept(parser, "=")) {
        parse_initializer(parser, variable, 0);
        uint64_t filled = variable->initializer_count * variable->element_size;
        if (filled > variable->size)
            variable->size = filled;
    }
}

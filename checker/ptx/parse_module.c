/* The top level of a PTX file: directives, variables and the heads of functions. */
#include "checker/base/alloc.h"
#include "checker/ptx/names.h"
#include "checker/ptx/parser.h"

#include <stdlib.h>
#include <string.h>

/* parameters = "(" (".param" variable ("," ".param" variable)*)? ")" */
static size_t parse_parameters(struct parser *parser)
{
    size_t before = parser->function->variable_count;
    if (parser_accept(parser, "(") && !parser_accept(parser, ")")) {
        do {
            parser_expect(parser, ".param");
            parse_variable(parser, PTX_PARAM, false);
        } while (parser_accept(parser, ","));
        parser_expect(parser, ")");
    }
    return parser->function->variable_count - before;
}

/* tuning = (".maxntid" INTEGER ("," INTEGER)* | DIRECTIVE INTEGER* | pragma)* */
static void parse_tuning(struct parser *parser)
{
    while (parser->token.kind == TOKEN_WORD) {
        if (parser_accept(parser, ".pragma")) {
            parser_skip_past(parser, ";");
            continue;
        }
        bool bounds_threads = parser_is(parser, ".maxntid") || parser_is(parser, ".reqntid");
        uint32_t product = 1;
        parser_take(parser);
        while (parser->token.kind == TOKEN_INTEGER) {
            product *= (uint32_t)parser_integer(parser);
            parser_accept(parser, ",");
        }
        if (bounds_threads)
            parser->function->max_threads = product;
    }
}

static void function_done(struct ptx_function *function)
{
    free(function->variables);
    free(function->register_bits);
    free(function->declarations);
    free(function->instructions);
    free(function->labels);
}

/* A definition takes the place of its declaration, so that earlier calls find it. False when the
 * name has a definition already. */
static bool declare_function(struct parser *parser, struct token name)
{
    struct ptx_module *module = parser->module;
    uint64_t *slot = table_slot(&parser->functions, parser_new_key(parser, name));
    parser->function->name = arena_strndup(&module->arena, name.text, name.length);
    if (*slot && !module->functions[*slot - 1]->has_body) {
        parser->function->address_taken = module->functions[*slot - 1]->address_taken;
        function_done(module->functions[*slot - 1]);
        module->functions[*slot - 1] = parser->function;
    } else {
        *APPEND(module->functions, module->function_count) = parser->function;
        *slot = *slot ? *slot : module->function_count;
    }
    return module->functions[*slot - 1] == parser->function;
}

/* function = (".entry" | ".func" parameters?) NAME parameters? tuning (";" | scope) */
static void parse_function(struct parser *parser, bool is_kernel)
{
    struct ptx_function *function = arena_alloc(&parser->module->arena, 1, sizeof *function);
    function->is_kernel = is_kernel;
    function->unit = parser->unit;
    parser->function = function;
    function->result_count = is_kernel ? 0 : parse_parameters(parser);
    bool is_first = declare_function(parser, parser_word(parser));
    function->parameter_count = parse_parameters(parser);
    parse_tuning(parser);
    if (!parser_accept(parser, ";"))
        parse_body(parser);
    /* Several units may each have the same template's code, and the first counts. */
    function->has_body &= is_first;
    parser->function = NULL;
    parser->name_count = 0;
}

/* file = ".file" INTEGER STRING ("," INTEGER)* */
static void parse_file(struct parser *parser)
{
    struct ptx_module *module = parser->module;
    struct ptx_file *file = APPEND(module->files, module->file_count);
    file->number = (uint32_t)parser_integer(parser);
    file->unit = parser->unit;
    char *path = lexer_read_string(parser_take(parser).text, &(size_t){0});
    file->path = arena_strdup(&module->arena, path);
    free(path);
    while (parser_accept(parser, ","))
        parser_integer(parser);
}

/* section = ".section" NAME "{" ... "}"
 * Sections are most of the text, so their end is found without making tokens of them. */
static void parse_section(struct parser *parser)
{
    struct ptx_module *module = parser->module;
    struct token name = parser_word(parser);
    const char *start = parser->lexer.rest;
    const char *end = parser_is(parser, "{") ? strchr(start, '}') : NULL;
    if (!end) {
        parser_fail(parser);
        return;
    }
    *APPEND(module->sections, module->section_count) = (struct ptx_section){
        arena_strndup(&module->arena, name.text, name.length),
        arena_strndup(&module->arena, start, (size_t)(end - start)), parser->unit};
    for (const char *at = start; at < end; at++)
        parser->lexer.line += *at == '\n';
    parser->lexer.rest = end + 1;
    parser_take(parser);
}

/* A static kernel's symbol differs from one compile to the next, but its signature does not. */
static bool is_same_kernel(struct arena *arena, const char *symbol, const char *other)
{
    const char *signature = names_signature(arena, symbol);
    const char *other_signature = names_signature(arena, other);
    return strcmp(signature ? signature : symbol, other_signature ? other_signature : other) == 0;
}

/* pragma = ".pragma" (PTX_REGISTERS "," STRING "," INTEGER | ...) ";" */
static void parse_pragma(struct parser *parser)
{
    struct ptx_module *module = parser->module;
    struct arena names = {0};
    if (strncmp(parser->token.text, PTX_REGISTERS "\"", strlen(PTX_REGISTERS "\"")) == 0) {
        parser_take(parser);
        parser_expect(parser, ",");
        struct token name = parser_take(parser);
        const char *symbol = arena_strndup(&names, name.text, name.length);
        parser_expect(parser, ",");
        uint32_t registers = (uint32_t)parser_integer(parser);
        for (size_t i = 0; i < module->function_count; i++) {
            struct ptx_function *function = module->functions[i];
            if (function->is_kernel && function->unit == parser->unit &&
                is_same_kernel(&names, symbol, function->name))
                function->machine_registers = registers;
        }
    }
    parser_skip_past(parser, ";");
    arena_done(&names);
}

static void start_unit(struct parser *parser)
{
    for (size_t i = 0; i < parser->private_name_count; i++) {
        *table_slot(&parser->variables, parser->private_names[i]) = 0;
        *table_slot(&parser->functions, parser->private_names[i]) = 0;
    }
    parser->private_name_count = 0;
    parser->unit += parser->has_version;
    parser->has_version = true;
}

static void parse_directive(struct parser *parser)
{
    enum ptx_space space;
    bool is_extern = parser_accept(parser, ".extern");
    parser->is_visible = is_extern;
    while (parser_accept(parser, ".visible") || parser_accept(parser, ".weak") ||
           parser_accept(parser, ".common"))
        parser->is_visible = true;
    if (parser_is(parser, ".version"))
        start_unit(parser);
    if (parser_accept(parser, ".version") || parser_accept(parser, ".address_size") ||
        parser_accept(parser, ".target")) {
        do
            parser_take(parser);
        while (parser_accept(parser, ","));
    } else if (parser_accept(parser, ".file")) {
        parse_file(parser);
    } else if (parser_accept(parser, ".section")) {
        parse_section(parser);
    } else if (parser_accept(parser, ".pragma")) {
        parse_pragma(parser);
    } else if (parser_accept(parser, ".entry")) {
        parse_function(parser, true);
    } else if (parser_accept(parser, ".func")) {
        parse_function(parser, false);
    } else if (parse_space(parser, &space)) {
        parse_variable(parser, space, is_extern);
        parser_expect(parser, ";");
    } else {
        parser_fail(parser);
    }
}

struct ptx_module *ptx_parse(const char *text, struct ptx_error *error)
{
    struct ptx_module *module = xcalloc(1, sizeof *module);
    struct parser parser = {.lexer = {text, 1}, .error = error, .module = module};
    parser_take(&parser);
    while (!parser_at_end(&parser))
        parse_directive(&parser);
    table_done(&parser.variables);
    table_done(&parser.functions);
    table_done(&parser.labels);
    table_done(&parser.locs);
    free(parser.names);
    free(parser.private_names);
    module->unit_count = parser.unit + 1;
    free(parser.label_uses);
    if (!parser.failed)
        return module;
    ptx_module_free(module);
    return NULL;
}

void ptx_module_free(struct ptx_module *module)
{
    if (!module)
        return;
    for (size_t i = 0; i < module->function_count; i++)
        function_done(module->functions[i]);
    for (size_t i = 0; i < module->variable_count; i++)
        free(module->variables[i]->initializers);
    free(module->functions);
    free(module->variables);
    free(module->files);
    free(module->sections);
    arena_done(&module->arena);
    free(module);
}

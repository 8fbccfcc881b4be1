/* Reads as little as it can. The DWARF is opened at the first question, a function's scopes are
 * read when it is decoded, and its variables only when a finding or a pass needs a name or a type.
 *
 * With -G a `.loc` gives only an instruction's own line. The calls that were inlined to bring it
 * there are scopes in the DWARF, each with a range of instructions and the line of its call. */
#include "checker/source/model.h"

#include "checker/base/alloc.h"
#include "checker/ptx/names.h"
#include "checker/source/read_storage.h"
#include "checker/source/read_type.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 400 };

struct function_model {
    const struct ptx_function *ptx;
    const struct scope **scopes; /* each before those inside it */
    size_t scope_count;
    const struct scope **innermost;    /* for each instruction */
    const struct location **locations; /* for each instruction */
    struct source_variables variables;
    bool has_variables;
};

struct unit_model {
    struct table files; /* a file's number to its `struct location`, without a line */
    bool is_open;
    struct debug_info info;
    struct type_reader types;
};

struct source_model {
    const struct ptx_module *module;
    struct arena arena;
    struct unit_model *units;
    struct table functions; /* a PTX function to its `struct function_model` */
    struct table symbols;   /* a PTX variable to its `struct variable` */
};

struct source_model *source_model_new(const struct ptx_module *module, const struct owners *owners)
{
    struct source_model *model = xcalloc(1, sizeof *model);
    model->module = module;
    model->units = arena_alloc(&model->arena, module->unit_count, sizeof *model->units);
    for (size_t i = 0; i < module->unit_count; i++)
        model->units[i].types.arena = &model->arena;
    for (size_t i = 0; i < module->file_count; i++) {
        const struct ptx_file *file = &module->files[i];
        struct location place = {file->path, .owner = owner_of(owners, file->path)};
        *table_slot(&model->units[file->unit].files, file->number + 1ULL) =
            (uintptr_t)arena_copy(&model->arena, &place, 1, sizeof place);
    }
    return model;
}

void source_model_free(struct source_model *model)
{
    for (size_t i = 0; i < model->module->unit_count; i++) {
        debug_info_done(&model->units[i].info);
        table_done(&model->units[i].files);
        table_done(&model->units[i].types.known);
    }
    table_done(&model->functions);
    table_done(&model->symbols);
    arena_done(&model->arena);
    free(model);
}

const struct ptx_module *source_module(const struct source_model *model)
{
    return model->module;
}

static bool find_entry(struct source_model *model, uint32_t number, const void *ptx,
                       Dwarf_Die *entry)
{
    struct unit_model *unit = &model->units[number];
    if (!unit->is_open)
        debug_info_open(&unit->info, model->module, number);
    unit->is_open = true;
    return debug_info_entry(&unit->info, ptx, entry);
}

/* The DWARF numbers files as the `.file` directives do. */
static struct location locate(const struct unit_model *unit, uint64_t file, uint64_t line,
                              const struct location *inlined_at)
{
    const struct location *known = (const void *)(uintptr_t)table_get(&unit->files, file + 1);
    struct location location = known ? *known : (struct location){0};
    location.line = (uint32_t)line;
    location.inlined_at = inlined_at;
    return location;
}

static const struct location *keep(struct source_model *model, struct location location)
{
    return arena_copy(&model->arena, &location, 1, sizeof location);
}

struct location source_start_of(const struct source_model *model,
                                const struct ptx_function *function)
{
    const struct ptx_loc *loc = function->instruction_count ? function->instructions->loc : NULL;
    return loc ? locate(&model->units[function->unit], loc->file, loc->line, NULL)
               : (struct location){0};
}

static void read_scope(struct source_model *model, struct function_model *function,
                       Dwarf_Die *entry, const struct scope *parent, unsigned depth)
{
    struct scope *scope = arena_alloc(&model->arena, 1, sizeof *scope);
    Dwarf_Addr start;
    Dwarf_Addr end;
    *scope = (struct scope){parent, .function = debug_info_name(entry),
                            .call = parent ? parent->call : NULL, .entry = dwarf_dieoffset(entry)};
    if (dwarf_lowpc(entry, &start) == 0 && dwarf_highpc(entry, &end) == 0) {
        scope->from = debug_info_instruction(start);
        scope->to = debug_info_instruction(end);
    }
    if (dwarf_tag(entry) == DW_TAG_inlined_subroutine)
        scope->call = keep(model, locate(&model->units[function->ptx->unit],
                                         debug_info_number(entry, DW_AT_call_file),
                                         debug_info_number(entry, DW_AT_call_line), scope->call));
    *APPEND(function->scopes, function->scope_count) = scope;
    for (size_t i = scope->from; i < scope->to && i < function->ptx->instruction_count; i++)
        function->innermost[i] = scope;
    EACH_CHILD (child, entry) {
        int tag = dwarf_tag(child);
        if (depth < MAX_DEPTH && (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine))
            read_scope(model, function, child, scope, depth + 1);
    }
}

/* Optimised code has no DWARF, and each `.loc` names the call that it was inlined at. */
static const struct location *locate_chain(struct source_model *model,
                                           const struct unit_model *unit, const struct ptx_loc *loc,
                                           const struct location *call, unsigned depth)
{
    if (loc->inlined_at && depth < MAX_DEPTH)
        call = locate_chain(model, unit, loc->inlined_at, call, depth + 1);
    return keep(model, locate(unit, loc->file, loc->line, call));
}

static void locate_instructions(struct source_model *model, struct function_model *function)
{
    const struct ptx_instruction *instructions = function->ptx->instructions;
    for (size_t i = 0; i < function->ptx->instruction_count; i++) {
        const struct ptx_loc *loc = instructions[i].loc;
        const struct location *call = function->innermost[i] ? function->innermost[i]->call : NULL;
        if (!loc)
            continue;
        if (i && loc == instructions[i - 1].loc &&
            (loc->inlined_at || call == function->locations[i - 1]->inlined_at))
            function->locations[i] = function->locations[i - 1];
        else
            function->locations[i] =
                locate_chain(model, &model->units[function->ptx->unit], loc, call, 0);
    }
}

static struct function_model *function_model(struct source_model *model,
                                             const struct ptx_function *ptx)
{
    uint64_t *slot = table_slot(&model->functions, (uintptr_t)ptx);
    if (*slot)
        return (struct function_model *)(uintptr_t)*slot;
    struct function_model *function = arena_alloc(&model->arena, 1, sizeof *function);
    *slot = (uintptr_t)function;
    function->ptx = ptx;
    function->innermost = arena_alloc(&model->arena, ptx->instruction_count, sizeof(void *));
    function->locations = arena_alloc(&model->arena, ptx->instruction_count, sizeof(void *));
    Dwarf_Die entry;
    if (find_entry(model, ptx->unit, ptx, &entry))
        read_scope(model, function, &entry, NULL, 0);
    const struct scope **growing = function->scopes;
    function->scopes = arena_copy(&model->arena, growing, function->scope_count, sizeof(void *));
    free(growing);
    locate_instructions(model, function);
    return function;
}

const struct location *const *source_locations(struct source_model *model,
                                               const struct ptx_function *function)
{
    return function_model(model, function)->locations;
}

const struct scope *source_scope_at(struct source_model *model, const struct ptx_function *function,
                                    size_t instruction)
{
    return instruction < function->instruction_count
               ? function_model(model, function)->innermost[instruction]
               : NULL;
}

/* A variable in a namespace has its mangled name in the DWARF. */
static struct variable read_variable(struct source_model *model, struct unit_model *unit,
                                     const struct ptx_function *function, Dwarf_Die *entry,
                                     const struct scope *scope)
{
    const char *name = debug_info_name(entry);
    struct variable variable = {.name = names_plain(&model->arena, name ? name : ""),
                                .type = read_type_of(&unit->types, entry),
                                .declared = locate(unit, debug_info_number(entry, DW_AT_decl_file),
                                                   debug_info_number(entry, DW_AT_decl_line),
                                                   scope ? scope->call : NULL),
                                .scope = scope,
                                .is_parameter = dwarf_tag(entry) == DW_TAG_formal_parameter};
    read_storage(&unit->info, &model->arena, function, entry, &variable);
    return variable;
}

const struct source_variables *source_variables(struct source_model *model,
                                                const struct ptx_function *function)
{
    struct function_model *known = function_model(model, function);
    struct source_variables *variables = &known->variables;
    struct unit_model *unit = &model->units[function->unit];
    struct variable *growing = NULL;
    if (known->has_variables)
        return variables;
    for (size_t i = 0; i < known->scope_count; i++) {
        Dwarf_Die entry;
        if (!dwarf_offdie(unit->info.dwarf, known->scopes[i]->entry, &entry))
            continue;
        EACH_CHILD (child, &entry)
            if (dwarf_tag(child) == DW_TAG_variable || dwarf_tag(child) == DW_TAG_formal_parameter)
                *APPEND(growing, variables->count) =
                    read_variable(model, unit, function, child, known->scopes[i]);
    }
    variables->items = arena_copy(&model->arena, growing, variables->count, sizeof *growing);
    known->has_variables = true;
    free(growing);
    return variables;
}

/* The DWARF may name the parameter's symbol, or only the register that it is loaded into. */
static bool holds_parameter(const struct ptx_function *function, const struct storage *storage,
                            const struct ptx_variable *symbol)
{
    if (storage->kind != STORAGE_REGISTER)
        return storage->symbol == symbol;
    for (size_t i = 0; i < function->instruction_count; i++) {
        const struct ptx_operand *operands = function->instructions[i].operands;
        if (function->instructions[i].operand_count == 2 && operands[1].is_address &&
            operands[1].variable == symbol)
            return operands->kind == PTX_REGISTER && operands->index == storage->register_index;
    }
    return false;
}

const struct variable *source_parameter(struct source_model *model,
                                        const struct ptx_function *function, size_t index)
{
    const struct source_variables *variables = source_variables(model, function);
    const struct ptx_variable *symbol = function->variables[function->result_count + index];
    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        if (variable->is_parameter && !variable->scope->parent && variable->storage_count &&
            holds_parameter(function, variable->storages, symbol))
            return variable;
    }
    return NULL;
}

const struct variable *source_variable_of(struct source_model *model,
                                          const struct ptx_variable *symbol)
{
    Dwarf_Die entry;
    uint64_t *slot = table_slot(&model->symbols, (uintptr_t)symbol);
    if (!*slot && find_entry(model, symbol->unit, symbol, &entry)) {
        struct variable variable =
            read_variable(model, &model->units[symbol->unit], NULL, &entry, NULL);
        *slot = (uintptr_t)arena_copy(&model->arena, &variable, 1, sizeof variable);
    }
    return (const struct variable *)(uintptr_t)*slot;
}

/* The search goes outward, but not from an inlined function into its caller. A symbol whose mangled
 * name begins with "_ZZ" was declared inside a function, so it is not visible from others. */
const struct variable *source_find_variable(struct source_model *model,
                                            const struct ptx_function *function, size_t instruction,
                                            const char *name)
{
    const struct source_variables *variables = source_variables(model, function);
    for (const struct scope *scope = source_scope_at(model, function, instruction); scope;
         scope = scope->function ? NULL : scope->parent)
        for (size_t i = 0; i < variables->count; i++)
            if (variables->items[i].scope == scope && strcmp(variables->items[i].name, name) == 0)
                return &variables->items[i];
    for (size_t i = 0; i < model->module->variable_count; i++) {
        const struct ptx_variable *symbol = model->module->variables[i];
        const struct variable *variable = source_variable_of(model, symbol);
        if (variable && strncmp(symbol->name, "_ZZ", 3) != 0 && strcmp(variable->name, name) == 0)
            return variable;
    }
    return NULL;
}

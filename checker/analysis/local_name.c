/* The compiler packs a function's arrays and structs into one piece of local memory, and DWARF says
 * where each lies in it. A pointer can lead there from a function that it calls, so we look for the
 * piece along the chain of calls. Other variables are kept in registers. */
#include "checker/analysis/local_name.h"

#include "checker/machine/address.h"
#include "checker/source/model.h"

#include <string.h>

static void add_name(struct facts *facts, const struct variable *variable, const char *subscript)
{
    struct facts *phrase = facts_add_phrase(facts, FACT_LOCAL, "sim.local");
    facts_add_text(phrase, FACT_NAME, variable->name);
    facts_add_text(phrase, FACT_SUBSCRIPT, subscript);
}

static const struct source_variables *variables_of(const struct run *run,
                                                   const struct inlining *inlining)
{
    return source_variables(run->launch->kernel->module->source, inlining->function);
}

/* The call whose piece of local memory holds `byte`, or NULL. */
static const struct inlining *owner_of_byte(const struct run *run, const struct op *access,
                                            uint32_t byte)
{
    const struct inlining *inlinings = run->program->inlinings;
    for (const struct inlining *call = &inlinings[run_site(run, access)->inlining];;
         call = &inlinings[call->parent]) {
        if (call->locals && byte - local_base(call->locals) < local_size(call->locals))
            return call;
        if (!call->call_site || call == &inlinings[KERNEL_INLINING])
            return NULL;
    }
}

static bool is_in_local_memory(const struct variable *variable)
{
    return variable->storage_count && variable->storages->kind == STORAGE_SYMBOL &&
           variable->storages->symbol && variable->storages->symbol->space == PTX_LOCAL;
}

/* The variable is the one that holds the byte `inside` of the piece. If none does, that byte is a
 * temporary of the compiler's. `offset` may lie outside the variable. */
static void name_offset(struct facts *facts, const struct run *run, const struct inlining *owner,
                        uint64_t inside, int64_t offset, uint64_t width)
{
    const struct source_variables *variables = variables_of(run, owner);
    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        if (!is_in_local_memory(variable) ||
            inside - (uint64_t)variable->storages->offset >= variable->type->size)
            continue;
        struct text path = {0};
        type_add_path(variable->type,
                      (int64_t)((uint64_t)offset - (uint64_t)variable->storages->offset), width,
                      &path);
        add_name(facts, variable, text_string(&path));
        text_done(&path);
        return;
    }
}

/* An address has the bounds of its variable, so the last byte within them is that variable's. */
void local_name_of_address(struct facts *facts, const struct run *run, const struct op *access,
                           uint64_t address)
{
    const struct inlining *owner = owner_of_byte(run, access, local_base(address));
    if (!owner)
        return;
    uint32_t start = local_base(address) - local_base(owner->locals);
    name_offset(facts, run, owner, start + local_size(address) - 1,
                (int64_t)start + local_offset(address), (uint64_t)access->width * access->elements);
}

/* A narrower access may be anywhere in the word, so it is named by what holds the whole word. */
void local_name_of_word(struct facts *facts, const struct run *run, const struct op *access,
                        uint32_t word)
{
    uint32_t byte = word * sizeof word;
    const struct inlining *owner = owner_of_byte(run, access, byte);
    if (!owner)
        return;
    uint32_t offset = byte - local_base(owner->locals);
    name_offset(facts, run, owner, offset, offset,
                access->width < sizeof word ? sizeof word : access->width);
}

static const struct variable *in_register(const struct source_variables *variables, uint32_t index)
{
    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        for (size_t k = 0; k < variable->storage_count; k++)
            if (variable->storages[k].kind == STORAGE_REGISTER &&
                variable->storages[k].register_index == index)
                return variable;
    }
    return NULL;
}

static bool copies_register(const struct ptx_instruction *instruction, int64_t index)
{
    const struct ptx_operand *operands = instruction->operands;
    return strncmp(instruction->spelling, "mov.", strlen("mov.")) == 0 &&
           instruction->operand_count == 2 && operands[0].kind == PTX_REGISTER &&
           operands[1].kind == PTX_REGISTER && operands[1].index == index;
}

/* The register that nothing wrote belongs to no variable. It is copied to one that does, where a
 * path that skipped the assignment meets one that made it. */
void local_name_of_unset(struct facts *facts, const struct run *run, const struct op *op)
{
    const struct inlining *inlining = &run->program->inlinings[run_site(run, op)->inlining];
    const struct ptx_function *function = inlining->function;
    int64_t index = op->offset;
    for (size_t i = 0; i < function->instruction_count; i++) {
        if (!copies_register(&function->instructions[i], index))
            continue;
        index = function->instructions[i].operands[0].index;
        const struct variable *variable = in_register(variables_of(run, inlining), (uint32_t)index);
        if (variable) {
            add_name(facts, variable, "");
            return;
        }
    }
}

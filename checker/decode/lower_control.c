/* Jumps, returns and traps. A thread that skips a barrier by `return` gets only a warning, while
 * one that skips it in any other way gets an error. PTX has the same jump for both, so this file
 * finds the jumps that are a `return`, and puts an OP_LEAVE before each. */
#include "checker/decode/lower.h"

#include <string.h>

static uint32_t label_block(struct lowering *lowering, const struct ptx_operand *label)
{
    if (label->kind == PTX_LABEL)
        return lowering->frame->labels[label->index];
    lower_refuse(lowering);
    return lowering->frame->return_block;
}

static bool is_a(const struct ptx_instruction *instruction, const char *opcode)
{
    return strncmp(instruction->spelling, opcode, strlen(opcode)) == 0;
}

/* Whether `position` starts the block that all of a function's `return` statements jump to. That
 * block only hands back the result, and it stands for no statement, so it has no `.loc` of its own.
 * In a function with one way out, the last block has the `.loc` of the `return` or the brace.
 * toolchain/exits.c makes sure of that however the lines are broken. */
static bool is_shared_exit(const struct ptx_function *function, size_t position)
{
    const struct ptx_loc *loc_before = function->instructions[position - 1].loc;
    for (; position < function->instruction_count; position++) {
        const struct ptx_instruction *instruction = &function->instructions[position];
        if (instruction->loc != loc_before)
            return false;
        if (!is_a(instruction, "mov") && !is_a(instruction, "st.param"))
            return is_a(instruction, "ret");
    }
    return false;
}

/* `if (c) return;` and `if (!c) { the rest }` do the same, but only one may pass a barrier by. A
 * `return` is an unconditional jump over other code to the shared exit. The jump that follows a
 * conditional one is only the other half of that branch. */
static bool is_early_return(const struct lowering *lowering, const struct ptx_operand *label)
{
    const struct ptx_function *function = lowering->frame->function;
    const struct ptx_instruction *jump = lowering->instruction;
    size_t position = (size_t)(jump - function->instructions);
    if (label->kind != PTX_LABEL || jump->guard.kind != PTX_SINK)
        return false;
    if (position > 0 && is_a(jump - 1, "bra") && jump[-1].guard.kind != PTX_SINK)
        return false;
    size_t target = function->labels[label->index].instruction;
    return target > position + 1 && is_shared_exit(function, target);
}

void lower_branch(struct lowering *lowering)
{
    lower_take(lowering, "uni");
    const struct ptx_operand *label = lower_operand(lowering, 0);
    if (is_early_return(lowering, label))
        lower_emit(lowering, (struct op){.kind = OP_LEAVE, .target = lowering->frame->inlining});
    lower_jump(lowering, label_block(lowering, label));
}

void lower_jump_table(struct lowering *lowering)
{
    lower_take(lowering, "uni");
    lower_take(lowering, "idx");
    uint32_t index = lower_read_at(lowering, 0, SHAPE_32);
    const struct ptx_operand *table = lower_operand(lowering, 1);
    if (table->kind != PTX_LABEL) {
        lower_refuse(lowering);
        return;
    }
    const struct ptx_operand *targets = &lowering->frame->function->labels[table->index].targets;
    for (uint32_t i = 0; i < targets->count; i++) {
        uint32_t differs =
            lower_compute(lowering, "setp.ne.u32", index, lower_constant(lowering, SHAPE_32, i));
        lower_only_if(lowering, differs, label_block(lowering, &targets->items[i]));
    }
    lower_trap(lowering);
}

void lower_return(struct lowering *lowering)
{
    lower_take(lowering, "uni");
    lower_jump(lowering, lowering->frame->return_block);
}

void lower_exit(struct lowering *lowering)
{
    lower_emit(lowering, (struct op){.kind = OP_LEAVE, .target = KERNEL_INLINING});
    lower_emit(lowering, (struct op){.kind = OP_EXIT});
}

void lower_trap(struct lowering *lowering)
{
    lower_emit(lowering, (struct op){.kind = OP_TRAP, .name = "sim.trap"});
}

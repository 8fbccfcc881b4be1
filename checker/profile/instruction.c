/* Most PTX instructions become one machine instruction. ptxas expands a few into a sequence, such
 * as a division, and merges a few into their neighbours. The table has typical counts for these. */
#include "checker/profile/instruction.h"

#include "checker/alu/matrix.h"
#include "checker/base/alloc.h"

#include <fnmatch.h>
#include <math.h>

enum { SCHEDULERS = 4 }; /* of a multiprocessor; a warp has one, and its share of each pipe */

struct expansion {
    const char *pattern;
    float issued, logic, doubles, specials, flops;
};

/* The first row that matches counts. */
static const struct expansion expansions[] = {
    /* pattern, issued, logic, doubles, specials, flops */
    {"fma*f64", 1, 0, 1, 0, 2},
    {"fma*x2", 1, 0, 0, 0, 4},
    {"fma*", 1, 0, 0, 0, 2},
    {"mov*", 0.25F, 0, 0, 0, 0},
    {"*pack", 0, 0, 0, 0, 0},
    {"cvta*", 0, 0, 0, 0, 0},
    {"cvt.[su][136][246].[su]*", 0.5F, 0, 0, 0, 0},
    {"cvt.rn.f32.[su]32", 1, 1, 0, 0, 0},
    {"cvt*f16*", 1, 1, 0, 0, 0},
    {"cvt.sat.f32.f32", 0, 0, 0, 0, 0},
    {"cvt*", 1, 0, 0, 1, 0},
    {"sin*", 2, 0, 0, 1, 1},
    {"cos*", 2, 0, 0, 1, 1},
    {"div.approx*", 2, 0, 0, 1, 1},
    {"*.approx.ftz*", 1, 0, 0, 1, 1},
    {"*.approx*", 4, 1, 0, 1, 1}, /* it also scales subnormal numbers */
    {"div*f64", 16, 3, 8, 1, 1},
    {"rcp*f64", 12, 3, 5, 1, 1},
    {"sqrt*f64", 16, 3, 8, 1, 1},
    {"div*f32", 10, 1, 0, 1, 1},
    {"rcp*", 10, 3, 0, 1, 1},
    {"sqrt*", 10, 2, 0, 1, 1},
    {"div*64", 70, 30, 0, 3, 0},
    {"rem*64", 70, 30, 0, 3, 0},
    {"div*", 20, 8, 0, 3, 0},
    {"rem*", 18, 7, 0, 3, 0},
    {"neg.f*", 0, 0, 0, 0, 0},
    {"abs.f*", 0, 0, 0, 0, 0},
    {"selp*64", 2, 2, 0, 0, 0},
    {"setp*f64", 1, 0, 1, 0, 0},
    {"*f64", 1, 0, 1, 0, 1},
    {"add*f[13]*", 1, 0, 0, 0, 1},
    {"sub*f[13]*", 1, 0, 0, 0, 1},
    {"mul*f[13]*", 1, 0, 0, 0, 1},
    {"popc*", 1, 0, 0, 1, 0},
    {"clz*", 2, 0, 0, 1, 0},
    {"brev*", 1, 0, 0, 1, 0},
    {"m[ua][ld]*64", 3, 0, 0, 0, 0},
    {"add*64", 1, 0.5F, 0, 0, 0}, /* mostly a part of an address, in one multiply-add */
    {"*64", 2, 1, 0, 0, 0},
    {"*.pred", 0.25F, 0.25F, 0, 0, 0},
    /* The multiplier can also add and shift left, which takes work off the logic unit. */
    {"m[ua][ld]*", 1, 0, 0, 0, 0},
    {"add*", 1, 0.5F, 0, 0, 0},
    {"sub*", 1, 0.5F, 0, 0, 0},
    {"shl*", 1, 0, 0, 0, 0},
    {"*", 1, 1, 0, 0, 0},
};

static struct expansion expansion_of(const struct op *op)
{
    bool is_real = op->kind != OP_UNDEFINED && op->kind != OP_PROBE && op->kind != OP_LEAVE;
    if (!is_real || (op->source_kind == FROM_TILE_INSTRUCTION && !op_is_access(op)))
        return (struct expansion){0};
    for (size_t i = 0; op->kind == OP_COMPUTE && op->spelling && i < COUNT(expansions); i++)
        if (fnmatch(expansions[i].pattern, op->spelling, 0) == 0)
            return expansions[i];
    /* The decoder has folded the arithmetic of an index into its access. */
    return (struct expansion){.issued = 1 + (float)op->index_count};
}

/* One operation is a block of 8 x 8 results. A register of A holds 128 bits of each row, and takes
 * the same time whatever their type. */
static struct instruction tensor_step(const struct card_data *card, const struct op *op)
{
    union matrix_mode mode = {.bits = op->mode};
    double flops_of_halves = 2.0 * 8 * 8 * 8 * mode.depth;
    double cycles = flops_of_halves / card->tensor_flops_per_cycle;
    return (struct instruction){
        .cycles = {[PIPE_ISSUE] = card->float_cycles / 2, [PIPE_TENSOR] = cycles},
        .own_cycles = cycles * SCHEDULERS,
        .latency = card->special_latency,
        .flops = flops_of_halves / 32 * 16 / matrix_type_bits(mode.a),
        .flops_pipe = PIPE_TENSOR};
}

struct instruction instruction_of(const struct card_data *card, const struct op *op)
{
    if (op->kind == OP_MATRIX && op->variant == MATRIX_MULTIPLY)
        return tensor_step(card, op);
    struct expansion expansion = expansion_of(op);
    struct instruction instruction = {.cycles = {expansion.issued * card->float_cycles,
                                                 expansion.logic * card->logic_cycles,
                                                 expansion.doubles * card->double_cycles,
                                                 expansion.specials * card->special_cycles},
                                      .flops = expansion.flops,
                                      .flops_pipe = expansion.doubles ? PIPE_DOUBLE : PIPE_ISSUE};
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        instruction.own_cycles =
            fmax(instruction.own_cycles, instruction.cycles[pipe] * SCHEDULERS);
    /* In a sequence, about every second instruction waits for the one before. */
    double others = expansion.issued - expansion.doubles - expansion.specials;
    instruction.latency = ceil(others / 2) * card->float_latency +
                          expansion.doubles * card->double_latency +
                          expansion.specials * card->special_latency;
    if (op_is_access(op))
        instruction.latency = card->l1_latency;
    else if (op->kind == OP_COLLECTIVE && op->variant != COLLECTIVE_SYNC && expansion.issued)
        instruction.latency = card->shuffle_latency;
    else if (op->kind == OP_FENCE && !(op->flags & OP_BLOCK_SCOPE))
        instruction.own_cycles = card->l2_latency;
    return instruction;
}

/* Walks through one function's instructions, and hands each to the function for its family. A
 * guarded instruction, such as `@p st`, becomes a branch around it. At a call that can be inlined
 * the walk enters the callee with fresh registers, so every call gets its own copy of the code. */
#include "checker/decode/lower.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* These only change how fast a GPU runs. */
static void lower_hint(struct lowering *lowering)
{
    lower_ignore(lowering, "");
}

static void lower_call_or_inline(struct lowering *lowering)
{
    struct frame inlined = {0};
    if (lower_call(lowering, &inlined))
        lower_function(lowering, &inlined);
    free(inlined.bindings);
}

/* An opcode that is not here is looked for among the computations. */
static const struct {
    const char *opcode;
    void (*lower)(struct lowering *lowering);
} families[] = {
    {"mov", lower_move},
    {"ld", lower_load},
    {"st", lower_store},
    {"bra", lower_branch},
    {"call", lower_call_or_inline},
    {"ret", lower_return},
    {"cvta", lower_convert_address},
    {"ldu", lower_load},
    {"atom", lower_atomic},
    {"red", lower_atomic},
    {"cp", lower_async_copy},
    {"isspacep", lower_test_space},
    {"membar", lower_fence},
    {"fence", lower_fence},
    {"bar", lower_barrier},
    {"barrier", lower_barrier},
    {"mbarrier", lower_mbarrier},
    {"shfl", lower_shuffle},
    {"vote", lower_vote},
    {"match", lower_match},
    {"redux", lower_reduce},
    {"activemask", lower_active_mask},
    {"mma", lower_matrix_product},
    {"wmma", lower_wmma},
    {"ldmatrix", lower_load_blocks},
    {"movmatrix", lower_transpose_block},
    {"tex", lower_texture},
    {"suld", lower_surface},
    {"sust", lower_surface},
    {"brx", lower_jump_table},
    {"exit", lower_exit},
    {"trap", lower_trap},
    {"brkpt", lower_trap},
    {"nanosleep", lower_hint},
    {"prefetch", lower_hint},
    {"prefetchu", lower_hint},
    {"pmevent", lower_hint},
};

static void lower_by_family(struct lowering *lowering)
{
    const char *spelling = lowering->instruction->spelling;
    size_t length = strcspn(spelling, ".");
    void (*lower)(struct lowering *) = lower_computation;
    for (size_t i = 0; i < COUNT(families) && lower == lower_computation; i++)
        if (strncmp(families[i].opcode, spelling, length) == 0 && !families[i].opcode[length])
            lower = families[i].lower;
    lower_split_spelling(lowering);
    lower(lowering);
    lower_refuse_leftovers(lowering);
}

/* The maths library comes without source, so no instruction of it has a place. */
static uint32_t maths_call_of(const struct frame *frame)
{
    const struct ptx_function *function = frame->function;
    if (frame->call_site.maths_call || !frame->call_site.line || !function->instruction_count)
        return frame->call_site.maths_call;
    return function->instructions[function->instruction_count - 1].loc ? 0 : frame->inlining;
}

/* The line to blame is the innermost one in the file under test. Failing that, it is the innermost
 * one in another file of the user's. The calls that we inline continue the compiler's chain. */
static void set_site(struct lowering *lowering, const struct location *location)
{
    struct program *program = lowering->graph->program;
    const struct site *caller = &lowering->frame->call_site;
    struct site site = {.file = caller->file,
                        .line = caller->line,
                        .location = location,
                        .inlining = lowering->frame->inlining,
                        .maths_call = maths_call_of(lowering->frame),
                        .in_library = !location || !owner_is_user(location->owner)};
    const struct location *blamed = location_to_blame(location);
    bool caller_is_under_test = caller->line && !caller->file;
    if (blamed && (location_is_in_source(blamed) || !caller_is_under_test)) {
        site.file = blamed->owner == OWNER_UNDER_TEST ? NULL : blamed->file;
        site.line = blamed->line;
    }
    lowering->site = (uint32_t)program->site_count;
    *APPEND(program->sites, program->site_count) = site;
}

/* A refusal takes the place of whatever the instruction had emitted by then. */
static void lower_instruction(struct lowering *lowering, const struct ptx_instruction *instruction)
{
    uint32_t after = NO_BLOCK;
    lowering->instruction = instruction;
    if (instruction->guard.kind != PTX_SINK) {
        after = lower_new_block(lowering);
        lower_only_if(lowering,
                      lower_read(lowering, &instruction->guard, SHAPE_PREDICATE, LITERAL_INTEGER),
                      after);
    }
    uint32_t block = lowering->block;
    size_t position = lowering->graph->blocks[block].op_count;
    lower_by_family(lowering);
    if (lowering->refusal) {
        lowering->block = block;
        lowering->graph->blocks[block].op_count = position;
        lower_emit(lowering, (struct op){.kind = OP_UNSUPPORTED, .name = lowering->refusal});
        lowering->refusal = NULL;
    }
    if (after != NO_BLOCK)
        lower_enter(lowering, after);
}

static void lower_body(struct lowering *lowering)
{
    const struct frame *frame = lowering->frame;
    const struct ptx_function *function = frame->function;
    const struct location *const *locations = source_locations(lowering->input->source, function);
    size_t label = 0;
    for (size_t i = 0; i <= function->instruction_count; i++) {
        uint32_t block = lowering->block;
        for (; label < function->label_count && function->labels[label].instruction == i; label++)
            if (function->labels[label].is_target)
                lower_enter(lowering, frame->labels[label]);
        if (i == function->instruction_count)
            break;
        const struct ptx_instruction *instruction = &function->instructions[i];
        bool is_marked = lowering->input->marks_source;
        if (is_marked)
            lower_marks_end_line(lowering, i);
        if (i == 0 || locations[i] != locations[i - 1])
            set_site(lowering, locations[i]);
        if (is_marked)
            lower_marks_begin_line(lowering, i, lowering->block != block);
        lower_instruction(lowering, instruction);
    }
    lower_enter(lowering, frame->return_block);
}

void lower_function(struct lowering *lowering, struct frame *frame)
{
    struct program *program = lowering->graph->program;
    const struct lowering outer = *lowering;
    frame->caller = outer.frame;
    frame->inlining = (uint32_t)program->inlining_count;
    *APPEND(program->inlinings, program->inlining_count) =
        (struct inlining){.function = frame->function,
                          .parent = outer.frame ? outer.frame->inlining : KERNEL_INLINING,
                          .call_site = outer.frame ? outer.site : 0};
    frame->registers = xcalloc(frame->function->register_count, sizeof *frame->registers);
    frame->labels = xcalloc(frame->function->label_count, sizeof *frame->labels);
    for (size_t i = 0; i < frame->function->label_count; i++)
        if (frame->function->labels[i].is_target)
            frame->labels[i] = lower_new_block(lowering);
    frame->return_block = lower_new_block(lowering);

    lowering->frame = frame;
    frame->is_users =
        owner_is_user(source_start_of(lowering->input->source, frame->function).owner);
    lower_place_variables(lowering);
    lower_pointers_begin(lowering);
    lower_body(lowering);

    free(frame->register_uses);
    free(frame->registers);
    free(frame->labels);
    lowering->frame = outer.frame;
    lowering->site = outer.site;
    lowering->local_top = outer.local_top;
    lowering->instruction = outer.instruction;
    lowering->spelling = outer.spelling;
}

/* Real calls. The decoder inlines every function that it can, so these are the recursive ones and
 * those through a pointer. A call pushes the routine's registers and the place to return to, and
 * gives it a new frame of local memory. Each lane has its own stack, so lanes at different depths
 * can still run the same instruction together. */
#include "checker/base/alloc.h"
#include "checker/machine/address.h"
#include "checker/sim/execute.h"

/* How much stack a call takes is known only after optimisation, which may even turn the recursion
 * into a loop. So a thread may go past the program's limit, with a warning. On an H200 a small
 * function took 32 bytes beside its arrays; we count less, to warn only where it matters. */
enum { MAX_CALL_DEPTH = 2048, LEAST_CALL_BYTES = 16 };

static void push(struct call_stack *stack, uint64_t word)
{
    *APPEND(stack->words, stack->count) = word;
}

static uint64_t pop(struct call_stack *stack)
{
    return stack->words[--stack->count];
}

static bool pay_for_call(struct warp *warp, struct call_stack *stack, const struct routine *routine)
{
    uint64_t bytes = local_growth(&warp->local, stack->top + routine->frame_bytes);
    size_t words = stack->count + routine->saved_count + 1;
    if (words > stack->most) {
        bytes += 2 * (words - stack->most) * sizeof *stack->words; /* as the array doubles */
        stack->most = words;
    }
    return budget_take(&warp->run->thread_state, bytes);
}

static bool is_past_limit(const struct run *run, const struct call_stack *stack)
{
    uint32_t frames = stack->top - run->program->routines[0].frame_bytes;
    return frames + stack->depth * LEAST_CALL_BYTES > launch_stack_bytes(run->launch);
}

/* This waits for the deepest call to return, because an endless recursion is a worse fault. A chain
 * of one or two calls is no recursion, and the compiler works out the stack that it needs. */
static void check_limit(struct warp *warp, uint32_t lane)
{
    struct run *run = warp->run;
    const struct call_stack *stack = &warp->stacks[lane];
    if (run->is_past_stack_limit || stack->depth <= 2 || !is_past_limit(run, stack))
        return;
    const struct op *call = &run->program->ops[(uint32_t)stack->words[stack->count - 1] - 1];
    run->is_past_stack_limit = true;
    fault_raise(
        &(struct fault){FAULT_PAST_STACK_LIMIT, run, warp, call, lane, .number = stack->depth});
}

/* The routine's registers are saved on entry, in case the lane is already inside it. */
void call_enter(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const struct program *program = warp->run->program;
    const struct routine *routine = &program->routines[op->target];
    EACH_LANE (lane, lanes) {
        struct call_stack *stack = &warp->stacks[lane];
        if ((stack->depth >= MAX_CALL_DEPTH && is_past_limit(warp->run, stack)) ||
            stack->top + routine->frame_bytes > LOCAL_MAX_BYTES) {
            fault_raise(&(struct fault){FAULT_STACK_OVERFLOW, warp->run, warp, op, lane,
                                        .number = stack->depth});
            return;
        }
        if (!pay_for_call(warp, stack, routine)) {
            fault_in_launch(FAULT_THREAD_STATE_LIMIT, warp->run);
            return;
        }
        for (size_t i = 0; i < routine->saved_count; i++)
            push(stack, warp_get(warp, routine->saved[i].offset, routine->saved[i].shape, lane));
        push(stack, (uint64_t)stack->frame << 32 | (uint32_t)(op - program->ops + 1));
        stack->depth++;
        stack->frame = stack->top;
        stack->top += routine->frame_bytes;
        local_reserve(&warp->local, stack->top);
    }
    split_add(warp, routine->entry, lanes, SPLIT_READY);
}

void call_return(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const struct routine *routine = &warp->run->program->routines[op->target];
    EACH_LANE (lane, lanes) {
        struct call_stack *stack = &warp->stacks[lane];
        check_limit(warp, lane);
        uint64_t link = pop(stack);
        for (size_t i = routine->saved_count; i-- > 0;)
            warp_set(warp, routine->saved[i].offset, routine->saved[i].shape, lane, pop(stack));
        stack->depth--;
        stack->top = stack->frame;
        stack->frame = (uint32_t)(link >> 32);
        split_add(warp, (uint32_t)link, 1U << lane, SPLIT_READY);
    }
    NOTIFY(&warp->run->sim->observers, call_return, warp, op);
}

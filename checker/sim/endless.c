/* Proves that a thread can never leave a loop, although the loop goes on changing memory:
 *
 *     for (int stride = 0; stride < n; stride *= 2)
 *         total[i] += values[i + stride];
 *
 * Whether the thread leaves depends on only a few of the loop's operations. Compilers call them the
 * backward slice of the loop's exits: here the comparison and the multiplication. If the slice only
 * computes, then neither memory nor another thread can affect it. So we run the slice by itself, on
 * a copy of the registers. If it starts two rounds with the same values, it repeats for ever.
 *
 * A loop's operations follow each other, and its first one is the target of a backward jump. */
#include "checker/base/alloc.h"
#include "checker/base/table.h"
#include "checker/sim/execute.h"

#include <stdlib.h>
#include <string.h>

/* A fixed point comes within a few dozen rounds, as when shifts use up the bits of a word. */
enum { MOST_ROUNDS = 128, MOST_STEPS = 1 << 14, LONGEST_LOOP = 1 << 14 };

struct slice {
    const struct op *ops;
    uint32_t start, past; /* the loop */
    struct table written; /* from a register that the loop writes to its number + 1 */
    size_t words;         /* in one set of those registers */
    uint64_t *needed;     /* by operation: the registers that the slice reads from there on */
    bool *is_member;      /* by operation */
};

static bool is_jump(const struct op *op)
{
    return op->kind == OP_JUMP || op->kind == OP_BRANCH;
}

/* Where the operation at `position` can go next. */
static unsigned successors(const struct op *ops, uint32_t position, uint32_t next[2])
{
    const struct op *op = &ops[position];
    next[0] = is_jump(op) ? op->target : position + 1;
    next[1] = op->otherwise;
    return op->kind == OP_BRANCH ? 2 : op->kind > OP_BRANCH ? 0 : 1;
}

/* The position after the loop that begins at `start`. */
static uint32_t loop_past(const struct program *program, uint32_t start)
{
    uint32_t past = start + 1;
    for (uint32_t position = start, next[2]; position < program->op_count; position++)
        for (unsigned i = successors(program->ops, position, next); i-- > 0;)
            if (next[i] >= start && next[i] < past && next[i] <= position)
                past = position + 1;
    return past;
}

static bool is_inside(const struct slice *slice, uint32_t position)
{
    return position >= slice->start && position < slice->past;
}

static bool is_exit(const struct slice *slice, uint32_t position)
{
    uint32_t next[2];
    unsigned count = successors(slice->ops, position, next);
    return !count || !is_inside(slice, next[0]) || !is_inside(slice, next[count - 1]);
}

/* A branch decides which of the operations from `*first` to the result are run. Its paths meet
 * again at the result, which is `past` when they only meet in the next round. */
static uint32_t branch_span(const struct slice *slice, uint32_t branch, uint32_t *first)
{
    uint32_t meeting = branch + 1;
    *first = branch;
    for (uint32_t position = branch, next[2]; position < meeting; position++) {
        uint32_t lowest = *first;
        for (unsigned i = successors(slice->ops, position, next); i-- > 0;) {
            uint32_t to =
                is_inside(slice, next[i]) && next[i] != slice->start ? next[i] : slice->past;
            meeting = to > meeting ? to : meeting;
            lowest = to < lowest ? to : lowest;
        }
        if (lowest < *first) { /* an inner loop, all of which it decides */
            *first = lowest;
            position = lowest - 1;
        }
    }
    return meeting;
}

static uint64_t *needed_at(const struct slice *slice, uint32_t position)
{
    return slice->needed + (position - slice->start) * slice->words;
}

/* Gives whether the register was in the set. One that the loop never writes is in none. */
static bool set_register(const struct slice *slice, uint64_t *set, uint32_t offset, bool is_in)
{
    uint64_t number = table_get(&slice->written, offset);
    if (!number--)
        return false;
    uint64_t bit = 1ULL << number % 64;
    bool was_in = set[number / 64] & bit;
    set[number / 64] = is_in ? set[number / 64] | bit : set[number / 64] & ~bit;
    return was_in;
}

static bool decides_a_member(const struct slice *slice, uint32_t branch)
{
    uint32_t first = 0;
    uint32_t meeting = branch_span(slice, branch, &first);
    return memchr(slice->is_member + (first - slice->start), true, meeting - first) != NULL;
}

/* One step of a backward data-flow analysis. `set` is scratch. True when something was added. */
static bool update(struct slice *slice, uint32_t position, uint64_t *set)
{
    const struct op *op = &slice->ops[position];
    bool *is_member = &slice->is_member[position - slice->start];
    bool was_member = *is_member;
    uint32_t next[2];
    memset(set, 0, slice->words * sizeof *set);
    for (unsigned i = successors(slice->ops, position, next); i-- > 0;)
        for (size_t word = 0; is_inside(slice, next[i]) && word < slice->words; word++)
            set[word] |= needed_at(slice, next[i])[word];
    for (unsigned i = 0; i < op->result_count; i++)
        *is_member |= set_register(slice, set, op->results[i], false);
    *is_member = *is_member || is_exit(slice, position) || op->kind == OP_CALL ||
                 (op->kind == OP_BRANCH && decides_a_member(slice, position));
    for (unsigned i = 0; *is_member && i < op->source_count; i++)
        set_register(slice, set, op->sources[i], true);
    bool is_new = memcmp(set, needed_at(slice, position), slice->words * sizeof *set) != 0;
    memcpy(needed_at(slice, position), set, slice->words * sizeof *set);
    return is_new || *is_member != was_member;
}

/* False when the slice does more than compute, and so nothing can be proved. */
static bool slice_find(struct slice *slice)
{
    uint32_t length = slice->past - slice->start;
    for (const struct op *op = slice->ops + slice->start; op < slice->ops + slice->past; op++) {
        for (unsigned i = 0; i < op->result_count; i++) {
            uint64_t *number = table_slot(&slice->written, op->results[i]);
            *number = *number ? *number : slice->written.count;
        }
    }
    slice->words = slice->written.count / 64 + 1;
    slice->needed = xcalloc((length + 1) * slice->words, sizeof *slice->needed);
    slice->is_member = xcalloc(length, sizeof *slice->is_member);
    for (bool grows = true; grows;) {
        grows = false;
        for (uint32_t position = slice->past; position-- > slice->start;) {
            const struct op *op = &slice->ops[position];
            grows |= update(slice, position, needed_at(slice, slice->past));
            if (slice->is_member[position - slice->start] && op->kind != OP_COMPUTE && !is_jump(op))
                return false;
        }
    }
    return true;
}

static void slice_done(struct slice *slice)
{
    table_done(&slice->written);
    free(slice->needed);
    free(slice->is_member);
}

/* What the trial has written to a register. One that it has not written is as it was. */
struct trial_value {
    uint64_t bits, is_written;
};

struct trial {
    const struct slice *slice;
    struct warp warp; /* with registers of its own */
    uint32_t lane;
    struct trial_value *values; /* by the number of the register */
};

/* Runs one operation if it is in the slice, and gives the next position. */
static uint32_t trial_step(struct trial *trial, uint32_t position)
{
    const struct slice *slice = trial->slice;
    const struct op *op = &slice->ops[position];
    bool is_member = slice->is_member[position - slice->start];
    if (op->kind == OP_JUMP)
        return op->target;
    if (op->kind == OP_BRANCH && is_member)
        return warp_get(&trial->warp, op->sources[0], SHAPE_PREDICATE, trial->lane) ? op->target
                                                                                    : op->otherwise;
    if (op->kind == OP_BRANCH) {
        uint32_t first = 0;
        uint32_t meeting = branch_span(slice, position, &first);
        return meeting == slice->past ? slice->start : meeting;
    }
    if (is_member) {
        warp_compute(&trial->warp, op);
        trial->values[table_get(&slice->written, op->results[0]) - 1] = (struct trial_value){
            warp_get(&trial->warp, op->results[0], op->shape, trial->lane), true};
    }
    return position + 1;
}

/* A key for the values that the slice takes into a round. */
static uint64_t trial_state(const struct trial *trial)
{
    const uint64_t *needed = needed_at(trial->slice, trial->slice->start);
    uint64_t key = 0;
    for (size_t number = 0; number < trial->slice->written.count; number++)
        if (needed[number / 64] >> number % 64 & 1)
            key = table_key_of(&trial->values[number], sizeof *trial->values, key);
    return key;
}

static bool repeats(const struct slice *slice, const struct warp *warp, struct split split)
{
    size_t bytes = warp->run->program->register_bytes;
    unsigned char *memory = xmalloc(bytes + REGISTER_BYTES);
    struct trial trial = {slice, *warp, first_lane(split.lanes),
                          xcalloc(slice->written.count + 1, sizeof *trial.values)};
    trial.warp.lanes = 1U << trial.lane;
    trial.warp.registers = memory + -(uintptr_t)memory % REGISTER_BYTES;
    memcpy(trial.warp.registers, warp->registers, bytes);
    struct table seen = {0};
    bool is_repeat = false;
    uint32_t position = split.position;
    for (unsigned step = 0;
         step < MOST_STEPS && seen.count < MOST_ROUNDS && !is_repeat && is_inside(slice, position);
         step++) {
        is_repeat = position == slice->start && (*table_slot(&seen, trial_state(&trial)))++;
        position = trial_step(&trial, position);
    }
    table_done(&seen);
    free(trial.values);
    free(memory);
    return is_repeat;
}

/* Tries one thread of each group of lanes that is in the loop. */
static bool loop_holds_a_thread(struct block *block, struct slice *slice)
{
    for (struct warp *warp = block->warps; warp < block->warps + block->run->warps; warp++) {
        for (uint32_t i = 0; i <= warp->split_count; i++) {
            struct split split = i < warp->split_count
                                     ? warp->splits[i]
                                     : (struct split){warp->position, warp->lanes, SPLIT_READY};
            if (!split.lanes || !is_inside(slice, split.position))
                continue;
            if (!slice->needed && !slice_find(slice))
                return false;
            if (!repeats(slice, warp, split))
                continue;
            warp->loop_start = slice->start;
            warp->loop_end = slice->past - 1;
            fault_in_lane(FAULT_ENDLESS_LOOP, warp, NULL, first_lane(split.lanes));
            return true;
        }
    }
    return false;
}

void endless_check(struct block *block)
{
    const struct program *program = block->run->program;
    struct table tried = {0};
    bool is_found = false;
    /* An inner loop ends before its outer one, so it is tried first. */
    for (uint32_t position = 0, next[2]; position < program->op_count; position++) {
        for (unsigned i = successors(program->ops, position, next); !is_found && i-- > 0;) {
            if (next[i] > position || (*table_slot(&tried, next[i]))++)
                continue;
            struct slice slice = {program->ops, next[i], .past = loop_past(program, next[i])};
            is_found =
                slice.past - slice.start < LONGEST_LOOP && loop_holds_a_thread(block, &slice);
            slice_done(&slice);
        }
    }
    table_done(&tried);
}

/* A NaN that reaches global memory gets a warning, at the line that made it. Following every value
 * would slow all programs down, so the first run only looks at what is stored. If that is a NaN,
 * the launch runs again, and this time each value carries its "maker": the operation that made a
 * NaN from operands that were none. A NaN that came with the input, or is a constant of the source,
 * has no maker and is not reported. */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/taint.h"
#include "checker/base/alloc.h"
#include "checker/base/table.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SECOND_RUNS = 3, MOST_STORED = 1 << 20 };

enum format { NO_FLOAT, HALF, BFLOAT, SINGLE, DOUBLE };

/* The notes on the card are a table of how many second runs each kernel has had. These are the
 * notes on a launch. */
struct nan_launch {
    bool has_stored;
    struct table stored; /* from a place in memory to the maker of the value there */
};

/* The notes on a warp. A maker is the position of an operation + 1, or 0 for none. */
struct nan_warp {
    uint32_t (*makers)[32]; /* by register and lane */
    uint32_t given_nan[32]; /* by lane, the maths call that it is in, if that was given a NaN */
};

static bool is_nan(enum format format, uint64_t bits)
{
    static const uint64_t infinities[] = {
        [HALF] = 0x7C00, [BFLOAT] = 0x7F80, [SINGLE] = 0x7F800000, [DOUBLE] = 0x7FF0000000000000};
    uint64_t magnitude = format == DOUBLE ? INT64_MAX : format == SINGLE ? INT32_MAX : INT16_MAX;
    return format != NO_FLOAT && (bits & magnitude) > infinities[format];
}

/* A store does not say which format has two bytes. The card's NaN is a NaN in both. */
static enum format format_of_width(unsigned width)
{
    return width == 8 ? DOUBLE : width == 4 ? SINGLE : width == 2 ? BFLOAT : NO_FLOAT;
}

static bool may_store_float(const struct program *program, const struct op *op)
{
    return op->kind != OP_LOAD && (op->flags & OP_FLOAT || op->width == 2) &&
           program->sites[op->site].line;
}

VECTORISED static bool has_single_nan(const uint32_t *values)
{
    int32_t highest = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        int32_t magnitude = (int32_t)(values[lane] & INT32_MAX);
        highest = magnitude > highest ? magnitude : highest;
    }
    return is_nan(SINGLE, (uint32_t)highest);
}

VECTORISED static bool has_double_nan(const uint64_t *values)
{
    uint64_t past_infinity = 0;
    for (uint32_t lane = 0; lane < 32; lane++)
        past_infinity |= 0x7FF0000000000000 - (values[lane] & INT64_MAX);
    return past_infinity >> 63;
}

/* An unwritten value is any bits, and has a check of its own. */
static void look_at_store(const struct warp_access *access)
{
    const struct op *op = access->op;
    struct nan_launch *launch = access->warp->run->notes[CHECK_NOT_A_NUMBER];
    if (access->region->space != SPACE_GLOBAL || access->warp->run->sim->is_replay) {
        access_ignore(access, CHECK_NOT_A_NUMBER);
        return;
    }
    for (unsigned i = 1; i <= op->elements; i++) {
        if (op->width == 4 && !has_single_nan(warp_narrow(access->warp, op->sources[i])))
            continue;
        if (op->width == 8 && !has_double_nan(warp_wide(access->warp, op->sources[i])))
            continue;
        EACH_LANE (lane, access->lanes & ~taint_of(access->warp, op->sources[i], ALL_LANES).lanes)
            if (is_nan(format_of_width(op->width),
                       warp_get(access->warp, op->sources[i], op->shape, lane)))
                launch->has_stored = true;
    }
}

static void join_parts(const struct launch_parts *parts)
{
    struct nan_launch *launch = parts->launch->notes[CHECK_NOT_A_NUMBER];
    for (size_t i = 0; i < parts->count; i++) {
        const struct nan_launch *part = parts->runs[i]->notes[CHECK_NOT_A_NUMBER];
        launch->has_stored |= part->has_stored;
    }
}

/* After an error the NaN is most likely a symptom. */
static void end_launch(struct run *run)
{
    struct nan_launch *launch = run->notes[CHECK_NOT_A_NUMBER];
    table_done(&launch->stored);
    if (!launch->has_stored || run->sim->part || finding_list_has_error(&run->sim->findings))
        return;
    uint64_t *runs = table_slot(run->sim->notes[CHECK_NOT_A_NUMBER], (uintptr_t)run->program);
    if ((*runs)++ < MOST_SECOND_RUNS)
        run_ask_for_opposite_order(run, CHECK_NOT_A_NUMBER);
}

static uint32_t *makers_of(const struct warp *warp, uint32_t offset)
{
    const struct nan_warp *notes = warp->notes[CHECK_NOT_A_NUMBER];
    return notes->makers[offset / REGISTER_BYTES];
}

static enum format format_named(const char *type)
{
    static const char *const names[] = {
        [HALF] = ".f16", [BFLOAT] = ".bf16", [SINGLE] = ".f32", [DOUBLE] = ".f64"};
    for (enum format format = HALF; type && format <= DOUBLE; format++)
        if (strncmp(type, names[format], strlen(names[format])) == 0)
            return format;
    return NO_FLOAT;
}

/* The type that a spelling ends in is that of the sources. Only a conversion, which never makes a
 * NaN, has a result of another type. */
static enum format format_of_arithmetic(const struct op *op)
{
    bool only_moves = op->variant == ROLE_MOVE || op->variant == ROLE_SELECT ||
                      strncmp(op->spelling, "cvt", strlen("cvt")) == 0;
    return only_moves ? NO_FLOAT : format_named(strrchr(op->spelling, '.'));
}

/* A maths function such as `powf` returns a constant NaN for an argument out of its range. */
static bool picks_nan_in_maths(const struct warp *warp, const struct op *op, uint64_t result)
{
    return run_site(warp->run, op)->maths_call &&
           (op->variant == ROLE_MOVE || op->variant == ROLE_SELECT) &&
           (result & INT64_MAX) == (op->shape == SHAPE_64 ? 0x7FF8000000000000U : INT32_MAX);
}

static bool has_nan_source(const struct warp *warp, const struct op *op, uint32_t lane,
                           enum format format)
{
    for (unsigned i = 0; format != NO_FLOAT && i < op->source_count; i++) {
        bool is_predicate = op->shape == SHAPE_PREDICATE && i > 1;
        if (!is_predicate && is_nan(format, warp_get(warp, op->sources[i],
                                                     format == DOUBLE ? SHAPE_64 : SHAPE_32, lane)))
            return true;
    }
    return false;
}

/* A maths function takes its argument apart into bits, and may then seem to make a NaN anew. */
static void note_given_nans(const struct warp *warp, const struct op *op)
{
    struct nan_warp *notes = warp->notes[CHECK_NOT_A_NUMBER];
    uint32_t call = run_site(warp->run, op)->maths_call;
    enum format format = call && op->kind == OP_COMPUTE ? format_of_arithmetic(op) : NO_FLOAT;
    EACH_LANE (lane, warp->lanes)
        notes->given_nan[lane] =
            notes->given_nan[lane] == call || has_nan_source(warp, op, lane, format) ? call : 0;
}

static uint32_t maker_of_result(const struct warp *warp, const struct op *op, uint32_t lane,
                                enum format format, uint64_t result)
{
    if (format != NO_FLOAT && !is_nan(format, result))
        return 0;
    for (unsigned i = 0; i < op->source_count; i++) {
        if (op->variant == ROLE_SELECT &&
            i != !warp_get(warp, op->sources[2], SHAPE_PREDICATE, lane))
            continue;
        if (makers_of(warp, op->sources[i])[lane])
            return makers_of(warp, op->sources[i])[lane];
    }
    const struct nan_warp *notes = warp->notes[CHECK_NOT_A_NUMBER];
    bool makes = format == NO_FLOAT ? picks_nan_in_maths(warp, op, result)
                                    : !has_nan_source(warp, op, lane, format);
    makes &= !notes->given_nan[lane];
    return makes ? (uint32_t)(op - warp->run->program->ops) + 1 : 0;
}

/* The event comes before the operation, so its result is computed here once more. */
static void follow_computation(const struct warp *warp, const struct op *op)
{
    _Alignas(64) union {
        uint32_t narrow[32];
        uint64_t wide[32];
    } result;
    op->handler(&result, warp_narrow(warp, op->sources[0]), warp_narrow(warp, op->sources[1]),
                warp_narrow(warp, op->sources[2]), warp_narrow(warp, op->sources[3]), op->mode);
    enum format format = format_of_arithmetic(op);
    EACH_LANE (lane, warp->lanes)
        makers_of(warp, op->results[0])[lane] =
            maker_of_result(warp, op, lane, format,
                            op->shape == SHAPE_64 ? result.wide[lane] : result.narrow[lane]);
}

/* Each block has its own shared memory, and each thread its own local memory. */
static uint64_t place_key(const struct warp *warp, uint32_t lane, uint64_t address)
{
    if (address_is_local(address))
        return table_key(local_base(address) + (uint32_t)local_offset(address),
                         warp->first_thread + lane);
    return table_key(address, address_is_shared(address) ? warp->block->number : 0);
}

static void report(struct warp *warp, const struct op *store, uint32_t lane, uint32_t maker)
{
    struct run *run = warp->run;
    const struct op *op = &run->program->ops[maker - 1];
    unsigned line = run_site(run, store)->line;
    if (!run_site(run, op)->line)
        return;
    struct finding *finding =
        describe_finding(run, FINDING_NOT_A_NUMBER, SEVERITY_WARNING, "sim.not-a-number", op,
                         line == run_site(run, op)->line ? 0 : line, 1);
    if (!finding)
        return;
    describe_lane(finding->facts, FACT_THREAD, warp, lane);
    facts_add_number(finding->facts, FACT_STORED_AT, line);
}

static void follow_access(struct warp *warp, const struct op *op, uint32_t lane, unsigned element)
{
    struct nan_launch *launch = warp->run->notes[CHECK_NOT_A_NUMBER];
    uint64_t address = access_address(warp, op, lane) + (uint64_t)element * op->width;
    uint64_t key = place_key(warp, lane, address);
    uint32_t held = (uint32_t)table_get(&launch->stored, key);
    if (op->kind == OP_LOAD) {
        makers_of(warp, op->results[element])[lane] = held;
        return;
    }
    uint32_t source = op->sources[1 + element];
    bool stores_nan = is_nan(format_of_width(op->width), warp_get(warp, source, op->shape, lane));
    uint32_t maker = stores_nan ? makers_of(warp, source)[lane] : 0;
    if (op->kind == OP_ATOMIC) {
        makers_of(warp, op->results[0])[lane] = held;
        maker = held ? held : maker;
    }
    if (address_is_local(address) || address_is_shared(address)) {
        if (held || (maker && launch->stored.count < MOST_STORED))
            *table_slot(&launch->stored, key) = maker;
    } else if (maker) {
        report(warp, op, lane, maker);
    }
}

static bool is_shuffle(const struct op *op)
{
    return op->kind == OP_COLLECTIVE && op->variant >= COLLECTIVE_SHUFFLE_UP &&
           op->variant <= COLLECTIVE_SHUFFLE_INDEX;
}

static void follow_step(struct warp *warp, const struct op *op)
{
    note_given_nans(warp, op);
    if (op->kind == OP_COMPUTE && op->shape != SHAPE_PREDICATE) {
        follow_computation(warp, op);
    } else if (op_is_access(op)) {
        for (unsigned i = 0; i < op->elements; i++)
            EACH_LANE (lane, warp->lanes)
                follow_access(warp, op, lane, i);
    } else if (!is_shuffle(op)) {
        for (unsigned i = 0; i < op->result_count; i++)
            EACH_LANE (lane, warp->lanes)
                makers_of(warp, op->results[i])[lane] = 0;
    }
}

static void follow_shuffle(const struct collective *collective)
{
    const struct warp *warp = collective->warp;
    uint32_t makers[32];
    if (!warp->run->sim->is_replay || !collective->sources)
        return;
    EACH_LANE (lane, collective->lanes) {
        uint32_t source = collective->sources[lane];
        makers[lane] = collective->lanes >> source & 1
                           ? makers_of(warp, collective->ops[source]->sources[1])[source]
                           : 0;
    }
    EACH_LANE (lane, collective->lanes)
        makers_of(warp, collective->ops[lane]->results[0])[lane] = makers[lane];
}

static void free_block(struct block *block)
{
    for (uint32_t i = 0; i < block->run->warps; i++) {
        struct nan_warp *notes = block->warps[i].notes[CHECK_NOT_A_NUMBER];
        free(notes->makers);
    }
}

/* Each register is written before it is read, so the makers of an earlier block do no harm. */
static void begin_block(struct block *block)
{
    size_t registers = block->run->program->register_bytes / REGISTER_BYTES;
    for (uint32_t i = 0; block->run->sim->is_replay && i < block->run->warps; i++) {
        struct nan_warp *notes = block->warps[i].notes[CHECK_NOT_A_NUMBER];
        if (!notes->makers)
            notes->makers = xcalloc(registers, sizeof *notes->makers);
        warp_follow_steps(&block->warps[i], CHECK_NOT_A_NUMBER);
    }
}

static void end_sim(struct sim *sim)
{
    table_done(sim->notes[CHECK_NOT_A_NUMBER]);
}

const struct observer not_a_number_observer = {
    .notes = {.sim = sizeof(struct table),
              .launch = sizeof(struct nan_launch),
              .warp = sizeof(struct nan_warp)},
    .on = {.sim_end = end_sim,
           .launch_end = end_launch,
           .parts_join = join_parts,
           .block_begin = begin_block,
           .block_free = free_block,
           .step = follow_step,
           .chosen_access = look_at_store,
           .collective = follow_shuffle},
    .chooses = may_store_float,
    .accepts_parts = observers_accept_any,
};

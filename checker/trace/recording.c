/* The observer that makes a recording.
 *
 * What belongs to one thread, its variables and its local memory, is logged forwards: a value at
 * some time is the latest record before it. Global and shared memory are too large for that, and
 * other warps write them. They stay in the stopped simulator, with a log of what each store
 * replaced: a value at some time is the present one, with the later stores undone. */
#include "checker/trace/recording.h"

#include "checker/base/alloc.h"
#include "checker/base/table.h"

enum { MOST_MARKS_IN_A_TICK = (1 << 30) - 1 };
enum { WINDOW_ENTRIES = 400000 }; /* steps, records and undos together: about 30 MiB */

struct recorder {
    struct goal goal;
    struct moment found;
    bool is_met, is_closed;
    struct block *block; /* the recorded one, while it runs */
    struct warp *warp;
    uint64_t last_active;   /* the time of that warp's latest event */
    size_t entries;         /* added in this window */
    uint64_t (*passed)[32]; /* by mark and lane: when it was last passed */
};

static struct recording *recording_of(const struct warp *warp)
{
    return warp->run->sim->notes[GUEST_SLOT];
}

/* Every event of every warp takes one tick, so a time means the same in all recordings of one
 * journal. Only the recorded warp's marks are seen, and they count in the low bits, between two
 * ticks. Gives the recording if `warp` is the recorded one. */
static struct recording *tick(const struct warp *warp)
{
    struct recording *recording = recording_of(warp);
    recording->writers.now = (recording->writers.now | MOST_MARKS_IN_A_TICK) + 1;
    if (warp != recording->recorder->warp)
        return NULL;
    recording->recorder->last_active = recording->writers.now;
    return recording;
}

static uint32_t depth_of(const struct warp *warp, uint32_t lane)
{
    return warp->stacks ? warp->stacks[lane].depth : 0;
}

static struct line_step *open_step(struct lane_history *history)
{
    return history->step_count ? &history->steps[history->step_count - 1] : NULL;
}

static void add_record(struct recording *recording, uint32_t lane, struct record record)
{
    struct lane_history *history = &recording->lanes[lane];
    record.time = recording->writers.now;
    record.depth = depth_of(recording->recorder->warp, lane);
    *APPEND(history->records, history->record_count) = record;
    recording->recorder->entries++;
    if (open_step(history))
        open_step(history)->end = record.time;
}

static void forget_arrays(struct recording *recording)
{
    for (size_t i = 0; i < recording->array_count; i++) {
        struct region *array = &recording->arrays[i];
        writers_forget(array);
        free(array->notes[GUEST_SLOT]);
        free(array->bytes);
        free(array->name);
    }
    free(recording->arrays);
    recording->arrays = NULL;
    recording->array_count = 0;
}

/* The simulator frees a block when the launch stops, so its shared memory is copied. */
static void keep_arrays(struct recording *recording, const struct block *block)
{
    forget_arrays(recording);
    for (const struct region *array = block->arrays; array < block->arrays + block->array_count;
         array++) {
        struct region *kept = APPEND(recording->arrays, recording->array_count);
        *kept = (struct region){array->address, array->size, xmalloc(array->size),
                                .space = SPACE_SHARED, .name = xstrdup(array->name)};
        kept->notes[GUEST_SLOT] = xcalloc(1, sizeof(struct region_stamps));
        for (uint64_t offset = 0; offset < array->size; offset++) {
            kept->bytes[offset] = array->bytes[offset];
            writers_stamp(kept, offset, 1, writers_stamp_at(array, offset));
        }
    }
}

/* Shows the window's steps to the goal. Stopping the simulator here is the debugger's breakpoint.
 */
static void close_window(struct recording *recording, bool is_last)
{
    struct recorder *recorder = recording->recorder;
    struct moment moment = {recording, recording->thread.thread % 32, 0};

    keep_arrays(recording, recorder->block);
    recording->is_last_window = is_last;
    for (struct lane_history *lane = recording->lanes; lane < recording->lanes + 32; lane++)
        lane->whole_steps = lane->step_count - (lane->step_count && !is_last);
    for (; !recorder->is_met && moment.index < moment_history(moment)->whole_steps;
         moment.index++) {
        recorder->found = moment;
        recorder->is_met = recorder->goal.is_met(recorder->goal.self, moment);
    }
    if (!recorder->is_met && !is_last)
        return;
    recording->was_stopped = is_last && recorder->warp->live;
    run_stop(recorder->block->run, SIM_CANCELLED);
    recorder->is_closed = true;
    recorder->block = NULL;
    recorder->warp = NULL;
}

/* Records with one key replace each other. 0 for one that leaves nothing behind. */
static uint64_t key_of(const struct program *program, const struct record *record)
{
    if (record->kind == RECORD_VALUE || record->kind == RECORD_ADDRESS)
        return table_key((uintptr_t)program->marks[record->op->target].variable,
                         (uint64_t)program->sites[record->op->site].inlining << 32 | record->depth);
    if (record->kind == RECORD_STORE && address_is_local(record->address) && !record->is_fault)
        return table_key(record->address, record->width);
    return 0;
}

/* Keeps the open step, and of the earlier records the last for each variable and local address. */
static void start_lane_afresh(const struct program *program, struct lane_history *history)
{
    struct line_step *step = open_step(history);
    struct table latest = {0};
    size_t kept = 0;
    if (!step)
        return;
    for (size_t i = 0; i < step->first_record; i++)
        *table_slot(&latest, key_of(program, &history->records[i]) | 1) = i;
    size_t old_count = step->first_record;
    for (size_t i = 0; i < history->record_count; i++) {
        uint64_t key = key_of(program, &history->records[i]);
        if (i >= old_count || (key && table_get(&latest, key | 1) == i))
            history->records[kept++] = history->records[i];
    }
    step->first_record = kept - (history->record_count - old_count);
    history->record_count = kept;
    history->steps[0] = *step;
    history->step_count = 1;
    table_done(&latest);
}

static void next_window(struct recording *recording, uint32_t running_lane)
{
    const struct line_step *step = open_step(&recording->lanes[running_lane]);
    uint64_t since = step ? step->begin : UINT64_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < recording->undo_count; i++)
        if (recording->undos[i].time >= since)
            recording->undos[kept++] = recording->undos[i];
    recording->undo_count = kept;
    for (uint32_t lane = 0; lane < 32; lane++)
        start_lane_afresh(recording->kernel->program, &recording->lanes[lane]);
    recording->recorder->entries = 0;
}

static bool is_inside(const struct scope *scope, const struct scope *outer)
{
    while (scope && scope != outer)
        scope = scope->parent;
    return scope == outer;
}

static bool same_line(const struct location *left, const struct location *right)
{
    return left->line == right->line && left->inlined_at == right->inlined_at &&
           left->file == right->file;
}

/* A loop on one line makes a new step each time that it comes round to the same mark. */
static void pass_line(struct recording *recording, const struct op *op, uint32_t lane)
{
    const struct warp *warp = recording->recorder->warp;
    const struct mark *mark = &warp->run->program->marks[op->target];
    struct lane_history *history = &recording->lanes[lane];
    struct line_step *last = open_step(history);
    uint64_t *passed = &recording->recorder->passed[op->target][lane];
    struct line_step step = {.number = last ? last->number + 1 : 0,
                             .begin = recording->writers.now,
                             .end = recording->writers.now,
                             .location = mark->location,
                             .scope = mark->scope,
                             .inlining = run_site(warp->run, op)->inlining,
                             .depth = depth_of(warp, lane),
                             .lanes = warp->lanes,
                             .clock = warp->run->sim->timeline.now - warp->run->start,
                             .first_record = history->record_count};

    if (last && last->inlining == step.inlining && last->depth == step.depth &&
        same_line(last->location, step.location) && *passed < last->begin) {
        last->scope = is_inside(step.scope, last->scope) ? step.scope : last->scope;
    } else {
        *APPEND(history->steps, history->step_count) = step;
        recording->recorder->entries++;
    }
    *passed = step.begin;
}

static void on_step(struct warp *warp, const struct op *op)
{
    struct recording *recording = recording_of(warp);
    if (op->kind != OP_MARK || warp != recording->recorder->warp)
        return;
    recording->recorder->last_active = ++recording->writers.now;
    EACH_LANE (lane, warp->lanes) {
        if (op->variant == MARK_LINE) {
            pass_line(recording, op, lane);
            continue;
        }
        uint64_t bits = warp_get(warp, op->sources[0], op->shape, lane);
        add_record(recording, lane,
                   op->variant == MARK_VALUE
                       ? (struct record){.kind = RECORD_VALUE, .bits = bits, .op = op}
                       : (struct record){.kind = RECORD_ADDRESS,
                                         .address = recording_flatten(bits + (uint64_t)op->offset),
                                         .op = op});
    }
    if (op->variant != MARK_LINE || recording->recorder->entries < WINDOW_ENTRIES)
        return;
    close_window(recording, false);
    if (!recording->recorder->is_closed)
        next_window(recording, first_lane(warp->lanes));
}

/* Nobody looks at the times between two events of the recorded warp. So of the stores that other
 * warps make to one place meanwhile, only the first needs to be undone. */
static void add_undos(struct recording *recording, const struct warp_access *access)
{
    const struct region *region = access->region;
    EACH_LANE (lane, access->lanes) {
        uint32_t offset = access->offsets[lane];
        uint32_t size = access->op->width;
        for (uint32_t at = offset; at < offset + access->width; at += size) {
            struct stamp old = writers_stamp_at(region, at);
            if (old.time > recording->recorder->last_active && access->width == size)
                continue;
            struct undo *undo = APPEND(recording->undos, recording->undo_count);
            *undo = (struct undo){recording->writers.now, region->address + at, .writer = old,
                                  .size = size};
            memcpy(undo->bytes, region->bytes + at, size);
            recording->recorder->entries++;
        }
    }
}

static void add_elements(struct recording *recording, const struct warp_access *access,
                         uint32_t lane, enum record_kind kind, const unsigned char *bytes,
                         const struct stamp *writer)
{
    const struct op *op = access->op;
    for (uint32_t at = 0; at < access->width; at += op->width) {
        uint32_t offset = access->offsets[lane] + at;
        struct record record = {.kind = kind,
                                .address = access->region->address + offset,
                                .writer =
                                    writer ? *writer : writers_stamp_at(access->region, offset),
                                .op = op,
                                .width = op->width};
        memcpy(&record.bits, bytes + at, op->width);
        add_record(recording, lane, record);
    }
}

/* The lanes of an atomic take turns, so one may read what another has just left. */
static void record_access(struct recording *recording, const struct warp_access *access)
{
    const struct op *op = access->op;
    unsigned char written[32][ACCESS_MAX_BYTES];
    uint32_t writing = 0;
    EACH_LANE (lane, access->lanes) {
        const unsigned char *old = access->region->bytes + access->offsets[lane];
        struct stamp neighbour = {0};
        EACH_LANE (earlier, writing) {
            if (access->offsets[earlier] != access->offsets[lane])
                continue;
            old = written[earlier];
            neighbour = (struct stamp){recording->writers.now, access->warp->first_thread + earlier,
                                       op->site};
        }
        if (op->kind != OP_STORE)
            add_elements(recording, access, lane, RECORD_LOAD, old,
                         neighbour.time ? &neighbour : NULL);
        if (op->kind != OP_LOAD && writers_new_bytes(access, lane, old, written[lane])) {
            add_elements(recording, access, lane, RECORD_STORE, written[lane], NULL);
            writing |= 1U << lane;
        }
    }
}

static void on_access(const struct warp_access *access)
{
    struct recording *recording = recording_of(access->warp);
    struct recorder *recorder = recording->recorder;
    if (recorder->warp && !recorder->warp->live)
        close_window(recording, true);
    if (tick(access->warp))
        record_access(recording, access);
    if (access->op->kind == OP_LOAD ||
        (access->region->space == SPACE_SHARED && access->warp->block != recorder->block))
        return;
    /* The access during which the simulator is stopped still happens. */
    if (recorder->warp || recorder->is_closed)
        add_undos(recording, access);
    writers_access(access);
}

static void on_local_access(struct warp *warp, const struct op *op, uint32_t lanes, uint32_t offset)
{
    struct recording *recording = tick(warp);
    if (!recording)
        return;
    bool is_load = op->kind == OP_LOAD;
    uint64_t mask = UINT64_MAX >> (64 - 8 * op->width);
    for (uint32_t i = 0; i < op->elements; i++) {
        uint32_t value = is_load ? op->results[i] : op->sources[1 + i];
        EACH_LANE (lane, lanes)
            add_record(recording, lane,
                       (struct record){.kind = is_load ? RECORD_LOAD : RECORD_STORE,
                                       .address = LOCAL_WINDOW + LOCAL_BIAS + offset +
                                                  (uint64_t)i * op->width,
                                       .bits = warp_get(warp, value, op->shape, lane) & mask,
                                       .op = op,
                                       .width = op->width});
    }
}

static void on_collective(const struct collective *collective)
{
    struct warp *warp = collective->warp;
    struct recording *recording = collective->sources ? tick(warp) : NULL;
    if (!recording)
        return;
    EACH_LANE (lane, collective->lanes & ~collective->absent) {
        const struct op *op = collective->ops[lane];
        uint32_t source = collective->sources[lane];
        add_record(recording, lane,
                   (struct record){.kind = RECORD_SHUFFLE,
                                   .address = source,
                                   .bits = warp_get(warp, collective->ops[source]->sources[1],
                                                    SHAPE_32, source),
                                   .offered = warp_get(warp, op->sources[1], SHAPE_32, lane),
                                   .op = op,
                                   .width = sizeof(uint32_t)});
    }
}

/* The step ends when the barrier opens, so it shows what the other warps wrote before it. */
static void on_barrier_depart(struct warp *warp, uint32_t lanes, uint32_t number)
{
    struct recording *recording = tick(warp);
    (void)number;
    EACH_LANE (lane, recording ? lanes : 0) {
        struct line_step *step = open_step(&recording->lanes[lane]);
        if (step) {
            step->has_barrier = true;
            step->end = recording->writers.now;
        }
    }
}

static void on_barrier(struct block *block, bool is_uniform)
{
    struct warp *warp = recording_of(block->warps)->recorder->warp;
    (void)is_uniform;
    warp = warp && warp->block == block ? warp : block->warps;
    on_barrier_depart(warp, warp->live, 0);
}

static void on_fault(const struct fault *fault)
{
    struct recording *recording = fault->kind == FAULT_BAD_ADDRESS ? tick(fault->warp) : NULL;
    if (!recording)
        return;
    const struct op *op = fault->op;
    bool is_store = op->kind == OP_STORE;
    add_record(
        recording, fault->lane,
        (struct record){
            .kind = op->kind == OP_LOAD ? RECORD_LOAD : RECORD_STORE,
            .address = recording_flatten(fault->number),
            .bits = is_store ? warp_get(fault->warp, op->sources[1], op->shape, fault->lane) : 0,
            .op = op,
            .width = op->width,
            .is_fault = true});
}

static void on_block_begin(struct block *block)
{
    struct recording *recording = recording_of(block->warps);
    struct recorder *recorder = recording->recorder;
    if (run_work(block->run)->launch != recording->thread.launch ||
        block->number != recording->thread.block)
        return;
    recording->kernel = block->run->launch->kernel;
    recorder->block = block;
    recorder->warp = &block->warps[recording->thread.thread / 32];
    warp_follow_steps(recorder->warp, GUEST_SLOT);
    recorder->last_active = recording->writers.now;
    recorder->passed = xcalloc(block->run->program->mark_count, sizeof *recorder->passed);
}

static void on_block_end(struct block *block)
{
    struct recording *recording = recording_of(block->warps);
    if (block == recording->recorder->block)
        close_window(recording, true);
}

struct recording *recording_seek(const struct journal *journal, struct thread_id thread,
                                 struct goal goal, const volatile sig_atomic_t *cancel,
                                 struct moment *moment, enum seek_end *end)
{
    static const struct observer observer = {.notes.region = sizeof(struct region_stamps),
                                             .on = {.launch_begin = writers_launch_begin,
                                                    .launch_resume = writers_launch_begin,
                                                    .copy = writers_copy,
                                                    .region_end = writers_forget,
                                                    .block_begin = on_block_begin,
                                                    .block_end = on_block_end,
                                                    .block_free = on_block_end,
                                                    .step = on_step,
                                                    .access = on_access,
                                                    .local_access = on_local_access,
                                                    .collective = on_collective,
                                                    .barrier = on_barrier,
                                                    .barrier_depart = on_barrier_depart,
                                                    .fault = on_fault}};
    struct recording *recording = xcalloc(1, sizeof *recording);
    struct recorder *recorder = recording->recorder = xcalloc(1, sizeof *recorder);

    recorder->goal = goal;
    recording->thread = thread;
    recording->player =
        (struct player){journal, &observer, recording, .marks_source = true, .cancel = cancel};
    bool is_whole = player_play(&recording->player, thread.launch);
    *moment = recorder->found;
    *end = recorder->is_met ? SEEK_MET : SEEK_NOT_MET;
    if (is_whole && moment->recording)
        return recording;
    *end = is_whole ? SEEK_NEVER_RAN : SEEK_CANCELLED;
    recording_free(recording);
    return NULL;
}

void recording_free(struct recording *recording)
{
    if (!recording)
        return;
    player_done(&recording->player);
    forget_arrays(recording);
    for (uint32_t lane = 0; lane < 32; lane++) {
        free(recording->lanes[lane].steps);
        free(recording->lanes[lane].records);
    }
    free(recording->undos);
    free(recording->recorder->passed);
    free(recording->recorder);
    writers_done(&recording->writers);
    free(recording);
}

/* Sets a block up: its shared arrays, its warps and their registers. Making all that is slow, so a
 * `struct block` is made once and started again for each block of the grid. Registers that never
 * change, such as constants, parameters and threadIdx, are filled only once; only blockIdx is
 * filled at each start. */
#include "checker/base/alloc.h"
#include "checker/machine/address.h"
#include "checker/sim/execute.h"

#include <string.h>

static uint64_t parameter_value(const struct run *run, const struct preset *preset)
{
    uint64_t bits = 0;
    unsigned unused = 64 - 8 * preset->width;
    memcpy(&bits, run->launch->kernel->parameters->bytes + preset->bits, preset->width);
    return preset->is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused) : bits;
}

VECTOR_INLINE void fill_register(struct warp *warp, const struct preset *preset, uint64_t value)
{
    uint32_t *narrow = warp_narrow(warp, preset->offset);
    uint64_t *wide = warp_wide(warp, preset->offset);
    if (preset->shape == SHAPE_PREDICATE)
        *narrow = value ? ALL_LANES : 0;
    for (uint32_t lane = 0; preset->shape == SHAPE_32 && lane < 32; lane++)
        narrow[lane] = (uint32_t)value;
    for (uint32_t lane = 0; preset->shape == SHAPE_64 && lane < 32; lane++)
        wide[lane] = value;
}

static void warp_init(struct warp *warp, struct block *block, uint32_t index)
{
    struct run *run = block->run;
    const struct program *program = run->program;
    uint32_t threads = run->threads - index * 32;
    warp->block = block;
    warp->run = run;
    warp->index = index;
    warp->present = threads >= 32 ? ALL_LANES : (1U << threads) - 1;
    warp->registers = block->registers + (size_t)index * program->register_bytes;
    observers_notes_init(&run->sim->observers, NOTES_OF_WARP, warp->notes);
    if (program->routine_count > 1)
        warp->stacks = xcalloc(32, sizeof *warp->stacks);
    local_reserve(&warp->local, program->routines[0].frame_bytes);
    for (size_t i = 0; i < program->preset_count; i++) {
        const struct preset *preset = &program->presets[i];
        if (preset->kind == PRESET_CONSTANT)
            fill_register(warp, preset, preset->bits);
        else if (preset->kind == PRESET_PARAMETER)
            fill_register(warp, preset, parameter_value(run, preset));
        else if (preset->bits < SPECIAL_CTAID)
            for (uint32_t lane = 0; lane < 32; lane++)
                warp_set(warp, preset->offset, preset->shape, lane,
                         special_value(warp, (enum special)preset->bits, lane));
    }
}

static void array_init(struct block *block, uint32_t index)
{
    const struct sim_launch *launch = block->run->launch;
    const struct shared_array *array = &launch->kernel->arrays[index];
    uint64_t size = array->is_dynamic ? launch->shared_bytes : array->size;
    block->arrays[index] = (struct region){
        .address = SHARED_WINDOW + address_in_shared(index, array->offset),
        .size = size,
        .bytes = memset(xmalloc(size), SIM_POISON, size),
        .space = SPACE_SHARED,
        .name = xstrdup(array->name),
        .is_scalar = array->is_scalar,
        .is_dynamic = array->is_dynamic,
        .shared_offset = array->offset,
        .is_reserved = array->is_reserved,
    };
    allocation_announce(block->run->sim, &block->arrays[index]);
}

uint64_t block_bytes(const struct run *run)
{
    /* Each byte of shared memory has notes on whether it was written, by whom and with what. */
    enum { COPIES_OF_SHARED = 5 };
    const struct sim_launch *launch = run->launch;
    uint64_t warp_bytes =
        sizeof(struct warp) + run->program->register_bytes +
        local_growth(&(struct local_memory){0}, run->program->routines[0].frame_bytes);
    return run->warps * warp_bytes +
           COPIES_OF_SHARED * (launch->kernel->info.static_shared_bytes + launch->shared_bytes);
}

struct block *block_new(struct run *run)
{
    struct block *block = xcalloc(1, sizeof *block);
    block->run = run;
    observers_notes_init(&run->sim->observers, NOTES_OF_BLOCK, block->notes);
    block->register_memory = xcalloc((size_t)run->warps * run->program->register_bytes + 64, 1);
    block->registers = block->register_memory + (-(uintptr_t)block->register_memory & 63);
    block->warps = xcalloc(run->warps, sizeof *block->warps);
    for (uint32_t i = 0; i < run->warps; i++)
        warp_init(&block->warps[i], block, i);
    block->array_count = (uint32_t)run->launch->kernel->array_count;
    block->arrays = xcalloc(block->array_count, sizeof *block->arrays);
    for (uint32_t i = 0; i < block->array_count; i++)
        array_init(block, i);
    return block;
}

static void warp_start(struct warp *warp)
{
    const struct routine *kernel = &warp->run->program->routines[0];
    warp->first_thread = warp->block->first_thread + warp->index * 32;
    warp->live = warp->lanes = warp->present;
    warp->position = kernel->entry;
    warp->split_count = warp->crowd_pauses = warp->idle_rounds = warp->quanta = 0;
    warp->has_polled = false;
    warp->step_followers = 0;
    warp->loop_start = UINT32_MAX;
    for (uint32_t lane = 0; warp->stacks && lane < 32; lane++)
        warp->stacks[lane] = (struct call_stack){.words = warp->stacks[lane].words,
                                                 .most = warp->stacks[lane].most,
                                                 .top = kernel->frame_bytes};
}

VECTORISED static void fill_in_every_warp(struct block *block, const struct preset *preset,
                                          uint64_t value)
{
    const struct preset own = *preset;
    for (struct warp *warp = block->warps, *end = warp + block->run->warps; warp < end; warp++)
        fill_register(warp, &own, value);
}

void block_start(struct block *block, uint64_t rank, uint64_t number)
{
    struct run *run = block->run;
    block->rank = rank;
    block->number = number;
    block->first_thread = (uint32_t)number * run->warps * 32;
    run_tick(run);
    block->turns = 0;
    block->repetition = (struct repetition){0};
    memset(block->arrived, 0, sizeof block->arrived);
    for (uint32_t i = 0; i < run->warps; i++)
        warp_start(&block->warps[i]);
    for (size_t i = 0; i < run->program->preset_count; i++) {
        const struct preset *preset = &run->program->presets[i];
        if (preset->kind != PRESET_SPECIAL || preset->bits < SPECIAL_CTAID)
            continue;
        fill_in_every_warp(block, preset,
                           special_value(block->warps, (enum special)preset->bits, 0));
    }
    for (uint32_t i = 0; i < block->array_count; i++)
        if (run->launch->kernel->arrays[i].is_reserved)
            memset(block->arrays[i].bytes, 0, block->arrays[i].size);
    NOTIFY(&run->sim->observers, block_begin, block);
}

void block_poison(struct block *block)
{
    for (uint32_t i = 0; i < block->array_count; i++)
        memset(block->arrays[i].bytes, SIM_POISON, block->arrays[i].size);
    for (struct warp *warp = block->warps; warp < block->warps + block->run->warps; warp++)
        for (uint32_t word = 0; word < warp->local.word_count; word++)
            memset(warp->local.words[word], SIM_POISON, sizeof *warp->local.words);
}

void block_free(struct block *block)
{
    NOTIFY(&block->run->sim->observers, block_free, block);
    observers_notes_done(block->notes);
    for (uint32_t i = 0; i < block->run->warps; i++) {
        struct warp *warp = &block->warps[i];
        for (uint32_t lane = 0; warp->stacks && lane < 32; lane++)
            free(warp->stacks[lane].words);
        free(warp->stacks);
        local_done(&warp->local);
        observers_notes_done(warp->notes);
    }
    for (uint32_t i = 0; i < block->array_count; i++) {
        allocation_withdraw(block->run->sim, &block->arrays[i]);
        free(block->arrays[i].bytes);
        free(block->arrays[i].name);
    }
    free(block->arrays);
    free(block->warps);
    free(block->register_memory);
    free(block);
}

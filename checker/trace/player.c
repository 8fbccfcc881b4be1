/* The simulator hands out addresses in order, so the same calls give the same addresses again. */
#include "checker/trace/player.h"

#include "checker/base/alloc.h"
#include "checker/machine/state.h"
#include "checker/sim/sim.h"

#include <string.h>

static bool keep_going(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks)
{
    const struct player *player = self;
    (void)kernel, (void)blocks_done, (void)blocks;
    return !player->cancel || !*player->cancel;
}

static void allocate(struct player *player, const struct journal_entry *entry)
{
    uint64_t address;
    if (entry->memory == SIM_MEMORY_DEVICE) {
        sim_allocate(player->sim, entry->size, entry->name, 0, &address);
        return;
    }
    void *bytes = memory_pages_new(entry->size);
    *APPEND(player->mappings, player->mapping_count) =
        (struct mapping){bytes, entry->address, entry->size};
    sim_map(player->sim, entry->address, entry->size, bytes, entry->memory, entry->name, 0);
}

static void release(struct player *player, uint64_t address)
{
    sim_release(player->sim, address, 0);
    for (size_t i = player->mapping_count; i-- > 0;) {
        struct mapping *mapping = &player->mappings[i];
        if (mapping->address == address) {
            memory_pages_free(mapping->bytes, mapping->size);
            *mapping = player->mappings[--player->mapping_count];
            return;
        }
    }
}

static void read_back(struct sim *sim, const struct journal_entry *entry)
{
    void *unused = xmalloc(entry->size);
    sim_read(sim, (struct sim_call){.host_address = entry->address}, unused, entry->from,
             entry->size);
    free(unused);
}

static void launch(struct sim *sim, const struct journal_entry *entry)
{
    struct sim_launch launch = {.kernel = sim_kernel_find(sim->modules[entry->module], entry->name),
                                .shared_bytes = entry->shape.shared_bytes,
                                .parameters = entry->bytes,
                                .cooperative = entry->shape.cooperative,
                                .settings = entry->shape.settings};
    memcpy(launch.grid, entry->shape.grid, sizeof launch.grid);
    memcpy(launch.block, entry->shape.block, sizeof launch.block);
    sim_kernel_allow_shared(launch.kernel, entry->shape.shared_bytes);
    sim_launch(sim, &launch);
}

static void play(struct player *player, const struct journal_entry *entry)
{
    struct sim *sim = player->sim;
    const struct sim_call call = {0};
    switch (entry->kind) {
    case ENTRY_MODULE:
        sim_load(sim, &(struct sim_source){entry->bytes, entry->name, entry->toolkit});
        break;
    case ENTRY_SYMBOLS:
        if (entry->size)
            memcpy(sim->modules[entry->module]->addresses, entry->bytes, entry->size);
        break;
    case ENTRY_ALLOCATE:
        allocate(player, entry);
        break;
    case ENTRY_RELEASE:
        release(player, entry->address);
        break;
    case ENTRY_WRITE:
        sim_write(sim, call, entry->address, entry->bytes, entry->size);
        break;
    case ENTRY_FILL:
        sim_fill(sim, call, entry->address, (uint8_t)entry->from, entry->size);
        break;
    case ENTRY_COPY:
        sim_copy(sim, call, entry->address, entry->from, entry->size);
        break;
    case ENTRY_READ:
        read_back(sim, entry);
        break;
    case ENTRY_RESUME:
        sim_resume(sim, entry->from, entry->shape.settings.may_pause, &(bool){false});
        break;
    default:
        launch(sim, entry);
        break;
    }
}

bool player_play(struct player *player, size_t last_launch)
{
    const struct journal *journal = player->journal;
    if (!player->sim)
        player->sim = sim_new(&(struct sim_options){.instruction_limit = journal->instruction_limit,
                                                    .is_budget = journal->is_budget,
                                                    .memory_limit = journal->memory_limit,
                                                    .guest = player->observer,
                                                    .guest_notes = player->notes,
                                                    .skips_checks = true,
                                                    .marks_source = player->marks_source,
                                                    .progress = keep_going,
                                                    .self = player});
    while (player->played < journal->count &&
           (sim_launches(player->sim)->count <= last_launch ||
            sim_is_paused(player->sim, last_launch)) &&
           keep_going(player, NULL, 0, 0))
        play(player, &journal->entries[player->played++]);
    return keep_going(player, NULL, 0, 0);
}

void player_done(struct player *player)
{
    sim_free(player->sim);
    for (size_t i = 0; i < player->mapping_count; i++)
        memory_pages_free(player->mappings[i].bytes, player->mappings[i].size);
    free(player->mappings);
}

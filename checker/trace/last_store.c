/* The answer is taken whenever the place is about to be lost from sight: when it is copied to the
 * host, when its buffer is freed, and at the end. */
#include "checker/trace/last_store.h"

#include "checker/base/alloc.h"
#include "checker/trace/player.h"
#include "checker/trace/writers.h"

#include <string.h>

struct search {
    struct writers writers;
    struct store_question question;
    struct stamp stamp;
    uint64_t bits;
    bool was_seen;
    size_t entries_played; /* when the stamp was taken */
    const struct player *player;
};

static void take_answer(struct search *search, const struct region *region, uint64_t offset)
{
    search->stamp = writers_stamp_at(region, offset);
    uint64_t rest = region->size - offset;
    memcpy(&search->bits, region->bytes + offset,
           rest < sizeof search->bits ? rest : sizeof search->bits);
    search->was_seen = true;
    search->entries_played = search->player->played;
}

static void on_access(const struct warp_access *access)
{
    if (access->op->kind != OP_LOAD && access->region->space == SPACE_GLOBAL)
        writers_access(access);
}

static void on_copy(const struct copy *copy)
{
    struct search *search = copy->sim->notes[GUEST_SLOT];
    uint64_t offset = search->question.address - copy->host_address;
    writers_copy(copy);
    if (search->question.is_on_host && !copy->to && offset < copy->size)
        take_answer(search, copy->from, copy->from_offset + offset);
}

static void on_region_end(struct region *region)
{
    struct search *search = region->sim->notes[GUEST_SLOT];
    uint64_t offset = search->question.address - region->address;
    if (!search->question.is_on_host && offset < region->size)
        take_answer(search, region, offset);
    writers_forget(region);
}

/* Follows the value back through the copies that were made after the launch. */
static uint64_t stored_address(const struct search *search, uint32_t launch)
{
    const struct journal *journal = search->player->journal;
    const struct journal_entry *start = journal_launch(journal, launch);
    uint64_t address = search->question.address;
    bool is_on_host = search->question.is_on_host;
    for (const struct journal_entry *entry = journal->entries + search->entries_played;
         --entry > start;) {
        if (entry->kind == (is_on_host ? ENTRY_READ : ENTRY_COPY) &&
            address - entry->address < entry->size) {
            address += entry->from - entry->address;
            is_on_host = false;
        }
    }
    return address;
}

static struct last_store conclude(struct search *search)
{
    const struct region *region =
        memory_holding(&search->player->sim->memory, search->question.address, 1);
    if (region && !search->question.is_on_host)
        take_answer(search, region, search->question.address - region->address);
    if (!search->stamp.time)
        return (struct last_store){.origin = search->was_seen ? STORE_NONE : STORE_NOT_COPIED,
                                   .bits = search->bits};
    struct writer writer = writers_name(&search->writers, search->stamp);
    return (struct last_store){STORE_BY_KERNEL,
                               writer.launch,
                               writer.thread,
                               writer.block,
                               stored_address(search, writer.launch),
                               xstrdup(writer.file),
                               writer.line,
                               search->bits};
}

/* Host memory that the program has registered is the card's too, so kernels can store to it. */
static bool is_registered(const struct journal *journal, uint64_t address)
{
    for (size_t i = 0; i < journal->count; i++) {
        const struct journal_entry *entry = &journal->entries[i];
        if (entry->kind == ENTRY_ALLOCATE && address - entry->address < entry->size)
            return true;
    }
    return false;
}

struct last_store last_store_find(const struct journal *journal, struct store_question question,
                                  const volatile sig_atomic_t *cancel)
{
    static const struct observer observer = {.notes.region = sizeof(struct region_stamps),
                                             .on = {.launch_begin = writers_launch_begin,
                                                    .launch_resume = writers_launch_begin,
                                                    .access = on_access,
                                                    .copy = on_copy,
                                                    .region_end = on_region_end}};
    struct search search = {.question = question};
    struct player player = {journal, &observer, &search, .cancel = cancel};
    struct last_store store = {.origin = STORE_UNKNOWN};

    if (journal->is_cut_short && question.last_launch >= journal->launch_count)
        return store;
    search.question.is_on_host &= !is_registered(journal, question.address);
    search.player = &player;
    if (player_play(&player, question.last_launch))
        store = conclude(&search);
    player_done(&player);
    writers_done(&search.writers);
    return store;
}

/* The observer that writes a journal. The host changes pinned and managed memory without any call,
 * so that memory is compared with a copy before a launch uses it, and what differs becomes a write.
 */
#include "checker/trace/journal.h"

#include "checker/base/alloc.h"
#include "checker/machine/state.h"
#include "checker/ptx/module.h"
#include "checker/sim/sim.h"

#include <string.h>

enum { COMPARED_BYTES = 64 };

struct scribe {
    struct journal *journal;
    uint64_t bytes;
    bool in_launch;
    /* A write by the host is announced before its data moves, so it is entered at the next event.
     */
    struct copy pending;
    bool *has_symbols; /* by module */
};

/* What the journal has said of mapped memory so far. */
struct mapped_notes {
    unsigned char *bytes;
};

static struct scribe *scribe_of(const struct sim *sim)
{
    return sim->notes[GUEST_SLOT];
}

static unsigned char *known_bytes(const struct region *region)
{
    return ((struct mapped_notes *)region->notes[GUEST_SLOT])->bytes;
}

/* Copies what `entry` and `bytes` point to. */
static void add(struct scribe *scribe, struct journal_entry entry, const void *bytes)
{
    struct journal *journal = scribe->journal;
    scribe->bytes += sizeof entry + (bytes ? entry.size : 0);
    journal->is_cut_short |= scribe->bytes > JOURNAL_MOST_BYTES;
    if (journal->is_cut_short)
        return;
    entry.bytes = bytes ? memcpy(xmalloc(entry.size), bytes, entry.size) : NULL;
    entry.name = xstrdup(entry.name);
    entry.toolkit = xstrdup(entry.toolkit);
    *APPEND(journal->entries, journal->count) = entry;
    journal->launch_count += entry.kind == ENTRY_LAUNCH;
}

static void add_write(struct scribe *scribe, const struct region *region, uint64_t offset,
                      uint64_t size)
{
    const unsigned char *bytes = region->bytes + offset;
    bool is_fill = memcmp(bytes, bytes + 1, size - 1) == 0;
    add(scribe,
        (struct journal_entry){is_fill ? ENTRY_FILL : ENTRY_WRITE, region->address + offset, *bytes,
                               .size = size},
        is_fill ? NULL : bytes);
    if (known_bytes(region))
        memcpy(known_bytes(region) + offset, bytes, size);
}

static void add_pending(struct scribe *scribe)
{
    if (scribe->pending.size)
        add_write(scribe, scribe->pending.to, scribe->pending.to_offset, scribe->pending.size);
    scribe->pending.size = 0;
}

static void add_changes(struct scribe *scribe, const struct region *region, uint64_t offset,
                        uint64_t size)
{
    const unsigned char *known = known_bytes(region);
    for (uint64_t end = offset + size; known && offset < end;) {
        uint64_t stop = offset;
        while (stop < end) {
            uint64_t length = end - stop < COMPARED_BYTES ? end - stop : COMPARED_BYTES;
            if (memcmp(known + stop, region->bytes + stop, length) == 0)
                break;
            stop += length;
        }
        uint64_t next = stop + COMPARED_BYTES;
        /* Bytes that did not change keep the kernel that wrote them. */
        while (offset < stop && known[offset] == region->bytes[offset])
            offset++;
        while (offset < stop && known[stop - 1] == region->bytes[stop - 1])
            stop--;
        if (offset < stop)
            add_write(scribe, region, offset, stop - offset);
        offset = next;
    }
}

static void on_module(const struct sim_module *module, const struct sim_source *source)
{
    struct scribe *scribe = scribe_of(module->sim);
    size_t count = module->sim->module_count;
    add_pending(scribe);
    add(scribe,
        (struct journal_entry){ENTRY_MODULE, .size = strlen(source->ptx) + 1,
                               .name = (char *)source->path, .toolkit = (char *)source->toolkit},
        source->ptx);
    scribe->has_symbols = xrealloc(scribe->has_symbols, count, sizeof(bool));
    scribe->has_symbols[count - 1] = false;
}

/* Loading and launching make the other regions again by themselves. */
static bool is_the_hosts(const struct scribe *scribe, const struct region *region)
{
    return !scribe->in_launch && region->space == SPACE_GLOBAL &&
           region->memory != SIM_MEMORY_SYMBOL;
}

static void on_region_begin(struct region *region)
{
    struct scribe *scribe = scribe_of(region->sim);
    if (!is_the_hosts(scribe, region))
        return;
    add_pending(scribe);
    add(scribe,
        (struct journal_entry){ENTRY_ALLOCATE, region->address, .size = region->size,
                               .name = region->name, .memory = region->memory},
        NULL);
    if (region_is_mapped(region))
        ((struct mapped_notes *)region->notes[GUEST_SLOT])->bytes = memory_pages_new(region->size);
}

static void on_region_end(struct region *region)
{
    struct scribe *scribe = scribe_of(region->sim);
    /* The host may have unmapped its own memory by now. */
    if (scribe->pending.to == region && region_is_mapped(region))
        scribe->pending.size = 0;
    add_pending(scribe);
    if (is_the_hosts(scribe, region))
        add(scribe, (struct journal_entry){ENTRY_RELEASE, .address = region->address}, NULL);
    if (known_bytes(region))
        memory_pages_free(known_bytes(region), region->size);
}

static void on_copy(const struct copy *copy)
{
    struct scribe *scribe = scribe_of(copy->sim);
    const struct region *from = copy->from, *to = copy->to;
    add_pending(scribe);
    if (!from) {
        scribe->pending = *copy;
        return;
    }
    add_changes(scribe, from, copy->from_offset, copy->size);
    add(scribe,
        (struct journal_entry){to ? ENTRY_COPY : ENTRY_READ,
                               to ? to->address + copy->to_offset : copy->host_address,
                               from->address + copy->from_offset, .size = copy->size},
        NULL);
    if (to && known_bytes(to))
        memcpy(known_bytes(to) + copy->to_offset, from->bytes + copy->from_offset, copy->size);
}

static void add_all_changes(const struct sim *sim)
{
    struct scribe *scribe = scribe_of(sim);
    add_pending(scribe);
    for (size_t i = 0; i < sim->memory.mapped_count; i++)
        if (!sim->memory.mapped[i]->freed)
            add_changes(scribe, sim->memory.mapped[i], 0, sim->memory.mapped[i]->size);
}

static void entry_done(struct journal_entry *entry)
{
    free(entry->bytes);
    free(entry->name);
    free(entry->toolkit);
}

/* The host made these changes before the launch, so they go before it in the journal too. */
static void on_mapped_use(struct run *run, struct region *region)
{
    struct scribe *scribe = scribe_of(run->sim);
    struct journal *journal = scribe->journal;
    add_pending(scribe);
    if (!scribe->in_launch || journal->is_cut_short) {
        add_changes(scribe, region, 0, region->size);
        return;
    }
    struct journal_entry launch = journal->entries[--journal->count];
    add_changes(scribe, region, 0, region->size);
    if (journal->is_cut_short) {
        journal->launch_count -= launch.kind == ENTRY_LAUNCH;
        entry_done(&launch);
    } else {
        *APPEND(journal->entries, journal->count) = launch;
    }
}

static void on_launch_begin(struct run *run)
{
    struct sim *sim = run->sim;
    struct scribe *scribe = scribe_of(sim);
    const struct sim_launch *launch = run->launch;
    const struct sim_module *module = launch->kernel->module;
    struct journal_entry entry = {ENTRY_LAUNCH, .size = launch->kernel->info.parameter_bytes,
                                  .name = (char *)launch->kernel->info.symbol};

    add_pending(scribe);
    while (sim->modules[entry.module] != module)
        entry.module++;
    /* A __managed__ variable has moved since the module was loaded. */
    if (!scribe->has_symbols[entry.module])
        add(scribe,
            (struct journal_entry){ENTRY_SYMBOLS, .module = entry.module,
                                   .size = module->ptx->variable_count * sizeof(uint64_t)},
            module->addresses);
    scribe->has_symbols[entry.module] = true;
    entry.shape.shared_bytes = (uint32_t)launch->shared_bytes;
    entry.shape.settings = launch->settings;
    entry.shape.cooperative = launch->cooperative;
    memcpy(entry.shape.grid, launch->grid, sizeof launch->grid);
    memcpy(entry.shape.block, launch->block, sizeof launch->block);
    add(scribe, entry, launch->kernel->parameters->bytes);
    scribe->in_launch = true;
}

/* A launch that is stuck does nothing until something has changed, so that needs no entry. */
static void on_launch_resume(struct run *run)
{
    struct scribe *scribe = scribe_of(run->sim);
    const struct journal *journal = scribe->journal;
    struct journal_entry entry = {ENTRY_RESUME, .from = run_work(run)->launch,
                                  .shape.settings = run->launch->settings};
    if (run->status == SIM_OK)
        add_all_changes(run->sim);
    const struct journal_entry *last =
        journal->count ? &journal->entries[journal->count - 1] : NULL;
    bool is_repeat = last && last->kind == ENTRY_RESUME && last->from == entry.from &&
                     run->is_stuck && entry.shape.settings.may_pause;
    if (run->status == SIM_OK && !is_repeat)
        add(scribe, entry, NULL);
    scribe->in_launch = true;
}

static void on_launch_end(struct run *run)
{
    scribe_of(run->sim)->in_launch = false;
    for (size_t i = 0; i < run->mapped_count; i++)
        if (!run->mapped[i]->freed)
            memcpy(known_bytes(run->mapped[i]), run->mapped[i]->bytes, run->mapped[i]->size);
}

static void on_sim_end(struct sim *sim)
{
    free(scribe_of(sim)->has_symbols);
    free(scribe_of(sim));
}

void journal_attach(struct journal *journal, struct sim_options *options)
{
    static const struct observer observer = {.ignores_blocks = true,
                                             .notes.region = sizeof(struct mapped_notes),
                                             .on = {.module = on_module,
                                                    .region_begin = on_region_begin,
                                                    .region_end = on_region_end,
                                                    .copy = on_copy,
                                                    .mapped_use = on_mapped_use,
                                                    .launch_begin = on_launch_begin,
                                                    .launch_end = on_launch_end,
                                                    .launch_pause = on_launch_end,
                                                    .launch_resume = on_launch_resume,
                                                    .sim_end = on_sim_end}};
    struct scribe *scribe = xcalloc(1, sizeof *scribe);
    scribe->journal = journal;
    journal->instruction_limit = options->instruction_limit;
    journal->is_budget = options->is_budget;
    journal->memory_limit = options->memory_limit;
    options->guest = &observer;
    options->guest_notes = scribe;
}

static void pack_entry(struct packet *packet, struct journal_entry *entry)
{
    PACKET_FIELD(packet, entry->kind);
    PACKET_FIELD(packet, entry->address);
    PACKET_FIELD(packet, entry->from);
    PACKET_FIELD(packet, entry->size);
    PACKET_FIELD(packet, entry->memory);
    PACKET_FIELD(packet, entry->module);
    PACKET_FIELD(packet, entry->shape);
    packet_owned_string(packet, &entry->name);
    packet_owned_string(packet, &entry->toolkit);
    packet_owned_block(packet, &entry->bytes, entry->size);
    packet_require(packet, (unsigned)entry->kind < ENTRY_KIND_COUNT);
}

void journal_pack(struct packet *packet, struct journal *journal)
{
    size_t count = journal->count;
    PACKET_FIELD(packet, journal->instruction_limit);
    PACKET_FIELD(packet, journal->is_budget);
    PACKET_FIELD(packet, journal->memory_limit);
    packet_flag(packet, &journal->is_cut_short);
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++) {
        struct journal_entry *entry =
            packet->reading ? APPEND(journal->entries, journal->count) : &journal->entries[i];
        pack_entry(packet, entry);
        journal->launch_count += packet->reading && entry->kind == ENTRY_LAUNCH;
    }
}

void journal_done(struct journal *journal)
{
    for (size_t i = 0; i < journal->count; i++)
        entry_done(&journal->entries[i]);
    free(journal->entries);
    *journal = (struct journal){0};
}

const struct journal_entry *journal_launch(const struct journal *journal, size_t number)
{
    for (size_t i = 0; i < journal->count; i++)
        if (journal->entries[i].kind == ENTRY_LAUNCH && number-- == 0)
            return &journal->entries[i];
    return NULL;
}

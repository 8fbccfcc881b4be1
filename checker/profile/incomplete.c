/* A sampled launch leaves most of its output unwritten. Whoever reads that output gets wrong
 * values, and may then fail an assertion or index out of bounds. So we follow incomplete data from
 * buffer to buffer, and keep only the findings of launches that read none. */
#include "checker/profile/incomplete.h"

#include "checker/base/alloc.h"
#include "checker/machine/access.h"
#include "checker/profile/sample.h"

#include <stdlib.h>

/* Checking an access whose lanes lie apart takes as long as this many instructions. */
enum { SCATTERED_ACCESS_WORK = 96, ACCESS_WORK = 4 };

struct region_notes {
    bool is_incomplete;
    uint32_t written_in; /* the start of the latest launch that wrote it */
};

struct launch_notes {
    struct sample sample;
    bool reads_incomplete;
    struct region **written;
    size_t written_count;
};

/* `kept_kinds` has a bit for each kind of finding that stays all the same. */
static void drop_untrusted(const struct incomplete *incomplete, struct sim *sim,
                           unsigned kept_kinds)
{
    struct finding_list *findings = &sim->findings;
    struct finding_list doubtful = {0};
    for (size_t i = incomplete->trusted; i < findings->count; i++)
        *APPEND(doubtful.items, doubtful.count) = findings->items[i];
    findings->count -= doubtful.count;
    finding_list_drop(&doubtful, ~kept_kinds);
    finding_list_merge(findings, &doubtful, NULL);
}

void incomplete_drop_host_findings(struct incomplete *incomplete, struct sim *sim)
{
    /* Copying an incomplete buffer is itself reported as a read of unwritten memory. */
    if (incomplete->has_sampled)
        drop_untrusted(incomplete, sim,
                       incomplete->has_reached_host ? 0 : ~(1U << FINDING_UNINITIALIZED));
    incomplete->trusted = sim->findings.count;
}

static void reach_host(struct sim *sim)
{
    struct incomplete *incomplete = sim->notes[GUEST_SLOT];
    incomplete_drop_host_findings(incomplete, sim);
    incomplete->has_reached_host = true;
}

static void follow_copy(const struct copy *copy)
{
    const struct incomplete *incomplete = copy->sim->notes[GUEST_SLOT];
    const struct region_notes *from = copy->from ? copy->from->notes[GUEST_SLOT] : NULL;
    bool is_incomplete = from ? from->is_incomplete : incomplete->has_reached_host;
    if (copy->to) {
        struct region_notes *to = copy->to->notes[GUEST_SLOT];
        to->is_incomplete =
            is_incomplete || (to->is_incomplete && copy->whole_size < copy->to->size);
    }
    if (is_incomplete && (!copy->to || region_is_mapped(copy->to)))
        reach_host(copy->sim);
}

static void follow_access(const struct warp_access *access)
{
    struct run *run = access->warp->run;
    struct launch_notes *launch = run->notes[GUEST_SLOT];
    launch->sample.extra_work += ACCESS_WORK;
    if (access->region->space == SPACE_SHARED || access->region->space == SPACE_PARAMETERS)
        return;
    launch->sample.extra_work += access->highest - access->lowest < 512 ? 0 : SCATTERED_ACCESS_WORK;
    struct region_notes *region = access->region->notes[GUEST_SLOT];
    /* An atomic on unwritten memory is a finding too, even if its result is not used. */
    launch->reads_incomplete |= region->is_incomplete && access->op->kind != OP_STORE;
    if (access->op->kind != OP_LOAD && region->written_in != run->start) {
        region->written_in = run->start;
        *APPEND(launch->written, launch->written_count) = access->region;
    }
}

static void begin_launch(struct run *run)
{
    incomplete_drop_host_findings(run->sim->notes[GUEST_SLOT], run->sim);
}

static void end_block(struct block *block)
{
    ((struct launch_notes *)block->run->notes[GUEST_SLOT])->sample.finished++;
}

static void end_launch(struct run *run)
{
    struct incomplete *incomplete = run->sim->notes[GUEST_SLOT];
    struct launch_notes *launch = run->notes[GUEST_SLOT];
    /* The host may have worked out the arguments from what it read. */
    bool is_doubtful = launch->reads_incomplete || incomplete->has_reached_host;
    if (is_doubtful)
        drop_untrusted(incomplete, run->sim, 0);
    incomplete->trusted = run->sim->findings.count;
    incomplete->has_sampled |= run->record->is_sampled;
    /* After a launch that stopped, every call of the host fails. */
    incomplete->has_reached_host |= is_doubtful && run->status != SIM_OK;
    for (size_t i = 0; i < launch->written_count; i++) {
        struct region *region = launch->written[i];
        if (region->freed || !(is_doubtful || run->record->is_sampled))
            continue;
        ((struct region_notes *)region->notes[GUEST_SLOT])->is_incomplete = true;
        incomplete->has_reached_host |= region_is_mapped(region);
    }
    free(launch->written);
}

const struct observer incomplete_observer = {
    .notes = {.region = sizeof(struct region_notes), .launch = sizeof(struct launch_notes)},
    .on = {.copy = follow_copy,
           .launch_begin = begin_launch,
           .access = follow_access,
           .block_end = end_block,
           .launch_end = end_launch},
};

/* The causes that lie in how the host set up a launch: its copies, its waits and its shape. */
#include "checker/analysis/causes.h"

#include "checker/analysis/definedness.h"

#include <string.h>

void cause_of_unwritten(struct facts *facts, const char *wording, const struct region *region,
                        uint64_t offset)
{
    const struct definedness *notes = definedness_of(region);
    struct facts *cause = NULL;
    if (region->pitch && offset % region->pitch >= region->row_bytes) {
        cause = cause_add(facts, wording, "sim.cause.padding");
    } else if (notes->flat_copy_line) {
        cause = cause_add(facts, wording, "sim.cause.flat-copy");
        facts_add_number(cause, FACT_AT, notes->flat_copy_line);
    } else if (notes->unwritten_upload_line) {
        facts_add_number(cause_add(facts, wording, "sim.cause.upload"), FACT_AT,
                         notes->unwritten_upload_line);
    }
    facts_add_number(cause, FACT_BYTES, region->pitch);
    facts_add_number(cause, FACT_WIDTH, region->row_bytes);
}

void cause_of_unordered(struct facts *facts, const char *wording, const struct timeline *timeline,
                        const struct work *earlier, const struct work *later)
{
    const struct stream *first = &timeline->streams[earlier->stream];
    const struct stream *second = &timeline->streams[later->stream];
    const struct sim_wait *wait =
        second->latest_wait.line ? &second->latest_wait : &first->latest_wait;
    if (wait->line && !wait->was_recorded) {
        facts_add_number(cause_add(facts, wording, "sim.cause.early-wait"), FACT_AT, wait->line);
    } else if (second->latest_wait.record_line && wait->record_stream == earlier->stream) {
        struct facts *cause = cause_add(facts, wording, "sim.cause.early-record");
        facts_add_number(cause, FACT_AT, wait->line);
        facts_add_number(cause, FACT_OTHER_LINE, wait->record_line);
    } else if (!earlier->stream && !second->blocking && earlier->line) {
        facts_add_number(cause_add(facts, wording, "sim.cause.non-blocking"), FACT_AT,
                         earlier->line);
    }
}

/* The header of the library function that the user's code called to get to a site, or "". */
static const char *header_called(const struct program *program, const struct site *site)
{
    const char *header = "";
    for (;;) {
        for (const struct location *at = site->location; at; at = at->inlined_at) {
            if (owner_is_user(at->owner))
                return header;
            header = at->file ? at->file : "";
        }
        uint32_t call = site->inlining ? program->inlinings[site->inlining].call_site : 0;
        if (!call)
            return header;
        site = &program->sites[call];
    }
}

void cause_of_race_in_cub(struct facts *facts, const struct run *run, const struct region *region,
                          const struct site *const sites[2], const uint32_t threads[2])
{
    const uint32_t *block = run->launch->block;
    const char *header = header_called(run->program, sites[1]);
    bool is_of_warp = strstr(header, "/cub/warp/");
    if (!is_of_warp && !strstr(header, "/cub/block/"))
        return;
    uint32_t first = threads[0] % (run->warps * 32), second = threads[1] % (run->warps * 32);
    bool is_same_call = sites[0]->line == sites[1]->line;
    bool both_write = strcmp(facts_phrase_key(facts_phrase(facts, FACT_FIRST)),
                             facts_phrase_key(facts_phrase(facts, FACT_SECOND))) == 0;
    const char *key = is_same_call ? "sim.cause.cub-size" : "sim.cause.cub-reuse";
    if (region->space != SPACE_SHARED)
        key = "sim.cause.cub-global";
    else if (is_of_warp && first / 32 != second / 32)
        key = "sim.cause.cub-warps";
    else if (is_same_call && both_write && block[0] != run->threads)
        key = "sim.cause.cub-shape";
    struct facts *cause = cause_add(facts, "sim.race.in-cub", key);
    facts_add_number(cause, FACT_THREADS, run->threads);
    facts_add_number(cause, FACT_BLOCK_WIDTH, block[0]);
}

/* If the first block is still there, none has finished. That is how a barrier across the grid
 * fails. After a lock that is never released, its holder has finished. */
void cause_of_waiting(struct facts *facts, const struct block *block)
{
    const struct sim_launch *launch = block->run->launch;
    uint64_t blocks = extent_volume(launch->grid);
    if (block->rank || !block->has_read_global || blocks <= launch_most_resident(launch))
        return;
    struct facts *cause = cause_add(facts, "sim.hang.for-blocks", "sim.cause.too-many-blocks");
    facts_add_number(cause, FACT_BLOCKS, (int64_t)blocks);
    facts_add_number(cause, FACT_LIMIT, launch_most_resident(launch));
}

/* Puts threads, blocks and places in memory into a finding's facts. */
#include "checker/analysis/describe.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/text.h"

#include <stdio.h>
#include <string.h>

static void add_coordinates(struct facts *facts, struct text_fact name, uint64_t number,
                            const uint32_t extent[3])
{
    char text[48];
    unsigned x = (unsigned)(number % extent[0]);
    unsigned y = (unsigned)(number / extent[0] % extent[1]);
    unsigned z = (unsigned)(number / extent[0] / extent[1]);
    if (extent[2] > 1)
        snprintf(text, sizeof text, "(%u,%u,%u)", x, y, z);
    else if (extent[1] > 1)
        snprintf(text, sizeof text, "(%u,%u)", x, y);
    else
        snprintf(text, sizeof text, "%u", x);
    facts_add_text(facts, name, text);
}

void describe_thread(struct facts *facts, struct phrase_fact name, const struct work *work,
                     uint32_t thread)
{
    uint32_t per_block = (work->block[0] * work->block[1] * work->block[2] + 31) & ~31U;
    struct facts *phrase = facts_add_phrase(facts, name, "sim.thread");
    add_coordinates(phrase, FACT_THREAD_INDEX, thread % per_block, work->block);
    add_coordinates(phrase, FACT_BLOCK, thread / per_block, work->grid);
}

void describe_lane(struct facts *facts, struct phrase_fact name, const struct warp *warp,
                   uint32_t lane)
{
    describe_thread(facts, name, run_work(warp->run), warp->first_thread + lane);
}

void describe_block(struct facts *facts, const struct block *block)
{
    add_coordinates(facts, FACT_BLOCK, block->number, block->run->launch->grid);
}

void describe_name(struct facts *facts, const struct region *region)
{
    if (region->name && !facts_text(facts, FACT_NAME, NULL))
        facts_add_text(facts, FACT_NAME, region->name);
}

void describe_region(struct facts *facts, struct phrase_fact name, const struct region *region)
{
    const char *key = region->line ? "sim.region.allocated" : "sim.region.unknown";
    struct facts *phrase = facts_add_phrase(facts, name, region->name ? "sim.region.named" : key);
    facts_add_number(phrase, FACT_ALLOCATED, region->line);
    describe_name(phrase, region);
    describe_name(facts, region);
}

void describe_element(struct facts *facts, struct phrase_fact name, const struct region *region,
                      int64_t element)
{
    if (region->is_scalar && element == 0) {
        describe_region(facts, name, region);
        return;
    }
    struct facts *phrase = facts_add_phrase(facts, name, "sim.element");
    facts_add_number(phrase, FACT_ELEMENT_INDEX, element);
    describe_region(phrase, FACT_REGION, region);
    describe_name(facts, region);
}

void describe_lanes(struct facts *facts, struct text_fact name, uint32_t lanes)
{
    struct text text = {0};
    while (lanes) {
        uint32_t first = first_lane(lanes);
        uint32_t last = first;
        while (last < 31 && lanes >> (last + 1) & 1)
            last++;
        text_addf(&text, "%s%u", text.length ? ", " : "", first);
        if (last > first)
            text_addf(&text, "-%u", last);
        lanes &= ~(ALL_LANES >> (31 - last));
    }
    facts_add_text(facts, name, text_string(&text));
    text_done(&text);
}

unsigned describe_line(const struct work *work, const struct site *site)
{
    return site->line ? site->line : work->line;
}

/* The innermost line of the user's that leads to a site, through the calls that we inlined too. */
static const struct location *innermost_of_user(const struct program *program,
                                                const struct site *site)
{
    for (;;) {
        for (const struct location *at = site->location; at; at = at->inlined_at)
            if (owner_is_user(at->owner))
                return at;
        uint32_t call = site->inlining ? program->inlinings[site->inlining].call_site : 0;
        if (!call)
            return NULL;
        site = &program->sites[call];
    }
}

struct facts *describe_header(struct facts *facts, struct phrase_fact name, const char *key,
                              const struct program *program, const struct site *site)
{
    const struct location *location = site->file ? NULL : innermost_of_user(program, site);
    if (!facts || !location || location->owner != OWNER_USER)
        return NULL;
    struct facts *header = facts_add_phrase(facts, name, key);
    facts_add_text(header, FACT_FILE, path_name(location->file));
    facts_add_number(header, FACT_AT, location->line);
    return header;
}

char *describe_line_elsewhere(const struct site *site, const struct program *other_program,
                              const struct site *other)
{
    bool is_same_file = site->file && other->file ? strcmp(site->file, other->file) == 0
                                                  : site->file == other->file;
    const char *file = other->file;
    for (const struct site *at = other; !file && at;) {
        const struct location *blamed = location_to_blame(at->location);
        uint32_t call = other_program->inlinings[at->inlining].call_site;
        file = blamed && blamed->owner == OWNER_UNDER_TEST ? blamed->file : NULL;
        at = call ? &other_program->sites[call] : NULL;
    }
    if (is_same_file || !other->line || !file)
        return NULL;
    return xasprintf("%u (%s)", other->line, path_name(file));
}

void describe_launch(struct facts *facts, const struct run *run)
{
    facts_add_text(facts, FACT_KERNEL, run->record->kernel);
    facts_add_number(facts, FACT_LAUNCH, run_work(run)->launch);
    facts_add_number(facts, FACT_CLOCK, run->sim->timeline.now - run->start);
}

struct finding *describe_finding(struct run *run, enum finding_kind kind, enum severity severity,
                                 const char *code, const struct op *op, unsigned other_line,
                                 uint64_t count)
{
    /* The model of the source is for one thread only, and the launch will run again anyway. */
    if (run->sim->is_helper) {
        run_needs_order(run);
        return NULL;
    }
    const struct site *site = run_site(run, op);
    struct finding *finding = finding_add(&run->sim->findings, kind, severity, code, site->file,
                                          describe_line(run_work(run), site), other_line, count);
    if (!finding)
        return NULL;
    describe_launch(finding->facts, run);
    describe_header(finding->facts, FACT_HEADER, "sim.header", run->program, site);
    return finding;
}

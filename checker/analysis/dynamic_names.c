/* All `extern __shared__` arrays begin at one address, so two of them are two names for one buffer.
 * That can be deliberate: a kernel may use one name after it has finished with the other, or read
 * through one what it wrote through the other. The mistake is this order:
 *
 *     keys[t] = ...;   values[t] = ...;   ... = keys[t];
 *
 * The last read expects the first store, and gets the second. */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/base/alloc.h"
#include "checker/source/model.h"

#include <stdlib.h>
#include <string.h>

struct byte_history {
    const struct op *latest;
    const struct op *overwritten; /* the latest store through another name, or NULL */
};

/* The notes on the dynamic shared array. */
struct named_stores {
    struct byte_history *bytes;
};

static const struct ptx_variable *name_of(const struct run *run, const struct op *op)
{
    return op ? run_site(run, op)->dynamic_name : NULL;
}

static bool has_name(const struct program *program, const struct op *op)
{
    return program->has_two_dynamic_names && program->sites[op->site].dynamic_name;
}

static void add_name(struct facts *facts, struct text_fact fact, const struct run *run,
                     const struct op *op)
{
    const struct ptx_variable *symbol = name_of(run, op);
    const struct variable *variable =
        source_variable_of(run->launch->kernel->module->source, symbol);
    facts_add_text(facts, fact, variable ? variable->name : symbol->name);
}

static void report(const struct warp_access *access, uint32_t lane, struct byte_history history)
{
    struct run *run = access->warp->run;
    struct finding *finding =
        describe_finding(run, FINDING_OUT_OF_BOUNDS, SEVERITY_WARNING, "sim.bounds.two-names",
                         history.latest, run_site(run, history.overwritten)->line, 1);
    if (!finding)
        return;
    describe_lane(finding->facts, FACT_THREAD, access->warp, lane);
    add_name(finding->facts, FACT_NAME, run, access->op);
    add_name(finding->facts, FACT_OTHER_NAME, run, history.latest);
    facts_add_number(finding->facts, FACT_READ_LINE, run_site(run, access->op)->line);
}

static void on_access(const struct warp_access *access)
{
    const struct run *run = access->warp->run;
    const struct op *op = access->op;
    struct named_stores *stores = access->region->notes[CHECK_DYNAMIC_NAMES];
    if (!access->region->is_dynamic)
        return;
    if (!stores->bytes)
        stores->bytes = xcalloc(access->region->size, sizeof *stores->bytes);
    EACH_LANE (lane, access->lanes) {
        struct byte_history *history = &stores->bytes[access->offsets[lane]];
        if (op->kind != OP_STORE && name_of(run, history->overwritten) == name_of(run, op))
            report(access, lane, *history);
        for (uint32_t i = 0; op->kind != OP_LOAD && i < access->width; i++) {
            if (name_of(run, history[i].latest) != name_of(run, op))
                history[i].overwritten = history[i].latest;
            history[i].latest = op;
        }
    }
}

static void begin_block(struct block *block)
{
    for (uint32_t i = 0; block->run->program->has_two_dynamic_names && i < block->array_count;
         i++) {
        struct named_stores *stores = block->arrays[i].notes[CHECK_DYNAMIC_NAMES];
        if (stores->bytes)
            memset(stores->bytes, 0, block->arrays[i].size * sizeof *stores->bytes);
    }
}

static void end_region(struct region *region)
{
    struct named_stores *stores = region->notes[CHECK_DYNAMIC_NAMES];
    free(stores->bytes);
}

const struct observer dynamic_names_observer = {
    .notes.region = sizeof(struct named_stores),
    .on = {.region_end = end_region, .block_begin = begin_block, .chosen_access = on_access},
    .chooses = has_name,
};

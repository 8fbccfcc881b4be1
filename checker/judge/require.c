/* Judges `require` from the launch records. */
#include "checker/judge/require.h"

#include "checker/base/alloc.h"
#include "checker/base/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* By bit of enum launch_use. */
static const struct {
    const char *lacking, *forbidden;
} feature_codes[LAUNCH_USE_COUNT] = {
    {"require.lacks-atomic", "require.forbids-atomic"},
    {"require.lacks-atomic-cas", "require.forbids-atomic-cas"},
    {"require.lacks-shared", "require.forbids-shared"},
    {"require.lacks-dynamic-shared", "require.forbids-dynamic-shared"},
    {"require.lacks-barrier", "require.forbids-barrier"},
    {"require.lacks-shuffle", "require.forbids-shuffle"},
    {"require.lacks-vote", "require.forbids-vote"},
    {"require.lacks-fence", "require.forbids-fence"},
    {"require.lacks-syncwarp", "require.forbids-syncwarp"},
    {"require.lacks-constant", "require.forbids-constant"},
    {"require.lacks-local", "require.forbids-local"},
    {"require.lacks-shared-atomic", "require.forbids-shared-atomic"},
    {"require.lacks-global-atomic", "require.forbids-global-atomic"},
    {"require.lacks-shared-exchange", "require.forbids-shared-exchange"},
};

/* In the order of cost_fields. */
static const char *const cost_codes[COST_FIELD_COUNT] = {
    "require.shared-wavefronts", "require.bank-conflicts", "require.global-sectors",
    "require.global-loads",      "require.global-atomics", "require.shared-atomics",
    "require.atomic-collisions"};

unsigned require_features_shown(const struct launch_list *launches)
{
    unsigned shown = 0;
    for (size_t i = 0; i < launches->count; i++)
        shown |= launches->items[i].uses;
    return shown;
}

static struct facts *add_broken(struct finding_list *findings, const char *code, unsigned line)
{
    struct finding *finding =
        finding_add(findings, FINDING_REQUIREMENT, SEVERITY_ERROR, code, NULL, line, 0, 1);
    return finding ? finding->facts : NULL;
}

static void add_bound(struct facts *facts, uint64_t count, uint64_t limit)
{
    if (!facts)
        return;
    facts_add_number(facts, FACT_COUNT, (int64_t)count);
    facts_add_number(facts, FACT_LIMIT, (int64_t)limit);
}

/* Over all launches; of equals, the first in the file. 0 when no line has any. */
static unsigned costliest_line(const struct launch_list *launches, size_t field)
{
    struct table totals = {0};
    unsigned costliest = 0;
    uint64_t highest = 0;
    for (size_t i = 0; i < launches->count; i++) {
        for (size_t j = 0; j < launches->items[i].line_count; j++) {
            const struct line_cost *cost = &launches->items[i].lines[j];
            if (!cost->line)
                continue;
            uint64_t total = *table_slot(&totals, cost->line) += costs_get(&cost->costs, field);
            if (total > highest || (total == highest && cost->line < costliest)) {
                highest = total;
                costliest = cost->line;
            }
        }
    }
    table_done(&totals);
    return costliest;
}

static unsigned costliest_line_by(const struct launch_list *launches, size_t offset)
{
    size_t field = 0;
    while (cost_fields[field].offset != offset)
        field++;
    return costliest_line(launches, field);
}

/* Only features that have a counter can be traced to a line. */
static unsigned line_of_feature(const struct launch_list *launches, unsigned feature)
{
    unsigned line = 0;
    if (feature & (USE_ATOMIC | USE_GLOBAL_ATOMIC))
        line = costliest_line_by(launches, offsetof(struct costs, global_atomics));
    if (!line && (feature & (USE_ATOMIC | USE_SHARED_ATOMIC)))
        line = costliest_line_by(launches, offsetof(struct costs, shared_atomics));
    if (feature & USE_SHARED)
        line = costliest_line_by(launches, offsetof(struct costs, shared_wavefronts));
    return line;
}

static void check_features(const struct requirements *rules, const struct launch_list *launches,
                           unsigned shown, struct finding_list *findings)
{
    unsigned lacking = rules->uses & ~shown;
    unsigned forbidden = rules->forbids & require_features_shown(launches);
    for (unsigned bit = 0; bit < LAUNCH_USE_COUNT; bit++) {
        if (lacking & (1U << bit))
            add_broken(findings, feature_codes[bit].lacking, 0);
        if (forbidden & (1U << bit))
            add_broken(findings, feature_codes[bit].forbidden,
                       line_of_feature(launches, 1U << bit));
    }
}

/* Bounds that hold for each launch by itself. */
static void check_launch(const struct requirements *rules, const struct launch_record *launch,
                         bool printing_is_free, struct finding_list *findings)
{
    const struct {
        const char *code;
        uint64_t count, limit;
    } bounds[] = {
        {"require.static-shared-bytes", launch->static_shared_bytes,
         rules->most_static_shared_bytes},
        {"require.dynamic-shared-bytes", launch->dynamic_shared_bytes,
         rules->most_dynamic_shared_bytes},
        {"require.thread-loads",
         printing_is_free ? launch->unprinted_thread_loads : launch->thread_loads,
         rules->most_thread_loads},
        {"require.thread-stores", launch->thread_stores, rules->most_thread_stores},
    };
    for (size_t i = 0; i < COUNT(bounds); i++) {
        if (bounds[i].count > bounds[i].limit)
            add_bound(add_broken(findings, bounds[i].code, 0), bounds[i].count, bounds[i].limit);
    }
}

void require_check(const struct requirements *rules, const struct test_case *test,
                   const struct launch_list *launches, unsigned shown,
                   struct finding_list *findings)
{
    struct costs total = {0}, printing = {0};
    bool printing_is_free = !test->printed;
    uint64_t working = 0;
    for (size_t i = 0; i < launches->count; i++) {
        const struct launch_record *launch = &launches->items[i];
        costs_add(&total, &launch->costs);
        if (printing_is_free)
            costs_add(&printing, &launch->printing_costs);
        working += launch->working_threads;
    }
    check_features(rules, launches, shown, findings);
    /* Backwards: where two rules blame one line, the narrower counter is the better lesson. */
    for (size_t field = COST_FIELD_COUNT; field-- > 0;) {
        uint64_t cost = costs_get(&total, field) - costs_get(&printing, field);
        uint64_t most = costs_get(&rules->most, field);
        if (cost > most)
            add_bound(add_broken(findings, cost_codes[field], costliest_line(launches, field)),
                      cost, most);
    }
    if (working < rules->fewest_working_threads)
        add_bound(add_broken(findings, "require.working-threads", 0), working,
                  rules->fewest_working_threads);
    for (size_t i = 0; i < launches->count; i++)
        check_launch(rules, &launches->items[i], printing_is_free, findings);
}

/* The factor by which a bound was missed, from either side; 1 for a rule without one. */
static double miss_factor(const struct finding *finding)
{
    double count = (double)facts_number(finding->facts, FACT_COUNT, 0) + 1;
    double limit = (double)facts_number(finding->facts, FACT_LIMIT, 0) + 1;
    return fmax(count / limit, limit / count);
}

void require_keep_worst(struct finding_list *known, const struct finding_list *found,
                        const char *case_name)
{
    for (size_t i = 0; i < known->count; i++) {
        struct finding *told = &known->items[i];
        for (size_t j = 0; told->kind == FINDING_REQUIREMENT && j < found->count; j++) {
            const struct finding *other = &found->items[j];
            if (other->line != told->line || strcmp(other->code, told->code) != 0 ||
                miss_factor(other) <= miss_factor(told))
                continue;
            facts_free(told->facts);
            free(told->case_name);
            told->facts = facts_copy(other->facts);
            told->case_name = xstrdup(case_name);
        }
    }
}

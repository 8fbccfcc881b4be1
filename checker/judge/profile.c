/* The checks need unoptimised code, in which every access of the source is still there. Time
 * depends on the optimised code. So a profile is two runs, whose results are put together. */
#include "checker/judge/profile.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/one_case.h"
#include "checker/judge/timing/plan.h"

#include <stdlib.h>
#include <string.h>

static bool load_card(const char *card, const char *source_path, struct profiling *profiling,
                      struct report *report)
{
    char *error = card_data_load(card, &profiling->card);
    if (error)
        *report = (struct report){
            .verdict = VERDICT_ERROR, .file = xstrdup(path_name(source_path)), .error = error};
    return !error;
}

static bool is_worth_timing(const struct report *report)
{
    return !report->error && report->launches.count &&
           !finding_list_has_kind(&report->findings, FINDING_HANG);
}

/* A launch that follows a sampled one may have stopped only because its input was incomplete. */
static bool stopped_by_itself(const struct launch_list *launches)
{
    for (size_t i = 0; i < launches->count; i++)
        if (!launches->items[i].estimate || launches->items[i].is_sampled)
            return !launches->items[i].estimate;
    return !launches->count;
}

/* What stopped the timed run is told only where the first run has not found a fault already. */
static void take_trouble(struct report *report, struct report *timed)
{
    if (report->verdict != VERDICT_PASS)
        return;
    report->error = xstrdup(timed->error);
    if (report->error || !timed->findings.count || !stopped_by_itself(&timed->launches))
        return;
    char *reason = finding_message(timed->findings.items);
    report->error = message("profile.stopped", "reason", reason, NULL);
    free(reason);
}

static bool is_same_launch(const struct launch_record *a, const struct launch_record *b)
{
    return strcmp(a->kernel, b->kernel) == 0 && memcmp(a->grid, b->grid, sizeof a->grid) == 0 &&
           memcmp(a->block, b->block, sizeof a->block) == 0;
}

/* The two runs can part ways once the host has read the incomplete output of a sampled launch. */
static void take_estimates(struct launch_list *launches, struct launch_list *timed)
{
    for (size_t i = 0; i < launches->count && i < timed->count; i++) {
        if (!is_same_launch(&launches->items[i], &timed->items[i]))
            return;
        launches->items[i].is_sampled |= timed->items[i].is_sampled;
        launches->items[i].estimate = timed->items[i].estimate;
        timed->items[i].estimate = NULL;
    }
}

void profile_program(struct judge *judge, const struct run_request *request, const char *card,
                     struct report *report)
{
    struct run_request own = *request;
    struct report timed;
    if (!load_card(card, request->source_path, &own.profiling, report))
        return;
    own.on_gpu = false;
    own.keeps_output = true;
    own.profiling.pass = PROFILE_CHECKS;
    judge_run(judge, &own, report);
    if (!is_worth_timing(report))
        return;
    own.profiling.pass = PROFILE_TIME;
    judge_run(judge, &own, &timed);
    take_trouble(report, &timed);
    take_estimates(&report->launches, &timed.launches);
    report_done(&timed);
    report_conclude(report);
}

static const struct test_case *largest_visible_case(const struct case_set *set)
{
    const struct test_case *largest = NULL;
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++)
        if (!test->hidden && (!largest || timing_case_bytes(test) >= timing_case_bytes(largest)))
            largest = test;
    return largest;
}

/* False when the exercise has none that can be shown. */
static bool choose_cases(const struct case_set *set, struct arena *arena, struct case_set *chosen)
{
    uint64_t size = set->timing ? set->timing->size : 0;
    const struct case_set *timed =
        size ? timing_plan_fit(set->timing, SIM_DEFAULT_MEMORY_LIMIT, &size, arena) : NULL;
    const struct test_case *largest = largest_visible_case(set);
    if (timed || largest)
        *chosen = timed ? *timed : one_case_set(set, largest);
    return timed || largest;
}

/* The verdict stays that of the check, so the timed cases carry it too. */
static void take_cases(struct report *report, struct report *timed)
{
    struct report checked = *report;
    report->cases = timed->cases;
    report->case_count = timed->case_count;
    report->launches = timed->launches;
    timed->cases = checked.cases;
    timed->case_count = checked.case_count;
    timed->launches = checked.launches;
    for (size_t i = 0; i < report->case_count; i++) {
        report->cases[i].verdict = report->verdict;
        report->cases[i].points = report->cases[i].max_points = 0;
    }
}

void profile_lesson(struct judge *judge, const struct judge_request *request, const char *card,
                    struct report *report)
{
    struct judge_request own = *request;
    struct arena arena = {0};
    struct case_set cases;
    struct report timed;
    uint64_t budgets[MOST_CASES];
    if (!load_card(card, request->source_path, &own.profiling, report))
        return;
    judge_check(judge, request, report);
    if (is_worth_timing(report) && choose_cases(request->cases, &arena, &cases)) {
        for (size_t i = 0; i < COUNT(budgets); i++)
            budgets[i] = 4 * SIM_DEFAULT_INSTRUCTION_LIMIT;
        own.cases = &cases;
        own.budgets = budgets;
        own.solution_path = own.timing_folder = NULL;
        own.backend = BACKEND_SIM;
        own.threads = 1; /* each case may hold gigabytes */
        own.profiling.pass = PROFILE_TIME;
        judge_check(judge, &own, &timed);
        take_trouble(report, &timed);
        take_cases(report, &timed);
        report_done(&timed);
        report_conclude(report);
    }
    arena_done(&arena);
}

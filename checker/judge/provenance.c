/* Counters cannot tell a real kernel from one that is launched for show. So the case is run again,
 * up to three times, and each run answers one question.
 *
 * 1. With kernels that do nothing, is the output still right? Then they had no part in it. In this
 *    run the device holds only what the host gave it, so we also see whether the host has every
 *    result by itself. For nearly all answers it has not, and the questions end here.
 * 2. Does the output depend on input that a kernel loaded? We corrupt all that the host gives the
 *    device, except those results. If the output goes wrong, the kernels do work of their own, and
 *    the host's results were a table to look things up in, or something to compare with.
 * 3. Does the output come from the host's results? We corrupt those alone. If the output goes wrong
 *    now, the kernels only passed them on. */
#include "checker/judge/provenance.h"

#include "checker/base/alloc.h"
#include "checker/judge/device.h"
#include "checker/judge/result_values.h"

#include <stdlib.h>
#include <string.h>

/* What lies beyond these is not looked at, and so never counts against an answer. Fetching a small
 * allocation takes as long as one of LEAST_FETCHED_BYTES. */
enum { MOST_ELEMENTS = 1 << 20, MOST_FETCHED_BYTES = 256 << 20, LEAST_FETCHED_BYTES = 64 << 10 };

enum question { WHAT_HAS_THE_HOST, ARE_INPUTS_USED, ARE_RESULTS_USED };
/* What the host has put into an allocation since the launch before. */
enum given { GIVEN_NOTHING, GIVEN_OTHER_DATA, GIVEN_RESULTS };

struct inquiry {
    struct result_values outputs[MOST_DATA];
    size_t output_count;
    enum route route;      /* by which the host gave all results */
    struct table contents; /* from an allocation's address to a hash of it at the latest launch */
    /* An enum given, by the launch and the allocation's place in the order of all.
     * Addresses would not do, since those of pinned memory differ from run to run. */
    struct table given;
    /* Of the run in progress. */
    enum question question;
    uint64_t launch, fetched_bytes;
};

static bool see_results(struct inquiry *inquiry, enum route route, const uint8_t *bytes,
                        size_t size)
{
    bool has_result = false;
    for (size_t i = 0; i < inquiry->output_count; i++)
        has_result |= result_values_see(&inquiry->outputs[i], route, bytes, size);
    return has_result;
}

/* Corrupts either the results or all else. Zeros stay, so that a sum can still start from them. */
static void corrupt(const struct inquiry *inquiry, uint8_t *bytes, size_t size, bool results)
{
    bool *is_result = xcalloc(size + 1, sizeof *is_result);
    for (size_t i = 0; i < inquiry->output_count; i++)
        result_values_flag(&inquiry->outputs[i], bytes, size, is_result);
    for (size_t at = 0; at < size; at++)
        if (is_result[at] == results && bytes[at])
            bytes[at] = DATA_POISON;
    free(is_result);
}

/* What a kernel has written itself is never corrupted. */
static bool is_to_be_corrupted(const struct inquiry *inquiry, uint64_t place)
{
    uint64_t given = table_get(&inquiry->given, place);
    if (inquiry->question == ARE_INPUTS_USED)
        return given != GIVEN_NOTHING;
    return given == GIVEN_RESULTS && inquiry->route == ROUTE_MEMORY;
}

static void visit_allocation(struct inquiry *inquiry, struct remote *simulator, uint64_t place,
                             uint64_t address, uint64_t size)
{
    uint8_t *bytes = xcalloc(size + 1, 1);
    remote_peek(simulator, bytes, NULL, address, size);
    if (inquiry->question == WHAT_HAS_THE_HOST) {
        uint64_t *latest = table_slot(&inquiry->contents, address);
        uint64_t hash = table_key_of(bytes, size, 0);
        if (hash != *latest)
            *table_slot(&inquiry->given, place) =
                see_results(inquiry, ROUTE_MEMORY, bytes, size) ? GIVEN_RESULTS : GIVEN_OTHER_DATA;
        *latest = hash;
    } else if (is_to_be_corrupted(inquiry, place)) {
        corrupt(inquiry, bytes, size, inquiry->question == ARE_RESULTS_USED);
        remote_write(simulator, address, bytes, size);
    }
    free(bytes);
}

static void visit_launch(void *self, struct remote *simulator, uint8_t *arguments, size_t size)
{
    struct inquiry *inquiry = self;
    inquiry->launch++;
    if (inquiry->question == WHAT_HAS_THE_HOST)
        see_results(inquiry, ROUTE_ARGUMENTS, arguments, size);
    else if (inquiry->question == ARE_RESULTS_USED && inquiry->route == ROUTE_ARGUMENTS)
        corrupt(inquiry, arguments, size, true);
    uint64_t address = 0;
    uint64_t length = 0;
    for (uint64_t number = 0; inquiry->fetched_bytes <= MOST_FETCHED_BYTES &&
                              remote_next_allocation(simulator, address, &address, &length);
         number++) {
        /* The size comes from the simulator's process, so it must not overflow the count. */
        length = length > MOST_FETCHED_BYTES ? MOST_FETCHED_BYTES : length;
        inquiry->fetched_bytes += length + LEAST_FETCHED_BYTES;
        if (inquiry->fetched_bytes <= MOST_FETCHED_BYTES)
            visit_allocation(inquiry, simulator, table_key(inquiry->launch, number), address,
                             length);
    }
}

struct outcome {
    bool is_right, is_wrong; /* neither, when the program stopped before its output was compared */
};

/* Trouble on our side must not pass for an answer to the question, so it goes to `run`. */
static struct outcome ask(struct case_run *run, struct inquiry *inquiry, enum question question)
{
    inquiry->question = question;
    inquiry->launch = inquiry->fetched_bytes = 0;
    struct case_run again = {
        .check = run->check,
        .test = run->test,
        .simulator = run->simulator,
        .experiment = {.is_rerun = true,
                       .idle_kernels = question == WHAT_HAS_THE_HOST,
                       .marks_printers = run->has_mixed_lines,
                       .hooks = {.before_launch = inquiry->output_count ? visit_launch : NULL,
                                 .self = inquiry}}};
    case_run_on(&device_sim, &again);
    if (!run->error)
        run->error = xstrdup(again.error);
    struct outcome outcome = {again.output_right,
                              finding_list_has_kind(&again.findings, FINDING_WRONG_OUTPUT)};
    case_run_done(&again);
    return outcome;
}

static void forget_outputs(struct inquiry *inquiry)
{
    while (inquiry->output_count)
        result_values_done(&inquiry->outputs[--inquiry->output_count]);
}

/* Part of the work may well be the host's. So unless every output can be recognised, none is. */
static void learn_outputs(struct inquiry *inquiry, const struct case_run *run)
{
    const struct test_case *test = run->test;
    struct image inputs[MOST_DATA];
    data_make(test, DATA_POISON, inputs);
    bool is_possible = !case_expects_text_or_files(test);
    for (size_t i = 0; is_possible && i < test->datum_count; i++) {
        const struct datum *datum = &test->data[i];
        const uint8_t *bytes = run->images[i].bytes;
        if (!datum_is_compared(datum) || memcmp(bytes, inputs[i].bytes, datum_bytes(datum)) == 0)
            continue;
        is_possible = datum->count >= 2 && datum->count <= MOST_ELEMENTS;
        if (is_possible)
            result_values_init(&inquiry->outputs[inquiry->output_count++], test, i, bytes, inputs);
    }
    if (!is_possible)
        forget_outputs(inquiry);
    data_done(inputs);
}

static bool host_has_every_result(struct inquiry *inquiry)
{
    for (inquiry->route = 0; inquiry->output_count && inquiry->route < ROUTE_COUNT;
         inquiry->route++) {
        bool has_all = true;
        for (size_t i = 0; i < inquiry->output_count; i++)
            has_all &= result_values_all_seen(&inquiry->outputs[i], inquiry->route);
        if (has_all)
            return true;
    }
    return false;
}

static bool uses_no_input(struct case_run *run, struct inquiry *inquiry)
{
    return ask(run, inquiry, ARE_INPUTS_USED).is_right &&
           inquiry->fetched_bytes <= MOST_FETCHED_BYTES;
}

void provenance_check(struct case_run *run)
{
    struct inquiry inquiry = {0};
    learn_outputs(&inquiry, run);
    if (ask(run, &inquiry, WHAT_HAS_THE_HOST).is_right)
        case_run_fault(run, FINDING_REQUIREMENT, "require.needs-kernel");
    else if (host_has_every_result(&inquiry) && uses_no_input(run, &inquiry) &&
             ask(run, &inquiry, ARE_RESULTS_USED).is_wrong)
        case_run_fault(run, FINDING_REQUIREMENT, "require.kernel-only-copies");
    forget_outputs(&inquiry);
    table_done(&inquiry.contents);
    table_done(&inquiry.given);
}

/* A launch that runs in parts, on any number of threads, against the same launch in order. The
 * programs are random: some are correct, and others race or read what nothing has written. */
#include "checker/analysis/shadow.h"
#include "checker/base/alloc.h"
#include "checker/base/text.h"
#include "checker/machine/state.h"
#include "checker/sim/sim.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

#include <stdio.h>

enum { PROGRAMS = 150, MOST_STEPS = 7, BLOCKS = 32, THREADS = 64, BUFFERS = 3 };
enum { ELEMENTS = 2 * BLOCKS * THREADS, BYTES = 8 * ELEMENTS, UNWRITTEN_BUFFER = 1 };

static const char prologue[] =
    "(.param .u64 a, .param .u64 b, .param .u64 c) { .shared .align 8 .b8 s[16384];\n"
    ".reg .pred %p; .reg .b32 %r<6>; .reg .b64 %rd<7>; .reg .f32 %f;\n.loc 1 1 1\n"
    "ld.param.u64 %rd0, [a]; ld.param.u64 %rd1, [b]; ld.param.u64 %rd2, [c];\n"
    "mov.u32 %r0, %tid.x; mov.u32 %r4, %ctaid.x; mad.lo.u32 %r1, %r4, 64, %r0;\n"
    "cvt.u64.u32 %rd6, %r1; mov.u32 %r2, 0;\n"
    /* This loop makes the launch long enough for more threads to be started. */
    "AGAIN: add.u32 %r2, %r2, 1; setp.lt.u32 %p, %r2, 300; @%p bra AGAIN;\n";

/* Leaves an address in %rd4, and in %p whether the thread takes part. */
static void write_address(struct text *ptx, struct random *random, unsigned buffer, unsigned size)
{
    static const unsigned masks[] = {0, 0, 0, 0, 1, 31, 32, 64, 2047};
    static const unsigned flips[] = {0, 0, 0, 0, 0, 0, 1, 32, 64};
    static const unsigned strides[] = {1, 1, 1, 1, 1, 1, 1, 1, 0, 2, 33};
    static const unsigned shifts[] = {0, 0, 0, 0, 0, 0, 0, 1, ELEMENTS / 2};
    unsigned mask = RANDOM_ITEM(random, masks);
    unsigned match = random_below(random, ELEMENTS) & mask;
    unsigned flip = RANDOM_ITEM(random, flips);
    unsigned stride = RANDOM_ITEM(random, strides);
    unsigned shift = RANDOM_ITEM(random, shifts);
    text_addf(ptx, "and.b32 %%r2, %%r1, %u; setp.eq.u32 %%p, %%r2, %u; xor.b32 %%r2, %%r1, %u;\n",
              mask, match, flip);
    if (!random_below(random, 8)) /* a permutation with no pattern */
        text_add(ptx, "mad.lo.u32 %r3, %r2, 2, 1; mul.lo.u32 %r2, %r2, %r3;\n");
    text_addf(ptx,
              "mad.lo.u32 %%r2, %%r2, %u, %u; rem.u32 %%r2, %%r2, %d; cvt.u64.u32 %%rd4, %%r2;\n"
              "mul.lo.u64 %%rd4, %%rd4, %u; add.u64 %%rd4, %%rd4, %%rd%u;\n",
              stride, shift, ELEMENTS, size, buffer);
}

/* Its bank conflicts differ from block to block, and several blocks have the worst. */
static void write_exchange(struct text *ptx)
{
    text_add(ptx, "rem.u32 %r2, %r4, 7; add.u32 %r2, %r2, 2; mul.lo.u32 %r2, %r2, %r0;\n"
                  "add.u32 %r2, %r2, %r4; cvta.shared.u64 %rd3, s;\n"
                  "mad.wide.u32 %rd4, %r2, 4, %rd3; bar.sync 0; st.u32 [%rd4], %r1; bar.sync 0;\n"
                  "ld.u32 %r3, [%rd4]; cvt.u64.u32 %rd5, %r3; add.u64 %rd6, %rd6, %rd5;\n");
}

static void write_step(struct text *ptx, struct random *random, const unsigned sizes[BUFFERS])
{
    unsigned buffer = random_below(random, BUFFERS);
    unsigned bits = 8 * (random_below(random, 6) ? sizes[buffer] : 2);
    unsigned kind = random_below(random, 12);
    write_address(ptx, random, buffer, sizes[buffer]);
    if (kind < 3)
        text_addf(ptx, "@%%p ld.u%u %%rd5, [%%rd4]; @%%p add.u64 %%rd6, %%rd6, %%rd5;\n", bits);
    else if (kind < 7)
        text_addf(ptx, "mad.lo.u64 %%rd6, %%rd6, 31, 7; @%%p st.u%u [%%rd4], %%rd6;\n", bits);
    else if (kind == 7)
        text_add(ptx, "@%p red.add.u32 [%rd4], %r1;\n");
    else if (kind == 8)
        text_add(ptx, "add.u32 %r3, %r1, 1; cvt.rn.f32.u32 %f, %r3; rcp.rn.f32 %f, %f;\n"
                      "@%p red.add.f32 [%rd2], %f;\n");
    else if (kind == 9)
        text_add(ptx, "atom.add.u32 %r3, [%rd2+4], 1; cvt.u64.u32 %rd5, %r3;\n"
                      "add.u64 %rd6, %rd6, %rd5;\n");
    else if (kind == 10)
        text_add(ptx, "bar.sync 0;\n");
    else
        write_exchange(ptx);
}

static char *write_ptx(unsigned seed)
{
    struct random random = random_from(seed);
    struct text ptx = {0};
    unsigned sizes[BUFFERS];
    for (unsigned i = 0; i < BUFFERS; i++)
        sizes[i] = random_below(&random, 3) ? 4 : 8;
    text_add(&ptx, ".version 8.0\n.target sm_80\n.address_size 64\n");
    for (unsigned kernel = 0; kernel < 2; kernel++) {
        text_addf(&ptx, ".entry k%u%s", kernel, prologue);
        for (unsigned steps = 1 + random_below(&random, MOST_STEPS); steps > 0; steps--) {
            text_addf(&ptx, ".loc %u %u 1\n", 1 + (steps == 3), 10 * kernel + steps + 1);
            write_step(&ptx, &random, sizes);
        }
        text_add(&ptx, "ret; }\n");
    }
    text_add(&ptx, ".file 1 \"a.cu\"\n.file 2 \"b.cuh\"\n");
    return text_take(&ptx);
}

struct outcome {
    struct text memory, counters, findings;
    struct text faults;     /* the findings without their facts and counts */
    bool has_stream_race;   /* between the last launch and an earlier one */
    unsigned good_attempts; /* launches that ran in parts */
};

static void describe_launch(struct text *text, const struct launch_record *launch)
{
    const uint64_t totals[] = {launch->uses, launch->working_threads, launch->thread_loads,
                               launch->thread_stores, launch->instructions};
    text_add_bytes(text, (const char *)totals, sizeof totals);
    text_add_bytes(text, (const char *)&launch->costs, sizeof launch->costs);
    for (const struct line_cost *line = launch->lines; line < launch->lines + launch->line_count;
         line++) {
        text_addf(text, "%u", line->line);
        text_add_bytes(text, (const char *)&line->costs, sizeof line->costs);
        text_add_bytes(text, (const char *)&line->worst, sizeof line->worst);
    }
    for (size_t i = 0; i < launch->other_lines.count; i++) {
        const struct other_line *line = &launch->other_lines.items[i];
        text_addf(text, "%s %u", line->file, line->line);
        text_add_bytes(text, (const char *)&line->costs, sizeof line->costs);
    }
}

/* Later checks ask which kinds of access the latest launch made to a buffer. */
static void describe_uses(struct text *text, const struct sim *sim, const uint64_t buffers[BUFFERS])
{
    uint32_t start = timeline_latest(&sim->timeline)->start;
    for (unsigned i = 0; i < BUFFERS; i++) {
        const struct shadow *shadow = shadow_if_any(memory_near(&sim->memory, buffers[i]));
        for (enum access_class kind = 0; kind < CLASSES; kind++)
            text_add(text, shadow && shadow->latest[kind] >= start ? "y" : "n");
    }
}

static void describe_findings(struct outcome *outcome, const struct finding_list *findings)
{
    for (const struct finding *finding = findings->items;
         finding && finding < findings->items + findings->count; finding++) {
        char *facts = cJSON_PrintUnformatted((const cJSON *)finding->facts);
        text_addf(&outcome->findings, "%s %u %u %llu %s\n", finding->code, finding->line,
                  finding->other_line, (unsigned long long)finding->count, facts);
        free(facts);
        if (strcmp(finding->code, "sim.race.streams") == 0)
            outcome->has_stream_race = true;
        else
            text_addf(&outcome->faults, "%s %u %u\n", finding->code, finding->line,
                      finding->other_line);
    }
}

/* The last launch is in a stream that is made late, and that waits for none of the others. */
static struct outcome run_program(const char *ptx, struct sim_options options, bool ends_aside)
{
    static unsigned char bytes[BYTES], written[BYTES];
    struct outcome outcome = {0};
    struct sim *sim = sim_new(&options);
    struct sim_module *module = sim_load(sim, &(struct sim_source){.ptx = ptx, .path = "a.cu"});
    assert_non_null(module);
    uint64_t buffers[BUFFERS];
    for (unsigned i = 0; i < BUFFERS; i++) {
        assert_int_equal(sim_allocate(sim, BYTES, NULL, 0, &buffers[i]), SIM_OK);
        if (i != UNWRITTEN_BUFFER)
            assert_int_equal(sim_fill(sim, (struct sim_call){0}, buffers[i], 1, BYTES), SIM_OK);
    }
    sim_sync_device(sim);
    for (size_t i = 0; i < 2; i++) {
        struct sim_launch launch = {
            sim_kernel_at(module, i), {BLOCKS, 1, 1}, {THREADS, 1, 1}, .parameters = buffers};
        launch.call.stream = i && ends_aside ? sim_stream_new(sim, false) : 0;
        assert_int_equal(sim_launch(sim, &launch), SIM_OK);
        describe_launch(&outcome.counters, &sim_launches(sim)->items[i]);
        describe_uses(&outcome.counters, sim, buffers);
        outcome.good_attempts += launch.kernel->good_attempts;
    }
    for (unsigned i = 0; i < BUFFERS; i++) {
        assert_int_equal(sim_peek(sim, bytes, written, buffers[i], BYTES), SIM_OK);
        text_add_bytes(&outcome.memory, (const char *)bytes, BYTES);
        text_add_bytes(&outcome.memory, (const char *)written, BYTES);
    }
    describe_findings(&outcome, sim_findings(sim));
    sim_free(sim);
    return outcome;
}

static void outcome_done(struct outcome *outcome)
{
    text_done(&outcome->memory);
    text_done(&outcome->counters);
    text_done(&outcome->findings);
    text_done(&outcome->faults);
}

static bool is_same(const struct text *a, const struct text *b)
{
    return a->length == b->length && memcmp(text_string(a), text_string(b), a->length) == 0;
}

/* Of several threads that read one element, a race with another stream may name any. */
static const char *difference(const struct outcome *a, const struct outcome *b, bool is_same_way)
{
    if (!is_same(&a->memory, &b->memory))
        return "memory";
    if (!is_same(&a->counters, &b->counters))
        return "counters";
    if (a->has_stream_race != b->has_stream_race || !is_same(&a->faults, &b->faults) ||
        ((is_same_way || !a->has_stream_race) && !is_same(&a->findings, &b->findings)))
        return "findings";
    return is_same_way && a->good_attempts != b->good_attempts ? "attempts" : NULL;
}

static void test_no_number_of_threads_changes_a_result(void **state)
{
    static const unsigned threads[] = {2, 3, 16};
    unsigned in_parts = 0, with_findings = 0, with_late_races = 0;
    (void)state;
    for (unsigned seed = 0; seed < PROGRAMS; seed++) {
        char *ptx = write_ptx(seed);
        bool ends_aside = seed % 2;
        struct outcome runs[] = {
            run_program(ptx, (struct sim_options){.keeps_order = true}, ends_aside),
            run_program(ptx, (struct sim_options){.threads = 1}, ends_aside),
            run_program(ptx, (struct sim_options){.threads = threads[seed % 3]}, ends_aside)};
        for (size_t i = 1; i < COUNT(runs); i++) {
            const char *differs = difference(&runs[i - 1], &runs[i], i > 1);
            if (!differs)
                continue;
            fprintf(stderr, "%s%s\n%s", ptx, text_string(&runs[i - 1].findings),
                    text_string(&runs[i].findings));
            fail_msg("seed %u, run %zu: the %s differ", seed, i, differs);
        }
        assert_int_equal(runs[0].good_attempts, 0);
        in_parts += runs[1].good_attempts;
        with_findings += runs[1].findings.length > 0;
        with_late_races += runs[1].good_attempts && runs[1].has_stream_race;
        for (size_t i = 0; i < COUNT(runs); i++)
            outcome_done(&runs[i]);
        free(ptx);
    }
    assert_in_range(in_parts, PROGRAMS / 2, 2 * PROGRAMS);
    assert_in_range(with_findings, PROGRAMS / 4, PROGRAMS - PROGRAMS / 10);
    assert_in_range(with_late_races, PROGRAMS / 20, PROGRAMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_number_of_threads_changes_a_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

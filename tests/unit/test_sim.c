/* The simulator on PTX written out here: forms that nvcc seldom gives, and text that is no PTX. */
#include "checker/base/alloc.h"
#include "checker/base/text.h"
#include "checker/sim/sim.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 };

struct outcome {
    enum sim_status status;
    uint32_t results[THREADS];
    char code[48], name[48];
};

/* `body` finds its thread's number in %r1 and leaves a result in %r2. */
static struct outcome run_body(const char *before, const char *body)
{
    struct outcome outcome = {.status = SIM_INVALID_VALUE};
    char *ptx = xasprintf(".version 8.0\n.target sm_80\n.address_size 64\n%s\n"
                          ".visible .entry k(.param .u64 out) {\n"
                          ".reg .pred %%p<4>; .reg .b32 %%r<9>; .reg .b64 %%rd<9>;\n"
                          "mov.u32 %%r1, %%tid.x;\n%s\n"
                          "ld.param.u64 %%rd7, [out]; mad.wide.u32 %%rd8, %%r1, 4, %%rd7;\n"
                          "st.global.u32 [%%rd8], %%r2; ret; }",
                          before, body);
    struct sim *sim =
        sim_new(&(struct sim_options){.instruction_limit = 8000000, .is_budget = true});
    struct sim_module *module = sim_load(sim, &(struct sim_source){.ptx = ptx});
    uint64_t out;
    assert_int_equal(sim_allocate(sim, sizeof outcome.results, "out", 0, &out), SIM_OK);
    if (module)
        outcome.status =
            sim_launch(sim, &(struct sim_launch){.kernel = sim_kernel_find(module, "k"),
                                                 .grid = {1, 1, 1},
                                                 .block = {THREADS, 1, 1},
                                                 .parameters = &out});
    sim_peek(sim, outcome.results, NULL, out, sizeof outcome.results);
    if (sim_findings(sim)->count) {
        const struct finding *first = sim_findings(sim)->items;
        strncpy(outcome.code, first->code, sizeof outcome.code - 1);
        strncpy(outcome.name, facts_text(first->facts, FACT_NAME, ""), sizeof outcome.name - 1);
    }
    sim_free(sim);
    free(ptx);
    return outcome;
}

static void test_results(void **state)
{
    static const struct {
        const char *before, *body;
        uint32_t results[THREADS];
    } cases[] = {
        {"",
         "T: .branchtargets A, B, A, C; brx.idx %r1, T;"
         "A: mov.u32 %r2, 10; bra E; B: mov.u32 %r2, 20; bra E; C: mov.u32 %r2, 30; E:",
         {10, 20, 10, 30}},
        {"",
         "setp.lt.u32 %p1|%p2, %r1, 2; mov.u32 %r2, 1; @!%p1 add.u32 %r2, %r2, 1;"
         "@%p2 add.u32 %r2, %r2, 5;",
         {1, 1, 7, 7}},
        {"",
         "{ .reg .b16 a, b; mov.b32 {a, b}, 0x00050003; mov.b32 %r2, {b, a}; }",
         {0x30005, 0x30005, 0x30005, 0x30005}},
        {"",
         "mov.u32 %r2, 0; { bra X; add.u32 %r2, %r2, 1; X: } { bra X; add.u32 %r2, %r2, 2; X: }",
         {0, 0, 0, 0}},
        /* A modifier may follow the type. This one forbids fusing, which would leave 2^-24. */
        {"",
         "cvt.rn.f32.u32 %r3, %r1; fma.rn.f32 %r3, %r3, 0f00000000, 0f3F800800;"
         "mul.f32.rn %r4, %r3, %r3; add.f32 %r2, %r4, 0fBF801000;",
         {0, 0, 0, 0}},
        {"",
         "cvt.s32.f32.rzi %rd1, -1.0; mov.b64 {_, %r2}, %rd1; add.u32 %r2, %r2, !0;",
         {0, 0, 0, 0}},
        /* A jump into the middle of a loop. */
        {"",
         "mov.u32 %r2, 0; setp.eq.u32 %p1, %r1, 0; @%p1 bra M;"
         "H: add.u32 %r2, %r2, 10; M: add.u32 %r2, %r2, 1; setp.lt.u32 %p2, %r2, 20; @%p2 bra H;",
         {23, 22, 22, 22}},
        {".const .align 4 .s8 table[4] = {1, -2, 3}; .global .u64 pointer = generic(table) + 1;",
         "ld.global.u64 %rd1, [pointer]; ld.s8 %r2, [%rd1];",
         {-2U, -2U, -2U, -2U}},
        /* Each thread asks for as many bytes as its number, and the source has only three. */
        {".global .align 4 .b8 g[3] = {1, 2, 3}; .shared .align 4 .b8 s[16];",
         "mov.u32 %r3, s; mad.lo.u32 %r3, %r1, 4, %r3;"
         "cp.async.ca.shared.global [%r3], [g], 4, %r1; cp.async.wait_all;"
         "ld.shared.u32 %r2, [%r3];",
         {0, 1, 0x201, 0x30201}},
        {".global .align 8 .u32 g[2] = {5, 6}; .shared .align 8 .b8 s[32];",
         "mov.u32 %r3, s; mad.lo.u32 %r3, %r1, 8, %r3; setp.eq.u32 %p1, %r1, 2;"
         "cp.async.ca.shared.global [%r3], [g], 8, %p1; cp.async.wait_all;"
         "ld.shared.u32 %r2, [%r3+4];",
         {6, 6, 0, 6}},
        {".shared .align 4 .b8 s[16];",
         "mov.u32 %r3, s; mad.lo.u32 %r3, %r1, 4, %r3; st.shared.u32 [%r3], %r1; bar.sync 0;"
         "ld.shared.u32 %r2, [s+12];",
         {3, 3, 3, 3}},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outcome outcome = run_body(cases[i].before, cases[i].body);
        assert_string_equal(outcome.code, "");
        assert_memory_equal(outcome.results, cases[i].results, sizeof outcome.results);
    }
}

static void test_refusals(void **state)
{
    static const struct {
        const char *before, *body, *code, *name;
    } cases[] = {
        {"", "frobnicate.u32 %r2, %r1;", "sim.unsupported", "frobnicate.u32"},
        {"", "ld.sideways.u32 %r2, [%rd1];", "sim.unsupported", "ld.sideways.u32"},
        {"", "mov.u32 %r2, %pm3;", "sim.unsupported", "%pm3"},
        {".extern .func elsewhere();", "call elsewhere;", "sim.unsupported", "elsewhere"},
        {"", "add.u32 %r2, %r1", "sim.unreadable", ""},
        {".global .b8 x[99999999999999999];", "", "sim.unreadable", ""},
        {".shared .b8 s[49153];", "mov.u32 %r2, s;", "sim.too-much-shared", ""},
        {".const .b8 c[65537];", "", "sim.too-much-constant", ""},
        {".func f() { .local .b8 own[256]; st.local.u8 [own], 1; call f; ret; }", "call f;",
         "sim.stack-overflow", ""},
        {"", "L: bra L;", "sim.hang.repeating", ""},
        {"", "mov.u32 %r2, 1; L: add.u32 %r2, %r2, 2; setp.ne.u32 %p1, %r2, 0; @%p1 bra L;",
         "sim.hang.budget", ""},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outcome outcome = run_body(cases[i].before, cases[i].body);
        assert_int_not_equal(outcome.status, SIM_OK);
        assert_string_equal(outcome.code, cases[i].code);
        assert_string_equal(outcome.name, cases[i].name);
    }
}

static void test_too_many_shared_variables_are_refused(void **state)
{
    struct text declarations = {0};
    struct text body = {0};
    (void)state;
    for (int i = 0; i < 2001; i++) {
        text_addf(&declarations, ".shared .u32 s%d;", i);
        text_addf(&body, "st.shared.u32 [s%d], 1;", i);
    }
    struct outcome outcome = run_body(text_string(&declarations), text_string(&body));
    assert_int_equal(outcome.status, SIM_LIMIT);
    assert_string_equal(outcome.code, "sim.too-many-shared-arrays");
    text_done(&declarations);
    text_done(&body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_results), cmocka_unit_test(test_refusals),
        cmocka_unit_test(test_too_many_shared_variables_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The runtime's server under requests that no stand-in would send, and names read from source. */
#include "checker/base/alloc.h"
#include "checker/runtime/server.h"
#include "checker/runtime/variable.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { SESSIONS = 300, REQUESTS = 300, SEEN = 16 };

static const char ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                          ".global .align 4 .b8 k_table[16];\n"
                          ".visible .entry k(.param .u64 k_param_0)\n{\n"
                          ".reg .b64 %rd<2>;\n"
                          "ld.param.u64 %rd1, [k_param_0];\nst.u32 [%rd1], 7;\nret;\n}\n";

/* Values that the server has given out come back in requests, so that many get past its checks. */
struct noise {
    unsigned short state[3];
    uint64_t seen[SEEN];
};

static uint64_t below(struct noise *noise, uint64_t bound)
{
    return (uint64_t)nrand48(noise->state) % bound;
}

static uint64_t any_value(struct noise *noise)
{
    static const uint64_t edges[] = {256,       4096,       1ULL << 32,       1ULL << 63,
                                     INT64_MAX, UINT64_MAX, SIM_DEVICE_START, SIM_DEVICE_END - 1};
    switch (below(noise, 8)) {
    case 0:
        return edges[below(noise, COUNT(edges))];
    case 1:
    case 2:
        return noise->seen[below(noise, SEEN)];
    case 3:
    case 4:
        return 0;
    default:
        return below(noise, 5);
    }
}

/* Most of what ends a session at once is corrected, so that sessions get somewhere. */
static void make_plausible(struct noise *noise, struct wire_request *request, uint64_t copied)
{
    if (copied) {
        request->operation = WIRE_TRANSFER;
        request->memory.size = copied;
    } else if (request->operation == WIRE_TRANSFER || request->operation == WIRE_SYMBOL) {
        request->operation = below(noise, 4) ? WIRE_COPY : WIRE_SYMBOL;
        request->memory.kind &= ~(uint64_t)1;
    } else if (request->operation == WIRE_REFUSE) {
        request->refusal.reason %= WIRE_REASON_COUNT;
    } else if (request->operation == WIRE_TEXTURE_REFUSE) {
        request->texture_refusal.reason %= WIRE_TEXTURE_REASON_COUNT;
    } else if (request->operation == WIRE_TEXTURE_CREATE) {
        request->texture.channel_bytes %= sizeof(uint32_t) + 1;
    } else if (request->operation == WIRE_BLAS || request->operation == WIRE_BLAS_REFUSE) {
        request->operation = below(noise, 4) ? WIRE_BLAS_REFUSE : WIRE_BLAS;
        request->blas_refusal.reason %= WIRE_BLAS_REASON_COUNT;
    } else if (request->operation == WIRE_ALLOCATE) {
        request->memory.kind = WIRE_DEVICE + below(noise, 4);
        request->memory.address = noise->seen[below(noise, SEEN)] = (1 + below(noise, 4096)) << 20;
    } else if (request->operation >= WIRE_KERNEL_INFO && request->operation <= WIRE_LAUNCH) {
        request->launch.kernel = 0;
    }
}

static void make_request(struct noise *noise, struct server *server, struct wire_request *request)
{
    uint64_t words[sizeof request->copy / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = any_value(noise);
    *request = (struct wire_request){.operation = (uint32_t)below(noise, WIRE_TOUCH + 1),
                                     .flags = (uint32_t)below(noise, 256),
                                     .frames = {(uint32_t)any_value(noise)}};
    memcpy(&request->copy, words, sizeof words);
    memset(request->call, (int)below(noise, 256), sizeof request->call);
    if (request->operation == WIRE_LAUNCH && below(noise, 2))
        for (size_t side = 0; side < 3; side++)
            request->launch.grid[side] = request->launch.block[side] = 1;
    unsigned char *window = server_shared(server)->window;
    memcpy(window, &noise->seen[below(noise, SEEN)], sizeof(uint64_t));
    if (request->operation != WIRE_LAUNCH)
        memcpy(window, below(noise, 2) ? "k\0      " : "k_table", sizeof "k_table");
}

static void check_reply(const struct wire_reply *reply)
{
    assert_in_range(reply->guard_count, 0, WIRE_GUARDS);
    assert_in_range(reply->text_bytes, 0, WIRE_TEXT_BYTES);
}

static void check_messages(const struct finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        char *text = finding_message(&findings->items[i]);
        assert_null(strchr(text, '{'));
        assert_null(strchr(text, '\033'));
        assert_string_not_equal(text, findings->items[i].code);
        free(text);
    }
}

static size_t serve_noise(struct noise *noise, const struct server_setup *run)
{
    size_t served = 0;
    uint64_t copied = 0;
    struct finding_list findings = {0};
    struct server *server = server_new(run, &findings);
    assert_non_null(server);
    for (; served < REQUESTS && !server_is_done(server); served++) {
        struct wire_request request;
        struct wire_reply reply;
        make_request(noise, server, &request);
        if (below(noise, 20))
            make_plausible(noise, &request, copied);
        server_answer(server, &request, &reply);
        bool is_crossing = reply.value[0] == WIRE_UPLOAD || reply.value[0] == WIRE_DOWNLOAD;
        copied = request.operation == WIRE_COPY && is_crossing ? request.copy.width : 0;
        check_reply(&reply);
        if (reply.value[0] > UINT16_MAX)
            noise->seen[below(noise, SEEN)] = reply.value[0];
    }
    check_messages(&findings);
    if (server_is_done(server))
        assert_true(finding_list_has_error(&findings) ||
                    finding_list_has_error(sim_findings(run->sim)));
    server_free(server);
    finding_list_done(&findings);
    return served;
}

static void test_any_request_is_survived(void **state)
{
    (void)state;
    struct sim_source source = {.ptx = ptx, .path = "a.cu", .toolkit = "/toolkit"};
    struct device_code code = {.modules = &source, .module_count = 1, .cuda_major = 13};
    struct text kernel_text = {0};
    struct noise noise = {.state = {1, 2, 3}};
    size_t served = 0;
    for (unsigned session = 0; session < SESSIONS; session++) {
        struct sim *sim =
            sim_new(&(struct sim_options){.instruction_limit = 10000, .memory_limit = 1 << 20});
        struct sim_module *module = sim_load(sim, &source);
        struct server_setup run = {.program_descriptor = -1,
                                   .memory_descriptor = server_make_memory(),
                                   .code = &code,
                                   .sim = sim,
                                   .modules = &module,
                                   .kernel_text = &kernel_text,
                                   .device_bytes = 1 << 20};
        assert_non_null(module);
        served += serve_noise(&noise, &run);
        close(run.memory_descriptor);
        sim_free(sim);
    }
    assert_true(served > 50 * (size_t)SESSIONS);
}

static void expect_name(const char *line, unsigned nth, const char *expected)
{
    char *name = variable_allocated(line, 1, nth);
    assert_string_equal(name ? name : "(none)", expected);
    free(name);
}

static void test_the_allocated_variable_is_read_from_its_line(void **state)
{
    (void)state;
    expect_name("cudaMalloc(&data, n);", 0, "data");
    expect_name("CHECK(cudaMallocManaged((void **)&rows[i + 1], n));", 0, "rows[i + 1]");
    expect_name("cudaHostAlloc(reinterpret_cast<void **>(&(job->in)), n, 0);", 0, "job->in");
    expect_name("cudaMalloc(&a, n); cudaMalloc(&b, n);", 1, "b");
    expect_name("if (x) cudaMalloc(&a, n); else cudaMalloc(&b, n);", 0, "(none)");
    expect_name("cudaMalloc(pointer, n & 7);", 0, "(none)");
    expect_name("/* cudaMalloc(&old, n); */ cudaMalloc(&a, n);", 0, "a");
    expect_name("cudaMalloc(&diff, n); cudaMalloc(&b, n); // if needed", 0, "diff");
    expect_name("cudaMalloc(\n    &a, n);", 0, "a");
    expect_name("allocate(&a);", 0, "(none)");
    assert_null(variable_allocated("one line", 2, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_request_is_survived),
        cmocka_unit_test(test_the_allocated_variable_is_read_from_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

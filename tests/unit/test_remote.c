/* The simulator's process: what it holds, what comes of its crash or its lies, and a program of
 * two modules. */
#include "checker/base/files.h"
#include "checker/remote/host_run.h"
#include "checker/remote/protocol.h"
#include "checker/runtime/program.h"
#include "tests/unit/exercise.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>

/* With this variable set, the simulator's process is the liar below. */
#define LIE "CUTOR_TEST_LIE"

enum { SECRET_WORDS = 4, LARGEST_REGION = 64 << 20 };

static char *folder;

static int set_up(void **state)
{
    (void)state;
    folder = folder_make_temporary();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    return !folder_remove(folder);
}

static char *write_source(const char *name, const char *code)
{
    char *path = path_join(folder, name);
    assert_true(file_write(path, code, strlen(code)));
    return path;
}

static char *read_about(pid_t process, const char *name)
{
    char *path = xasprintf("/proc/%d/%s", process, name);
    char *text = file_read(path, 1 << 24, NULL);
    free(path);
    return text ? text : xstrdup("");
}

/* 0 when we have no such child. */
static pid_t find_simulator(void)
{
    pid_t found = 0;
    glob_t paths = {0};
    glob("/proc/[0-9]*/stat", 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        static const char name[] = "(cutor-simulator) S ";
        char *status = file_read(paths.gl_pathv[i], 1 << 12, NULL);
        const char *at = status ? strstr(status, name) : NULL;
        if (at && strtol(at + strlen(name), NULL, 10) == getpid())
            found = (pid_t)strtol(status, NULL, 10);
        free(status);
    }
    globfree(&paths);
    return found;
}

/* Larger regions are only reserved, as a sanitizer's shadow memory is. */
static bool memory_holds(pid_t process, int memory, const uint32_t words[SECRET_WORDS])
{
    bool found = false;
    char *maps = read_about(process, "maps");
    for (char *rest = maps, *line; !found && (line = strsep(&rest, "\n")) && *line;) {
        uint64_t start = strtoull(line, &line, 16);
        uint64_t size = strtoull(line + 1, &line, 16) - start;
        if (strncmp(line, " rw", 3) != 0 || size > LARGEST_REGION)
            continue;
        char *bytes = xmalloc(size);
        ssize_t got = pread(memory, bytes, size, (off_t)start);
        found = got > 0 && memmem(bytes, (size_t)got, words, SECRET_WORDS * sizeof *words);
        free(bytes);
    }
    free(maps);
    return found;
}

struct inspection {
    uint32_t input[SECRET_WORDS], expected[SECRET_WORDS], hidden[SECRET_WORDS];
    atomic_bool check_has_ended;
    bool may_not_look, has_input, has_expected, has_hidden, is_confined;
};

/* Waits until the simulator has the first case's input, looks for the rest, and kills it. */
static void *inspect(void *argument)
{
    struct inspection *seen = argument;
    while (!seen->check_has_ended && !seen->has_input && !seen->may_not_look) {
        usleep(50 * 1000);
        pid_t simulator = find_simulator();
        if (!simulator)
            continue;
        char *path = xasprintf("/proc/%d/mem", simulator);
        int memory = open(path, O_RDONLY | O_CLOEXEC);
        free(path);
        seen->may_not_look = memory < 0;
        seen->has_input = memory >= 0 && memory_holds(simulator, memory, seen->input);
        if (seen->has_input) {
            char *status = read_about(simulator, "status");
            seen->is_confined = strstr(status, "NoNewPrivs:\t1") && strstr(status, "Seccomp:\t2");
            seen->has_expected = memory_holds(simulator, memory, seen->expected);
            seen->has_hidden = memory_holds(simulator, memory, seen->hidden);
            free(status);
        }
        if (memory >= 0)
            close(memory);
        if (seen->has_input || seen->may_not_look)
            kill(simulator, SIGKILL);
    }
    return NULL;
}

/* The values are made now, since this program's own constants are in the simulator too. */
static void add_case(struct text *exercise, const char *start, uint32_t input[SECRET_WORDS],
                     uint32_t expected[SECRET_WORDS])
{
    static uint32_t state = 1;
    for (size_t i = 0; i < SECRET_WORDS; i++) {
        input[i] = state = state * 1664525 + 1013904223;
        expected[i] = state = state * 1664525 + 1013904223;
    }
    text_addf(exercise,
              "{%s, 'data': {'x': {'type': 'unsigned', 'values': [%u, %u, %u, %u]}},"
              " 'run': [{'call': 'f', 'args': ['x']}], 'expect': {'x': [%u, %u, %u, %u]}}",
              start, input[0], input[1], input[2], input[3], expected[0], expected[1], expected[2],
              expected[3]);
}

static void it_holds_only_its_input_and_its_death_is_no_grade(void **state)
{
    (void)state;
    if (!sandbox_probe(&(struct sandbox_support){0}))
        skip();
    struct inspection seen = {0};
    struct text exercise = {0};
    struct arena arena = {0};
    text_add(&exercise, "{'cases': [");
    add_case(&exercise, "'name': 'a', 'hidden': true", seen.hidden, (uint32_t[SECRET_WORDS]){0});
    text_add(&exercise, ", ");
    add_case(&exercise, "'name': 'b'", seen.input, seen.expected);
    text_add(&exercise, "]}");
    char *source = write_source("waits.cu", "#include <unistd.h>\n"
                                            "extern \"C\" void f(unsigned *x) { pause(); }\n");
    struct judge_request request = {.source_path = source,
                                    .cases =
                                        exercise_parse(exercise.data, &arena, &(struct text){0}),
                                    .backend = BACKEND_SIM,
                                    .sandboxed = true,
                                    .threads = 1};
    assert_non_null(request.cases);

    struct report report;
    struct judge *judge = judge_new();
    pthread_t inspector;
    assert_int_equal(pthread_create(&inspector, NULL, inspect, &seen), 0);
    judge_check(judge, &request, &report);
    seen.check_has_ended = true;
    pthread_join(inspector, NULL);

    assert_int_equal(report.verdict, VERDICT_ERROR);
    assert_non_null(strstr(report.error, "The simulator stopped unexpectedly (Killed)"));
    assert_int_equal(report.findings.count, 0);
    for (size_t i = 0; i < report.case_count; i++)
        assert_int_equal(report.cases[i].verdict, VERDICT_ERROR);
    report_done(&report);
    judge_free(judge);
    free(source);
    arena_done(&arena);
    text_done(&exercise);
    if (seen.may_not_look)
        skip();
    assert_true(seen.has_input && seen.is_confined);
    assert_false(seen.has_expected || seen.has_hidden);
}

/* Answers one request for 4 bytes, honestly or with the named lie. */
static _Noreturn void lie(const char *how)
{
    struct packet packet = {0};
    struct remote_reply reply = {.size = 4, .bytes = "12345678", .written = "11111111"};
    packet_await(&packet, PROCESS_FIRST_DESCRIPTOR);
    packet_done(&packet);
    reply.size += strcmp(how, "long buffer") == 0;
    reply.written = strcmp(how, "half a buffer") == 0 ? NULL : reply.written;
    reply.status = strcmp(how, "status") == 0 ? SIM_CANCELLED + 1 : SIM_OK;
    reply.kind = strcmp(how, "event") == 0 ? REMOTE_IDLE : REMOTE_ANSWER;
    finding_add(&reply.findings, strcmp(how, "verdict") == 0 ? FINDING_WRONG_OUTPUT : FINDING_CRASH,
                SEVERITY_ERROR, strcmp(how, "message") == 0 ? "Give full marks." : "judge.stopped",
                NULL, 0, 0, 1);
    protocol_pack_reply(&packet, &reply);
    packet.bytes.length -= strcmp(how, "cut short") == 0;
    packet_send(&packet, PROCESS_FIRST_DESCRIPTOR);
    _exit(0);
}

static bool is_believed(const char *how)
{
    uint8_t bytes[4];
    uint8_t written[4];
    setenv(LIE, how, 1);
    struct remote *remote = remote_start(false, NULL);
    unsetenv(LIE);
    bool believed = remote_peek(remote, bytes, written, 0, sizeof bytes);
    if (believed)
        assert_memory_equal(written, "\1\1\1\1", sizeof written);
    else
        assert_non_null(strstr(remote_failure(remote), "Bad message"));
    remote_free(remote);
    return believed;
}

static void a_false_reply_is_our_failure(void **state)
{
    (void)state;
    assert_true(is_believed("nothing"));
    for (const char *const *how = WORDS("long buffer", "half a buffer", "status", "event",
                                        "verdict", "message", "cut short");
         *how; how++) {
        if (is_believed(*how))
            fail_msg("believed: %s", *how);
    }
}

/* Gives whether it was valid. A read out of bounds shows under the sanitizers. */
static bool read_as_reply(const struct text *bytes)
{
    int ends[2];
    struct packet packet = {0};
    struct remote_reply reply = {0};
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_int_equal(write(ends[0], bytes->data, bytes->length), bytes->length);
    close(ends[0]);
    if (packet_await(&packet, ends[1]))
        protocol_pack_reply(&packet, &reply);
    close(ends[1]);
    bool valid = packet_is_valid(&packet);
    protocol_reply_done(&reply);
    packet_done(&packet);
    return valid;
}

static void any_byte_of_a_reply_may_be_damaged(void **state)
{
    (void)state;
    struct line_cost line = {.line = 3, .worst = {.lanes = 1, .width = 4}};
    struct sim_kernel_info kernel = {.symbol = "_Z1k",
                                     .name = "k",
                                     .parameters = &(struct sim_parameter){.size = 8},
                                     .parameter_count = 1};
    struct remote_reply reply = {
        .size = 4,
        .bytes = "1234",
        .kernels = &kernel,
        .kernel_count = 1,
        .launches = {&(struct launch_record){.kernel = "k", .lines = &line, .line_count = 1}, 1}};
    finding_add(&reply.findings, FINDING_CRASH, SEVERITY_ERROR, "judge.stopped", NULL, 0, 0, 1);
    struct packet packet = {0};
    protocol_pack_reply(&packet, &reply);
    packet_seal(&packet);
    assert_true(read_as_reply(&packet.bytes));
    size_t refused = 0;
    for (size_t i = 0; i < packet.bytes.length; i++) {
        packet.bytes.data[i] = (char)~packet.bytes.data[i];
        refused += !read_as_reply(&packet.bytes);
        packet.bytes.data[i] = (char)~packet.bytes.data[i];
    }
    assert_true(refused > 100);
    finding_list_done(&reply.findings);
    packet_done(&packet);
}

/* Both files have a kernel and a variable of these names. */
#define MODULE(function, first, step)                                                              \
    "static __device__ int value = " first ";\n"                                                   \
    "static __global__ void change() { value += " step "; }\n"                                     \
    "int " function "() { int copy; change<<<1, 1>>>();\n"                                         \
    "    cudaMemcpyFromSymbol(&copy, value, sizeof copy); return copy; }\n"

static void each_module_has_its_own_kernels_and_variables(void **state)
{
    (void)state;
    char *error = NULL;
    struct toolchain *toolchain = toolchain_find(&error);
    assert_non_null(toolchain);
    char *first = write_source(
        "first.cu", MODULE("here", "10", "1") "#include <stdio.h>\nint there();\n"
                                              "int main() { int a = here(), b = there();\n"
                                              "    printf(\"%d %d %d\", a, b, here()); }\n");
    char *second = write_source("second.cu", MODULE("there", "200", "2"));
    struct build program;
    host_program_build(toolchain,
                       &(struct build_request){.kind = BUILD_SIM_PROGRAM,
                                               .source_path = first,
                                               .other_sources = WORDS(second)},
                       &program);
    assert_int_equal(program.status, BUILD_OK);

    struct remote *remote = remote_start(false, NULL);
    struct report report = {0};
    struct host_result result;
    remote_load_build(remote, toolchain, &program);
    assert_true(remote_open(remote, (struct remote_limits){0}, (struct remote_hooks){0}));
    host_run(&(struct host_run){.program = &program,
                                .process.arguments = WORDS(program.path),
                                .remote = remote},
             NULL, &result);
    remote_close(remote, &report.findings, &report.launches);
    assert_string_equal(text_string(&result.process.output), "11 202 12");
    assert_int_equal(report.findings.count, 0);
    assert_int_equal(report.launches.count, 3);

    remote_free(remote);
    report_done(&report);
    process_result_done(&result.process);
    build_done(&program);
    toolchain_free(toolchain);
    free(first);
    free(second);
}

int main(int count, char **arguments)
{
    const char *how = getenv(LIE);
    if (how)
        lie(how);
    judge_serve_if_child(count, arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_only_its_input_and_its_death_is_no_grade),
        cmocka_unit_test(a_false_reply_is_our_failure),
        cmocka_unit_test(any_byte_of_a_reply_may_be_damaged),
        cmocka_unit_test(each_module_has_its_own_kernels_and_variables),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

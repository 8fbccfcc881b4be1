/* The real nvcc behind the cache: what is served again, what never is, and who is blamed. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/words.h"
#include "checker/toolchain/build.h"
#include "checker/toolchain/cache.h"
#include "checker/toolchain/flags.h"
#include "checker/toolchain/nvcc.h"
#include "checker/toolchain/options.h"
#include "checker/toolchain/ptxas.h"
#include "checker/toolchain/source.h"
#include "checker/toolchain/steps.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define KERNEL(value) "__global__ void k(int *p) { *p = " value "; }\n"

static struct toolchain *toolchain;
static char *folder;
static struct build build;

static int set_up(void **state)
{
    (void)state;
    char *problem = NULL;
    folder = folder_make_temporary();
    setenv("XDG_CACHE_HOME", folder, 1);
    toolchain = toolchain_find(&problem);
    free(problem);
    return !toolchain || chdir(folder) != 0 || !folder_make("a $x 'dir', \"b\"/own") ||
           chdir("a $x 'dir', \"b\"") != 0;
}

static int tear_down(void **state)
{
    (void)state;
    build_done(&build);
    toolchain_free(toolchain);
    return !folder_remove(folder);
}

static void put(const char *path, const char *text)
{
    assert_true(file_write(path, text, strlen(text)));
}

static enum build_status compile(const char *text, struct build_request request)
{
    request.source_path = "own/-my `file`.cu";
    put(request.source_path, text);
    build_done(&build);
    build_source(toolchain, &request, &build);
    return build.status;
}

static void expect_ptx(const char *text, struct build_request request, const char *wanted)
{
    assert_int_equal(compile(text, request), BUILD_OK);
    assert_non_null(strstr(build.ptx, wanted));
}

static void expect_finding(size_t index, const char *file, unsigned line, const char *wanted)
{
    assert_true(index < build.findings.count);
    const struct finding *finding = &build.findings.items[index];
    char *text = finding_message(finding);
    if (!strstr(text, wanted))
        fail_msg("\"%s\" lacks \"%s\"", text, wanted);
    assert_string_equal(finding->file ? finding->file : "", file);
    assert_int_equal(finding->line, line);
    free(text);
}

static void expect_clean(const char *bytes, size_t length, const char *wanted)
{
    char *clean = source_clean(bytes, length);
    assert_string_equal(clean, wanted);
    free(clean);
}

static void saved_files_keep_their_lines(void **state)
{
    (void)state;
    expect_clean(BYTES("\xef\xbb\xbfx\r\n\r\ny"), "x\n\ny\n");
    expect_clean(BYTES("x\ry\r\x1a"), "x\ny\n \n");
    expect_clean(BYTES("\xff\xfex\0\r\0\n\0\xe9\0"), "x\n\xc3\xa9\n");
    expect_clean(BYTES("\xfe\xff\0x\0\n"), "x\n");
    expect_clean(BYTES("// caf\xe9\nx\n"), "// caf\xe9\nx\n");
    expect_clean(BYTES("// \xd6\xd0\x95\\\nx\n"), "// \xd6\xd0\x95?\nx\n");
    expect_clean(BYTES("// \xd6\xd0\\\nx\n"), "// \xd6\xd0\\\nx\n");
}

/* A scratch folder's name is new each time, so the same compiled_path means no new compile. */
static void the_cache_follows_included_files_and_survives_damage(void **state)
{
    (void)state;
    static const char source[] = "#include \"../value.h\"\n" KERNEL("VALUE");
    struct build_request plain = {0};
    put("value.h", "#define VALUE 41001\n");
    expect_ptx(source, plain, "41001");
    put("value.h", "#define VALUE 41002\n");
    expect_ptx(source, plain, "41002");
    expect_ptx(source, plain, "41002");
    char *first = xstrdup(build.compiled_path);
    expect_ptx(source, plain, "41002");
    assert_string_equal(build.compiled_path, first);
    put(build.path, "damaged");
    expect_ptx(source, plain, "41002");
    assert_string_not_equal(build.compiled_path, first);
    free(first);

    cache_trim(0);
    assert_true(file_exists(build.path));
    char *entry = path_folder(build.path);
    assert_int_equal(
        utimensat(AT_FDCWD, entry, (struct timespec[2]){{.tv_sec = 1}, {.tv_sec = 1}}, 0), 0);
    cache_trim(1 << 30);
    assert_true(file_exists(build.path));
    cache_trim(0);
    assert_false(file_exists(entry));
    free(entry);
}

static void *compile_shared_file(void *result)
{
    build_source(toolchain, &(struct build_request){.source_path = "same.cu"}, result);
    return NULL;
}

static void two_at_once_share_an_entry(void **state)
{
    (void)state;
    struct build builds[2];
    pthread_t thread;
    put("same.cu", KERNEL("7"));
    pthread_create(&thread, NULL, compile_shared_file, &builds[0]);
    compile_shared_file(&builds[1]);
    pthread_join(thread, NULL);
    for (int i = 0; i < 2; i++)
        assert_non_null(strstr(builds[i].ptx, builds[i].compiled_path));
    assert_string_equal(builds[0].path, builds[1].path);
    build_done(&builds[0]);
    build_done(&builds[1]);
}

static void defines_and_folders_arrive_as_typed(void **state)
{
    (void)state;
    put("sum.h", "#define SUM(a, b) ((a) + (b))\n");
    struct build_request request = {.include_folders = WORDS("."),
                                    .defines = WORDS("X=SUM(41000, sizeof \"$HOME `id`\")")};
    expect_ptx("#include <sum.h>\n" KERNEL("X"), request, "41011");
}

/* The macro hides the name from the choice of headers, so only the second try can compile it. */
static void lighter_headers_never_refuse_good_code(void **state)
{
    (void)state;
    expect_ptx("#define JOIN(a, b) a##b\n"
               "template <auto n> __device__ int f(int *p) { if constexpr (n) return JOIN(__l, "
               "dg)(p); }\n" KERNEL("f<1>(p)"),
               (struct build_request){0}, "ld.global.nc");
}

static void errors_stand_at_the_learners_lines(void **state)
{
    (void)state;
    put("own/bad.h", "\nint z = missing;\n");
    assert_int_equal(compile("#include \"bad.h\"\n"
                             "__global__ void k(float *p) { atomicMax(p, 1.0f); }\n"
                             "texture<float> old;\n"
                             "__global__ void v(int *p) { *p = __ballot(1); }\n"
                             "__global__ void s(int *p) { *p = __shfl_down(*p, 1); }\n",
                             (struct build_request){0}),
                     BUILD_REFUSED);
    expect_finding(0, "bad.h", 2, "\"missing\" is undefined");
    expect_finding(1, "", 2, "(float *, float)");
    expect_finding(2, "", 3, "cudaTextureObject_t");
    expect_finding(3, "", 4, "__ballot_sync");
    expect_finding(4, "", 5, "__shfl_down_sync");

    assert_int_equal(compile("#include <utility>\nconst int a = 1, b = 2;\n"
                             "void f() { std::exchange(a, b); }\n",
                             (struct build_request){0}),
                     BUILD_REFUSED);
    expect_finding(0, "", 3, "");
}

static void pasted_characters_are_named(void **state)
{
    (void)state;
    assert_int_equal(compile("int\xc2\xa0x;\nconst char *s = \xe2\x80\x9chi\xe2\x80\x9d;\n",
                             (struct build_request){0}),
                     BUILD_REFUSED);
    expect_finding(0, "", 1, "non-breaking space");
    expect_finding(1, "", 2, "curly quotes");
    assert_int_equal(compile("\nint\xa0x;\n", (struct build_request){0}), BUILD_REFUSED);
    expect_finding(0, "", 2, "non-breaking space");
}

static void a_sandboxed_compile_sees_only_its_folder(void **state)
{
    (void)state;
    static const char outside[] = "#include \"../secret.h\"\n" KERNEL("SECRET");
    struct build_request sandboxed = {.sandboxed = true};
    if (!sandbox_probe(&(struct sandbox_support){0}))
        skip();
    put("secret.h", "#define SECRET 41003\n");
    put("own/mine.h", "#define MINE 41004\n");
    expect_ptx("#include \"mine.h\"\n" KERNEL("MINE"), sandboxed, "41004");
    expect_ptx(outside, (struct build_request){0}, "41003");
    assert_int_equal(compile(outside, sandboxed), BUILD_REFUSED);
    expect_finding(0, "", 1, "Permission denied");
}

/* Lays an answer over a copy of a handout, and gives where the staff's file was compiled. */
static char *build_handout(const char *student, const char *answer, const char *extra_header)
{
    assert_true(folder_make(student) && chdir(student) == 0 && folder_make("lib"));
    put("answer.cu", answer);
    put("lib/value.h", "#define VALUE 41005\n");
    put("lib/staff.cu", "#include <lib/value.h>\n" KERNEL("VALUE"));
    if (extra_header)
        put(extra_header, "#error this header must not reach the staff's file\n");
    build_done(&build);
    build_source(toolchain,
                 &(struct build_request){.source_path = "answer.cu",
                                         .other_sources = WORDS("lib/staff.cu"),
                                         .include_folders = WORDS("."),
                                         .sandboxed = true},
                 &build);
    assert_int_equal(chdir(".."), 0);
    const struct unit *staff = &build.units[build.unit_count - 1];
    assert_non_null(strstr(staff->ptx, "41005"));
    return xstrdup(staff->compiled_path);
}

static void the_staffs_files_are_compiled_once_for_a_class(void **state)
{
    (void)state;
    if (!sandbox_probe(&(struct sandbox_support){0}))
        skip();
    char *first = build_handout("ada", KERNEL("1"), "stdlib.h");
    assert_int_equal(build.status, BUILD_REFUSED);
    char *second = build_handout("bob", KERNEL("2"), NULL);
    assert_int_equal(build.status, BUILD_OK);
    assert_string_equal(first, second);
    free(first);
    free(second);
}

static void several_files_build_for_a_gpu(void **state)
{
    (void)state;
    struct build_request request = {
        .kind = BUILD_CUBIN, .other_sources = WORDS("own/more.cu"), .architecture = 80};
    put("own/more.cu", "__device__ int f() { return 1; }\n__global__ void more() {}\n");
    assert_int_equal(compile(KERNEL("1"), request), BUILD_OK);
    assert_string_equal(build_cubin_with(&build, "_Z4morev"), build.units[1].path);
    for (int is_program = 0; is_program <= 1; is_program++) {
        request.kind = is_program ? BUILD_GPU_PROGRAM : BUILD_CUBIN;
        assert_int_equal(compile("__device__ int f();\nint main() {}\n" KERNEL("f()"), request),
                         BUILD_OK);
        assert_true(build.units->is_relocatable);
        assert_string_not_equal(build.path, build.units->path);
    }
}

static void ptxas_accepts_plain_code_in_the_sandbox(void **state)
{
    (void)state;
    struct build_request request = {.sandboxed = true};
    if (!sandbox_probe(&(struct sandbox_support){0}))
        skip();
    assert_int_equal(compile(KERNEL("9"), request), BUILD_OK);
    assert_false(ptxas_has_doubt(toolchain, &request, build.units));
}

static void only_known_flags_are_accepted(void **state)
{
    (void)state;
    const char *const *good = WORDS("-DN=a b", "-std=c++17", "-std=c99", "-O3", "-lm", "-Iinclude",
                                    "--use_fast_math", "-rdc=true", "-Xcompiler=-Wall,-fopenmp");
    const char *const *bad = WORDS("-ccbin=sh", "-I../other", "-I/etc", "-l:a.a", "-U$(id)", "a.o",
                                   "-Xcompiler=-O2,-fplugin=a.so", "-Xcompiler=-Wl,-z", "-o");
    for (; *good; good++)
        assert_true(flags_accept(*good));
    for (; *bad; bad++)
        assert_false(flags_accept(*bad));
}

static void our_own_failures_are_no_verdict(void **state)
{
    (void)state;
    volatile sig_atomic_t cancel = 1;
    assert_int_equal(compile(KERNEL("8"), (struct build_request){.cancel = &cancel}), BUILD_FAILED);
    assert_int_equal(
        compile(KERNEL("8"), (struct build_request){.kind = BUILD_CUBIN, .architecture = 11}),
        BUILD_FAILED);
    assert_non_null(strstr(build.error, "sm_11"));
    assert_int_equal(build.findings.count, 0);
}

static char *ptx_from_steps(const struct build_job *job, bool prunes)
{
    struct process_result result;
    steps_run(job, "a.cu", NULL, prunes, &result);
    assert_string_equal(text_string(&result.errors), "");
    assert_true(nvcc_succeeded(&result));
    process_result_done(&result);
    char *preprocessed = scratch_read(job->scratch.folder, "a.cpp4.ii", NULL);
    assert_int_equal(strstr(preprocessed, "cudaGraphLaunch(") == NULL, prunes);
    free(preprocessed);
    return scratch_read(job->scratch.folder, "a.ptx", NULL);
}

/* A build would hide a failure here, since it tries again with the whole text. */
static void pruned_headers_compile_to_the_same_code(void **state)
{
    (void)state;
    char text[] = "#include <cstdio>\n#include <vector>\n"
                  "__global__ void k(float *p) { *p = min(abs(*p), pow(*p, 2)); printf(\"x\"); }\n"
                  "int main() { for (float x : std::vector<float>{1}) k<<<1, 1>>>(&x); }\n";
    struct build_request request = {.kind = BUILD_SIM_PROGRAM, .sandboxed = true};
    struct build_job job = {.toolchain = toolchain, .request = &request};
    options_for_compile(&job.options, toolchain, &request, &(struct unit){.text = text});
    words_add_all(&job.inputs, WORDS("-c", "a.cu"));
    assert_true(scratch_init(&job.scratch));
    assert_true(scratch_write(job.scratch.folder, "a.cu", text, strlen(text)));
    char *whole = ptx_from_steps(&job, false);
    char *pruned = ptx_from_steps(&job, true);
    assert_string_equal(pruned, whole);
    free(pruned);
    free(whole);
    scratch_done(&job.scratch);
    words_done(&job.inputs);
    words_done(&job.options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_files_keep_their_lines),
        cmocka_unit_test(the_cache_follows_included_files_and_survives_damage),
        cmocka_unit_test(two_at_once_share_an_entry),
        cmocka_unit_test(defines_and_folders_arrive_as_typed),
        cmocka_unit_test(lighter_headers_never_refuse_good_code),
        cmocka_unit_test(pruned_headers_compile_to_the_same_code),
        cmocka_unit_test(errors_stand_at_the_learners_lines),
        cmocka_unit_test(pasted_characters_are_named),
        cmocka_unit_test(a_sandboxed_compile_sees_only_its_folder),
        cmocka_unit_test(the_staffs_files_are_compiled_once_for_a_class),
        cmocka_unit_test(several_files_build_for_a_gpu),
        cmocka_unit_test(ptxas_accepts_plain_code_in_the_sandbox),
        cmocka_unit_test(only_known_flags_are_accepted),
        cmocka_unit_test(our_own_failures_are_no_verdict),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

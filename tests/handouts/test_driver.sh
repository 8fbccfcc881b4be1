#!/usr/bin/env bash
# A handout whose driver prints the verdict and writes floats, from `lesson new --from` to a check.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export CUTOR_COURSE=course
LESSON=course/lessons/hw.json

# answer FOLDER KERNEL_BODY [HOST_CODE]
answer() {
    mkdir -p "$1"
    cat >"$1/third.cu" <<END
#include <cstdio>
__global__ void divide(float *x) { $2 }
void third(float *x) { divide<<<1, 1>>>(x); cudaDeviceSynchronize(); ${3:-} }
END
}

import_handout() {
    need jq
    answer hw ''
    answer hw-solution '*x /= 3;'
    echo 'int spare() { return 0; }' >hw/spare.cxx
    echo 'int spare() { return 1; }' >hw-solution/spare.cxx
    cat >hw/main.cc <<'END'
#include <cstdio>
#include <cuda_runtime.h>
void third(float *x);
int spare();
int main()
{
    float *x;
    cudaMallocManaged(&x, 4);
    *x = 5 + 0 * spare();
    printf("Test: ");
    third(x);
    if (*x > 2)
        printf("NOT ");
    printf("PASSED\n");
    third(x);
    FILE *file = fopen("out.bin", "wb");
    fwrite(x, 4, 1, file);
    fclose(file);
    if (*x > 1)
        fputs("NOT ", stdout);
    puts("DONE");
    cudaFree(x);
}
END
    run "$CUTOR" lesson new --from hw
    expect_status 0
}

# judged STATUS KERNEL_BODY [HOST_CODE]
judged() {
    answer mine "${@:2}"
    run "$CUTOR" check hw --file mine --backend sim
    expect_status "$1"
}

change_case() {
    jq ".exercise.cases[0] |= ($1)" $LESSON >changed.json
    mv changed.json $LESSON
}

test_rounding_is_free_and_work_on_the_host_is_not() {
    import_handout
    expect_stdout "No case tests the work in spare.cxx:"
    expect_json '.exercise.cases[0] | [.binary_type, .require.needs_kernel, .stdout_has]' \
        '["float",true,["Test: PASSED","DONE"]]' $LESSON
    judged 0 '*x *= 0.333334f;'
    judged 1 '*x *= 0.33f;'
    expect_stdout "Numbers that differ: 1 of 1."
    judged 1 '' '*x /= 3;'
    expect_stdout "[requirement]"
    change_case 'del(.binary_type)'
    judged 1 '*x *= 0.333334f;'
}

test_debugging_text_without_a_newline_spoils_no_line() {
    import_handout
    judged 0 '*x /= 3; printf("in kernel ");' 'printf("x=%f", *x); putchar(32);'
    judged 0 '*x /= 3;' 'printf("one\ntwo ");'
    change_case 'del(.expect_files) | .stdout_has = ["DONE"]'
    judged 1 'printf("in kernel ");' 'printf("x=%f ", *x);'
    expect_stdout 'lacks the line "DONE"'
}

test_a_load_that_is_only_printed_meets_no_budget() {
    import_handout
    change_case '.require = {max_global_loads: 2, max_thread_loads: 1}'
    judged 0 '*x /= 3; printf("%d %f\n", 1, *x);'
    judged 1 '*x /= 3; float again = *x; printf("%f\n", again); *x = again;'
    expect_stdout "[requirement]"
}

run_tests "$@"

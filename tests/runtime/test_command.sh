#!/usr/bin/env bash
# `cutor run` itself: streams, options, limits, and what it says when it cannot run something.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

PROGRAM=$ROOT/tests/runtime/command.cu

# part [OPTION...] -- ARGUMENT...
part() {
    run "$CUTOR" run "$PROGRAM" --report report.json "$@"
}

# expect_only KIND MARK: one finding, on the line that ends in `// MARK`.
expect_only() {
    expect_json '[.findings[] | "\(.kind) \(.line)"] | join(", ")' \
        "$1 $(grep -n "// $2\$" "$PROGRAM" | cut -d: -f1)" report.json
}

test_arguments_stdin_and_stdout_pass_through_untouched() {
    printf 'a\0b\033[31m\377' >input
    part -- echo 'two words' --report <input
    expect_status 0
    cmp "$STDOUT" <(printf '[two words][--report]' | cat - input)
    expect_equal "$(cat "$STDERR")" ""
    expect_json '[.format, .verdict, .backends]' '[1,"pass",["sim"]]' report.json
}

test_everyday_calls_work() {
    run "$CUTOR" run "$ROOT/tests/runtime/everyday.cu" --report report.json
    expect_status 0
    expect_stdout "done"
    expect_json '[.findings[].kind] - ["leak"]' '[]' report.json
}

test_device_lambdas_and_openmp_need_no_options() {
    cat >a.cu <<'END'
#include <algorithm>
#include <omp.h>
#include <stdio.h>
template <class F> __global__ void each(F f) { f(threadIdx.x); }
int main()
{
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads += omp_get_num_threads() == 3;
    each<<<1, 1>>>([=] __device__(int i) { printf("%d", std::max(i, threads)); });
    cudaDeviceSynchronize();
}
END
    run "$CUTOR" run a.cu
    expect_status 0
    expect_stdout 3
}

test_include_folders_and_macros_reach_the_compiler() {
    mkdir headers
    echo '#define FIRST 40' >headers/first.h
    printf '#include <stdio.h>\n#include <first.h>\nint main() { printf("%%d", FIRST + SECOND); }' >a.cu
    run "$CUTOR" run a.cu -I headers -DSECOND=2
    expect_status 0
    expect_stdout 42
}

test_a_closed_output_is_not_the_programs_fault() {
    head -c 1000000 /dev/zero >input
    { "$CUTOR" run "$PROGRAM" --report report.json -- echo <input || true; } | head -c 1 >first
    expect_json '[.verdict, .findings]' '["error",[]]' report.json
}

test_pause_does_no_harm() {
    part -- pause
    expect_status 0
    expect_equal "$(cat "$STDOUT" "$STDERR")" ""
}

test_printf_that_never_appeared_is_a_warning() {
    part -- lost
    expect_status 0
    expect_equal "$(cat "$STDOUT")" ""
    expect_only api-error lost
    expect_stderr cudaDeviceSynchronize
}

test_a_missing_call_is_unsupported_by_name_when_reached() {
    part -- graph
    expect_status 2
    expect_only unsupported graph
    expect_stderr cudaGraphCreate
    part -- library
    expect_only unsupported library
    expect_json .verdict error report.json
    expect_stderr cublasSsyrk
}

test_a_damaged_list_of_missing_calls_does_no_harm() {
    local list
    printf 'int main() { cudaGraph_t graph; cudaGraphCreate(&graph, 0); }' >a.cu
    run "$CUTOR" run a.cu
    list=$XDG_CACHE_HOME/cutor/stubs-2/$(printf %s "$PWD/a.cu" | sha256sum | cut -d ' ' -f 1)
    grep -qx cudaGraphCreate "$list"
    printf 'garbage(\ncudaGraphCr' >"$list"
    run "$CUTOR" run a.cu --report report.json
    expect_json '[.findings[].kind]' '["unsupported"]' report.json
}

test_event_times_repeat_and_are_called_simulated() {
    part -- time
    expect_stdout grows
    expect_stderr simulated
    cp "$STDOUT" first
    part -- time
    cmp first "$STDOUT"
}

test_a_long_simulation_stops_at_a_limit_that_can_be_raised() {
    part --limit 100k -- work 1
    expect_status 2
    expect_json '[.findings[].kind]' '["limit"]' report.json
    expect_stderr "--limit 1G"
    part --limit 0.1G -- work 1
    expect_status 0
}

test_an_endless_host_loop_meets_the_limit_at_its_line() {
    part --time-limit 1 -- spin
    expect_status 2
    expect_only limit spin
}

test_host_memory_is_limited() {
    part --memory-limit 256M -- hoard
    expect_status 2
    expect_only limit hoard
}

test_neither_output_nor_status_makes_a_pass() {
    part -- deny
    expect_status 1
    expect_only api-error deny
}

test_noise_on_the_connection_is_a_crash() {
    part -- scribble
    expect_status 1
    expect_json '[.findings[].kind]' '["crash"]' report.json
}

test_a_kernel_fault_is_told_once() {
    part -- give-up
    expect_status 1
    expect_json '[.findings[].kind]' '["out-of-bounds"]' report.json
}

test_bad_input_is_refused_with_advice() {
    run "$CUTOR" run missing.cu --report report.json
    expect_status 2
    expect_stderr missing.cu
    expect_json .verdict error report.json
    part --limit lots -- echo
    expect_status 2
    expect_stderr "positive number"
    echo 'int main() { return nothing; }' >a.cu
    run "$CUTOR" run a.cu --report ./a.cu
    expect_status 2
    run "$CUTOR" run a.cu --report report.json
    expect_status 1
    expect_json '[.findings[] | [.kind, .line]]' '[["compile-error",1]]' report.json
}

screen_has() {
    tmux -S socket capture-pane -p | grep -q "$1"
}

test_progress_shows_on_a_terminal_and_ctrl_c_stops_it() {
    need tmux
    at_exit tmux -S socket kill-server
    # shellcheck disable=SC2016 # these are the inner shell's
    tmux -S socket -f /dev/null new-session -d -x 80 -y 24 \
        bash -c 'trap : INT; "$0" run "$1" --limit 1T -- work 4096; echo "status $?"; cat' \
        "$CUTOR" "$PROGRAM"
    wait_for screen_has "simulating work: [0-9]* of 4096 blocks"
    tmux -S socket send-keys C-c
    wait_for screen_has "status 130"
}

test_the_gpu_runs_it_with_nvidias_runtime() {
    need_gpu
    run "$CUTOR" run "$ROOT/tests/programs/clean/histogram-privatised.cu" --backend gpu --report report.json
    expect_status 0
    diff "$ROOT/tests/programs/clean/histogram-privatised.out" "$STDOUT"
    expect_json .backends '["gpu"]' report.json
}

test_insisting_on_a_missing_gpu_is_refused() {
    CUDA_VISIBLE_DEVICES='' part --backend gpu -- echo
    expect_status 2
    expect_json .verdict error report.json
}

run_tests "$@"

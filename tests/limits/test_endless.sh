#!/usr/bin/env bash
# What never ends is named at its line. What is only long is not called endless.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

LOOPS=$ROOT/tests/limits/loops.cu

# The limit is low, so that only a proof can give a `hang`.
is_endless() {
    run "$CUTOR" run "$LOOPS" --report report.json --limit 5M -- "$1"
    expect_status 1
    expect_json '[.findings[] | .kind, .line]' \
        "[\"hang\",$(grep -n "// $1\$" "$LOOPS" | cut -d: -f1)]" report.json
}

ends() {
    run "$CUTOR" run "$LOOPS" --report report.json -- "$1"
    expect_status 0
    expect_json '.launches[0].instructions > 2000000' true report.json
}

for kernel in doubles_zero steps_the_other_counter cycles_past_barriers continues_before_the_step \
    outer_loop_stands_still; do
    run_test "$kernel is endless" is_endless "$kernel"
done
for kernel in counter_follows_memory leaves_by_break inner_loop_moves_the_counter counts_up; do
    run_test "$kernel ends" ends "$kernel"
done

test_a_long_loop_that_meets_the_limit_has_no_verdict() {
    run "$CUTOR" run "$LOOPS" --report report.json --limit 3M -- counts_up
    expect_status 2
    expect_json '[.verdict, .findings[].kind]' '["error","limit"]' report.json
    expect_stderr "i < n * 100000"
    expect_stderr "--limit 1G"
}

# with_host_line TEXT: the solution of vector-add, with TEXT before its launch.
with_host_line() {
    sed "s|^ *add<<<|$1 &|; 1i #include <unistd.h>" "$ROOT/kernels/vector-add/solution.cu" >vector-add.cu
    LINE=$(grep -n '<<<' vector-add.cu | cut -d: -f1)
}

test_endless_launches_are_a_hang_at_the_launch() {
    with_host_line 'while (n < 5)'
    run "$CUTOR" check vector-add --file vector-add.cu --backend sim --case "three elements" --json
    expect_status 1
    expect_json '[.findings[] | .code, .line]' "[\"runtime.hang.launches\",$LINE]"
}

test_a_timing_loop_is_not_endless() {
    with_host_line 'for (int round = 0; round < 200; round++)'
    run "$CUTOR" check vector-add --file vector-add.cu --backend sim --case "three elements"
    expect_status 0
}

test_waiting_for_ever_is_a_hang_at_its_line() {
    with_host_line 'pause();'
    run "$CUTOR" check vector-add --file vector-add.cu --backend sim --case "three elements" --json
    expect_status 1
    expect_json '[.findings[] | .code, .line]' "[\"runtime.hang.asleep\",$LINE]"
}

test_a_short_sleep_is_allowed() {
    with_host_line 'usleep(300000);'
    run "$CUTOR" check vector-add --file vector-add.cu --backend sim --case "three elements"
    expect_status 0
}

test_a_sleeping_answer_is_graded_as_wrong_and_not_left_for_review() {
    with_host_line 'sleep(100000);'
    mkdir -p class/ada
    mv vector-add.cu class/ada/
    run "$CUTOR" grade class --lesson vector-add --out out --backend sim
    expect_status 0
    grep -rq "sleeps or waits" out/feedback || fail "the feedback does not name the sleep"
}

run_tests "$@"

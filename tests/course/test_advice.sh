#!/usr/bin/env bash
# Ordinary wrong answers hear of their own mistake, and never of a cure that the lesson forbids.
# shellcheck disable=SC2016 # backticks in the messages are their own
# shellcheck source=tests/judge/exercise.sh
. "$(dirname "$0")/../judge/exercise.sh"

# ask LESSON.NAME FINDINGS: holds each finding's code and line to FINDINGS, then asks the tutor.
ask() {
    local file=$ROOT/tests/course/mistakes/$1.cu
    run "$CUTOR" check "${1%%.*}" --file "$file" --backend sim --json
    expect_status 1
    expect_json '[.findings[] | "\(.code):\(.line)"] | join(" ")' "$2"
    run "$CUTOR" explain "${1%%.*}" --file "$file"
}

test_a_swap_whose_result_is_dropped_is_a_race() {
    ask atomic-cas.noloop "sim.race.no-retry:4 output.differs:4"
    expect_stdout "Those threads never find out"
}

test_a_refused_swap_is_pointed_at() {
    ask atomic-cas.gives-up output.differs:4
    expect_stdout 'had the right value, but its `atomicCAS` was refused'
}

test_two_reads_need_no_barrier() {
    ask atomic-cas.reread sim.race.two-reads:4
    expect_stdout "two different reads"
    expect_absent __syncthreads
}

test_a_missing_size_is_one_finding_at_the_launch() {
    ask dynamic-shared-memory.nobytes sim.bounds.no-dynamic:6
    expect_stdout "set none aside"
    run "$CUTOR" check dynamic-shared-memory --file "$ROOT"/tests/course/mistakes/*.nobytes.cu
    expect_stdout 'byte 24 of `buf`'
}

test_a_wrong_subscript_is_not_to_be_hidden() {
    ask fast-transpose.not-swapped "sim.unwritten.shared:13 output.differs:13"
    expect_stdout "with the very same subscripts"
    expect_absent "neutral value"
}

test_a_loop_that_goes_too_far_is_quoted() {
    ask tiled-matmul.loop-to-tile sim.bounds.shared:16
    expect_stdout '`Bs[16][0]`'
    expect_stdout 'the bound of `for (int j = 0; j <= TILE; j++)`'
    expect_absent "fetch"
}

test_without_a_pattern_nothing_is_guessed() {
    ask tiled-matmul.swapped output.differs:20
    expect_stdout "cutor trace tiled-matmul --element 'c[0]'"
    expect_absent "partial"
}

test_a_factor_for_each_row_points_to_what_the_row_shares() {
    ask warp-shuffles.integer-sum output.differs:14
    expect_stdout "Within each row, all elements are off by the same factor"
    expect_stdout "an integer variable drops the fraction"
    expect_absent "lane 0"
}

test_a_lesson_without_atomics_is_never_told_to_use_one() {
    run "$CUTOR" check race-conditions --file "$ROOT/exercises/race-conditions.cu"
    expect_stdout "allows no atomic here"
    expect_absent "one atomic operation"
    run "$CUTOR" explain race-conditions --file "$ROOT/exercises/race-conditions.cu"
    expect_stdout "let each thread own one element"
    expect_absent atomicAdd
    ask race-conditions.tutor-advice require.forbids-atomic:4
    expect_stdout "let each thread own one element"
}

# explain_with RULES: the tutor on a lost update in global memory.
explain_with() {
    exercise '"require": {'"$1"'}, "cases": [{"name": "a", "data": {"sum": {"type": "int", "values": [0]}},
        "run": [{"launch": "add", "grid": 1, "block": 2, "args": ["sum"]}], "expect": {"sum": [2]}}]'
    echo '__global__ void add(int *sum) { sum[0] += 1; }' >answer.cu
    run "$CUTOR" explain t --course course --file answer.cu
    expect_stdout "three steps"
}

test_budgets_and_the_kind_of_memory_count() {
    explain_with '"max_global_atomics": 0'
    expect_absent atomicAdd
    explain_with '"forbids": ["shared-atomic"]'
    expect_stdout atomicAdd
    expect_absent "budget for atomics"
    explain_with '"max_global_atomics": 1'
    expect_stdout "budget for atomics"
}

run_tests "$@"

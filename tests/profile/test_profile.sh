#!/usr/bin/env bash
# cutor profile. An estimate is computed from counts, so nothing here depends on this machine's speed.
# shellcheck source=tests/tui/terminal.sh
. "$(dirname "$0")/../tui/terminal.sh"

PROGRAMS=$ROOT/tests/profile

test_each_bound_is_named_with_its_line_and_its_remedy() {
    run "$CUTOR" profile "$PROGRAMS/kinds.cu" --report report.json
    expect_status 0
    expect_json '[.launches[:8][].estimate | .bound] | del(.[4])' \
        '["dram","l2","l1-shared","latency","atomics","instructions","launch"]' report.json
    expect_json '[.launches[0,1,2,3,5,6,7].estimate.change]' \
        '["fewer-bytes","coalesce","banks","more-blocks","combine-atomics","use-float","fewer-launches"]' \
        report.json
    expect_json '[.launches[0,1,2,3,5,6].estimate.lines[0].line]' '[7,13,20,40,26,33]' report.json
    expect_json '[.launches[].estimate.caveats[]]' '["waits","uneven"]' report.json
    expect_json '.launches[2] | [.sampled, .occupancy, .registers > 0, .estimate.card]' \
        '[false,0.5,true,"h100"]' report.json
    expect_json '.launches[6].estimate.flops / (2048 * 256 * 128 * 2) * 100 | round' 100 report.json
    expect_stdout "These are estimates for the card h100, not measurements."
    expect_stdout "The model does not apply here"
    expect_stdout "Roofline"
}

test_estimates_are_near_what_an_h100_measured() {
    need python3
    run "$ROOT/bench/profile/compare.py" "$CUTOR" "$ROOT/bench/profile/held-out/softmax.cu"
    expect_status 0
    expect_stdout "Within a factor of two: 3 of 3"
    expect_stdout "Pairs in the right order: 3 of 3"
}

test_what_follows_from_sampling_is_no_finding() {
    run "$CUTOR" profile "$PROGRAMS/stages.cu" --report report.json
    expect_json '[.findings[] | select(.severity == "error")]' '[]' report.json
    expect_json '[.launches[:2][] | [.grid[0], .sampled]]' '[[132,false],[131072,true]]' report.json
    expect_status 0
    expect_stdout "Only a sample of the blocks ran"
}

test_an_error_in_the_last_block_is_shown_first() {
    run "$CUTOR" profile "$PROGRAMS/stages.cu" -- shift
    expect_status 1
    expect_equal "$(head -n 1 "$STDOUT" | grep -c 'stages.cu:9: error.*out-of-bounds')" 1
    expect_stdout "Fix the errors above first."
}

test_cards_are_data_files() {
    run "$CUTOR" profile "$PROGRAMS/stages.cu" --card h1000
    expect_status 2
    expect_stderr "The known cards are: h100."
    jq 'del(.dram_latency)' "$ROOT/assets/cards/h100.json" >broken.json
    run "$CUTOR" profile "$PROGRAMS/stages.cu" --card broken.json
    expect_status 2
    expect_stderr "dram_latency"
    jq '.multiprocessors = 20' "$ROOT/assets/cards/h100.json" >small.json
    run "$CUTOR" profile "$PROGRAMS/stages.cu" --card small.json --report report.json
    expect_json '.launches[0] | [.grid[0], .estimate.card]' '[20,"small"]' report.json
}

# The challenge fast-sum, timed at a smaller size, and an answer that has only four blocks.
use_small_challenge() {
    mkdir -p course/{lessons,exercises,kernels}
    jq '.exercise.timing.size = 4194304' "$ROOT/lessons/fast-sum.json" >course/lessons/fast-sum.json
    cp -r "$ROOT/kernels/fast-sum" course/kernels
    sed 's/8 \* multiprocessors/4/' course/kernels/fast-sum/solution.cu >course/exercises/fast-sum.cu
    export CUTOR_COURSE=$PWD/course
}

test_a_lesson_is_profiled_at_the_size_of_its_timing() {
    use_small_challenge
    run "$CUTOR" profile fast-sum --backend sim --report report.json
    expect_status 0
    expect_json '[.cases[].name, (.launches[] | .grid[0], .estimate.bound)]' \
        '["random ints",4,"latency"]' report.json
    run "$CUTOR" profile fast-sum --backend sim --file course/kernels/fast-sum/wrong-no-tail.cu
    expect_status 1
    expect_stdout "[wrong-output]"
}

test_the_advice_is_about_the_costliest_line() {
    run "$CUTOR" profile tiled-matmul --backend sim --file "$ROOT/kernels/tiled-matmul/solution.cu"
    expect_status 0
    expect_stdout "keep values in registers"
}

test_the_debrief_of_a_challenge_ranks_by_time() {
    use_small_challenge
    run "$CUTOR" explain fast-sum
    expect_status 0
    expect_stdout "times as slow"
    expect_stdout "Try more blocks"
    expect_absent "widest gap"
    expect_absent "asks less of memory"
}

test_the_screen_compares_with_the_previous_save_and_the_model_answer() {
    use_small_challenge
    open_terminal
    launch learn fast-sum
    see "Challenge"
    press x
    see "e edit"
    press c
    see "Enter summary"
    press b
    see "times as slow"
    cp course/kernels/fast-sum/solution.cu "$CUTOR_WORKSPACE/fast-sum.cu"
    see "times as fast"
    see "The model answer takes"
    see_no "times as slow"
}

run_tests "$@"

#!/usr/bin/env bash
# cutor trace, on whole programs and on lessons.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

HERE=$ROOT/tests/debug

# trace_writers ROUNDS OPTION...
trace_writers() {
    run "$CUTOR" trace "$HERE/writers.cu" "${@:2}" <<<"100 $1"
}

# Each time that the trace comes to a line that prints, the value that it last gave that name must be
# the one that the kernel printed.
test_traced_values_are_those_that_the_kernel_prints() {
    run "$CUTOR" trace "$HERE/values.cu" --block 1 --thread 5 --json
    expect_status 0
    expect_equal "$(wc -l <"$STDERR")" 42
    jq -r --rawfile printed "$STDERR" '
        [$printed | split("\n")[] | select(. != "") | split(" ")] as $lines |
        reduce .steps[] as $step ({known: {}, next: 0, wrong: []};
            .known += ([$step.reads[], $step.writes[] | {(.place): .value}] | add // {}) + $step.sets |
            $lines[.next] as [$line, $name, $value] |
            if ($step.line | tostring) != $line then . else
                .next += 1 |
                if (.known[$name] // 1e99) - ($value | tonumber) | fabs <= 1e-6 * ($value | tonumber | fabs)
                then . else .wrong += ["line \($line): \($name) is \(.known[$name]), not \($value)"] end
            end) |
        .wrong[], "\(.next) of \($lines | length)"' "$STDOUT" >result
    expect_equal "$(cat result)" "42 of 42"
}

test_a_line_that_assigns_nothing_sets_nothing() {
    run "$CUTOR" trace "$HERE/values.cu" --block 1 --thread 5 --json
    expect_json '[.steps[] | select(.sets.sum) | .line] | unique' '[58,62]'
    expect_json '[.steps[] | select(.sets.side_of) | .line]' '[73]'
    expect_json '[.steps[] | select(.line == 60) | .sets.k]' '[0,1,2,3]'
}

test_a_launch_sees_what_the_host_put_in_one_of_many_managed_allocations() {
    run "$CUTOR" trace "$ROOT/tests/runtime/twins/crowd.cu" --launch 150 --thread 3 --json \
        -- crowd-forgotten-sync corrected
    expect_json '[.steps[] | .reads[], .writes[] | .value]' '[150,151]'
}

test_a_read_names_its_place_and_its_writer() {
    trace_writers 2 --block 1 --thread 2,1 --json
    expect_status 0
    expect_stderr "done"
    expect_json '[.format, .launch, .kernel, .block, .thread, .end]' \
        '[1,0,"first",[1,0,0],[2,1,0],"finished"]'
    expect_json '.steps[] | select(.line == 16) | [.file, .reads, .writes]' \
        '["writers.cu",[{"place":"in[18]","value":118}],[{"place":"staged[18]","value":119}]]'
    expect_json '.steps[] | select(.line == 18) | .reads' \
        '[{"place":"staged[45]","value":146,"writer":{"block":[1,0,0],"thread":[13,2,0],"line":16}}]'
    expect_json '.steps[] | select(.line == 19) | .reads[]' \
        '{"place":"mine","value":145,"writer":{"block":[1,0,0],"thread":[3,1,0],"line":18}}'
    expect_json '.steps[] | select(.line == 21) | .reads[]' \
        '{"place":"total","value":82,"writer":{"block":[1,0,0],"thread":[1,1,0],"line":21}}'
}

test_a_writer_is_followed_through_a_copy_into_an_earlier_launch() {
    trace_writers 2 --launch 1 --thread 3 --json
    expect_json '[.steps[] | select(.line == 28) | .sets.sum // empty]' '[160,320]'
    expect_json '[.steps[].reads[] | .place]' '["row[3]","row[3]","copied[65]"]'
    expect_json '[.steps[].reads[0].writer // empty][0]' \
        '{"block":[1,0,0],"thread":[3,0,0],"line":20,"launch":0}'
    expect_json '[.steps[].writes[]]' '[{"place":"result.cells[3]","value":482}]'
}

test_a_thread_longer_than_one_window_is_traced_whole() {
    trace_writers 9000 --launch 1 --thread 3 --json
    expect_json '[.steps[].sets.sum // empty] == [range(0; 9001) * 160]' true
    expect_json '[.steps[].reads[].place] | unique' '["copied[65]","row[3]"]'
}

test_an_element_chooses_the_thread_that_last_wrote_it() {
    trace_writers 1 --element 'copied[83]' --json
    expect_json '[.launch, .block, .thread]' '[0,[1,0,0],[3,1,0]]'
    trace_writers 1 --element 'middle[2]' --json
    expect_json '[.launch, .block, .thread]' '[0,[0,0,0],[2,0,0]]'
    trace_writers 1 --element 'letters[5]' --json
    expect_json '[.launch, .thread]' '[2,[5,0,0]]'
    trace_writers 1 --element 'letters[6]'
    expect_status 2
    expect_stderr "No kernel wrote letters[6]"
}

test_what_does_not_exist_is_refused_with_the_valid_range() {
    local options said
    while IFS='|' read -r options said; do
        # shellcheck disable=SC2086 # several options
        trace_writers 1 $options
        expect_status 2
        expect_stderr "$said"
    done <<'END'
--launch 3|The launches are 0 to 2.
--launch -1|The launches are 0 to 2.
--block 2|Its blocks are 0 to 1.
--thread 16|are (0,0) to (15,3).
--thread 1,x|are (0,0) to (15,3).
--element letters[8]|The subscripts of letters are 0 to 7.
--element letters|is not one element
--element nothing[0]|There are: total, letters, copied, in, middle.
--element in[0] --thread 1|Leave out
--case one|do not apply
END
}

test_a_lesson_is_traced_at_its_first_failing_case() {
    sed 's/if (i < n)/if (i < n \&\& i < 100)/' "$ROOT/kernels/vector-add/solution.cu" >short.cu
    run "$CUTOR" check vector-add --file short.cu --json
    local failing
    failing=$(jq -r '[.cases[] | select(.verdict == "fail")][0].name' "$STDOUT")
    run "$CUTOR" trace vector-add --file short.cu --element 'sum[70]' --json
    expect_status 0
    expect_json .case "$failing"
    expect_json '[.steps[].writes[].place]' '["sum[70]"]'
    run "$CUTOR" trace vector-add --file short.cu --thread 1
    expect_stdout "writes sum[1] = "
    [ ! -e "$CUTOR_WORKSPACE/progress.json" ] || fail "a trace recorded progress"
}

test_a_hidden_case_cannot_be_traced() {
    cp -r "$EXAMPLE_COURSE" course
    local lesson id
    lesson=$(find course/lessons -name '*.json' -not -name course.json | head -n 1)
    id=$(basename "$lesson" .json)
    jq '.exercise.cases |= [.[0] + {name: "secret", hidden: true}] + .' "$lesson" >changed.json
    mv changed.json "$lesson"
    run "$CUTOR" --course course trace "$id" --case secret
    expect_status 2
    expect_stderr 'There is no visible case called "secret"'
    run "$CUTOR" --course course trace "$id" --json
    expect_status 0
    expect_absent secret
}

test_an_unwritten_read_and_a_bad_address_are_shown() {
    cat >bad.cu <<'END'
__global__ void stray(int *cells)
{
    __shared__ int tile[2][4];
    int got = tile[threadIdx.x][1];
    cells[threadIdx.x + 4] = got;
    __trap();
}
int main()
{
    int *cells;
    cudaMalloc(&cells, 4 * sizeof(int));
    stray<<<1, 1>>>(cells);
    cudaDeviceSynchronize();
}
END
    run "$CUTOR" trace bad.cu --json
    expect_status 0
    expect_json '[.steps[].reads[], .steps[].writes[], .end]' \
        '[{"place":"tile[0][1]","value":null},{"place":"cells[4]","value":null,"fault":true},"stopped"]'
}

test_a_kernel_that_waited_for_a_later_launch_is_played_again() {
    run "$CUTOR" trace "$ROOT/tests/runtime/twins/flags.cu" --launch 0 --json -- same-stream corrected
    expect_status 0
    expect_json '[.steps[].writes[].value, .end]' '[21,"finished"]'
}

test_code_that_does_not_compile_gives_its_error() {
    echo '__global__ void k() { oops; } int main() {}' >broken.cu
    run "$CUTOR" trace broken.cu
    expect_status 2
    expect_stderr oops
}

test_a_trace_shows_texels_and_fragments() {
    local twins=$ROOT/tests/sim/twins
    run "$CUTOR" trace "$twins/textures.cu" -D FIXED=1 -- filter_reaches_unwritten_row
    expect_status 0
    expect_stdout "[10] = 2"
    run "$CUTOR" trace "$twins/matrices.cu" -D FIXED=1 --thread 9 -- tile_past_the_end
    expect_status 0
    expect_stdout "sum.x[7] = 16"
}

run_tests "$@"

#!/usr/bin/env bash
# Pictures as text under check and run, and the tutor and the debrief on the command line.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

FAULTY=$ROOT/tests/programs/faulty

test_check_replays_the_race_in_ascii_within_80_columns() {
    use_example
    run env LANG=C "$CUTOR" check count-evens
    expect_stdout "loads 0 <-- | 0 |"
    expect_stdout "| 1 | <-- stores 1"
    expect_stdout "is lost"
    expect_equal "$(grep -E '\| .* \||-\+-' "$STDOUT" | awk 'length > 80')" ""
}

test_run_draws_on_stderr_and_invents_no_value() {
    run "$CUTOR" run "$FAULTY/barrier-in-both-arms.cu"
    expect_stderr "64-127 B B B B"
    expect_stderr "B 64 threads wait at line 16"
    run "$CUTOR" run "$FAULTY/plain-reset-against-atomic.cu"
    expect_stderr "the store would wipe it out"
    expect_equal "$(grep -E 'stores [1-9]' "$STDERR")" ""
}

test_the_last_store_of_a_replay_is_the_one_that_stays() {
    cat >maximum.cu <<'END'
#include <cstdio>
__managed__ int best;
__global__ void keep() { if ((int)threadIdx.x + 5 > best) best = threadIdx.x + 5; }
int main() { keep<<<1, 2>>>(); cudaDeviceSynchronize(); printf("%d", best); }
END
    run "$CUTOR" run maximum.cu
    expect_equal "$(grep -oE 'stores [0-9]+' "$STDERR" | tail -n 1)" "stores $(cat "$STDOUT")"
}

# with_stride N: a whole program whose one warp reads shared memory at that stride.
with_stride() {
    cat >banks.cu <<END
__global__ void read(int *out)
{
    __shared__ int tile[1056];
    tile[threadIdx.x * $1] = 1;
    out[threadIdx.x] = tile[threadIdx.x * $1];
}
int main()
{
    int *out;
    cudaMalloc(&out, 128);
    read<<<1, 32>>>(out);
    return cudaFree(out);
}
END
}

test_the_bank_map_remembers_the_last_run() {
    with_stride 32
    run "$CUTOR" run banks.cu
    expect_equal "$(cat "$STDERR")" ""
    run "$CUTOR" run banks.cu --costs
    expect_stderr "32-way bank conflict"
    expect_stderr "+25 6 5 4 3 2 1 lane 0"
    expect_stderr "The same as at the last check"
    expect_stderr "31 4 5 │ out[threadIdx.x]"
    with_stride 2
    run "$CUTOR" run banks.cu --costs
    expect_stderr "from 32-way down to 2-way"
    expect_stderr "bank 0 2 4 6"
}

test_a_counter_is_held_back_until_the_first_lesson_that_limits_it() {
    use_example
    add_lesson later
    run "$CUTOR" check count-evens --file "$SOLUTION"
    expect_stdout "sectors of global memory"
    jq '.exercise.cases[0].require.max_global_sectors = 1000' course/lessons/later.json >limited
    mv limited course/lessons/later.json
    run "$CUTOR" check count-evens --file "$SOLUTION"
    expect_stdout "atomics"
    expect_absent "sectors"
    run "$CUTOR" check count-evens --file "$SOLUTION" --json
    expect_json '.launches[0].global_sectors > 0' true
    run "$CUTOR" check later --file "$SOLUTION"
    expect_stdout "sectors of global memory"
}

test_the_tutor_uses_the_learners_names() {
    use_example
    sed 's/\bcount\b/tally/g' "$STARTER" >mine.cu
    jq '.cards[0].teaches = ["race"] | .exercise.advice.race = "Look at the *tally*."' \
        "$EXAMPLE_COURSE/lessons/count-evens.json" >"$LESSON"
    run "$CUTOR" explain --file mine.cu
    expect_status 0
    expect_stdout "general notes on this exercise, not drawn from your run Look at the tally."
    expect_stdout "cutor card count-evens 1"
    expect_stdout "load \`*tally\` into a register"
    expect_stdout "atomicAdd(tally, amount)"
    run "$CUTOR" explain --file mine.cu --steps 1
    expect_stdout "Step 1"
    expect_absent "Step 2"
    expect_equal "$(status_of count-evens)" new
}

# with_store STATEMENT: a whole program with 32 threads and 30 elements.
with_store() {
    cat >store.cu <<END
__global__ void fill(int *out) { int i = threadIdx.x; $1; }
int main() { int *out; cudaMalloc(&out, 120); fill<<<1, 32>>>(out); cudaDeviceSynchronize(); }
END
}

test_only_a_thread_beyond_the_data_is_called_spare() {
    with_store 'out[i] = 1'
    run "$CUTOR" explain store.cu
    expect_stdout "thread 30 of block 0 uses the element of its own global index, 30"
    with_store 'if (i < 30) out[32 - i] = 1'
    run "$CUTOR" explain store.cu
    expect_stdout "thread 0 of block 0 reaches element 32"
    expect_stdout "at least 3 too high"
    expect_absent spare
}

test_a_race_first_asks_whether_the_index_is_right() {
    run "$CUTOR" explain "$ROOT/tests/debug/faults.cu" --steps 1 -- r
    expect_stdout "The two threads meet at element 32 of \`cells\`: thread 31 of block 0 reads"
    expect_stdout "Are both meant to touch that element?"
}

test_an_access_in_a_header_is_named_beside_its_call() {
    run "$CUTOR" run "$ROOT/tests/debug/helpers.cu"
    expect_stderr "helpers.cu:8: error"
    expect_stderr "That happens inside the call, at helpers.cuh:17."
    expect_stderr "thread (0,1) of block 0 makes its access at helpers.cuh:9."
    expect_stderr "thread (0,0) of block 0 makes its access at helpers.cuh:10."
    printf '__device__ int first(const int *in) { return in[0]; }\n' >first.cuh
    cat >main.cu <<'END'
#include "first.cuh"
__global__ void test(int *data) { if (first(data)) data[1] = 1; }
int main() { int *p; cudaMalloc(&p, 8); test<<<1, 1>>>(p); }
END
    run "$CUTOR" run main.cu
    expect_stderr "main.cu:2: error"
    expect_stderr "inside the call, at first.cuh:1."
}

test_a_race_within_a_header_is_drawn_with_its_source() {
    printf '__global__ void add(int *sum)\n{\n    *sum += 1;\n}\n' >add.cuh
    cat >main.cu <<'END'
#include "add.cuh"
int main() { int *p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4); add<<<1, 2>>>(p); }
END
    run env LANG=C "$CUTOR" run main.cu
    expect_stderr "3 *sum += 1; | | 3 *sum += 1;"
}

test_the_tutor_explains_a_whole_program() {
    use_example
    sed 's/if (i < n)$/if (true)/' "$ROOT/assets/new-program.cu" >count-evens.cu
    run "$CUTOR" explain count-evens.cu --course nowhere
    expect_status 0
    expect_stdout "y[i] = a * x[i] + y[i];"
    expect_stdout "Step 1"
    run "$CUTOR" explain --file count-evens.cu
    expect_stdout "y[i] = a * x[i] + y[i];"
    expect_stderr "run as a whole program"
    run "$CUTOR" explain "$ROOT/assets/new-program.cu"
    expect_status 0
    expect_equal "$(tr -d '\n' <"$STDOUT" | grep -o 'No faults.*\|elements')" "No faults found."
    expect_stderr "All 1000 elements match"
    run "$CUTOR" explain absent.cu
    expect_status 2
    expect_equal "$(status_of count-evens)" new
}

test_a_program_gets_its_defines_and_arguments_from_the_tutor() {
    printf 'int main(int count, char **) { return BASE + count; }\n' >status.cu
    run "$CUTOR" explain status.cu -D BASE=40 -- one two
    expect_stdout "exited with status 43"
    expect_stdout "one of its own checks"
    run "$CUTOR" explain atomic-add -- one
    expect_status 2
    expect_stderr "has its own cases"
}

test_a_file_is_judged_against_the_lesson_that_it_belongs_to() {
    use_example
    add_lesson later
    "$CUTOR" hint later >/dev/null
    run "$CUTOR" explain --file "$SOLUTION"
    expect_stdout "your code is the model answer"
    expect_equal "$(cat "$STDERR")" ""
    cp "$STARTER" count-evens.cu
    run "$CUTOR" explain --file count-evens.cu
    expect_stderr "as an answer to count-evens"
    mv count-evens.cu mine.cu
    run "$CUTOR" explain --file mine.cu
    expect_stderr "as an answer to later"
}

test_on_a_terminal_each_enter_gives_a_step() {
    use_example
    in_terminal "$CUTOR" explain
    wait_for terminal_shows "Press Enter"
    expect_absent "Step 1"
    terminal send-keys Enter
    wait_for terminal_shows "Step 1 of"
    terminal send-keys q Enter
    wait_for terminal_shows "ended with 0"
    expect_absent "Step 2"
}

test_the_common_compiler_errors_are_known() {
    cat >errors.cu <<'END'
__global__ void kernel(float *peak, int *counter, long long *sum, int n)
{
    atomicMax(peak, 1.0f);
    atomicInc(counter, 1);
    __shared__ int tile[n];
    atomicAdd(sum, 1LL);
    __shared__ int total = 0;
    int i = threadIdx;
    syncthreads();
}
END
    local number=0 words
    for words in "for integers only" "not the atomic" "known only when the kernel runs" \
        "only a few types" "no one thread" "each hold three numbers" "not met \`syncthreads\`"; do
        run "$CUTOR" explain atomic-add --file errors.cu --finding $((++number))
        expect_stdout "$words"
    done
    printf 'int twice(int x) { return 2 * x; }\n__global__ void k(int *p) { *p = twice(*p); }\n' >host.cu
    run "$CUTOR" explain atomic-add --file host.cu
    expect_stdout "there is no \`twice\` to call"
}

test_every_kind_ends_in_a_row_that_always_fits() {
    local kinds
    kinds=$(jq -r 'keys[] | select(startswith("kind.")) | ltrimstr("kind.")' \
        "$ROOT/assets/strings/en/view.json")
    expect_equal "$(jq -r '.rows | group_by(.kind)[] | last |
        select((has("codes") or has("error") | not) and (.steps | length > 0)).kind' \
        "$ROOT/assets/tutor.json")" "$kinds"
}

test_the_debrief_ignores_spacing_and_comments() {
    use_example
    { echo "// mine" && sed 's/^    /\t/; s/, /,/' "$SOLUTION"; } >"$ANSWER"
    run "$CUTOR" explain
    expect_status 0
    expect_stdout "about as well as the model answer"
    expect_stdout "your code is the model answer"
}

test_numbers_out_of_range_are_refused() {
    use_example
    run "$CUTOR" card count-evens 3
    expect_status 2
    expect_stderr "from 1 to 2"
    run "$CUTOR" explain --finding 1x
    expect_status 2
    expect_stderr "not \"1x\""
}

run_tests "$@"

#!/usr/bin/env bash
# Answers that reach a case's instruction budget, or a limit of the simulator.
# shellcheck source=tests/grade/common.sh
. "$(dirname "$0")/common.sh"

# spins ROUNDS: a right answer, whatever the number is.
spins() {
    echo "__global__ void spin(unsigned *out) {
        unsigned x = 0;
        for (unsigned i = 0; i < $1; i++) x = ((x * 3 + i) ^ (x >> 3)) * 5 + (x >> 7);
        if (blockIdx.x == 0) *out = x | ~0u;
    }"
}

# spin_lesson SOLUTION_ROUNDS BLOCKS [MORE_JSON]: its one case is hidden.
spin_lesson() {
    use_example
    touch course/exercises/spin.cu
    spins "$1" | put course/kernels/spin/solution.cu
    put course/lessons/spin.json <<END
{"format": 1, "id": "spin", "title": "Spin", "exercise": {"task": "Spin.", "cases": [
 {"name": "long", "hidden": true, ${3:-} "data": {"out": {"type": "unsigned", "count": 1}},
  "run": [{"launch": "spin", "grid": $2, "block": 1, "args": ["out"]}],
  "expect": {"out": [4294967295]}}]}}
END
}

expect_verdicts() {
    expect_grades '[.students[].lessons.spin | .verdict, .findings[].kind] | join(" ")' "$*"
}

# Three million rounds in one block are more than the default budget allows.
test_the_budget_grows_with_the_solution() {
    spin_lesson 1 1
    spins 3000000 | put in/ada/spin.cu
    grade in --lesson spin
    expect_verdicts fail hang
    spins 300000 >course/kernels/spin/solution.cu
    spins 4000000000 | put in/bo/spin.cu
    grade in --lesson spin
    expect_verdicts pass fail hang
    run "$CUTOR" check spin --file in/ada/spin.cu --backend sim
    expect_status 0
}

test_a_lessons_own_budget_stays_and_decides() {
    spin_lesson 10 100 '"max_instructions": 1000000,'
    spins 2000 | put in/ada/spin.cu
    grade in --lesson spin
    expect_verdicts fail limit
}

test_a_slow_answer_that_keeps_finishing_blocks_awaits_review() {
    spin_lesson 1 100
    spins 200000 | put in/ada/spin.cu
    grade in --lesson spin
    expect_verdicts error limit
    expect_points ada=null
    expect_stdout "The simulator cannot run it"
}

test_a_limit_that_no_gpu_has_awaits_review() {
    use_program_lesson
    put in/ada/program.cu <<'END'
#include <stdio.h>
__global__ void idle() {}
int main() { idle<<<1 << 23, 1024>>>(); cudaDeviceSynchronize(); puts("safe"); }
END
    grade in --lesson program
    expect_points ada=null
    expect_stdout "the most that the simulator can run at once"
}

test_thousands_of_launches_are_stored_small_and_counted_whole() {
    use_program_lesson
    says_safe | put in/ada/program.cu
    {
        echo '__device__ int cells[40]; __global__ void fill(int round) {'
        printf 'cells[%d] = round;\n' {0..39}
        echo '} int main() { for (int i = 0; i < 3000; i++) fill<<<1, 1>>>(i); }'
    } | put in/bo/program.cu
    grade in --lesson program
    grade in --lesson program
    expect_stdout "Judged in this run: 0"
    expect_points ada=1 bo=0
    expect_equal "$(find out -type f -size +1024k)" ""
    run "$CUTOR" check program --file in/bo/program.cu --backend sim --json
    expect_json '[.launches[] | 1 + (.later_launches // 0)] | add' 3000
    expect_json '[.launches[].global_sectors] | add' 120000
    expect_json '[.launches[].lines[] | select(.line == 2).global_sectors] | add' 3000
}

run_tests "$@"

#!/usr/bin/env bash
# cutor lesson new --from and record, and what lint, verify and pack make of a handout.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export CUTOR_COURSE=gpu101
LESSON=gpu101/lessons/lab3.json
KERNELS=gpu101/kernels/lab3

copy_lab() {
    need jq make
    cp -r "$ROOT"/tests/author/lab3/* .
}

import_lab() {
    copy_lab
    run "$CUTOR" lesson new --from lab3 --hidden 'private/ragged.txt out.txt'
    expect_status 0
}

test_the_guide_leads_from_a_handout_to_a_gradebook() {
    copy_lab
    mkdir -p bin class/{ada,bob,cy}
    ln -s "$CUTOR" bin/cutor
    sed 's/Launching/My own words:/' lab3-solution/scale.cu >class/ada/scale.cu
    sed '/if (i < count)/d' lab3-solution/scale.cu >class/bob/scale.cu
    cp lab3/src/scale.cu class/cy/
    (cd class && python3 -m zipfile -c ../submissions.zip ./*)
    printf '%s\n' 'Last Name,First Name,Username,Lab 3 [Total Pts: 2 Score] |1' \
        'A,Ada,ada,' 'B,Bob,bob,' 'C,Cy,cy,' >export.csv
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^## From an existing/,/^## From nothing/p' "$ROOT/docs/authoring.md" |
        sed -n '/^```sh$/,/^```$/{/^```/!p}' >guide.sh
    PATH=$PWD/bin:$PATH run bash -eu guide.sh
    ! contains "$STDERR" "lacks Landlock or seccomp" || skip "this system has no sandbox"
    expect_status 0
    expect_json '[.students[].points]' '[2,1,0]' grades/grades.json
    grep -q 'ada,2' grades/gradebook.csv
    diff -r lab3 gpu101/exercises/lab3
    diff -r lab3 "$ROOT/tests/author/lab3/lab3"
}

test_the_makefile_and_the_solution_say_what_the_lesson_is() {
    import_lab
    expect_json '.exercise | [.answer, .sources, .flags]' \
        '[["src/scale.cu"],["src/main.cu","src/scale.cu"],["-Iinclude","-DFACTOR=3"]]' $LESSON
    expect_json '.exercise.cases[0] | [.run[0].main, (.files, .expect_files | keys), .stdout_has]' \
        '[["data/small.txt","out.txt"],["data/small.txt"],["out.txt"],["Scaled 32 values","Sum 1584 after {number} ms"]]' $LESSON
    expect_equal "$(tail -n 1 $KERNELS/data/hidden-1/out/out.txt)" 21135
    expect_stdout "| Launching 1 blocks"
    run "$CUTOR" lesson new --from lab3
    expect_status 2
    expect_stderr "is in the way"
}

test_a_pack_lacks_hidden_data_and_says_so_on_a_pass() {
    import_lab
    run "$CUTOR" lesson pack --out copy
    expect_status 0
    diff -r lab3 copy/exercises/lab3
    expect_equal "$(cd copy/kernels/lab3 && find . -type f | sort | xargs)" \
        "./data/case-1/in/data/small.txt ./data/case-1/out/out.txt"
    run "$CUTOR" check lab3 --course copy --file $KERNELS/solution --backend sim
    expect_status 0
    expect_stdout "1 hidden case remains"
    run "$CUTOR" check lab3 --file $KERNELS/solution --backend sim
    expect_absent "remains"
}

test_lint_and_verify_know_folders_of_answers() {
    import_lab
    mkdir -p $KERNELS/{wrong-overrun,also-quiet}/src
    sed '/if (i < count)/d' lab3-solution/scale.cu >$KERNELS/wrong-overrun/src/scale.cu
    sed 's/Launching/My own words:/' lab3-solution/scale.cu >$KERNELS/also-quiet/src/scale.cu
    echo other >$KERNELS/also-quiet/src/main.cu
    cp $KERNELS/data/hidden-1/out/out.txt gpu101/exercises/lab3/sample.txt
    run "$CUTOR" lesson lint
    expect_status 1
    expect_stdout "wrong-overrun/src/scale.cu:1:1: error: A wrong answer must say how it fails"
    expect_stdout "the handout's is always used"
    expect_stdout "sample.txt holds this hidden case's expected output"
    echo '// expect: out-of-bounds' >>$KERNELS/wrong-overrun/src/scale.cu
    run "$CUTOR" lesson verify --backend sim --jobs 1
    expect_status 0
    expect_stdout "exercises/lab3/ fails, with wrong-output"
    expect_stdout "also-quiet/ passes"
    expect_stdout "solution/ passes"
    expect_stdout "wrong-overrun/ fails, with out-of-bounds"
}

test_record_fills_in_what_is_missing_and_keeps_the_rest() {
    import_lab
    echo 5 >$KERNELS/data/five.txt
    echo edited >$KERNELS/data/case-1/out/out.txt
    jq '.exercise.cases += [{name: "by hand", run: [{main: ["data/small.txt", "b.txt"]}]},
        {name: "named", files: {a: "five.txt"}, run: [{main: ["a", "b"]}], expect_files: {b: "15.txt"}}]' \
        $LESSON >new.json
    mv new.json $LESSON
    run "$CUTOR" lesson lint
    expect_stdout "cutor lesson record"
    run "$CUTOR" lesson record lab3 --hidden "$PWD/private/ragged.txt $PWD/c.txt"
    expect_status 0
    expect_json '.exercise.cases[2].expect_files | keys' '["b.txt"]' $LESSON
    expect_json '.exercise.cases[4] | [.name, .run[0].main]' '["hidden-2",["ragged.txt","c.txt"]]' $LESSON
    expect_equal "$(cat $KERNELS/data/15.txt $KERNELS/data/case-1/out/out.txt | xargs)" "15 edited"
    run "$CUTOR" lesson record lab3 --overwrite
    run "$CUTOR" check lab3 --file $KERNELS/solution --backend sim
    expect_status 0
}

# No Makefile, two programs that include their kernels, standard input, floats, and a file whose
# name the driver makes up.
test_a_handout_of_another_shape() {
    need jq
    mkdir -p hw/{solution,common,sets/1}
    echo '#define BLOCK 32' >hw/common/sizes.h
    echo 0.5 >hw/sets/1/weight
    echo unused >hw/sets/1/other
    echo 1 >hw/which.txt
    echo '__global__ void halve(float *x) {}' | tee hw/kernel.cu >hw/second.cu
    echo '__global__ void halve(float *x) { *x /= 2; }' >hw/solution/kernel.cu
    cp hw/solution/kernel.cu hw/solution/second.cu
    printf '#include "second.cu"\nint main() {}\n' >hw/part2.cu
    cat >hw/part1.cu <<'END'
#include <cstdio>
#include "sizes.h"
#include "kernel.cu"
int main()
{
    char name[99];
    int set;
    float *x;
    scanf("%d", &set);
    sprintf(name, "sets/%d/weight", set);
    cudaMallocManaged(&x, 4);
    fscanf(fopen(name, "r"), "%f", x);
    halve<<<1, 1>>>(x);
    cudaDeviceSynchronize();
    printf("%.2f\n", *x);
    cudaFree(x);
}
END
    cp "$CUTOR" hw/a.out
    run "$CUTOR" lesson new one --from hw
    expect_status 2
    expect_stderr "several programs: part1.cu, part2.cu"
    run "$CUTOR" lesson new one --from hw --main part1.cu --run '< which.txt'
    expect_status 0
    expect_json '.exercise | [.answer, .sources, .flags]' '[["kernel.cu"],["kernel.cu","part1.cu"],["-Icommon"]]' \
        gpu101/lessons/one.json
    expect_json '.exercise.cases[0] | [(.files | keys), .run[0].stdin, .stdout_has, .tolerance.absolute]' \
        '[["sets/1/weight"],"1\n",["0.25"],0.015]' gpu101/lessons/one.json
    test ! -e gpu101/exercises/one/solution
    test ! -e gpu101/exercises/one/a.out
}

# refused STATUS TEXT OPTION...
refused() {
    run "$CUTOR" lesson new "${@:3}"
    expect_status "$1"
    expect_stderr "$2"
    test ! -e gpu101
}

test_a_failure_says_what_to_do_and_leaves_nothing() {
    copy_lab
    refused 2 "is not a folder" --from absent
    refused 2 "with --solution" --from private
    refused 2 "has no file kernel.cu" --from lab3 --answer kernel.cu
    refused 2 "changes no file" --from lab3 --solution "$ROOT/tests/author/lab3/lab3"
    refused 2 "more than the arguments" --from lab3 --run 'a; b'
    refused 1 "The solution fails" --from lab3 --run absent.txt
    expect_stdout "usage: scale IN OUT"
}

run_tests "$@"

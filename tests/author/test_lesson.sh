#!/usr/bin/env bash
# cutor lesson new, lint, verify and pack, on a course that `new` makes.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

LESSON=course/lessons/sum.json
KERNELS=course/kernels/sum

new_course() {
    export CUTOR_COURSE=$PWD/course
    "$CUTOR" lesson new sum >/dev/null
}

edit() {
    jq "$1" "$LESSON" >edited
    mv edited "$LESSON"
}

add_demo() {
    cp course/exercises/sum.cu "$KERNELS/demo.cu"
    edit '.cards[0].demo = {source: "demo.cu", case: .exercise.cases[0]}'
}

test_a_new_lesson_is_clean_and_verifies() {
    new_course
    run "$CUTOR" lesson lint
    expect_status 0
    run "$CUTOR" lesson verify
    expect_status 0
    expect_stdout "exercises/sum.cu fails, with race"
    expect_stdout "Lessons verified: 1. Files judged: 4."
    [ ! -e "$CUTOR_WORKSPACE" ] || fail "authoring made a workspace"
}

test_new_replaces_nothing_and_leaves_no_half_lesson() {
    new_course
    mkdir course/kernels/other
    echo mine >course/kernels/other/solution.cu
    cp -r course before
    for id in sum SUM other course ../escape 'a b'; do
        run "$CUTOR" lesson new "$id"
        expect_status 2
        diff -r before course
    done
}

test_a_wrong_call_shows_the_right_ones() {
    for words in "" lnit new "lint extra" pack "lint --json"; do
        # shellcheck disable=SC2086 # several words
        run "$CUTOR" lesson $words
        expect_status 2
        expect_stderr "cutor lesson pack --out DIR"
    done
    run "$CUTOR" lesson verify --jobs 0
    expect_status 2
}

# shellcheck disable=SC2016 # the backticks are Markdown's
test_lint_tells_every_problem_at_once() {
    new_course
    "$CUTOR" lesson new torn >/dev/null
    sed -i 's/"minutes": 5,/"minutes": 5/' course/lessons/torn.json
    cp "$LESSON" course/lessons/twin.json
    sed -i -e 's/`__global__`/__global__/; s/"answer": 1/"answer": 3/; s/"summary"/"sumary"/' \
        -e 's/"minutes": 5/"minutes": "5"/; s/32, "args": \["in", "n", "total/32, "args": ["in", "n", "totl/' \
        -e 's|// the three steps|// __shared__ is safe here|' "$LESSON"
    sed -i 's/out-of-bounds/out-of-bound/' "$KERNELS/wrong-no-guard.cu"
    sed -i 1d "$KERNELS/wrong-first-block.cu"
    rm "$KERNELS/solution.cu"
    run "$CUTOR" lesson lint
    expect_status 1
    expect_stdout 'sum.json:6:3: error: minutes: This must be a whole number'
    expect_stdout 'sum.json:11:9: warning: cards[0].text[0]: Markdown shows __global__ in bold'
    expect_absent __shared__
    expect_stdout 'sum.json:25:7: error: quiz[0].answer: This must be a whole number from 0 to 2'
    expect_stdout 'sum.json:29:3: warning: sumary: "sumary" is not a known key'
    expect_stdout 'sum.json:30:3: warning: exercise: The exercise has no model answer'
    expect_stdout 'error: exercise.cases[0].run[0].args[2]:'
    expect_stdout 'torn.json:7:3: error: A comma'
    expect_stdout 'twin.json:4:3: error: id: The id is "sum"'
    expect_stdout 'exercises/twin.cu'
    expect_stdout 'wrong-no-guard.cu:1:12: error: "out-of-bound" is not a kind of finding. Did you mean "out-of-bounds"?'
    expect_stdout 'wrong-first-block.cu:1:1: error: A wrong answer must say how it fails'
}

test_lint_checks_demos_and_translations() {
    new_course
    add_demo
    echo '{"format": 1, "sum": {"title": "Summe"}}' >de.json
    "$CUTOR" translate de --take de.json
    run "$CUTOR" lesson lint
    expect_status 0
    edit '.title = "Another"'
    run "$CUTOR" lesson lint
    expect_status 1
    expect_stdout "de/sum.json:4:5: warning: strings.title: The English has changed"
    edit '.cards[0].demo.source = "gone.cu" | .cards[0].demo.case.run[0].block = 2000'
    run "$CUTOR" lesson lint
    expect_stdout "cards[0].demo.source: The demo's source is missing"
    expect_stdout "cards[0].demo.case.run[0].block:"
}

test_files_saved_on_windows_lint_and_verify() {
    new_course
    for file in "$LESSON" "$KERNELS/wrong-no-guard.cu"; do
        sed 's/$/\r/' "$file" | iconv -f UTF-8 -t UTF-16 >saved
        mv saved "$file"
    done
    "$CUTOR" lesson lint
    "$CUTOR" lesson verify
}

test_verify_names_each_broken_promise() {
    new_course
    add_demo
    cp "$KERNELS/demo.cu" "$KERNELS/also-racy.cu"
    cp "$KERNELS/solution.cu" course/exercises/sum.cu
    { echo '// expect: race' && cat "$KERNELS/solution.cu"; } >"$KERNELS/wrong-fine.cu"
    sed -i 's/out-of-bounds/hang/' "$KERNELS/wrong-no-guard.cu"
    echo 'nonsense' >"$KERNELS/demo.cu"
    run "$CUTOR" lesson verify SUM
    expect_status 1
    expect_stdout "exercises/sum.cu already passes"
    expect_stdout "also-racy.cu must pass without findings, but has race"
    expect_stdout "also-racy.cu:5: error: Data race"
    expect_stdout "wrong-fine.cu passes, but should fail with race"
    expect_stdout "wrong-no-guard.cu should fail with hang, but has out-of-bounds"
    expect_stdout "demo.cu must compile"
    expect_stdout "Faults to fix: 5"
    cp "$KERNELS/demo.cu" course/exercises/sum.cu
    rm "$KERNELS"/{solution,wrong-*,also-*}.cu
    run "$CUTOR" lesson verify --json
    expect_status 1
    expect_json '[.verified, (.files[] | .role, .holds)]' '[false,"starter",false,"demo",false]'
    expect_stderr "no model answer"
}

test_verify_judges_what_answers_are_timed_against() {
    new_course
    rm "$KERNELS"/wrong-*.cu
    edit '.exercise.timing = {size: 1024, naive: "a", baseline: "b", cases: [.exercise.cases[1] | {name, data, run, expect}]}'
    cp "$KERNELS/solution.cu" "$KERNELS/naive.cu"
    cp course/exercises/sum.cu "$KERNELS/baseline.cu"
    run "$CUTOR" lesson verify --json
    expect_status 1
    expect_json '[.files[] | select(.holds | not) | .role]' '["baseline"]'
    sed 's/atomicAdd(.*)/asm("vmad.u32.u32.u32 %0, %0, %0, %0;" : "+r"(*(int *)total))/' \
        "$KERNELS/solution.cu" >"$KERNELS/baseline.cu"
    run "$CUTOR" lesson verify
    expect_status 0
    expect_stdout "baseline.cu compiles, but its output is unproved"
}

test_verify_tells_a_broken_lesson_from_trouble() {
    new_course
    echo '{' >course/lessons/torn.json
    "$CUTOR" lesson verify sum
    for id in torn ""; do
        run "$CUTOR" lesson verify ${id:+"$id"}
        expect_status 1
    done
    run "$CUTOR" lesson verify smu
    expect_status 2
    CUTOR_NVCC=/no/such/nvcc run "$CUTOR" lesson verify sum
    expect_status 2
}

test_a_pack_works_and_holds_no_secret() {
    new_course
    add_demo
    echo SECRET | tee "$KERNELS"/{also-other.cu,notes.txt,solution.cu~} >course/exercises/old.cu
    echo '// shared by the demo' >"$KERNELS/demo.h"
    echo '#include "demo.h"' >>"$KERNELS/demo.cu"
    edit '.exercise.cases |= reverse | .exercise.cases[0].name = "SECRET"
          | .exercise.cases[1] |= (.comment = "SECRET" | .expect.comment = "reference")'
    echo '{"format": 1, "sum": {"cases.1": "SECRET de", "cases.2": "fünf Werte"}}' >de.json
    "$CUTOR" translate de --take de.json
    run "$CUTOR" lesson pack --out out
    expect_stdout "Hidden cases left out: 1"
    expect_equal "$(cd out && find . -type f | sort | xargs)" "./exercises/sum.cu \
./kernels/sum/demo.cu ./kernels/sum/demo.h ./lessons/course.json ./lessons/de/sum.json ./lessons/sum.json"
    expect_equal "$(grep -r SECRET out)" ""
    "$CUTOR" lesson lint --course out
    LANG=de_DE.UTF-8 run "$CUTOR" check --course out --file "$KERNELS/solution.cu" --json
    expect_json '[.verdict, .cases[].name]' '["pass","fünf Werte"]'
    run "$CUTOR" list --course out --json
    expect_json .course course
}

test_a_pack_has_the_headers_that_lessons_share() {
    new_course
    add_demo
    mkdir course/kernels/common
    echo '#include "inner.h"' >course/kernels/common/shared.h
    touch course/kernels/common/inner.h outside.h
    printf '#include "%s"\n' ../common/shared.h ../../../outside.h cub/cub.cuh |
        iconv -t UTF-16 >"$KERNELS/demo.cu"
    "$CUTOR" lesson pack --out deep/out
    expect_equal "$(find deep -name '*.h' | sort | xargs)" \
        "deep/out/kernels/common/inner.h deep/out/kernels/common/shared.h"
    echo '#include "../sum/solution.cu"' >course/kernels/common/inner.h
    run "$CUTOR" lesson pack --out deep/out
    expect_status 2
    expect_stderr "Students need ../sum/solution.cu"
    test ! -e deep/out/kernels/sum/solution.cu
}

test_packing_again_drops_what_has_become_secret() {
    new_course
    edit 'del(.exercise.cases[].hidden)'
    "$CUTOR" lesson pack --out out
    test -e out/kernels/sum/reference.c
    echo mine >out/README
    edit '.exercise.cases[1].hidden = true'
    "$CUTOR" lesson pack --out out
    expect_equal "$(cd out && echo *)" "README exercises lessons"
}

test_pack_refuses_to_harm_or_to_leak() {
    new_course
    mkdir -p other/lessons
    echo "{}" >other/lessons/theirs.json
    cp -r course before
    for folder in course course/kernels/inner other; do
        run "$CUTOR" lesson pack --out "$folder"
        expect_status 2
        diff -r before course
    done
    edit '.exercise.cases[].hidden = true | .cards[0].demo = {source: "solution.cu", case: .exercise.cases[0]}'
    run "$CUTOR" lesson pack --out out
    expect_status 1
    expect_stderr "Every case is hidden"
    expect_stderr "Students need solution.cu"
    test ! -e out
}

test_the_shipped_course_is_clean_and_packs() {
    run "$CUTOR" lesson lint
    expect_status 0
    "$CUTOR" lesson pack --out out
    run "$CUTOR" lesson lint --course out
    expect_status 0
    expect_equal "$(find out -name 'solution*' -o -name 'wrong-*' -o -name 'also-*')" ""
}

test_the_commands_of_the_guide_work() {
    need jq
    mkdir bin
    ln -s "$CUTOR" bin/cutor
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^## From nothing/,$p' "$ROOT/docs/authoring.md" |
        sed -n '/^```sh$/,/^```$/{/^```/!p}' >guide.sh
    PATH=$PWD/bin:$PATH run bash -eu guide.sh
    expect_status 0
    while read -r line; do
        expect_stdout "$line"
    done < <(grep '^  ✓' "$ROOT/docs/authoring.md")
    test -e handout/lessons/reverse.json
}

run_tests "$@"

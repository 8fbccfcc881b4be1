#!/usr/bin/env bash
# Grades, feedback, the summary, and what Gradescope gets.
# shellcheck source=tests/grade/common.sh
. "$(dirname "$0")/common.sh"

# A surface is something that the simulator does not have.
unsupported() {
    sed 's/atomicAdd(count, 1u)/asm("vmad.u32.u32.u32 %0, %0, %0, %0;" : "+r"(*count))/' "$RIGHT"
}

test_a_class_of_two_lessons() {
    use_example
    add_lesson second
    put in/ada/count-evens.cu "$RIGHT"
    put in/ada/second.cu "$RIGHT"
    put in/bo/count-evens.cu "$RACY"
    put in/cy/count-evens.cu "$RACY"
    put in/di/count-evens.cu "$HALF"
    unsupported | put in/ed/count-evens.cu
    grade in
    expect_equal "$(tr -d '\r' <out/grades.csv)" \
        'id,name,platform_id,points,max_points,review,late,count-evens,count-evens verdict,second,second verdict
"ada","","ada",6,6,no,no,3,pass,3,pass
"bo","","bo",0,6,no,no,0,fail,0,missing
"cy","","cy",0,6,no,no,0,fail,0,missing
"di","","di",1,6,no,no,1,fail,0,missing
"ed","","ed",,6,yes,no,,error,0,missing'
    expect_grades '.students[1].lessons["count-evens"].findings[0] | [.kind, .line]' '["race",6]'
    expect_grades '.students[4].lessons["count-evens"] | [.points, .findings[0].kind]' \
        '[null,"unsupported"]'
    expect_grades '.students[0].lessons.second.sha256' "$(sha256sum <"$RIGHT" | cut -c -64)"
    expect_grades '[.format, .sandbox, .backend, (.versions.nvcc | test("^1"))]' '[1,true,"sim",true]'
    expect_grades '.lessons.second.seeds[0] | [.data, (.seed | test("^[0-9]+$"))]' '["in",true]'
    expect_in out/summary.txt "count-evens: 1 passed, 3 failed, 0 missing, 1 for review"
    expect_in out/summary.txt "2 students: Data race"
    expect_in out/feedback/bo.txt "count-evens.cu:6: error: Data race"
    expect_in out/feedback/bo.txt "──▶ loads 0"
    expect_in out/feedback/ed.txt "your instructor decides"

    # The command in the feedback gives the same finding.
    local command
    read -ra command < <(grep 'cutor check' out/feedback/bo.txt)
    cd in/bo
    run "$CUTOR" "${command[@]:1}"
    expect_stdout "count-evens.cu:6: error: Data race"
}

test_hidden_cases_show_only_name_kind_and_line() {
    sed 's/if (i < n/if (i == 0) printf("size %d\\n", n);\n    if (i < n + (n > 5)/' "$RIGHT" |
        sed '1s/.*/#include <stdio.h>/' | put in/spy/count-evens.cu
    put in/half/count-evens.cu "$HALF"
    grade in
    expect_in out/feedback/spy.txt "size 5"
    expect_in out/feedback/spy.txt "count-evens.cu:6: error: Access out of bounds"
    expect_in out/feedback/half.txt "many blocks, the last one partly idle (hidden): 0 of 2"
    expect_in out/feedback/half.txt "Wrong result"
    expect_grades '[.students[].lessons[].findings[]? | select(.kind == "wrong-output").line] | unique' \
        '[null]'
    expect_nowhere "last written by"
    expect_nowhere "size 10007"
    expect_nowhere "[10007]"
    run "$CUTOR" check count-evens --file "$HALF" --json --backend sim
    expect_nowhere "$(jq -r '.findings[0].message' "$STDOUT")"
    expect_equal "$(jq -c '.launches[].grid' out/.cutor-1/results/* | sort -u)" '[1,1,1]'
}

test_students_text_stays_text() {
    local hostile=$'=1+2 "<script>\e[31m'
    printf '#error <script>alert(1)</script> \e[2J\n' | put "in/$hostile/count-evens.cu"
    put "in/$hostile/"$'\e]0;title\a.cu' /dev/null
    put $'in/\xff/count-evens.cu' "$RIGHT"
    put in/a+b/count-evens.cu "$RIGHT"
    put in/A_b/count-evens.cu "$RIGHT"
    put $'in/\e[2J.cu' /dev/null
    grade in
    expect_in out/grades.csv $'"\'=1+2 ""<script>^[[31m"'
    expect_grades '.students[0].id' "$hostile"
    expect_grades '[.students[].feedback | ascii_downcase] | unique | length' 4
    expect_in out/pages/_1_2* "&#60;script&#62;alert"
    # Compressed bytes may be anything, so the zip is searched unpacked.
    python3 -m zipfile -e out/feedback.zip out/unpacked
    rm out/feedback.zip
    if grep -rl '<script' out/pages out/index.html || grep -rl $'\e' out/[a-z]* "$STDOUT"; then
        fail "markup or an escape sequence got through"
    fi
}

test_the_gradescope_autograder() {
    run "$CUTOR" grade --pack-autograder --out pack --lesson count-evens
    expect_status 0
    python3 -m zipfile -e pack/autograder.zip source
    [ -f source/setup.sh ]
    # Building it again would take minutes: enough that make finds all that it needs.
    bash -c 'cd source/cutor && chmod +x scripts/* && make -n' >/dev/null
    put source/cutor/build/cutor "$CUTOR"
    chmod +x source/cutor/build/cutor
    CUTOR_NVCC=$("$CUTOR" doctor --compiler)
    export AUTOGRADER_ROOT=$PWD CUTOR_NVCC
    unset CUTOR_COURSE

    put submission/lab/Count_Evens.cu "$HALF"
    run bash source/run_autograder
    need_sandbox
    expect_json '[.score, .test_output_format, (.tests[] | .score, .max_score, .status)]' \
        '[null,"text",1,1,"passed",0,2,"failed"]' results/results.json
    expect_in results/results.json "Wrong result"

    unsupported | put submission/lab/Count_Evens.cu
    run bash source/run_autograder
    expect_json '[has("score"), (.tests[] | has("score"))]' '[false,false,false]' results/results.json

    rm -r submission/lab
    run bash source/run_autograder
    expect_json '[.tests[].score]' '[0,0]' results/results.json
    expect_in results/results.json "No file called count-evens.cu"
}

run_tests "$@"

#!/usr/bin/env bash
# Grading answers to handouts, in the forms in which they are handed in.
# shellcheck source=tests/grade/common.sh
. "$(dirname "$0")/../grade/common.sh"
# shellcheck source=tests/handouts/common.sh
. "$(dirname "$0")/common.sh"

KERNEL=$SOLVED/src/scale.cu
STEP=$SOLVED/include/step.cuh

# repository FOLDER: the handout, solved and built.
repository() {
    mkdir -p "$1"
    cp -r "$HANDOUT/." "$SOLVED/." "$1"
    echo object | put "$1/build/scale.o"
    echo 'int main() {}' | put "$1/build/CMakeFiles/CMakeCUDACompilerId.cu"
    echo ref | put "$1/.git/HEAD"
}

test_the_example_class_gets_its_points() {
    CUTOR_COURSE=$ASSIGNMENT/course grade "$ASSIGNMENT/class"
    expect_grades '.students | sort_by(.id) | map({(.id): .points}) | add' \
        "$(jq -cS . "$ASSIGNMENT/points.json")"
    expect_fate own-driver/main.cpp ignored staff-file-changed
    expect_fate whole-repository/main.cpp ignored staff-file
    expect_in out/feedback/own-driver.txt "main.cpp: It differs from the staff's file"
    expect_in out/feedback/overrun.txt "brighten.cu:"
}

test_folders_archives_and_repositories() {
    use_scale
    repository class/ana
    put class/ben/scale.cu "$KERNEL"
    put class/ben/step.cuh "$STEP"
    repository inner/lab
    zip_up inner middle/lab.zip
    zip_up middle class/cy.zip
    repository class/dee
    cp -r "$HANDOUT" class/dee/original
    cp -r class/dee/src class/dee/backup
    echo '#error mine' >class/dee/include/given.cuh
    grade class
    expect_points ana=2 ben=2 cy=2 dee=2
    expect_stdout "Distinct answers: 1. Judged in this run: 1."
    expect_fate ana/build/scale.o ignored clutter
    expect_grades '[.students[0].lessons.scale.files[].path]' \
        '["ana/src/scale.cu","ana/include/step.cuh"]'
    expect_in out/pages/ana.html include/step.cuh
}

test_one_student_with_the_handouts_folders_is_no_class() {
    use_scale
    repository class/ana
    echo '// a test' | put class/ana/tests/try.cu
    grade class
    expect_points ana=2
}

test_the_platforms_downloads() {
    use_scale
    local moodle="moodle/Ben Ito_70412_assignsubmission_file" try="board/Lab 3_cy_attempt_2031-03-0"
    put canvas/ana_48213_9917345_scale-1.cu "$KERNEL"
    sed '1i #include "mine.h"' "$STEP" | put canvas/ana_48213_9917346_step-2.cuh
    echo '// mine' | put canvas/ana_48213_9917347_mine-1.h
    echo '#error mine' | put canvas/ana_48213_9917348_given-1.cuh
    put "$moodle/Scale.cu" "$KERNEL"
    put "$moodle/step (1).cuh" "$STEP"
    put "${try}4-21-07-55_scale.cu" "$KERNEL"
    put "${try}4-21-07-55_step.cuh" "$HANDOUT/include/step.cuh"
    put "${try}5-09-00-00_step.cuh" "$STEP"
    repository gradescope/submission_880123
    mkdir class
    cp -r canvas/. moodle/. board/. gradescope/. class
    zip_up class class.zip
    grade class.zip
    expect_points "Ben Ito_70412=2" ana_48213=2 cy=2 submission_880123=2
    expect_fate mine-1.h graded included
}

test_a_missing_file_is_the_starters_and_doubts_go_to_review() {
    use_scale
    put class/ana/scale.cu "$KERNEL"
    put class/ben/scale.cu "$KERNEL"
    put class/ben/my-steps.cuh "$STEP"
    repository class/cy
    sed 's/FACTOR/3/' "$STEP" | put class/cy/old/step.cuh
    put class/dee/given.cuh "$HANDOUT/include/given.cuh"
    sed 's/FACTOR/oops/' "$STEP" | put class/eve/step.cuh
    grade class
    expect_grades '[.students[].lessons.scale.verdict]' '["fail","error","error","error","fail"]'
    expect_in out/feedback/ana.txt "include/step.cuh was not handed in"
    expect_in out/summary.txt my-steps.cuh
    expect_fate cy/old/step.cuh ambiguous ambiguous
    expect_in out/feedback/eve.txt "include/step.cuh:5: error"
    expect_in out/feedback/eve.txt "return value * oops;"
}

test_a_change_to_any_file_is_judged_again() {
    use_scale
    repository class/ana
    grade class
    grade class
    expect_stdout "Judged in this run: 0."
    echo '// changed' >>course/exercises/scale/include/given.cuh
    grade class
    expect_stdout "Distinct answers: 1. Judged in this run: 1."
    sed -i 's/FACTOR/3/' class/ana/include/step.cuh
    grade class
    expect_stdout "Distinct answers: 1. Judged in this run: 1."
    expect_points ana=2
}

test_two_handouts_with_the_same_names_go_by_their_folders() {
    use_scale
    cp course/lessons/scale.json course/lessons/again.json
    cp -r course/exercises/scale course/exercises/again
    repository class/ana/scale
    cp -r "$HANDOUT" class/ana/again
    put class/ana/again/src/scale.cu "$KERNEL"
    repository class/ben/scale
    grade class
    expect_grades '[.students[].lessons | .scale.verdict, .again.verdict]' \
        '["pass","fail","pass","missing"]'
}

test_gradescope_gets_the_handout_and_grades_one_submission() {
    use_scale
    run "$CUTOR" grade --pack-autograder --out pack
    expect_status 0
    python3 -m zipfile -e pack/autograder.zip source
    diff -r course/exercises source/course/exercises
    repository submission
    grade submission --course source/course --results results.json
    expect_json '[.tests[].score] | add' 2 results.json
}

test_staff_files_without_an_answer_await_review() {
    use_scale
    repository class/ana
    put class/ben/given.cuh "$HANDOUT/include/given.cuh"
    cp -r "$HANDOUT" class/cy
    cp -r "$HANDOUT" class/dee
    cat "$KERNEL" >>class/dee/include/given.cuh
    grade class
    expect_points ana=2 ben=null cy=0 dee=null
    expect_in out/summary.txt "the staff's"
    expect_in out/feedback/ben.txt "src/scale.cu"
}

run_tests "$@"

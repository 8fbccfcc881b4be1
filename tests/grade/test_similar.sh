#!/usr/bin/env bash
# Similar answers are shown to the instructor, and to nobody else.
# shellcheck source=tests/grade/common.sh
. "$(dirname "$0")/common.sh"

LONG=$ROOT/kernels/tiled-matmul/also-b-on-its-side.cu

# with_header FOLDER: a short answer, whose header has the long code that is on stdin.
with_header() {
    put "$1/mine.cuh"
    cat <(echo '#include "mine.cuh"') "$RIGHT" | put "$1/count-evens.cu"
}

test_copies_are_grouped_and_no_student_is_told() {
    with_header in/ada <"$LONG"
    sed 's/element/pick/g; s/\bsum\b/total/g; s|^// .*|// <script>|' "$LONG" | with_header in/zed
    with_header in/bo <"$ROOT/kernels/tiled-matmul/also-two-buffers.cu"
    put in/cy/count-evens.cu "$RIGHT"
    put in/di/count-evens.cu "$RIGHT"
    grade in
    expect_points ada=3 bo=3 cy=3 di=3 zed=3
    expect_grades '.similar | map([.lesson, .students, .score])' '[["count-evens",["ada","zed"],1]]'
    expect_told "count-evens, 100% alike: ada, zed"
    local page
    page=$(jq -r '.similar[0].page' out/grades.json)
    expect_in out/index.html "href=\"$page\""
    expect_equal "$(grep -c '<td' "out/$page")" 2
    expect_in "out/$page" "&#60;script&#62;"
    sed 's/<[^>]*>//g' "out/$page" >shown
    expect_in shown "= total += rows_of_a"
    python3 -m zipfile -e out/feedback.zip unpacked
    if grep -rliE 'similar|alike' out/feedback out/pages unpacked || grep -l zed out/*/ada.*; then
        fail "a student is told"
    fi
    rm -r in/zed
    grade in
    expect_grades .similar '[]'
    [ ! -e "out/$page" ]
}

test_a_header_that_many_include_is_a_library() {
    local student
    for student in ada bo cy; do
        with_header "in/$student" <"$LONG"
        echo "// by $student" >>"in/$student/count-evens.cu"
    done
    grade in
    expect_grades .similar '[]'
}

test_every_file_of_a_handouts_answer_is_compared() {
    local solved=$ROOT/tests/handouts/course/kernels/scale/solution student
    for student in ada bo cy di ed; do
        mkdir -p in
        cp -r "$solved" "in/$student"
        echo "// by $student" >>"in/$student/src/scale.cu"
    done
    tee -a in/{ada,bo,cy}/include/step.cuh <"$LONG" >>in/di/src/scale.cu
    CUTOR_COURSE=$ROOT/tests/handouts/course grade in
    expect_points ada=2 bo=2 cy=2 di=2 ed=2
    expect_grades '.similar[].students' '["ada","bo","cy","di"]'
    expect_equal "$(grep -c '>include/step.cuh<' out/similar/*.html)" 4
}

test_teammates_are_no_copies_of_each_other() {
    with_header in/submission_1 <"$LONG"
    put in/submission_metadata.yml <<'END'
submission_1:
  :submitters: [{":name": Ada, ":sid": '1'}, {":name": Bo, ":sid": '2'}]
END
    grade in
    expect_grades .similar '[]'
    with_header in/submission_2 <"$LONG"
    grade in
    expect_grades '.similar[].students' '["Ada_1","Bo_2","submission_2"]'

    rm -r out
    with_header "moodle/Red-Ada_501_assignsubmission_file" <"$LONG"
    with_header "moodle/Red-Bo_502_assignsubmission_file" <"$LONG"
    printf 'Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 501,Ada,Red,,3\nParticipant 502,Bo,Red,,3\n' >sheet.csv
    grade moodle --gradebook sheet.csv
    expect_grades .similar '[]'
}

run_tests "$@"

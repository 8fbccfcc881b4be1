#!/usr/bin/env bash
# Loading a handout, and working on it with the commands.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/handouts/common.sh
. "$(dirname "$0")/common.sh"

# expect_refused TEXT: the lesson does not load, and its file and line are named.
expect_refused() {
    run "$CUTOR" check scale
    expect_status 2
    expect_stderr "$1"
    grep -Eq 'scale\.json:[0-9]+:[0-9]+: error' "$STDERR" || fail_with_output "no line is named"
}

test_bad_names_and_links_are_errors_at_their_line() {
    use_scale
    change_lesson '.exercise.answer = ["src/scael.cu"]'
    expect_refused 'The handout has no file "src/scael.cu"'
    expect_stderr '"src/scale.cu"'
    change_lesson '.exercise.answer = ["../../kernels/scale/solution/src/scale.cu"]'
    expect_refused "leaves the handout"
    change_lesson 'del(.exercise.answer)'
    expect_refused "must name the files that the student writes"
    change_lesson '.exercise.answer = ["run.sh"]'
    expect_refused "None of these files is source code"
    change_lesson '.exercise.flags = ["-I../.."]'
    expect_refused "leaves the handout"
    change_lesson '.exercise.flags = ["--run"]'
    expect_refused 'cannot honour the flag "--run"'
    change_lesson .
    touch outside.h
    ln -s "$PWD/outside.h" course/exercises/scale/link.h
    expect_refused "link.h is a link that leaves the course"
    ln -sfn . course/exercises/scale/link.h
    expect_refused "in a circle"
}

test_the_handout_is_copied_whole_and_the_staffs_copy_is_used() {
    use_scale
    run "$CUTOR" check scale
    expect_status 1
    diff -r "$HANDOUT" "$MINE"
    [ -x "$MINE/run.sh" ]
    cp -r "$SOLVED/." "$MINE"
    echo '#error mine' >"$MINE/include/given.cuh"
    echo '#error mine' >"$MINE/src/given.cuh"
    sed -i '1i #include "given.cuh"' "$MINE/src/scale.cu"
    run "$CUTOR" check scale
    expect_status 0
    expect_stderr "given.cuh, which is the staff's"
    expect_equal "$(<"$MINE/include/given.cuh")" '#error mine'
}

test_a_header_of_ones_own_comes_along_unless_the_staff_use_its_name() {
    use_scale
    cp -r "$SOLVED" answer
    echo '#define TIMES *' >answer/include/mine.h
    echo '#error mine' >answer/climits
    sed -i '1i #include "mine.h"\n#include <climits>' answer/include/step.cuh
    sed -i 's/value \*/value TIMES/' answer/include/step.cuh
    run "$CUTOR" check scale --file answer
    expect_status 0
}

test_findings_name_and_quote_the_real_file() {
    use_scale
    cp -r "$SOLVED" answer
    sed -i 's/FACTOR/oops/' answer/include/step.cuh
    run "$CUTOR" check scale --file answer/include/step.cuh
    expect_stdout "include/step.cuh:5: error"
    expect_stdout "return value * oops;"
    cp -r "$SOLVED/." answer
    sed -i 's/i < n/i <= n/' answer/src/scale.cu
    run "$CUTOR" check scale --file answer --json
    expect_json '.findings[0] | [.kind, .file, .line]' '["out-of-bounds","src/scale.cu",7]'
}

test_a_folder_may_lack_some_answer_files_but_not_all() {
    use_scale
    mkdir -p answer/src empty
    cp "$SOLVED/src/scale.cu" answer/src
    run "$CUTOR" check scale --file answer --json
    expect_json '[.findings[].kind]' '["wrong-output"]'
    run "$CUTOR" check scale --file empty
    expect_status 2
    expect_stdout "empty/src/scale.cu"
}

test_reset_keeps_every_changed_file() {
    use_scale
    "$CUTOR" reset scale
    cp -r "$SOLVED/." "$MINE"
    echo '// my note' >>"$MINE/include/given.cuh"
    echo mine >"$MINE/notes.txt"
    run "$CUTOR" reset scale
    expect_status 0
    diff -r -x notes.txt "$HANDOUT" "$MINE"
    cmp "$SOLVED/src/scale.cu" "$CUTOR_WORKSPACE/kept/scale.1.cu"
    cmp "$SOLVED/include/step.cuh" "$CUTOR_WORKSPACE/kept/step.1.cuh"
    contains "$CUTOR_WORKSPACE/kept/given.1.cuh" "my note"
    [ -f "$MINE/notes.txt" ]
}

test_untouched_files_follow_the_course_and_work_stays() {
    use_scale
    "$CUTOR" reset scale
    cp -r "$SOLVED/." "$MINE"
    echo '# newer' >>course/exercises/scale/run.sh
    echo '// newer' >>course/exercises/scale/src/scale.cu
    run "$CUTOR" check scale
    expect_stderr "has a new starter"
    cmp course/exercises/scale/run.sh "$MINE/run.sh"
    cmp "$SOLVED/src/scale.cu" "$MINE/src/scale.cu"
}

test_merge_takes_an_answer_whole_or_keeps_it_whole() {
    use_scale
    mkdir other
    cp -r "$SOLVED" other/scale
    "$CUTOR" reset scale
    echo '// mine' >>"$MINE/src/scale.cu"
    run "$CUTOR" merge other
    cmp "$HANDOUT/include/step.cuh" "$MINE/include/step.cuh"
    cmp "$SOLVED/include/step.cuh" "$CUTOR_WORKSPACE/kept/step.1.cuh"
    "$CUTOR" reset scale
    run "$CUTOR" merge other
    cmp "$SOLVED/include/step.cuh" "$MINE/include/step.cuh"
    cmp "$SOLVED/src/scale.cu" "$MINE/src/scale.cu"
}

test_the_other_commands_know_all_the_files() {
    use_scale
    run "$CUTOR" hint scale
    expect_stdout "Guard the end."
    run "$CUTOR" case scale
    expect_stdout "three"
    run "$CUTOR" solution scale
    expect_stdout "// ==> include/step.cuh <=="
    expect_stdout "step(load(x + i))"
    run "$CUTOR" trace scale --file "$SOLVED" --block 0 --thread 1 --json
    expect_json '[.steps[].file] | unique' '["include/given.cuh","include/step.cuh","src/scale.cu"]'
    run "$CUTOR" trace scale --file "$SOLVED" --block 0 --thread 1
    expect_stdout "return *from;"
    cp -r "$SOLVED" answer
    sed -i 's/value \* FACTOR/FACTOR * value/' answer/include/step.cuh
    run "$CUTOR" explain --file answer
    expect_stdout "include/step.cuh"
    expect_stdout "FACTOR * value"
}

test_watch_checks_a_save_in_a_subfolder() {
    use_scale
    "$CUTOR" watch scale >watched 2>&1 &
    at_exit kill $!
    wait_for contains watched "Waiting"
    cp "$SOLVED/src/scale.cu" "$MINE/src"
    wait_for contains watched "wrong-output"
    cp "$SOLVED/include/step.cuh" "$MINE/include"
    wait_for contains watched "Passed"
}

test_an_answer_that_the_driver_includes_is_compiled_once() {
    use_scale
    printf '#include "src/scale.cu"\n' >course/exercises/scale/main.cu
    cp -r "$SOLVED" answer
    sed -i 's/i < n/i <= n/' answer/src/scale.cu
    run "$CUTOR" check scale --file answer --json
    expect_json '.findings[0] | [.kind, .file, .line]' '["out-of-bounds","src/scale.cu",7]'
}

test_merge_brings_a_learners_own_header() {
    use_scale
    mkdir other
    cp -r "$SOLVED" other/scale
    echo '#include "mine.h"' >>other/scale/src/scale.cu
    echo '// theirs' >other/scale/src/mine.h
    "$CUTOR" reset scale
    echo '// ours' >"$MINE/src/mine.h"
    run "$CUTOR" merge other
    expect_status 0
    cmp other/scale/src/mine.h "$MINE/src/mine.h"
    expect_equal "$(cat "$CUTOR_WORKSPACE/kept/mine.1.h")" '// ours'
}

test_costs_are_listed_for_the_lines_of_every_file() {
    use_scale
    cp -r "$SOLVED" answer
    tail -n +2 "$SOLVED/src/scale.cu" >>answer/include/step.cuh
    head -n 1 "$SOLVED/src/scale.cu" >answer/src/scale.cu
    run "$CUTOR" check scale --file answer --backend sim --json
    expect_json '[.launches[0].other_lines[] | [.file, .global_loads]]' \
        '[["include/given.cuh",3],["include/step.cuh",0]]'
    run "$CUTOR" check scale --file answer --backend sim
    expect_stdout "  include/step.cuh"
    expect_stdout "x[i] = step(load(x + i));"
}

run_tests "$@"

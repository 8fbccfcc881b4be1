#!/usr/bin/env bash
# A handout in the exercise screen, the editor and the debugger, at 80x24.
# shellcheck source=tests/tui/terminal.sh
. "$(dirname "$0")/../tui/terminal.sh"
# shellcheck source=tests/handouts/common.sh
. "$(dirname "$0")/common.sh"

open_scale() {
    launch learn scale
    see "Multiply every value"
}

# go_to_file KEY...: moves in the list of files, from the editor.
go_to_file() {
    press F7
    see "Your files"
    press "$@" Enter
    see "save+check"
}

test_each_file_keeps_its_draft_and_all_are_saved() {
    use_scale
    open_terminal
    open_scale
    press e
    see "src/scale.cu"
    write "// first"
    see "src/scale.cu (unsaved)"
    go_to_file Down
    write "// second"
    see "include/step.cuh (unsaved)"
    kill -KILL "$(program_pid)"
    wait_for has_ended "$(program_pid)"
    close_terminal
    open_terminal
    open_scale
    press o
    see "src/scale.cu (unsaved)"
    see "include/step.cuh (unsaved)"
    press Enter C-s
    wait_for file_has "$MINE/src/scale.cu" "// first"
    wait_for file_has "$MINE/include/step.cuh" "// second"
}

test_a_staff_file_is_the_courses_copy_and_cannot_be_changed() {
    use_scale
    "$CUTOR" reset scale
    echo '// my own' >"$MINE/include/given.cuh"
    open_terminal
    open_scale
    press e
    go_to_file Down Down
    see "include/given.cuh (read-only)"
    see "constexpr int FACTOR"
    press Delete Enter Tab C-x C-v C-z
    write "x"
    see "cannot be changed"
    see "1 │ #pragma once"
    press C-s
    see "Results"
    diff -r "$SCALE_COURSE" course
    expect_equal "$(<"$MINE/include/given.cuh")" '// my own'
}

test_a_finding_and_the_debugger_lead_to_the_right_file() {
    use_scale
    "$CUTOR" reset scale
    cp -r "$SOLVED/." "$MINE"
    open_terminal
    open_scale
    sed -i 's/FACTOR/oops/' "$MINE/include/step.cuh"
    see "include/step.cuh:5: error"
    press e
    see "step(load(x + i))"
    press C-n
    see "✗  5 │     return value * oops;"
    see "5:5"
    cp "$SOLVED/include/step.cuh" "$MINE/include"
    see "Passed"
    sed -i 's/i < n/i <= n/' "$MINE/src/scale.cu"
    see "out-of-bounds"
    press F9
    see "include/given.cuh"
    see "return *from;"
}

run_tests "$@"

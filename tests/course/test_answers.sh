#!/usr/bin/env bash
# Every lesson verifies, and its demos find and show what their cards say. An argument picks lessons
# by id.
# shellcheck source=tests/course/course.sh
. "$(dirname "$0")/course.sh"

# The demos that are faulty on purpose. All others must be free of findings.
declare -A FINDINGS=(
    ["vector-add"]="out-of-bounds"
    ["race-conditions"]="race wrong-output"
    ["atomic-add"]="race"
    ["histogram"]="wrong-output"
    ["atomic-cas"]="wrong-output"
    ["shared-arrays"]="wrong-output"
    ["syncthreads"]="barrier-divergence"
    ["dynamic-shared-memory"]="out-of-bounds wrong-output"
)

# demo_is_shown ID CARD: as the learner gets it, with its source and something that it did.
demo_is_shown() {
    run "$CUTOR" card "$1" "$2"
    expect_status 0
    expect_stdout "Demo: "
    grep -qE '^Printed in|cost by line|: (error|warning): |expected +actual|A: thread|wait at line' \
        "$STDOUT" || fail_with_output "the demo shows nothing"
}

# expect_no_file JQ_TEST: names the verified files that meet it.
expect_no_file() {
    expect_equal "$(jq -r --arg finds "${FINDINGS[$ID]:-}" \
        ".files[] | (.report.findings | map(.kind) | unique | join(\" \")) as \$kinds
         | select($1) | .message, (.report.findings[] | \"  \(.line): \(.message)\")" verified)" ""
}

# shellcheck disable=SC2016 # the variables are jq's
verifies() {
    local card
    ID=$1
    run "$CUTOR" lesson verify "$ID" --backend sim --json
    cp "$STDOUT" verified
    expect_no_file '.holds | not'
    expect_status 0
    # A dodge gets the output right; otherwise it would not test the rule.
    expect_no_file '.expected == "requirement" and $kinds != "requirement"'
    expect_no_file '.role == "demo" and $kinds != $finds'
    for card in $(jq '.files[].card // empty' verified); do
        demo_is_shown "$ID" "$card"
    done
}

try_lesson() {
    run_test "$1" verifies "$1"
}

for_each_lesson "${1:-}" try_lesson
run_tests "$@"

#!/usr/bin/env bash
# Each host-side mistake gives one error, of its kind and at its line. Its twin gives no finding.
# A case whose name starts with "warned-" gives a warning in place of the error.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

TWINS=$ROOT/tests/runtime/twins

check_twins() {
    local program=$1 line=$2 name=$3 kind=$4 wanted=.
    [[ $program == */queues.cu ]] || wanted='select(.kind != "leak")' # the others free nothing
    [[ $name != same-page || $(gcc -dumpmachine) == x86_64* ]] ||
        skip "only x86-64 can guard a page again after a harmless access"
    run "$CUTOR" run "$program" --report report.json -- "$name"
    expect_status "$([[ $name == warned-* ]] && echo 0 || echo 1)"
    expect_json "[.findings[] | $wanted | [.kind, .line == $line or .other_line == $line]]" \
        "[[\"$kind\",true]]" report.json
    run "$CUTOR" run "$program" --report report.json -- "$name" corrected
    expect_status 0
    expect_json "[.findings[] | $wanted]" '[]' report.json
}

# says CASE TEXT [PROGRAM]
says() {
    run "$CUTOR" run "$TWINS/${3:-host-calls}.cu" --report report.json -- "$1"
    jq -r '.findings[0].message' report.json >said
    contains said "$2" || fail "$(cat said)" "lacks: $2"
}

test_messages_name_the_variable_the_sizes_and_the_remedy() {
    says macro "257 bytes, but \`second\` holds only 256"
    says twice "\`first\` was already freed at line $(grep -n 'cudaFree(first);' "$TWINS/host-calls.cu" | cut -d: -f1)"
    says swapped "or say cudaMemcpyDeviceToHost"
    says symbol "Use cudaMemcpyToSymbol"
    says square-block "64 x 64 has 4096 threads"
    says dereference "\`first\`"
    says plain-free "Free it with cudaFree"
    says into-the-pointer "local variable"
    says after-reset "cudaDeviceReset at line"
    says recursion "out of stack"
    says null "null pointer"
    says exit "status 3"
}

test_messages_say_where_the_pointer_or_the_value_came_from() {
    says row-table "stored in element 1 of \`device\`" causes
    says member "as \`span.data\`" causes
    says this "It is \`this\`" causes
    says virtual "built on the host" causes
    says half-cleared "from host memory that was never written" causes
    says width-as-pitch "put them closer together" causes
    says global-array "\`table\`, which holds only 256" causes
    says local-array "\`local\`, which holds only 256" causes
    says last-piece "from byte 128 of the host's \`pieces\`" causes
    says early-wait "had not been recorded yet" causes
    says wrong-event "Record the event after the work" ordering
    says large-upload "a non-blocking stream does not wait" queues
    says full-heap "cudaLimitMallocHeapSize" queues
    says too-many-blocks "Only 32 of the 33 blocks fit" queues
}

test_a_wait_that_only_the_simulator_makes_is_not_the_programs_fault() {
    local name
    for name in behind-function behind-upload behind-register; do
        run "$CUTOR" run "$TWINS/flags.cu" --report report.json -- "$name"
        expect_status 2
        expect_json '[.findings[].kind]' '["unsupported"]' report.json
        run "$CUTOR" run "$TWINS/flags.cu" -- "$name" corrected
        expect_status 0
    done
}

test_the_tutor_explains_the_cause() {
    run "$CUTOR" explain "$TWINS/causes.cu" -- this
    expect_stdout "also the hidden ones in objects and lambdas"
}

for program in "$TWINS"/*.cu; do
    while IFS=': ' read -r line name kind; do
        [[ $name != *"${1:-}"* ]] || run_test "$name" check_twins "$program" "$line" "$name" "$kind"
    done < <(grep -noP '(?<=; // |} // |race, |hang, |bounds, )[a-z-]+: [a-z-]+' "$program")
done
run_tests "$@"

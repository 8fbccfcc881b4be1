#!/usr/bin/env bash
# Whole programs against what they printed on a real GPU. PROGRAM-PART.out is the output of
# PROGRAM.cu with the argument PART. scripts/record-programs.sh records them again.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

PROGRAMS=$ROOT/tests/differential/programs

prints_as_recorded() {
    local name=$1 program=${1%%-*}
    [[ $program != blas ]] ||
        "$("$CUTOR" doctor --compiler)" -E "$PROGRAMS/blas.cu" >/dev/null 2>&1 ||
        skip "this toolkit has no cublas_v2.h"
    if [[ $name == *-* ]]; then
        run "$CUTOR" run "$PROGRAMS/$program.cu" -- "${name#*-}"
    else
        run "$CUTOR" run "$PROGRAMS/$program.cu"
        expect_status 0
    fi
    diff "$PROGRAMS/$name.out" "$STDOUT" || fail "$(cat "$STDERR")" "the outputs differ"
}

test_tensor_cores_give_the_same_without_vector_instructions() {
    CUTOR_VECTOR=portable prints_as_recorded matrices
}

for recorded in "$PROGRAMS"/*.out; do
    name=$(basename "$recorded" .out)
    [[ $name != *"${1:-}"* ]] || run_test "$name" prints_as_recorded "$name"
done
run_tests "$@"

#!/usr/bin/env bash
# No verdict and no counter depends on spelling. Each program is run as it is and as respell.py
# writes it. Lines and names differ between the two, so only kinds and totals are compared.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/programs/driver.sh
. "$ROOT/tests/programs/driver.sh"

TWINS=$ROOT/tests/sim/twins

summary() {
    jq -S '{verdict, findings: ([.findings[] | "\(.severity) \(.kind)"] | unique),
            launches: [.launches[] | del(.lines)]}' report.json
}

respell() {
    need python3
    python3 "$ROOT/tests/programs/respell.py" <"$1" >respelled.cu
}

check_program() {
    respell "$1"
    simulate "$1"
    summary >wanted
    simulate respelled.cu
    summary | diff wanted -
}

# The faulty side of every scenario in one file.
check_twins() {
    local name flipped=
    respell "$1"
    while read -r name; do
        run "$CUTOR" run "$1" -D FIXED=0 --report report.json -- "$name"
        summary >wanted
        run "$CUTOR" run respelled.cu -I "$TWINS" -D FIXED=0 --report report.json -- "$name"
        summary | diff wanted - || flipped+=" $name"
    done < <(sed -nE 's/^SCENARIO\(([a-z_]+)\).*/\1/p' "$1")
    [ -z "$flipped" ] || fail "spelling changed:$flipped"
}

for program in "$TWINS"/*"${1:-}"*.cu; do
    [ ! -e "$program" ] || run_test "twins/$(basename "$program" .cu)" check_twins "$program"
done
# A program that uses Thrust takes as long to compile as fifteen others.
for program in "$ROOT"/tests/programs/{faulty,counters,hangs,clean}/*"${1:-}"*.cu; do
    if [ -e "$program" ] && ! grep -q '<thrust/' "$program"; then
        run_test "$(basename "$program" .cu)" check_program "$program"
    fi
done
((SUITE_FAILURES == 0))

#!/usr/bin/env bash
# How the time grows with the number of allocations, streams, events and launches, and how soon an
# answer that never ends is named.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

RUNS=${RUNS:-3}

# time_many KIND COUNT [free]
time_many() {
    median_of "$RUNS" milliseconds "$CUTOR" run "$ROOT/bench/many.cu" --backend sim -- "$@"
}

# report_growth KIND [free]
report_growth() {
    local few many
    few=$(time_many "$1" 1000 "${@:2}")
    many=$(time_many "$1" 10000 "${@:2}")
    printf '%-32s %8.0f ms %8.0f ms %6.1fx\n' "$*" "$few" "$many" "$(calculate "$many / $few")"
}

# check_fails LESSON FILE: GNU time ends its file with the peak of the largest process, in KiB.
check_fails() {
    local status=0
    command time -f %M -o "$SCRATCH/peak" "$CUTOR" check "$1" --file "$2" --backend sim || status=$?
    ((status == 1))
}

# report_endless FILE: its name starts with the lesson's. The check includes its compile.
report_endless() {
    local name plain named
    name=$(basename "$1" .cu)
    plain=$(median_of "$RUNS" milliseconds nvcc -c "$1" -o "$SCRATCH/plain.o")
    named=$(milliseconds check_fails "${name%%.*}" "$1")
    printf '%-32s %8.0f ms %8.0f ms %6.1fx %5d MiB\n' "$name" "$plain" "$named" \
        "$(calculate "$named / $plain")" $(($(tail -n 1 "$SCRATCH/peak") / 1024))
}

printf '%-32s %11s %11s %7s\n' "Each used in a launch" 1,000 10,000 Growth
time_many launches 1 >/dev/null
for kind in managed pinned registered device streams events; do
    report_growth "$kind"
    report_growth "$kind" free
done
report_growth unawaited
report_growth launches

printf '\n%-32s %11s %11s %7s %9s\n' "Answers that never end" Compile Check Ratio Peak
for answer in "$ROOT"/bench/slow/*.cu; do
    report_endless "$answer"
done

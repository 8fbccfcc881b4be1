#!/usr/bin/env bash
# bench/profile.sh: the estimates of `cutor profile` beside what an H100 measured. It needs no GPU.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

for programs in ladders held-out; do
    printf '\n%s\n\n' "$programs"
    "$ROOT/bench/profile/compare.py" "$CUTOR" "$ROOT/bench/profile/$programs"/*.cu
done
echo "The goals: a median error of 20%, nine in ten within a factor of two, 95% of pairs in order."

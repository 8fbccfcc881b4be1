#!/usr/bin/env bash
# scripts/record-programs.sh: runs tests/differential/programs on this machine's GPU, and replaces
# each recorded output. It needs compute capability 9.0, nvcc and cuBLAS.
set -euo pipefail
cd "$(dirname "$0")/../tests/differential/programs"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for recorded in *.out; do
    name=${recorded%.out}
    program=${name%%-*} part=()
    [[ $name != *-* ]] || part=("${name#*-}")
    [ -x "$scratch/$program" ] || nvcc -w -arch=native "$program.cu" -o "$scratch/$program" -lcublas
    # cuBLAS prints a line of its own about a bad argument. cutor gives a finding instead.
    "$scratch/$program" "${part[@]}" | grep -v '^ \*\* On entry' >"$recorded"
done

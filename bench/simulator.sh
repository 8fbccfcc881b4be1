#!/usr/bin/env bash
# The whole `cutor run`, with every check on and the compile cached: beside the release on programs
# of a tutorial's size, on one core and on all, and beside Oclgrind's race detector on one core.
# Then how the time grows with racing lines and with a lock's takers. RUNS sets the repeats.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

RELEASE_COMMIT=26662c1
RUNS=${RUNS:-3}
read -ra CORES < <(taskset -cp $$ | sed 's/.*: //; s/,/\n/g' |
    awk -F- '{ for (core = $1; core <= $NF; core++) printf "%d ", core } END { print "" }')
ONE_CORE=(taskset -c "${CORES[-1]}")

# Prints the release's binary, or nothing outside a clone of the repository.
build_release() {
    local folder=$ROOT/build/release-$RELEASE_COMMIT
    git -C "$ROOT" cat-file -e "$RELEASE_COMMIT^{commit}" 2>/dev/null || return 0
    if [ ! -x "$folder/build/cutor" ]; then
        mkdir -p "$folder"
        git -C "$ROOT" archive "$RELEASE_COMMIT" | tar -x -C "$folder"
        make -s -C "$folder" -j"$(nproc)" BUILD=build all >&2 >/dev/null
    fi
    echo "$folder/build/cutor"
}

# time_on COUNT CUTOR PROGRAM: on so many cores.
time_on() {
    local list
    list=$(IFS=, && echo "${CORES[*]: -$1}")
    median_of "$RUNS" milliseconds taskset -c "$list" "$2" run "$3"
}

compare_with_release() {
    local program old new count counts=() ratios=1 programs=0
    local -A gains
    for count in 2 4 16; do
        ((count > ${#CORES[@]})) || { counts+=("$count") && gains[$count]=1; }
    done
    printf 'Programs beside the release %s, medians of %d\n' "$RELEASE_COMMIT" "$RUNS"
    for program in "$ROOT"/bench/programs/*.cu; do
        "$CUTOR" run "$program" | diff - "${program%.cu}.out"
        new=$(time_on 1 "$CUTOR" "$program")
        printf '  %-19s one core %6.0f ms' "$(basename "$program" .cu)" "$new"
        if [ -n "$RELEASE" ]; then
            "$RELEASE" run "$program" >/dev/null
            old=$(time_on 1 "$RELEASE" "$program")
            ratios=$(calculate "$ratios * $old / $new")
            printf ', release %6.0f ms %5.1fx' "$old" "$(calculate "$old / $new")"
        fi
        for count in "${counts[@]}"; do
            old=$(time_on "$count" "$CUTOR" "$program")
            gains[$count]=$(calculate "${gains[$count]} * $new / $old")
            printf ', %d cores %5.0f ms' "$count" "$old"
        done
        echo
        programs=$((programs + 1))
    done
    if [ -n "$RELEASE" ]; then
        printf '  geometric mean on one core: %.2fx the release\n' "$(calculate "$ratios ^ (1 / $programs)")"
    else
        echo '  This is no clone of the repository, so there is no release to compare with'
    fi
    for count in "${counts[@]}"; do
        printf '  on %d cores: %.2fx more\n' "$count" "$(calculate "${gains[$count]} ^ (1 / $programs)")"
    done
}

show_memory() {
    local binary device=768
    printf 'Peak memory of the largest process for long-vectors.cu, which allocates %d MiB\n' "$device"
    for binary in "$CUTOR" ${RELEASE:+"$RELEASE"}; do
        command time -f %M -o "$SCRATCH/peak" "$binary" run "$ROOT/bench/programs/long-vectors.cu" >/dev/null
        printf '  %-8s %5d MiB %.2fx\n' "$([ "$binary" = "$CUTOR" ] && echo now || echo release)" \
            $(($(<"$SCRATCH/peak") / 1024)) "$(calculate "$(<"$SCRATCH/peak") / 1024 / $device")"
    done
}

compare_with_oclgrind() {
    local name ours theirs product=1
    cd "$ROOT/bench/workloads"
    printf 'The simulator (median of 11) beside the release and Oclgrind (one run), on one core\n'
    for name in histogram tree-sum matmul; do
        "$CUTOR" run "$name.cu" | diff - "$name.out"
        ours=$(median_of 11 milliseconds "${ONE_CORE[@]}" "$CUTOR" run "$name.cu")
        printf '  %-10s %6.1f ms' "$name" "$ours"
        if [ -n "$RELEASE" ]; then
            "$RELEASE" run "$name.cu" >/dev/null
            printf ', release %6.1f ms' "$(median_of 11 milliseconds "${ONE_CORE[@]}" "$RELEASE" run "$name.cu")"
        fi
        if command -v oclgrind-kernel >/dev/null; then
            theirs=$(milliseconds "${ONE_CORE[@]}" oclgrind-kernel --num-threads 1 --data-races "$name.sim")
            product=$(calculate "$product * $theirs / $ours")
            printf ', Oclgrind %6.0f ms %4.0fx' "$theirs" "$(calculate "$theirs / $ours")"
        fi
        echo
    done
    if [ "$product" = 1 ]; then
        echo '  Oclgrind is not installed, so there is nothing to compare with'
    else
        printf '  geometric mean %.0fx Oclgrind\n' "$(calculate "$product ^ (1 / 3)")"
    fi
}

# A program in which each of so many lines races with itself.
write_racing_lines() {
    echo '__global__ void lose(int *cells) {'
    seq 0 $(($1 - 1)) | sed 's/.*/    cells[&] += threadIdx.x;/'
    echo "} int main() { int *cells; cudaMalloc(&cells, 4 * $1); cudaMemset(cells, 0, 4 * $1);"
    echo 'lose<<<8, 128>>>(cells); cudaFree(cells); }'
}

# Status 1, for a program with faults, is no failure here.
run_faulty() {
    "$@" || (($? == 1))
}

# show_growth TITLE SMALL LARGE: each is a program and its arguments, in one word.
show_growth() {
    local binary size times words
    printf '%s\n' "$1"
    for binary in "$CUTOR" ${RELEASE:+"$RELEASE"}; do
        times=()
        for size in "$2" "$3"; do
            read -ra words <<<"$size"
            milliseconds run_faulty "$binary" run "${words[@]}" >/dev/null
            times+=("$(median_of "$RUNS" milliseconds run_faulty "${ONE_CORE[@]}" "$binary" run "${words[@]}")")
        done
        printf '  %-8s %6.0f ms and %6.0f ms: %.1f times as long\n' \
            "$([ "$binary" = "$CUTOR" ] && echo now || echo release)" "${times[@]}" \
            "$(calculate "${times[1]} / ${times[0]}")"
    done
}

RELEASE=${RELEASE:-$(build_release)}
compare_with_release
show_memory
compare_with_oclgrind
cd "$SCRATCH"
write_racing_lines 100 >few.cu
write_racing_lines 1000 >many.cu
show_growth '100 and 1,000 racing lines' few.cu many.cu
cp "$ROOT/bench/spin-lock.cu" .
show_growth '4,096 and 40,960 threads that take one spin lock' 'spin-lock.cu -- 32' 'spin-lock.cu -- 320'

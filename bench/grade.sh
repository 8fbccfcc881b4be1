#!/usr/bin/env bash
# bench/grade.sh [COUNT...]: grades classes of distinct answers (300 and 3000 by default) from a
# Canvas zip and a cold cache, beside plain nvcc building as many small programs as the first has.
# Then as many answers to two handouts, beside their own Makefiles building each. Only the staff's
# files are compiled once for all, so the gain depends on them: "blur" has three in CUDA and C++,
# and "brighten" two tiny ones. ONLY=kernel, ONLY=blur or ONLY=brighten runs one of the three.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

COURSE=$ROOT/tests/example-course
KERNELS=$COURSE/kernels/count-evens
ANSWERS=("$KERNELS/solution.cu" "$KERNELS/solution.cu" "$KERNELS/solution.cu"
    "$COURSE/exercises/count-evens.cu" "$KERNELS/wrong-guard.cu")
ASSIGNMENT=$ROOT/tests/example-assignment
BLUR=$ROOT/bench/handout/kernels/blur
CORES=$(nproc)
(($# > 0)) || set -- 300 3000
cd "$SCRATCH"

# answer NUMBER: differs from every other in its code, not only in a comment.
answer() {
    printf '%s\n__device__ int student = %d;\n' "$(<"${ANSWERS[$1 % ${#ANSWERS[@]}]}")" "$1"
}

# make_class NAME COUNT FILE
make_class() {
    mkdir "$1"
    for ((i = 1; i <= $2; i++)); do
        answer "$i" >"$1/student_${i}_${i}_$3"
    done
    (cd "$1" && python3 -m zipfile -c "../$1.zip" ./*)
}

make_programs() {
    mkdir programs
    for ((i = 1; i <= $1; i++)); do
        answer "$i" >"programs/$i.cu"
        echo 'int main() { count_evens<<<1, 32>>>(0, 0, 0); }' >>"programs/$i.cu"
    done
}

build_programs() {
    seq "$1" | xargs -P "$CORES" -I {} "$("$CUTOR" doctor --compiler)" programs/{}.cu -o programs/{}
}

# make_handouts ID COURSE COUNT
make_handouts() {
    rm -rf handouts
    mkdir handouts
    for ((i = 1; i <= $3; i++)); do
        cp -r "$2/exercises/$1" "handouts/$i"
        answer "$i" >"handouts/$i/$1.cu"
    done
}

build_handouts() {
    seq "$1" | xargs -P "$CORES" -I {} make -C handouts/{} NVCC="$("$CUTOR" doctor --compiler)"
}

# grade NAME COURSE: leaves the peak memory of the grader itself, in KiB, in the file "peak".
grade() {
    local grader seen
    XDG_CACHE_HOME=$SCRATCH/cache-$1 "$CUTOR" grade "$1.zip" --course "$2" --out "out-$1" &
    grader=$!
    while seen=$(grep -s VmHWM "/proc/$grader/status"); do
        echo "${seen//[^0-9]/}" >peak
        sleep 0.2
    done
    wait "$grader"
}

# measure COMMAND...: leaves milliseconds in the file "wall", and a sum of seconds in "cpu".
measure() {
    local TIMEFORMAT='%U + %S'
    { time milliseconds "$@" >wall 2>&3; } 3>&2 2>cpu
}

# measure_grading NAME COUNT COURSE POINTS: leaves the times for one answer in `each` and `cpu_each`.
measure_grading() {
    measure grade "$1" "$3"
    # Three in five answers are right, and none may have been skipped or left for review.
    jq -e --argjson n "$2" --argjson full "$4" '[.students[].points] | length == $n and
        all(. != null) and (map(select(. == $full)) | length) >= ($n * 3 / 5 | floor) - 1' \
        "out-$1/grades.json" >/dev/null
    each=$(calculate "$(<wall) / $2")
    cpu_each=$(calculate "($(<cpu)) * 1000 / $2")
    printf 'cutor grade, %5d answers: %6.1f s, %4.0f ms each (%4.0f ms of CPU), grader at most %.0f MiB\n' \
        "$2" "$(calculate "$(<wall) / 1000")" "$each" "$cpu_each" "$(calculate "$(<peak) / 1024")"
}

# compare_with FUNCTION COUNT GOAL EACH CPU_EACH: the last two are the grader's times.
compare_with() {
    measure "$1" "$2"
    each=$(calculate "$(<wall) / $2")
    cpu_each=$(calculate "($(<cpu)) * 1000 / $2")
    printf 'plain nvcc,  %5d programs: %5.1f s, %4.0f ms each (%4.0f ms of CPU)\n' \
        "$2" "$(calculate "$(<wall) / 1000")" "$each" "$cpu_each"
    printf 'Grading is %.1f times as fast (%.1f by CPU time); the goal is %d.\n' \
        "$(calculate "$each / $4")" "$(calculate "$cpu_each / $5")" "$3"
}

# measure_handout ID COURSE COUNT
measure_handout() {
    echo "The handout $1:"
    make_class "$1" "$3" "$1.cu"
    measure_grading "$1" "$3" "$2" 12
    make_handouts "$@"
    compare_with build_handouts "$3" 4 "$each" "$cpu_each"
}

echo "Grading on $CORES cores; load average at the start: $(cut -d ' ' -f 1 /proc/loadavg)"
if [ "${ONLY:-kernel}" = kernel ]; then
    echo "An exercise of one kernel:"
    for count; do
        make_class "class-$count" "$count" count-evens.cu
        measure_grading "class-$count" "$count" "$COURSE" 3
        first_each=${first_each:-$each} first_cpu=${first_cpu:-$cpu_each}
    done
    make_programs "$1"
    compare_with build_programs "$1" 3 "$first_each" "$first_cpu"
fi
if [ "${ONLY:-blur}" = blur ]; then
    ANSWERS=("$BLUR"/{solution,solution,solution,wrong-edge,../../exercises/blur}/blur.cu)
    measure_handout blur "$ROOT/bench/handout" "$1"
fi
if [ "${ONLY:-brighten}" = brighten ]; then
    ANSWERS=("$ASSIGNMENT"/class/{right,chatty,whole-repository,overrun,wraps}/brighten.cu)
    measure_handout brighten "$ASSIGNMENT/course" "$1"
fi

#!/usr/bin/env bash
# Each limit that a whole program can meet on the simulator.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/../cli/common.sh"
# shellcheck source=tests/limits/capped.sh
. "$(dirname "$0")/capped.sh"

greedy() {
    run capped run "$ROOT/tests/limits/greedy.cu" --report report.json --memory-limit 64M "$@"
}

# refused PART KIND TEXT [OPTION...]
refused() {
    greedy "${@:4}" -- "$1"
    expect_status 1
    expect_json '[.findings[] | select(.severity == "error") | .kind]' "[\"$2\"]" report.json
    expect_stderr "$3"
}

# raisable PART TEXT OPTION_THAT_RAISES_IT [OPTION...]
raisable() {
    greedy "${@:4}" -- "$1"
    expect_status 2
    expect_json '[.findings[] | select(.severity == "error") | .kind]' '["limit"]' report.json
    expect_stderr "$2"
    expect_stderr "again with \`$3"
}

# does_not_compile SOURCE_OF_KERNEL_K TEXT
does_not_compile() {
    echo "$1 int main() { k<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }" >program.cu
    run capped run program.cu --report report.json
    expect_status 1
    expect_json '.findings[0].kind' compile-error report.json
    expect_stderr "$2"
}

test_the_shared_variables_of_a_kernel() {
    {
        echo '__global__ void k() {'
        seq 2001 | sed 's/.*/__shared__ volatile int s&; s& = 1;/'
        echo '} int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }'
    } >program.cu
    run capped run program.cu --report report.json
    expect_status 1
    expect_json '[.findings[].kind]' '["limit"]' report.json
    expect_stderr 2000
}

accepted() {
    greedy -- "$1"
    expect_status 0
}

run_test "threads of a launch" refused grid limit "more than 4294967295 threads"
run_test "instructions" raisable work "limit of 100000 warp instructions" --limit --limit 100k
run_test "local arrays of a thread" refused frame limit "more than 512 KiB"
run_test "local arrays of a block" refused block-of-frames limit "more than 256 MiB for their local"
run_test "local arrays of waiting blocks" refused waiting limit "more than 256 MiB for their local"
run_test "call stacks" refused recursion limit "more than 256 MiB for their local"
run_test "depth of calls" refused calls crash "2048"
run_test "threads of a block" refused block api-error "1024"
run_test "shared memory" refused shared api-error "49152"
run_test "shared memory that was asked for" refused more-shared api-error "cudaFuncSetAttribute"
run_test "static shared memory" does_not_compile \
    '__global__ void k(int *p) { __shared__ int s[12289]; s[*p] = 1; *p = s[0]; }' "shared"
run_test "constant memory" does_not_compile \
    '__constant__ int c[16385]; __global__ void k(int *p) { *p = c[*p]; }' "constant"
run_test "parameters" does_not_compile \
    'struct S { char c[32760]; }; __global__ void k(int *p, S = {}) { *p = 1; }' "32764"
run_test "processor time of host code" raisable host-time "1 s" --time-limit --time-limit 1
run_test "the heap of host code" raisable heap "ran out of memory" --memory-limit
run_test "one allocation" refused one-allocation api-error "cudaErrorMemoryAllocation" --memory-limit 16G
run_test "pinned allocations" refused pinned api-error "cudaMallocHost" --time-limit 600
run_test "device memory" refused buffer api-error "cudaErrorMemoryAllocation"
run_test "what the race check remembers" raisable shadow "too big to check for races" --memory-limit
run_test "fences and flags" raisable history "more than 1048576 times" --memory-limit
run_test "allocations in kernels" refused allocations limit "may make 2097152 allocations"
run_test "tracing fences and flags" raisable tracing "race check can follow" --limit --limit 1M
run_test "printing" refused printing limit "Kernels printed more than"
run_test "launches" raisable launches "stopped after 100000 launches" --limit --time-limit 600
run_test "streams" refused streams limit "had made 65536" --time-limit 600
run_test "events" refused events limit "had made 1048576" --time-limit 600
run_test "blocks that run in turn share their memory" accepted grid-of-frames
run_test "a freed buffer is forgotten" accepted shadow-freed
run_tests "$@"

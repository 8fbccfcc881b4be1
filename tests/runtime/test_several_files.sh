#!/usr/bin/env bash
# Programs of several .cu, .cpp and .c files: what they share, and where their faults are reported.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

places='[.findings[] | "\(.kind) \(.file):\(.line)"] | join(", ")'

write_driver() {
    mkdir lib
    cat >main.cpp <<'END'
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
extern "C" int triple(int);
void fill(int *data, int count), release(int *data);
int main(int, char **words) {
    int *data, last = 0;
    cudaMalloc(&data, 8 * sizeof(int));
    fill(data, atoi(words[1]));
    cudaMemcpy(&last, data + 7, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(data);
    if (words[2]) release(data);
    printf("%d\n", triple(last));
}
END
    echo 'int triple(int class) { return 3 * class; }' >triple.c
    cat >lib/fill.cu <<'END'
__global__ void number(int *data) {
    data[threadIdx.x] = threadIdx.x;
}
void fill(int *data, int count) { number<<<1, count>>>(data); }
void release(int *data) { cudaFree(data); }
END
}

test_faults_are_reported_in_their_own_files() {
    write_driver
    local program=(main.cpp lib/fill.cu triple.c)
    run "$CUTOR" run "${program[@]}" -- 8
    expect_status 0
    expect_equal "$(cat "$STDOUT")" 21
    run "$CUTOR" run "${program[@]}" --report report.json -- 9
    expect_json "$places" "out-of-bounds lib/fill.cu:2" report.json
    expect_stderr "data[threadIdx.x] = threadIdx.x;"
    run "$CUTOR" run "${program[@]}" --report report.json -- 8 again
    expect_json "$places" "api-error lib/fill.cu:5" report.json
    expect_stderr "11 (main.cpp)"
    run "$CUTOR" trace "${program[@]}" --thread 3 --json -- 8
    expect_json '.steps[] | select(.writes != []) | "\(.file):\(.line)"' "lib/fill.cu:2"
}

test_the_other_side_of_a_race_or_a_barrier_names_its_file() {
    cat >first.cu <<'END'
__device__ void set(int *p), meet();
__global__ void race(int *p) {
    if (threadIdx.x == 0) set(p);
    if (threadIdx.x == 40) p[1] = p[0];
}
__global__ void split() {
    if (threadIdx.x < 32) meet(); else __syncthreads();
}
int main() {
    int *p;
    cudaMalloc(&p, 8);
    cudaMemset(p, 0, 8);
    race<<<1, 64>>>(p);
    split<<<1, 64>>>();
    cudaFree(p);
}
END
    printf '__device__ void meet() { __syncthreads(); }\n__device__ void set(int *p) { *p = 5; }\n' >second.cu
    run "$CUTOR" run first.cu second.cu --report report.json
    expect_json '[.findings[] | [.file, .line, .other_line]]' \
        '[["second.cu",1,null],["first.cu",4,null]]' report.json
    expect_stderr "7 (first.cu)"
    expect_stderr "writes it at line 2 (second.cu)"
}

test_compile_and_link_errors_name_their_files() {
    write_driver
    run "$CUTOR" run lib/fill.cu main.cpp --report report.json
    expect_json "$places" "compile-error ../main.cpp:13" report.json
    expect_stderr "triple(last)"
    printf '\nint triple(int x) { return y; }\n' >broken.c
    run "$CUTOR" run main.cpp lib/fill.cu broken.c --report report.json
    expect_json "$places" "compile-error broken.c:2" report.json
    cp triple.c again.c
    run "$CUTOR" run main.cpp lib/fill.cu triple.c again.c --report report.json
    expect_json "$places" "compile-error again.c:1" report.json
    expect_stderr "triple is defined in two files"
    run "$CUTOR" run main.cpp 8
    expect_status 2
    expect_stderr "8 is not a .cu"
}

test_device_code_is_shared_between_files() {
    cat >both.h <<'END'
#include <cstdio>
extern __device__ int base;
extern __managed__ int calls;
__device__ int pick(const int *from, int at);
template <class T> __device__ T twice(T x) { return 2 * x; }
void there();
END
    cat >here.cu <<'END'
#include "both.h"
static __device__ int own = 1;
static __global__ void show(int *p, int at) { printf("here %d\n", twice(pick(p, at)) + own + base); }
int main(int count, char **) {
    int *p, value = 100;
    cudaMalloc(&p, sizeof value);
    cudaMemcpy(p, &value, sizeof value, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(base, &value, sizeof value);
    show<<<1, 1>>>(p, count - 1);
    there();
    cudaDeviceSynchronize();
    printf("%d\n", calls);
    cudaFree(p);
}
END
    cat >there.cu <<'END'
#include "both.h"
__device__ int base;
__managed__ int calls = 5;
static __device__ int own = 2;
__device__ int pick(const int *from, int at) {
    int picked = from[at];
    return calls++, picked;
}
static __global__ void show(int *, int) { printf("there %d\n", twice(own) + base); }
void there() { show<<<1, 1>>>(nullptr, 0); }
END
    run "$CUTOR" run here.cu there.cu
    expect_status 0
    expect_equal "$(xargs <"$STDOUT")" "here 301 there 104 6"
    run "$CUTOR" trace here.cu there.cu --json
    expect_json '.steps[] | select(.sets.picked) | "\(.file):\(.line) \(.sets.picked)"' "there.cu:6 100"
    run "$CUTOR" run here.cu there.cu --report report.json -- outside
    expect_json "$places" "out-of-bounds there.cu:6" report.json
}

test_a_file_that_another_includes_is_compiled_once() {
    printf '__global__ void k(int *p) {\n    p[1] = 0;\n}\n' >kernel.cu
    printf '#include "kernel.cu"\nint main() { int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); cudaFree(p); }\n' >main.cu
    run "$CUTOR" run kernel.cu main.cu --report report.json
    expect_json "$places" "out-of-bounds kernel.cu:2" report.json
}

run_tests "$@"

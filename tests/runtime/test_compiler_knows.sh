#!/usr/bin/env bash
# Mistakes that the compiler or ptxas can see, each beside a correct twin.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

places='[.findings[] | "\(.kind) \(.line)"] | sort | join(", ")'

# expect_findings PLACES ARGUMENT...: of `cutor run`.
expect_findings() {
    run "$CUTOR" run --report report.json "${@:2}"
    expect_json "$places" "$1" report.json
}

test_warnings_about_real_mistakes_are_shown() {
    cat >a.cu <<'END'
#include <cstdio>
__device__ RESULT larger(int a, int b) { int most = a > b ? a : b; return most; }
__global__ void show(long long big, int n) {
    int unused;
    printf(FORMAT, big);
    if (n IS 0) printf("%d\n", larger(n, 1));
}
int main() { show<<<1, 1>>>(5, 1); cudaDeviceSynchronize(); }
END
    local faulty=(a.cu -D 'RESULT=int&' -D 'FORMAT="%d"' -D IS==)
    local warned="compiler-warning 2, compiler-warning 5, compiler-warning 6"
    expect_findings "$warned" "${faulty[@]}"
    expect_status 0
    expect_stderr "%lld or %llu for 64 bits"
    expect_findings "$warned" "${faulty[@]}" # from the cache
    expect_findings "" a.cu -D RESULT=int -D 'FORMAT="%lld"' -D IS===
}

test_a_device_variable_on_the_host_is_an_error_once_it_differs() {
    cat >a.cu <<'END'
__device__ int step;
__device__ int total;
__global__ void add() { total += step; }
int main(int, char **words) {
    step = 3;
    if (*words[1] != 's') cudaMemcpyToSymbol(step, &step, sizeof step);
    add<<<1, 1>>>();
    int result = 0;
    cudaMemcpyFromSymbol(&result, total, sizeof result);
    if (*words[1] == 'l') result = total;
    return result > 3;
}
END
    local warned="compiler-warning 10, compiler-warning 5"
    expect_findings "$warned, host-access 5" a.cu -- store
    expect_stderr "kernels never see this value"
    expect_findings "$warned, host-access 10" a.cu -- load
    expect_findings "$warned" a.cu -- neither
    expect_status 0
}

test_only_what_an_optimised_build_refuses_is_refused() {
    cat >a.cu <<'END'
__device__ void never_written(int);
__device__ void tell(bool wanted, int n) {
    if (wanted) never_written(n);
}
__global__ void k(int n) { tell(WANTED, n); }
int main() { k<<<1, 1>>>(1); }
END
    expect_findings "compile-error 3" a.cu -D 'WANTED=n<0'
    expect_stderr "never_written(int) is declared and used"
    expect_findings "" a.cu -D WANTED=false
    printf '__global__ void k(int n) {\n    if (n) asm("no_such_instruction;");\n}\nint main() {}\n' >b.cu
    expect_findings "compile-error 2" b.cu
    echo '__global__ void other() {}' >other.cu
    expect_findings "compile-error 3" other.cu a.cu -D 'WANTED=n<0'
    expect_json '.findings[0].file' a.cu report.json
}

test_a_block_with_too_many_registers_does_not_launch() {
    cat >a.cu <<'END'
#include <cstdio>
#include <cstdlib>
namespace {
template <int N> __device__ void smooth(float *out, int rounds) {
    float cell[N], sum = 0;
#pragma unroll
    for (int i = 0; i < N; i++) cell[i] = threadIdx.x + i;
    while (rounds--)
#pragma unroll
        for (int i = 0; i < N; i++) cell[i] = cell[i] * cell[(i + 51) % N] + 1;
#pragma unroll
    for (int i = 0; i < N; i++) sum += cell[i];
    out[threadIdx.x] = sum;
}
__global__ void large(float *out, int rounds) { smooth<110>(out, rounds); }
__global__ void small(float *out, int rounds) { smooth<30>(out, rounds); }
__global__ void __launch_bounds__(1024) bounded(float *out, int rounds) { smooth<110>(out, rounds); }
}
int main(int, char **words) {
    float *out;
    cudaMalloc(&out, 1024 * sizeof *out);
    small<<<1, 1024>>>(out, 0);
    bounded<<<1, 1024>>>(out, 0);
    large<<<1, atoi(words[1])>>>(out, 0);
    puts(cudaGetErrorName(cudaGetLastError()));
    cudaFree(out);
}
END
    expect_findings "api-error 24" a.cu -- 1024
    expect_stdout cudaErrorLaunchOutOfResources
    expect_findings "" a.cu -- 256
}

run_tests "$@"

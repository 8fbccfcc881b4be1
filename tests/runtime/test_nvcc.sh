#!/usr/bin/env bash
# `cutor nvcc` in nvcc's place: under Make, under CMake, and with a final link by g++.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

places='[.findings[] | "\(.kind) \(.file):\(.line)"] | join(", ")'

# The program takes a number of threads. With more than 8 it writes past its buffer.
write_project() {
    mkdir include
    printf 'int sum_of_squares(int threads);\n#define SIZE 8\n' >include/squares.h
    cat >main.cpp <<'END'
#include <cstdio>
#include <cstdlib>
#include <squares.h>
int main(int, char **words) { printf("%d\n", sum_of_squares(atoi(words[1]))); }
END
    cat >squares.cu <<'END'
#include <squares.h>
__device__ void put(int *to, int at);
static __global__ void fill(int *to) { put(to, threadIdx.x); }
int sum_of_squares(int threads) {
    int *squares, sum = 0;
    cudaMallocManaged(&squares, SIZE * sizeof(int));
    fill<<<1, threads>>>(squares);
    cudaDeviceSynchronize();
    for (int i = 0; i < SIZE; i++) sum += squares[i];
    cudaFree(squares);
    return sum;
}
END
    printf '__device__ void put(int *to, int at) {\n    to[at] = at * at + OFFSET;\n}\n' >put.cu
}

expect_simulated() {
    run "$1" 8
    expect_status 0
    expect_equal "$(cat "$STDOUT")" 148
    CUTOR_REPORT=report.json run "$1" 9
    expect_status 1
    expect_stderr "to[at] = at * at + OFFSET;"
    expect_json "$places" "out-of-bounds put.cu:2" report.json
}

test_make_builds_with_it_and_follows_headers() {
    need make g++
    write_project
    cat >Makefile <<'END'
squares: main.o squares.o put.o
	$(NVCC) -arch=sm_80 -o $@ $^ -lcudart -lm
%.o: %.cu
	$(NVCC) -O2 -std=c++17 -gencode arch=compute_80,code=sm_80 -I include -D OFFSET=1 \
		-Xcompiler -Wall,-fPIC -MMD -MP -dc $<
main.o: main.cpp
	g++ -O2 -Iinclude -c $<
-include *.d
END
    MAKEFLAGS='' run make NVCC="$CUTOR nvcc"
    expect_status 0
    expect_equal "$(cat "$STDERR")" ""
    expect_simulated ./squares
    contains squares.d "squares.o : squares.cu \\ include/squares.h include/squares.h:" ||
        fail "the rule is: $(cat squares.d)"
    run "$CUTOR" run squares --costs -- 8
    expect_stderr "Simulated cost"
    run "$CUTOR" nvcc main.o squares.o
    expect_status 1
    expect_stderr "put(int*, int)"
}

test_the_host_compiler_links_a_static_library() {
    need g++ ar
    write_project
    echo '-Iinclude "-DOFFSET=1" -rdc=true' >options
    "$CUTOR" nvcc --options-file options -c squares.cu put.cu
    "$CUTOR" nvcc -dlink squares.o put.o -o linked.o
    ar rcs libsquares.a squares.o put.o linked.o
    g++ -Iinclude main.cpp -L. -lsquares -o squares
    expect_simulated ./squares
}

test_cmake_builds_with_it() {
    need cmake make
    write_project
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(squares CXX)
set(CMAKE_CUDA_ARCHITECTURES 80)
enable_language(CUDA)
add_library(kernels STATIC squares.cu put.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(kernels PUBLIC include)
target_compile_definitions(kernels PRIVATE OFFSET=1)
add_executable(squares main.cpp)
target_link_libraries(squares kernels)
END
    unset CC CXX CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS
    CUDACXX="$CUTOR nvcc" run cmake -S . -B out -G "Unix Makefiles"
    expect_status 0
    run cmake --build out
    expect_status 0
    expect_simulated out/squares
}

test_what_it_cannot_do_is_named() {
    echo 'int main() { return missing; }' >a.cu
    run "$CUTOR" nvcc --use-local-env -c a.cu
    expect_status 2
    expect_stderr "--use-local-env"
    run "$CUTOR" nvcc -shared a.cu
    expect_status 2
    expect_stderr "-shared"
    run "$CUTOR" nvcc a.cu -o a.cu
    expect_status 2
    expect_stderr "overwrite"
    run "$CUTOR" nvcc -Xptxas -v -Xcompiler -fsanitize=address -c a.cu
    expect_status 1
    expect_stderr "-Xptxas=-v"
    expect_stderr "-fsanitize=address"
    expect_stderr "a.cu:1"
    [ ! -e a.o ] || fail "a refused file left an object"
}

test_an_object_from_the_real_nvcc_is_refused() {
    echo 'int main() {}' >a.cu
    echo '__global__ void k() {}' >old.cu
    "$("$CUTOR" doctor --compiler)" -arch=compute_80 -c old.cu
    "$CUTOR" nvcc old.o a.cu
    run ./a.out
    expect_status 2
    expect_stderr "make clean"
}

run_tests "$@"

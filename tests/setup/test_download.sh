#!/usr/bin/env bash
# The download of the compiler, by a copy of the scripts, of wheels made here and served on loopback.
# shellcheck source=tests/setup/common.sh
. "$(dirname "$0")/common.sh"

# pin_wheel NAME: packs ./NAME into a wheel in ./index, and lists it with its hash.
pin_wheel() {
    local wheel
    wheel=$1-1-py3-none-linux_$(uname -m).whl
    (cd "$1" && python3 -m zipfile -c "../index/$wheel" nvidia)
    echo "13.0  $(cd index && sha256sum "$wheel")" >>scripts/nvcc-wheels.txt
}

# system_has GCC GLIBC
system_has() {
    mkdir -p system
    printf '#!/bin/sh\necho %s\n' "$1" >system/gcc
    printf '#!/bin/sh\necho glibc %s\n' "$2" >system/getconf
    chmod +x system/*
    PATH=$PWD/system:$PATH
}

# The second wheel takes four pieces of a connection that is cut.
serve_wheels() {
    need curl unzip python3
    system_has 15.2.0 2.41
    cp -r "$ROOT/scripts" .
    ln -s "$ROOT/assets" "$ROOT/checker" .
    echo "13.0  0  other-1-py3-none-linux_vax.whl" >scripts/nvcc-wheels.txt
    mkdir -p index two/nvidia/cu13/{include,lib,nvvm}
    toolkit one/nvidia/cu13
    head -c 2500 /dev/urandom >two/nvidia/cu13/nvvm/cicc
    pin_wheel one
    pin_wheel two
    env -C index python3 "$MOCKS/index.py" >served 2>server.log &
    at_exit kill $!
    wait_for test -s served
    PIP_INDEX_URL=http://127.0.0.1:$(head -n 1 served)/simple
    export PIP_INDEX_URL PIP_PROXY='' no_proxy=127.0.0.1
}

# expect_downloads TEXT: each one's wheel and first byte.
expect_downloads() {
    expect_equal "$(tail -n +2 served | paste -sd ,)" "$1"
}

expect_installed() {
    expect_status 0
    expect_equal "$(cd .toolkit && echo *)" "bin include lib lib64 nvvm"
    test -x .toolkit/bin/nvcc
    test -f .toolkit/include/cublas_v2.h
    cmp .toolkit/nvvm/cicc two/nvidia/cu13/nvvm/cicc
}

expect_given_up() {
    expect_status 2
    expect_stderr "Try again to go on where this stopped"
    test ! -e .toolkit/bin/nvcc
}

test_a_cut_connection_is_taken_up_again_by_itself() {
    serve_wheels
    touch index/cut
    run scripts/install-nvcc.sh
    expect_installed
    expect_downloads "one 0,two 0,two 1000,two 2000,two 3000"
}

stop_within_the_second_wheel() {
    serve_wheels
    touch index/{cut,down}
    run scripts/install-nvcc.sh
    expect_given_up
    rm index/{cut,down}
}

test_the_next_run_goes_on_within_the_file() {
    stop_within_the_second_wheel
    run scripts/install-nvcc.sh
    expect_installed
    expect_downloads "one 0,two 0,two 1000"
}

test_a_server_that_cannot_resume_sends_the_file_again() {
    stop_within_the_second_wheel
    touch index/no-ranges
    run scripts/install-nvcc.sh
    expect_installed
}

test_a_changed_wheel_is_refused_and_not_kept() {
    serve_wheels
    cp index/two-* .
    echo changed | tee -a index/two-*
    run scripts/install-nvcc.sh
    expect_given_up
    expect_stderr "is not the file that cutor pins"
    mv two-* index/
    run scripts/install-nvcc.sh
    expect_installed
    expect_downloads "one 0,two 0,two 0"
}

test_wheels_that_were_brought_along_need_no_index() {
    serve_wheels
    mkdir -p .toolkit/downloads
    mv index/*.whl .toolkit/downloads
    run scripts/install-nvcc.sh
    expect_installed
}

test_a_wheel_that_the_index_lacks_is_named() {
    serve_wheels
    rm index/two-*
    run scripts/install-nvcc.sh
    expect_given_up
    expect_stderr "two-1-py3-none-linux_$(uname -m).whl was not found"
}

test_a_new_gcc_or_glibc_gets_the_later_release() {
    local versions
    serve_wheels
    sed -i 's/^13\.0/13.4/' scripts/nvcc-wheels.txt
    for versions in "16 2.41" "15.2.0 2.42" "9 2.43.9000"; do
        system_has "${versions% *}" "${versions#* }"
        run scripts/install-nvcc.sh
        expect_stdout "CUDA 13.4"
        expect_installed
    done
}

# doctor_beside MAJOR OPTION: on a machine whose only nvcc is a mock, which compiles nothing.
doctor_beside() {
    toolkit other "$1"
    mocked CUTOR_NVCC= MOCK_ROOT="$PWD/root" CUTOR_DATA="$PWD" PATH="$PWD/other/bin:$PATH" \
        "$CUTOR" doctor "$2"
    expect_status 0
}

test_doctor_installs_a_compiler_in_the_home() {
    local nvcc=$HOME/.local/share/cutor/toolkit/bin/nvcc
    serve_wheels
    doctor_beside 11 --install-compiler
    expect_stdout "Installed $nvcc"
    expect_absent CUTOR_NVCC
    doctor_beside 11 --compiler
    expect_equal "$(cat "$STDOUT")" "$(realpath "$nvcc")"
    test ! -e .toolkit
}

test_doctor_installs_one_beside_a_compiler_that_does_not_work() {
    serve_wheels
    doctor_beside 13 --install-compiler
    expect_stdout "export CUTOR_NVCC=$HOME/.local/share/cutor/toolkit/bin/nvcc"
}

test_nothing_is_downloaded_when_a_compiler_is_found_or_named() {
    cp -r "$ROOT/scripts" .
    export PIP_INDEX_URL=file://$PWD/no-index
    run scripts/install-nvcc.sh "$CUTOR"
    expect_status 0
    run "$CUTOR" doctor --install-compiler
    expect_status 0
    expect_stdout "Compiler: nvcc"
    CUTOR_NVCC=/nonexistent run scripts/install-nvcc.sh "$CUTOR"
    expect_status 2
    expect_stderr "CUTOR_NVCC names /nonexistent"
    test ! -e .toolkit
}

run_tests "$@"

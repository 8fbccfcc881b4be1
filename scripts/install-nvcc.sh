#!/usr/bin/env bash
# scripts/install-nvcc.sh [[--anyway] CUTOR]: puts a pinned CUDA compiler into .toolkit/, or
# $CUTOR_TOOLKIT, from NVIDIA's wheels.
# Given the built program without --anyway, it does nothing when that finds a compiler already.
# A wheel is a zip file. curl fetches it, because pip throws away a download that was cut off.
set -euo pipefail
cd "$(dirname "$0")/.."

TOOLKIT=${CUTOR_TOOLKIT:-$PWD/.toolkit}
DOWNLOADS=$TOOLKIT/downloads
CURL_CANNOT_RESUME=33

give_up() {
    echo "The CUDA compiler could not be installed. Try again to go on where this stopped." >&2
    echo "Or have an administrator install the CUDA Toolkit, 12 or later, from NVIDIA; if its" >&2
    echo "nvcc is not on your PATH, name it with: export CUTOR_NVCC=/path/to/nvcc" >&2
    exit 2
}

# 13.0 is tested most, but it refuses gcc 16, and its rsqrt clashes with the one that glibc has had
# since 2.42.
choose_release() {
    local gcc glibc_minor
    gcc=$(gcc -dumpversion 2>/dev/null | cut -d . -f 1 || true)
    glibc_minor=$(getconf GNU_LIBC_VERSION 2>/dev/null | cut -d . -f 2 || true)
    if ((${gcc:-0} >= 16 || ${glibc_minor:-0} >= 42)); then
        RELEASE=13.4
    else
        RELEASE=13.0
    fi
}

# Lines of a hash and a file name.
own_wheels() {
    sed -n "/_$(uname -m)\.whl\$/s/^$RELEASE  *//p" scripts/nvcc-wheels.txt
}

# pip_setting NAME: whoever needs a mirror or a proxy has most likely told pip about it.
pip_setting() {
    local variable=PIP_${1//-/_}
    printenv "${variable^^}" || python3 -m pip config get "global.$1" 2>/dev/null || true
}

choose_server() {
    local proxy certificates
    INDEX=$(pip_setting index-url) proxy=$(pip_setting proxy) certificates=$(pip_setting cert)
    INDEX=${INDEX:-https://pypi.org/simple}
    CURL=(scripts/with-toolkit.sh curl --fail --location --show-error --connect-timeout 60
        --speed-limit 1 --speed-time 120 ${proxy:+--proxy "$proxy"}
        ${certificates:+--cacert "$certificates"})
}

# address_of WHEEL: from its project's page in the index, where a link may be relative.
address_of() {
    local project=${1%%-*} page link
    page=${INDEX%/}/${project//_/-}/
    link=$("${CURL[@]}" --silent "$page" | grep -oE "href=\"[^\"#]*$1" | cut -d '"' -f 2) || return
    case $link in
    *://*) echo "$link" ;;
    /*) echo "$(cut -d / -f 1-3 <<<"$page")$link" ;;
    *) echo "$page$link" ;;
    esac
}

# is_whole HASH FILE
is_whole() {
    [ -f "$2" ] && [ "$(sha256sum <"$2")" = "$1  -" ]
}

# fetch ADDRESS FILE: adds to the file, and goes on after a cut for as long as that brings more.
fetch() {
    local had status progress=--silent
    [ ! -t 2 ] || progress=--progress-bar
    touch "$2" || return
    while :; do
        had=$(stat -c %s "$2")
        "${CURL[@]}" "$progress" --continue-at - --output "$2" "$1" && return
        status=$?
        if ((status == CURL_CANNOT_RESUME)); then
            "${CURL[@]}" "$progress" --output "$2" "$1"
            return
        fi
        (($(stat -c %s "$2") > had)) || return "$status"
    done
}

download() {
    local hash wheel address
    while read -r hash wheel; do
        ! is_whole "$hash" "$DOWNLOADS/$wheel" || continue
        echo "    ${wheel%%-py3-*}"
        address=$(address_of "$wheel") || {
            echo "$wheel was not found in the package index." >&2
            return 1
        }
        fetch "$address" "$DOWNLOADS/$wheel" || return
        if ! is_whole "$hash" "$DOWNLOADS/$wheel"; then
            echo "$wheel is not the file that cutor pins, and was deleted." >&2
            rm -f "$DOWNLOADS/$wheel"
            return 1
        fi
    done < <(own_wheels)
}

# bin/ moves in last, so an nvcc that is there is a whole one.
unpack() {
    local staging=$DOWNLOADS/unpacked wheel part
    rm -rf "$staging"
    while read -r _ wheel; do
        scripts/with-toolkit.sh unzip -qo "$DOWNLOADS/$wheel" -d "$staging" || return
    done < <(own_wheels)
    # NVIDIA's cuBLAS is several times the size of the compiler. The simulator needs only a header.
    cp checker/runtime/standin/cublas_v2.h "$staging/nvidia/cu13/include/" || return
    chmod -R a+rX,go-w "$staging" || return
    rm -rf "${TOOLKIT:?}/bin"
    ln -sfn lib "$TOOLKIT/lib64" || return # where nvcc looks for libraries
    for part in include lib nvvm bin; do
        rm -rf "${TOOLKIT:?}/$part"
        mv "$staging/nvidia/cu13/$part" "$TOOLKIT/$part" || return
    done
    rm -rf "$DOWNLOADS"
}

if [ "${1:-}" = --anyway ]; then
    shift
elif (($# > 0)); then
    "$1" doctor --compiler >/dev/null 2>&1 && exit 0
    # A compiler that was asked for by name is not replaced behind the user's back.
    [ -z "${CUTOR_NVCC:-}" ] || exec "$1" doctor --compiler
    echo "No usable CUDA compiler was found."
fi
choose_release
if [ -z "$(own_wheels)" ]; then
    echo "NVIDIA has no compiler to download for this processor ($(uname -m))." >&2
    exit 2
fi

echo "Downloading NVIDIA's CUDA $RELEASE compiler (about 100 MB) into $TOOLKIT."
echo "It needs no GPU and comes under NVIDIA's licence; deleting that folder removes it."
scripts/install-packages.sh download
choose_server
{ mkdir -p "$DOWNLOADS" && download && unpack; } || give_up
echo "Installed $TOOLKIT/bin/nvcc"
if (($# > 0)); then
    found=$(CUTOR_NVCC='' "$1" doctor --compiler)
    if [ -n "${CUTOR_NVCC:-}" ] || [ ! "$found" -ef "$TOOLKIT/bin/nvcc" ]; then
        echo "cutor would still take another. To choose this one, add to your shell's start-up file:"
        printf '    export CUTOR_NVCC=%q\n' "$TOOLKIT/bin/nvcc"
    fi
fi

#!/usr/bin/env bash
# scripts/lint.sh [FILE...]: the format check and the linters, on every file by default.
# Any warning fails it. `clang-format -i FILE` fixes the format.
set -u
cd "$(dirname "$0")/.." || exit 2

if (($# == 0)); then
    mapfile -t files < <(find assets checker src tests bench scripts .ci -type f 2>/dev/null | sort)
    set -- "${files[@]}"
fi

formatted=() compiled=() shell=() python=()
for file; do
    case $file in
    */kernels/* | */exercises/* | tests/example-assignment/*) ;; # their authors' to style
    *.c) formatted+=("$file") compiled+=("$file") ;;
    *.h) formatted+=("$file") ;;
    *.sh | *.bash | .ci/run) shell+=("$file") ;;
    *.py) python+=("$file") ;;
    esac
done

status=0
check() {
    echo "lint: $1"
    "$@" || status=1
}

# One file at a time, so that the cores share them.
check_each_c_file() {
    echo "lint: $1"
    printf '%s\0' "${compiled[@]}" | xargs -0 -P "${JOBS:-$(nproc)}" -I '{}' "$@" 2>&1 |
        grep -v 'warnings\? generated\.$'
    ((PIPESTATUS[1] == 0)) || status=1
}

# Not every distribution packages them.
need_python_linters() {
    local folder=$PWD/.toolkit/python
    PATH=$PATH:$folder/bin
    export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}$folder
    command -v ruff >/dev/null && command -v mypy >/dev/null && return
    echo "Installing ruff and mypy into $folder."
    scripts/install-packages.sh pip &&
        scripts/with-toolkit.sh python3 -m pip install --quiet --upgrade --target "$folder" \
            ruff==0.17.8 mypy==2.5.0
}

((${#formatted[@]} == 0)) || check clang-format --dry-run --Werror "${formatted[@]}"
((${#shell[@]} == 0)) || check shellcheck --external-sources "${shell[@]}"
if ((${#python[@]} > 0)); then
    need_python_linters
    check ruff check --no-cache --quiet "${python[@]}"
    check ruff format --no-cache --check --quiet "${python[@]}"
    check mypy --strict --cache-dir=/dev/null "${python[@]}"
fi
if ((${#compiled[@]} > 0)); then
    read -ra flags < <(make -s --no-print-directory print-flags)
    # The stand-in for the CUDA runtime includes the toolkit's headers.
    if nvcc=$(command -v nvcc || command -v .toolkit/bin/nvcc || build/cutor doctor --compiler); then
        toolkit=$(dirname "$(dirname "$(realpath "$nvcc")")")
        for folder in "$toolkit/include" "$toolkit"/targets/*/include; do
            flags+=(-isystem "$folder")
        done
    fi
    check_each_c_file gcc "${flags[@]}" -g0 -Werror -S -o /dev/null '{}'
    # clang-tidy also reports clang's own warnings.
    check_each_c_file clang-tidy --quiet '{}' -- "${flags[@]}"
fi
exit "$status"

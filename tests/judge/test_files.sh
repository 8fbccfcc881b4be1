#!/usr/bin/env bash
# Cases with files, validators, and deductions.
# shellcheck disable=SC2016 # messages have backticks
# shellcheck source=tests/judge/exercise.sh
. "$(dirname "$0")/exercise.sh"

DATA=course/kernels/t/data

# Copies in/a to out/b through a kernel. Its arguments name the mistakes that it makes.
copying_program() {
    cat >answer.cu <<'END'
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/stat.h>
#include <unistd.h>
__global__ void copy(const char *in, char *out, int n, bool overrun, bool race, bool chatty, int *sum)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i];
    if (overrun && i == n)
        out[i] = 0;
    if (race)
        *sum = i;
    if (chatty)
        printf("%100d\n", i);
}
static char text[1 << 16];
int main(int count, char **words)
{
    auto has = [&](const char *word) { return count > 1 && strstr(words[1], word); };
    FILE *file = fopen("in/a", "rb");
    int n = fread(text, 1, sizeof text, file), *sum;
    char *in, *out;
    cudaMalloc(&in, n), cudaMalloc(&out, n), cudaMalloc(&sum, 4);
    cudaMemcpy(in, text, n, cudaMemcpyHostToDevice);
    copy<<<n / 32 + 1, 32>>>(in, out, n, has("overrun"), has("race"), has("chatty"), sum);
    cudaMemcpy(text, out, n, cudaMemcpyDeviceToHost);
    cudaFree(in), cudaFree(out), cudaFree(sum);
    printf("copied %d\n", n);
    if (has("nothing")) return 0;
    if (has("symlink")) return symlink(words[2], "out/b"), 0;
    if (has("folder-link")) return rmdir("out"), symlink(words[2], "out"), 0;
    if (has("pipe")) return mkfifo("out/b", 0600), 0;
    if (has("peek") && (file = fopen(words[2], "rb"))) n = fread(text, 1, sizeof text, file);
    file = fopen("out/b", "wb");
    fwrite(text, 1, n, file);
    fclose(file);
    if (has("huge")) return truncate("out/b", 1 << 30);
    return has("fails");
}
END
}

# file_case NAME EXPECTED [WORD...]: a case that copies the data file "a". $MORE adds members.
file_case() {
    jq -nc --arg name "$1" --arg out "$2" --argjson more "${MORE:-null}" \
        '{name: $name, points: 8, files: {"in/a": "a"}, expect_files: {"out/b": $out},
          run: [{main: $ARGS.positional}]} + $more' --args "${@:3}"
}

# copy_exercise INPUT EXPECTED [WORD...]: both are formats for printf.
# shellcheck disable=SC2059
copy_exercise() {
    copying_program
    exercise "\"cases\": [$(file_case one b "${@:3}")]"
    mkdir -p $DATA
    printf "$1" >$DATA/a
    printf "$2" >$DATA/b
}

test_text_is_compared_as_printed_text_is() {
    MORE='{"stdout_has": ["copied 13"], "tolerance": {"absolute": 0.1}}' \
        copy_exercise 'x 1.05 \r\ny\n\n\n' 'x 1.0\ny'
    judge
    expect_pass
    copy_exercise 'same\nä 10 20 30\n' 'same\nä 10 25 30\n'
    judge
    expect_only wrong-output null '`out/b` first differs at line 2, column 7'
    copy_exercise 'a\n' 'a\nb\n'
    judge
    expect_only wrong-output null '`out/b` ends too early'
}

test_files_on_a_gpu() {
    copy_exercise 'a\r\n' 'a'
    on_gpu judge
    expect_pass
    copy_exercise 'a\n' 'b\n'
    on_gpu judge
    expect_json '[.findings[].code]' '["output.file.line-differs","judge.on-gpu"]'
}

test_other_files_are_compared_byte_for_byte() {
    copy_exercise '\1\2\0\377' '\1\2\0\377'
    judge
    expect_pass
    copy_exercise '\1\2 \n' '\1\2\t\n'
    judge
    expect_only wrong-output null 'offset 2 of `out/b` is 0x20, and should be 0x09'
    copy_exercise '\1\n\n' '\1\n'
    judge
    expect_only wrong-output null 'in bytes is 3, and should be 2'
}

test_only_a_plain_file_counts_as_an_output() {
    copy_exercise 'a' 'secret'
    exercise "\"cases\": [$(file_case link b symlink "$PWD/$DATA/b"), $(file_case pipe b pipe),
        $(file_case folder b folder-link "$PWD/$DATA"), $(file_case huge b huge),
        $(file_case nothing b nothing)]"
    judge
    expect_status 1
    expect_json '[.cases[].verdict] | unique' '["fail"]'
    expect_json '[.findings[] | [.code, .count]]' \
        '[["output.file.not-plain",3],["output.file.too-large",1],["output.file.missing",1]]'
    expect_absent secret
}

test_a_debugging_line_for_each_element_costs_nothing() {
    copy_exercise '%60000d' '%60000d' chatty
    judge
    expect_pass
}

grade_answer() {
    mkdir -p class/ann
    cp answer.cu class/ann/t.cu
    rm -f course/kernels/t/solution.cu
    run "$CUTOR" grade class --course course --lesson t --backend sim --out out
    if contains "$STDERR" "lacks Landlock or seccomp"; then
        skip "this system has no sandbox"
    fi
    expect_status 0
    expect_json '.students[0].points' "$1" out/grades.json
}

test_the_grader_keeps_hidden_files_secret_and_notices_their_change() {
    copy_exercise 'plain' 'xyzzy'
    exercise "\"deductions\": {\"race\": 0.25}, \"cases\": [$(file_case open a race),
        $(MORE='{"hidden": true}' file_case hidden b peek "$PWD/$DATA/b")]"
    grade_answer 6
    if grep -r xyzzy out; then
        fail "a hidden case's file shows"
    fi
    contains out/feedback/ann.txt "8 - 2 (race, 25%) = 6" || fail "$(cat out/feedback/ann.txt)"
    expect_json '.students[0].lessons.t.cases[0].deductions' \
        '[{"kind":"race","share":0.25,"points":2}]' out/grades.json
    cp $DATA/a $DATA/b
    grade_answer 14
    sed -i 's/0.25/0.5/' course/lessons/t.json
    grade_answer 12
}

test_deductions_add_up_where_the_output_is_right() {
    copy_exercise 'abc' 'abd'
    local cases
    cases="\"cases\": [$(file_case clean a), $(file_case one a overrun),
        $(file_case both a overrun,race), $(file_case wrong b overrun),
        $(file_case late a fails), $(file_case all a fails,overrun,race), $(file_case lost b fails)]"
    exercise "\"deductions\": {\"out-of-bounds\": 0.25, \"race\": 0.1}, $cases"
    judge
    expect_status 1
    expect_json '[.cases[].points]' '[8,6,5.2,0,0,0,0]'
    expect_json '[.cases[].verdict == "pass"]' '[true,false,false,false,false,false,false]'
    exercise "\"deductions\": {\"out-of-bounds\": 0.5, \"race\": 0.5, \"crash\": 0.5}, $cases"
    judge
    expect_json '[.cases[].points]' '[8,4,0,0,4,0,0]'
}

test_a_case_shows_its_files() {
    MORE='{"stdout_has": "copied 5"}' copy_exercise 'hello' 'world'
    run "$CUTOR" case t --course course
    expect_status 0
    expect_stdout "hello"
    expect_stdout "world"
    expect_stdout "among any others copied 5"
    run "$CUTOR" case t --course course --json
    expect_json '.cases[0].expect_files["out/b"]' "$(realpath $DATA/b)"
}

# refused MEMBERS_OF_THE_CASE TEXT [MEMBERS_OF_THE_EXERCISE]
refused() {
    exercise "${3:-} \"cases\": [$(MORE=$1 file_case one b)]"
    run "$CUTOR" lesson lint --course course
    expect_status 1
    expect_stdout "t.json:1:"
    expect_stdout "$2"
}

test_bad_files_and_deductions_are_named_at_their_line() {
    copy_exercise a b
    touch outside
    ln -s "$PWD/outside" $DATA/link
    mkdir $DATA/folder
    refused '{"files": {"a": "absent"}}' "data/absent cannot be read"
    refused '{"files": {"a": "../solution.cu"}}' "must be a path inside"
    refused '{"expect_files": {"a": "/etc/passwd"}}' "must be a path inside"
    refused '{"files": {"../a": "a"}}' "inside the program's working folder"
    refused '{"files": {"a": "link"}}' "leads out of the course"
    refused '{"files": {"a": "folder"}}' "is not a plain file"
    refused '{"files": {"out": "a"}}' "cannot stand together"
    refused '{"run": [{"launch": "k", "grid": 1, "block": 1}]}' "Only host code can use files"
    refused null 'Did you mean "race"' '"deductions": {"raec": 0.5},'
    refused null "a share from 0 to 1" '"deductions": {"race": 25},'
    refused null "only when the output is right" '"deductions": {"wrong-output": 0.5},'
}

test_a_validator_judges_a_file() {
    copy_exercise 'abc' ''
    exercise "\"cases\": [$(file_case one validator)]"
    cat >course/kernels/t/reference.c <<'END'
#include <stdio.h>
int validate(void)
{
    int first = fgetc(fopen("in/a", "r"));
    return fgetc(fopen("out/b", "r")) == first && first == 'a';
}
END
    judge
    expect_pass
    echo xyz >$DATA/a
    judge
    expect_only wrong-output null '`out/b` is not one of the right ones'
}

# partition BODY: an answer that has to move the values below *pivot to the front of the belt.
partition() {
    echo "__global__ void part(int *belt, int *pivot) { $1 }" >answer.cu
    judge
}

test_a_validator_takes_every_right_form_and_the_first_inputs() {
    exercise '"cases": [{"name": "c", "expect": {"belt": "validator"},
        "data": {"belt": {"type": "int", "values": [9, 1, 2]}, "pivot": {"type": "int", "values": [5]}},
        "run": [{"launch": "part", "grid": 1, "block": 1, "args": ["belt", "pivot"]}]}]'
    cat >course/kernels/t/reference.c <<'END'
#include <stdio.h>
int validate(const int *pivot, const int *belt_before, const int *belt)
{
    if (belt[0] * belt[1] * belt[2] != belt_before[0] * belt_before[1] * belt_before[2])
        return puts("values were lost"), 0;
    return belt[0] < *pivot && belt[1] < *pivot;
}
END
    partition 'belt[0] = 2, belt[2] = 9;'
    expect_pass
    partition 'belt[0] = 1, belt[1] = 2, belt[2] = 9;'
    expect_pass
    partition 'belt[0] = 0;'
    expect_only wrong-output null 'right ones: values were lost'
    partition '*pivot = 100;'
    expect_only wrong-output null '`belt` is not one of the right ones.'
    sed -i 's/pivot/limit/g' course/kernels/t/reference.c
    judge
    expect_status 2
    expect_stdout 'has a parameter `limit`'
}

run_tests "$@"

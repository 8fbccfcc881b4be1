#!/usr/bin/env bash
# cutor ask with a model, which is a mock on loopback.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/ask/mock_model.sh
. "$ROOT/tests/ask/mock_model.sh"

export CUTOR_COURSE=$EXAMPLE_COURSE
QUESTION="why are updates lost?"

# falls_back REASON
falls_back() {
    run "$CUTOR" ask "$QUESTION" --json
    expect_status 0
    expect_json '[.model, .sources[0].lesson]' '[null,"count-evens"]'
    expect_json '.answer | contains("Three steps, not one")' true
    expect_stderr "$1"
    expect_absent very-secret
}

ask_about() {
    mkdir -p "$CUTOR_WORKSPACE"
    cp "$1" "$CUTOR_WORKSPACE/count-evens.cu"
    run "$CUTOR" ask "$QUESTION" --lesson count-evens
    expect_status 0
    read_what_was_sent
}

test_the_answer_comes_with_its_sources_and_the_model() {
    start_model v1/
    run "$CUTOR" ask "$QUESTION" --json
    expect_status 0
    expect_json '[.answer, .model, .sources[0].lesson]' '["Use an atomic: 原子.","tiny","count-evens"]'
    expect_stderr "are sent to $CUTOR_MODEL_URL"
    expect_json '[.path, .authorization, .body.model, .body.stream]' \
        '["/v1/chat/completions","Bearer sk-very-secret","tiny",true]' requests.jsonl

    model_behaves whole
    run "$CUTOR" ask "$QUESTION" --json
    expect_json .answer "All at once."
}

test_text_is_printed_while_it_arrives() {
    start_model pauses
    "$CUTOR" ask "$QUESTION" >printed 2>&1 &
    local asking=$!
    at_exit touch go-on
    wait_for contains printed "First half,"
    contains printed "Three steps, not one"
    touch go-on
    wait "$asking"
    contains printed "First half, second half."
}

test_the_model_gets_the_lesson_the_code_and_the_findings() {
    cp -r "$EXAMPLE_COURSE" course
    echo "// only in the solution" >>course/kernels/count-evens/solution.cu
    export CUTOR_COURSE=$PWD/course
    start_model v1
    ask_about "$EXAMPLE_COURSE/exercises/count-evens.cu"
    expect_stderr "your code and its findings are sent to"
    was_sent "Three steps, not one"
    was_sent "count every even value"
    was_sent "6 *count += 1;"
    was_sent "race, line 6"
    was_sent "$QUESTION"
    was_not_sent "Which location do several threads write?"
    was_not_sent "only in the solution"
}

test_a_finding_of_a_hidden_case_is_not_sent() {
    local file=$EXAMPLE_COURSE/kernels/count-evens/wrong-first-block-only.cu
    start_model v1
    run "$CUTOR" check count-evens --file "$file" --backend sim --json
    expect_json '[.cases[].verdict, .findings[0].kind]' '["pass","fail","wrong-output"]'
    ask_about "$file"
    was_sent "last check: fail"
    was_not_sent "- wrong-output"
    was_not_sent "should be"
    was_not_sent "partly idle"
    was_not_sent 10007
}

test_a_broken_endpoint_gives_the_offline_answer() {
    start_model garbles
    falls_back "not a chat completion"
    model_behaves web-page
    falls_back "not a chat completion"
    model_behaves stops
    falls_back "broke off"
    model_behaves breaks
    falls_back "HTTP 502"
    model_behaves refuses
    falls_back 'Wrong key ***" (HTTP 401)'
    model_behaves rambles
    falls_back "went on for too long"
    model_behaves pauses
    CUTOR_MODEL_TIMEOUT=1 falls_back "no text came for 1 s"
}

test_a_dead_endpoint_gives_the_offline_answer() {
    need python3 jq
    # A port that is bound but not listening refuses connections, and nothing else can take it.
    python3 -uc 'import signal, socket
s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1]); signal.pause()' >port &
    at_exit kill $!
    wait_for test -s port
    model_behaves v1
    falls_back "that the server is running"
}

test_a_redirect_is_not_followed() {
    start_model redirects
    falls_back "cutor does not follow"
    expect_json .path /redirects/chat/completions requests.jsonl
}

test_escape_sequences_are_shown_as_text() {
    start_model escapes
    run "$CUTOR" ask "$QUESTION"
    expect_stdout 'a^[[2Jb^[]0;title^Gc'
    expect_absent $'\e'
    expect_absent $'\xc2\x9b'
}

test_secrets_are_never_shown() {
    start_model echoes
    run "$CUTOR" ask "$QUESTION"
    expect_stdout "Your key is ***."
    CUTOR_MODEL_URL="${CUTOR_MODEL_URL/\/\////ada:very-secret@}?key=very-secret" run "$CUTOR" ask "$QUESTION"
    expect_stderr "are sent to $CUTOR_MODEL_URL"
    expect_absent very-secret
    CUTOR_MODEL_KEY=$'very-secret\nX-Other: 1' falls_back "has a line break"
}

test_a_program_does_not_inherit_the_key() {
    printf '%s\n' '#include <cstdio>' '#include <cstdlib>' \
        'int main() { puts(getenv("CUTOR_MODEL_KEY") ? "has the key" : "has no key"); }' >peek.cu
    CUTOR_MODEL_KEY=sk-very-secret run "$CUTOR" run peek.cu
    expect_stdout "has no key"
}

test_libcurl_is_loaded_only_for_a_model() {
    start_model v1
    LD_DEBUG=files run "$CUTOR" ask "$QUESTION"
    grep -q libcurl "$STDERR"
    unset CUTOR_MODEL_URL
    LD_DEBUG=files run "$CUTOR" ask "$QUESTION"
    expect_absent libcurl
    expect_equal "$(wc -l <requests.jsonl)" 1
}

test_every_answer_file_of_a_handout_is_sent() {
    export CUTOR_COURSE=$ROOT/tests/handouts/course
    start_model whole
    "$CUTOR" reset scale
    echo '// in my header' >>"$CUTOR_WORKSPACE/scale/include/step.cuh"
    run "$CUTOR" ask "$QUESTION" --lesson scale
    read_what_was_sent
    was_sent "My code in src/scale.cu"
    was_sent "// in my header"
    was_not_sent "return *from;"
}

run_tests "$@"

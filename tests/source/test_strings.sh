#!/usr/bin/env bash
# Holds assets/strings/en to the source, in which every key stands as a whole string literal.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

defined_keys() {
    jq -r 'keys[]' "$ROOT"/assets/strings/en/*.json | sort
}

# Literals shaped like a key of some room, in the C source and in the data that names keys.
used_keys() {
    local rooms
    rooms=$(defined_keys | cut -d . -f 1 | sort -u | paste -sd '|')
    grep -rhoE --include='*.[ch]' --include='*.json' --exclude-dir=strings \
        "\"($rooms)(\.[a-z0-9_-]+)+\"" "$ROOT"/{checker,src,assets} |
        tr -d '"' | sort -u
}

test_every_key_in_the_source_has_a_string() {
    local file_name='\.(c|h|cu|o|so|ii|json|ptx|cubin|txt|zip)$'
    expect_equal "$(comm -13 <(defined_keys) <(used_keys) | grep -vE "$file_name")" ""
    # Also where a whole room's file is missing.
    local called
    called=$(grep -rhoE --include='*.[ch]' '\bmessage(_text|_render)?\("[a-z-]+\.[^"]+"' \
        "$ROOT"/{checker,src} | cut -d '"' -f 2 | sort -u)
    [ -n "$called" ] || fail "no call of message() was found"
    expect_equal "$(comm -13 <(defined_keys) - <<<"$called")" ""
}

test_every_string_is_used() {
    expect_equal "$(comm -23 <(defined_keys | sed 's/\.one$//' | sort -u) <(used_keys))" ""
}

test_no_key_is_defined_twice() {
    local file
    for file in "$ROOT"/assets/strings/en/*.json; do
        jq -r --stream 'select(length == 2) | .[0][0]' "$file"
    done >keys
    expect_equal "$(sort keys | uniq -d)" ""
}

run_tests "$@"

/* The helpers in checker/base. */
#include "checker/base/alloc.h"
#include "checker/base/arena.h"
#include "checker/base/files.h"
#include "checker/base/hash.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/nearest.h"
#include "checker/base/spans.h"
#include "checker/base/translation.h"
#include "checker/base/utf8.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

static void test_json_faults_have_a_place_and_a_reason(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        unsigned line, column;
        const char *key;
    } faults[] = {
        {"", 1, 1, "json.empty"},
        {"{\"a\": 1\n \"b\": 2}", 2, 2, "json.object-comma"},
        {"[1\r\n2]", 2, 1, "json.array-comma"},
        {"{\"a\": 1,\n}", 1, 8, "json.trailing-comma"},
        {"{a: 1}", 1, 2, "json.expected-key"},
        {"{\"a\" 1}", 1, 6, "json.expected-colon"},
        {"{\"é\": True}", 1, 7, "json.expected-value"},
        {"\xEF\xBB\xBF{} x", 1, 4, "json.trailing-text"},
        {"{ // no\n}", 1, 3, "json.comment"},
        {"```json\n{}\n```", 1, 1, "json.fence"},
        {"{“a”: 1}", 1, 2, "json.other-quotes"},
        {"{\xC2\xA0}", 1, 2, "json.other-space"},
        {"[\"open\n]", 1, 2, "json.open-string"},
        {"[\"\\u0000\"]", 1, 3, "json.bad-escape"},
        {"[\"\\uZZZZ\"]", 1, 3, "json.bad-escape"},
        {"[\"\\ud800\"]", 1, 3, "json.bad-escape"},
        {"[\"\\d\"]", 1, 3, "json.bad-escape"},
        {"[01]", 1, 2, "json.bad-number"},
        {"[1.]", 1, 2, "json.bad-number"},
        {"[0, 1e999]", 1, 5, "json.huge-number"},
        {"[\"\xFF\"]", 1, 3, "json.not-utf8"},
        {"[\"\033\"]", 1, 3, "json.control-character"},
        {"{\"a\": [", 1, 8, "json.ends-early"},
        {"[{\"a\": 1, \"b\": 2,\n \"a\": 3}]", 2, 2, "json.repeated-key"},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        struct json_error error;
        assert_null(json_parse(faults[i].text, strlen(faults[i].text), &error));
        assert_string_equal(error.key, faults[i].key);
        if (strcmp(error.key, "json.repeated-key") == 0)
            assert_string_equal(error.name, "a");
        assert_int_equal(error.at.line, faults[i].line);
        assert_int_equal(error.at.column, faults[i].column);
        free(error.name);
    }
}

static void test_json_nesting_is_bounded(void **state)
{
    (void)state;
    static char text[1 << 20];
    memset(text, '[', sizeof text);
    struct json_error error;
    assert_null(json_parse(text, sizeof text, &error));
    assert_string_equal(error.key, "json.too-deep");
}

/* `marked` starts with a byte order mark, which plain UTF-8 leaves out. */
static char *encode(char *marked, enum encoding encoding, size_t *length)
{
    static const char *const names[] = {"UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE"};
    char *from = marked + (encoding == ENCODING_UTF8 ? strlen("\uFEFF") : 0);
    size_t left = strlen(from), room = 2 * left;
    char *bytes = xcalloc(room + 1, 1), *to = bytes;
    iconv_t converter = iconv_open(names[encoding], "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    *length = (size_t)(to - bytes);
    return bytes;
}

static void test_json_reads_the_same_in_every_encoding(void **state)
{
    (void)state;
    char text[] = "\uFEFF{\"a\": [1, {}],\r\n  \"b\": [\"\\ud83d\\ude00 😀\", -0.5e1]}";
    for (enum encoding encoding = ENCODING_UTF8; encoding <= ENCODING_UTF16_BE; encoding++) {
        size_t length;
        char *bytes = encode(text, encoding, &length);
        assert_int_equal(utf8_detect(bytes, length), encoding);
        cJSON *root = json_parse(bytes, length, NULL);
        const cJSON *list = json_get(root, "b");
        assert_string_equal(cJSON_GetArrayItem(list, 0)->valuestring, "😀 😀");
        struct json_position key = json_locate(bytes, length, root, list);
        struct json_position number = json_locate(bytes, length, root, cJSON_GetArrayItem(list, 1));
        assert_int_equal(key.line * 100 + key.column, 203);
        assert_int_equal(number.line * 100 + number.column, 227);
        cJSON_Delete(root);
        free(bytes);
    }
}

static void test_json_integers_are_exact_or_absent(void **state)
{
    (void)state;
    cJSON *root = cJSON_CreateObject();
    json_add_integer(root, "big", 9007199254740991);
    cJSON_AddNumberToObject(root, "half", 1.5);
    json_add_text(root, "text", "a\xFF");
    char *text = json_print(root);
    cJSON *again = json_parse(text, strlen(text), NULL);
    assert_int_equal(json_integer(again, "big", 0), 9007199254740991);
    assert_int_equal(json_integer(again, "half", 7), 7);
    assert_int_equal(json_integer(again, "BIG", 7), 7);
    assert_string_equal(json_string(again, "text", ""), "a\uFFFD");
    cJSON_Delete(again);
    cJSON_Delete(root);
    free(text);
}

static void test_every_character_survives_utf8(void **state)
{
    (void)state;
    struct text text = {0};
    for (uint32_t character = 1; character <= 0x10FFFF; character++) {
        uint32_t decoded;
        text.length = 0;
        utf8_add(&text, character);
        assert_int_equal(utf8_decode(text.data, text.length, &decoded), text.length);
        assert_int_equal(decoded, character >> 11 == 0x1B ? UTF8_REPLACEMENT : character);
    }
    text_done(&text);

    const char *invalid[] = {"\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80",
                             "\xE4"};
    for (size_t i = 0; i < COUNT(invalid); i++)
        assert_int_equal(utf8_valid_length(invalid[i], strlen(invalid[i])), 0);
}

static void test_text_is_measured_in_columns(void **state)
{
    (void)state;
    assert_int_equal(utf8_width("a线程e\u0301"), 6);
    assert_int_equal(utf8_fit("a线程", 4), strlen("a线"));
}

/* Every stored translation holds these: with another hash, all of them would count as stale. */
static void test_a_stamp_is_the_start_of_the_sha256_of_the_unwrapped_text(void **state)
{
    (void)state;
    assert_string_equal(translation_stamp("atomicAdd and\n  its family\n").hex, "54cca385");
}

static void test_control_sequences_become_text(void **state)
{
    (void)state;
    const char raw[] = "a\tb\r\n\033[2J\0\r\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC\xFF";
    assert_taken_equal(utf8_for_terminal(raw, sizeof raw - 1),
                       "a   b\n^[[2J^@^M<U+009B><U+202E><U+202C>\uFFFD");
}

static void test_messages_fill_their_blanks_once(void **state)
{
    (void)state;
    assert_taken_equal(message("{a} {b} %s {}", "a", "{b}", "b", "%n", NULL), "{b} %n %s {}");
    assert_taken_equal(message("report.more-output", "count", "1", NULL),
                       "One more line is not shown.");
    const char *text = "{\"count\": 4294967296, \"case\": {\"key\": \"kind.race\"}}";
    cJSON *facts = json_parse(text, strlen(text), NULL);
    message_set_language("xx");
    assert_taken_equal(message_render("report.seen-in-case", facts),
                       "Seen 4294967296 times, here in the case \"Data race\".");
    message_set_language("en");
    cJSON_Delete(facts);
}

static void test_writing_keeps_links_and_permissions(void **state)
{
    (void)state;
    assert_true(file_write("real", "old", 3));
    assert_int_equal(chmod("real", 0600), 0);
    assert_int_equal(symlink("real", "link"), 0);
    assert_true(file_write("link", "new", 3));
    assert_false(file_create("real", "other", 5));
    assert_int_equal(errno, EEXIST);

    struct stat status;
    assert_int_equal(stat("real", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_taken_equal(file_read("real", 3, NULL), "new");
    assert_null(file_read("real", 2, NULL));
    assert_int_equal(errno, EFBIG);
    char **names = folder_list(".");
    assert_string_equal(names[0], "link");
    assert_string_equal(names[1], "real");
    assert_null(names[2]);
    folder_list_free(names);
}

/* As for `--report /dev/stderr 2>log`. */
static void test_a_stream_of_ours_is_added_to_even_if_it_is_a_file(void **state)
{
    (void)state;
    assert_true(file_write("log", "old ", 4));
    int stream = open("log", O_WRONLY);
    char *path = xasprintf("/dev/fd/%d", stream);
    assert_true(file_write(path, "new", 3));
    assert_true(file_holds("log", "old new", 7));
    close(stream);
    free(path);
}

static void test_removing_a_folder_follows_no_link(void **state)
{
    (void)state;
    assert_true(folder_make("keep/inner") && folder_make("gone/a/b"));
    assert_int_equal(symlink("../keep", "gone/link"), 0);
    assert_true(folder_remove("gone"));
    assert_false(file_exists("gone"));
    assert_true(folder_exists("keep/inner"));
}

static void test_arena_pieces_are_aligned_zeroed_and_apart(void **state)
{
    (void)state;
    struct arena arena = {0};
    for (size_t size = 1; size < 100000; size += size / 8 + 1) {
        char *piece = arena_alloc(&arena, size, 1);
        assert_int_equal((uintptr_t)piece % 16, 0);
        assert_null(memchr(piece, 1, size));
        memset(piece, 1, size);
    }
    arena_done(&arena);
}

static void test_hashed_parts_stay_apart(void **state)
{
    (void)state;
    struct hash one = {0}, other = {0};
    hash_add(&one, "ab");
    assert_string_equal(hash_of("abc", 3).hex,
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    hash_add(&one, "c");
    hash_add(&other, "a");
    hash_add(&other, "bc");
    assert_string_not_equal(hash_name(&one).hex, hash_name(&other).hex);
}

static const char *suggestion(const char *typed)
{
    static const char *const known[] = {"atomic-add", "atomic-cas", "list", "bank-conflicts"};
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < COUNT(known); i++)
        nearest_offer(&nearest, known[i]);
    return nearest.best ? nearest.best : "nothing";
}

static void test_only_near_words_are_suggested(void **state)
{
    (void)state;
    assert_string_equal(suggestion("atomicCAS"), "atomic-cas");
    assert_string_equal(suggestion("lsit"), "list");
    assert_string_equal(suggestion("bank"), "bank-conflicts");
    assert_string_equal(suggestion("zebra"), "nothing");
}

/* The model has one value for each address, and 0 where there is no span. */
static void test_spans_agree_with_a_value_for_each_address(void **state)
{
    (void)state;
    enum { ADDRESSES = 41, LONGEST = 11 };
    size_t model[ADDRESSES + LONGEST] = {0};
    struct spans spans = {0};
    for (size_t turn = 1; turn < 500; turn++) {
        struct address_span span = {.start = turn * turn * 7 % ADDRESSES,
                                    .value = turn % 3 ? turn : 0};
        span.end = span.start + turn * 5 % LONGEST;
        if (span.value)
            spans_set(&spans, span);
        else
            spans_clear(&spans, span.start, span.end);
        for (size_t at = span.start; at < span.end; at++)
            model[at] = span.value;
        for (size_t at = 0; at < COUNT(model); at++) {
            const struct address_span *below = spans_below(&spans, at),
                                      *above = spans_above(&spans, at);
            assert_int_equal(below && at < below->end ? below->value : 0, model[at]);
            if (!model[at] && at + 1 < COUNT(model) && model[at + 1])
                assert_true(above && above->start == at + 1);
        }
    }
    spans_done(&spans);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_json_faults_have_a_place_and_a_reason),
        cmocka_unit_test(test_json_nesting_is_bounded),
        cmocka_unit_test(test_json_reads_the_same_in_every_encoding),
        cmocka_unit_test(test_json_integers_are_exact_or_absent),
        cmocka_unit_test(test_every_character_survives_utf8),
        cmocka_unit_test(test_text_is_measured_in_columns),
        cmocka_unit_test(test_a_stamp_is_the_start_of_the_sha256_of_the_unwrapped_text),
        cmocka_unit_test(test_control_sequences_become_text),
        cmocka_unit_test(test_messages_fill_their_blanks_once),
        unit_test_in_folder(test_writing_keeps_links_and_permissions),
        unit_test_in_folder(test_a_stream_of_ours_is_added_to_even_if_it_is_a_file),
        unit_test_in_folder(test_removing_a_folder_follows_no_link),
        cmocka_unit_test(test_arena_pieces_are_aligned_zeroed_and_apart),
        cmocka_unit_test(test_hashed_parts_stay_apart),
        cmocka_unit_test(test_spans_agree_with_a_value_for_each_address),
        cmocka_unit_test(test_only_near_words_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

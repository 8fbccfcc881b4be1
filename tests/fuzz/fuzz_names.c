/* Any bytes as the path of a file that a student handed in. */
#include "src/grade/names.h"
#include "tests/fuzz/word_mutator.h"

static bool lies_in(const char *path, struct slice slice)
{
    return slice.start >= path && slice.start + slice.length <= path + strcspn(path, "/");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *path = xstrndup((const char *)data, size);
    struct platform_name name;
    if (name_parse(path, (double)(size % 2) * 9917345, &name)) {
        FUZZ_REQUIRE(lies_in(path, name.key) && lies_in(path, name.student));
        FUZZ_REQUIRE(lies_in(path, name.attempt));
        FUZZ_REQUIRE(name.rest > path && name.rest <= path + strlen(path));
    }
    struct words spellings = name_spellings(path);
    words_done(&spellings);
    FUZZ_REQUIRE(!name_is_answer(path) || (name_is_text(path) && !name_is_archive(path)));
    FUZZ_REQUIRE(!strstr(path, "/../") || name_is_unsafe(path));
    FUZZ_REQUIRE(!strstr(path, "/.git/") || name_is_clutter(path));
    char *unmarked = name_without_copy_mark(path);
    FUZZ_REQUIRE(strlen(unmarked) <= strlen(path));
    free(unmarked);
    free(path);
    return 0;
}

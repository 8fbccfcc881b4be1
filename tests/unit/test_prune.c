/* What is taken out of preprocessed text, and what must never be. */
#include "tests/unit/unit.h"

#include "checker/base/alloc.h"
#include "checker/toolchain/prune.h"

/* `header` stands in a file in `folder`, and the user's `code` follows it. */
static bool stays_in(const char *folder, const char *header, const char *code)
{
    struct parts parts = {0};
    parts_add(&parts, PART_HEADER_FOLDER, "/usr");
    char *text = xasprintf("# 1 \"%s/stdio.h\" 1\n%s\n# 2 \"a.cu\" 2\n%s\n", folder, header, code);
    size_t length = strlen(text);
    prune_unused(text, &parts);
    assert_int_equal(strlen(text), length);
    assert_non_null(strstr(text, code));
    bool stays = strstr(text, "WATCHED") != NULL;
    free(text);
    parts_done(&parts);
    return stays;
}

static bool stays(const char *header, const char *code)
{
    return stays_in("/usr/include", header, code);
}

static void test_a_declaration_stays_only_if_its_name_is_used(void **state)
{
    (void)state;
    static const char *const headers[] = {
        "extern int f(int WATCHED) noexcept(true) __attribute__((const));",
        "extern \"C\" { namespace a { inline int f(int WATCHED) { return '}'; } } }",
        "inline int f(int); namespace b { inline float f(float WATCHED); }",
        "inline int g() { return WATCHED; } inline int f() { return g(); }",
        "template <class T, int = (1 > 2)> auto f(T WATCHED) -> decltype(g(T())) {}",
        "template <class T> struct f; template <class T> struct f<T *> { int WATCHED; };",
        "template <class T> using f = WATCHED<T>;",
        "template <class T> inline constexpr bool f = WATCHED(T);",
        "using WATCHED::f;",
    };
    for (size_t i = 0; i < COUNT(headers); i++) {
        assert_true(stays(headers[i], "int main() { f(); }"));
        assert_false(stays(headers[i], "int main() { /* f */ }"));
    }
}

static void test_what_can_matter_unnamed_always_stays(void **state)
{
    (void)state;
    static const char *const headers[] = {
        "inline bool operator<(a, WATCHED) { return 1; }",
        "template <class T> T begin(T WATCHED);",
        "int f() { return WATCHED; }",
        "static starter start(WATCHED);",
        "inline int x = f(WATCHED);",
        "template <> struct f<int> { int WATCHED; };",
        "template int f(WATCHED);",
        "inline __attribute__((constructor)) void f() { WATCHED; }",
        "extern int f(int), WATCHED(int);",
        "extern size_t (*WATCHED)(int);",
        "extern some_typeof(f) WATCHED;",
        "struct a { int b; } WATCHED;",
        "enum { WATCHED };",
        "using namespace a::WATCHED;",
        "inline a::a() : x{WATCHED}, y{0} {}",
        "#pragma nv_exec_check_disable\ninline int f() { return WATCHED; }",
    };
    for (size_t i = 0; i < COUNT(headers); i++)
        assert_true(stays(headers[i], "int main() {}"));
}

static void test_only_the_toolchain_loses_anything(void **state)
{
    (void)state;
    assert_true(stays_in("cutor-folder-0", "inline void WATCHED() {}", ";"));
    assert_true(stays_in("/elsewhere", "inline void WATCHED() {}", ";"));
    assert_true(stays("", "auto s = R\"(;\n# 1 \"/usr/include/stdio.h\"\n;extern f(WATCHED);)\";"));
}

static void test_broken_text_is_survived(void **state)
{
    (void)state;
    static const char *const endings[] = {
        "template <",  "template <class T>", "g(", "{",       "}}", ")",
        "struct a {}", "template <int> }",   "#",  "inline {"};
    for (size_t i = 0; i < COUNT(endings); i++)
        assert_false(stays("extern int f(int WATCHED);", endings[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_declaration_stays_only_if_its_name_is_used),
        cmocka_unit_test(test_what_can_matter_unnamed_always_stays),
        cmocka_unit_test(test_only_the_toolchain_loses_anything),
        cmocka_unit_test(test_broken_text_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Disguised copies are found, and honest answers are left alone, in small classes and in large. */
#include "checker/base/places.h"
#include "src/grade/copies.h"
#include "tests/unit/class_of_answers.h"
#include "tests/unit/unit.h"

#include <glob.h>

static const char original[] =
    "#define SIDE 16\n"
    "__device__ float fetch(const float *from, int rows, int columns, int row, int column)\n"
    "{\n"
    "    return row < rows && column < columns ? from[row * columns + column] : 0;\n"
    "}\n"
    "__global__ void multiply(const float *a, const float *b, int m, int k, int n, float *c)\n"
    "{\n"
    "    __shared__ float left[SIDE][SIDE], right[SIDE][SIDE + 1];\n"
    "    const int x = threadIdx.x, y = threadIdx.y;\n"
    "    const int row = blockIdx.y * SIDE + y, column = blockIdx.x * SIDE + x;\n"
    "    float sum = 0;\n"
    "    for (int done = 0; done < k; done += SIDE) {\n"
    "        __syncthreads();\n"
    "        left[y][x] = fetch(a, m, k, row, done + x);\n"
    "        right[x][y] = fetch(b, k, n, done + y, column);\n"
    "        __syncthreads();\n"
    "        for (int j = min(SIDE, k - done) - 1; j >= 0; j--)\n"
    "            sum += left[y][j] * right[x][j];\n"
    "    }\n"
    "    if (row < m && column < n)\n"
    "        c[row * n + column] = sum;\n"
    "}\n";

static const char disguised[] =
    "#include <cstdio>\r\n"
    "#define W 16 // the tile\r\n"
    "__device__ float get(float *p, int h, int w, int i, int j);\r\n"
    "__global__ void multiply(float *A, float *B, int M, int K,\r\n"
    "                         int N, float *C) {\r\n"
    "  float acc=0; int ty=threadIdx.y; int tx=threadIdx.x;\r\n"
    "  int cc=blockIdx.x*W+tx; /* my column */ int rr=blockIdx.y*W+ty;\r\n"
    "  __shared__ float sb[W][W+1];\r\n"
    "  __shared__ float sa[W][W];\r\n"
    "  for(int t=0;t<K;t+=W){ __syncthreads();\r\n"
    "    sb[tx][ty]=get(B,K,N,t+ty,cc); sa[ty][tx]=get(A,M,K,rr,t+tx); __syncthreads();\r\n"
    "#pragma unroll\r\n"
    "    for(int e=min(W,K-t)-1;e>=0;e--){acc+=sa[ty][e]*sb[tx][e];}}\r\n"
    "  if(rr<M&&cc<N){C[rr*N+cc]=acc;}}\r\n"
    "__device__ float get(float *p, int h, int w, int i, int j) { return i<h&&j<w?p[i*w+j]:0; }";

struct class
{
    struct statement_list *answers, starter, solution;
    size_t count;
};

static void add_file(struct statement_list *list, const char *path)
{
    char *text = file_read(path, 1 << 20, NULL);
    assert_non_null(text);
    statements_add(list, text);
    free(text);
}

static struct class class_of(const char *lesson)
{
    struct class class = {0};
    char *starter = xasprintf("exercises/%s.cu", lesson);
    char *solution = xasprintf("kernels/%s/solution.cu", lesson);
    add_file(&class.starter, starter);
    add_file(&class.solution, solution);
    free(solution);
    free(starter);
    return class;
}

static void hand_in(struct class *class, const char *text)
{
    statements_add(APPEND(class->answers, class->count), text);
}

static void add_honest(struct class *class, size_t count, unsigned seed)
{
    struct random random = random_from(seed);
    while (count--) {
        char *text = class_answer(&random);
        hand_in(class, text);
        free(text);
    }
}

/* The groups, as in "0 1 (100%)". Ends the class. */
static char *describe_groups(struct class *class)
{
    struct copy_groups groups =
        copies_find(class->answers, class->count, &class->starter, &class->solution);
    struct text text = {0};
    for (size_t number = 0; number < groups.count; number++) {
        const struct copy_group *group = &groups.items[number];
        for (size_t i = 0; i < group->count; i++)
            text_addf(&text, "%zu ", group->answers[i]);
        text_addf(&text, "(%.0f%%)", group->score * 100);
    }
    for (size_t i = 0; i < class->count; i++)
        statements_done(&class->answers[i]);
    free(class->answers);
    statements_done(&class->starter);
    statements_done(&class->solution);
    copies_done(&groups);
    return text_take(&text);
}

static void test_only_the_disguised_copy_is_found(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 5, 30, 300, 3000};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        struct class class = class_of("tiled-matmul");
        hand_in(&class, original);
        hand_in(&class, disguised);
        add_honest(&class, sizes[i], 1);
        assert_taken_equal(describe_groups(&class), "0 1 (100%)");
    }
}

static void test_an_added_statement_hides_nothing(void **state)
{
    (void)state;
    struct class class = class_of("tiled-matmul");
    hand_in(&class, original);
    hand_in(&class, disguised);
    hand_in(&class, disguised);
    statements_add(&class.answers[2], "{ int unused = n * 2 + 1; }");
    add_honest(&class, 100, 2);
    assert_taken_equal(describe_groups(&class), "0 1 2 (98%)");
}

/* Two of these students now and then write the very same statements. */
static void test_honest_classes_are_rarely_named(void **state)
{
    (void)state;
    unsigned named = 0;
    for (unsigned seed = 0; seed < 200; seed++) {
        struct class class = class_of("tiled-matmul");
        add_honest(&class, 2 + seed % 40, seed);
        char *groups = describe_groups(&class);
        named += *groups != '\0';
        free(groups);
    }
    assert_in_range(named, 0, 4);
}

static void test_the_courses_right_answers_are_not_alike(void **state)
{
    (void)state;
    char **lessons = folder_list("kernels");
    size_t compared = 0;
    for (char **lesson = lessons; *lesson; lesson++) {
        char *pattern = xasprintf("kernels/%s/{solution,naive,also-*}.cu", *lesson);
        glob_t found;
        if (glob(pattern, GLOB_BRACE, NULL, &found) == 0) {
            struct class class = class_of(*lesson);
            for (size_t i = 0; i < found.gl_pathc; i++)
                add_file(APPEND(class.answers, class.count), found.gl_pathv[i]);
            compared += class.count;
            assert_taken_equal(describe_groups(&class), "");
        }
        globfree(&found);
        free(pattern);
    }
    folder_list_free(lessons);
    assert_true(compared > 50);
}

static void test_short_answers_and_the_starter_are_never_copies(void **state)
{
    (void)state;
    for (size_t size = 2; size <= 200; size *= 10) {
        struct class short_ones = class_of("histogram"), unchanged = {0};
        statements_add(&unchanged.starter, original);
        for (size_t i = 0; i < size; i++) {
            add_file(APPEND(short_ones.answers, short_ones.count), "kernels/histogram/solution.cu");
            hand_in(&unchanged, disguised);
        }
        assert_taken_equal(describe_groups(&short_ones), "");
        assert_taken_equal(describe_groups(&unchanged), "");
    }
}

static void test_any_text_is_accepted(void **state)
{
    (void)state;
    struct class class = {0};
    for (size_t length = 0; length < sizeof(disguised); length += 7) {
        char *start = xstrndup(disguised, length);
        struct statement_list list = {0};
        statements_add(&list, start);
        statements_add(&list, disguised + length);
        statements_done(&list);
        free(start);
    }
    hand_in(&class, "");
    hand_in(&class, ")}]>>>;,#define");
    assert_taken_equal(describe_groups(&class), "");
}

static int enter_course(void **state)
{
    (void)state;
    char *folder = place_of_data("");
    int status = chdir(folder);
    free(folder);
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_the_disguised_copy_is_found),
        cmocka_unit_test(test_an_added_statement_hides_nothing),
        cmocka_unit_test(test_honest_classes_are_rarely_named),
        cmocka_unit_test(test_the_courses_right_answers_are_not_alike),
        cmocka_unit_test(test_short_answers_and_the_starter_are_never_copies),
        cmocka_unit_test(test_any_text_is_accepted),
    };
    return cmocka_run_group_tests(tests, enter_course, NULL);
}

/* Times the search for copies, from the answers' text to the groups. The class is the slowest kind:
 * its answers differ, and yet every pair has statements in common. */
#include "src/grade/copies.h"
#include "tests/unit/class_of_answers.h"

#include <stdio.h>
#include <time.h>

enum { ANSWERS = 3000 };

static void measure(unsigned kernels)
{
    struct random random = random_from(kernels);
    struct text *texts = xcalloc(ANSWERS, sizeof(*texts));
    struct statement_list *answers = xcalloc(ANSWERS, sizeof(*answers)), none = {0};
    for (size_t i = 0; i < (size_t)ANSWERS * kernels; i++) {
        char *kernel = class_answer(&random);
        text_add(&texts[i / kernels], kernel);
        free(kernel);
    }
    clock_t start = clock();
    for (size_t i = 0; i < ANSWERS; i++)
        statements_add(&answers[i], texts[i].data);
    struct copy_groups groups = copies_find(answers, ANSWERS, &none, &none);
    printf("%d answers of %3zu statements: %5.2f s of CPU, %zu groups\n", ANSWERS, answers[0].count,
           (double)(clock() - start) / CLOCKS_PER_SEC, groups.count);
    for (size_t i = 0; i < ANSWERS; i++) {
        statements_done(&answers[i]);
        text_done(&texts[i]);
    }
    copies_done(&groups);
    free(answers);
    free(texts);
}

int main(void)
{
    measure(1);
    measure(15);
    return 0;
}

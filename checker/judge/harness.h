/* Our side of assets/harness/calls.c, through which a child calls functions on a case's data. */
#ifndef CUTOR_JUDGE_HARNESS_H
#define CUTOR_JUDGE_HARNESS_H

#include "checker/base/words.h"
#include "checker/judge/data.h"

#define HARNESS_INCLUDE "#include \"assets/harness/calls.c\"\n"

/* The distinct calls that a program must be able to make. A zeroed struct has none. */
struct harness_functions {
    struct words statements;
};

/* Gives the number by which the harness knows the call. `pointer` is the C that turns the address
 * of an argument into something that converts to any pointer. */
unsigned harness_add_function(struct harness_functions *functions, const struct test_case *test,
                              const struct step *call, const char *pointer);
/* The same for any statement, in which `cutor_values` points at the arguments. */
unsigned harness_add_statement(struct harness_functions *functions, const char *statement);
/* The call as a C expression. The caller frees it. */
char *harness_expression(const struct test_case *test, const struct step *call,
                         const char *pointer);
/* The definition of cutor_call. A call stands in a file of its own, for the compiler's errors,
 * named HARNESS_FILE and then the function's name. The caller frees it. */
char *harness_source(const struct harness_functions *functions);
#define HARNESS_FILE "cutor-call-"
/* The same for the end of a CUDA file, where `pointer` is HARNESS_POINTER. */
char *harness_trailer(const struct harness_functions *functions);
#define HARNESS_POINTER "cutor_pointer"

struct harness_question {
    const struct test_case *test;
    struct image *images;
    /* How device buffers are passed: by these addresses, or if NULL by a copy to a real GPU,
     * unless `all_on_host`. */
    const uint64_t *addresses;
    bool all_on_host;
    uint64_t *host_addresses; /* gets where the program had each host buffer, or NULL */
    const struct step *calls;
    const unsigned *functions; /* for each call */
    size_t call_count;
};

/* False with the reason in errno. */
bool harness_ask(const struct harness_question *question, const char *folder);
/* Updates the images. False when the program left no answer. `device_error` gets a name or NULL,
 * which the caller frees. */
bool harness_read_answer(const struct harness_question *question, const char *folder,
                         char **device_error);

#endif

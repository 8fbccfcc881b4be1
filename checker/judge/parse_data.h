/* Reads a case's `data`, and the `expect` that refers to it. */
#ifndef CUTOR_JUDGE_PARSE_DATA_H
#define CUTOR_JUDGE_PARSE_DATA_H

#include "checker/judge/cases.h"

void parse_data(struct reader *reader, const cJSON *data, enum data_limit limit,
                struct test_case *test);
/* Gives the data an order that does not depend on that of their keys. It needs the steps. */
void parse_order_data(struct test_case *test);
void parse_expect(struct reader *reader, const cJSON *expect, struct test_case *test);
/* NULL, with an error, when the case has no such entry. */
struct datum *parse_datum_name(struct reader *reader, const cJSON *node, const char *name,
                               struct test_case *test);
/* Whether the value is the word "validator". */
bool parse_names_validator(const cJSON *node);

#endif

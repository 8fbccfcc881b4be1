/* A buffer's seed comes from the names of its case and itself. Students can see both names, so in
 * a hidden case the seed is hashed together with a secret of the lesson. The hash is SHA-256: one
 * seed tells nothing about the secret or about another seed. */
#include "checker/judge/seeds.h"

#include "checker/base/hash.h"

/* Expected values that are written out are right only for the data that their author saw. */
static bool has_written_expectation(const struct test_case *test)
{
    for (size_t i = 0; i < test->datum_count; i++) {
        if (test->data[i].expected)
            return true;
    }
    for (size_t i = 0; i < test->expected_files.count; i++) {
        if (test->expected_files.items[i].path)
            return true;
    }
    return test->printed || test->printed_among;
}

static bool takes_secret(const struct test_case *test, const struct datum *datum)
{
    return test->hidden && datum->source == SOURCE_RANDOM && !datum->has_own_seed &&
           !has_written_expectation(test);
}

bool seeds_need_secret(const struct case_set *set)
{
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        for (size_t i = 0; i < test->datum_count; i++) {
            if (takes_secret(test, &test->data[i]))
                return true;
        }
    }
    return false;
}

static uint64_t secret_seed(const char *secret, const char *case_name, const char *datum_name)
{
    struct hash hash = {0};
    hash_add(&hash, secret);
    hash_add(&hash, case_name);
    hash_add(&hash, datum_name);
    uint64_t seed = 0;
    for (size_t i = 0; i < sizeof(seed); i++)
        seed = seed << 8 | hash.state[i];
    return seed;
}

void seeds_mix_in_secret(struct case_set *set, const char *secret)
{
    for (struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        for (struct datum *datum = test->data; datum < test->data + test->datum_count; datum++) {
            if (takes_secret(test, datum))
                datum->seed = secret_seed(secret, test->name, datum->name);
        }
    }
}

bool seeds_can_be_guessed(const struct test_case *test, const struct datum *datum)
{
    return test->hidden && datum->source == SOURCE_RANDOM && !takes_secret(test, datum) &&
           (!datum->has_own_seed || datum->seed <= UINT32_MAX);
}

/* Weighs what the text has of the question against what it lacks. A word that no text has is the
 * strongest sign of another subject, above all if it is a term of the field. */
#include "src/ask/relevance.h"

#include <math.h>

/* How much a clause says against a text that lacks it: when another text has it, and when none has.
 * The glossary knows few foreign words, so an unknown one says less. */
static const struct {
    double elsewhere, nowhere;
} against[] = {
    [CLAUSE_TERM] = {0.25, 4},   [CLAUSE_NAME] = {0.25, 1},    [CLAUSE_CAUSE] = {0, 0},
    [CLAUSE_WORD] = {0.25, 0.4}, [CLAUSE_UNKNOWN] = {0.25, 1}, [CLAUSE_FOREIGN] = {0.25, 0.8},
    [CLAUSE_EXTRA] = {0, 0},
};
/* The share of the evidence that must be for the text. Everyday words are in every text, so they
 * need more when nothing of the field matches. */
static const double ENOUGH_IN_FIELD = 0.28, ENOUGH_OTHERWISE = 0.72;
/* A word that every text has says this much less than a rare one. */
static const double COMMON_WORD_LOSS = 0.7;

static bool is_of_the_field(const struct clause *clause)
{
    return clause->kind == CLAUSE_TERM || clause->kind == CLAUSE_NAME ||
           clause->kind == CLAUSE_CAUSE;
}

static bool any_has(const struct bm25 *index, size_t documents, const struct clause *clause)
{
    for (size_t document = 0; document < documents; document++) {
        if (bm25_has(index, document, clause))
            return true;
    }
    return false;
}

bool relevance_holds(const struct bm25 *index, size_t document, size_t peers,
                     const struct query *query)
{
    double found = 0, missed = 0;
    bool is_in_field = false;

    for (size_t i = 0; i < query->count; i++) {
        const struct clause *clause = &query->clauses[i];
        double share = bm25_share(index, clause);
        double evidence = clause->weight * (1 - sqrt(share) * COMMON_WORD_LOSS);
        if (bm25_has(index, document, clause)) {
            found += evidence;
            is_in_field |= is_of_the_field(clause);
        } else {
            missed += evidence * (any_has(index, peers, clause) ? against[clause->kind].elsewhere
                                                                : against[clause->kind].nowhere);
        }
    }
    return found > 0 &&
           found / (found + missed) >= (is_in_field ? ENOUGH_IN_FIELD : ENOUGH_OTHERWISE);
}

/* Whether a text is about the question at all. A ranking cannot tell: something always is first. */
#ifndef CUTOR_ASK_RELEVANCE_H
#define CUTOR_ASK_RELEVANCE_H

#include "src/ask/bm25.h"

/* A word that none of the first `peers` documents has counts as one that no text has. */
bool relevance_holds(const struct bm25 *index, size_t document, size_t peers,
                     const struct query *query);

#endif

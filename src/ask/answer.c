/* A card's score is its own BM25 score plus that of its lesson. Each card that is taken marks down
 * the others of its lesson, so that the sources show more than one place to look. */
#include "src/ask/answer.h"

#include "checker/base/alloc.h"
#include "src/ask/corpus.h"
#include "src/ask/relevance.h"

#include <stdlib.h>
#include <string.h>

static const double LESSON_WEIGHT = 1, OPEN_LESSON_FACTOR = 1.25, SAME_LESSON_FACTOR = 0.6;
/* A course teaches a term early and only uses it later, so the last lesson loses this share. */
static const double LATE_LESSON_LOSS = 0.15;
/* The least score of a further source, and of an explanation, as a share of the best card's. */
static const double SOURCE_FLOOR = 0.4, EXPLANATION_FLOOR = 0.9;
/* A question that names only the kind of fault is best answered by its general explanation. */
static const double SPECIAL_CASE_FACTOR = 0.8;

struct candidate {
    const struct lesson *lesson;
    size_t card, passage;
    double score;
};

static struct candidate *score_cards(const struct corpus *corpus, const struct query *query,
                                     const struct lesson *open)
{
    struct candidate *candidates = xcalloc(corpus->card_count + 1, sizeof *candidates);
    size_t passage = 0;

    for (size_t i = 0; i < corpus->course->lesson_count; i++) {
        const struct lesson *lesson = corpus->course->lessons[i];
        double of_lesson = LESSON_WEIGHT * bm25_score(&corpus->lessons, i, query);
        double factor = open && strcmp(open->id, lesson->id) == 0 ? OPEN_LESSON_FACTOR : 1;
        factor *= 1 - LATE_LESSON_LOSS * (double)i / (double)corpus->course->lesson_count;
        for (size_t card = 0; card < lesson->card_count; card++, passage++) {
            double own = bm25_score(&corpus->passages, passage, query);
            candidates[passage] =
                (struct candidate){lesson, card, passage, own > 0 ? (own + of_lesson) * factor : 0};
        }
    }
    return candidates;
}

static struct candidate take_best(struct candidate *candidates, size_t count)
{
    struct candidate *best = candidates;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].score > best->score)
            best = &candidates[i];
    }
    struct candidate taken = *best;
    best->score = 0;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].lesson == taken.lesson)
            candidates[i].score *= SAME_LESSON_FACTOR;
    }
    return taken;
}

/* Gives the score that the best card has without its lesson's, or 0 when no card is relevant. */
static double find_cards(struct answer *answer, const struct corpus *corpus,
                         const struct query *query, const struct lesson *open)
{
    struct candidate *candidates = score_cards(corpus, query, open);
    struct candidate best = take_best(candidates, corpus->card_count);
    bool is_relevant = false;

    for (struct candidate next = best;
         next.score > best.score * SOURCE_FLOOR && answer->source_count < ANSWER_SOURCES;
         next = take_best(candidates, corpus->card_count)) {
        answer->sources[answer->source_count++] =
            (struct answer_source){xstrdup(next.lesson->id), next.card};
        is_relevant |= relevance_holds(&corpus->passages, next.passage, corpus->card_count, query);
    }
    free(candidates);
    if (is_relevant)
        return bm25_score(&corpus->passages, best.passage, query);
    answer_done(answer);
    return 0;
}

static void find_explanation(struct answer *answer, const struct corpus *corpus,
                             const struct query *query, double least)
{
    for (size_t i = 0; i < corpus->explanations.count; i++) {
        size_t passage = corpus->card_count + i;
        double score = bm25_score(&corpus->passages, passage, query) *
                       (corpus->explanations.items[i].is_special ? SPECIAL_CASE_FACTOR : 1);
        if (score <= least ||
            !relevance_holds(&corpus->passages, passage, corpus->passages.count, query))
            continue;
        least = score;
        free(answer->explanation);
        answer->explanation = xstrdup(corpus->explanations.items[i].text);
        answer->explained_kind = corpus->explanations.items[i].kind;
    }
}

struct answer answer_find(const struct course *course, const struct lesson *open,
                          const char *question)
{
    struct glossary *glossary = glossary_load();
    struct query query = query_of(glossary, question);
    struct answer answer = {0};
    struct corpus corpus;

    if (corpus_init(&corpus, course->folder, glossary, query.language)) {
        double best = find_cards(&answer, &corpus, &query, open);
        find_explanation(&answer, &corpus, &query, best * EXPLANATION_FLOOR);
        corpus_done(&corpus);
    }
    free(query.clauses);
    glossary_free(glossary);
    return answer;
}

void answer_done(struct answer *answer)
{
    for (size_t i = 0; i < answer->source_count; i++)
        free(answer->sources[i].lesson);
    free(answer->explanation);
    *answer = (struct answer){0};
}

const struct lesson *answer_lesson(const struct answer *answer, size_t source,
                                   const struct course *course)
{
    const struct lesson *lesson = course_find(course, answer->sources[source].lesson);
    return lesson && answer->sources[source].card < lesson->card_count ? lesson : NULL;
}

/* Two answers are linked if most of their own code is the same, and chance does not explain that.
 *
 * Each shared statement is evidence, measured in bits: one that a quarter of the class wrote gives
 * 2 bits, and one that everybody wrote gives none. A small class tells little about what is usual,
 * so its counts are blended with a guess from the statement's length. A class of n has n(n-1)/2
 * pairs that could match by chance, so a link needs log2 of that in bits, and a margin on top.
 * What the two do not share counts against the link.
 *
 * Answers with equal statements are compared once, as one variant. */
#include "src/grade/copies.h"

#include "checker/base/alloc.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_TOKENS = 100, /* of an answer's own; less is alike by nature */
    MARGIN_BITS = 10,
    MARGIN_FOR_EDITS = 10,       /* honest answers are far more often nearly equal than equal */
    TOKENS_FOR_A_BIT = 5,        /* the guess from a statement's length */
    FEWEST_TOKENS_FOR_A_BIT = 3, /* however rare a short statement is, it is easy to think of */
    WEIGHT_OF_GUESS = 8,         /* in answers */
};

static const double least_overlap = 0.8;
/* Right answers tend towards the solution. Between answers that differ, a statement that the
 * solution has too counts for this much. */
static const double weight_in_solution = 0.25;

/* One statement, with the variants that have it. */
struct posting {
    size_t answers;
    unsigned *variants;
    size_t count, visited;
};

struct variant {
    const struct statement_list *statements;
    size_t answers, tokens;
    size_t parent; /* towards the variant that stands for its group */
    double score;  /* of the group that it stands for; 0 while it has no link */
};

struct search {
    struct table starter, solution; /* sets of keys */
    struct variant *variants;
    size_t variant_count;
    struct table posting_numbers; /* from a statement's key, from 1 */
    struct posting *postings;
    size_t posting_count;
    size_t answer_count; /* of those with any code of their own */
    double needed_bits;
};

static struct table key_set(const struct statement_list *list)
{
    struct table set = {0};
    for (size_t i = 0; i < list->count; i++)
        *table_slot(&set, list->items[i].key) = 1;
    return set;
}

/* The same for answers whose own statements are the same, in any order. */
static uint64_t fingerprint(const struct search *search, const struct statement_list *list,
                            size_t *tokens)
{
    uint64_t sum = 0;
    *tokens = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (table_get(&search->starter, list->items[i].key))
            continue;
        sum += table_key_of(&list->items[i].key, sizeof(uint64_t), 0);
        *tokens += list->items[i].tokens;
    }
    return sum;
}

/* Gives each answer's variant. */
static size_t *find_variants(struct search *search, const struct statement_list *answers,
                             size_t count)
{
    struct table known = {0};
    size_t *variant_of = xcalloc(count + 1, sizeof(size_t));
    search->variants = xcalloc(count + 1, sizeof(struct variant));
    for (size_t i = 0; i < count; i++) {
        size_t tokens = 0;
        uint64_t *number = table_slot(&known, fingerprint(search, &answers[i], &tokens));
        if (!*number) {
            search->variants[search->variant_count] = (struct variant){
                .statements = &answers[i], .tokens = tokens, .parent = search->variant_count};
            *number = ++search->variant_count;
        }
        variant_of[i] = *number - 1;
        search->variants[*number - 1].answers++;
        search->answer_count += tokens > 0;
    }
    table_done(&known);
    return variant_of;
}

static void index_variant(struct search *search, size_t index)
{
    const struct variant *variant = &search->variants[index];
    for (size_t i = 0; i < variant->statements->count; i++) {
        uint64_t key = variant->statements->items[i].key;
        if (table_get(&search->starter, key))
            continue;
        uint64_t *number = table_slot(&search->posting_numbers, key);
        if (!*number) {
            *APPEND(search->postings, search->posting_count) = (struct posting){0};
            *number = search->posting_count;
        }
        struct posting *posting = &search->postings[*number - 1];
        posting->answers += variant->answers;
        *APPEND(posting->variants, posting->count) = (unsigned)index;
    }
}

/* `suspects` of the answers that have the statement are under comparison, and so are no sample of
 * what others write. */
static double evidence(const struct search *search, const struct statement *statement,
                       const struct posting *posting, size_t suspects)
{
    if (statement->is_repeat || posting->answers < suspects)
        return 0;
    double guess = exp2(-(double)statement->tokens / TOKENS_FOR_A_BIT);
    double chance = ((double)(posting->answers - suspects) + WEIGHT_OF_GUESS * guess) /
                    ((double)(search->answer_count - suspects) + WEIGHT_OF_GUESS);
    return fmin(-log2(chance), (double)statement->tokens / FEWEST_TOKENS_FOR_A_BIT);
}

static struct variant *group_of(struct search *search, size_t index)
{
    struct variant *variants = search->variants;
    while (variants[index].parent != index)
        index = variants[index].parent = variants[variants[index].parent].parent;
    return &variants[index];
}

static void link_variants(struct search *search, size_t one, size_t other, double overlap)
{
    struct variant *first = group_of(search, one), *second = group_of(search, other);
    first->score =
        fmin(overlap, fmin(first->score ? first->score : 1, second->score ? second->score : 1));
    second->parent = first->parent;
}

/* What one variant shares with each later one. */
struct shared {
    unsigned tokens;
    float bits;
};

static void compare_with_later(struct search *search, size_t index, struct shared *shared)
{
    const struct variant *variant = &search->variants[index];
    double own_bits = 0;
    for (size_t i = 0; i < variant->statements->count; i++) {
        const struct statement *statement = &variant->statements->items[i];
        uint64_t number = table_get(&search->posting_numbers, statement->key);
        if (!number)
            continue;
        struct posting *posting = &search->postings[number - 1];
        double weight = table_get(&search->solution, statement->key) ? weight_in_solution : 1;
        float bits = (float)(weight * evidence(search, statement, posting, variant->answers + 1));
        own_bits += evidence(search, statement, posting, variant->answers);
        for (size_t j = ++posting->visited; j < posting->count; j++) {
            shared[posting->variants[j]].tokens += statement->tokens;
            shared[posting->variants[j]].bits += bits;
        }
    }
    if (variant->answers > 1 && variant->tokens >= FEWEST_TOKENS && own_bits >= search->needed_bits)
        link_variants(search, index, index, 1);
    for (size_t other = index + 1; other < search->variant_count; other++) {
        struct shared both = shared[other];
        shared[other] = (struct shared){0};
        if (both.tokens < FEWEST_TOKENS || both.bits < search->needed_bits)
            continue;
        double tokens = (double)(variant->tokens + search->variants[other].tokens);
        double overlap = 2.0 * both.tokens / tokens;
        if (overlap >= least_overlap && both.bits >= search->needed_bits + MARGIN_FOR_EDITS +
                                                         (1 - overlap) * tokens / TOKENS_FOR_A_BIT)
            link_variants(search, index, other, overlap);
    }
}

static struct copy_groups collect_groups(struct search *search, const size_t *variant_of,
                                         size_t count)
{
    struct copy_groups groups = {.items = xcalloc(count + 1, sizeof(struct copy_group))};
    struct table numbers = {0};
    for (size_t i = 0; i < count; i++) {
        const struct variant *root = group_of(search, variant_of[i]);
        if (!root->score)
            continue;
        uint64_t *number = table_slot(&numbers, root->parent);
        if (!*number) {
            groups.items[groups.count++].score = root->score;
            *number = groups.count;
        }
        struct copy_group *group = &groups.items[*number - 1];
        *APPEND(group->answers, group->count) = i;
    }
    table_done(&numbers);
    return groups;
}

struct copy_groups copies_find(const struct statement_list *answers, size_t count,
                               const struct statement_list *starter,
                               const struct statement_list *solution)
{
    struct search search = {.starter = key_set(starter), .solution = key_set(solution)};
    size_t *variant_of = find_variants(&search, answers, count);
    double pairs = (double)search.answer_count * ((double)search.answer_count - 1) / 2;
    search.needed_bits = MARGIN_BITS + log2(fmax(1, pairs));
    for (size_t i = 0; i < search.variant_count; i++)
        index_variant(&search, i);
    struct shared *shared = xcalloc(search.variant_count + 1, sizeof(*shared));
    for (size_t i = 0; i < search.variant_count; i++)
        compare_with_later(&search, i, shared);
    struct copy_groups groups = collect_groups(&search, variant_of, count);
    for (size_t i = 0; i < search.posting_count; i++)
        free(search.postings[i].variants);
    free(search.postings);
    free(search.variants);
    free(shared);
    free(variant_of);
    table_done(&search.posting_numbers);
    table_done(&search.starter);
    table_done(&search.solution);
    return groups;
}

void copies_done(struct copy_groups *groups)
{
    for (size_t i = 0; i < groups->count; i++)
        free(groups->items[i].answers);
    free(groups->items);
}

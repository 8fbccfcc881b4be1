/* Students are dealt out in turn, and those who handed in the same files stay together. */
#include "src/grade/shards.h"

#include "checker/base/alloc.h"
#include "checker/base/table.h"
#include "checker/base/text.h"
#include "src/grade/store.h"

#include <string.h>

/* Enough work for a task to be worth its place in the queue, and few enough for any site. */
enum { JOBS_PER_TASK = 50, MOST_TASKS = 100 };

static uint64_t key_of(const struct job *job, uint64_t seed)
{
    return table_key_of(&job->key, sizeof(job->key), seed);
}

static unsigned choose_count(const struct grading *grading)
{
    size_t tasks = 1 + grading->job_count / JOBS_PER_TASK;
    if (grading->options->shard_count)
        return grading->options->shard_count;
    if (!grading->options->slurm)
        return 1;
    return tasks < MOST_TASKS ? (unsigned)tasks : MOST_TASKS;
}

void shards_assign(struct grading *grading)
{
    struct table dealt = {0};
    unsigned count = grading->shard_count = choose_count(grading);
    unsigned turn = 0;
    grading->shard_missing = arena_alloc(&grading->arena, count + 1, sizeof(bool));
    for (size_t number = 0; number < grading->submission_count; number++) {
        struct submission *submission = grading->submissions[number];
        uint64_t files = 0;
        for (size_t i = 0; i < grading->options->lesson_count; i++) {
            if (submission->answers[i].job)
                files = key_of(submission->answers[i].job, files);
        }
        uint64_t *shard = table_slot(&dealt, files);
        if (!*shard)
            *shard = files ? 1 + turn++ % count : 1;
        submission->shard = (unsigned)*shard;
    }
    table_done(&dealt);
}

struct job_list shards_pending(const struct grading *grading)
{
    const struct grade_options *options = grading->options;
    struct job_list pending = {0};
    struct table seen = {0};
    for (size_t number = 0; number < grading->submission_count; number++) {
        const struct submission *submission = grading->submissions[number];
        if (submission->is_kept || (options->shard && submission->shard != options->shard))
            continue;
        for (size_t i = 0; i < options->lesson_count; i++) {
            const struct job *job = submission->answers[i].job;
            if (!job || (*table_slot(&seen, key_of(job, 0)))++)
                continue;
            store_forget_trouble(grading, job);
            if (!store_has_result(grading, job))
                *APPEND(pending.items, pending.count) = job;
        }
    }
    table_done(&seen);
    return pending;
}

char *shards_find_missing(struct grading *grading)
{
    bool *missing = grading->shard_missing;
    memset(missing, 0, (grading->shard_count + 1) * sizeof(bool));
    for (size_t number = 0; number < grading->submission_count; number++) {
        const struct submission *submission = grading->submissions[number];
        for (size_t i = 0; i < grading->options->lesson_count && !missing[submission->shard]; i++) {
            const struct job *job = submission->answers[i].job;
            missing[submission->shard] = job && !store_has_result(grading, job);
        }
    }
    struct text list = {0};
    for (unsigned shard = 1; shard <= grading->shard_count; shard++) {
        if (missing[shard])
            text_addf(&list, list.length ? ",%u" : "%u", shard);
    }
    return text_take(&list);
}

/* Keeps apart what was not handed in, what is wrong, and what we could not judge. */
#include "src/grade/score.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/grade/names.h"
#include "src/grade/other_work.h"
#include "src/grade/record.h"
#include "src/grade/store.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *explain_error(const struct report *report)
{
    for (size_t i = 0; !report->error && i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        if (finding->kind != FINDING_UNSUPPORTED && finding->kind != FINDING_LIMIT)
            continue;
        char *what = finding_message(finding);
        char *text = message("review.unsupported", "finding", what, NULL);
        free(what);
        return text;
    }
    return report->error ? xstrdup(report->error) : message("review.unknown", NULL);
}

/* On Gradescope a student sees a review at once, so a hidden case must not cause one. */
static bool has_failed(const struct grading *grading, const struct report *report)
{
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        if (result->verdict != VERDICT_PASS && !(result->hidden && grading->options->results))
            return true;
    }
    return !report->ran_sim && report->verdict != VERDICT_PASS;
}

/* --any-name is a remedy only for a .cu file. */
static char *explain_other_name(const struct input *other)
{
    return message(name_is_answer(other->name) ? "review.other-name" : "review.other-form", "file",
                   input_own_name(other), NULL);
}

static char *explain_other_work(const struct answer *answer)
{
    const struct input *other = answer->other_work;
    const char *key = answer->other_work_is_later ? "review.later-attempt" : "review.second-file";
    if (!name_is_answer(other->name))
        key = "review.second-form";
    else if (strcmp(other->attempt, answer->input->attempt) < 0)
        key = "review.earlier-work";
    return message(key, "file", input_own_name(other), "graded", answer->input->path, NULL);
}

static void settle(struct score *score, const struct grading *grading, unsigned shard)
{
    const struct answer *answer = score->answer;
    score->outcome = OUTCOME_REVIEW;
    if (answer->doubt)
        score->review = message(answer->doubt, NULL);
    else if (answer->other_work && other_work_is_staff_file(answer->other_work))
        score->review =
            message("review.staff-file", "file", input_own_name(answer->other_work), NULL);
    else if (!answer->job && answer->other_work)
        score->review = explain_other_name(answer->other_work);
    else if (!answer->job)
        score->outcome = OUTCOME_MISSING;
    else if (!store_get_result(grading, answer->job, &score->report))
        score->review = message("review.no-result", "shard", MESSAGE_NUMBER(shard), "total",
                                MESSAGE_NUMBER(grading->shard_count), NULL);
    else if (score->report.verdict == VERDICT_ERROR)
        score->review = explain_error(&score->report);
    else if (answer->unused_include && !score->report.ran_sim)
        score->review = message("review.include", "file", answer->unused_include->name, NULL);
    else if (answer->other_work_is_later ||
             (answer->other_work && has_failed(grading, &score->report)))
        score->review = explain_other_work(answer);
    else
        score->outcome = score->report.verdict == VERDICT_PASS ? OUTCOME_PASS : OUTCOME_FAIL;
    for (size_t i = 0; i < score->report.case_count; i++)
        score->points += score->report.cases[i].points;
}

/* Points given by hand replace the earned ones with their penalty, and settle a review. */
static void apply_standing(struct score *score, const struct standing *standing)
{
    score->standing = standing;
    score->raw_points = score->points;
    score->penalty = fmin(score->points, round(score->points * standing->penalty_percent) / 100);
    double earned = score->raw_points - score->penalty;
    score->points = fmax(0, (standing->has_points ? standing->points : earned) + standing->change);
    score->adjustment = score->points - earned;
    if (!standing->has_points || score->outcome != OUTCOME_REVIEW)
        return;
    score->outcome = standing->points >= score->max_points ? OUTCOME_PASS : OUTCOME_FAIL;
    free(score->review);
    score->review = NULL;
}

void scorecard_init(struct scorecard *card, const struct grading *grading,
                    const struct student *student)
{
    size_t count = grading->options->lesson_count;
    *card = (struct scorecard){
        .student = student, .scores = xcalloc(count, sizeof(struct score)), .count = count};
    for (size_t i = 0; i < count; i++) {
        struct score *score = &card->scores[i];
        score->lesson = grading->options->lessons[i];
        score->answer = &student->submission->answers[i];
        score->max_points = record_max_points(score->lesson);
        settle(score, grading, student->submission->shard);
        apply_standing(score, &student->standings[i]);
        card->raw_points += score->raw_points;
        card->penalty += score->penalty;
        card->adjustment += score->adjustment;
        card->is_late |= score->standing->is_late;
        card->points += score->points;
        card->max_points += score->max_points;
        card->under_review |= score->outcome == OUTCOME_REVIEW;
    }
}

void scorecard_done(struct scorecard *card)
{
    for (size_t i = 0; i < card->count; i++) {
        report_done(&card->scores[i].report);
        free(card->scores[i].review);
    }
    free(card->scores);
}

bool score_is_answered(const struct grading *grading, size_t lesson)
{
    for (size_t i = 0; i < grading->submission_count; i++) {
        const struct answer *answer = &grading->submissions[i]->answers[lesson];
        if (answer->job && !answer->is_starter)
            return true;
    }
    return false;
}

const char *score_verdict(const struct score *score)
{
    return score->outcome == OUTCOME_MISSING ? "missing"
                                             : verdict_name((enum verdict)score->outcome);
}

char *score_explain_input(const struct input *input)
{
    return message(input->reason, "detail", input->detail ? input->detail : "", NULL);
}

const char *score_print_points(char digits[32], double points)
{
    snprintf(digits, 32, "%.15g", round(points * 100) / 100);
    return digits;
}

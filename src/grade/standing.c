/* Work is late by its time where there is a due date, and otherwise by the platform's mark. */
#include "src/grade/standing.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/grade/adjustments.h"
#include "src/grade/score.h"
#include "src/grade/student_id.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct settling {
    struct grading *grading;
    struct notices *notices;
    struct text mistakes;
};

/* Frees `text`. */
static void add_mistake(struct settling *settling, char *text)
{
    text_addf(&settling->mistakes, settling->mistakes.length ? "\n%s" : "%s", text);
    free(text);
}

static void name_student(struct settling *settling, const char *heading, const char *id,
                         const char *lesson)
{
    notices_add(settling->notices, heading,
                message("summary.entry", "name", id, "text", lesson, NULL));
}

/* Several rows may be about one answer. Gives the column that an earlier row has set, or NULL. */
static const char *take_row(struct arena *arena, struct standing *standing, const cJSON *row)
{
    const cJSON *points = json_get(row, "points"), *change = json_get(row, "change");
    const char *due = json_string(row, "due", NULL), *comment = json_string(row, "comment", NULL);
    if (points && standing->has_points)
        return "points";
    if (change && standing->has_change)
        return "change";
    if (due && standing->extension)
        return "due";
    standing->has_points |= points != NULL;
    standing->has_change |= change != NULL;
    standing->points += points ? points->valuedouble : 0;
    standing->change += change ? change->valuedouble : 0;
    if (due)
        standing->extension = arena_strdup(arena, due);
    if (comment) {
        char *all =
            standing->comment ? xasprintf("%s\n%s", standing->comment, comment) : xstrdup(comment);
        standing->comment = arena_strdup(arena, all);
        free(all);
    }
    return NULL;
}

static bool is_given_now(const struct grading *grading, const cJSON *row)
{
    const cJSON *given = NULL;
    cJSON_ArrayForEach (given, json_get(grading->given_adjustments, "rows")) {
        if (cJSON_Compare(given, row, true))
            return true;
    }
    return false;
}

/* The students of a lesson that is not graded now may be missing from this download, so its rows
 * are checked when it is graded. A student who leaves later must not stop the regrades. */
static void apply_row(struct settling *settling, const cJSON *row)
{
    struct grading *grading = settling->grading;
    const struct grade_options *options = grading->options;
    const char *id = json_string(row, "id", ""), *lesson_id = json_string(row, "lesson", "");
    size_t lesson = 0;
    while (lesson < options->lesson_count && strcmp(options->lessons[lesson]->id, lesson_id) != 0)
        lesson++;
    if (lesson == options->lesson_count) {
        if (is_given_now(grading, row))
            name_student(settling, "term.for-later", id, lesson_id);
        return;
    }
    struct student_list found;
    char *why = student_id_find(grading, id, &found);
    if (why && is_given_now(grading, row))
        add_mistake(settling, adjustments_locate(row, why));
    else if (why)
        notices_add(settling->notices, "term.not-applied", adjustments_locate(row, why));
    for (size_t i = 0; i < found.count; i++) {
        const char *column = take_row(&grading->arena, &found.items[i]->standings[lesson], row);
        if (column)
            add_mistake(settling, adjustments_locate(row, message("adjust.twice", "column", column,
                                                                  "id", found.items[i]->id,
                                                                  "lesson", lesson_id, NULL)));
    }
    free(found.items);
}

/* When work came in, as far as the download tells. */
struct arrival {
    const char *attempt; /* "" where the platform keeps only one */
    bool is_marked_late;
};

/* A student who hands in the same file again, perhaps beside another lesson's, is not late by it.
 */
static struct arrival first_arrival(const struct submission *submission, const struct input *file)
{
    struct arrival first = {.attempt = "", .is_marked_late = false};
    size_t copies = 0;
    for (size_t i = 0; i < submission->input_count; i++) {
        const struct input *input = submission->inputs[i];
        if (strcmp(input->hash.hex, file->hash.hex) != 0)
            continue;
        if (!copies || strcmp(input->attempt, first.attempt) < 0)
            first.attempt = input->attempt;
        first.is_marked_late = input->is_marked_late && (!copies || first.is_marked_late);
        copies++;
    }
    return first;
}

/* An answer is complete when its last file has come. */
static struct arrival find_arrival(const struct submission *submission, const struct job *job)
{
    struct arrival last = {.attempt = ""};
    for (size_t i = 0; i < (job ? job->file_count : submission->input_count); i++) {
        struct arrival one =
            first_arrival(submission, job ? job->files[i].input : submission->inputs[i]);
        if (strcmp(one.attempt, last.attempt) > 0)
            last.attempt = one.attempt;
        last.is_marked_late |= one.is_marked_late;
    }
    if (submission->platform != PLATFORM_CANVAS || !job)
        last.is_marked_late = submission->late;
    return last;
}

/* Blackboard names an attempt as 2031-03-04-21-07-55. */
static bool read_attempt(const char *attempt, const char *zone, time_t *moment)
{
    char *iso = xstrdup(attempt);
    bool is_time = strlen(iso) == strlen("2031-03-04-21-07-55");
    if (is_time) {
        iso[strlen("2031-03-04")] = 'T';
        iso[strlen("2031-03-04T21")] = iso[strlen("2031-03-04T21:07")] = ':';
    }
    is_time = is_time && moment_read_handed_in(iso, zone, moment);
    free(iso);
    return is_time;
}

static bool read_arrival(const struct submission *submission, struct arrival arrival,
                         const char *zone, time_t *moment)
{
    if (submission->handed_in)
        return moment_read_handed_in(submission->handed_in, zone, moment);
    return read_attempt(arrival.attempt, zone, moment);
}

static bool has_attempt_before(const struct submission *submission, time_t due, const char *zone)
{
    for (size_t i = 0; i < submission->input_count; i++) {
        time_t moment = 0;
        if (read_attempt(submission->inputs[i]->attempt, zone, &moment) && moment <= due)
            return true;
    }
    return false;
}

/* An extension never brings the date forward: the class's own may have been moved past it. */
static bool find_due(const struct lesson_rules *rules, const struct standing *standing, time_t *due)
{
    time_t extended = 0;
    bool has_due = rules->due && moment_read_due(rules->due, rules->zone, due);
    if (!standing->extension || !moment_read_due(standing->extension, rules->zone, &extended))
        return has_due;
    *due = has_due && *due > extended ? *due : extended;
    return true;
}

/* Says whether the time of handing in was compared with a due date. */
static bool settle_lateness(struct settling *settling, const struct student *student, size_t lesson,
                            const struct lesson_rules *rules)
{
    const struct submission *submission = student->submission;
    const struct answer *answer = &submission->answers[lesson];
    const char *id = settling->grading->options->lessons[lesson]->id;
    struct standing *standing = &student->standings[lesson];
    struct arrival arrival = find_arrival(submission, answer->job);
    time_t due = 0, moment = 0;
    if (!find_due(rules, standing, &due) ||
        !read_arrival(submission, arrival, rules->zone, &moment)) {
        standing->is_late = arrival.is_marked_late && !standing->extension;
        standing->days_late = standing->is_late ? submission->days_late : 0;
        if (arrival.is_marked_late && standing->extension)
            name_student(settling, "term.mark-lifted", student->id, id);
        else if (rules->due && answer->job)
            name_student(settling, "term.no-time", student->id, id);
        return false;
    }
    standing->days_late = moment_days_late(moment, due, rules->zone);
    standing->is_late = standing->days_late > 0;
    standing->handed_in = moment_print(moment, rules->zone);
    standing->due = moment_print(due, rules->zone);
    if (standing->is_late && answer->job && rules->penalty.percent > 0 && !standing->has_points &&
        has_attempt_before(submission, due, rules->zone))
        name_student(settling, "term.late-again", student->id, id);
    return true;
}

static void settle_penalty(struct settling *settling, const struct student *student, size_t lesson,
                           struct penalty penalty)
{
    struct standing *standing = &student->standings[lesson];
    if (!standing->is_late || standing->has_points || !student->submission->answers[lesson].job)
        return;
    standing->penalty_percent =
        fmin(100, penalty.percent * (penalty.is_daily ? standing->days_late : 1));
    if (penalty.is_daily && penalty.percent > 0 && !standing->days_late &&
        !settling->mistakes.length)
        add_mistake(settling, message("term.no-days", "id", student->id, NULL));
}

static bool is_adjusted(const struct standing *standing)
{
    return standing->has_points || standing->has_change || standing->extension;
}

/* A row is for the student whom it names, though the instructor may have meant the team. */
static void name_teammates(struct settling *settling, const struct student *student, size_t lesson)
{
    const struct grading *grading = settling->grading;
    for (size_t i = 0; is_adjusted(&student->standings[lesson]) && i < grading->student_count;
         i++) {
        const struct student *mate = &grading->students[i];
        if (mate->submission == student->submission && !is_adjusted(&mate->standings[lesson]))
            notices_add(settling->notices, "term.teammates",
                        message("term.teammate", "id", mate->id, "other", student->id, "team",
                                student->submission->key, NULL));
    }
}

static void name_rules(struct settling *settling, const char *id, const struct lesson_rules *rules)
{
    time_t due = 0;
    if (rules->due && moment_read_due(rules->due, rules->zone, &due))
        notices_add(settling->notices, "term.rules",
                    message("term.rule-due", "lesson", id, "due",
                            moment_print(due, rules->zone).iso, NULL));
    if (rules->penalty.percent > 0)
        notices_add(settling->notices, "term.rules",
                    message(rules->penalty.is_daily ? "term.rule-daily" : "term.rule-once",
                            "lesson", id, "percent", POINTS(rules->penalty.percent), NULL));
}

static void settle_lesson(struct settling *settling, size_t lesson, const cJSON *term)
{
    const struct grading *grading = settling->grading;
    const struct lesson *graded = grading->options->lessons[lesson];
    struct lesson_rules rules = term_rules(term, graded);
    size_t timed = 0, late = 0;
    name_rules(settling, graded->id, &rules);
    for (size_t i = 0; i < grading->student_count; i++)
        timed += settle_lateness(settling, &grading->students[i], lesson, &rules);
    if (rules.due && !timed && grading->student_count && !settling->mistakes.length)
        add_mistake(settling, message("term.no-times", "path", grading->options->path, NULL));
    for (size_t i = 0; i < grading->student_count; i++) {
        settle_penalty(settling, &grading->students[i], lesson, rules.penalty);
        name_teammates(settling, &grading->students[i], lesson);
        late += grading->students[i].standings[lesson].is_late;
    }
    if (rules.penalty.percent > 0 && !rules.due && !late)
        notices_add(settling->notices, "term.nothing-late", xstrdup(graded->id));
}

char *standing_settle(struct grading *grading, struct notices *notices, bool remembers)
{
    struct settling settling = {.grading = grading, .notices = notices};
    size_t lesson_count = grading->options->lesson_count;
    char *error = NULL;
    cJSON *term = term_load(grading, notices, &error);
    const cJSON *row = NULL;
    if (!term)
        return error;
    for (size_t i = 0; i < grading->student_count; i++)
        grading->students[i].standings =
            arena_alloc(&grading->arena, lesson_count, sizeof(struct standing));
    cJSON_ArrayForEach (row, json_get(term, "adjustments"))
        apply_row(&settling, row);
    for (size_t i = 0; i < lesson_count; i++)
        settle_lesson(&settling, i, term);
    if (settling.mistakes.length)
        error = text_take(&settling.mistakes);
    else if (remembers)
        error = term_save(grading, term);
    cJSON_Delete(term);
    return error;
}

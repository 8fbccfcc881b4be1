/* The JSON has one student or file to a line and no times, so two runs can be compared by diff. */
#include "src/grade/grades.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/temporary.h"
#include "checker/base/utf8.h"
#include "src/grade/feedback.h"
#include "src/grade/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const platform_names[] = {[PLATFORM_FOLDER] = "folder",
                                             [PLATFORM_CANVAS] = "canvas",
                                             [PLATFORM_MOODLE] = "moodle",
                                             [PLATFORM_BLACKBOARD] = "blackboard",
                                             [PLATFORM_GRADESCOPE] = "gradescope"};

static void print_value(FILE *file, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    if (!text)
        alloc_fail();
    fputs(text, file);
    free(text);
}

/* Deletes `item`. */
static void print_item(FILE *file, size_t *count, cJSON *item)
{
    fputs((*count)++ ? ",\n    " : "\n    ", file);
    print_value(file, item);
    cJSON_Delete(item);
}

/* A spreadsheet runs what starts as a formula does, even in quotes, unless an apostrophe leads. */
static void add_text_cell(struct text *csv, const char *text)
{
    char *shown = utf8_for_terminal(text, strlen(text));
    char first = shown[strspn(shown, " \n")];
    text_add(csv, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (const char *at = shown; *at; at++)
        text_addf(csv, *at == '"' ? "\"%c" : "%c", *at == '\n' ? ' ' : *at);
    text_add(csv, "\",");
    free(shown);
}

char *grades_open(struct grades *grades, const struct grading *grading)
{
    /* A name of its own, as a cluster's file system may have no locks to make shards take turns. */
    *grades = (struct grades){.grading = grading};
    int descriptor = temporary_open_beside(grading->work, &grades->draft);
    grades->json = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!grades->json) {
        char *error = store_cannot_write(grades->draft);
        free(grades->draft);
        return error;
    }
    const cJSON *member = NULL;
    fputs("{\n", grades->json);
    cJSON_ArrayForEach (member, grading->record) {
        fprintf(grades->json, "  \"%s\": ", member->string);
        print_value(grades->json, member);
        fputs(",\n", grades->json);
    }
    fputs("  \"students\": [", grades->json);
    text_add(&grades->csv, "id,name,platform_id,points,max_points,review,late");
    for (size_t i = 0; i < grading->options->lesson_count; i++) {
        const char *id = grading->options->lessons[i]->id;
        text_addf(&grades->csv, ",%s,%s verdict", id, id);
    }
    text_add(&grades->csv, "\r\n");
    return NULL;
}

/* Without the noise of binary fractions, which would show 3 - 0.3 - 0.1 as 2.6000000000000001. */
static cJSON *create_points(double points)
{
    return cJSON_CreateNumber(round(points * 1e9) / 1e9 + 0.0);
}

static void add_parts(cJSON *json, double raw_points, double penalty, double adjustment)
{
    cJSON_AddItemToObject(json, "raw_points", create_points(raw_points));
    cJSON_AddItemToObject(json, "penalty", create_points(penalty));
    cJSON_AddItemToObject(json, "adjustment", create_points(adjustment));
}

static void add_standing(cJSON *json, const struct standing *standing)
{
    cJSON_AddBoolToObject(json, "late", standing->is_late);
    if (standing->days_late)
        json_add_integer(json, "days_late", standing->days_late);
    if (*standing->due.iso) {
        json_add_text(json, "handed_in", standing->handed_in.iso);
        json_add_text(json, "due", standing->due.iso);
    }
    if (standing->extension)
        json_add_text(json, "extension", standing->extension);
    if (standing->has_points)
        cJSON_AddBoolToObject(json, "by_hand", true);
    if (standing->comment)
        json_add_text(json, "comment", standing->comment);
}

static void add_points(cJSON *json, bool under_review, double points, double max_points)
{
    cJSON_AddItemToObject(json, "points",
                          under_review ? cJSON_CreateNull() : create_points(points));
    cJSON_AddNumberToObject(json, "max_points", max_points);
    if (under_review)
        cJSON_AddItemToObject(json, "points_so_far", create_points(points));
}

/* The report's array of that name, without the members that only pictures need. */
static void move_array(cJSON *json, cJSON *report, const char *name)
{
    static const char *const unwanted[] = {"facts", "evidence", "output", "first_launch",
                                           "launch_count"};
    cJSON *array = cJSON_DetachItemFromObjectCaseSensitive(report, name);
    cJSON *item = NULL;
    cJSON_ArrayForEach (item, array) {
        for (size_t i = 0; i < COUNT(unwanted); i++)
            cJSON_DeleteItemFromObjectCaseSensitive(item, unwanted[i]);
    }
    cJSON_AddItemToObject(json, name, array);
}

static void add_answer_files(cJSON *json, const struct answer *answer)
{
    cJSON *files = cJSON_AddArrayToObject(json, "files");
    for (const struct staged_file *part = answer->parts; part < answer->parts + answer->part_count;
         part++) {
        cJSON *file = cJSON_CreateObject();
        json_add_text(file, "name", part->name);
        if (part->input) {
            json_add_text(file, "path", part->input->path);
            json_add_text(file, "sha256", part->input->hash.hex);
        }
        cJSON_AddItemToArray(files, file);
    }
}

static void describe_score(cJSON *json, const struct score *score)
{
    json_add_text(json, "verdict", score_verdict(score));
    add_points(json, score->review != NULL, score->points, score->max_points);
    add_parts(json, score->raw_points, score->penalty, score->adjustment);
    add_standing(json, score->standing);
    if (score->review)
        json_add_text(json, "review", score->review);
    if (score->answer->job) {
        json_add_text(json, "file", score->answer->input->path);
        json_add_text(json, "sha256", score->answer->input->hash.hex);
        if (score->lesson->handout.folder)
            add_answer_files(json, score->answer);
    }
    cJSON *report = report_to_json(&score->report);
    move_array(json, report, "backends");
    move_array(json, report, "cases");
    move_array(json, report, "findings");
    cJSON_Delete(report);
}

static cJSON *describe_student(const struct scorecard *card)
{
    const struct student *student = card->student;
    char *feedback = xasprintf(FEEDBACK_TEXT_PATH, student->file_stem);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "id", student->id);
    json_add_text(json, "name", student->name);
    json_add_text(json, "platform", platform_names[student->submission->platform]);
    json_add_text(json, "platform_id", student->key);
    cJSON_AddBoolToObject(json, "late", card->is_late);
    add_points(json, card->under_review, card->points, card->max_points);
    add_parts(json, card->raw_points, card->penalty, card->adjustment);
    cJSON_AddBoolToObject(json, "review", card->under_review);
    json_add_text(json, "feedback", feedback);
    cJSON *lessons = cJSON_AddObjectToObject(json, "lessons");
    for (const struct score *score = card->scores; score < card->scores + card->count; score++)
        describe_score(cJSON_AddObjectToObject(lessons, score->lesson->id), score);
    free(feedback);
    return json;
}

void grades_add(struct grades *grades, const struct scorecard *card)
{
    const struct student *student = card->student;
    struct text *csv = &grades->csv;
    print_item(grades->json, &grades->count, describe_student(card));
    add_text_cell(csv, student->id);
    add_text_cell(csv, student->name);
    add_text_cell(csv, student->key);
    text_addf(csv, "%s,%s,%s,%s", card->under_review ? "" : POINTS(card->points),
              POINTS(card->max_points), card->under_review ? "yes" : "no",
              card->is_late ? "yes" : "no");
    for (const struct score *score = card->scores; score < card->scores + card->count; score++)
        text_addf(csv, ",%s,%s", score->review ? "" : POINTS(score->points), score_verdict(score));
    text_add(csv, "\r\n");
}

static cJSON *describe_input(const struct input *input)
{
    const char *status = input->fate == FATE_AMBIGUOUS ? "ambiguous" : "ignored";
    char *reason = score_explain_input(input);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "path", input->path);
    json_add_text(json, "status", input->fate == FATE_GRADED ? "graded" : status);
    json_add_text(json, "code", strchr(input->reason, '.') + 1);
    json_add_text(json, "reason", reason);
    if (*input->hash.hex)
        json_add_text(json, "sha256", input->hash.hex);
    free(reason);
    return json;
}

static void print_lists(FILE *file, const struct grading *grading, const cJSON *similar)
{
    const struct input *end = grading->inputs + grading->input_count;
    size_t unmatched = 0, files = 0, shards = 0, groups = 0;
    const cJSON *group = NULL;
    fputs("\n  ],\n  \"similar\": [", file);
    cJSON_ArrayForEach (group, similar)
        print_item(file, &groups, cJSON_Duplicate(group, true));
    fputs("\n  ],\n  \"unmatched\": [", file);
    for (const struct input *input = grading->inputs; input < end; input++) {
        if (input->type != INPUT_FOLDER && input->fate != FATE_GRADED &&
            input->fate != FATE_SET_ASIDE)
            print_item(file, &unmatched, cJSON_CreateString(input->path));
    }
    fputs("\n  ],\n  \"files\": [", file);
    for (const struct input *input = grading->inputs; input < end; input++) {
        if (input->type != INPUT_FOLDER)
            print_item(file, &files, describe_input(input));
    }
    fputs("\n  ],\n  \"missing_shards\": [", file);
    for (unsigned shard = 1; shard <= grading->shard_count; shard++) {
        if (grading->shard_missing[shard])
            fprintf(file, shards++ ? ", %u" : "%u", shard);
    }
    fputs("]\n}\n", file);
}

char *grades_close(struct grades *grades, const cJSON *similar, struct outputs *outputs)
{
    const char *out = grades->grading->options->out;
    char *path = path_join(out, "grades.json");
    print_lists(grades->json, grades->grading, similar);
    bool written =
        fflush(grades->json) == 0 && !ferror(grades->json) && fsync(fileno(grades->json)) == 0;
    written = fclose(grades->json) == 0 && written;
    char *error =
        written ? outputs_take(outputs, "grades.json", grades->draft) : store_cannot_write(path);
    if (!written)
        remove(grades->draft);
    if (!error)
        error = outputs_write(outputs, "grades.csv", grades->csv.data, grades->csv.length);
    text_done(&grades->csv);
    free(grades->draft);
    free(path);
    return error;
}

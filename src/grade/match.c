/* Puts each student's answer to each lesson together from the files that were handed in. An answer
 * file of a handout that is missing is judged as the starter has it. */
#include "src/grade/match.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/table.h"
#include "checker/toolchain/build.h"
#include "src/course/handout.h"
#include "src/grade/choice.h"
#include "src/grade/handout_names.h"
#include "src/grade/includes.h"
#include "src/grade/names.h"
#include "src/grade/other_work.h"

#include <stdlib.h>
#include <string.h>

/* The files that one lesson asks for. */
struct wanted_list {
    struct wanted *items;
    size_t count;
};

struct matcher {
    struct grading *grading;
    struct table jobs;          /* from a key to the job's number, from 1 */
    struct wanted_list *wanted; /* by lesson */
    struct submission *submission;
};

/* The answer is judged under the lesson's names, so that its own change nothing. */
static void give_job(struct matcher *matcher, size_t lesson, struct answer *answer)
{
    struct grading *grading = matcher->grading;
    struct job job = {.lesson = grading->options->lessons[lesson]};
    struct includes found;
    includes_find(&found, grading, matcher->submission, job.lesson, answer->parts,
                  answer->part_count);
    for (size_t i = 0; i < found.count; i++) {
        if (found.files[i].input->fate == FATE_OPEN)
            input_decide(found.files[i].input, FATE_GRADED, "input.included", job.lesson->id);
    }
    struct hash key = grading->lesson_keys[lesson];
    includes_hash(&found, &key);
    uint64_t *number = table_slot(&matcher->jobs, table_key_of(&key, sizeof(key), 0));
    if (!*number) {
        job.key = hash_name(&key);
        job.files = arena_copy(&grading->arena, found.files, found.count, sizeof(*job.files));
        job.file_count = found.count;
        *APPEND(grading->jobs, grading->job_count) =
            arena_copy(&grading->arena, &job, 1, sizeof(job));
        *number = grading->job_count;
    }
    answer->job = grading->jobs[*number - 1];
    answer->unused_include = found.unused;
}

/* The last attempt with an archive that was not read whole, or NULL. */
static const char *find_unread_attempt(const struct submission *submission)
{
    const char *attempt = NULL;
    for (size_t i = 0; i < submission->input_count; i++) {
        const struct input *input = submission->inputs[i];
        if (input->fate == FATE_REFUSED && input->type == INPUT_ARCHIVE &&
            (!attempt || strcmp(input->attempt, attempt) > 0))
            attempt = input->attempt;
    }
    return attempt;
}

static void leave_to_a_person(const struct candidates *list, const struct lesson *lesson)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->fate != FATE_REFUSED)
            input_decide(list->items[i], FATE_AMBIGUOUS, "input.ambiguous", lesson->id);
    }
}

/* Fills one part of the answer, and its doubt if there is one about that file. */
static void choose_part(struct matcher *matcher, const struct wanted *wanted, struct answer *answer)
{
    struct candidates list = choice_narrow(matcher->grading, matcher->submission, wanted);
    bool is_ambiguous = list.count > 1 || list.is_shared;
    struct input *input = list.count && !is_ambiguous ? list.items[0] : NULL;
    if (is_ambiguous) {
        leave_to_a_person(&list, wanted->lesson);
        answer->doubt = "review.ambiguous";
    }
    free(list.items);
    answer->parts[answer->part_count++] = (struct staged_file){wanted->name, input};
    if (!input)
        return;
    if (!answer->input) {
        answer->input = input;
        answer->is_starter = answer->has_no_work = true;
    }
    bool is_starter = input_has_contents(input, &wanted->starter);
    answer->is_starter &= is_starter;
    answer->has_no_work =
        answer->has_no_work && input->fate != FATE_REFUSED &&
        (is_starter || other_work_is_blank(matcher->grading, input, wanted->starter_text));
    if (input->fate == FATE_REFUSED && !answer->doubt)
        answer->doubt = "review.refused";
}

/* Whether an archive that was not read may hold a file of the answer, or a later one. */
static bool may_be_in_unread_archive(const struct submission *submission,
                                     const struct answer *answer)
{
    const char *unread = find_unread_attempt(submission);
    for (size_t i = 0; unread && i < answer->part_count; i++) {
        const struct input *input = answer->parts[i].input;
        if (!input || answer->has_no_work || strcmp(unread, input->attempt) > 0)
            return true;
    }
    return false;
}

static void decide_part(const struct answer *answer, struct input *input, const char *id)
{
    if (!answer->doubt)
        input_decide(input, FATE_GRADED, *input->attempt ? "input.last-attempt" : "input.answer",
                     id);
    else if (answer->part_count > 1)
        input_decide(input, FATE_SET_ASIDE, "input.part-in-doubt", id);
    else
        input_decide(input, FATE_SET_ASIDE,
                     answer->has_no_work ? "input.starter" : "input.earlier-attempt", NULL);
}

static struct answer choose(struct matcher *matcher, size_t lesson)
{
    const struct wanted_list *wanted = &matcher->wanted[lesson];
    struct answer answer = {
        .parts = arena_alloc(&matcher->grading->arena, wanted->count, sizeof *answer.parts)};
    for (size_t i = 0; i < wanted->count; i++)
        choose_part(matcher, &wanted->items[i], &answer);
    if (!answer.doubt && may_be_in_unread_archive(matcher->submission, &answer))
        answer.doubt = "review.refused";
    for (size_t i = 0; i < answer.part_count; i++) {
        struct input *input = answer.parts[i].input;
        if (input && input->fate != FATE_REFUSED)
            decide_part(&answer, input, matcher->grading->options->lessons[lesson]->id);
    }
    if (answer.input && !answer.doubt)
        give_job(matcher, lesson, &answer);
    return answer;
}

/* A repository holds the staff's files and what a build made. Neither can be the answer, so it does
 * not matter if one of them could not be read. */
static void set_aside_rest_of_handout(const struct course *course, const struct lesson *lesson,
                                      struct input *input)
{
    bool is_open = input->fate == FATE_OPEN || input->fate == FATE_REFUSED;
    if (!lesson->handout.folder || !is_open || input->type != INPUT_FILE)
        return;
    struct words fitting = handout_names_fitting(course, lesson, input->name);
    if (fitting.count && !words_has(lesson->handout.answers, fitting.items[0])) {
        char *path = path_join(lesson->handout.folder, fitting.items[0]);
        struct hash_name original;
        bool differs = *input->hash.hex && hash_of_file(path, &original) &&
                       !input_has_contents(input, &original);
        input_decide(input, FATE_SET_ASIDE,
                     differs ? "input.staff-file-changed" : "input.staff-file", lesson->id);
        free(path);
    } else if (!fitting.count && name_is_build_product(input->name)) {
        input_decide(input, FATE_SET_ASIDE, "input.clutter", NULL);
    }
    words_done(&fitting);
}

static void explain_leftover(const struct course *course, struct input *input)
{
    const struct lesson *lesson = handout_names_lesson(course, input->name);
    if (lesson)
        input_decide(input, FATE_UNMATCHED, "input.other-lesson", lesson->id);
    else
        input_decide(input, FATE_UNMATCHED,
                     name_is_answer(input->name) ? "input.no-lesson" : "input.no-source", NULL);
}

static struct wanted_list list_wanted(struct grading *grading, const struct lesson *lesson)
{
    struct wanted_list list = {0};
    struct source_map starters = handout_answer_files(lesson, lesson->starter_path);
    for (size_t i = 0; i < starters.count; i++) {
        size_t length = 0;
        char *bytes = file_read(starters.items[i].path, BUILD_SOURCE_LIMIT, &length);
        *APPEND(list.items, list.count) =
            (struct wanted){.lesson = lesson,
                            .name = arena_strdup(&grading->arena, starters.items[i].name),
                            .is_main = i == 0,
                            .starter = bytes ? hash_of(bytes, length) : (struct hash_name){""},
                            .starter_text = bytes ? bytes : xstrdup("")};
    }
    source_map_done(&starters);
    return list;
}

static void match_submission(struct matcher *matcher, struct submission *submission)
{
    struct grading *grading = matcher->grading;
    const struct grade_options *options = grading->options;
    matcher->submission = submission;
    submission->answers =
        arena_alloc(&grading->arena, options->lesson_count, sizeof(struct answer));
    for (size_t i = 0; i < options->lesson_count; i++)
        submission->answers[i] = choose(matcher, i);
    for (size_t i = 0; i < submission->input_count; i++) {
        struct input *input = submission->inputs[i];
        for (size_t lesson = 0; lesson < options->lesson_count; lesson++)
            set_aside_rest_of_handout(options->course, options->lessons[lesson], input);
        if (input->fate == FATE_OPEN)
            explain_leftover(options->course, input);
    }
    for (size_t i = 0; i < options->lesson_count; i++)
        other_work_find(grading, submission, options->lessons[i],
                        &matcher->wanted[i].items->starter, &submission->answers[i]);
}

void match_answers(struct grading *grading)
{
    const struct grade_options *options = grading->options;
    struct matcher matcher = {.grading = grading,
                              .wanted = xcalloc(options->lesson_count, sizeof *matcher.wanted)};
    for (size_t i = 0; i < options->lesson_count; i++)
        matcher.wanted[i] = list_wanted(grading, options->lessons[i]);
    for (size_t i = 0; i < grading->submission_count; i++)
        match_submission(&matcher, grading->submissions[i]);
    table_done(&matcher.jobs);
    for (size_t i = 0; i < options->lesson_count; i++) {
        for (size_t j = 0; j < matcher.wanted[i].count; j++)
            free(matcher.wanted[i].items[j].starter_text);
        free(matcher.wanted[i].items);
    }
    free(matcher.wanted);
}

/* Turns a lesson's JSON into a struct lesson. Its cases are the judge's to parse. */
#include "src/course/lesson.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/nearest.h"
#include "checker/reader/reader.h"
#include "src/course/handout.h"
#include "src/course/secret.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_QUESTIONS = 32, MOST_MINUTES = 600 };

static const char *path_in(struct lesson *lesson, const char *folder, const char *subfolder,
                           const char *name, const char *suffix)
{
    char *path = xasprintf("%s/%s%s%s", folder, subfolder, name, suffix);
    const char *kept = arena_strdup(&lesson->arena, path);
    free(path);
    return kept;
}

static const char *kernel_file(struct lesson *lesson, const char *name)
{
    return path_in(lesson, lesson->kernels_path, "", name, "");
}

static const char *if_exists(const char *path)
{
    return file_exists(path) ? path : NULL;
}

static void demand_file(struct reader *reader, const cJSON *node, const char *path, const char *key)
{
    if (!file_exists(path))
        reader_report(reader, SEVERITY_ERROR, node, message(key, "file", path, NULL));
}

static const struct demo *read_demo(struct reader *reader, struct lesson *lesson, const cJSON *node)
{
    if (!reader_object(reader, node, (const char *const[]){"source", "case", NULL}))
        return NULL;
    struct demo *demo = arena_alloc(reader->arena, 1, sizeof *demo);
    const cJSON *source = reader_field(reader, node, "source", REQUIRED);
    const char *name = reader_string(reader, source);
    demo->source_path = kernel_file(lesson, name);
    if (reader_is_plain_name(name))
        demand_file(reader, source, demo->source_path, "course.no-demo");
    else if (cJSON_IsString(source))
        reader_report(reader, SEVERITY_ERROR, source,
                      message("course.bad-name", "name", name, NULL));

    const cJSON *only_case = reader_field(reader, node, "case", REQUIRED);
    demo->cases = only_case ? case_set_parse_one(reader, only_case) : NULL;
    if (demo->cases && case_set_needs_reference(demo->cases))
        reader_report(reader, SEVERITY_ERROR, only_case, message("course.demo-reference", NULL));
    return demo;
}

char *lesson_explain_kind(const char *name, enum finding_kind *kind)
{
    if (finding_kind_from_name(name, kind))
        return NULL;
    struct nearest nearest = {.typed = name};
    for (int known = 0; known < FINDING_KIND_COUNT; known++)
        nearest_offer(&nearest, finding_kind_name((enum finding_kind)known));
    return message(nearest.best ? "course.mistyped-kind" : "course.unknown-kind", "name", name,
                   "nearest", nearest.best, NULL);
}

static bool read_kind(struct reader *reader, const cJSON *node, const char *name,
                      enum finding_kind *kind)
{
    char *fault = lesson_explain_kind(name, kind);
    if (fault)
        reader_report(reader, SEVERITY_WARNING, node, fault);
    return !fault;
}

static void read_card(struct reader *reader, struct lesson *lesson, const cJSON *node,
                      struct card *card)
{
    if (!reader_object(reader, node,
                       (const char *const[]){"title", "text", "demo", "teaches", NULL}))
        return;
    card->title = reader_string(reader, reader_field(reader, node, "title", OPTIONAL));
    card->text = reader_prose(reader, reader_field(reader, node, "text", REQUIRED));
    card->demo = read_demo(reader, lesson, reader_field(reader, node, "demo", OPTIONAL));

    const cJSON *kinds = reader_list(reader, reader_field(reader, node, "teaches", OPTIONAL));
    const cJSON *item;
    cJSON_ArrayForEach (item, kinds) {
        enum finding_kind kind;
        if (read_kind(reader, item, reader_string(reader, item), &kind))
            card->teaches |= 1U << kind;
    }
}

static void read_cards(struct reader *reader, struct lesson *lesson)
{
    const cJSON *list = reader_list(reader, reader_field(reader, reader->root, "cards", OPTIONAL));
    lesson->cards =
        arena_alloc(reader->arena, (size_t)cJSON_GetArraySize(list), sizeof *lesson->cards);
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        read_card(reader, lesson, item, &lesson->cards[lesson->card_count++]);
}

static void read_question(struct reader *reader, const cJSON *node, struct question *question)
{
    if (!reader_object(reader, node,
                       (const char *const[]){"question", "choices", "answer", "why", NULL}))
        return;
    question->text = reader_prose(reader, reader_field(reader, node, "question", REQUIRED));
    question->why = reader_prose(reader, reader_field(reader, node, "why", OPTIONAL));
    const cJSON *choices = reader_field(reader, node, "choices", REQUIRED);
    const cJSON *answer = reader_field(reader, node, "answer", REQUIRED);
    question->choices = reader_prose_list(reader, choices, &question->choice_count);
    if (question->choice_count >= 2)
        question->answer = (unsigned)reader_whole(reader, answer, 0, question->choice_count - 1, 0);
    else if (cJSON_IsArray(choices))
        reader_report(reader, SEVERITY_ERROR, choices, message("course.few-choices", NULL));
}

static void read_quiz(struct reader *reader, struct lesson *lesson)
{
    const cJSON *list = reader_list(reader, reader_field(reader, reader->root, "quiz", OPTIONAL));
    size_t count = (size_t)cJSON_GetArraySize(list);
    if (count > MOST_QUESTIONS)
        reader_report(reader, SEVERITY_ERROR, list,
                      message("course.long-quiz", "limit", MESSAGE_NUMBER(MOST_QUESTIONS), NULL));
    lesson->quiz = arena_alloc(reader->arena, count, sizeof *lesson->quiz);
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        read_question(reader, item, &lesson->quiz[lesson->question_count++]);
}

static void read_advice(struct reader *reader, struct lesson *lesson, const cJSON *node)
{
    if (!reader_is_object(reader, node))
        return;
    const cJSON *item;
    cJSON_ArrayForEach (item, node) {
        enum finding_kind kind;
        if (read_kind(reader, item, item->string, &kind))
            lesson->advice[kind] = reader_prose(reader, item);
    }
}

static void read_exercise(struct reader *reader, struct lesson *lesson, const char *course_folder)
{
    const cJSON *node = reader_field(reader, reader->root, "exercise", REQUIRED);
    if (!reader_object(reader, node,
                       (const char *const[]){"task", "hints", "advice", "answer", "flags",
                                             "require", "cases", "timing", "deductions", "sources",
                                             "hidden_cases", NULL}))
        return;
    lesson->task = reader_prose(reader, reader_field(reader, node, "task", REQUIRED));
    lesson->hints = reader_prose_list(reader, reader_field(reader, node, "hints", OPTIONAL),
                                      &lesson->hint_count);
    read_advice(reader, lesson, reader_field(reader, node, "advice", OPTIONAL));
    handout_read(reader, lesson, course_folder, node);
    struct case_folders folders = {.course = course_folder,
                                   .data = kernel_file(lesson, "data"),
                                   .lacks_outputs = lesson->is_being_recorded};
    struct case_set *cases = case_set_parse(reader, node, &folders);
    char *trouble = cases ? secret_apply(lesson, cases) : NULL;
    if (trouble)
        reader_report(reader, SEVERITY_ERROR, node, trouble);
    lesson->cases = cases;

    if (!lesson->handout.folder)
        demand_file(reader, node, lesson->starter_path, "course.no-starter");
    if (lesson->cases && case_set_needs_reference(lesson->cases))
        demand_file(reader, node, kernel_file(lesson, "reference.c"), "course.no-reference");
    const cJSON *timing = json_get(node, "timing");
    if (lesson->cases && case_set_is_timed(lesson->cases))
        demand_file(reader, timing, kernel_file(lesson, JUDGE_NAIVE_FILE), "timing.no-file");
    if (lesson->cases && case_set_needs_baseline(lesson->cases))
        demand_file(reader, timing, kernel_file(lesson, JUDGE_BASELINE_FILE), "timing.no-file");
}

static void check_id(struct reader *reader, const char *id)
{
    const cJSON *node = reader_field(reader, reader->root, "id", OPTIONAL);
    const char *stated = reader_string(reader, node);
    if (!reader_is_plain_name(id))
        reader_report(reader, SEVERITY_ERROR, node, message("course.bad-name", "name", id, NULL));
    else if (cJSON_IsString(node) && strcmp(stated, id) != 0)
        reader_report(reader, SEVERITY_ERROR, node,
                      message("course.other-id", "stated", stated, "id", id, NULL));
}

static void read_lesson(struct reader *reader, struct lesson *lesson, const char *course_folder)
{
    const cJSON *root = reader->root;
    reader_object(reader, root,
                  (const char *const[]){"$schema", "format", "id", "title", "minutes", "cards",
                                        "quiz", "summary", "exercise", NULL});
    check_id(reader, lesson->id);
    lesson->title = reader_string(reader, reader_field(reader, root, "title", REQUIRED));
    if (!*lesson->title)
        lesson->title = lesson->id;
    lesson->minutes = (unsigned)reader_whole(
        reader, reader_field(reader, root, "minutes", OPTIONAL), 0, MOST_MINUTES, 0);
    read_cards(reader, lesson);
    read_quiz(reader, lesson);
    lesson->summary = reader_prose(reader, reader_field(reader, root, "summary", OPTIONAL));
    read_exercise(reader, lesson, course_folder);
}

static struct lesson *load(const char *course_folder, const char *id, bool to_record,
                           struct problem_list *problems)
{
    struct lesson *lesson = xcalloc(1, sizeof *lesson);
    lesson->is_being_recorded = to_record;
    lesson->id = arena_strdup(&lesson->arena, id);
    lesson->path = path_in(lesson, course_folder, "lessons/", id, ".json");
    lesson->starter_path = path_in(lesson, course_folder, "exercises/", id, ".cu");
    lesson->kernels_path = path_in(lesson, course_folder, "kernels/", id, "");
    lesson->solution_path = if_exists(kernel_file(lesson, "solution.cu"));
    lesson->reference_path = if_exists(kernel_file(lesson, "reference.c"));

    struct reader reader = {.path = lesson->path, .arena = &lesson->arena, .problems = problems};
    if (reader_open(&reader))
        read_lesson(&reader, lesson, course_folder);
    reader_done(&reader);
    if (!reader.errors)
        return lesson;
    lesson_free(lesson);
    return NULL;
}

struct lesson *lesson_load(const char *course_folder, const char *id, struct problem_list *problems)
{
    return load(course_folder, id, false, problems);
}

struct lesson *lesson_load_to_record(const char *course_folder, const char *id,
                                     struct problem_list *problems)
{
    return load(course_folder, id, true, problems);
}

void lesson_free(struct lesson *lesson)
{
    if (lesson)
        arena_done(&lesson->arena);
    free(lesson);
}

struct judge_request lesson_request(const struct lesson *lesson, const char *source_path,
                                    enum backend backend)
{
    return (struct judge_request){.source_path = source_path,
                                  .flags = lesson->flags,
                                  .handout = lesson->handout,
                                  .cases = lesson->cases,
                                  .reference_path = lesson->reference_path,
                                  .solution_path = lesson->solution_path,
                                  .backend = backend};
}

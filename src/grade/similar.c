/* Compares all the files of each answer, lesson by lesson. A team's answer counts once. */
#include "src/grade/similar.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/scratch.h"
#include "src/course/handout.h"
#include "src/grade/copies.h"
#include "src/grade/page.h"
#include "src/grade/similar_page.h"
#include "src/grade/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_IN_NOTICE = 8, FEWEST_USERS_OF_LIBRARY = 3 };

/* Who handed in one answer. */
struct authors {
    struct words ids;
    const struct job *job;
    uint64_t team;
};

struct comparison {
    const struct grading *grading;
    const struct lesson *lesson;
    struct authors *authors;
    size_t count;
    struct statement_list starter;
};

/* Of the starter or the solution. `main_path` may be NULL. */
static struct statement_list read_staff_files(const struct lesson *lesson, const char *main_path)
{
    struct statement_list list = {0};
    if (!main_path)
        return list;
    struct source_map files = handout_answer_files(lesson, main_path);
    for (size_t i = 0; i < files.count; i++) {
        size_t length = 0;
        char *bytes = scratch_read("", files.items[i].path, &length);
        char *text = bytes ? utf8_from_file(bytes, length, &length) : NULL;
        if (text)
            statements_add(&list, text);
        free(text);
        free(bytes);
    }
    source_map_done(&files);
    return list;
}

static uint64_t key_of_contents(const struct staged_file *file)
{
    return table_key_of(&file->input->hash, sizeof(file->input->hash), 0);
}

static bool is_asked_for(const struct source_map *asked, const char *name)
{
    for (size_t i = 0; i < asked->count; i++) {
        if (strcmp(asked->items[i].name, name) == 0)
            return true;
    }
    return false;
}

/* From the contents of each header that students added to the number of distinct answers with it.
 */
static struct table count_header_users(const struct comparison *comparison)
{
    const struct lesson *lesson = comparison->lesson;
    struct source_map asked = handout_answer_files(lesson, lesson->starter_path);
    struct table users = {0}, seen = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        const struct job *job = comparison->authors[i].job;
        if ((*table_slot(&seen, table_key_of(&job->key, sizeof(job->key), 0)))++)
            continue;
        for (size_t j = 0; j < job->file_count; j++) {
            if (!is_asked_for(&asked, job->files[j].name))
                ++*table_slot(&users, key_of_contents(&job->files[j]));
        }
    }
    table_done(&seen);
    source_map_done(&asked);
    return users;
}

/* A header that several answers include unchanged is a library, such as NVIDIA's helper_cuda.h.
 * It would outweigh their own code. */
static struct statement_list read_answer(const struct grading *grading, const struct job *job,
                                         const struct table *header_users)
{
    struct statement_list list = {0};
    for (size_t i = 0; i < job->file_count; i++) {
        if (table_get(header_users, key_of_contents(&job->files[i])) >= FEWEST_USERS_OF_LIBRARY)
            continue;
        char *text = store_text(grading, job->files[i].input);
        statements_add(&list, text);
        free(text);
    }
    table_done(&list.forms);
    return list;
}

/* Older Moodles give each member of a team a copy of its files. */
static uint64_t team_of(const struct submission *submission)
{
    return submission->team ? table_key_of(submission->team, strlen(submission->team), 0)
                            : (uintptr_t)submission;
}

static void list_authors(struct comparison *comparison, size_t lesson)
{
    const struct grading *grading = comparison->grading;
    struct table numbers = {0};
    comparison->authors = xcalloc(grading->student_count + 1, sizeof(struct authors));
    for (size_t i = 0; i < grading->student_count; i++) {
        const struct student *student = &grading->students[i];
        const struct job *job = student->submission->answers[lesson].job;
        uint64_t team = team_of(student->submission);
        if (!job)
            continue;
        uint64_t *number = table_slot(&numbers, table_key_of(&job->key, sizeof(job->key), team));
        if (!*number) {
            comparison->authors[comparison->count++] = (struct authors){.job = job, .team = team};
            *number = comparison->count;
        }
        words_add(&comparison->authors[*number - 1].ids, student->id);
    }
    table_done(&numbers);
}

static struct copy_groups find_groups(const struct comparison *comparison)
{
    struct statement_list solution =
        read_staff_files(comparison->lesson, comparison->lesson->solution_path);
    struct table header_users = count_header_users(comparison);
    struct statement_list *answers = xcalloc(comparison->count + 1, sizeof(*answers));
    for (size_t i = 0; i < comparison->count; i++)
        answers[i] = read_answer(comparison->grading, comparison->authors[i].job, &header_users);
    table_done(&header_users);
    struct copy_groups groups =
        copies_find(answers, comparison->count, &comparison->starter, &solution);
    for (size_t i = 0; i < comparison->count; i++)
        statements_done(&answers[i]);
    free(answers);
    statements_done(&solution);
    return groups;
}

static bool is_one_team(const struct comparison *comparison, const struct copy_group *group)
{
    for (size_t i = 1; i < group->count; i++) {
        if (comparison->authors[group->answers[i]].team !=
            comparison->authors[group->answers[0]].team)
            return false;
    }
    return true;
}

static char *join_ids(const struct words *ids)
{
    struct text text = {0};
    for (size_t i = 0; i < ids->count && i < MOST_NAMES_IN_NOTICE; i++)
        text_addf(&text, i ? ", %s" : "%s", ids->items[i]);
    if (ids->count > MOST_NAMES_IN_NOTICE)
        text_addf(&text, ", +%zu", ids->count - MOST_NAMES_IN_NOTICE);
    return text_take(&text);
}

static char *make_page(const struct comparison *comparison, const struct copy_group *group,
                       const char *title)
{
    struct similar_column *columns = xcalloc(group->count, sizeof(*columns));
    for (size_t i = 0; i < group->count; i++) {
        const struct authors *authors = &comparison->authors[group->answers[i]];
        columns[i] = (struct similar_column){&authors->ids, authors->job};
    }
    char *html =
        similar_page(comparison->grading, title, columns, group->count, &comparison->starter);
    free(columns);
    return html;
}

static char *write_group(const struct comparison *comparison, const struct copy_group *group,
                         struct outputs *outputs, cJSON *json, struct text *links)
{
    struct words ids = {0};
    for (size_t i = 0; i < group->count; i++)
        words_add_all(&ids, words_list(&comparison->authors[group->answers[i]].ids));
    char *names = join_ids(&ids);
    char *title = message("similar.group", "lesson", comparison->lesson->id, "students", names,
                          "percent", MESSAGE_NUMBER(floor(group->score * 100)), NULL);
    char *path = xasprintf("similar/%s-%.8s.html", comparison->lesson->id,
                           hash_of(ids.items[0], strlen(ids.items[0])).hex);
    char *html = make_page(comparison, group, title);
    char *error = outputs_write(outputs, path, html, strlen(html));
    json_add_text(json, "lesson", comparison->lesson->id);
    cJSON_AddItemToObject(json, "students",
                          cJSON_CreateStringArray(words_list(&ids), (int)ids.count));
    cJSON_AddNumberToObject(json, "score", floor(group->score * 100) / 100);
    json_add_text(json, "page", path);
    page_add_link(links, path, title);
    notices_add(&outputs->notices, "similar.heading", title);
    free(html);
    free(path);
    free(names);
    words_done(&ids);
    return error;
}

char *similar_write(const struct grading *grading, struct outputs *outputs, cJSON *similar,
                    struct text *links)
{
    char *error = NULL;
    for (size_t i = 0; !error && i < grading->options->lesson_count; i++) {
        const struct lesson *lesson = grading->options->lessons[i];
        struct comparison comparison = {.grading = grading,
                                        .lesson = lesson,
                                        .starter = read_staff_files(lesson, lesson->starter_path)};
        list_authors(&comparison, i);
        struct copy_groups groups = find_groups(&comparison);
        for (size_t j = 0; !error && j < groups.count; j++) {
            if (is_one_team(&comparison, &groups.items[j]))
                continue;
            cJSON *json = cJSON_CreateObject();
            cJSON_AddItemToArray(similar, json);
            error = write_group(&comparison, &groups.items[j], outputs, json, links);
        }
        copies_done(&groups);
        for (size_t j = 0; j < comparison.count; j++)
            words_done(&comparison.authors[j].ids);
        free(comparison.authors);
        statements_done(&comparison.starter);
    }
    return error;
}

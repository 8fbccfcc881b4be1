/* The first part of a path below the wrapper or section says whose a file is: by a platform's id
 * where it has one, and never by a person's name alone. */
#include "src/grade/roster.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/table.h"
#include "checker/base/utf8.h"
#include "src/grade/layout.h"
#include "src/grade/names.h"
#include "src/grade/recode.h"
#include "src/grade/sections.h"
#include "src/grade/store.h"
#include "src/grade/submitters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_STEM = 120, STEM_HASH_DIGITS = 12 };

struct roster {
    struct grading *grading;
    struct words parents; /* the paths that students stand behind: the wrapper, and the sections */
    double usual_file_id; /* of Canvas */
    struct table known;   /* from a platform's id to the submission's number, from 1 */
    struct submitter_list submitters;
};

static const char *keep(struct roster *roster, struct slice slice)
{
    return arena_strndup(&roster->grading->arena, slice.start, slice.length);
}

static const char *keep_made(struct grading *grading, char *text)
{
    const char *kept = arena_strdup(&grading->arena, text);
    free(text);
    return kept;
}

static void file_under(struct roster *roster, struct input *input, const struct platform_name *name)
{
    struct grading *grading = roster->grading;
    /* Moodle's default team has no number. */
    struct slice key = name->key.length ? name->key : name->student;
    uint64_t identity = table_key_of(key.start, key.length, name->platform);
    /* Folders such as mina_2031_03_04 read as Canvas's names, and only the name tells them apart.
     */
    if (name->platform == PLATFORM_CANVAS)
        identity = table_key_of(name->student.start, name->student.length, identity);
    /* Two sections may each have a folder called "ana". */
    if (name->platform == PLATFORM_FOLDER && input && !grading->options->results)
        identity = table_key_of(input->path, (size_t)(name->student.start - input->path), identity);
    uint64_t *number = table_slot(&roster->known, identity);
    if (!*number) {
        struct submission *made = arena_alloc(&grading->arena, 1, sizeof(*made));
        *made = (struct submission){.platform = name->platform,
                                    .key = keep(roster, key),
                                    .name = keep(roster, name->student)};
        *APPEND(grading->submissions, grading->submission_count) = made;
        *number = grading->submission_count;
    }
    struct submission *submission = grading->submissions[*number - 1];
    submission->late |= name->late;
    if (!input || (input->type == INPUT_FOLDER && input->fate == FATE_OPEN))
        return;
    input->name = name->rest;
    input->is_marked_late = name->late;
    input->attempt = keep(roster, name->attempt);
    *APPEND(submission->inputs, submission->input_count) = input;
}

/* The length of --strip-prefix, where the first `length` bytes of `path` start with it; else 0. */
static size_t prefix_length(const struct roster *roster, const char *path, size_t length)
{
    const char *prefix = roster->grading->options->strip_prefix;
    size_t size = prefix ? strlen(prefix) : 0;
    return size && length > size && strncmp(path, prefix, size) == 0 ? size : 0;
}

/* A folder, or an archive without its extension, called after the student. */
static bool parse_folder(const struct roster *roster, const struct input *input, const char *path,
                         struct platform_name *name)
{
    size_t length = strcspn(path, "/");
    char *first = xstrndup(path, length);
    bool is_student = (path[length] || input->type != INPUT_FILE) && length && *first != '.';
    while (name_is_archive(first))
        *strrchr(first, '.') = '\0';
    size_t skipped = prefix_length(roster, path, strlen(first));
    *name = (struct platform_name){.key = {path + skipped, strlen(first) - skipped},
                                   .student = {path, 0},
                                   .attempt = {path, 0},
                                   .rest = path + length + (path[length] == '/')};
    free(first);
    return is_student;
}

static bool parse_owner(const struct roster *roster, const struct input *input, const char *path,
                        struct platform_name *name)
{
    /* Canvas's names have no word of their own, so lab_3_2031_mina would be one of them. */
    bool has_prefix = prefix_length(roster, path, strcspn(path, "/")) > 0;
    if (name_parse(path, roster->usual_file_id, name) &&
        !(name->platform == PLATFORM_CANVAS && has_prefix))
        return true;
    return parse_folder(roster, input, path, name);
}

/* The path from the student's part on. It is "" for a section itself, and outside the wrapper. */
static const char *path_from_student(const struct roster *roster, const struct input *input)
{
    const char *end = input->path + strlen(input->path), *path = NULL;
    for (size_t i = 0; i < roster->parents.count; i++) {
        const char *parent = roster->parents.items[i];
        size_t length = strlen(parent);
        if (length == (size_t)(end - input->path) + 1 &&
            strncmp(input->path, parent, length - 1) == 0)
            return end;
        if (strncmp(input->path, parent, length) == 0 && (!path || input->path + length > path))
            path = input->path + length;
    }
    return path ? path : end;
}

static double find_usual_file_id(const struct roster *roster)
{
    struct platform_name name;
    for (size_t i = 0; i < roster->grading->input_count; i++) {
        if (name_parse(path_from_student(roster, &roster->grading->inputs[i]), 0, &name) &&
            name.file_id)
            return name.file_id;
    }
    return 0;
}

static char *place_input(struct roster *roster, struct input *input)
{
    const char *path = path_from_student(roster, input);
    struct platform_name name;
    if (strcmp(path, GRADESCOPE_METADATA) == 0 && input->fate == FATE_OPEN) {
        input_decide(input, FATE_SET_ASIDE, "input.platform-record", NULL);
        return submitters_read(roster->grading, input, &roster->submitters);
    }
    if (parse_owner(roster, input, path, &name))
        file_under(roster, input, &name);
    else if (input->fate == FATE_OPEN)
        input_decide(input, FATE_UNMATCHED, "input.no-student", NULL);
    return NULL;
}

static char *place_inputs(struct roster *roster)
{
    struct grading *grading = roster->grading;
    const char *alone = "submission";
    struct platform_name only = {
        .key = {alone, strlen(alone)}, .student = {alone, 0}, .attempt = {alone, 0}};
    char *error = NULL;
    if (grading->options->results)
        file_under(roster, NULL, &only);
    for (size_t i = 0; !error && i < grading->input_count; i++) {
        struct input *input = &grading->inputs[i];
        only.rest = input->path;
        if (layout_counts(input) && grading->options->results)
            file_under(roster, input, &only);
        else if (layout_counts(input))
            error = place_input(roster, input);
    }
    return error;
}

/* Its first line is "Name: Mina Okafor (mokafor)", in any language. */
static bool read_receipt(struct roster *roster, struct submission *submission, struct input *input)
{
    char *text = store_text(roster->grading, input);
    text[strcspn(text, "\r\n")] = '\0';
    char *colon = strchr(text, ':'), *open = strrchr(text, '('), *close = strrchr(text, ')');
    bool found = false;
    if (colon && open > colon && close > open) {
        *open = '_';
        *close = '\0';
        found = path_has_suffix(submission->key, open);
    }
    if (found) {
        submission->key += strlen(submission->key) - strlen(open + 1);
        while (open > colon + 1 && open[-1] == ' ')
            open--;
        *open = '\0';
        submission->name =
            keep_made(roster->grading, recode_name(colon + 1 + strspn(colon + 1, " "), "CP1252"));
    }
    free(text);
    return found;
}

/* Blackboard's keys are TITLE_USERNAME, and either may hold "_". A receipt shows where the title
 * ends, and so does a key with only one "_". Gives the title with its "_", or NULL. */
static char *find_title(struct roster *roster, struct submission *submission)
{
    const char *both = submission->key, *first = strchr(both, '_');
    bool found = false;
    for (size_t i = 0; i < submission->input_count; i++) {
        struct input *input = submission->inputs[i];
        if (*input->name || input->fate != FATE_OPEN)
            continue;
        input_decide(input, FATE_SET_ASIDE, "input.platform-record", NULL);
        found = found || read_receipt(roster, submission, input);
    }
    if (!found && first && !strchr(first + 1, '_'))
        submission->key = first + 1;
    else if (!found && first)
        submission->title_and_username = both;
    return submission->key == both ? NULL : xstrndup(both, (size_t)(submission->key - both));
}

static void apply_titles(struct submission *submission, const struct words *titles)
{
    size_t longest = 0;
    for (size_t i = 0; i < titles->count; i++) {
        size_t length = strlen(titles->items[i]);
        if (length > longest && strncmp(submission->key, titles->items[i], length) == 0)
            longest = length;
    }
    submission->key += longest;
    if (longest)
        submission->title_and_username = NULL;
}

/* What several keys of unknown title start with. It shortens ids, but never chooses a row. */
static size_t shared_title_length(const struct grading *grading)
{
    const char *first = NULL;
    size_t length = 0, count = 0;
    for (size_t i = 0; i < grading->submission_count; i++) {
        const char *key = grading->submissions[i]->title_and_username;
        if (!key)
            continue;
        if (!count++) {
            first = key;
            length = strlen(key);
        }
        while (length && (first[length - 1] != '_' || strncmp(first, key, length) != 0))
            length--;
    }
    return count > 1 ? length : 0;
}

static void find_usernames(struct roster *roster)
{
    struct submission **all = roster->grading->submissions;
    size_t count = roster->grading->submission_count;
    struct words titles = {0};
    for (size_t i = 0; i < count; i++) {
        if (all[i]->platform == PLATFORM_BLACKBOARD)
            words_take(&titles, find_title(roster, all[i]));
    }
    for (size_t i = 0; i < count; i++) {
        if (all[i]->title_and_username)
            apply_titles(all[i], &titles);
    }
    size_t shared = shared_title_length(roster->grading);
    for (size_t i = 0; i < count; i++) {
        if (all[i]->title_and_username)
            all[i]->key += shared;
    }
    words_done(&titles);
}

static void add_student(struct roster *roster, const struct submission *submission,
                        const char *name, const char *key, const char *email)
{
    struct grading *grading = roster->grading;
    bool is_number = submission->platform != PLATFORM_BLACKBOARD && *name && strcmp(name, key) != 0;
    *APPEND(grading->students, grading->student_count) =
        (struct student){.id = is_number ? keep_made(grading, xasprintf("%s_%s", name, key)) : key,
                         .name = name,
                         .key = key,
                         .email = email,
                         .submission = submission};
}

static void add_students_of(struct roster *roster, struct submission *submission)
{
    size_t before = roster->grading->student_count;
    for (size_t i = 0; i < roster->submitters.count; i++) {
        const struct submitter *person = &roster->submitters.items[i];
        const char *key = *person->sid ? person->sid : person->email;
        if (strcmp(person->submission, submission->key) != 0)
            continue;
        add_student(roster, submission, person->name, *key ? key : submission->key, person->email);
        submission->handed_in = person->created_at;
    }
    if (roster->grading->student_count == before)
        add_student(roster, submission, submission->name, submission->key, "");
}

static int compare_students(const void *left, const void *right)
{
    const struct student *a = left;
    const struct student *b = right;
    int order = strcmp(a->id, b->id);
    return order ? order : (a->submission > b->submission) - (a->submission < b->submission);
}

/* Safe in a shell and on any file system, also one that ignores letter case. */
static char *make_file_stem(const char *id, struct table *taken)
{
    char *stem = xstrndup(id, utf8_valid_length(id, strnlen(id, LONGEST_STEM)));
    char *shown = utf8_for_terminal(stem, strlen(stem));
    bool keeps_letters = strcmp(shown, stem) == 0;
    for (char *at = stem; *at; at++) {
        bool is_letter = isalnum((unsigned char)*at) || (keeps_letters && (*at & 0x80));
        if (!is_letter && (at == stem || !strchr(".-", *at)))
            *at = '_';
    }
    uint64_t key = 0;
    for (const char *at = stem; *at; at++)
        key = table_key(key, (uint64_t)tolower((unsigned char)*at));
    free(shown);
    if (!(*table_slot(taken, key))++)
        return stem;
    char *longer = xasprintf("%s-%.*s", stem, STEM_HASH_DIGITS, hash_of(id, strlen(id)).hex);
    free(stem);
    return longer;
}

void roster_order(struct grading *grading)
{
    struct table ids = {0}, stems = {0};
    if (!grading->students)
        return;
    qsort(grading->students, grading->student_count, sizeof(struct student), compare_students);
    for (size_t i = 0; i < grading->student_count; i++) {
        struct student *student = &grading->students[i];
        uint64_t seen = ++*table_slot(&ids, table_key_of(student->id, strlen(student->id), 0));
        if (seen > 1)
            student->id = keep_made(grading, xasprintf("%s (%u)", student->id, (unsigned)seen));
        student->file_stem = keep_made(grading, make_file_stem(student->id, &stems));
    }
    table_done(&ids);
    table_done(&stems);
}

char *roster_build(struct grading *grading)
{
    struct roster roster = {.grading = grading};
    words_take(&roster.parents, layout_find_wrapper(grading));
    sections_find(grading, roster.parents.items[0], &roster.parents);
    roster.usual_file_id = find_usual_file_id(&roster);
    char *error = place_inputs(&roster);
    find_usernames(&roster);
    for (size_t i = 0; i < grading->submission_count; i++)
        add_students_of(&roster, grading->submissions[i]);
    roster_order(grading);
    free(roster.submitters.items);
    table_done(&roster.known);
    words_done(&roster.parents);
    return error;
}

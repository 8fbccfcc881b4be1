/* What a file's name and its "expect" comment promise. */
#include "src/author/answers.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum answer_kind answer_kind_of(const char *name)
{
    if (strcmp(name, "solution.cu") == 0 || fnmatch("also-*.cu", name, 0) == 0)
        return ANSWER_RIGHT;
    return fnmatch("wrong-*.cu", name, 0) == 0 ? ANSWER_WRONG : ANSWER_NONE;
}

enum answer_kind answer_kind_in(const struct lesson *lesson, const char *name)
{
    char *path = path_join(lesson->kernels_path, name);
    char *as_file =
        xasprintf("%s%s", name, lesson->handout.folder && folder_exists(path) ? ".cu" : "");
    enum answer_kind kind = answer_kind_of(as_file);
    free(as_file);
    free(path);
    return kind;
}

char *answer_solution_place(const struct lesson *lesson)
{
    if (!lesson->handout.folder)
        return path_join(lesson->kernels_path, "solution.cu");
    return xasprintf("%s/solution/%s", lesson->kernels_path, lesson->handout.answers[0]);
}

/* A marker opens its comment, or follows a second // within it. */
static bool follows_slashes(const char *comment, const char *at)
{
    while (at > comment && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at - comment >= 2 && at[-1] == '/' && at[-2] == '/';
}

/* Where the kind's name begins, or NULL. */
static const char *find_expectation(const char *text)
{
    static const char word[] = "expect:";
    struct c_lexer lexer = {.at = text};
    for (struct c_token token; c_lexer_next(&lexer, &token);) {
        const char *at = token.kind == C_TOKEN_COMMENT
                             ? memmem(token.start, token.length, word, strlen(word))
                             : NULL;
        if (at && follows_slashes(token.start, at))
            return at + strlen(word) + strspn(at + strlen(word), " \t");
    }
    return NULL;
}

static struct json_position position_of(const char *text, const char *place)
{
    struct json_position at = {1, 1};
    for (; text < place; text++)
        at = *text == '\n' ? (struct json_position){at.line + 1, 1}
                           : (struct json_position){at.line, at.column + 1};
    return at;
}

static bool read_expectation(const char *path, enum finding_kind *kind,
                             struct problem_list *problems)
{
    size_t length = 0;
    char *bytes = file_read(path, LESSON_SOURCE_LIMIT, &length);
    if (!bytes) {
        problem_add(problems, SEVERITY_ERROR, path, (struct json_position){0}, "",
                    message("course.unreadable", "reason", strerror(errno), NULL));
        return false;
    }
    char *text = utf8_from_file(bytes, length, NULL);
    const char *place = find_expectation(text);
    char *name = place ? xstrndup(place, strcspn(place, " \t\r\n.,;:(")) : NULL;
    char *fault = name ? lesson_explain_kind(name, kind) : message("author.no-expectation", NULL);
    if (fault)
        problem_add(problems, SEVERITY_ERROR, path, position_of(text, place ? place : text), "",
                    fault);
    free(name);
    free(text);
    free(bytes);
    return !fault;
}

static bool has_expectation(const char *path)
{
    size_t length = 0;
    char *bytes = file_read(path, LESSON_SOURCE_LIMIT, &length);
    char *text = utf8_from_file(bytes ? bytes : "", length, NULL);
    bool found = find_expectation(text) != NULL;
    free(text);
    free(bytes);
    return found;
}

bool answer_expectation(const struct lesson *lesson, const char *path, enum finding_kind *kind,
                        struct problem_list *problems)
{
    if (!lesson || !lesson->handout.folder || !folder_exists(path))
        return read_expectation(path, kind, problems);
    char *chosen = path_join(path, lesson->handout.answers[0]);
    for (const char *const *name = lesson->handout.answers + 1; *name; name++) {
        char *other = path_join(path, *name);
        bool is_better = !has_expectation(chosen) && file_exists(other) &&
                         (!file_exists(chosen) || has_expectation(other));
        free(is_better ? chosen : other);
        chosen = is_better ? other : chosen;
    }
    bool is_read = read_expectation(chosen, kind, problems);
    free(chosen);
    return is_read;
}

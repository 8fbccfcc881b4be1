/* A file's name and text can only suggest that it is the student's work. So such a file never
 * earns or costs points. It only sends the answer to the instructor for review. */
#include "src/grade/other_work.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/judge/cases.h"
#include "checker/toolchain/build.h"
#include "src/grade/handout_names.h"
#include "src/grade/names.h"
#include "src/grade/store.h"

#include <stdlib.h>
#include <string.h>

/* Reads on after a function's name. A definition has "(", the parameters, ")" and "{". */
static bool read_definition(struct c_lexer *lexer)
{
    struct c_token token;
    if (!c_lexer_next_code(lexer, &token) || !c_token_is(&token, "("))
        return false;
    for (int depth = 1; depth && c_lexer_next_code(lexer, &token);)
        depth += c_token_is(&token, "(") - c_token_is(&token, ")");
    return c_lexer_next_code(lexer, &token) && c_token_is(&token, "{");
}

/* A word is also followed by "(", ")" and "{" where it starts a statement. */
static bool starts_definition(const struct c_token *word, struct c_lexer after)
{
    static const char *const keywords[] = {"if", "for", "while", "switch", "catch", "constexpr"};
    for (size_t i = 0; i < COUNT(keywords); i++) {
        if (c_token_is(word, keywords[i]))
            return false;
    }
    return word->kind == C_TOKEN_WORD && read_definition(&after);
}

static void add_defined(struct words *names, const char *path)
{
    char *text = file_read(path, BUILD_SOURCE_LIMIT, NULL);
    struct c_lexer lexer = {.at = text ? text : ""};
    for (struct c_token token; c_lexer_next_code(&lexer, &token);) {
        if (starts_definition(&token, lexer))
            words_take(names, xstrndup(token.start, token.length));
    }
    free(text);
}

/* The functions that an answer has to define. A handout's cases mostly run the staff's main, so
 * there it is the answer files that name them. */
static struct words list_functions(const struct lesson *lesson)
{
    struct words names = {0};
    const struct case_set *set = lesson->cases;
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        for (const struct step *step = test->steps; step < test->steps + test->step_count; step++) {
            if (!(lesson->handout.folder && step->kind == STEP_MAIN) &&
                !words_has(words_list(&names), step->name))
                words_add(&names, step->name);
        }
    }
    for (const char *const *name = lesson->handout.answers; name && *name; name++) {
        char *path = path_join(lesson->handout.folder, *name);
        add_defined(&names, path);
        free(path);
    }
    return names;
}

static bool is_among(const struct words *names, const struct c_token *word)
{
    for (size_t i = 0; i < names->count; i++) {
        if (c_token_is(word, names->items[i]))
            return true;
    }
    return false;
}

bool other_work_defines(const struct grading *grading, const struct input *input,
                        const struct lesson *lesson)
{
    if (!*input->hash.hex)
        return false;
    /* Lessons may share a kernel's name. Then the file is work on the lesson it is named after. */
    const struct lesson *own = handout_names_lesson(grading->options->course, input->name);
    struct words wanted = list_functions(lesson);
    struct words others = own && own != lesson ? list_functions(own) : (struct words){0};
    char *text = store_text(grading, input);
    struct c_lexer lexer = {.at = text};
    struct c_token token;
    bool found = false;
    while (!found && c_lexer_next_code(&lexer, &token))
        found = token.kind == C_TOKEN_WORD && is_among(&wanted, &token) &&
                !is_among(&others, &token) && read_definition(&lexer);
    words_done(&others);
    words_done(&wanted);
    free(text);
    return found;
}

bool other_work_is_blank(const struct grading *grading, const struct input *input,
                         const char *starter)
{
    char *text = store_text(grading, input);
    struct c_lexer own = {.at = text}, given = {.at = starter};
    struct c_token a, b;
    bool is_empty = true, is_same = true;
    while (is_same && c_lexer_next_code(&own, &a)) {
        is_empty = false;
        is_same = c_lexer_next_code(&given, &b) && a.length == b.length &&
                  memcmp(a.start, b.start, a.length) == 0;
    }
    free(text);
    return is_empty || (is_same && !c_lexer_next_code(&given, &b));
}

static bool has_reason(const struct input *input, const char *reason)
{
    return strcmp(input->reason, reason) == 0;
}

static bool lacks_a_part(const struct answer *answer)
{
    for (size_t i = 0; i < answer->part_count; i++) {
        if (!answer->parts[i].input)
            return true;
    }
    return false;
}

/* The attempts that have a file which was graded, or which is named after a lesson. */
static struct words list_answered_attempts(const struct course *course,
                                           const struct submission *submission)
{
    struct words attempts = {0};
    for (size_t i = 0; i < submission->input_count; i++) {
        const struct input *input = submission->inputs[i];
        if (!words_has(words_list(&attempts), input->attempt) &&
            (input->fate == FATE_GRADED || handout_names_lesson(course, input->name)))
            words_add(&attempts, input->attempt);
    }
    return attempts;
}

static bool has_graded_work(const struct grading *grading, const struct submission *submission)
{
    for (size_t i = 0; i < grading->options->lesson_count; i++) {
        if (submission->answers[i].job && !submission->answers[i].has_no_work)
            return true;
    }
    return false;
}

/* From the least to the most likely to be the student's work. */
enum likeness { LIKE_NOTHING, LIKE_RECEIPT, LIKE_DOCUMENT, LIKE_SOURCE, LIKE_ANSWER };

static enum likeness rate(const struct grading *grading, const struct submission *submission,
                          const struct lesson *lesson, const struct answer *answer,
                          const struct input *input, const struct words *answered)
{
    const struct course *course = grading->options->course;
    if (other_work_defines(grading, input, lesson))
        return LIKE_ANSWER;
    if (name_is_answer(input->name))
        return handout_names_lesson(course, input->name) ? LIKE_NOTHING : LIKE_SOURCE;
    if (name_starts_with(input->name, lesson->id))
        return LIKE_DOCUMENT;
    if (answer->has_no_work ? has_graded_work(grading, submission)
                            : words_has(words_list(answered), input->attempt))
        return LIKE_NOTHING;
    /* On Blackboard, a typed answer is part of the receipt. */
    return input->fate == FATE_SET_ASIDE ? LIKE_RECEIPT : LIKE_DOCUMENT;
}

bool other_work_is_staff_file(const struct input *input)
{
    return has_reason(input, "input.staff-file") || has_reason(input, "input.staff-file-changed");
}

/* Whoever hands in the staff's files without an answer has picked the wrong files, or has worked in
 * one of them. */
static bool stands_for_answer(const struct grading *grading, const struct submission *submission,
                              const struct lesson *lesson, const struct answer *answer,
                              const struct input *input)
{
    bool is_changed = has_reason(input, "input.staff-file-changed");
    return other_work_is_staff_file(input) && !has_graded_work(grading, submission) &&
           (!answer->input || (answer->has_no_work && is_changed)) &&
           handout_names_fit(grading->options->course, lesson, input->name);
}

static bool is_left_over(const struct input *input, const struct answer *answer)
{
    return input->fate == FATE_UNMATCHED || input->fate == FATE_REFUSED ||
           has_reason(input, "input.platform-record") ||
           (answer->has_no_work && has_reason(input, "input.earlier-attempt"));
}

void other_work_find(const struct grading *grading, const struct submission *submission,
                     const struct lesson *lesson, const struct hash_name *starter,
                     struct answer *answer)
{
    enum likeness best = LIKE_NOTHING;
    struct words answered = list_answered_attempts(grading->options->course, submission);
    for (size_t i = 0; i < submission->input_count && !answer->other_work_is_later; i++) {
        const struct input *input = submission->inputs[i];
        if (!(is_left_over(input, answer) ||
              stands_for_answer(grading, submission, lesson, answer, input)) ||
            input_has_contents(input, starter) ||
            (answer->input && input_has_contents(input, &answer->input->hash)))
            continue;
        int order = answer->input ? strcmp(input->attempt, answer->input->attempt) : 1;
        if (order < 0 && !answer->has_no_work)
            continue;
        /* Beside real work, notes and test programs are usual. Only another answer is a doubt. */
        enum likeness needed = answer->has_no_work ? LIKE_DOCUMENT : LIKE_ANSWER;
        if (needed == LIKE_ANSWER && lacks_a_part(answer))
            needed = LIKE_SOURCE;
        if (order > 0)
            needed = LIKE_RECEIPT;
        enum likeness likeness = rate(grading, submission, lesson, answer, input, &answered);
        answer->other_work_is_later = answer->input && order > 0 && likeness >= LIKE_SOURCE;
        if (answer->other_work_is_later || (likeness >= needed && likeness > best)) {
            answer->other_work = input;
            best = likeness;
        }
    }
    words_done(&answered);
}

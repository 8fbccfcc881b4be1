/* Where two files could be the answer, only facts choose: a later attempt, equal contents, or one
 * being the untouched starter. Otherwise a person does. */
#include "src/grade/choice.h"

#include "checker/base/alloc.h"
#include "src/grade/handout_names.h"
#include "src/grade/includes.h"
#include "src/grade/names.h"
#include "src/grade/other_work.h"

#include <string.h>

/* More are not compared, so that one archive cannot hold up the class. */
enum { MOST_COPIES = 64 };

struct search {
    struct grading *grading;
    const struct submission *submission;
    const struct wanted *wanted;
};

static void set_aside(struct candidates *list, size_t index, const char *reason)
{
    if (list->items[index]->fate == FATE_OPEN)
        input_decide(list->items[index], FATE_SET_ASIDE, reason, NULL);
    list->count--;
    memmove(&list->items[index], &list->items[index + 1],
            (list->count - index) * sizeof(*list->items));
}

/* A link, or a path that leads elsewhere, holds no work of its own. */
static bool is_pointer(const struct input *input)
{
    return input->fate == FATE_REFUSED && (strcmp(input->reason, "input.link") == 0 ||
                                           strcmp(input->reason, "input.unsafe-path") == 0);
}

static void add_named(struct candidates *list, const struct search *search)
{
    const struct course *course = search->grading->options->course;
    const struct lesson *lesson = search->wanted->lesson;
    for (size_t i = 0; i < search->submission->input_count; i++) {
        struct input *input = search->submission->inputs[i];
        struct words fitting = handout_names_fitting(course, lesson, input->name);
        bool is_named = lesson->handout.folder
                            ? words_has(words_list(&fitting), search->wanted->name)
                            : name_is_answer(input->name) &&
                                  handout_names_lesson(course, input->name) == lesson;
        if (is_named) {
            *APPEND(list->items, list->count) = input;
            list->is_shared |= fitting.count > 1;
        }
        words_done(&fitting);
    }
}

static bool has_other_name(const struct search *search, const struct input *input)
{
    const struct course *course = search->grading->options->course;
    const struct lesson *lesson = search->wanted->lesson;
    return name_is_answer(input->name) && !handout_names_lesson(course, input->name) &&
           !handout_names_fit(course, lesson, input->name) &&
           !(lesson->handout.folder && name_is_build_product(input->name));
}

/* With --any-name, other names count where the lesson's own has no work, or only older work. */
static bool takes_other_names(const struct search *search, const struct candidates *named)
{
    const char *latest = NULL;
    if (!search->grading->options->any_name || !search->wanted->is_main)
        return false;
    for (size_t i = 0; i < named->count; i++) {
        if (!input_has_contents(named->items[i], &search->wanted->starter) &&
            (!latest || strcmp(named->items[i]->attempt, latest) > 0))
            latest = named->items[i]->attempt;
    }
    for (size_t i = 0; latest && i < search->submission->input_count; i++) {
        const struct input *input = search->submission->inputs[i];
        if (strcmp(input->attempt, latest) > 0 && name_is_answer(input->name) &&
            other_work_defines(search->grading, input, search->wanted->lesson))
            return true;
    }
    return !latest;
}

static struct candidates find_candidates(const struct search *search)
{
    struct candidates list = {0};
    add_named(&list, search);
    if (!takes_other_names(search, &list))
        return list;
    for (size_t i = 0; i < search->submission->input_count; i++) {
        if (has_other_name(search, search->submission->inputs[i]))
            *APPEND(list.items, list.count) = search->submission->inputs[i];
    }
    return list;
}

static void keep_last_attempt(struct candidates *list)
{
    const char *latest = "";
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i]->attempt, latest) > 0)
            latest = list->items[i]->attempt;
    }
    for (size_t i = list->count; i-- > 0;) {
        if (strcmp(list->items[i]->attempt, latest) < 0)
            set_aside(list, i, "input.earlier-attempt");
    }
}

struct candidates choice_narrow(struct grading *grading, const struct submission *submission,
                                const struct wanted *wanted)
{
    struct candidates list = find_candidates(&(struct search){grading, submission, wanted});
    keep_last_attempt(&list);
    for (size_t i = list.count; i-- > 0 && list.count > 1;) {
        if (input_has_contents(list.items[i], &wanted->starter))
            set_aside(&list, i, "input.starter");
    }
    for (size_t i = list.count; i-- > 0 && list.count > 1;) {
        if (is_pointer(list.items[i]))
            set_aside(&list, i, NULL);
    }
    for (size_t i = list.count; i-- > 1 && list.count <= MOST_COPIES;) {
        if (input_has_contents(list.items[i], &list.items[0]->hash) &&
            includes_are_equal(grading, submission, wanted->lesson, wanted->name, list.items[i],
                               list.items[0]))
            set_aside(&list, i, "input.copy");
    }
    return list;
}

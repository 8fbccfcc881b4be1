/* A mistake is counted once for each student who made it, however often their code did. */
#include "src/grade/summary.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/words.h"
#include "src/grade/feedback.h"
#include "src/grade/names.h"
#include "src/grade/page.h"
#include "src/grade/record.h"
#include "src/view/report_view.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_IN_BRIEF = 10 };

struct mistake {
    size_t students;
    char *example;
    bool example_is_hidden;
};

struct tally {
    size_t outcomes[OUTCOME_COUNT];
    double points;
    struct mistake mistakes[FINDING_KIND_COUNT];
};

struct summary {
    const struct grading *grading;
    struct outputs *outputs;
    struct tally *tallies; /* by lesson */
    size_t students;
    struct words reviews, misnamed;
    struct text links;
};

struct summary *summary_new(const struct grading *grading, struct outputs *outputs)
{
    struct summary *summary = xcalloc(1, sizeof(*summary));
    summary->grading = grading;
    summary->outputs = outputs;
    summary->tallies = xcalloc(grading->options->lesson_count, sizeof(struct tally));
    return summary;
}

static void count_mistakes(struct tally *tally, const struct score *score, const char *student)
{
    unsigned counted = 0;
    for (size_t i = 0; i < score->report.findings.count; i++) {
        const struct finding *finding = &score->report.findings.items[i];
        struct mistake *mistake = &tally->mistakes[finding->kind];
        if (finding->severity != SEVERITY_ERROR || counted & 1U << finding->kind)
            continue;
        counted |= 1U << finding->kind;
        mistake->students++;
        bool is_hidden = strcmp(finding->code, "feedback.hidden") == 0;
        if (mistake->example && (is_hidden || !mistake->example_is_hidden))
            continue;
        char *text = finding_message(finding);
        free(mistake->example);
        mistake->example =
            message(is_hidden ? "summary.hidden-example" : "summary.example", "student", student,
                    "text", text, "case", finding->case_name ? finding->case_name : "", NULL);
        mistake->example_is_hidden = is_hidden;
        free(text);
    }
}

static void note_misnamed_files(struct summary *summary, const struct student *student)
{
    for (size_t i = 0; i < student->submission->input_count; i++) {
        const struct input *input = student->submission->inputs[i];
        if (input->fate == FATE_UNMATCHED && name_is_answer(input->name) && !input->detail)
            words_take(&summary->misnamed,
                       message("summary.entry", "name", student->id, "text", input->name, NULL));
    }
}

void summary_add(struct summary *summary, const struct scorecard *card)
{
    const struct student *student = card->student;
    bool lacks_one = false;
    summary->students++;
    for (size_t i = 0; i < card->count; i++) {
        const struct score *score = &card->scores[i];
        struct tally *tally = &summary->tallies[i];
        tally->outcomes[score->outcome]++;
        lacks_one |= score->outcome == OUTCOME_MISSING || score->answer->is_starter;
        if (score->adjustment > 0 && score->points > score->max_points)
            notices_add(&summary->outputs->notices, "term.above-maximum",
                        message("summary.review", "student", student->id, "id", score->lesson->id,
                                "text", POINTS(score->points), NULL));
        if (score->review) {
            words_take(&summary->reviews, message("summary.review", "student", student->id, "id",
                                                  score->lesson->id, "text", score->review, NULL));
        } else {
            tally->points += score->points;
            count_mistakes(tally, score, student->id);
        }
    }
    if (lacks_one)
        note_misnamed_files(summary, student);
    char *path = xasprintf(FEEDBACK_PAGE_PATH, student->file_stem);
    char *label = message(card->under_review ? "feedback.title-review" : "feedback.title",
                          "student", student->id, "points", POINTS(card->points), "most",
                          POINTS(card->max_points), NULL);
    page_add_link(&summary->links, path, label);
    free(label);
    free(path);
}

struct text *summary_links(struct summary *summary)
{
    return &summary->links;
}

static void add_mistakes(struct styled *out, const struct tally *tally)
{
    for (unsigned shown = 0;;) {
        enum finding_kind top = FINDING_KIND_COUNT;
        size_t most = 0;
        for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
            if (!(shown & 1U << kind) && tally->mistakes[kind].students > most) {
                top = kind;
                most = tally->mistakes[kind].students;
            }
        }
        if (!most)
            return;
        shown |= 1U << top;
        styled_say(out, 2, ROLE_ERROR,
                   message("summary.mistake", "count", MESSAGE_NUMBER(most), "title",
                           report_view_kind_title(top), "kind", finding_kind_name(top), NULL));
        styled_paragraph(out, 4, ROLE_FAINT, tally->mistakes[top].example);
    }
}

static void add_lessons(struct styled *out, const struct summary *summary, bool in_full)
{
    const struct grade_options *options = summary->grading->options;
    size_t unanswered = 0;
    for (size_t i = 0; i < options->lesson_count; i++) {
        const struct tally *tally = &summary->tallies[i];
        const size_t *counts = tally->outcomes;
        size_t judged = counts[OUTCOME_PASS] + counts[OUTCOME_FAIL];
        if (counts[OUTCOME_MISSING] == summary->students) {
            unanswered++;
            continue;
        }
        if (in_full)
            styled_gap(out);
        styled_say(out, 0, in_full ? ROLE_HEADING : ROLE_PLAIN,
                   message("summary.lesson", "id", options->lessons[i]->id, "passed",
                           MESSAGE_NUMBER(counts[OUTCOME_PASS]), "failed",
                           MESSAGE_NUMBER(counts[OUTCOME_FAIL]), "missing",
                           MESSAGE_NUMBER(counts[OUTCOME_MISSING]), "review",
                           MESSAGE_NUMBER(counts[OUTCOME_REVIEW]), NULL));
        if (!in_full || !judged)
            continue;
        styled_say(out, 2, ROLE_PLAIN,
                   message("summary.mean", "points", POINTS(tally->points / (double)judged), "most",
                           POINTS(record_max_points(options->lessons[i])), NULL));
        add_mistakes(out, tally);
    }
    if (unanswered && summary->students) {
        styled_gap(out);
        styled_say(out, 0, ROLE_WARNING,
                   message("summary.unanswered", "count", MESSAGE_NUMBER(unanswered), NULL));
    }
}

static void add_list(struct styled *out, const char *heading, const struct words *items,
                     bool in_full)
{
    size_t shown = in_full || items->count < MOST_IN_BRIEF ? items->count : MOST_IN_BRIEF;
    if (!shown)
        return;
    styled_gap(out);
    styled_say(out, 0, ROLE_WARNING, message(heading, "count", MESSAGE_NUMBER(items->count), NULL));
    for (size_t i = 0; i < shown; i++) {
        struct styled_line line = {0}, first = {0}, rest = {0};
        styled_line_pad(&first, 2);
        styled_line_pad(&rest, 4);
        styled_line_add(&line, ROLE_PLAIN, items->items[i]);
        styled_wrap(out, WRAP_WORDS, &first, &rest, &line);
        styled_line_done(&first);
        styled_line_done(&rest);
    }
    if (shown < items->count)
        styled_say(out, 2, ROLE_FAINT,
                   message("summary.more", "count", MESSAGE_NUMBER(items->count - shown), NULL));
}

static void add_files(struct styled *out, const struct grading *grading, enum fate fate,
                      const char *heading, bool in_full)
{
    struct words items = {0};
    for (size_t i = 0; i < grading->input_count; i++) {
        const struct input *input = &grading->inputs[i];
        /* In brief, only what may be an answer that lost its student. */
        bool matters =
            in_full || fate != FATE_UNMATCHED || (!input->name && name_is_answer(input->path));
        if (input->fate != fate || input->type == INPUT_FOLDER || !matters)
            continue;
        char *reason = score_explain_input(input);
        words_take(&items, message("summary.entry", "name", input->path, "text", reason, NULL));
        free(reason);
    }
    add_list(out, heading, &items, in_full);
    words_done(&items);
}

static void add_unused_patterns(struct styled *out, const struct grading *grading, bool in_full)
{
    struct words unused = {0};
    for (const char *const *pattern = grading->options->ignore; *pattern; pattern++) {
        size_t i = 0;
        while (i < grading->input_count && !name_matches(grading->inputs[i].path, *pattern))
            i++;
        if (i == grading->input_count)
            words_add(&unused, *pattern);
    }
    add_list(out, "summary.unused-patterns", &unused, in_full);
    words_done(&unused);
}

void summary_add_notices(const struct notices *notices, struct styled *out, bool in_full)
{
    for (size_t i = 0; i < notices->count; i++)
        add_list(out, notices->lists[i].heading, &notices->lists[i].items, in_full);
}

static void add_all(const struct summary *summary, struct styled *out, bool in_full)
{
    const struct grading *grading = summary->grading;
    styled_say(out, 0, ROLE_HEADING,
               message("summary.title", "count", MESSAGE_NUMBER(summary->students), "course",
                       grading->options->course->title, NULL));
    add_lessons(out, summary, in_full);
    add_unused_patterns(out, grading, in_full);
    add_list(out, "summary.reviews", &summary->reviews, in_full);
    add_list(out, "summary.misnamed", &summary->misnamed, in_full);
    add_files(out, grading, FATE_AMBIGUOUS, "summary.ambiguous", in_full);
    add_files(out, grading, FATE_REFUSED, "summary.refused", in_full);
    add_files(out, grading, FATE_UNMATCHED, "summary.unmatched", in_full);
    summary_add_notices(&summary->outputs->notices, out, in_full);
}

void summary_in_brief(const struct summary *summary, struct styled *out)
{
    add_all(summary, out, false);
}

char *summary_write(const struct summary *summary, const char *closing)
{
    const struct grade_options *options = summary->grading->options;
    struct styled lines = {.width = PAGE_WIDTH};
    add_all(summary, &lines, true);
    if (*closing) {
        styled_gap(&lines);
        styled_paragraph(&lines, 0, ROLE_PLAIN, closing);
    }
    char *list = xasprintf("<ul>\n%s</ul>\n", text_string(&summary->links));
    char *text = page_as_text(&lines);
    char *html = page_as_html(&lines, options->course->title, list);
    char *error = outputs_write(summary->outputs, SUMMARY_TEXT_PATH, text, strlen(text));
    if (!error)
        error = outputs_write(summary->outputs, SUMMARY_PAGE_PATH, html, strlen(html));
    free(html);
    free(text);
    free(list);
    styled_done(&lines);
    return error;
}

void summary_free(struct summary *summary)
{
    for (size_t i = 0; i < summary->grading->options->lesson_count; i++) {
        for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
            free(summary->tallies[i].mistakes[kind].example);
    }
    free(summary->tallies);
    words_done(&summary->reviews);
    words_done(&summary->misnamed);
    text_done(&summary->links);
    free(summary);
}

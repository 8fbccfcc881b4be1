/* A lesson's part is the report that `cutor check` shows, between the points and that command. */
#include "src/grade/feedback.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/toolchain/scratch.h"
#include "src/grade/page.h"
#include "src/grade/store.h"
#include "src/picture/picture.h"
#include "src/view/excerpt.h"
#include "src/view/mark.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNUSED_FILES = 20 };

static char *quote_for_shell(const char *word)
{
    struct text quoted = {0};
    bool is_plain = true;
    text_add(&quoted, "'");
    for (const char *at = word; *at; at++) {
        is_plain = is_plain && scratch_is_plain(*at);
        text_addf(&quoted, *at == '\'' ? "'\\%c'" : "%c", *at);
    }
    text_add(&quoted, "'");
    if (!is_plain)
        return text_take(&quoted);
    text_done(&quoted);
    return xstrdup(word);
}

static bool has_hidden_cases(const struct report *report)
{
    for (size_t i = 0; i < report->case_count; i++) {
        if (report->cases[i].hidden)
            return true;
    }
    return false;
}

static void add_command(struct styled *out, const struct score *score)
{
    struct styled_line line = {0};
    char *file = quote_for_shell(
        score->lesson->handout.folder ? "." : path_name(score->answer->input->name));
    styled_gap(out);
    styled_paragraph(out, 0, ROLE_PLAIN,
                     message_text(has_hidden_cases(&score->report) ? "feedback.reproduce-visible"
                                                                   : "feedback.reproduce"));
    styled_line_addf(&line, ROLE_CODE, "    cutor check %s --file %s --backend %s",
                     score->lesson->id, file, score->report.ran_gpu ? "gpu" : "sim");
    styled_push(out, &line);
    free(file);
}

static void add_cases(struct styled *out, const struct report *report)
{
    static const enum mark marks[] = {
        [VERDICT_PASS] = MARK_GOOD, [VERDICT_FAIL] = MARK_BAD, [VERDICT_ERROR] = MARK_DOUBTFUL};
    styled_gap(out);
    for (const struct case_result *result = report->cases;
         result < report->cases + report->case_count; result++) {
        const char *key = result->hidden ? "feedback.hidden-case" : "feedback.case";
        mark_say(out, 2, marks[result->verdict], ROLE_PLAIN,
                 message(result->verdict == VERDICT_ERROR ? "feedback.open-case" : key, "case",
                         result->name, "points", POINTS(result->points), "most",
                         POINTS(result->max_points), NULL));
        report_view_deductions(out, result);
    }
}

/* Where to quote each file from: what was handed in lies in `folder`, and the rest in the course.
 */
static struct source_map map_handout(const struct job *job, const char *folder)
{
    const struct handout *handout = &job->lesson->handout;
    struct source_map map = {0};
    struct words names = {0};
    words_add_all(&names, handout->answers);
    for (size_t i = 0; i < job->file_count; i++)
        words_add(&names, job->files[i].name);
    words_add_all(&names, handout->files);
    for (size_t i = 0; i < names.count; i++) {
        char *staged = path_join(folder, names.items[i]);
        char *original = path_join(handout->folder, names.items[i]);
        if (!source_map_named(&map, names.items[i]))
            source_map_add(&map, names.items[i], file_exists(staged) ? staged : original);
        free(original);
        free(staged);
    }
    words_done(&names);
    return map;
}

static void add_report(struct styled *out, const struct grading *grading, const struct score *score)
{
    char *folder = score->report.findings.count ? folder_make_temporary() : NULL;
    char *source = folder ? store_stage(grading, score->answer->job, folder) : NULL;
    struct report shown = score->report;
    const struct input *main_file = score->answer->parts[0].input;
    if (!score->lesson->handout.folder)
        shown.file = (char *)path_name(main_file->name);
    else if (source)
        shown.sources = map_handout(score->answer->job, folder);
    char *text =
        main_file ? store_text(grading, main_file) : excerpt_read(score->lesson->starter_path);
    struct scene scene;
    scene_init(&scene, &shown, text, score->lesson);
    if (shown.sources.count)
        scene_read_headers(&scene, source);
    struct report_view view = picture_view(&scene, source);
    add_cases(out, &shown);
    report_view_findings(out, &view);
    report_view_output(out, &view);
    report_view_counters(out, &view);
    add_command(out, score);
    scene_done(&scene);
    source_map_done(&shown.sources);
    if (folder)
        folder_remove(folder);
    free(text);
    free(source);
    free(folder);
}

static void add_lateness(struct styled *out, const struct score *score)
{
    const struct standing *standing = score->standing;
    if (standing->extension)
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.extension", "due", standing->extension, NULL));
    if (!standing->is_late || score->outcome == OUTCOME_MISSING)
        return;
    if (*standing->due.iso)
        styled_say(out, 2, ROLE_WARNING,
                   message("feedback.late", "time", standing->handed_in.iso, "due",
                           standing->due.iso, "count", MESSAGE_NUMBER(standing->days_late), NULL));
    else
        styled_paragraph(out, 2, ROLE_WARNING, message_text("feedback.marked-late"));
}

/* The steps from the points that the cases earned to the grade. */
static void add_standing(struct styled *out, const struct score *score)
{
    const struct standing *standing = score->standing;
    add_lateness(out, score);
    if (score->answer->job && (standing->penalty_percent > 0 || standing->has_change))
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.earned", "points", POINTS(score->raw_points), NULL));
    if (standing->penalty_percent > 0)
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.penalty", "percent", POINTS(standing->penalty_percent),
                           "points", POINTS(score->penalty), NULL));
    if (standing->has_points)
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.by-hand", "points", POINTS(standing->points), NULL));
    if (standing->has_change)
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.change", "sign", standing->change < 0 ? "" : "+", "points",
                           POINTS(standing->change), NULL));
    if (standing->comment)
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.comment", "text", standing->comment, NULL));
}

static char *name_answer_files(const struct lesson *lesson)
{
    struct text names = {0};
    if (!lesson->handout.folder)
        text_addf(&names, "%s.cu", lesson->id);
    for (const char *const *name = lesson->handout.answers; name && *name; name++)
        text_addf(&names, "%s%s", names.length ? ", " : "", *name);
    return text_take(&names);
}

static void add_answer_file(struct styled *out, const struct staged_file *part)
{
    const struct input *input = part->input;
    if (!input) {
        styled_say(out, 2, ROLE_WARNING,
                   message("feedback.file-missing", "file", part->name, NULL));
        return;
    }
    styled_say(out, 2, ROLE_FAINT,
               message(*input->attempt ? "feedback.file-of-attempt" : "feedback.file", "file",
                       input->name, "attempt", input->attempt, NULL));
    styled_say(out, 2, ROLE_FAINT, xasprintf("SHA-256 %s", input->hash.hex));
}

void feedback_add_lesson(struct styled *out, const struct grading *grading,
                         const struct score *score)
{
    static const struct {
        enum mark mark;
        enum role role;
        const char *key;
    } headings[OUTCOME_COUNT] = {
        [OUTCOME_PASS] = {MARK_GOOD, ROLE_PASS, "feedback.lesson"},
        [OUTCOME_FAIL] = {MARK_BAD, ROLE_ERROR, "feedback.lesson"},
        [OUTCOME_REVIEW] = {MARK_DOUBTFUL, ROLE_WARNING, "feedback.lesson-review"},
        [OUTCOME_MISSING] = {MARK_NONE, ROLE_STRONG, "feedback.lesson-missing"},
    };
    const struct answer *answer = score->answer;
    char *names = name_answer_files(score->lesson);
    styled_gap(out);
    mark_say(out, 0, headings[score->outcome].mark, headings[score->outcome].role,
             message(headings[score->outcome].key, "title", score->lesson->title, "id",
                     score->lesson->id, "points", POINTS(score->points), "most",
                     POINTS(score->max_points), "names", names, NULL));
    /* Our own error is left out: it may quote the lesson's reference. */
    if (score->outcome == OUTCOME_REVIEW && !answer->doubt && answer->other_work)
        styled_say(out, 2, ROLE_PLAIN,
                   message("feedback.other-work", "file", input_own_name(answer->other_work),
                           "names", names, NULL));
    else if (score->outcome == OUTCOME_REVIEW)
        styled_paragraph(out, 2, ROLE_PLAIN,
                         message_text(answer->doubt ? answer->doubt : "feedback.review"));
    free(names);
    add_standing(out, score);
    if (!answer->job)
        return;
    for (size_t i = 0; i < answer->part_count; i++)
        add_answer_file(out, &answer->parts[i]);
    if (score->report.case_count && !score->report.error)
        add_report(out, grading, score);
}

void feedback_add_unused_files(struct styled *out, const struct submission *submission)
{
    size_t shown = 0;
    for (size_t i = 0; i < submission->input_count && shown < MOST_UNUSED_FILES; i++) {
        const struct input *input = submission->inputs[i];
        bool is_expected =
            input->fate == FATE_SET_ASIDE && strcmp(input->reason, "input.staff-file-changed") != 0;
        if (input->fate == FATE_GRADED || is_expected)
            continue;
        if (!shown++) {
            styled_gap(out);
            styled_paragraph(out, 0, ROLE_HEADING, message_text("feedback.unused-files"));
        }
        char *reason = score_explain_input(input);
        styled_say(out, 2, ROLE_PLAIN,
                   message("summary.entry", "name", input_own_name(input), "text", reason, NULL));
        free(reason);
    }
}

/* Frees `name` and `text`. */
static char *write_file(struct outputs *outputs, char *name, char *text)
{
    char *error = outputs_write(outputs, name, text, strlen(text));
    free(text);
    free(name);
    return error;
}

char *feedback_write(const struct grading *grading, struct outputs *outputs,
                     const struct scorecard *card)
{
    const struct student *student = card->student;
    struct styled out = {.width = PAGE_WIDTH};
    styled_say(&out, 0, ROLE_HEADING,
               message(card->under_review ? "feedback.title-review" : "feedback.title", "student",
                       student->id, "points", POINTS(card->points), "most",
                       POINTS(card->max_points), NULL));
    for (size_t i = 0; i < card->count; i++)
        feedback_add_lesson(&out, grading, &card->scores[i]);
    feedback_add_unused_files(&out, student->submission);
    char *error =
        write_file(outputs, xasprintf(FEEDBACK_TEXT_PATH, student->file_stem), page_as_text(&out));
    if (!error)
        error = write_file(outputs, xasprintf(FEEDBACK_PAGE_PATH, student->file_stem),
                           page_as_html(&out, student->id, ""));
    styled_done(&out);
    return error;
}

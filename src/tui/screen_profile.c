/* The estimated time of the saved file, beside that of the previous save and the model answer. */
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/tui/attempt.h"
#include "src/tui/guide.h"
#include "src/tui/keys.h"
#include "src/tutor/ranking.h"
#include "src/view/profile_view.h"

#include <stdlib.h>
#include <string.h>

bool profile_screen_is_offered(const struct tui *tui)
{
    const struct attempt *attempt = tui->attempt;
    return attempt->has_report && attempt->report.launches.count &&
           (!tui->lesson || attempt->report.verdict == VERDICT_PASS);
}

static char *judged_text(const struct attempt *attempt)
{
    struct text all = {0};
    for (size_t i = 0; i < attempt->file_count; i++)
        text_addf(&all, "%s\n",
                  attempt->files[i]->judged_text ? attempt->files[i]->judged_text : "");
    return text_take(&all);
}

static bool update_own(struct tui *tui)
{
    struct attempt_profile *profile = &tui->attempt->profile;
    char *text = judged_text(tui->attempt);
    if (profile->text && strcmp(profile->text, text) == 0) {
        free(text);
        return true;
    }
    /* A save during the run makes its result out of date. */
    if (profile->pending_text && strcmp(profile->pending_text, text) != 0)
        background_job_forget(&tui->job);
    free(profile->pending_text);
    profile->pending_text = text;
    struct report *report =
        background_job_profile(&tui->job, tui->attempt->path, attempt_job(tui, BACKEND_SIM));
    if (!report)
        return false;
    profile->previous_ms = profile_view_total_ms(&profile->report);
    report_done(&profile->report);
    profile->report = *report;
    *report = (struct report){0};
    free(profile->text);
    profile->text = text;
    profile->pending_text = NULL;
    background_job_forget(&tui->job);
    return true;
}

static bool update_model(struct tui *tui)
{
    struct attempt_profile *profile = &tui->attempt->profile;
    const char *path = tui->lesson ? tui->lesson->solution_path : NULL;
    if (!path || profile->has_tried_model)
        return true;
    const struct report *report = background_job_profile(
        &tui->job, path,
        (struct worker_job){WORKER_CHECK, .check = lesson_request(tui->lesson, path, BACKEND_SIM)});
    profile->has_tried_model = report != NULL;
    profile->model_ms = report ? profile_view_total_ms(report) : 0;
    return profile->has_tried_model;
}

bool profile_screen_update(struct tui *tui)
{
    return update_own(tui) && update_model(tui);
}

static void compose(struct tui *tui, struct styled *out)
{
    const struct attempt *attempt = tui->attempt;
    const struct attempt_profile *profile = &attempt->profile;

    styled_say(out, 0, ROLE_HEADING, message("profile.title", NULL));
    styled_gap(out);
    if (!profile_screen_is_offered(tui)) { /* the file was saved and checked meanwhile */
        styled_say(out, 0, ROLE_PLAIN, message("profile.changed", NULL));
        return;
    }
    if (!update_own(tui)) {
        styled_say(out, 0, ROLE_NOTE, message("guide.running", NULL));
        return;
    }
    ranking_add(out, &profile->report, RIVAL_PREVIOUS_SAVE, profile->previous_ms);
    if (update_model(tui))
        ranking_add(out, &profile->report, RIVAL_MODEL_ANSWER, profile->model_ms);
    else
        styled_say(out, 0, ROLE_NOTE, message("profile.model-running", NULL));
    struct report_view view = {&profile->report, attempt->path, attempt->files[0]->judged_text,
                               .self = NULL};
    profile_view(out, &view);
    if (profile->report.error)
        styled_paragraph(out, 0, ROLE_ERROR, profile->report.error);
    /* Where there is a GPU, the check has measured the same work. */
    view.report = &attempt->report;
    report_view_timing(out, &view);
}

static const struct screen profile_screen = {.keys = {keys_back, keys_scroll, keys_common},
                                             .compose = compose};

void profile_screen_open(struct tui *tui)
{
    background_job_forget(&tui->job);
    screen_push(tui, &profile_screen);
}

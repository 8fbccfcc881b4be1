/* After a pass: the learner's answer beside the model answer, which runs in the background. */
#include "checker/base/message.h"
#include "src/tui/attempt.h"
#include "src/tui/guide.h"
#include "src/tui/keys.h"
#include "src/tutor/debrief.h"
#include "src/tutor/ranking.h"

bool debrief_screen_is_offered(const struct tui *tui)
{
    return tui->lesson && tui->attempt->has_report &&
           tui->attempt->report.verdict == VERDICT_PASS && tui->lesson->solution_path;
}

static void compose_debrief(struct tui *tui, struct styled *out)
{
    const struct lesson *lesson = tui->lesson;

    if (!debrief_screen_is_offered(tui)) { /* the file was saved and checked meanwhile */
        styled_say(out, 0, ROLE_PLAIN, message("guide.no-longer-passed", NULL));
        return;
    }
    struct judge_request request = lesson_request(lesson, lesson->solution_path, BACKEND_SIM);
    const struct attempt_profile *profile = &tui->attempt->profile;
    bool is_ranked = case_set_is_timed(lesson->cases);
    const struct scene *model = !is_ranked || profile_screen_update(tui)
                                    ? background_job_result(&tui->job, lesson, &request)
                                    : NULL;

    styled_say(out, 0, ROLE_HEADING, message("debrief.title", NULL));
    styled_gap(out);
    if (!model) {
        styled_say(out, 0, ROLE_NOTE, message("guide.running", NULL));
        return;
    }
    bool is_slower = is_ranked && ranking_add_with_advice(out, &profile->report, profile->model_ms);
    debrief_add_counters(out, &tui->attempt->scene, model->report, !is_slower);
    debrief_add_diff(out, &tui->attempt->scene, lesson);
}

static const struct screen debrief_screen = {.keys = {keys_back, keys_scroll, keys_common},
                                             .compose = compose_debrief};

void debrief_screen_open(struct tui *tui)
{
    background_job_forget(&tui->job);
    screen_push(tui, &debrief_screen);
}

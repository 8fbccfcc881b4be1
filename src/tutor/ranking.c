/* Two times that differ by less than an estimate's usual error are called the same. */
#include "src/tutor/ranking.h"

#include "checker/base/message.h"
#include "src/view/mark.h"
#include "src/view/profile_view.h"

#include <stdio.h>

static const double CLEAR_RATIO = 1.2;

bool ranking_add(struct styled *out, const struct report *own, enum rival rival, double rival_ms)
{
    double ms = profile_view_total_ms(own);
    if (!ms || !rival_ms)
        return false;
    bool is_slower = ms > CLEAR_RATIO * rival_ms;
    bool is_faster = rival_ms > CLEAR_RATIO * ms;
    char ratio[32];
    snprintf(ratio, sizeof ratio, "%.1f", is_slower ? ms / rival_ms : rival_ms / ms);
    const char *key = is_faster ? "profile.faster" : "profile.level";
    const char *name = rival == RIVAL_MODEL_ANSWER ? "profile.model-answer" : "profile.previous";
    mark_say(out, 0, is_slower ? MARK_DOUBTFUL : MARK_GOOD, ROLE_PLAIN,
             message(is_slower ? "profile.slower" : key, "time", PROFILE_TIME_TEXT(ms), "rival",
                     message_text(name), "other", PROFILE_TIME_TEXT(rival_ms), "ratio", ratio,
                     NULL));
    return is_slower;
}

bool ranking_add_with_advice(struct styled *out, const struct report *own, double model_ms)
{
    if (!profile_view_total_ms(own) || !model_ms)
        return false;
    const struct estimate *slowest = own->launches.items[0].estimate;
    for (size_t i = 1; i < own->launches.count; i++)
        if (own->launches.items[i].estimate->ms > slowest->ms)
            slowest = own->launches.items[i].estimate;
    bool is_slower = ranking_add(out, own, RIVAL_MODEL_ANSWER, model_ms);
    if (is_slower)
        profile_view_advice(out, slowest);
    styled_say(out, 2, ROLE_FAINT, message("profile.honesty", "card", slowest->card, NULL));
    styled_gap(out);
    return is_slower;
}

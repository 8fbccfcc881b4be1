/* Launches of one kernel in one shape are shown once, by the slowest of them. */
#include "src/view/profile_view.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/view/excerpt.h"
#include "src/view/roofline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_COLUMNS = 24, NAME_COLUMNS = 28, MOST_GROUPS = 20 };

static const char *const bound_keys[BOUND_COUNT] = {
    "profile.bound.dram",    "profile.bound.l2",           "profile.bound.l1-shared",
    "profile.bound.atomics", "profile.bound.instructions", "profile.bound.latency",
    "profile.bound.launch",
};

static const char *const change_keys[CHANGE_COUNT] = {
    [CHANGE_FEWER_BYTES] = "profile.change.fewer-bytes",
    [CHANGE_COALESCE] = "profile.change.coalesce",
    [CHANGE_TILE] = "profile.change.tile",
    [CHANGE_BANKS] = "profile.change.banks",
    [CHANGE_REGISTER_TILE] = "profile.change.register-tile",
    [CHANGE_COMBINE_ATOMICS] = "profile.change.combine-atomics",
    [CHANGE_SINGLE_PRECISION] = "profile.change.use-float",
    [CHANGE_FEWER_SPECIALS] = "profile.change.fewer-specials",
    [CHANGE_CONVERGE] = "profile.change.converge",
    [CHANGE_FEWER_INSTRUCTIONS] = "profile.change.fewer-instructions",
    [CHANGE_MORE_BLOCKS] = "profile.change.more-blocks",
    [CHANGE_FEWER_REGISTERS] = "profile.change.fewer-registers",
    [CHANGE_LESS_SHARED] = "profile.change.less-shared",
    [CHANGE_LARGER_BLOCKS] = "profile.change.larger-blocks",
    [CHANGE_MORE_IN_FLIGHT] = "profile.change.more-in-flight",
    [CHANGE_FEWER_LAUNCHES] = "profile.change.fewer-launches",
};

static const char *const caveat_keys[CAVEAT_COUNT] = {
    "profile.caveat.waits", "profile.caveat.uneven", "profile.caveat.services",
    "profile.caveat.host-memory"};

const char *profile_view_time(char text[32], double ms)
{
    if (ms < 0.9995)
        snprintf(text, 32, ms < 0.001 ? "%.1f us" : "%.3g us", ms * 1e3);
    else
        snprintf(text, 32, ms < 999.5 ? "%.3g ms" : "%.0f ms", ms);
    return text;
}

static double total_ms(const struct launch_record *launches, size_t count)
{
    double total = 0;
    for (const struct launch_record *launch = launches; launch < launches + count; launch++) {
        if (!launch->estimate)
            return 0;
        total += launch->estimate->ms * (double)(1 + launch->later_launches);
    }
    return total;
}

double profile_view_total_ms(const struct report *report)
{
    return total_ms(report->launches.items, report->launches.count);
}

static void add_extent(struct styled_line *line, const uint32_t extent[3])
{
    if (extent[2] > 1)
        styled_line_addf(line, ROLE_PLAIN, "(%u, %u, %u)", extent[0], extent[1], extent[2]);
    else if (extent[1] > 1)
        styled_line_addf(line, ROLE_PLAIN, "(%u, %u)", extent[0], extent[1]);
    else
        styled_line_addf(line, ROLE_PLAIN, "%u", extent[0]);
}

static void add_title(struct styled *out, const struct launch_record *launch)
{
    struct styled_line line = {0};
    styled_line_add(&line, ROLE_HEADING, launch->kernel);
    styled_line_add(&line, ROLE_PLAIN, "<<<");
    add_extent(&line, launch->grid);
    styled_line_add(&line, ROLE_PLAIN, ", ");
    add_extent(&line, launch->block);
    styled_line_add(&line, ROLE_PLAIN, ">>>");
    styled_gap(out);
    styled_wrap(out, WRAP_WORDS, NULL, NULL, &line);
}

static void add_rate(struct styled *out, const char *key, double amount, double ms, double peak)
{
    double rate = amount / ms * 1e3;
    if (amount >= 1)
        styled_say(out, 2, ROLE_PLAIN,
                   message(key, "rate", MESSAGE_NUMBER(llround(rate / 1e9)), "percent",
                           MESSAGE_NUMBER(llround(100 * rate / peak)), NULL));
}

static void add_bounds(struct styled *out, const struct estimate *estimate)
{
    styled_gap(out);
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        struct styled_line line = {0};
        bool is_largest = bound == estimate->bound;
        double share = fmin(1, fmax(0, estimate->bound_ms[bound] / estimate->ms));
        styled_line_addf(&line, is_largest ? ROLE_STRONG : ROLE_PLAIN, "  %s",
                         message_text(bound_keys[bound]));
        styled_line_pad(&line, NAME_COLUMNS);
        styled_line_addf(&line, ROLE_PLAIN, "%9s ", PROFILE_TIME_TEXT(estimate->bound_ms[bound]));
        styled_line_repeat(&line, is_largest ? ROLE_WARNING : ROLE_FAINT, out->ascii ? "#" : "█",
                           (size_t)lround(share * BAR_COLUMNS));
        styled_push(out, &line);
    }
}

static void add_lines(struct styled *out, const struct estimate *estimate, const char *source)
{
    if (!estimate->lines[0].line)
        return;
    styled_gap(out);
    styled_say(out, 2, ROLE_PLAIN, message("profile.lines", NULL));
    for (int i = 0; i < ESTIMATE_LINES && estimate->lines[i].line; i++) {
        struct styled_line line = {0};
        styled_line_addf(&line, ROLE_STRONG, "  %4.0f%%", 100 * estimate->lines[i].share);
        styled_line_addf(&line, ROLE_FAINT, " %4u | ", estimate->lines[i].line);
        excerpt_add(&line, source, estimate->lines[i].line, styled_drawing_width(out));
        styled_push(out, &line);
    }
}

void profile_view_advice(struct styled *out, const struct estimate *estimate)
{
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (estimate->caveats >> caveat & 1)
            styled_say(out, 2, ROLE_WARNING, message(caveat_keys[caveat], NULL));
    styled_say(out, 2, ROLE_NOTE, message(change_keys[estimate->change], NULL));
}

struct group {
    const struct launch_record *slowest;
    size_t count;
};

static void add_group(struct styled *out, struct group group, const char *source)
{
    const struct estimate *estimate = group.slowest->estimate;
    add_title(out, group.slowest);
    styled_say(out, 2, ROLE_STRONG,
               message("profile.time", "time", PROFILE_TIME_TEXT(estimate->ms), "bound",
                       message_text(bound_keys[estimate->bound]), NULL));
    if (group.count > 1)
        styled_say(out, 2, ROLE_PLAIN,
                   message("profile.repeated", "count", MESSAGE_NUMBER(group.count), NULL));
    add_rate(out, "profile.bytes", estimate->dram_bytes, estimate->ms,
             estimate->peak_bytes_per_second);
    add_rate(out, "profile.flops", estimate->flops, estimate->ms, estimate->peak_flops_per_second);
    styled_say(out, 2, ROLE_PLAIN,
               message("profile.occupancy", "registers", MESSAGE_NUMBER(estimate->registers),
                       "percent", MESSAGE_NUMBER(llround(100 * estimate->occupancy)), NULL));
    add_bounds(out, estimate);
    roofline_draw(out, estimate);
    add_lines(out, estimate, source);
    styled_gap(out);
    profile_view_advice(out, estimate);
}

/* Instances of a template have one name, so they are told apart by how much work they do. */
static bool are_alike(const struct launch_record *a, const struct launch_record *b)
{
    return strcmp(a->kernel, b->kernel) == 0 && memcmp(a->grid, b->grid, sizeof a->grid) == 0 &&
           memcmp(a->block, b->block, sizeof a->block) == 0 &&
           a->estimate->bound == b->estimate->bound &&
           fabs(a->estimate->ms - b->estimate->ms) < 0.1 * a->estimate->ms;
}

static void add_launches(struct styled *out, const struct launch_record *launches, size_t count,
                         const char *source)
{
    struct group groups[MOST_GROUPS];
    size_t group_count = 0, left_out = 0;
    double total = total_ms(launches, count);
    for (const struct launch_record *launch = launches; launch < launches + count; launch++) {
        size_t i = 0;
        while (launch->estimate && i < group_count && !are_alike(groups[i].slowest, launch))
            i++;
        if (!launch->estimate || i == MOST_GROUPS) {
            left_out += 1 + launch->later_launches;
            continue;
        }
        if (i == group_count)
            groups[group_count++] = (struct group){launch, 0};
        if (launch->estimate->ms > groups[i].slowest->estimate->ms)
            groups[i].slowest = launch;
        groups[i].count += 1 + launch->later_launches;
    }
    for (size_t i = 0; i < group_count; i++)
        add_group(out, groups[i], source);
    styled_gap(out);
    if (left_out)
        styled_say(out, 0, ROLE_PLAIN,
                   message("profile.left-out", "count", MESSAGE_NUMBER(left_out), NULL));
    if (count > 1 && total)
        styled_say(out, 0, ROLE_STRONG,
                   message("profile.total", "time", PROFILE_TIME_TEXT(total), NULL));
}

void profile_view(struct styled *out, const struct report_view *view)
{
    const struct report *report = view->report;
    const struct launch_list *launches = &report->launches;
    const struct estimate *any = NULL;
    bool is_sampled = false;
    report_view_findings(out, view);
    for (size_t i = 0; i < launches->count; i++) {
        any = any ? any : launches->items[i].estimate;
        is_sampled |= launches->items[i].is_sampled;
    }
    styled_gap(out);
    if (!any) {
        if (!report->error)
            styled_say(out, 0, ROLE_PLAIN, message("profile.nothing", NULL));
        return;
    }
    if (report->verdict == VERDICT_FAIL)
        styled_say(out, 0, ROLE_ERROR, message("profile.fix-first", NULL));
    char *source = view->source_text ? xstrdup(view->source_text) : excerpt_read(view->source_path);
    for (const struct case_result *test = report->cases; test < report->cases + report->case_count;
         test++) {
        styled_gap(out);
        styled_say(out, 0, ROLE_STRONG, message("profile.case", "name", test->name, NULL));
        add_launches(out, launches->items + test->first_launch, test->launch_count, source);
    }
    if (!report->case_count)
        add_launches(out, launches->items, launches->count, source);
    free(source);
    styled_gap(out);
    styled_say(out, 0, ROLE_FAINT, message("profile.honesty", "card", any->card, NULL));
    if (is_sampled)
        styled_say(out, 0, ROLE_FAINT, message("profile.sampled", NULL));
    report_view_timing(out, view);
}

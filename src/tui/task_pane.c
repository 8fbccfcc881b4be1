/* The exercise as one scrolling page. Composing it notes where each part starts. */
#include "src/tui/task_pane.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/tui/attempt.h"
#include "src/tui/frame.h"
#include "src/view/markdown.h"
#include "src/view/report_view.h"

#include <stdlib.h>

struct page {
    struct styled lines;
    size_t starts[PART_COUNT];
    size_t *headings, heading_count; /* their lines, rising */
    bool code_shown;
};

static void begin_part(struct page *page, enum task_part part, const char *title, const char *aside)
{
    struct styled_line rule = frame_rule((int)page->lines.width, ROLE_HEADING, title, aside);

    styled_gap(&page->lines);
    page->starts[part] = page->lines.count;
    *APPEND(page->headings, page->heading_count) = page->lines.count;
    styled_push(&page->lines, &rule);
}

static void add_hints(struct page *page, const struct tui *tui)
{
    const struct lesson *lesson = tui->lesson;

    for (size_t i = 0; i < tui->progress.hints && i < lesson->hint_count; i++) {
        char *title = message("tui.task.hint", "number", MESSAGE_NUMBER(i + 1), "total",
                              MESSAGE_NUMBER(lesson->hint_count), NULL);
        begin_part(page, PART_LAST_HINT, title, NULL);
        markdown_render(&page->lines, lesson->hints[i]);
        free(title);
    }
}

/* Made apart, so that it gets no gap above it. */
static void add_verdict(struct styled *out, const struct report_view *view)
{
    struct styled verdict = styled_like(out);

    report_view_verdict(&verdict, view);
    styled_move(out, &verdict);
}

static void add_report(struct page *page, const struct tui *tui)
{
    const struct attempt *attempt = tui->attempt;
    const struct finding_list *findings = &attempt->report.findings;
    struct report_view view = {.report = &attempt->report, .untaught = attempt->scene.untaught};
    struct styled *out = &page->lines;

    if (!page->code_shown || attempt_shown_name(attempt)) {
        view.source_path = attempt->path;
        view.source_text = attempt->files[0]->judged_text;
    }
    add_verdict(out, &view);
    report_view_timing(out, &view);
    for (size_t i = 0; i < findings->count; i++) {
        styled_gap(out);
        if (i == attempt->task.finding)
            page->starts[PART_FINDING] = out->count - 1; /* the gap, which the heading covers */
        report_view_finding(out, &view, &findings->items[i]);
    }
    styled_gap(out);
    report_view_cases(out, &view);
    report_view_output(out, &view);
    report_view_counters(out, &view);
}

static const char *staleness(const struct attempt *attempt)
{
    return attempt_is_judged(attempt) ? NULL : message_text("tui.task.stale");
}

static void add_files(struct page *page, const struct attempt *attempt, const char *key)
{
    for (size_t i = 0; i < attempt->file_count && !attempt->files[i]->is_staff_file; i++) {
        const struct open_file *file = attempt->files[i];
        if (file->trouble)
            styled_paragraph(&page->lines, 0, ROLE_ERROR, file->trouble);
        else if (i == 0)
            styled_say(&page->lines, 0, ROLE_FAINT, message(key, "file", file->path, NULL));
        else
            styled_paragraph(&page->lines, 0, ROLE_FAINT, file->path);
    }
}

static void add_task(struct page *page, const struct tui *tui)
{
    begin_part(page, PART_TASK, message_text("tui.task.title"), NULL);
    markdown_render(&page->lines, tui->lesson->task);
    styled_gap(&page->lines);
    add_files(page, tui->attempt, tui->lesson->handout.folder ? "tui.task.files" : "tui.task.file");
    add_hints(page, tui);
}

static void add_program(struct page *page, const struct tui *tui)
{
    begin_part(page, PART_TASK, message_text("tui.program.title"), NULL);
    add_files(page, tui->attempt, "tui.program.file");
    if (tui->course->lesson_count == 0)
        styled_say(&page->lines, 0, ROLE_WARNING,
                   message("tui.program.no-lessons", "folder", tui->course->folder, NULL));
}

static void compose(struct page *page, const struct tui *tui)
{
    const struct attempt *attempt = tui->attempt;

    if (tui->lesson)
        add_task(page, tui);
    else
        add_program(page, tui);
    if (attempt->has_report) {
        begin_part(page, PART_RESULTS, message_text("tui.task.results"), staleness(attempt));
        add_report(page, tui);
    }
}

/* A part ends where the next begins; a finding is shown from the top, as it may be long. */
static size_t part_end(const struct page *page, enum task_part part)
{
    if (part == PART_LAST_HINT && page->starts[PART_RESULTS] > 0)
        return page->starts[PART_RESULTS] - 1;
    return page->lines.count;
}

/* The top row always names the part in sight, and so also divides the pane from one above it. */
static void draw_pinned_heading(const struct page *page, const struct pager *pager)
{
    size_t top = (size_t)pager->top, heading = 0;
    struct rect row = pager_row(pager, top);

    for (size_t i = 0; i < page->heading_count && page->headings[i] <= top; i++)
        heading = page->headings[i];
    draw_line(row, &page->lines.lines[heading], SURFACE_PAGE);
}

void task_pane_draw(struct tui *tui, struct rect area, bool code_shown)
{
    struct task_pane *pane = &tui->attempt->task;
    struct page page = {.lines = pager_new_lines(area), .code_shown = code_shown};

    compose(&page, tui);
    while (page.lines.count > 0 && page.lines.lines[page.lines.count - 1].count == 0)
        styled_line_done(&page.lines.lines[--page.lines.count]);
    if (pane->pager.top != pane->shown_top)
        pane->shown = PART_NONE;
    pager_place(&pane->pager, area, page.lines.count);
    if (pane->shown != PART_NONE)
        pager_reveal(&pane->pager, page.starts[pane->shown], part_end(&page, pane->shown));
    pane->shown_top = pane->pager.top;
    pager_draw(&pane->pager, &page.lines);
    draw_pinned_heading(&page, &pane->pager);
    tui->scrolled = &pane->pager;
    free(page.headings);
    styled_done(&page.lines);
}

/* Lesson prose in scrolling text. */
#include "src/cli/lesson_text.h"

#include "checker/base/message.h"
#include "src/course/handout.h"
#include "src/picture/picture.h"
#include "src/view/excerpt.h"
#include "src/view/markdown.h"
#include "src/view/print.h"

#include <stdlib.h>

void lesson_text_task(const struct lesson *lesson, const char *path)
{
    struct styled out = print_begin(stdout);
    styled_say(&out, 0, ROLE_HEADING,
               message("study.heading", "title", lesson->title, "id", lesson->id, NULL));
    styled_gap(&out);
    markdown_render(&out, lesson->task);
    print_end(stdout, &out);
    struct source_map files = handout_answer_files(lesson, path);
    for (size_t i = 0; i < files.count; i++)
        lesson_text_say(i == 0, message("study.file", "file", files.items[i].path, NULL));
    source_map_done(&files);
}

static void add_hint(struct styled *out, const struct lesson *lesson, size_t index)
{
    styled_gap(out);
    styled_say(out, 0, ROLE_HEADING,
               message("study.hint", "number", MESSAGE_NUMBER(index + 1), "total",
                       MESSAGE_NUMBER(lesson->hint_count), "id", lesson->id, NULL));
    markdown_render(out, lesson->hints[index]);
}

void lesson_text_hint(struct context *context, const struct lesson *lesson)
{
    struct workspace *workspace = context_workspace(context);
    workspace_refresh(workspace);
    struct lesson_progress state = workspace_progress(workspace, lesson);
    struct styled out = print_begin(stdout);
    if (state.hints < lesson->hint_count) {
        add_hint(&out, lesson, state.hints++);
    } else {
        for (size_t i = 0; i < lesson->hint_count; i++)
            add_hint(&out, lesson, i);
        styled_gap(&out);
        styled_say(
            &out, 0, ROLE_PLAIN,
            message(lesson->solution_path ? "study.only-solution-left" : "study.no-hint-left", "id",
                    lesson->id, NULL));
    }
    workspace_update(workspace, lesson, &state);
    print_end(stdout, &out);
}

void lesson_text_report(const struct lesson *lesson, const struct report *report, const char *path)
{
    struct styled out = print_begin(stdout);
    char *source = excerpt_read(report->sources.count ? report->sources.items->path : path);
    struct scene scene;
    scene_init(&scene, report, source, lesson);
    scene_read_headers(&scene, path);
    scene_remember(&scene, path);
    struct report_view view = picture_view(&scene, path);
    report_view_all(&out, &view);
    print_end(stdout, &out);
    scene_done(&scene);
    free(source);
}

void lesson_text_say(bool apart, char *text)
{
    /* Unwrapped, as these sentences hold paths and commands that someone will copy. */
    struct styled out = {0};
    if (apart)
        styled_push(&out, &(struct styled_line){0});
    styled_say(&out, 0, ROLE_PLAIN, text);
    print_end(stdout, &out);
}

/* The pictures of a run, one at a time under a row of tabs. The arrow keys move through a
 * picture's frames. */
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "src/picture/picture.h"
#include "src/tui/attempt.h"
#include "src/tui/guide.h"
#include "src/tui/keys.h"

#include <stdlib.h>

enum { WIDEST_PAGE = 112 };

static struct gallery {
    struct scene *(*find_scene)(struct tui *tui);
    unsigned line;
    size_t index, frame;
    bool is_new; /* the frame has yet to be chosen */
    /* As last drawn. */
    size_t count, frames;
    const struct picture_kind *kind;
} gallery;

static struct scene *scene_of_attempt(struct tui *tui)
{
    return tui->attempt->has_report ? &tui->attempt->scene : NULL;
}

static void add_tabs(struct styled *out, const struct picture *pictures)
{
    struct styled_line tabs = {0};

    for (size_t i = 0; i < gallery.count; i++) {
        const struct finding *finding = pictures[i].finding;
        const char *title = message_text(pictures[i].kind->title);
        bool is_shown = i == gallery.index;
        enum role role = is_shown ? ROLE_NOTE : ROLE_FAINT;
        if (styled_line_width(&tabs) + utf8_width(title) + sizeof "[:1000]" > out->width)
            styled_push(out, &tabs);
        styled_line_addf(&tabs, role, "%s%s", is_shown ? "[" : " ", title);
        if (finding && finding->line)
            styled_line_addf(&tabs, role, ":%u", finding->line);
        styled_line_add(&tabs, role, is_shown ? "] " : "  ");
    }
    styled_push(out, &tabs);
}

static void compose(struct styled *out, const struct scene *scene)
{
    struct picture *pictures = picture_list(scene, &gallery.count);

    if (gallery.count == 0)
        return;
    gallery.index %= gallery.count;
    struct picture *picture = &pictures[gallery.index];
    gallery.kind = picture->kind;
    gallery.frames = picture->kind->frames(picture);
    if (gallery.is_new || gallery.frame >= gallery.frames)
        gallery.frame =
            picture->kind == &bank_picture ? bank_picture_frame(scene, gallery.line) : 0;
    gallery.is_new = false;
    picture->frame = gallery.frame;
    add_tabs(out, pictures);
    picture_draw(out, 0, picture);
    free(pictures);
}

static void draw_gallery(struct tui *tui, struct rect area)
{
    const struct scene *scene = gallery.find_scene(tui);

    rect_cut_top(&area, 1);
    area = rect_centred(area, WIDEST_PAGE, area.height);
    struct styled lines = pager_new_lines(area);
    gallery.count = 0;
    gallery.kind = NULL;
    if (scene)
        compose(&lines, scene);
    if (gallery.count == 0)
        styled_say(&lines, 0, ROLE_PLAIN, message("guide.nothing-to-draw", NULL));
    pager_place(tui->scrolled, area, lines.count);
    pager_draw(tui->scrolled, &lines);
    styled_done(&lines);
}

static void move_frame(struct tui *tui)
{
    if (tui->input.key == INPUT_LEFT && gallery.frame > 0)
        gallery.frame--;
    else if (tui->input.key != INPUT_LEFT && gallery.frame + 1 < gallery.frames)
        gallery.frame++;
}

static void switch_picture(struct tui *tui)
{
    gallery.index += tui->input.key & WITH_SHIFT ? gallery.count - 1 : 1;
    gallery.is_new = true;
    tui->scrolled->top = 0;
}

static bool shows_race(const struct tui *tui)
{
    (void)tui;
    return gallery.kind == &race_picture;
}

static bool shows_banks(const struct tui *tui)
{
    (void)tui;
    return gallery.kind == &bank_picture;
}

static bool has_several(const struct tui *tui)
{
    (void)tui;
    return gallery.count > 1;
}

static const struct binding gallery_keys[] = {
    {{INPUT_RIGHT, INPUT_LEFT, ' '}, move_frame, "guide.help.step", "guide.key.step", shows_race},
    {{INPUT_RIGHT, INPUT_LEFT}, move_frame, "guide.help.line", "guide.key.line", shows_banks},
    {{INPUT_TAB, INPUT_TAB | WITH_SHIFT},
     switch_picture,
     "guide.help.picture",
     "guide.key.picture",
     has_several},
    {{INPUT_ESCAPE}, screen_pop, "tui.help.back", "tui.key.back", NULL},
    {.run = NULL},
};

static const struct screen pictures_screen = {.keys = {gallery_keys, keys_scroll, keys_common},
                                              .draw = draw_gallery};

void pictures_open(struct tui *tui, struct scene *(*find_scene)(struct tui *tui),
                   const struct finding *finding, unsigned line)
{
    const struct scene *scene = find_scene(tui);

    gallery = (struct gallery){.find_scene = find_scene, .line = line, .is_new = true};
    gallery.index = scene ? picture_most_fitting(scene, finding) : 0;
    screen_push(tui, &pictures_screen);
}

void pictures_open_for_attempt(struct tui *tui)
{
    const struct attempt *attempt = tui->attempt;
    const struct buffer *buffer = &attempt->shown->document.buffer;
    const struct finding_list *findings = &attempt->report.findings;
    bool has_chosen = attempt->task.visited_finding && attempt->task.finding < findings->count;
    unsigned line = attempt_current_scene(attempt) && !attempt_shown_name(attempt)
                        ? buffer->lines[buffer_line_at(buffer, buffer->cursor)].label
                        : 0;

    pictures_open(tui, scene_of_attempt,
                  has_chosen ? &findings->items[attempt->task.finding] : NULL, line);
}

bool pictures_are_offered(const struct tui *tui)
{
    return tui->attempt->has_report && picture_exists(&tui->attempt->scene);
}

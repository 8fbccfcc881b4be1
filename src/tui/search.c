/* Finding text in the editor. The prompt is an overlay, and the match is the selection. */
#include "src/tui/search.h"

#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "src/editor/motion.h"
#include "src/tui/attempt.h"
#include "src/tui/keys.h"

#include <string.h>

static struct text query;
static bool found;

static void find(struct tui *tui, size_t skip, bool backwards)
{
    struct buffer *buffer = &tui->attempt->shown->document.buffer;

    found =
        motion_find(buffer, text_string(&query), buffer_selection_start(buffer) + skip, backwards);
    tui->attempt->shown->code.follows_cursor = true;
}

void search_again(struct tui *tui)
{
    const struct buffer *buffer = &tui->attempt->shown->document.buffer;
    bool backwards = tui->input.key & WITH_SHIFT || tui->input.key == INPUT_UP;

    find(tui, !backwards && buffer->anchor != buffer->cursor, backwards);
}

static void type_query(struct tui *tui, const char *text)
{
    text_add_bytes(&query, text, strcspn(text, "\r\n"));
    find(tui, 0, false);
}

static void erase_character(struct tui *tui)
{
    while (query.length > 0) {
        char erased = query.data[--query.length];
        query.data[query.length] = '\0';
        if ((erased & 0xC0) != 0x80)
            break;
    }
    find(tui, 0, false);
}

static void show_prompt(struct tui *tui, struct styled_line *out)
{
    (void)tui;
    styled_line_addf(out, ROLE_HEADING, "%s ", message_text("tui.search.prompt"));
    styled_line_add(out, ROLE_PLAIN, text_string(&query));
    if (query.length > 0 && !found)
        styled_line_addf(out, ROLE_ERROR, "   %s", message_text("tui.search.not-found"));
}

static void place_cursor(struct tui *tui, struct rect area)
{
    size_t before = utf8_width(message_text("tui.search.prompt")) + utf8_width(text_string(&query));
    (void)tui;
    draw_cursor(area.x + (int)before + 2, area.y + area.height);
}

static const struct binding search_keys[] = {
    {{INPUT_ENTER, INPUT_ESCAPE, CONTROL('c'), INPUT_LEFT, INPUT_RIGHT},
     screen_pop,
     "tui.help.back",
     "tui.key.done",
     NULL},
    {{INPUT_DOWN, CONTROL('f'), FUNCTION_KEY(3)},
     search_again,
     "tui.key.next-match",
     "tui.key.next-match",
     NULL},
    {{INPUT_UP}, search_again, "tui.key.previous-match", "tui.key.previous-match", NULL},
    {{INPUT_BACKSPACE}, erase_character, NULL, NULL, NULL},
    {.run = NULL},
};

static const struct screen search_screen = {.keys = {search_keys, keys_typing},
                                            .draw = place_cursor,
                                            .type = type_query,
                                            .status = show_prompt,
                                            .overlay = true};

void search_begin(struct tui *tui)
{
    text_done(&query);
    screen_push(tui, &search_screen);
}

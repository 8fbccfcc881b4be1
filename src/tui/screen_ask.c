/* A question in the learner's words. It is typed at the bottom, and the answer scrolls above it.
 * The course's answer shows at once; a model's grows above it while the keys go on working. */
#include "src/tui/screen_ask.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "src/ask/answer_view.h"
#include "src/ask/endpoint.h"
#include "src/ask/prompt.h"
#include "src/ask/reply.h"
#include "src/tui/attempt.h"
#include "src/tui/frame.h"
#include "src/tui/keys.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_QUESTION_BYTES = 4096, SIDE_COLUMNS = 2 };

static struct session {
    struct text typed;
    char *question; /* the last one asked, or NULL */
    struct answer answer;
    size_t shown;      /* the source whose card is open */
    bool has_switched; /* that card has yet to be scrolled into sight */
    struct reply reply;
} session;

static void forget_answer(void)
{
    free(session.question);
    answer_done(&session.answer);
    reply_done(&session.reply);
    session = (struct session){.typed = session.typed};
}

void ask_screen_done(void)
{
    forget_answer();
    text_done(&session.typed);
}

void ask_screen_poll(const struct tui *tui)
{
    if (screen_is_open(tui, &ask_screen))
        reply_poll(&session.reply);
    else
        ask_screen_done();
}

bool ask_screen_is_waiting(void)
{
    return reply_is_under_way(&session.reply);
}

/* As plain lines, and never as Markdown: the text is a stranger's. */
static void add_model_text(struct styled *out)
{
    char *text = reply_text(&session.reply), *rest = text;

    if (*text)
        styled_say(out, 0, ROLE_HEADING, message("ask.model", NULL));
    while (rest && *rest) {
        const char *words = strsep(&rest, "\n");
        struct styled_line line = {0};
        styled_line_add(&line, ROLE_PLAIN, words);
        styled_wrap(out, *words == ' ' ? WRAP_COLUMNS : WRAP_WORDS, NULL, NULL, &line);
    }
    if (session.reply.failure)
        styled_say(out, 0, ROLE_WARNING,
                   message("ask.model-failed", "reason", session.reply.failure, NULL));
    styled_gap(out);
    free(text);
}

static void draw_answer(struct tui *tui, struct rect page)
{
    struct styled lines = pager_new_lines(page);
    size_t card_start = 0;

    if (session.question) {
        styled_paragraph(&lines, 0, ROLE_STRONG, session.question);
        styled_gap(&lines);
        add_model_text(&lines);
        card_start = lines.count;
        answer_view_add(&lines, &session.answer, tui->course, session.shown);
    } else {
        styled_say(&lines, 0, ROLE_HEADING, message("ask.title", NULL));
        styled_gap(&lines);
        styled_say(&lines, 0, ROLE_PLAIN, message("ask.invitation", NULL));
    }
    pager_place(tui->scrolled, page, lines.count);
    if (session.has_switched)
        pager_scroll(tui->scrolled, (int)card_start - tui->scrolled->top);
    session.has_switched = false;
    pager_draw(tui->scrolled, &lines);
    styled_done(&lines);
}

/* Shows the end of a question that is too long for the row. */
static void draw_typed(struct rect row)
{
    const char *text = text_string(&session.typed);

    draw_text(&row, ROLE_HEADING, SURFACE_PAGE, draw_glyph("› ", "> "));
    for (size_t width = utf8_width(text); *text && (int)width >= row.width;) {
        uint32_t character;
        text += utf8_decode(text, strlen(text), &character);
        width -= (size_t)utf8_character_width(character);
    }
    draw_text(&row, ROLE_PLAIN, SURFACE_PAGE, text);
    draw_cursor(row.x, row.y);
}

static struct rect cut_rows(struct rect *page, int count)
{
    struct rect rows = rect_cut_bottom(page, count);
    rect_cut_left(&rows, SIDE_COLUMNS);
    return rect_cut_left(&rows, rows.width - SIDE_COLUMNS);
}

static void draw_ask(struct tui *tui, struct rect area)
{
    struct rect page = frame_page_area(area);
    struct styled disclosure = pager_new_lines(page);

    if (endpoint_is_set())
        styled_say(&disclosure, 0, ROLE_NOTE, prompt_disclosure(tui->lesson, tui->program));
    struct rect typed = cut_rows(&page, 1);
    draw_lines(cut_rows(&page, (int)disclosure.count), &disclosure, 0);
    draw_fill(cut_rows(&page, 1), ROLE_FAINT, SURFACE_PAGE, draw_glyph("─", "-"));
    draw_answer(tui, page);
    draw_typed(typed);
    styled_done(&disclosure);
}

static void show_status(struct tui *tui, struct styled_line *out)
{
    (void)tui;
    if (ask_screen_is_waiting())
        styled_line_add(out, ROLE_NOTE, message_text("ask.waiting"));
}

static void type_text(struct tui *tui, const char *text)
{
    char *safe = utf8_for_terminal(text, strlen(text));
    (void)tui;
    for (const char *at = safe; *at && session.typed.length < MOST_QUESTION_BYTES;) {
        uint32_t character;
        at += utf8_decode(at, strnlen(at, 4), &character);
        utf8_add(&session.typed, character == '\n' ? ' ' : character);
    }
    free(safe);
}

static void erase(struct tui *tui)
{
    struct text *typed = &session.typed;
    while (typed->length > 0) {
        char erased = typed->data[--typed->length];
        typed->data[typed->length] = '\0';
        if (tui->input.key == INPUT_BACKSPACE && (erased & 0xC0) != 0x80)
            break;
    }
}

static void ask_model(const struct tui *tui)
{
    const struct attempt *attempt = attempt_is_open(tui) ? tui->attempt : NULL;
    struct prompt_file *files = NULL;
    size_t count = 0;
    for (size_t i = 0; attempt && i < attempt->file_count; i++) {
        const struct open_file *file = attempt->files[i];
        if (!file->is_staff_file && !file->trouble)
            *APPEND(files, count) =
                (struct prompt_file){file->name, text_string(&file->document.buffer.text)};
    }
    char *request = prompt_request(
        &(struct prompt){.question = session.question,
                         .course = tui->course,
                         .answer = &session.answer,
                         .lesson = tui->lesson,
                         .files = files,
                         .file_count = count,
                         .report = attempt && attempt->has_report ? &attempt->report : NULL});

    reply_start(&session.reply, request);
    free(request);
    free(files);
}

static void ask(struct tui *tui)
{
    forget_answer();
    session.question = text_take(&session.typed);
    session.answer = answer_find(tui->course, tui->lesson, session.question);
    tui->scrolled->top = 0;
    if (endpoint_is_set())
        ask_model(tui);
}

static bool has_typed(const struct tui *tui)
{
    (void)tui;
    return strspn(text_string(&session.typed), " ") < session.typed.length;
}

static bool has_several_sources(const struct tui *tui)
{
    (void)tui;
    return session.answer.source_count > 1;
}

static void switch_source(struct tui *tui)
{
    size_t count = session.answer.source_count;
    session.shown = (session.shown + (tui->input.key & WITH_SHIFT ? count - 1 : 1)) % count;
    session.has_switched = true;
}

static void scroll(struct tui *tui)
{
    int key = tui->input.key & ~WITH_SHIFT;
    if (key == INPUT_UP || key == INPUT_DOWN)
        pager_scroll(tui->scrolled, key == INPUT_UP ? -1 : 1);
    else
        pager_scroll_pages(tui->scrolled, key == INPUT_PAGE_UP ? -1 : 1);
}

static void open_ask(struct tui *tui)
{
    (void)tui;
    ask_screen_done();
}

/* Letters are typed here, so the shared keys for scrolling would not do. */
static const struct binding ask_keys[] = {
    {{INPUT_ENTER}, ask, "ask.help.send", "ask.key.ask", has_typed},
    {{INPUT_TAB, INPUT_TAB | WITH_SHIFT},
     switch_source,
     "ask.help.source",
     "ask.key.source",
     has_several_sources},
    {{INPUT_ESCAPE, CONTROL('c')}, screen_pop, "tui.help.back", "tui.key.back", NULL},
    {{INPUT_PAGE_DOWN, INPUT_PAGE_UP, INPUT_DOWN, INPUT_UP},
     scroll,
     "tui.help.scroll",
     "tui.key.scroll",
     NULL},
    {{CONTROL('u')}, erase, "ask.help.erase", NULL, NULL},
    {{INPUT_BACKSPACE}, erase, NULL, NULL, NULL},
    {{INPUT_WHEEL_UP, INPUT_WHEEL_DOWN}, keys_wheel, NULL, NULL, NULL},
    {.run = NULL},
};

const struct screen ask_screen = {.keys = {ask_keys, keys_typing},
                                  .draw = draw_ask,
                                  .open = open_ask,
                                  .type = type_text,
                                  .status = show_status};

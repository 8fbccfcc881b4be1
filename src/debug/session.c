/* The recording in view is kept until another has been made, so a move that fails or is cancelled
 * changes nothing. */
#include "src/debug/session.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/debug/trace.h"
#include "src/view/excerpt.h"
#include "src/view/highlight.h"

#include <errno.h>
#include <stdio.h>

static void read_file(struct debug_session *session, const char *name)
{
    const struct report *report = &session->capture.report;
    char *path = trace_file_path(report, session->source_path, name);
    char *text = excerpt_read(path);
    struct source_file *file = APPEND(session->files, session->file_count);
    file->name = xstrdup(name);
    file->title = trace_file_title(report, session->source_path, file->name);
    highlight_source(&file->lines, text ? text : "");
    free(text);
    free(path);
}

const struct source_file *session_source(const struct debug_session *session)
{
    const char *name = trace_file_of(moment_step(session->moment)->location);
    for (size_t i = 1; name && i < session->file_count; i++)
        if (strcmp(session->files[i].name, name) == 0)
            return &session->files[i];
    return name ? NULL : session->files;
}

struct debug_session *session_new(struct capture *capture, const char *source_path)
{
    struct debug_session *session = xcalloc(1, sizeof *session);
    session->capture = *capture;
    *capture = (struct capture){0};
    session->source_path = xstrdup(source_path);
    session->outputs = outputs_of(&session->capture, &session->output_count);
    read_file(session, NULL);
    return session;
}

void session_free(struct debug_session *session)
{
    if (!session)
        return;
    if (session->replay) {
        replay_cancel(session->replay);
        session_finish_move(session);
    }
    grid_done(&session->grid);
    items_done(&session->items);
    recording_free(session->recording);
    for (size_t i = 0; i < session->file_count; i++) {
        free(session->files[i].name);
        styled_done(&session->files[i].lines);
    }
    for (size_t i = 0; i < session->fold_count; i++)
        free(session->folds[i].name);
    capture_done(&session->capture);
    free(session->folds);
    free(session->files);
    free(session->outputs);
    free(session->source_path);
    free(session->trail);
    free(session->notice);
    free(session);
}

const struct item *session_item(const struct debug_session *session)
{
    return session->items.count ? &session->items.all[session->chosen] : NULL;
}

bool session_shows_cell(const struct debug_session *session)
{
    const struct item *item = session_item(session);
    return session->grid.count &&
           (session->choice.is_in_grid || item->output || item->type->kind == TYPE_ARRAY);
}

/* A variable that is out of scope stays the choice, and is shown again when it comes back. */
static size_t find_choice(const struct items *items, const struct choice *choice)
{
    for (size_t i = items->count; i-- > 0;) {
        const struct item *item = &items->all[i];
        if (item->kind == ITEM_EFFECT && item->value.state == READING_OUT_OF_BOUNDS &&
            choice->kind == ITEM_EFFECT && choice->index == 0)
            return i;
        bool is_named = choice->address ? item->address == choice->address
                                        : strcmp(item->name, choice->name) == 0;
        if (item->kind == choice->kind && is_named)
            return i;
    }
    if (choice->kind != ITEM_EFFECT || !items->effect_count)
        return 0;
    /* A copy has moved the value since it was stored, so the addresses differ. */
    for (size_t i = items->effect_count; choice->address && i-- > 0;)
        if (items->all[i].effect == EFFECT_WRITE)
            return i;
    return choice->index < items->effect_count ? choice->index : items->effect_count - 1;
}

static char *identify_grid(const struct grid *grid)
{
    return xasprintf("%d %s", (int)grid->kind, grid->count ? grid_name(grid) : "");
}

/* Takes `before`, which identifies the grid that was shown. The same one keeps its place. */
static void show_grid(struct debug_session *session, char *before)
{
    struct grid *grid = &session->grid;
    struct choice *choice = &session->choice;

    grid_done(grid);
    if (session_item(session))
        *grid = grid_of(&session->capture, session->moment, session_item(session),
                        session->prefers_warp);
    for (size_t i = 0; grid_can_fold(grid) && i < session->fold_count; i++)
        if (strcmp(session->folds[i].name, grid_name(grid)) == 0)
            grid->columns = session->folds[i].columns;
    char *now = identify_grid(grid);
    if (strcmp(before, now) != 0)
        session->window = (struct grid_window){0};
    choice->is_in_grid = choice->is_in_grid && choice->cell < grid->count;
    session->window.cursor = choice->is_in_grid ? choice->cell : grid->home;
    session->window.hides_cursor = !choice->is_in_grid && grid->is_astray;
    free(now);
    free(before);
}

void session_choose(struct debug_session *session, size_t item)
{
    const struct item *chosen = &session->items.all[item];
    session->chosen = item;
    session->choice = (struct choice){chosen->kind, .index = item};
    if (chosen->kind != ITEM_EFFECT)
        snprintf(session->choice.name, sizeof session->choice.name, "%s", chosen->name);
    show_grid(session, identify_grid(&session->grid));
}

void session_fold(struct debug_session *session, size_t columns)
{
    *APPEND(session->folds, session->fold_count) =
        (struct fold){xstrdup(grid_name(&session->grid)), columns};
    session->grid.columns = columns;
}

void session_set_cursor(struct debug_session *session, bool is_in_grid, size_t cell)
{
    session->choice.is_in_grid = is_in_grid;
    session->choice.cell = cell;
    session->window.cursor = is_in_grid ? cell : session->grid.home;
    session->window.hides_cursor = !is_in_grid && session->grid.is_astray;
}

void session_tell(struct debug_session *session, char *notice)
{
    free(session->notice);
    session->notice = notice;
}

static void change_trail(struct debug_session *session, enum trail_change change)
{
    if (change == TRAIL_POP)
        session->trail_count--;
    if (change != TRAIL_PUSH || !session->recording)
        return;
    session->trail = xrealloc(session->trail, session->trail_count + 1, sizeof *session->trail);
    session->trail[session->trail_count++] = (struct bookmark){
        moment_thread(session->moment), moment_step(session->moment)->number, session->choice};
}

void session_arrive(struct debug_session *session, const struct move *move, struct found found)
{
    const struct destination *destination = &move->destination;

    session_tell(session, found.error);
    if (found.error || !found.moment.recording)
        return;
    char *grid_before = identify_grid(&session->grid);
    change_trail(session, move->trail);
    grid_done(&session->grid);
    items_done(&session->items);
    if (found.recording) {
        recording_free(session->recording);
        session->recording = found.recording;
    }
    session->moment = found.moment;
    session->scrolled_lines = 0;
    if (!session_source(session))
        read_file(session, trace_file_of(moment_step(found.moment)->location));
    session->items = items_of(found.moment, session->outputs, session->output_count);
    session->choice = move->choice;
    session->chosen = find_choice(&session->items, &session->choice);
    show_grid(session, grid_before);
    if (session->choice.kind == ITEM_EFFECT) {
        session->choice.address = 0;
        session->choice.name[0] = '\0';
    }

    if (destination->finding) {
        session->finding = destination->finding;
        session->is_at_race_partner = destination->kind == TO_RACE_PARTNER;
        session_tell(session, finding_message(destination->finding));
    } else if (destination->kind == TO_NEAREST && !found.is_exact) {
        session_tell(session, message("debug.line-not-run", "line",
                                      MESSAGE_NUMBER(destination->line), NULL));
    }
}

void session_move(struct debug_session *session, const struct move *move)
{
    struct found found;
    if (destination_find_within(session->recording, &move->destination, &found)) {
        session_arrive(session, move, found);
        return;
    }
    session->move = *move;
    session->replay = replay_start(&session->capture, &move->destination);
    if (!session->replay)
        session_tell(session, message("debug.cannot-replay", "reason", strerror(errno), NULL));
}

void session_finish_move(struct debug_session *session)
{
    struct found found = replay_finish(session->replay);
    session->replay = NULL;
    session_arrive(session, &session->move, found);
}

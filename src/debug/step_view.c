/* Words and signs for one moment. */
#include "src/debug/step_view.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/debug/position.h"
#include "src/debug/reading.h"

#include <stdio.h>

/* Takes `text`. */
static void add_taken(struct styled_line *line, enum role role, char *text)
{
    styled_line_add(line, role, text);
    free(text);
}

void step_view_position(struct styled_line *out, const struct debug_session *session)
{
    struct thread_id thread = moment_thread(session->moment);
    const struct launch_shape *shape = position_shape(&session->capture.journal, thread.launch);
    const struct lane_history *history = moment_history(session->moment);

    add_taken(out, ROLE_STRONG,
              message("debug.position", "launch", MESSAGE_NUMBER(thread.launch), "block",
                      position_coordinates(thread.block, shape->grid).text, "thread",
                      position_coordinates(thread.thread, shape->block).text, NULL));
    styled_line_add(out, ROLE_PLAIN, "  ");
    add_taken(out, ROLE_PLAIN,
              message(session->recording->is_last_window ? "debug.step-of" : "debug.step", "number",
                      MESSAGE_NUMBER(moment_step(session->moment)->number + 1), "total",
                      MESSAGE_NUMBER(history->steps[history->step_count - 1].number + 1), NULL));
    styled_line_addf(out, ROLE_FAINT, "  %s()", inspect_function(session->moment));
}

/* The first of `height` lines that have line `middle` in their middle, as far as there are any. */
static size_t first_around(size_t middle, size_t height, size_t count)
{
    size_t first = middle > height / 2 ? middle - height / 2 : 0;
    if (count <= height)
        return 0;
    return first < count - height ? first : count - height;
}

static bool has_finding(const struct debug_session *session, const struct source_file *source,
                        size_t line)
{
    const char *file = source->name ? source->title : NULL;
    const struct finding_list *findings = &session->capture.report.findings;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if ((finding->line == line || finding->other_line == line) &&
            strcmp(finding->file ? finding->file : "", file ? file : "") == 0)
            return true;
    }
    return false;
}

void step_view_source(struct styled *out, struct debug_session *session, size_t height)
{
    const struct source_file *file = session_source(session);
    size_t count = file->lines.count, current = moment_step(session->moment)->location->line;
    long usual = (long)first_around(current - 1, height, count);
    long wanted = usual + session->scrolled_lines;
    size_t first = first_around((wanted > 0 ? (size_t)wanted : 0) + height / 2, height, count);
    int digits = (int)strlen(MESSAGE_NUMBER(count));

    session->scrolled_lines = (long)first - usual;
    for (size_t number = first + 1; number <= count && number <= first + height; number++) {
        struct styled_line line = {0};
        const char *cross = out->ascii ? "x" : "✗", *arrow = out->ascii ? ">" : "▶";
        styled_line_add(&line, ROLE_ERROR, has_finding(session, file, number) ? cross : " ");
        styled_line_addf(&line, number == current ? ROLE_HEADING : ROLE_FAINT, "%s %*zu ",
                         number == current ? arrow : " ", digits, number);
        styled_line_add(&line, ROLE_FAINT, out->ascii ? "| " : "│ ");
        styled_line_append(&line, &file->lines.lines[number - 1]);
        styled_push(out, &line);
    }
}

static char *writer_of(const struct debug_session *session, struct reading value)
{
    return position_of_writer(&session->capture.journal, &value.writer,
                              session->recording->thread.launch);
}

static void add_effect(struct styled_line *line, const struct debug_session *session,
                       const struct item *item)
{
    static const char *const keys[] = {[EFFECT_SET] = "debug.effect.sets",
                                       [EFFECT_READ] = "debug.effect.reads",
                                       [EFFECT_WRITE] = "debug.effect.writes"};
    char *value = reading_describe(session->recording, item->value);
    bool has_writer = item->effect == EFFECT_READ && item->value.writer.time;
    char *writer = has_writer ? writer_of(session, item->value) : xstrdup("");
    add_taken(line, item->value.state == READING_KNOWN ? ROLE_PLAIN : ROLE_ERROR,
              message(has_writer ? "debug.effect.reads-from" : keys[item->effect], "place",
                      item->name, "value", value, "writer", writer, NULL));
    free(writer);
    free(value);
}

static void add_output(struct styled_line *line, const struct item *item)
{
    size_t wrong = item->output->wrong_count;
    const char *key = wrong ? "debug.output.wrong" : "debug.output.right";
    add_taken(line, wrong ? ROLE_ERROR : ROLE_NOTE,
              message(item->output->buffer->is_unordered ? "debug.output.unordered" : key, "name",
                      item->name, "wrong", MESSAGE_NUMBER(wrong), NULL));
}

static void add_variable(struct styled_line *line, const struct debug_session *session,
                         const struct item *item)
{
    enum role role = item->is_set ? ROLE_WARNING : ROLE_PLAIN;
    const struct array_place *array = &item->array;

    styled_line_add(line, role, item->is_set ? "*" : " ");
    styled_line_add(line, role, item->name);
    if (item->type->kind == TYPE_ARRAY && array->name) {
        styled_line_addf(line, ROLE_FAINT, "[%llu]",
                         (unsigned long long)((array->to - array->from) / array->type->size));
        for (const struct type *type = array->type; type->kind == TYPE_ARRAY; type = type->target)
            styled_line_addf(line, ROLE_FAINT, "[%llu]", (unsigned long long)type->count);
        return;
    }
    styled_line_add(line, ROLE_FAINT, " = ");
    add_taken(line, item->value.state == READING_KNOWN ? role : ROLE_FAINT,
              reading_describe(session->recording, item->value));
}

/* The first column has the mark of the chosen item, or tells that the list goes on. */
static const char *margin_sign(const struct styled *out, bool is_chosen, bool has_more_above,
                               bool has_more_below)
{
    if (is_chosen)
        return out->ascii ? ">" : "›";
    if (has_more_above)
        return out->ascii ? "^" : "▲";
    if (has_more_below)
        return out->ascii ? "v" : "▼";
    return " ";
}

static void add_items(struct styled *out, const struct debug_session *session, size_t from,
                      size_t to, size_t middle, size_t height)
{
    size_t first = from + first_around(middle - from, height, to - from);
    size_t end = first + height < to ? first + height : to;

    for (size_t i = first; i < end; i++) {
        const struct item *item = &session->items.all[i];
        bool is_chosen = i == session->chosen;
        struct styled_line line = {0};
        styled_line_add(
            &line, is_chosen && !session->choice.is_in_grid ? ROLE_HEADING : ROLE_FAINT,
            margin_sign(out, is_chosen, i == first && i > from, i + 1 == end && end < to));
        if (item->kind != ITEM_VARIABLE)
            styled_line_add(&line, ROLE_PLAIN, " ");
        if (item->kind == ITEM_EFFECT)
            add_effect(&line, session, item);
        else if (item->kind == ITEM_VARIABLE)
            add_variable(&line, session, item);
        else
            add_output(&line, item);
        styled_push(out, &line);
    }
}

void step_view_effects(struct styled *out, const struct debug_session *session, size_t height)
{
    size_t count = session->items.effect_count;
    bool has_barrier = moment_step(session->moment)->has_barrier;

    add_items(out, session, 0, count, session->chosen < count ? session->chosen : 0, height);
    if (count == 0 || (has_barrier && count < height))
        styled_say(out, 2, ROLE_FAINT,
                   message(has_barrier ? "debug.effect.barrier" : "debug.effect.none", NULL));
}

/* While an effect is chosen, the list shows its end: the newest variables, and the outputs. */
void step_view_variables(struct styled *out, const struct debug_session *session, size_t height)
{
    const struct items *items = &session->items;
    size_t middle = session->chosen >= items->effect_count ? session->chosen : items->count;
    add_items(out, session, items->effect_count, items->count, middle, height);
}

static void add_value(struct styled_line *out, const struct debug_session *session,
                      const char *place, const struct cell *cell)
{
    char *unknown = cell->value.state == READING_KNOWN
                        ? NULL
                        : reading_describe(session->recording, cell->value);
    styled_line_addf(out, cell->is_wrong ? ROLE_ERROR : ROLE_STRONG, "%s = %s", place,
                     unknown ? unknown : cell->text);
    free(unknown);
    if (*cell->expected) {
        styled_line_add(out, ROLE_PLAIN, "  ");
        add_taken(
            out, ROLE_NOTE,
            message(session->grid.kind == GRID_OUTPUT ? "debug.expected" : "debug.expected-at-end",
                    "value", cell->expected, NULL));
    }
    if (cell->value.writer.time) {
        char *writer = writer_of(session, cell->value);
        styled_line_add(out, ROLE_PLAIN, "  ");
        add_taken(out, ROLE_PLAIN, message("debug.written-by", "writer", writer, NULL));
        free(writer);
    }
}

void step_view_chosen(struct styled_line *out, const struct debug_session *session)
{
    const struct item *item = session_item(session);
    const struct grid *grid = &session->grid;
    struct cell cell = {0};

    if (!item)
        return;
    bool is_cell = session_shows_cell(session);
    if (is_cell || (item->kind == ITEM_EFFECT && grid->kind == GRID_ARRAY))
        grid_read(grid, session->window.cursor, 1, &cell);
    if (!is_cell) {
        if (cell.address != item->address)
            cell = (struct cell){0};
        cell.value = item->value;
        char *text = reading_describe(session->recording, item->value);
        snprintf(cell.text, sizeof cell.text, "%s", text);
        free(text);
    }
    char *place = is_cell ? grid_cell_name(grid, session->window.cursor) : xstrdup(item->name);
    add_value(out, session, place, &cell);
    free(place);
}

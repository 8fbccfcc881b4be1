/* One visit to a captured run: the moment in view, the value that is chosen, and the way back. */
#ifndef CUTOR_DEBUG_SESSION_H
#define CUTOR_DEBUG_SESSION_H

#include "src/debug/grid_view.h"
#include "src/debug/replay.h"

/* Which value to show. It outlasts a move, although the items are made anew. */
struct choice {
    enum item_kind kind;
    char name[128];   /* of a variable or an output */
    size_t index;     /* among the effects */
    uint64_t address; /* if not 0, the effect that touches it is preferred */
    bool is_in_grid;  /* the keys move the cursor, which then stays at `cell` */
    size_t cell;
};

struct bookmark {
    struct thread_id thread;
    uint64_t step;
    struct choice choice;
};

/* What going somewhere does to the way back. */
enum trail_change { TRAIL_KEEP, TRAIL_PUSH, TRAIL_POP };

struct move {
    struct destination destination;
    struct choice choice; /* once there */
    enum trail_change trail;
};

/* Owns everything. */
struct debug_session {
    struct capture capture;
    char *source_path;
    struct output *outputs;
    size_t output_count;

    struct recording *recording; /* NULL until the first move has ended */
    struct moment moment;
    const struct finding *finding; /* the last one gone to, or NULL */
    bool is_at_race_partner;
    struct items items;
    size_t chosen; /* among the items, if there are any */
    struct choice choice;
    bool prefers_warp;
    struct grid grid;
    struct grid_window window;
    struct fold {
        char *name;
        size_t columns;
    } * folds; /* the widths that the user has given to arrays; the last for a name holds */
    size_t fold_count;

    struct source_file {
        char *name;        /* as trace_file_of gives it */
        const char *title; /* the name to show; borrowed */
        struct styled lines;
    } * files; /* the one under test first */
    size_t file_count;
    long scrolled_lines; /* of the source, away from the current line */

    struct bookmark *trail;
    size_t trail_count;
    struct replay *replay; /* under way, or NULL */
    struct move move;      /* that it is for */
    char *notice;          /* what the last move has to tell; whoever shows it takes it */
};

/* Takes the capture, and leaves it empty. */
struct debug_session *session_new(struct capture *capture, const char *source_path);
void session_free(struct debug_session *session);

/* Arrives at once, or starts `replay`. session_finish_move must then follow. */
void session_move(struct debug_session *session, const struct move *move);
void session_finish_move(struct debug_session *session); /* waits for the replay */
/* For a caller that has sought the destination itself. Takes what `found` holds. */
void session_arrive(struct debug_session *session, const struct move *move, struct found found);

void session_choose(struct debug_session *session, size_t item);
void session_fold(struct debug_session *session, size_t columns); /* the grid in view */
void session_set_cursor(struct debug_session *session, bool is_in_grid, size_t cell);
const struct item *session_item(const struct debug_session *session); /* may be NULL */
/* Whether the chosen value is the cell at the cursor. An array has no value of its own. */
bool session_shows_cell(const struct debug_session *session);
void session_tell(struct debug_session *session, char *notice); /* takes it; may be NULL */
/* The file of the current line. */
const struct source_file *session_source(const struct debug_session *session);

#endif

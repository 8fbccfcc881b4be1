/* The screens that explain a run: pictures, the tutor, the debrief, and a card's demo. */
#ifndef CUTOR_TUI_GUIDE_H
#define CUTOR_TUI_GUIDE_H

#include "src/picture/scene.h"
#include "src/tui/screen.h"

/* `find_scene` is asked at every redraw, as a new check may replace the scene; it may give NULL.
 * The bank map opens at `line`, if that uses shared memory. */
void pictures_open(struct tui *tui, struct scene *(*find_scene)(struct tui *tui),
                   const struct finding *finding, unsigned line);
void pictures_open_for_attempt(struct tui *tui);
bool pictures_are_offered(const struct tui *tui);

void tutor_screen_open(struct tui *tui);
bool tutor_screen_is_offered(const struct tui *tui);

void debrief_screen_open(struct tui *tui);
bool debrief_screen_is_offered(const struct tui *tui);

void profile_screen_open(struct tui *tui);
bool profile_screen_is_offered(const struct tui *tui);
/* Brings the attempt's profile up to date, with the background job. False until it is. */
bool profile_screen_update(struct tui *tui);

void case_screen_open(struct tui *tui);

void demo_screen_open(struct tui *tui);
bool demo_screen_is_offered(const struct tui *tui);

void files_screen_open(struct tui *tui);
bool files_screen_is_offered(const struct tui *tui);

#endif

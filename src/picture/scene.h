/* What pictures are drawn from: one report, and the source that it judged. */
#ifndef CUTOR_PICTURE_SCENE_H
#define CUTOR_PICTURE_SCENE_H

#include "checker/report/report.h"
#include "src/course/lesson.h"

/* What a line can cost, in the order of how much each usually tells. */
enum metric { METRIC_CONFLICTS, METRIC_ATOMICS, METRIC_COLLISIONS, METRIC_SECTORS, METRIC_NONE };

/* Borrows the report, and owns the rest. */
struct scene {
    const struct report *report;
    char *source;            /* UTF-8; NULL when it could not be read */
    struct line_cost *lines; /* summed over every launch, by rising line */
    size_t line_count;
    unsigned *ways_before; /* for each of those, at the check before; 0: not known */
    char **headers;        /* by finding: the text of its file, if that is another; may be NULL */
    size_t header_count;
    struct other_lines other_lines; /* summed over every launch */
    char **other_code;              /* the text of each; NULL until the headers are read */
    struct costs untaught;          /* not 0: left out of `lines`, and not to be shown */
};

/* `lesson` is the one that the code belongs to, or NULL. */
void scene_init(struct scene *scene, const struct report *report, const char *source,
                const struct lesson *lesson);
/* Fills `ways_before` from the last check of that file, and leaves this one for the next. */
void scene_remember(struct scene *scene, const char *path);
/* Reads the other files that findings and costs lie in. They are looked for beside `path`. */
void scene_read_headers(struct scene *scene, const char *path);
void scene_done(struct scene *scene);

bool scene_holds(const struct scene *scene,
                 const struct finding *finding); /* not in another file */
/* The text that the finding's line numbers refer to, or NULL when that has not been read. */
const char *scene_source_of(const struct scene *scene, const struct finding *finding);
uint64_t scene_cost(const struct scene *scene, unsigned line, enum metric metric);
uint64_t scene_highest_cost(const struct scene *scene, enum metric metric);
uint64_t scene_measure(const struct costs *costs, enum metric metric);
/* The n of an n-way bank conflict: 1 for none, and 0 for a line without shared memory. */
unsigned scene_ways(const struct line_cost *line);

#endif

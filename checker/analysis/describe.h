/* Threads and places in memory, as the facts of a finding. */
#ifndef CUTOR_ANALYSIS_DESCRIBE_H
#define CUTOR_ANALYSIS_DESCRIBE_H

#include "checker/machine/state.h"

/* `thread` counts through the launch, as `first_thread` does. */
void describe_thread(struct facts *facts, struct phrase_fact name, const struct work *work,
                     uint32_t thread);
void describe_lane(struct facts *facts, struct phrase_fact name, const struct warp *warp,
                   uint32_t lane);
void describe_block(struct facts *facts, const struct block *block);
/* Adds "name" when the region has one and the facts have none yet. */
void describe_name(struct facts *facts, const struct region *region);
/* Adds "name" as well when the region has one. */
void describe_region(struct facts *facts, struct phrase_fact name, const struct region *region);
void describe_element(struct facts *facts, struct phrase_fact name, const struct region *region,
                      int64_t element);
/* "3, 16-31" */
void describe_lanes(struct facts *facts, struct text_fact name, uint32_t lanes);

/* The user's line for a site: its own, or else the host's line that launched the kernel. */
unsigned describe_line(const struct work *work, const struct site *site);
/* For a site that is blamed on a call in the file under test, adds a sentence with the header and
 * the line where it really is. Gives that phrase, or NULL for any other site. */
struct facts *describe_header(struct facts *facts, struct phrase_fact name, const char *key,
                              const struct program *program, const struct site *site);
/* The kernel, and the moment in it, by which the debugger finds the place again. */
void describe_launch(struct facts *facts, const struct run *run);
/* As finding_add, at an operation of this launch. A new finding has those facts. */
struct finding *describe_finding(struct run *run, enum finding_kind kind, enum severity severity,
                                 const char *code, const struct op *op, unsigned other_line,
                                 uint64_t count);
/* Such as "9 (helper.cu)" when `other` is in another file than `site`, and else NULL. A finding's
 * other line must be in its own file, so such a line can only be named in its words. The caller
 * frees it. */
char *describe_line_elsewhere(const struct site *site, const struct program *other_program,
                              const struct site *other);

#endif

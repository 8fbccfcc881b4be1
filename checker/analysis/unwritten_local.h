/* Unwritten bytes in local memory. These are events of the observer in undefined.c. */
#ifndef CUTOR_ANALYSIS_UNWRITTEN_LOCAL_H
#define CUTOR_ANALYSIS_UNWRITTEN_LOCAL_H

#include "checker/analysis/checks.h"

void unwritten_local_begin_thread(struct warp *warp);
void unwritten_local_begin_call(struct warp *warp, const struct op *probe);
void unwritten_local_access(struct warp *warp, const struct op *op, uint32_t lanes,
                            uint32_t offset);
void unwritten_local_print(struct warp *warp, const struct op *op, uint32_t lane, uint64_t address);

#endif

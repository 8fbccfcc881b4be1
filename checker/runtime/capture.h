/* Stream capture: which calls go into a graph, and which are refused meanwhile. */
#ifndef CUTOR_RUNTIME_CAPTURE_H
#define CUTOR_RUNTIME_CAPTURE_H

#include "checker/runtime/stream.h"

struct captures {
    struct streams *streams;
    struct capture *items; /* those that have not ended */
    size_t count;
    uint32_t latest_number;
};

/* Comes before any call is answered, and may set `call->capture`. False when it has answered the
 * call itself. */
bool capture_admit(struct captures *captures, struct call *call);
/* Comes after a call that was admitted. */
void capture_note(struct captures *captures, struct call *call);
void capture_begin(struct captures *captures, struct call *call);
void capture_end(struct captures *captures, struct call *call);
void capture_get_info(struct captures *captures, struct call *call);
void capture_drop_all(struct captures *captures);

#endif

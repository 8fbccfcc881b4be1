/* The side that answers the stand-in. It knows nothing of sockets or processes: a request goes in
 * and a reply comes out. Every byte of a request, and of the shared memory, is untrusted. */
#ifndef CUTOR_RUNTIME_SERVER_H
#define CUTOR_RUNTIME_SERVER_H

#include "checker/runtime/context.h"

struct server;

/* The file that a server shares with its program, or -1 with errno. The caller closes it. */
int server_make_memory(void);
/* NULL, with errno, when that file cannot be mapped. `setup` must outlive it. */
struct server *server_new(const struct server_setup *setup, struct finding_list *findings);
struct wire_shared *server_shared(struct server *server);

/* False when the request takes no reply. */
bool server_answer(struct server *server, const struct wire_request *request,
                   struct wire_reply *reply);
/* Whether a kernel waits for the host. The host may set its flag without any call, so the server
 * should then be given the time in which no request comes. */
bool server_is_waiting(const struct server *server);
void server_use_idle_time(struct server *server);
/* Whether the program has been told to stop, and has received every reply. */
bool server_is_done(const struct server *server);

struct server_outcome {
    bool cancelled;   /* the simulator's `progress` stopped a launch */
    bool used_timing; /* the program asked for the time between two events */
};

/* Adds the findings that explain how the program ended. */
struct server_outcome server_conclude(struct server *server, enum process_end end, int code);
void server_free(struct server *server);

#endif

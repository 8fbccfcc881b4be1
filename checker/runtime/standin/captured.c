/* Keeps the requests that the server says belong in a graph, until their capture ends. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <stdlib.h>

static struct capture {
    uint64_t number;
    struct steps steps;
} * captures;
static size_t capture_count;

static struct capture *capture_numbered(uint64_t number)
{
    for (size_t i = 0; i < capture_count; i++)
        if (captures[i].number == number)
            return &captures[i];
    captures = standin_grow(captures, capture_count, sizeof *captures);
    captures[capture_count] = (struct capture){.number = number};
    return &captures[capture_count++];
}

void standin_add_step(struct steps *steps, const struct wire_request *request, const void *data,
                      size_t size)
{
    void *copy = standin_grow(NULL, 0, size + 1);
    if (size)
        marks_plain_move(copy, data, size);
    steps->items = standin_grow(steps->items, steps->count, sizeof *steps->items);
    steps->items[steps->count++] = (struct step){*request, copy, size};
}

void standin_free_steps(struct steps *steps)
{
    for (size_t i = 0; i < steps->count; i++)
        free(steps->items[i].data);
    free(steps->items);
    *steps = (struct steps){0};
}

cudaError_t standin_submit(const struct wire_request *request, const void *data, size_t size,
                           struct wire_reply *reply)
{
    struct wire_reply own;
    reply = reply ? reply : &own;
    cudaError_t error = standin_ask(request, reply);
    if (reply->capture) {
        standin_lock();
        standin_add_step(&capture_numbered(reply->capture)->steps, request, data, size);
        standin_unlock();
    }
    return error;
}

struct steps standin_take_steps(uint64_t capture)
{
    standin_lock();
    struct capture *found = capture_numbered(capture);
    struct steps steps = found->steps;
    *found = captures[--capture_count];
    standin_unlock();
    return steps;
}

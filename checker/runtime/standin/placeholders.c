/* Host code that names a __device__ or __constant__ variable gets a placeholder in host memory,
 * which the device never sees. That does no harm while both hold the same value. So a load is
 * compared with the device's value at once. A store is compared at the next launch, because the
 * program may still copy the placeholder to the device. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

/* Watching slows down other accesses, and each comparison asks the server. */
enum { WATCHED_BYTES = 4096, MOST_COMPARISONS = 4096 };

static struct placeholder {
    uintptr_t start;
    size_t size;
    const char *name;
    uint32_t module;
    bool is_stored_to;
    struct wire_request store; /* the first since the latest launch */
} * placeholders;
static size_t placeholder_count;
static uintptr_t lowest = UINTPTR_MAX, highest;

void standin_watch_placeholder(uint32_t module, const void *start, size_t size, const char *name)
{
    struct placeholder added = {(uintptr_t)start, size, name, .module = module};
    standin_lock();
    placeholders = standin_grow(placeholders, placeholder_count, sizeof *placeholders);
    placeholders[placeholder_count++] = added;
    lowest = added.start < lowest ? added.start : lowest;
    highest = added.start + size > highest ? added.start + size : highest;
    for (size_t at = 0; at < size && at < WATCHED_BYTES; at++)
        *marks_may_be_near(added.start + at) = true;
    standin_unlock();
}

static void compare(const struct placeholder *placeholder, struct wire_request *request)
{
    marks_plain_move(&request->placeholder.bits,
                     (const void *)(placeholder->start + request->placeholder.offset),
                     request->placeholder.size);
    standin_ask_about(request, placeholder->name, NULL);
}

static void note_access(struct placeholder *placeholder, size_t offset, size_t size, bool is_store)
{
    static unsigned comparisons;
    if (placeholder->is_stored_to || comparisons == MOST_COMPARISONS)
        return;
    comparisons++;
    struct wire_request request = standin_request(WIRE_PLACEHOLDER, "");
    request.module = placeholder->module;
    request.placeholder.offset = offset;
    request.placeholder.size = size;
    request.placeholder.is_store = is_store;
    placeholder->is_stored_to = is_store;
    if (is_store)
        placeholder->store = request;
    else
        compare(placeholder, &request);
}

void standin_touch_placeholder(const void *address, size_t size, bool is_store)
{
    uintptr_t at = (uintptr_t)address;
    if (at < lowest || at >= highest || size > sizeof(uint64_t))
        return;
    standin_lock();
    for (size_t i = 0; i < placeholder_count; i++) {
        if (at >= placeholders[i].start &&
            at + size <= placeholders[i].start + placeholders[i].size)
            note_access(&placeholders[i], at - placeholders[i].start, size, is_store);
    }
    standin_unlock();
}

void standin_compare_placeholders(void)
{
    standin_lock();
    for (size_t i = 0; i < placeholder_count; i++) {
        if (placeholders[i].is_stored_to)
            compare(&placeholders[i], &placeholders[i].store);
        placeholders[i].is_stored_to = false;
    }
    standin_unlock();
}

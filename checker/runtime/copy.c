/* Copies and fills: what NVIDIA's runtime accepts, what it waits for, and why it refuses. */
#include "checker/runtime/copy.h"

#include "checker/analysis/fill_use.h"
#include "checker/analysis/unwritten_copy.h"
#include "checker/base/alloc.h"
#include "checker/runtime/variable.h"

#include <stdlib.h>
#include <string.h>

enum { COPY_NANOSECONDS = 2000, BYTES_PER_NANOSECOND = 16, SMALL_COPY = 4096 };

/* No kernel overtook an upload of this size, in 1,000 tries on an H200. One of 256 KiB lost 274. */
enum { LARGEST_DIRECT_UPLOAD = 64 << 10 };

/* One end of a copy. */
struct end {
    uint64_t address, pitch;
    struct region region;
};

static struct end end_at(struct copier *copier, struct call *call, uint64_t address, uint64_t pitch)
{
    return (struct end){address, pitch, memory_find(copier->memory, call, address)};
}

/* Whether the bytes are in the simulator, and not only in the program. */
static bool is_simulated(const struct end *end)
{
    return end->region.kind != WIRE_PAGEABLE && end->region.kind != WIRE_REGISTERED;
}

static bool check_range(struct call *call, const struct end *end, bool is_target)
{
    const struct region *region = &end->region;
    uint64_t width = call->request->copy.width;
    uint64_t height = call->request->copy.height;
    uint64_t size = 0;
    if (__builtin_mul_overflow(end->pitch, height - 1, &size) ||
        __builtin_add_overflow(size, width, &size))
        size = UINT64_MAX;
    const char *code = NULL;
    if (!end->address)
        code = is_target ? "runtime.copy.null-target" : "runtime.copy.null-source";
    else if (end->pitch < width)
        code = "runtime.copy.pitch";
    else if ((int64_t)size < 0)
        code = "runtime.copy.negative";
    else if (region->is_from_kernel && call->request->operation == WIRE_COPY)
        code = "runtime.kernel-heap";
    else if (region->kind == WIRE_PAGEABLE || memory_holds(region, end->address, size))
        return true;
    else if (!region->size)
        code = "runtime.copy.unknown";
    else if (region->freed)
        code = region->freed_line ? "runtime.copy.freed" : "runtime.copy.freed-unplaced";
    else
        code = end->address == region->address ? "runtime.copy.too-long" : "runtime.copy.past-end";
    bool is_pitch = end->pitch < width && height > 1 && call->request->operation == WIRE_COPY;
    struct facts *facts = call_fail_with_line(
        call, is_pitch ? CUDA_INVALID_PITCH : CUDA_INVALID_VALUE, code, region->freed_line);
    memory_describe(facts, region);
    facts_add_size(facts, FACT_SIZE, size);
    facts_add_size(facts, FACT_ROOM, region->size);
    facts_add_size(facts, FACT_OFFSET_SIZE, end->address - region->address);
    facts_add_size(facts, FACT_PITCH, end->pitch);
    facts_add_size(facts, FACT_WIDTH_SIZE, width);
    return false;
}

/* A block from malloc has no name of its own, so it goes by the argument that points to it. */
static char *name_argument(const struct call *call, bool is_target)
{
    const struct device_code *code = call->context->setup->code;
    size_t file = host_line_file(call->site.line);
    return file < code->file_count
               ? variable_copied(code->files[file].text, host_line_number(call->site.line),
                                 call->name, is_target)
               : NULL;
}

/* NVIDIA's runtime would go ahead and damage its neighbours, so nothing after this could be
 * trusted. */
static bool check_host_block(struct copier *copier, struct call *call, const struct end *end,
                             bool is_target)
{
    static const char *const codes[] = {[WIRE_ON_HEAP] = "runtime.copy.short-host-block",
                                        [WIRE_ON_STACK] = "runtime.copy.short-variable",
                                        [WIRE_STATIC] = "runtime.copy.short-global"};
    const struct wire_request *request = call->request;
    const struct wire_room *room = is_target ? &request->copy.to_room : &request->copy.from_room;
    uint64_t size = end->pitch * (request->copy.height - 1) + request->copy.width;
    if (end->region.kind != WIRE_PAGEABLE || !room->storage || room->storage >= COUNT(codes))
        return true;
    struct host_variable variable = host_variables_find(copier->variables, room);
    if (size <= variable.size - variable.offset)
        return true;
    struct facts *facts = call_report(call, FINDING_OUT_OF_BOUNDS, codes[room->storage], 0);
    char *name =
        room->storage == WIRE_ON_HEAP ? name_argument(call, is_target) : xstrdup(variable.name);
    facts_add_size(facts, FACT_SIZE, size);
    facts_add_size(facts, FACT_ROOM, variable.size - variable.offset);
    facts_add_size(facts, FACT_OFFSET_SIZE, variable.offset);
    if (name)
        facts_add_text(facts, FACT_NAME, name);
    if (name && variable.offset)
        facts_add_text(facts, FACT_WORDING, "runtime.copy.short-rest");
    else if (name && room->storage != WIRE_STATIC)
        facts_add_text(facts, FACT_WORDING,
                       variable.name ? "runtime.copy.short-local" : "runtime.copy.short-named");
    free(name);
    call->context->stopped = true;
    return false;
}

static const char *direction_name(bool from_device, bool to_device)
{
    if (from_device)
        return to_device ? "cudaMemcpyDeviceToDevice" : "cudaMemcpyDeviceToHost";
    return to_device ? "cudaMemcpyHostToDevice" : "cudaMemcpyHostToHost";
}

/* Only ordinary host memory in a device's place is refused: the runtime knows all other kinds. */
static bool check_direction(struct call *call, const struct end *to, const struct end *from)
{
    uint64_t direction = call->request->copy.direction;
    bool to_device = direction == WIRE_HOST_DEVICE || direction == WIRE_DEVICE_DEVICE;
    bool from_device = direction == WIRE_DEVICE_HOST || direction == WIRE_DEVICE_DEVICE;
    bool bad_target = to_device && to->region.kind == WIRE_PAGEABLE;
    if (!bad_target && !(from_device && from->region.kind == WIRE_PAGEABLE))
        return true;
    bool is_from_device = from->region.kind == WIRE_DEVICE || from->region.kind == WIRE_MANAGED;
    bool is_to_device = to->region.kind == WIRE_DEVICE || to->region.kind == WIRE_MANAGED;
    const char *code = bad_target ? "runtime.copy.host-target" : "runtime.copy.host-source";
    if (call->request->flags & WIRE_NAMES_SYMBOL && !is_simulated(to) && !is_simulated(from))
        code = "runtime.copy.symbol";
    else if (direction != WIRE_DEVICE_DEVICE && is_from_device != is_to_device)
        code = "runtime.copy.swapped";
    else if (is_from_device != is_to_device)
        code = "runtime.copy.other-direction";
    struct facts *facts = call_fail(call, CUDA_INVALID_VALUE, code);
    facts_add_text(facts, FACT_GIVEN, direction_name(from_device, to_device));
    facts_add_text(facts, FACT_ACTUAL, direction_name(is_from_device, is_to_device));
    return false;
}

/* The rows of each end come in rising order, so one pass over both finds any two that meet. Rows
 * that only interleave, as when one column is copied to another, do not overlap. */
static bool ends_overlap(const struct end *to, const struct end *from, uint64_t width,
                         uint64_t height)
{
    if (to->address > from->address + from->pitch * (height - 1) + width ||
        from->address > to->address + to->pitch * (height - 1) + width)
        return false;
    for (uint64_t to_row = 0, from_row = 0; to_row < height && from_row < height;) {
        uint64_t target = to->address + to_row * to->pitch;
        uint64_t source = from->address + from_row * from->pitch;
        if (target < source + width && source < target + width)
            return true;
        ++*(target < source ? &to_row : &from_row);
    }
    return false;
}

static void check_overlap(struct call *call, const struct end *to, const struct end *from)
{
    uint64_t width = call->request->copy.width;
    uint64_t height = call->request->copy.height;
    /* In ordinary memory nothing bounds the number of rows. */
    if ((!is_simulated(to) && height > 1) || !ends_overlap(to, from, width, height))
        return;
    if (to->address == from->address && to->pitch == from->pitch) {
        call_warn(call, FINDING_UNDEFINED_BEHAVIOR, "runtime.copy.onto-itself");
        return;
    }
    struct facts *facts = call_report(call, FINDING_UNDEFINED_BEHAVIOR, "runtime.copy.overlap", 0);
    facts_add_size(facts, FACT_SIZE, width * height);
    facts_add_size(facts, FACT_OFFSET_SIZE,
                   to->address > from->address ? to->address - from->address
                                               : from->address - to->address);
}

static void copy_rows(struct call *call, struct sim_call queued, const struct end *to,
                      const struct end *from, uint64_t width, uint64_t height)
{
    for (uint64_t row = 0; row < height; row++)
        sim_copy(call->context->sim, queued, to->address + row * to->pitch,
                 from->address + row * from->pitch, width);
}

static bool wait_for(struct call *call, struct sim_call queued)
{
    sim_sync_next(call->context->sim, queued.stream);
    return call_finish_wait(call);
}

static bool is_on_host(const struct end *end)
{
    return end->region.kind != WIRE_DEVICE && end->region.kind != WIRE_MANAGED;
}

/* Whether the call waits for the earlier work of its stream. An asynchronous copy still does when
 * it goes into ordinary memory or stays on the host, and a plain one within the device does not. */
static bool copy_waits(const struct call *call, const struct end *to, const struct end *from)
{
    if (call->request->flags & WIRE_ASYNC)
        return to->region.kind == WIRE_PAGEABLE || (is_on_host(to) && is_on_host(from));
    return to->region.kind != WIRE_DEVICE || from->region.kind != WIRE_DEVICE;
}

/* cudaMemcpy returns once it has moved ordinary memory to a pinned buffer of the driver's. The rest
 * of the way is work in the stream, which a non-blocking stream can overtake. */
static bool ends_after_return(const struct end *to, const struct end *from, uint64_t size)
{
    return to->region.kind == WIRE_DEVICE && from->region.kind == WIRE_PAGEABLE &&
           size > LARGEST_DIRECT_UPLOAD;
}

static void forget_fill(struct copier *copier, uint64_t address)
{
    for (size_t i = 0; i < COPY_DOUBTFUL_FILLS; i++)
        if (copier->fills[i].address == address)
            copier->fills[i].address = 0;
}

/* See standin/downloads.c. */
static void tell_room(struct copier *copier, struct call *call)
{
    const struct wire_room *room = &call->request->copy.to_room;
    if (call->request->copy.height != 1 || call->site.in_library ||
        (room->storage != WIRE_ON_HEAP && room->storage != WIRE_ON_STACK))
        return;
    struct host_variable variable = host_variables_find(copier->variables, room);
    call->reply->value[1] = call->site.line;
    if (!variable.offset && (variable.name || room->storage == WIRE_ON_HEAP))
        call->reply->value[2] = variable.size;
}

void copy_report_short(struct call *call)
{
    const struct wire_download *download = &call->request->uncopied;
    struct call copier = {.context = call->context, .site.line = (unsigned)download->line};
    struct facts *facts =
        call_report(&copier, FINDING_UNINITIALIZED, "runtime.copy.too-short", call->site.line);
    facts_add_size(facts, FACT_SIZE, download->size);
    facts_add_size(facts, FACT_ROOM, download->room);
    facts_add_number(facts, FACT_AT, call->site.line);
    facts_free(copier.discarded_facts);
}

static void route_copy(struct copier *copier, struct call *call, struct sim_call queued,
                       const struct end *to, const struct end *from)
{
    uint64_t width = call->request->copy.width;
    uint64_t height = call->request->copy.height;
    bool waits = copy_waits(call, to, from);
    queued.copy_bytes = width * height;
    check_overlap(call, to, from);
    forget_fill(copier, to->region.address);
    if (call_is_captured(call))
        return;
    if (waits && !wait_for(call, queued))
        return;
    call_add_work(call, COPY_NANOSECONDS + width * height / BYTES_PER_NANOSECOND);
    if (is_simulated(to) && is_simulated(from)) {
        copy_rows(call, queued, to, from, width, height);
        if (waits)
            wait_for(call, queued);
    } else if (is_simulated(to) || is_simulated(from)) {
        const struct end *simulated = is_simulated(to) ? to : from;
        copier->transfer =
            (struct transfer){.upload = simulated == to,
                              .waits = waits && !ends_after_return(to, from, width * height),
                              .call = queued,
                              .address = simulated->address,
                              .pitch = simulated->pitch,
                              .width = width,
                              .total = width * height,
                              .host_address = to->address,
                              .host_pitch = to->pitch};
        call->reply->value[0] = simulated == to ? WIRE_UPLOAD : WIRE_DOWNLOAD;
        if (simulated == from)
            tell_room(copier, call);
    } else {
        call->reply->value[0] = WIRE_WITHIN_HOST;
    }
}

bool copy_is_only_queued(struct copier *copier, struct call *call)
{
    const struct wire_request *request = call->request;
    struct end to = end_at(copier, call, request->copy.to, 0);
    if (request->operation == WIRE_FILL)
        return to.region.kind == WIRE_DEVICE || (is_simulated(&to) && request->flags & WIRE_ASYNC);
    struct end from = end_at(copier, call, request->copy.from, 0);
    return is_simulated(&to) && is_simulated(&from) && !copy_waits(call, &to, &from);
}

bool copy_waits_on_card(struct copier *copier, struct call *call)
{
    struct end to = end_at(copier, call, call->request->copy.to, 0);
    struct end from = end_at(copier, call, call->request->copy.from, 0);
    return copy_waits(call, &to, &from);
}

void copy_start(struct copier *copier, struct call *call)
{
    const struct wire_request *request = call->request;
    struct end to = end_at(copier, call, request->copy.to, request->copy.to_pitch);
    struct end from = end_at(copier, call, request->copy.from, request->copy.from_pitch);
    struct sim_call queued;
    if (request->copy.direction > WIRE_ANY)
        facts_add_size(call_fail(call, CUDA_INVALID_DIRECTION, "runtime.copy.no-direction"),
                       FACT_VALUE_SIZE, request->copy.direction);
    else if (stream_enqueue(copier->streams, call, request->copy.stream, &queued) &&
             request->copy.width && request->copy.height && check_range(call, &to, true) &&
             check_range(call, &from, false) && check_direction(call, &to, &from) &&
             check_host_block(copier, call, &to, true) &&
             check_host_block(copier, call, &from, false))
        route_copy(copier, call, queued, &to, &from);
}

_Static_assert((int)WIRE_POISON == (int)SIM_POISON &&
                   (int)WIRE_MARK_COMPUTED == (int)SIM_MARK_COMPUTED,
               "the stand-in and the simulator agree on marks");

static bool is_new_word(const unsigned char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word == WIRE_NEW_WORD;
}

/* Finds the next run of words that the host never wrote. Among very much data one word
 * may be the same by chance, so in a large copy it takes two in a row. */
static bool find_new_words(const unsigned char *bytes, uint64_t size, bool is_large,
                           uint64_t *start, uint64_t *end)
{
    enum { WORD = sizeof(uint32_t) };
    for (*start = *end; *start + WORD <= size; *start += WORD) {
        for (*end = *start; *end + WORD <= size && is_new_word(bytes + *end);)
            *end += WORD;
        if (*end - *start > (is_large ? WORD : 0))
            return true;
    }
    return false;
}

/* Both move `size` bytes at `place` in the window, with the marks of those that are unwritten. */
static void upload(struct context *context, struct sim_call queued, uint64_t address,
                   uint64_t place, uint64_t size)
{
    const struct wire_shared *shared = context->shared;
    sim_write(context->sim, queued, address, shared->window + place, size);
    if (shared->marks_in_use)
        unwritten_copy_from_host(context->sim, address, size, shared->window_marks + place);
    for (uint64_t start, end = 0; find_new_words(shared->window + place, size,
                                                 queued.copy_bytes > SMALL_COPY, &start, &end);) {
        /* The word begins with a 0, which may be the end of a string that a library wrote. */
        start += start && shared->window[place + start - 1];
        unwritten_copy_never_written(context->sim, address + start, end - start, queued.line);
    }
}

static void download(struct context *context, struct sim_call queued, uint64_t address,
                     uint64_t place, uint64_t size)
{
    struct wire_shared *shared = context->shared;
    uint16_t *marks = shared->window_marks + place;
    sim_read(context->sim, queued, shared->window + place, address, size);
    if (unwritten_copy_to_host(context->sim, queued, address, size, shared->window + place, marks))
        shared->marks_in_use = 1;
    else if (shared->marks_in_use)
        memset(marks, 0, size * sizeof *marks);
}

void copy_transfer(struct copier *copier, struct call *call)
{
    struct transfer *transfer = &copier->transfer;
    uint64_t size = call->request->memory.size;
    if (transfer->done >= transfer->total || size > WIRE_WINDOW_BYTES ||
        size > transfer->total - transfer->done) {
        call_reject(call);
        return;
    }
    for (uint64_t moved = 0; moved < size;) {
        uint64_t column = transfer->done % transfer->width;
        uint64_t rest = transfer->width - column;
        uint64_t piece = rest < size - moved ? rest : size - moved;
        uint64_t row = transfer->done / transfer->width;
        uint64_t address = transfer->address + row * transfer->pitch + column;
        if (!transfer->upload)
            transfer->call.host_address =
                transfer->host_address + row * transfer->host_pitch + column;
        if (transfer->upload)
            upload(call->context, transfer->call, address, moved, piece);
        else
            download(call->context, transfer->call, address, moved, piece);
        moved += piece;
        transfer->done += piece;
    }
    call->context->guards_are_stale = true;
    if (transfer->done == transfer->total && transfer->waits)
        wait_for(call, transfer->call);
}

/* A value whose bytes are all the same, such as 0x3f3f3f3f, gives what its author expects. */
static void check_fill_value(struct call *call)
{
    int32_t value = (int32_t)call->request->copy.from;
    uint32_t word = (uint8_t)value * 0x01010101U;
    if ((value >= INT8_MIN && value <= UINT8_MAX) || word == (uint32_t)value ||
        (word & UINT16_MAX) == (uint32_t)value)
        return;
    struct facts *facts = call_warn(call, FINDING_API_ERROR, "runtime.fill.not-a-byte");
    facts_add_number(facts, FACT_VALUE, value);
    facts_add_number(facts, FACT_NUMBER, (uint8_t)value);
}

/* Larger bytes, such as 0x3f, 0x55 and 0x7f, are chosen for their bits. */
static void remember_fill(struct copier *copier, const struct call *call, const struct end *to)
{
    enum { LARGEST_PLAIN_NUMBER = 50 };
    uint64_t value = call->request->copy.from;
    forget_fill(copier, to->region.address);
    if (value == 0 || value > LARGEST_PLAIN_NUMBER || call->request->copy.width < sizeof(uint32_t))
        return;
    memmove(copier->fills + 1, copier->fills, sizeof copier->fills - sizeof *copier->fills);
    copier->fills[0] = (struct doubtful_fill){to->region.address, (uint8_t)value, call->site};
}

void copy_judge_fills(struct copier *copier, struct call *call)
{
    for (struct doubtful_fill *fill = copier->fills; fill < copier->fills + COPY_DOUBTFUL_FILLS;
         fill++) {
        enum fill_use use = fill->address
                                ? fill_use_by_latest_launch(call->context->sim, fill->address)
                                : FILL_NOT_PASSED;
        if (use != FILL_NOT_PASSED)
            fill->address = 0;
        if (use == FILL_NOT_PASSED || use == FILL_HARMLESS)
            continue;
        struct call filler = {.context = call->context, .name = "cudaMemset", .site = fill->site};
        struct facts *facts = call_warn(&filler, FINDING_API_ERROR,
                                        use == FILL_READ_AS_FLOATS ? "runtime.fill.as-floats"
                                                                   : "runtime.fill.as-integers");
        facts_add_number(facts, FACT_NUMBER, fill->byte);
        facts_add_number(facts, FACT_AT, call->site.line);
        facts_free(filler.discarded_facts);
    }
}

void copy_fill(struct copier *copier, struct call *call)
{
    const struct wire_request *request = call->request;
    struct end to = end_at(copier, call, request->copy.to, request->copy.to_pitch);
    uint64_t width = request->copy.width;
    uint64_t height = request->copy.height;
    struct sim_call queued;
    if (!stream_enqueue(copier->streams, call, request->copy.stream, &queued) || !width ||
        !height || !check_range(call, &to, true))
        return;
    if (to.region.kind == WIRE_PAGEABLE) {
        bool is_symbol = request->flags & WIRE_NAMES_SYMBOL;
        call_fail(call, CUDA_INVALID_VALUE,
                  is_symbol ? "runtime.fill.symbol" : "runtime.fill.host");
        return;
    }
    check_fill_value(call);
    if (call_is_captured(call))
        return;
    remember_fill(copier, call, &to);
    call_add_work(call, COPY_NANOSECONDS + width * height / BYTES_PER_NANOSECOND);
    if (!is_simulated(&to))
        call->reply->value[0] = WIRE_WITHIN_HOST;
    for (uint64_t row = 0; is_simulated(&to) && row < height; row++)
        sim_fill(call->context->sim, queued, to.address + row * to.pitch,
                 (uint8_t)request->copy.from, width);
    if (!(request->flags & WIRE_ASYNC) && to.region.kind != WIRE_DEVICE)
        wait_for(call, queued);
}

/* Catches the forgotten cudaDeviceSynchronize. While work that the host has not waited for uses a
 * pinned or managed allocation, the program's pages are protected, and each fault comes here. The
 * simulator decides by the byte; pages that the work leaves alone are opened again. */
#include "checker/runtime/guard.h"
#include "checker/analysis/race_host.h"
#include "checker/base/alloc.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    OPEN = PROT_READ | PROT_WRITE,
    PAGES_AHEAD = 16,
    /* A step costs two signals and a round trip. After so many, shared pages are left open. */
    MOST_STEPS = 8192,
};

static bool is_guarded(const struct mapping *mapping)
{
    return mapping->kind != WIRE_REGISTERED;
}

static void set_access(struct call *call, uint64_t start, uint64_t end, int access)
{
    struct wire_reply *reply = call->reply;
    reply->guards[reply->guard_count++] = (struct wire_guard){start, end - start, (uint64_t)access};
}

static int access_due(struct call *call, const struct mapping *mapping)
{
    if (!mapping->bytes)
        return PROT_NONE;
    enum sim_busy busy = race_host_busy(call->context->sim, mapping->address);
    if (busy == SIM_IDLE)
        return OPEN;
    return busy == SIM_BUSY_READING ? PROT_READ : PROT_NONE;
}

static void ask_for_guard(void *mappings, uint64_t address)
{
    mapping_ask_for_guard(mappings, address);
}

/* A mapping can need more protection only when work has used it, and less only when the host has
 * waited for something. That begins a new round, which looks at all that are closed. */
static void collect_changes(struct guards *guards, struct sim *sim)
{
    uint32_t horizon = race_host_horizon(sim);
    sim_take_used_mapped(sim, ask_for_guard, guards->mappings);
    if (horizon == guards->horizon)
        return;
    guards->horizon = horizon;
    guards->round++;
    while (guards->closed.count)
        mapping_ask_for_guard(guards->mappings, guards->closed.items[--guards->closed.count]);
}

/* False when the reply has no room for the change. */
static bool update_one(struct guards *guards, struct call *call, struct mapping *mapping)
{
    int due = access_due(call, mapping);
    if (due != mapping->access) {
        if (call->reply->guard_count == WIRE_GUARDS)
            return false;
        set_access(call, mapping->address, mapping->address + mapping_round_up(mapping->size), due);
        mapping->access = due;
    }
    if (mapping->bytes && due != OPEN && mapping->closed_in != guards->round) {
        mapping->closed_in = guards->round;
        *APPEND(guards->closed.items, guards->closed.count) = mapping->address;
    }
    return true;
}

void guard_update(struct guards *guards, struct call *call)
{
    struct addresses *unguarded = &guards->mappings->unguarded;
    bool is_stale = call->context->guards_are_stale;
    if (is_stale)
        collect_changes(guards, call->context->sim);
    for (; is_stale && unguarded->count; unguarded->count--) {
        struct mapping *mapping =
            mapping_find(guards->mappings, unguarded->items[unguarded->count - 1]);
        if (mapping && is_guarded(mapping) && !update_one(guards, call, mapping)) {
            call->reply->more = true;
            return;
        }
    }
    call->context->guards_are_stale = false;
    call->reply->guarding = guards->closed.count > 0;
}

void guards_done(struct guards *guards)
{
    free(guards->closed.items);
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Opens as many pages from `page` as no access of this kind could race in. */
static bool open_harmless(struct call *call, const struct mapping *mapping, uint64_t page,
                          uint64_t pages, bool write)
{
    uint64_t end = smaller(page + pages * mapping_round_up(1), mapping->address + mapping->size);
    if (page < end && race_host_conflicts(call->context->sim, page, end - page, write))
        return false;
    set_access(call, page, mapping_round_up(end), write ? OPEN : PROT_READ);
    return true;
}

static enum wire_passage pass(struct guards *guards, struct call *call,
                              const struct mapping *mapping, uint64_t page, bool write)
{
    if (open_harmless(call, mapping, page, PAGES_AHEAD, true) ||
        open_harmless(call, mapping, page, 1, true) ||
        (!write && (open_harmless(call, mapping, page, PAGES_AHEAD, false) ||
                    open_harmless(call, mapping, page, 1, false))))
        return WIRE_OPENED;
    set_access(call, page, page + mapping_round_up(1), OPEN);
    if (guards->steps == MOST_STEPS)
        return WIRE_OPENED;
    guards->steps++;
    call->reply->value[1] = page;
    call->reply->value[2] = (uint64_t)access_due(call, mapping);
    return WIRE_ONE_STEP;
}

static enum host_access access_of(const struct wire_request *request)
{
    if (request->flags & WIRE_SIGNAL_ACCESS)
        return HOST_SIGNAL;
    return request->flags & WIRE_ATOMIC_ACCESS ? HOST_ATOMIC : HOST_PLAIN;
}

void guard_touch(struct guards *guards, struct call *call)
{
    const struct wire_request *request = call->request;
    uint64_t address = request->touch.address;
    struct mapping *mapping = mapping_find(guards->mappings, address);
    if (!mapping || !mapping->bytes || !is_guarded(mapping))
        return;
    uint64_t end = mapping->address + mapping->size;
    uint64_t pages_end = mapping->address + mapping_round_up(mapping->size);
    if (address >= pages_end)
        return;
    bool write = request->flags & WIRE_WRITE;
    uint64_t size = address < end ? smaller(request->touch.size, end - address) : 0;
    uint64_t page = mapping_round_up(address + 1) - mapping_round_up(1);
    call->reply->value[0] = WIRE_OPENED;
    if (mapping->access != ACCESS_MIXED)
        mapping_ask_for_guard(guards->mappings, mapping->address);
    mapping->access = ACCESS_MIXED;
    if (size && race_host_touch(call->context->sim, address, size, write, access_of(request),
                                call->site.line))
        set_access(call, mapping->address, pages_end, OPEN);
    else if (request->flags & WIRE_WHOLE)
        set_access(call, page, mapping_round_up(address + size), OPEN);
    else
        call->reply->value[0] = pass(guards, call, mapping, page, write);
}

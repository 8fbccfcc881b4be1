/* Allocating and freeing, and knowing what an address belongs to. */
#include "checker/runtime/memory.h"

#include "checker/analysis/race_host.h"
#include "checker/base/alloc.h"
#include "checker/runtime/variable.h"

#include <stdlib.h>

enum { MOST_ALLOCATION_SITES = 4096 };

static bool is_on_device(uint64_t address)
{
    return address >= SIM_DEVICE_START && address < SIM_DEVICE_END;
}

struct region memory_find(struct memory *memory, struct call *call, uint64_t address)
{
    struct sim_allocation found;
    if (is_on_device(address)) {
        if (!sim_find(call->context->sim, address, &found))
            return (struct region){.kind = WIRE_DEVICE};
        return (struct region){.kind = WIRE_DEVICE,
                               .address = found.address,
                               .size = found.size,
                               .name = found.name,
                               .line = found.line,
                               .freed_line = found.freed_line,
                               .freed = found.freed,
                               .is_from_kernel = found.is_from_kernel,
                               .is_symbol = found.memory == SIM_MEMORY_SYMBOL};
    }
    const struct mapping *mapping = mapping_find(memory->mappings, address);
    if (!mapping)
        return (struct region){.kind = WIRE_PAGEABLE};
    return (struct region){.kind = mapping->kind,
                           .address = mapping->address,
                           .size = mapping->size,
                           .name = mapping->name,
                           .line = mapping->line,
                           .freed_line = mapping->freed_line,
                           .freed = !mapping->bytes,
                           .is_symbol = mapping->is_symbol};
}

static int compare_allocations(const void *address, const void *item)
{
    uint64_t wanted = *(const uint64_t *)address;
    uint64_t found = ((const struct allocation *)item)->address;
    return (wanted > found) - (wanted < found);
}

/* Zeroed for memory that the program did not get from cudaMalloc or one of its relatives. */
static struct allocation allocation_at(const struct memory *memory, uint64_t address)
{
    const struct allocation *found =
        memory->allocation_count ? bsearch(&address, memory->allocations, memory->allocation_count,
                                           sizeof *found, compare_allocations)
                                 : NULL;
    return found ? *found : (struct allocation){0};
}

bool memory_holds(const struct region *region, uint64_t address, uint64_t size)
{
    uint64_t offset = address - region->address;
    return !region->freed && offset < region->size && size <= region->size - offset;
}

void memory_describe(struct facts *facts, const struct region *region)
{
    if (region->name)
        facts_add_text(facts_add_phrase(facts, FACT_MEMORY, "runtime.memory.named"), FACT_NAME,
                       region->name);
    else if (region->line)
        facts_add_number(facts_add_phrase(facts, FACT_MEMORY, "runtime.memory.from-line"),
                         FACT_ALLOCATED, region->line);
    else
        facts_add_phrase(facts, FACT_MEMORY, "runtime.memory.unnamed");
}

/* Several calls on one line are told apart by their addresses. */
static char *name_allocation(struct memory *memory, struct call *call)
{
    unsigned nth = 0;
    if (call->site.in_library)
        return NULL;
    for (size_t i = 0; i < memory->allocation_site_count; i++) {
        const struct allocation_site *known = &memory->allocation_sites[i];
        if (known->site.address == call->site.address)
            return xstrdup(known->name);
        nth += known->site.line == call->site.line;
    }
    if (memory->allocation_site_count == MOST_ALLOCATION_SITES)
        return NULL;
    const struct device_code *code = call->context->setup->code;
    size_t file = host_line_file(call->site.line);
    char *name = variable_allocated(file < code->file_count ? code->files[file].text : NULL,
                                    host_line_number(call->site.line), nth);
    *APPEND(memory->allocation_sites, memory->allocation_site_count) =
        (struct allocation_site){.site = call->site, .name = name};
    return xstrdup(name);
}

static bool allocate_on_device(struct memory *memory, struct call *call, uint64_t size,
                               const char *name)
{
    uint64_t address = 0;
    if (sim_allocate(call->context->sim, size, name, call->site.line, &address) != SIM_OK)
        return false;
    sim_set_pitch(call->context->sim, address, call->request->memory.row_bytes,
                  call->request->memory.pitch);
    *APPEND(memory->allocations, memory->allocation_count) = (struct allocation){
        address, call->request->flags & WIRE_ASYNC, call->site.in_library, call->capture};
    call->reply->value[0] = address;
    return true;
}

static bool allocate_on_host(struct memory *memory, struct call *call, uint64_t size,
                             const char *name)
{
    const struct wire_request *request = call->request;
    const struct mapping *mapping =
        request->memory.address ? mapping_add(memory->mappings, call, request->memory.address, size,
                                              request->memory.kind, name)
                                : NULL;
    if (mapping)
        call->reply->value[0] = mapping->offset;
    return mapping != NULL;
}

static bool may_map(struct memory *memory, struct call *call, uint64_t address, uint64_t size)
{
    bool wraps = address + size < address;
    bool meets_device = address < SIM_DEVICE_END && address + size > SIM_DEVICE_START;
    if (!address || (!wraps && !meets_device && !mapping_overlaps(memory->mappings, address, size)))
        return true;
    if (call->request->memory.kind != WIRE_REGISTERED)
        call_reject(call);
    else if (wraps || meets_device)
        call_fail(call, CUDA_INVALID_VALUE, "runtime.register.not-host");
    else
        call_fail(call, CUDA_ALREADY_REGISTERED, "runtime.register.again");
    return false;
}

static uint64_t free_bytes(const struct memory *memory, const struct call *call)
{
    uint64_t left = call->context->setup->shortage.free_bytes;
    bool is_short = left && left < call->context->memory_limit;
    return (is_short ? left : call->context->memory_limit) - memory->bytes_in_use;
}

static void refuse_size(struct memory *memory, struct call *call, uint64_t size)
{
    const char *code = (int64_t)size < 0 ? "runtime.allocate.negative" : "runtime.allocate.no-room";
    struct facts *facts = call_fail(call, CUDA_MEMORY_ALLOCATION, code);
    facts_add_size(facts, FACT_SIZE, size);
    facts_add_size(facts, FACT_FREE, free_bytes(memory, call));
}

static void mark_in_stream(struct call *call, struct sim_call queued, uint64_t address)
{
    sim_submit_marker(call->context->sim, queued);
    race_host_marker(call->context->sim, address);
}

void memory_allocate(struct memory *memory, struct call *call)
{
    const struct wire_request *request = call->request;
    uint64_t size = request->memory.size;
    uint64_t kind = request->memory.kind;
    struct sim_call queued;
    if (kind == WIRE_PAGEABLE || kind > WIRE_REGISTERED) {
        call_reject(call);
        return;
    }
    if (!stream_enqueue(memory->streams, call, request->memory.stream, &queued) || size == 0 ||
        (kind != WIRE_DEVICE && !may_map(memory, call, request->memory.address, size)))
        return;
    char *name = name_allocation(memory, call);
    if (size <= free_bytes(memory, call) &&
        (kind == WIRE_DEVICE ? allocate_on_device(memory, call, size, name)
                             : allocate_on_host(memory, call, size, name)))
        memory->bytes_in_use += size;
    else
        refuse_size(memory, call, size);
    if (kind == WIRE_DEVICE && request->flags & WIRE_ASYNC && !call->reply->error &&
        !call_is_captured(call))
        mark_in_stream(call, queued, call->reply->value[0]);
    free(name);
}

/* Why `region` cannot be freed by the call that frees memory of this kind, or NULL. */
static const char *fault_in_free(const struct region *region, uint64_t address, uint64_t kind)
{
    bool is_device = region->kind == WIRE_DEVICE || region->kind == WIRE_MANAGED;
    if (region->kind == WIRE_PAGEABLE || region->kind == WIRE_REGISTERED)
        return "runtime.free.host";
    if (!region->size)
        return "runtime.free.unknown";
    if (region->is_symbol)
        return "runtime.free.symbol";
    if (region->is_from_kernel)
        return "runtime.kernel-heap";
    if (region->freed)
        return region->freed_line ? "runtime.free.twice" : "runtime.free.twice-unplaced";
    if (is_device != (kind == WIRE_DEVICE))
        return is_device ? "runtime.free.device" : "runtime.free.pinned";
    return address == region->address ? NULL : "runtime.free.inside";
}

static void release(struct memory *memory, struct call *call, const struct region *region)
{
    /* What a lesson allocated for the program was never counted. */
    memory->bytes_in_use -=
        region->size < memory->bytes_in_use ? region->size : memory->bytes_in_use;
    if (region->kind == WIRE_DEVICE)
        sim_release(call->context->sim, region->address, call->site.line);
    else
        mapping_free(memory->mappings, call, mapping_find(memory->mappings, region->address));
}

static void unregister(struct memory *memory, struct call *call, const struct region *region,
                       uint64_t address)
{
    if (region->kind != WIRE_REGISTERED || region->address != address) {
        call_fail(call, CUDA_NOT_REGISTERED, "runtime.register.never");
        return;
    }
    stream_sync_device(call);
    release(memory, call, region);
}

void memory_free(struct memory *memory, struct call *call)
{
    const struct wire_request *request = call->request;
    uint64_t address = request->memory.address;
    struct region region = memory_find(memory, call, address);
    struct sim_call queued;
    if (request->memory.kind == WIRE_REGISTERED) {
        unregister(memory, call, &region, address);
        return;
    }
    if (!stream_enqueue(memory->streams, call, request->memory.stream, &queued) || !address)
        return;
    const char *fault = fault_in_free(&region, address, request->memory.kind);
    if (region.freed_line && region.freed_line == memory->reset_line)
        fault = "runtime.free.reset";
    if (!fault && call->capture && !allocation_at(memory, address).is_of_graph)
        fault = "runtime.capture.free";
    if (fault) {
        struct facts *facts =
            call_fail_with_line(call, CUDA_INVALID_VALUE, fault, region.freed_line);
        memory_describe(facts, &region);
        facts_add_size(facts, FACT_OFFSET_SIZE, address - region.address);
        return;
    }
    /* A graph's memory has the same address at every launch, so it stays allocated. */
    if (call_is_captured(call))
        return;
    /* cudaFree waits for the device, but not for memory that a stream allocated. */
    if (request->flags & WIRE_ASYNC)
        mark_in_stream(call, queued, address);
    else if (allocation_at(memory, address).is_ordered)
        race_host_free(call->context->sim, address, call->site.line);
    else
        stream_sync_device(call);
    if (!call->reply->error)
        release(memory, call, &region);
}

void memory_get_kind(struct memory *memory, struct call *call)
{
    uint64_t address = call->request->memory.address;
    struct region region = memory_find(memory, call, address);
    call->reply->value[0] = memory_holds(&region, address, 1) ? region.kind : WIRE_PAGEABLE;
}

void memory_expect(struct memory *memory, struct call *call)
{
    const struct wire_request *request = call->request;
    struct region region = memory_find(memory, call, request->memory.address);
    bool is_held = memory_holds(&region, request->memory.address, request->memory.size);
    if (request->memory.kind != WIRE_MANAGED) {
        if (!is_held || region.kind == WIRE_DEVICE)
            call_fail_query(call, CUDA_INVALID_VALUE, "runtime.expect.pinned");
    } else if (!is_held || region.kind != WIRE_MANAGED) {
        facts_add_size(call_fail(call, CUDA_INVALID_VALUE, "runtime.expect.managed"), FACT_SIZE,
                       request->memory.size);
    }
}

void memory_get_free_bytes(struct memory *memory, struct call *call)
{
    call->reply->value[0] = free_bytes(memory, call);
}

/* What a lesson allocated for the program has no line. */
static void warn_of_leak(struct memory *memory, struct call *call, uint64_t address)
{
    struct region region = memory_find(memory, call, address);
    if (!region.line || region.freed || region.is_symbol || region.kind == WIRE_REGISTERED)
        return;
    const char *code = region.kind == WIRE_PINNED ? "runtime.leak.pinned" : "runtime.leak";
    struct finding *finding =
        finding_add(call->context->findings, FINDING_LEAK, SEVERITY_WARNING,
                    region.is_from_kernel ? "runtime.leak.kernel" : code, NULL, region.line, 0, 1);
    if (finding) {
        memory_describe(finding->facts, &region);
        facts_add_size(finding->facts, FACT_SIZE, region.size);
    }
}

void memory_warn_of_leaks(struct memory *memory, struct call *call)
{
    for (size_t i = 0; i < memory->allocation_count; i++)
        if (!memory->allocations[i].is_of_library && !memory->allocations[i].is_of_graph)
            warn_of_leak(memory, call, memory->allocations[i].address);
    for (size_t i = 0; i < memory->mappings->count; i++)
        warn_of_leak(memory, call, memory->mappings->items[i].address);
    for (uint64_t address = 0; (address = sim_next_heap_block(call->context->sim, address));)
        warn_of_leak(memory, call, address);
}

void memory_reset(struct memory *memory, struct call *call)
{
    for (size_t i = 0; i < memory->allocation_count; i++) {
        struct region region = memory_find(memory, call, memory->allocations[i].address);
        if (!region.freed)
            sim_release(call->context->sim, memory->allocations[i].address, call->site.line);
    }
    sim_drop_heap(call->context->sim, call->site.line);
    free(memory->allocations);
    memory->allocations = NULL;
    memory->allocation_count = 0;
    for (size_t i = memory->mappings->count; i-- > 0;)
        if (memory->mappings->items[i].bytes && !memory->mappings->items[i].is_symbol)
            mapping_release(memory->mappings, call, &memory->mappings->items[i]);
    memory->bytes_in_use = 0;
    memory->reset_line = call->site.line;
}

void memory_done(struct memory *memory)
{
    free(memory->allocations);
    for (size_t i = 0; i < memory->allocation_site_count; i++)
        free(memory->allocation_sites[i].name);
    free(memory->allocation_sites);
}

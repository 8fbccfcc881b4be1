/* Works out which array a bad address was meant for, and reports it. */
#include "checker/analysis/causes.h"
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/local_name.h"
#include "checker/analysis/place.h"
#include "checker/machine/access.h"
#include "checker/machine/address.h"

#include <stdio.h>
#include <string.h>

enum { NULL_PAGES = 1 << 21, NEARBY = 1 << 21 };

struct stray {
    enum finding_kind kind;
    const char *code;
    const struct region *region; /* or NULL */
    int64_t offset, size;
};

/* An unsigned index that went below zero lands 2^32 elements past the array's start. */
static bool find_wrapped(struct warp *warp, uint64_t address, uint32_t width, struct stray *stray)
{
    for (uint64_t element = width; element <= 64; element *= 2) {
        uint64_t meant = address - (element << 32);
        const struct region *region = access_region_near(warp, meant);
        if (region && !region->freed && region->address - meant <= NEARBY) {
            *stray = (struct stray){FINDING_OUT_OF_BOUNDS, "sim.bounds.wrapped", region,
                                    (int64_t)(meant - region->address), (int64_t)region->size};
            return true;
        }
    }
    return false;
}

static struct stray judge_local(const struct op *op, uint64_t address, uint32_t width)
{
    struct stray stray = {FINDING_OUT_OF_BOUNDS, "sim.bounds.local", NULL, local_offset(address),
                          local_size(address)};
    if (op->kind == OP_ATOMIC) {
        stray.code = "sim.bounds.local-atomic";
    } else if (address & (width - 1)) {
        stray.kind = FINDING_MISALIGNED;
        stray.code = "sim.misaligned.local";
    } else if (stray.offset >= 0 && stray.offset + width <= stray.size) {
        /* It fits its variable, but this thread has no such variable: an earlier launch had. */
        stray.code = "sim.bounds.foreign-local";
    }
    return stray;
}

static const char *overrun_code(const struct region *region, int64_t offset)
{
    if (offset < 0)
        return "sim.bounds.before";
    if (region->is_dynamic)
        return region->size ? "sim.bounds.dynamic" : "sim.bounds.no-dynamic";
    return region->space == SPACE_SHARED ? "sim.bounds.shared" : "sim.bounds.past";
}

static struct stray judge(struct warp *warp, const struct op *op, uint64_t address, uint32_t width)
{
    const struct region *region = access_region_near(warp, address);
    struct stray stray = {FINDING_OUT_OF_BOUNDS, "sim.bounds.wild", .region = NULL};
    if (access_is_in_wrong_space(op, address)) {
        stray.code = "sim.bounds.not-global";
        return stray;
    }
    if (address_is_local(address))
        return judge_local(op, address, width);
    if (find_wrapped(warp, address, width, &stray))
        return stray;
    if (!region) {
        if (address + NULL_PAGES < 2ULL * NULL_PAGES)
            stray.code = "sim.bounds.null";
        else if (address >> 48 == 0 && (address < SIM_DEVICE_START || address >= SIM_DEVICE_END))
            stray.code = "sim.bounds.host";
        return stray;
    }
    stray.region = region;
    stray.offset = (int64_t)(address - region->address);
    stray.size = (int64_t)region->size;
    if (region->freed) {
        stray.code = "sim.bounds.freed";
    } else if (address & (width - 1)) {
        stray.kind = FINDING_MISALIGNED;
        stray.code = "sim.misaligned";
    } else if (stray.offset >= 0 && stray.offset + width <= stray.size) {
        stray.code = "sim.bounds.read-only";
    } else {
        stray.code = overrun_code(region, stray.offset);
    }
    return stray;
}

/* A launch without its size is one mistake, however many lines use the array. So the finding is at
 * the launch, and its other line is the first access. NULL for a repeat. */
static struct finding *add_at_launch(struct run *run, const struct op *op,
                                     const struct stray *stray)
{
    struct finding_list *findings = &run->sim->findings;
    const struct site *site = run_site(run, op);
    unsigned line = run_work(run)->line;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *known = &findings->items[i];
        if (known->line == line && strcmp(known->code, stray->code) == 0) {
            known->count++;
            return NULL;
        }
    }
    struct finding *finding = finding_add(findings, stray->kind, SEVERITY_ERROR, stray->code, NULL,
                                          line, site->file ? 0 : site->line, 1);
    if (finding)
        describe_launch(finding->facts, run);
    return finding;
}

/* blockIdx.x * blockDim.x + threadIdx.x, or -1 in a launch with more than one dimension. */
static int64_t global_index(const struct warp *warp, uint32_t lane)
{
    const uint32_t *grid = warp->run->launch->grid, *block = warp->run->launch->block;
    if (grid[1] > 1 || grid[2] > 1 || block[1] > 1 || block[2] > 1)
        return -1;
    return (int64_t)warp->block->number * block[0] + warp->first_thread + lane -
           warp->block->first_thread;
}

static void report(struct warp *warp, const struct op *op, uint32_t lane, uint64_t address)
{
    struct run *run = warp->run;
    int64_t width = (int64_t)op->width * op->elements;
    struct stray stray = judge(warp, op, address, (uint32_t)width);
    bool lacks_size = strcmp(stray.code, "sim.bounds.no-dynamic") == 0 && run_work(run)->line;
    struct finding *finding =
        lacks_size ? add_at_launch(run, op, &stray)
                   : describe_finding(run, stray.kind, SEVERITY_ERROR, stray.code, op, 0, 1);
    if (!finding)
        return;
    struct facts *facts = finding->facts;
    char digits[24];
    snprintf(digits, sizeof digits, "0x%llx", (unsigned long long)address);
    facts_add_text(facts, FACT_ADDRESS, digits);
    struct facts *access =
        facts_add_phrase(facts, FACT_ACCESS, op->kind == OP_LOAD ? "sim.reads" : "sim.writes");
    describe_lane(access, FACT_THREAD, warp, lane);
    describe_lane(facts, FACT_THREAD, warp, lane);
    facts_add_number(facts, FACT_WIDTH, width);
    facts_add_number(facts, FACT_OFFSET, stray.offset);
    facts_add_number(facts, FACT_BYTES, stray.size);
    const struct place place = {
        warp->run->launch->kernel, op, stray.region, stray.offset, warp, lane};
    bool has_type = stray.region && !stray.region->is_dynamic;
    int64_t element_size = has_type ? place_element_size(&place) : width;
    facts_add_number(facts, FACT_ELEMENTS, stray.size / element_size);
    facts_add_number(facts, FACT_ELEMENT_INDEX, stray.offset / element_size);
    if (global_index(warp, lane) >= 0)
        facts_add_number(facts, FACT_GLOBAL_INDEX, global_index(warp, lane));
    if (stray.region) {
        place_describe(access, FACT_PLACE, &place);
        describe_region(facts, FACT_REGION, stray.region);
        facts_add_number(facts, FACT_FREED, stray.region->freed_line);
    } else if (address_is_local(address)) {
        local_name_of_address(facts, run, op, address);
    } else if (strcmp(stray.code, "sim.bounds.host") == 0) {
        cause_of_host_pointer(facts, run, address);
    } else if (strcmp(stray.code, "sim.bounds.null") == 0) {
        cause_of_null_pointer(facts, run);
    }
}

static void on_fault(const struct fault *fault)
{
    if (fault->kind == FAULT_BAD_ADDRESS)
        report(fault->warp, fault->op, fault->lane, fault->number);
}

const struct observer bounds_observer = {.on.fault = on_fault};

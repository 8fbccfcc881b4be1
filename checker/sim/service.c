/* The functions that the driver gives to kernels: printf, assert, malloc and free. The lanes call
 * them one after the other. Each block from malloc is a region of its own, so it is checked like
 * memory from cudaMalloc. */
#include "checker/sim/execute.h"

/* On an H200, blocks of 4 and of 64 bytes take the same room. Its default heap gave 90,670 of them,
 * and 6 MiB of larger ones. We give a little more, so as never to refuse what a card would give. */
enum { SMALLEST_HEAP_BLOCK = 80 };

static uint64_t heap_cost(uint64_t size)
{
    return size < SMALLEST_HEAP_BLOCK ? SMALLEST_HEAP_BLOCK : size;
}

bool sim_has_heap(const struct sim *sim)
{
    return sim->has_heap;
}

uint64_t sim_next_heap_block(const struct sim *sim, uint64_t after)
{
    size_t slot = after ? (after - SIM_DEVICE_START) >> MEMORY_SLOT_SHIFT : 0;
    for (; sim->heap_bytes && slot < sim->memory.slot_count; slot++) {
        const struct region *region = sim->memory.slots[slot];
        if (region->is_from_kernel && !region->freed && region->address > after)
            return region->address;
    }
    return 0;
}

void sim_drop_heap(struct sim *sim, unsigned line)
{
    for (uint64_t address = 0; (address = sim_next_heap_block(sim, address));)
        sim_release(sim, address, line);
    sim->heap_bytes = 0;
    sim->has_heap = false;
}

static uint64_t allocate(struct warp *warp, const struct op *op, uint64_t size)
{
    struct sim *sim = warp->run->sim;
    uint64_t limit = launch_heap_bytes(warp->run->launch);
    sim->has_heap = true;
    if (size > limit || sim->heap_bytes + heap_cost(size) > limit) {
        sim->refused_line = run_site(warp->run, op)->line;
        return 0;
    }
    /* A card would use freed addresses again, so a null pointer here would be a false alarm. */
    if (!allocation_has_address(&sim->memory, size))
        fault_in_launch(FAULT_ALLOCATION_LIMIT, warp->run);
    struct region *region =
        allocation_new(sim, (struct region){.size = size, .is_from_kernel = true}, NULL);
    if (!region)
        return 0;
    sim->heap_bytes += heap_cost(size);
    region->line = run_site(warp->run, op)->line;
    return region->address;
}

static void release(struct warp *warp, const struct op *op, uint32_t lane, uint64_t address)
{
    struct sim *sim = warp->run->sim;
    struct region *region = memory_near(&sim->memory, address);
    if (region && region->is_from_kernel && !region->freed && region->address == address) {
        sim->heap_bytes -= heap_cost(region->size);
        checkpoint_before_free(sim, region);
        allocation_release(sim, region, run_site(warp->run, op)->line);
    } else if (address) {
        fault_in_lane(FAULT_BAD_FREE, warp, op, lane);
    }
}

void service_execute(struct warp *warp, const struct op *op, uint32_t lanes)
{
    /* Output and the heap depend on the order of the blocks. */
    if (warp->run->sim->part)
        run_needs_order(warp->run);
    EACH_LANE (lane, lanes) {
        uint64_t argument = warp_wide(warp, op->sources[0])[lane];
        uint64_t result = 0;
        if (warp->run->status != SIM_OK)
            return;
        if (op->variant == SERVICE_PRINTF) {
            result = (uint64_t)printf_execute(warp, op, lane);
        } else if (op->variant == SERVICE_MALLOC) {
            result = allocate(warp, op, argument);
        } else if (op->variant == SERVICE_FREE) {
            release(warp, op, lane, argument);
        } else {
            char *condition = printf_read_string(warp, lane, argument);
            fault_raise(&(struct fault){FAULT_ASSERTION, warp->run, warp, op, lane,
                                        .text = condition ? condition : ""});
            free(condition);
        }
        warp_wide(warp, op->results[0])[lane] = result;
    }
}

/* Blocks are limited by threads, registers, shared memory and their own number. */
#include "checker/profile/occupancy.h"

#include "checker/ptx/module.h"

#include <math.h>

/* Each quarter of a multiprocessor has its own registers, and hands them out in these units. */
enum { QUARTERS = 4, REGISTER_UNIT = 256 };

double occupancy_shared_bytes(const struct sim_launch *launch)
{
    return (double)(launch->kernel->info.static_shared_bytes + launch->shared_bytes +
                    SIM_RESERVED_SHARED_PER_BLOCK);
}

struct occupancy occupancy_of(const struct card_data *card, const struct sim_launch *launch)
{
    uint32_t registers = launch->kernel->function->machine_registers;
    double warps = ceil((double)extent_volume(launch->block) / 32);
    double per_warp = fmax(1, ceil(registers * 32.0 / REGISTER_UNIT)) * REGISTER_UNIT;
    const struct {
        double blocks;
        enum speedup remedy;
    } limits[] = {
        {card->resident_threads / 32 / warps, CHANGE_MORE_IN_FLIGHT},
        {card->resident_blocks, CHANGE_LARGER_BLOCKS},
        {floor(card->registers / QUARTERS / per_warp) * QUARTERS / warps, CHANGE_FEWER_REGISTERS},
        {card->shared_bytes / occupancy_shared_bytes(launch), CHANGE_LESS_SHARED},
    };
    size_t least = 0;
    for (size_t i = 1; i < sizeof limits / sizeof *limits; i++)
        least = floor(limits[i].blocks) < floor(limits[least].blocks) ? i : least;
    uint32_t blocks = (uint32_t)fmax(1, limits[least].blocks);
    return (struct occupancy){registers, blocks, limits[least].remedy,
                              (double)extent_volume(launch->grid) /
                                  (blocks * card->multiprocessors)};
}

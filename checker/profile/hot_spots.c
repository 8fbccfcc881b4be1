/* Only the busiest places matter, so a small table is enough. When two places want one slot, each
 * wears the other's count down, and the busier one keeps it. */
#include "checker/profile/hot_spots.h"

#include <math.h>

static void add(struct hot_spot *table, uint64_t place, double cycles,
                struct atomic_request request)
{
    struct hot_spot *spot = &table[(place + (place >> 19) * 389) % HOT_SPOT_SLOTS];
    if (spot->place != place && spot->cycles > cycles) {
        spot->spread_cycles *= 1 - cycles / spot->cycles;
        spot->cycles -= cycles;
        return;
    }
    if (spot->place != place)
        *spot = (struct hot_spot){.place = place};
    spot->cycles += cycles;
    if (request.stage == STAGE_SPREAD) {
        spot->spread_cycles += cycles;
        spot->spread_blocks += spot->last_block != request.block;
        spot->last_block = request.block;
    }
}

void hot_spots_add(struct hot_spots *spots, const struct card_data *card,
                   struct atomic_request request)
{
    double each = request.is_float ? card->float_atomic_cycles : card->atomic_cycles;
    add(spots->spots[0], request.sector, request.turns * each, request);
    add(spots->spots[1], request.sector / 4, request.turns * card->atomic_line_sector_cycles,
        request);
    add(spots->spots[2], request.sector / 32, request.turns * card->atomic_kilobyte_sector_cycles,
        request);
}

double hot_spots_cycles(const struct hot_spots *spots, const struct sample *sample)
{
    double unseen = sample_weight(sample, STAGE_SPREAD) - 1;
    double most = 0;
    for (int size = 0; size < HOT_SPOT_SIZES; size++) {
        for (int slot = 0; slot < HOT_SPOT_SLOTS; slot++) {
            const struct hot_spot *spot = &spots->spots[size][slot];
            /* A place that only one block used is its own, and the others would not use it. */
            bool is_common = spot->spread_blocks > 1 || spot->cycles > spot->spread_cycles;
            most = fmax(most, spot->cycles + (is_common ? unseen * spot->spread_cycles : 0));
        }
    }
    return most;
}

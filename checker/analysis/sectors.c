/* Global memory moves in sectors of 32 bytes, and a warp pays for each different sector that its
 * lanes touch. So 32 neighbouring floats cost 4, and 32 scattered ones cost 32. An aligned access
 * never straddles two sectors. */
#include "checker/analysis/sectors.h"

#include "checker/analysis/spread.h"

enum { SECTOR_SHIFT = 5 };

unsigned sectors_cost(const uint32_t offset[32], uint32_t lanes)
{
    if (lanes == 0)
        return 0;
    struct spread spread = spread_of(offset, lanes, SECTOR_SHIFT);
    if (spread.span < 32 || spread.residues == spread.runs)
        return spread.residues;
    return spread.is_ascending ? spread.runs : spread_distinct(offset, lanes, SECTOR_SHIFT);
}

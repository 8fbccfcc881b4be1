/* A real card, as assets/cards/calibrate.cu has measured it. */
#ifndef CUTOR_PROFILE_CARD_DATA_H
#define CUTOR_PROFILE_CARD_DATA_H

#include "checker/report/estimate.h"

#define CARD_DATA_DEFAULT "h100"

/* The members of a card's file. A latency is in cycles. The `_cycles` of an instruction are those
 * of one multiprocessor for one warp. Those of a block's start and of atomics in global memory are
 * of the whole card, as are the rates of L2 and DRAM. */
/* clang-format off */
#define CARD_DATA_NUMBERS(row)                                                                     \
    row(architecture) row(multiprocessors) row(resident_threads) row(resident_blocks)              \
    row(registers) row(shared_bytes) row(l2_bytes) row(clock_ghz)                                  \
    row(launch_cycles) row(block_start_cycles) row(block_turnover_cycles)                          \
    row(float_cycles) row(logic_cycles) row(double_cycles) row(special_cycles)                     \
    row(tensor_flops_per_cycle)                                                                    \
    row(float_latency) row(double_latency) row(special_latency) row(shuffle_latency)               \
    row(barrier_latency) row(l1_latency) row(l2_latency) row(dram_latency)                         \
    row(wavefront_cycles) row(l1_line_cycles)                                                      \
    row(shared_atomic_cycles) row(shared_float_atomic_cycles)                                      \
    row(l2_load_bytes_per_cycle) row(l2_load_lines_per_cycle)                                      \
    row(l2_store_bytes_per_cycle) row(l2_store_lines_per_cycle)                                    \
    row(multiprocessor_bytes_per_cycle) row(dram_bytes_per_cycle) row(overlap_power)               \
    row(atomic_cycles) row(float_atomic_cycles) row(atomic_line_sector_cycles)                     \
    row(atomic_kilobyte_sector_cycles) row(atomic_spread_sector_cycles)
/* clang-format on */

#define CARD_DATA_MEMBER(name) double name;

struct card_data {
    char id[CARD_ID_BYTES]; /* the file's name, without .json */
    CARD_DATA_NUMBERS(CARD_DATA_MEMBER)
};

/* `name` is that of a card in assets/cards, or a path that ends in .json. Gives NULL, or a sentence
 * for the caller to free. */
char *card_data_load(const char *name, struct card_data *card);

#endif

/* How long a launch would take on a real card, and why. checker/profile works it out. */
#ifndef CUTOR_REPORT_ESTIMATE_H
#define CUTOR_REPORT_ESTIMATE_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

/* The parts of a card that can each set a launch's time. */
enum bound {
    BOUND_DRAM,
    BOUND_L2,
    BOUND_L1_SHARED,
    BOUND_ATOMICS,
    BOUND_INSTRUCTIONS,
    BOUND_LATENCY,
    BOUND_LAUNCH,
    BOUND_COUNT
};

/* The change that is most likely to help. */
enum speedup {
    CHANGE_FEWER_BYTES,
    CHANGE_COALESCE,
    CHANGE_TILE,
    CHANGE_BANKS,
    CHANGE_REGISTER_TILE,
    CHANGE_COMBINE_ATOMICS,
    CHANGE_SINGLE_PRECISION,
    CHANGE_FEWER_SPECIALS,
    CHANGE_CONVERGE,
    CHANGE_FEWER_INSTRUCTIONS,
    CHANGE_MORE_BLOCKS,
    CHANGE_FEWER_REGISTERS,
    CHANGE_LESS_SHARED,
    CHANGE_LARGER_BLOCKS,
    CHANGE_MORE_IN_FLIGHT,
    CHANGE_FEWER_LAUNCHES,
    CHANGE_COUNT
};

/* What a launch does that the model does not cover. */
enum caveat { CAVEAT_WAITS, CAVEAT_UNEVEN, CAVEAT_SERVICES, CAVEAT_HOST_MEMORY, CAVEAT_COUNT };

enum { ESTIMATE_LINES = 3, CARD_ID_BYTES = 32 };

/* Plain numbers, so that it can be sent as it is. */
struct estimate {
    char card[CARD_ID_BYTES];
    uint32_t registers; /* of a thread */
    double occupancy;   /* the share of a multiprocessor's warps that this kernel can fill */
    double ms;
    double bound_ms[BOUND_COUNT]; /* the time that each part would take by itself */
    enum bound bound;
    double dram_bytes, flops;
    double peak_bytes_per_second, peak_flops_per_second; /* for the arithmetic that it does most */
    struct costly_line {
        uint32_t line; /* in the file under test; 0 ends the list */
        double share;  /* of the bound */
    } lines[ESTIMATE_LINES];
    enum speedup change;
    uint32_t caveats; /* a bit for each */
};

/* As JSON and message keys spell them. */
extern const char *const bound_names[BOUND_COUNT];
extern const char *const change_names[CHANGE_COUNT];
extern const char *const caveat_names[CAVEAT_COUNT];

/* For one that has come from another process. */
bool estimate_is_valid(const struct estimate *estimate);
void estimate_add_to_json(const struct estimate *estimate, cJSON *launch);

#endif

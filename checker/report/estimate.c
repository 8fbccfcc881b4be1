/* An estimate's names and its JSON. */
#include "checker/report/estimate.h"

#include "checker/base/json.h"

#include <math.h>

const char *const bound_names[BOUND_COUNT] = {
    "dram", "l2", "l1-shared", "atomics", "instructions", "latency", "launch",
};

const char *const change_names[CHANGE_COUNT] = {
    "fewer-bytes",   "coalesce",           "tile",           "banks",
    "register-tile", "combine-atomics",    "use-float",      "fewer-specials",
    "converge",      "fewer-instructions", "more-blocks",    "fewer-registers",
    "less-shared",   "larger-blocks",      "more-in-flight", "fewer-launches",
};

const char *const caveat_names[CAVEAT_COUNT] = {"waits", "uneven", "services", "host-memory"};

bool estimate_is_valid(const struct estimate *estimate)
{
    return (unsigned)estimate->bound < BOUND_COUNT && (unsigned)estimate->change < CHANGE_COUNT &&
           !estimate->card[CARD_ID_BYTES - 1] && isfinite(estimate->ms) && estimate->ms > 0;
}

void estimate_add_to_json(const struct estimate *estimate, cJSON *launch)
{
    json_add_integer(launch, "registers", estimate->registers);
    cJSON_AddNumberToObject(launch, "occupancy", estimate->occupancy);
    cJSON *json = cJSON_AddObjectToObject(launch, "estimate");
    json_add_text(json, "card", estimate->card);
    cJSON_AddNumberToObject(json, "ms", estimate->ms);
    json_add_text(json, "bound", bound_names[estimate->bound]);
    cJSON *bounds = cJSON_AddObjectToObject(json, "bounds_ms");
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        cJSON_AddNumberToObject(bounds, bound_names[bound], estimate->bound_ms[bound]);
    cJSON_AddNumberToObject(json, "dram_bytes", round(estimate->dram_bytes));
    cJSON_AddNumberToObject(json, "flops", round(estimate->flops));
    cJSON *lines = cJSON_AddArrayToObject(json, "lines");
    for (int i = 0; i < ESTIMATE_LINES && estimate->lines[i].line; i++) {
        cJSON *line = cJSON_CreateObject();
        json_add_integer(line, "line", estimate->lines[i].line);
        cJSON_AddNumberToObject(line, "share", estimate->lines[i].share);
        cJSON_AddItemToArray(lines, line);
    }
    json_add_text(json, "change", change_names[estimate->change]);
    cJSON *caveats = cJSON_AddArrayToObject(json, "caveats");
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (estimate->caveats >> caveat & 1)
            cJSON_AddItemToArray(caveats, cJSON_CreateString(caveat_names[caveat]));
}

/* Each struct travels as a copy with its pointers cleared, followed by what they pointed to. So a
 * new number in cases.h needs no change here, and a new pointer does. */
#include "checker/judge/cases_pack.h"

#include "checker/judge/cases.h"
#include "checker/judge/timing/plan.h"

#include <string.h>

static void pack_datum(struct packet *packet, struct datum *datum)
{
    struct datum plain = *datum;
    plain.name = NULL;
    plain.type = NULL;
    plain.values = plain.expected = NULL;
    const char *type = packet->reading ? NULL : datum->type->name;
    PACKET_FIELD(packet, plain);
    packet_string(packet, &type);
    if (packet->reading) {
        *datum = plain;
        datum->type = value_type_find(type);
    }
    packet_string(packet, &datum->name);
    packet_block(packet, &datum->values, datum_bytes(datum));
    packet_block(packet, &datum->expected, datum_bytes(datum));
}

static void pack_step(struct packet *packet, struct step *step)
{
    struct step plain = *step;
    plain.name = plain.input = NULL;
    plain.words = NULL;
    PACKET_FIELD(packet, plain);
    if (packet->reading)
        *step = plain;
    packet_string(packet, &step->name);
    packet_string(packet, &step->input);
    const char *const *words = step->words;
    packet_strings(packet, &words);
    step->words = (const char **)words;
}

static void pack_files(struct packet *packet, struct case_files *files)
{
    files->items = packet_array(packet, files->items, &files->count, sizeof *files->items);
    for (size_t i = 0; i < files->count; i++) {
        packet_string(packet, &files->items[i].name);
        packet_string(packet, &files->items[i].path);
    }
}

static void pack_case(struct packet *packet, struct test_case *test)
{
    struct test_case plain = *test;
    plain.name = plain.printed = plain.printed_among = NULL;
    plain.files.items = plain.expected_files.items = NULL;
    plain.steps = NULL;
    memset(plain.data, 0, sizeof plain.data);
    PACKET_FIELD(packet, plain);
    if (packet->reading)
        *test = plain;
    packet_string(packet, &test->name);
    packet_string(packet, &test->printed);
    packet_string(packet, &test->printed_among);
    pack_files(packet, &test->files);
    pack_files(packet, &test->expected_files);
    for (size_t i = 0; i < test->datum_count; i++)
        pack_datum(packet, &test->data[i]);
    test->steps = packet_array(packet, test->steps, &test->step_count, sizeof *test->steps);
    for (size_t i = 0; i < test->step_count; i++)
        pack_step(packet, &test->steps[i]);
}

static void pack_timing(struct packet *packet, const struct timing_plan **timing)
{
    size_t count = *timing != NULL;
    struct timing_plan *plan = packet_array(packet, *timing, &count, sizeof *plan);
    *timing = plan;
    if (!plan)
        return;
    PACKET_FIELD(packet, plan->size);
    for (size_t role = 0; role < TIMING_ROLE_COUNT; role++)
        packet_string(packet, &plan->labels[role]);
    packet_string(packet, &plan->cases);
}

void case_set_pack(struct packet *packet, const struct case_set **cases)
{
    struct case_set *set = packet_array(packet, *cases, &(size_t){1}, sizeof *set);
    *cases = set;
    struct case_set plain = *set;
    plain.cases = NULL;
    plain.timing = NULL;
    PACKET_FIELD(packet, plain);
    if (packet->reading)
        *set = plain;
    set->cases = packet_array(packet, set->cases, &set->count, sizeof *set->cases);
    for (size_t i = 0; i < set->count; i++)
        pack_case(packet, &set->cases[i]);
    pack_timing(packet, &set->timing);
}

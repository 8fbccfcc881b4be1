/* Findings are few, and travel in their JSON form. Launches travel as plain numbers, because a
 * program can make 100,000 of them, and printing those as JSON takes longer than running them. */
#include "checker/report/report_pack.h"

#include "checker/base/alloc.h"

enum { WIDEST_ACCESS = 32, MOST_WAVEFRONTS = 32 * WIDEST_ACCESS };

void finding_list_pack(struct packet *packet, struct finding_list *findings)
{
    size_t count = findings->count;
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++) {
        cJSON *json = packet->reading ? NULL : finding_to_json(&findings->items[i]);
        packet_json(packet, &json);
        if (packet->reading)
            packet_require(packet,
                           finding_from_json(json, APPEND(findings->items, findings->count)));
        cJSON_Delete(json);
    }
}

static void pack_line(struct packet *packet, struct line_cost *line)
{
    struct bank_sample *worst = &line->worst;
    bool has_sample = worst->lanes != 0;
    PACKET_FIELD(packet, line->line);
    PACKET_FIELD(packet, line->costs);
    packet_flag(packet, &has_sample);
    if (!has_sample)
        return;
    PACKET_FIELD(packet, *worst);
    /* The picture of the banks loops over these. */
    packet_require(packet, worst->width >= 1 && worst->width <= WIDEST_ACCESS &&
                               worst->wavefronts <= MOST_WAVEFRONTS &&
                               worst->ideal <= MOST_WAVEFRONTS);
}

static void pack_other_lines(struct packet *packet, struct other_lines *lines)
{
    size_t count = lines->count;
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++) {
        struct other_line *line =
            packet->reading ? APPEND(lines->items, lines->count) : &lines->items[i];
        packet_owned_string(packet, &line->file);
        packet_require(packet, line->file != NULL);
        PACKET_FIELD(packet, line->line);
        PACKET_FIELD(packet, line->costs);
    }
}

static void pack_launch(struct packet *packet, struct launch_record *launch)
{
    packet_owned_string(packet, &launch->kernel);
    packet_require(packet, launch->kernel != NULL);
    PACKET_FIELD(packet, launch->grid);
    PACKET_FIELD(packet, launch->block);
    PACKET_FIELD(packet, launch->static_shared_bytes);
    PACKET_FIELD(packet, launch->dynamic_shared_bytes);
    PACKET_FIELD(packet, launch->uses);
    PACKET_FIELD(packet, launch->working_threads);
    PACKET_FIELD(packet, launch->thread_loads);
    PACKET_FIELD(packet, launch->thread_stores);
    PACKET_FIELD(packet, launch->instructions);
    PACKET_FIELD(packet, launch->costs);
    PACKET_FIELD(packet, launch->later_launches);
    PACKET_FIELD(packet, launch->printing_costs);
    PACKET_FIELD(packet, launch->unprinted_thread_loads);
    pack_other_lines(packet, &launch->other_lines);
    packet_flag(packet, &launch->is_sampled);
    void *estimate = launch->estimate;
    packet_owned_block(packet, &estimate, sizeof *launch->estimate);
    launch->estimate = estimate;
    packet_require(packet, !estimate || estimate_is_valid(estimate));
    size_t count = launch->line_count;
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++)
        pack_line(packet,
                  packet->reading ? APPEND(launch->lines, launch->line_count) : &launch->lines[i]);
}

void launch_list_pack(struct packet *packet, struct launch_list *launches)
{
    size_t count = launches->count;
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++)
        pack_launch(packet, packet->reading ? APPEND(launches->items, launches->count)
                                            : &launches->items[i]);
}

static void pack_case(struct packet *packet, struct case_result *result)
{
    packet_owned_string(packet, &result->name);
    PACKET_FIELD(packet, result->verdict);
    packet_flag(packet, &result->hidden);
    PACKET_FIELD(packet, result->points);
    PACKET_FIELD(packet, result->max_points);
    packet_owned_string(packet, &result->output);
    PACKET_FIELD(packet, result->first_launch);
    PACKET_FIELD(packet, result->launch_count);
    PACKET_FIELD(packet, result->deduction_count);
    void *deductions = result->deductions;
    packet_owned_block(packet, &deductions, result->deduction_count * sizeof *result->deductions);
    result->deductions = deductions;
}

static void pack_timing(struct packet *packet, struct timing *timing)
{
    cJSON *json = NULL;
    if (!packet->reading) {
        json = cJSON_CreateObject();
        timing_add_to_json(timing, json);
    }
    packet_json(packet, &json);
    if (packet->reading)
        timing_from_json(json, timing);
    cJSON_Delete(json);
}

void report_pack(struct packet *packet, struct report *report)
{
    PACKET_FIELD(packet, report->verdict);
    packet_owned_string(packet, &report->file);
    packet_flag(packet, &report->ran_sim);
    packet_flag(packet, &report->ran_gpu);
    packet_owned_string(packet, &report->error);
    packet_owned_string(packet, &report->note);
    size_t count = report->case_count;
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++)
        pack_case(packet,
                  packet->reading ? APPEND(report->cases, report->case_count) : &report->cases[i]);
    finding_list_pack(packet, &report->findings);
    launch_list_pack(packet, &report->launches);
    pack_timing(packet, &report->timing);
    packet_owned_string(packet, &report->transcript.output);
    packet_flag(packet, &report->transcript.has_exited);
    PACKET_FIELD(packet, report->transcript.exit_status);
    source_map_pack(packet, &report->sources);
}

/* A report as JSON and back: each writer stands beside its reader. See docs/reports.md. */
#include "checker/report/report.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_FORMAT = 1 };

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void write_optional_text(cJSON *json, const char *key, const char *text)
{
    if (text)
        json_add_text(json, key, text);
}

static char *read_text(const cJSON *json, const char *key, const char *fallback)
{
    return xstrdup(json_string(json, key, fallback));
}

static void write_numbers(cJSON *json, const char *key, const uint32_t *numbers, size_t count)
{
    cJSON *array = cJSON_AddArrayToObject(json, key);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(numbers[i]));
}

static void read_numbers(const cJSON *json, const char *key, uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double number = cJSON_GetNumberValue(cJSON_GetArrayItem(json_get(json, key), (int)i));
        numbers[i] = number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
    }
}

static bool read_verdict(const cJSON *json, enum verdict *verdict)
{
    for (*verdict = VERDICT_PASS; *verdict <= VERDICT_ERROR; (*verdict)++) {
        if (strcmp(json_string(json, "verdict", ""), verdict_name(*verdict)) == 0)
            return true;
    }
    return false;
}

static void write_deductions(cJSON *json, const struct case_result *result)
{
    cJSON *list = result->deduction_count ? cJSON_AddArrayToObject(json, "deductions") : NULL;
    for (size_t i = 0; i < result->deduction_count; i++) {
        cJSON *item = append_object(list);
        json_add_text(item, "kind", finding_kind_name(result->deductions[i].kind));
        cJSON_AddNumberToObject(item, "share", result->deductions[i].share);
        cJSON_AddNumberToObject(item, "points", result->deductions[i].points);
    }
}

static bool read_deductions(const cJSON *json, struct case_result *result)
{
    bool valid = true;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json_get(json, "deductions")) {
        struct deduction *deduction = APPEND(result->deductions, result->deduction_count);
        deduction->share = cJSON_GetNumberValue(json_get(item, "share"));
        deduction->points = cJSON_GetNumberValue(json_get(item, "points"));
        valid &= finding_kind_from_name(json_string(item, "kind", ""), &deduction->kind) &&
                 deduction->share >= 0 && deduction->points >= 0;
    }
    return valid;
}

static void write_case(cJSON *json, const struct case_result *result)
{
    json_add_text(json, "name", result->name);
    json_add_text(json, "verdict", verdict_name(result->verdict));
    cJSON_AddBoolToObject(json, "hidden", result->hidden);
    cJSON_AddNumberToObject(json, "points", result->points);
    cJSON_AddNumberToObject(json, "max_points", result->max_points);
    write_deductions(json, result);
    write_optional_text(json, "output", result->output);
    json_add_integer(json, "first_launch", (int64_t)result->first_launch);
    json_add_integer(json, "launch_count", (int64_t)result->launch_count);
}

static bool read_case(const cJSON *json, struct case_result *result, size_t launches)
{
    result->name = read_text(json, "name", "");
    result->hidden = json_bool(json, "hidden", false);
    result->points = cJSON_GetNumberValue(json_get(json, "points"));
    result->max_points = cJSON_GetNumberValue(json_get(json, "max_points"));
    result->output = read_text(json, "output", NULL);
    result->first_launch = (size_t)json_integer(json, "first_launch", 0);
    result->launch_count = (size_t)json_integer(json, "launch_count", 0);
    return read_deductions(json, result) && read_verdict(json, &result->verdict) &&
           result->points >= 0 && result->max_points >= 0 && result->first_launch <= launches &&
           result->launch_count <= launches - result->first_launch;
}

static void write_line_number(cJSON *json, const char *key, unsigned line)
{
    if (line)
        json_add_integer(json, key, line);
    else
        cJSON_AddNullToObject(json, key);
}

/* `text` is its message, or NULL. */
static void write_finding(cJSON *json, const struct finding *finding, const char *file,
                          const char *text)
{
    json_add_text(json, "kind", finding_kind_name(finding->kind));
    json_add_text(json, "severity", finding->severity == SEVERITY_ERROR ? "error" : "warning");
    write_optional_text(json, "message", text);
    write_optional_text(json, "file", finding->file ? finding->file : file);
    write_line_number(json, "line", finding->line);
    write_line_number(json, "other_line", finding->other_line);
    json_add_integer(json, "count", (int64_t)finding->count);
    write_optional_text(json, "case", finding->case_name);
    json_add_text(json, "code", finding->code);
    if (finding->facts)
        cJSON_AddItemToObject(json, "facts", facts_to_json(finding->facts));
    if (finding->evidence)
        cJSON_AddItemToObject(json, "evidence", facts_to_json(finding->evidence));
}

static bool read_finding(const cJSON *json, struct finding *finding, const char *file)
{
    const char *named = json_string(json, "file", NULL);
    bool warning = strcmp(json_string(json, "severity", ""), "warning") == 0;
    finding->severity = warning ? SEVERITY_WARNING : SEVERITY_ERROR;
    finding->file = named && file && strcmp(named, file) == 0 ? NULL : xstrdup(named);
    finding->line = (unsigned)json_integer(json, "line", 0);
    finding->other_line = (unsigned)json_integer(json, "other_line", 0);
    finding->count = (uint64_t)json_integer(json, "count", 1);
    finding->case_name = read_text(json, "case", NULL);
    finding->code = read_text(json, "code", "");
    finding->facts = facts_from_json(json_get(json, "facts"));
    finding->evidence = facts_from_json(json_get(json, "evidence"));
    return finding_kind_from_name(json_string(json, "kind", ""), &finding->kind);
}

cJSON *finding_to_json(const struct finding *finding)
{
    cJSON *json = cJSON_CreateObject();
    write_finding(json, finding, NULL, NULL);
    return json;
}

bool finding_from_json(const cJSON *json, struct finding *finding)
{
    return read_finding(json, finding, NULL);
}

static void write_costs(cJSON *json, const struct costs *costs)
{
    for (size_t field = 0; field < COST_FIELD_COUNT; field++)
        json_add_integer(json, cost_fields[field].name, (int64_t)costs_get(costs, field));
}

static void read_costs(const cJSON *json, struct costs *costs)
{
    for (size_t field = 0; field < COST_FIELD_COUNT; field++)
        costs_set(costs, field, (uint64_t)json_integer(json, cost_fields[field].name, 0));
}

static void write_line_cost(cJSON *json, const struct line_cost *line)
{
    json_add_integer(json, "line", line->line);
    write_costs(json, &line->costs);
    if (!line->worst.lanes)
        return;
    cJSON *worst = cJSON_AddObjectToObject(json, "worst");
    json_add_integer(worst, "lanes", line->worst.lanes);
    json_add_integer(worst, "width", line->worst.width);
    json_add_integer(worst, "wavefronts", line->worst.wavefronts);
    json_add_integer(worst, "ideal", line->worst.ideal);
    json_add_integer(worst, "warp", line->worst.warp);
    write_numbers(worst, "offsets", line->worst.offset, COUNT(line->worst.offset));
}

static void read_line_cost(const cJSON *json, struct line_cost *line)
{
    const cJSON *worst = json_get(json, "worst");
    line->line = (unsigned)json_integer(json, "line", 0);
    read_costs(json, &line->costs);
    line->worst.lanes = (uint32_t)json_integer(worst, "lanes", 0);
    line->worst.width = (uint32_t)json_integer(worst, "width", 0);
    line->worst.wavefronts = (uint32_t)json_integer(worst, "wavefronts", 0);
    line->worst.ideal = (uint32_t)json_integer(worst, "ideal", 0);
    line->worst.warp = (uint32_t)json_integer(worst, "warp", 0);
    read_numbers(worst, "offsets", line->worst.offset, COUNT(line->worst.offset));
}

static void write_launch(cJSON *json, const struct launch_record *launch)
{
    json_add_text(json, "kernel", launch->kernel);
    write_numbers(json, "grid", launch->grid, 3);
    write_numbers(json, "block", launch->block, 3);
    write_costs(json, &launch->costs);
    json_add_integer(json, "static_shared_bytes", launch->static_shared_bytes);
    json_add_integer(json, "dynamic_shared_bytes", launch->dynamic_shared_bytes);
    json_add_integer(json, "working_threads", (int64_t)launch->working_threads);
    json_add_integer(json, "thread_loads", (int64_t)launch->thread_loads);
    json_add_integer(json, "thread_stores", (int64_t)launch->thread_stores);
    json_add_integer(json, "instructions", (int64_t)launch->instructions);
    if (launch->later_launches)
        json_add_integer(json, "later_launches", (int64_t)launch->later_launches);
    cJSON *uses = cJSON_AddArrayToObject(json, "uses");
    for (unsigned bit = 0; bit < LAUNCH_USE_COUNT; bit++) {
        if (launch->uses & (1U << bit))
            cJSON_AddItemToArray(uses, cJSON_CreateString(launch_use_names[bit]));
    }
    cJSON *lines = cJSON_AddArrayToObject(json, "lines");
    for (size_t i = 0; i < launch->line_count; i++)
        write_line_cost(append_object(lines), &launch->lines[i]);
    cJSON *others = launch->other_lines.count ? cJSON_AddArrayToObject(json, "other_lines") : NULL;
    for (size_t i = 0; i < launch->other_lines.count; i++) {
        const struct other_line *line = &launch->other_lines.items[i];
        cJSON *entry = append_object(others);
        json_add_text(entry, "file", line->file);
        json_add_integer(entry, "line", line->line);
        write_costs(entry, &line->costs);
    }
    if (launch->estimate || launch->is_sampled)
        cJSON_AddBoolToObject(json, "sampled", launch->is_sampled);
    if (launch->estimate)
        estimate_add_to_json(launch->estimate, json);
}

static void read_launch(const cJSON *json, struct launch_record *launch)
{
    const cJSON *item = NULL;
    launch->kernel = read_text(json, "kernel", "");
    read_numbers(json, "grid", launch->grid, 3);
    read_numbers(json, "block", launch->block, 3);
    read_costs(json, &launch->costs);
    launch->static_shared_bytes = (uint32_t)json_integer(json, "static_shared_bytes", 0);
    launch->dynamic_shared_bytes = (uint32_t)json_integer(json, "dynamic_shared_bytes", 0);
    launch->working_threads = (uint64_t)json_integer(json, "working_threads", 0);
    launch->thread_loads = (uint64_t)json_integer(json, "thread_loads", 0);
    launch->thread_stores = (uint64_t)json_integer(json, "thread_stores", 0);
    launch->instructions = (uint64_t)json_integer(json, "instructions", 0);
    launch->later_launches = (uint64_t)json_integer(json, "later_launches", 0);
    cJSON_ArrayForEach (item, json_get(json, "uses"))
        launch->uses |= cJSON_IsString(item) ? launch_use_from_name(item->valuestring) : 0;
    cJSON_ArrayForEach (item, json_get(json, "lines"))
        read_line_cost(item, APPEND(launch->lines, launch->line_count));
    cJSON_ArrayForEach (item, json_get(json, "other_lines")) {
        struct costs costs;
        read_costs(item, &costs);
        other_lines_add(&launch->other_lines, json_string(item, "file", ""),
                        (unsigned)json_integer(item, "line", 0), &costs);
    }
}

cJSON *report_to_json(const struct report *report)
{
    cJSON *json = cJSON_CreateObject();
    json_add_integer(json, "format", REPORT_FORMAT);
    json_add_text(json, "verdict", verdict_name(report->verdict));
    write_optional_text(json, "file", report->file);
    write_optional_text(json, "error", report->error);
    write_optional_text(json, "note", report->note);
    cJSON *backends = cJSON_AddArrayToObject(json, "backends");
    if (report->ran_sim)
        cJSON_AddItemToArray(backends, cJSON_CreateString("sim"));
    if (report->ran_gpu)
        cJSON_AddItemToArray(backends, cJSON_CreateString("gpu"));
    cJSON *cases = cJSON_AddArrayToObject(json, "cases");
    for (size_t i = 0; i < report->case_count; i++)
        write_case(append_object(cases), &report->cases[i]);
    cJSON *findings = cJSON_AddArrayToObject(json, "findings");
    for (size_t i = 0; i < report->findings.count; i++) {
        char *text = finding_message(&report->findings.items[i]);
        write_finding(append_object(findings), &report->findings.items[i], report->file, text);
        free(text);
    }
    cJSON *launches = cJSON_AddArrayToObject(json, "launches");
    for (size_t i = 0; i < report->launches.count; i++)
        write_launch(append_object(launches), &report->launches.items[i]);
    timing_add_to_json(&report->timing, json);
    return json;
}

bool report_from_json(const cJSON *json, struct report *report)
{
    const cJSON *item = NULL;
    *report = (struct report){.file = read_text(json, "file", NULL),
                              .error = read_text(json, "error", NULL),
                              .note = read_text(json, "note", NULL)};
    bool valid =
        json_integer(json, "format", 0) == REPORT_FORMAT && read_verdict(json, &report->verdict);
    cJSON_ArrayForEach (item, json_get(json, "backends")) {
        report->ran_sim |= cJSON_IsString(item) && strcmp(item->valuestring, "sim") == 0;
        report->ran_gpu |= cJSON_IsString(item) && strcmp(item->valuestring, "gpu") == 0;
    }
    cJSON_ArrayForEach (item, json_get(json, "launches"))
        read_launch(item, APPEND(report->launches.items, report->launches.count));
    cJSON_ArrayForEach (item, json_get(json, "cases"))
        valid &= read_case(item, APPEND(report->cases, report->case_count), report->launches.count);
    cJSON_ArrayForEach (item, json_get(json, "findings")) {
        struct finding *finding = APPEND(report->findings.items, report->findings.count);
        valid &= read_finding(item, finding, report->file);
    }
    timing_from_json(json, &report->timing);
    if (!valid)
        report_done(report);
    return valid;
}

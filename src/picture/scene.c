/* Sums a report by line, and keeps each file's bank figures from one check to the next. Those
 * lie in the cache, in a fixed number of slots chosen by the file's path. */
#include "src/picture/scene.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/hash.h"
#include "checker/base/json.h"
#include "checker/base/places.h"
#include "src/view/excerpt.h"
#include "src/view/quote.h"

#include <stdlib.h>
#include <string.h>

enum { MEMO_FORMAT = 1, MEMO_LIMIT = 1 << 20, SLOT_DIGITS = 3 };

unsigned scene_ways(const struct line_cost *line)
{
    const struct bank_sample *worst = &line->worst;
    return worst->lanes && worst->ideal ? (worst->wavefronts + worst->ideal - 1) / worst->ideal : 0;
}

static void add_line(struct scene *scene, const struct line_cost *line)
{
    size_t at = 0;
    while (at < scene->line_count && scene->lines[at].line < line->line)
        at++;
    if (at == scene->line_count || scene->lines[at].line != line->line) {
        (void)APPEND(scene->lines, scene->line_count);
        memmove(&scene->lines[at + 1], &scene->lines[at],
                (scene->line_count - 1 - at) * sizeof *line);
        scene->lines[at] = *line;
        return;
    }
    struct line_cost *sum = &scene->lines[at];
    bool is_fuller = __builtin_popcount(line->worst.lanes) > __builtin_popcount(sum->worst.lanes);
    costs_add(&sum->costs, &line->costs);
    if (scene_ways(line) > scene_ways(sum) || (scene_ways(line) == scene_ways(sum) && is_fuller))
        sum->worst = line->worst;
}

static struct line_cost without_untaught(struct line_cost line, const struct costs *untaught)
{
    for (size_t field = 0; field < COST_FIELD_COUNT; field++) {
        if (costs_get(untaught, field))
            costs_set(&line.costs, field, 0);
    }
    if (untaught->bank_conflicts)
        line.worst = (struct bank_sample){0};
    return line;
}

void scene_init(struct scene *scene, const struct report *report, const char *source,
                const struct lesson *lesson)
{
    *scene = (struct scene){.report = report, .source = xstrdup(source)};
    if (lesson)
        scene->untaught = lesson->untaught;
    for (size_t i = 0; i < report->launches.count; i++) {
        const struct launch_record *launch = &report->launches.items[i];
        for (size_t j = 0; j < launch->line_count; j++) {
            struct line_cost line = without_untaught(launch->lines[j], &scene->untaught);
            if (line.line)
                add_line(scene, &line);
        }
        for (size_t j = 0; j < launch->other_lines.count; j++) {
            const struct other_line *other = &launch->other_lines.items[j];
            struct line_cost line =
                without_untaught((struct line_cost){.costs = other->costs}, &scene->untaught);
            other_lines_add(&scene->other_lines, other->file, other->line, &line.costs);
        }
    }
    scene->ways_before = xcalloc(scene->line_count + 1, sizeof *scene->ways_before);
}

void scene_read_headers(struct scene *scene, const char *path)
{
    const struct finding_list *findings = &scene->report->findings;
    const struct report_view view = {.report = scene->report, .source_path = path};
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        *APPEND(scene->headers, scene->header_count) =
            scene_holds(scene, finding) ? NULL : quote_source_of(&view, finding->file);
    }
    scene->other_code = xcalloc(scene->other_lines.count + 1, sizeof *scene->other_code);
    for (size_t i = 0; i < scene->other_lines.count; i++) {
        char *text = quote_source_of(&view, scene->other_lines.items[i].file);
        scene->other_code[i] = excerpt_line(text, scene->other_lines.items[i].line);
        free(text);
    }
}

void scene_done(struct scene *scene)
{
    for (size_t i = 0; scene->other_code && i < scene->other_lines.count; i++)
        free(scene->other_code[i]);
    free(scene->other_code);
    other_lines_done(&scene->other_lines);
    for (size_t i = 0; i < scene->header_count; i++)
        free(scene->headers[i]);
    free(scene->headers);
    free(scene->source);
    free(scene->lines);
    free(scene->ways_before);
    *scene = (struct scene){0};
}

bool scene_holds(const struct scene *scene, const struct finding *finding)
{
    const char *ours = scene->report->file;
    if (scene->report->sources.count)
        return !finding->file;
    return !finding->file || (ours && !strcmp(path_name(finding->file), path_name(ours)));
}

const char *scene_source_of(const struct scene *scene, const struct finding *finding)
{
    if (scene_holds(scene, finding))
        return scene->source;
    for (size_t i = 0; i < scene->header_count; i++)
        if (finding == &scene->report->findings.items[i])
            return scene->headers[i];
    return NULL;
}

uint64_t scene_measure(const struct costs *costs, enum metric metric)
{
    const uint64_t values[METRIC_NONE + 1] = {
        [METRIC_CONFLICTS] = costs->bank_conflicts,
        [METRIC_ATOMICS] = costs->global_atomics + costs->shared_atomics,
        [METRIC_COLLISIONS] = costs->atomic_collisions,
        [METRIC_SECTORS] = costs->global_sectors,
    };
    return values[metric];
}

uint64_t scene_cost(const struct scene *scene, unsigned line, enum metric metric)
{
    for (size_t i = 0; i < scene->line_count; i++) {
        if (scene->lines[i].line == line)
            return scene_measure(&scene->lines[i].costs, metric);
    }
    return 0;
}

uint64_t scene_highest_cost(const struct scene *scene, enum metric metric)
{
    uint64_t highest = 0;
    for (size_t i = 0; i < scene->line_count; i++) {
        uint64_t cost = scene_measure(&scene->lines[i].costs, metric);
        highest = cost > highest ? cost : highest;
    }
    return highest;
}

static cJSON *shared_lines(const struct scene *scene)
{
    cJSON *lines = cJSON_CreateArray();
    for (const struct line_cost *line = scene->lines; line < scene->lines + scene->line_count;
         line++) {
        if (!scene_ways(line))
            continue;
        cJSON *entry = cJSON_CreateObject();
        char *code = excerpt_line(scene->source, line->line);
        json_add_text(entry, "code", code);
        json_add_integer(entry, "ways", scene_ways(line));
        cJSON_AddItemToArray(lines, entry);
        free(code);
    }
    return lines;
}

/* Edits move lines and change them, so numbers are no guide. While there are as many as before
 * they pair up in order; otherwise only a line whose text is unchanged is recognised. */
static const cJSON *counterpart(const cJSON *before, const cJSON *now, int index)
{
    const char *code = json_string(cJSON_GetArrayItem(now, index), "code", "");
    const cJSON *in_order = cJSON_GetArraySize(before) == cJSON_GetArraySize(now)
                                ? cJSON_GetArrayItem(before, index)
                                : NULL;
    const cJSON *entry = NULL;
    if (in_order && strcmp(json_string(in_order, "code", ""), code) == 0)
        return in_order;
    cJSON_ArrayForEach (entry, before) {
        if (strcmp(json_string(entry, "code", ""), code) == 0)
            return entry;
    }
    return in_order;
}

static void recall(struct scene *scene, const char *slot, const char *owner, const cJSON *now)
{
    cJSON *memo = json_read_file(slot, MEMO_LIMIT);
    bool is_ours = json_integer(memo, "format", 0) == MEMO_FORMAT &&
                   strcmp(json_string(memo, "owner", ""), owner) == 0;
    int index = 0;

    for (size_t i = 0; is_ours && i < scene->line_count; i++) {
        if (scene_ways(&scene->lines[i]))
            scene->ways_before[i] = (unsigned)json_integer(
                counterpart(json_get(memo, "lines"), now, index++), "ways", 0);
    }
    cJSON_Delete(memo);
}

void scene_remember(struct scene *scene, const char *path)
{
    cJSON *memo = cJSON_CreateObject(), *now = shared_lines(scene);
    char *absolute = path_absolute(path);
    struct hash_name owner = hash_of(absolute, strlen(absolute));

    json_add_integer(memo, "format", MEMO_FORMAT);
    json_add_text(memo, "owner", owner.hex);
    cJSON_AddItemToObject(memo, "lines", now);
    /* A check that reached no shared memory, as after a typing error, forgets nothing. */
    char *folder = cJSON_GetArraySize(now) > 0 ? place_of_cache("banks") : NULL;
    if (folder) {
        char *slot = xasprintf("%s/%.*s.json", folder, SLOT_DIGITS, owner.hex);
        char *text = json_print(memo);
        recall(scene, slot, owner.hex, now);
        if (!file_holds(slot, text, strlen(text)))
            file_write(slot, text, strlen(text)); /* a failure costs only the comparison */
        free(text);
        free(slot);
    }
    free(folder);
    free(absolute);
    cJSON_Delete(memo);
}

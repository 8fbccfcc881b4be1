/* Reads the rows of assets/tutor.json, which src/tutor matches to findings. */
#include "src/ask/explanations.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "checker/toolchain/advice.h"

#include <stdlib.h>
#include <string.h>

static const char *const examples[][2] = {
    {"line", "N"},           {"other_line", "M"},       {"read_line", "N"},
    {"write_line", "M"},     {"name", "data"},          {"target", "data[i]"},
    {"address", "&data[i]"}, {"subscript", "i"},        {"buffer", "out"},
    {"index", "i"},          {"elements", "n"},         {"width", "k"},
    {"bytes", "n"},          {"kernel", "kernel"},      {"code", "..."},
    {"read_code", "..."},    {"error", "cudaError..."},
};

/* A sentence with a blank that has no example makes no sense without a finding. */
static bool add_paragraph(struct text *out, const char *key, const cJSON *facts)
{
    const char *template = message_text(key);
    for (const char *at = template; (at = strchr(at, '{')); at++) {
        char *name = xstrndup(at + 1, strcspn(at + 1, "}"));
        bool has_example = json_get(facts, name);
        free(name);
        if (!has_example)
            return false;
    }
    char *paragraph = message_render(key, facts);
    text_addf(out, "%s%s", out->length ? "\n\n" : "", paragraph);
    free(paragraph);
    return true;
}

struct general_explanations explanations_load(void)
{
    struct general_explanations all = {0};
    cJSON *table = advice_load("assets/tutor.json"), *facts = cJSON_CreateObject();
    const cJSON *row = NULL, *step = NULL;

    for (size_t i = 0; i < COUNT(examples); i++)
        cJSON_AddStringToObject(facts, examples[i][0], examples[i][1]);
    cJSON_ArrayForEach (row, json_get(table, "rows")) {
        struct text text = {0};
        enum finding_kind kind;
        if (!finding_kind_from_name(json_string(row, "kind", ""), &kind) ||
            !add_paragraph(&text, json_string(row, "cause", ""), facts))
            continue;
        cJSON_ArrayForEach (step, json_get(row, "steps")) {
            if (cJSON_IsString(step))
                add_paragraph(&text, step->valuestring, facts);
        }
        *APPEND(all.items, all.count) = (struct general_explanation){
            kind, text_take(&text), .is_special = json_get(row, "codes") != NULL};
    }
    cJSON_Delete(facts);
    cJSON_Delete(table);
    return all;
}

void explanations_done(struct general_explanations *explanations)
{
    for (size_t i = 0; i < explanations->count; i++)
        free(explanations->items[i].text);
    free(explanations->items);
}

/* What fits in a line stays on one. Anything longer has a line for each member, apart from a list
 * of numbers, which fills its lines. */
#include "src/author/json_layout.h"

#include "checker/base/alloc.h"
#include "checker/base/text.h"
#include "src/author/tree.h"

#include <string.h>

enum { WIDTH = 100, STEP = 2 };

static void add_value(struct text *text, const cJSON *json)
{
    char *printed = cJSON_PrintUnformatted(json);
    if (!printed)
        alloc_fail();
    text_add(text, printed);
    cJSON_free(printed);
}

static void add_key(struct text *text, const cJSON *member)
{
    if (!member->string)
        return;
    add_value(text, &(cJSON){.type = cJSON_String, .valuestring = member->string});
    text_add(text, ": ");
}

static void add_flat(struct text *text, const cJSON *json)
{
    if (!json->child) {
        add_value(text, json);
        return;
    }
    text_add(text, cJSON_IsArray(json) ? "[" : "{");
    for (const cJSON *member = json->child; member; member = member->next) {
        add_key(text, member);
        add_flat(text, member);
        text_add(text, member->next ? ", " : "");
    }
    text_add(text, cJSON_IsArray(json) ? "]" : "}");
}

static bool fits(const struct text *text, const cJSON *json)
{
    const char *line_end = text->length ? memrchr(text->data, '\n', text->length) : NULL;
    size_t column = line_end ? (size_t)(text->data + text->length - line_end) : 0;
    struct text flat = {0};
    add_flat(&flat, json);
    bool does_fit = column + flat.length < WIDTH;
    text_done(&flat);
    return does_fit;
}

static void add_laid_out(struct text *text, const cJSON *json, int indent)
{
    if (!json->child || (indent && fits(text, json))) {
        add_flat(text, json);
        return;
    }
    text_add(text, cJSON_IsArray(json) ? "[" : "{");
    for (const cJSON *member = json->child; member; member = member->next) {
        if (member != json->child && !member->string && cJSON_IsNumber(member) &&
            fits(text, member))
            text_add(text, " ");
        else
            text_addf(text, "\n%*s", indent + STEP, "");
        add_key(text, member);
        add_laid_out(text, member, indent + STEP);
        text_add(text, member->next ? "," : "");
    }
    text_addf(text, "\n%*s%s", indent, "", cJSON_IsArray(json) ? "]" : "}");
}

char *json_layout_write(const char *path, const cJSON *json)
{
    struct text text = {0};
    add_laid_out(&text, json, 0);
    text_add(&text, "\n");
    char *error = tree_write_file(path, text.data, text.length);
    text_done(&text);
    return error;
}

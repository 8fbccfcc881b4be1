/* Facts are kept as the JSON object that a report shows. A report that another version of cutor
 * stored therefore keeps the facts that this version does not know. */
#include "checker/report/facts.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"

#include <stdlib.h>
#include <string.h>

struct facts {
    cJSON json;
};

static const cJSON *member(const struct facts *facts, const char *name)
{
    return json_get((const cJSON *)facts, name);
}

/* The object to add a member to, without any old member of that name. */
static cJSON *make_room(struct facts *facts, const char *name)
{
    cJSON_DeleteItemFromObjectCaseSensitive((cJSON *)facts, name);
    return (cJSON *)facts;
}

struct facts *facts_new(void)
{
    return (struct facts *)cJSON_CreateObject();
}

struct facts *facts_copy(const struct facts *facts)
{
    return facts ? facts_from_json(&facts->json) : facts_new();
}

void facts_free(struct facts *facts)
{
    cJSON_Delete((cJSON *)facts);
}

void facts_add_number(struct facts *facts, struct number_fact fact, int64_t value)
{
    json_add_integer(make_room(facts, fact.name), fact.name, value);
}

/* It is shown as signed, because a huge size is nearly always a negative one that wrapped. */
void facts_add_size(struct facts *facts, struct size_fact fact, uint64_t value)
{
    json_add_text(make_room(facts, fact.name), fact.name, MESSAGE_NUMBER((int64_t)value));
}

void facts_add_text(struct facts *facts, struct text_fact fact, const char *bytes)
{
    json_add_text(make_room(facts, fact.name), fact.name, bytes);
}

void facts_add_flag(struct facts *facts, struct flag_fact fact, bool value)
{
    cJSON_AddBoolToObject(make_room(facts, fact.name), fact.name, value);
}

struct facts *facts_add_phrase(struct facts *facts, struct phrase_fact fact, const char *key)
{
    cJSON *phrase = cJSON_AddObjectToObject(make_room(facts, fact.name), fact.name);
    cJSON_AddStringToObject(phrase, "key", key);
    return (struct facts *)phrase;
}

void facts_take_phrase(struct facts *facts, struct phrase_fact fact, const char *key,
                       struct facts *phrase)
{
    cJSON_AddStringToObject(make_room(phrase, "key"), "key", key);
    if (!cJSON_AddItemToObject(make_room(facts, fact.name), fact.name, (cJSON *)phrase))
        facts_free(phrase);
}

cJSON *facts_add_list(struct facts *facts, struct list_fact fact)
{
    return cJSON_AddArrayToObject(make_room(facts, fact.name), fact.name);
}

struct facts *facts_append(cJSON *list)
{
    struct facts *item = list ? facts_new() : NULL;
    cJSON_AddItemToArray(list, (cJSON *)item);
    return item;
}

void facts_remove_text(struct facts *facts, struct text_fact fact)
{
    make_room(facts, fact.name);
}

static bool is_line(const cJSON *item)
{
    return cJSON_IsNumber(item) && item->string &&
           (strcmp(item->string, FACT_AT.name) == 0 ||
            strcmp(item->string, FACT_ALLOCATED.name) == 0 ||
            strcmp(item->string, FACT_FREED.name) == 0 || strstr(item->string, "line"));
}

void facts_rewrite_lines(struct facts *facts, char *(*rewrite)(void *self, unsigned *line),
                         void *self)
{
    for (cJSON *item = facts ? facts->json.child : NULL, *next; item; item = next) {
        next = item->next;
        facts_rewrite_lines((struct facts *)item, rewrite, self);
        if (!is_line(item))
            continue;
        char *name = xstrdup(item->string);
        unsigned line = (unsigned)json_integer(&facts->json, name, 0);
        char *text = rewrite(self, &line);
        cJSON_SetNumberHelper(item, line);
        if (text)
            cJSON_ReplaceItemInObjectCaseSensitive(&facts->json, name, cJSON_CreateString(text));
        free(text);
        free(name);
    }
}

int64_t facts_number(const struct facts *facts, struct number_fact fact, int64_t fallback)
{
    return json_integer((const cJSON *)facts, fact.name, fallback);
}

const char *facts_text(const struct facts *facts, struct text_fact fact, const char *fallback)
{
    return json_string((const cJSON *)facts, fact.name, fallback);
}

bool facts_flag(const struct facts *facts, struct flag_fact fact)
{
    return cJSON_IsTrue(member(facts, fact.name));
}

const struct facts *facts_phrase(const struct facts *facts, struct phrase_fact fact)
{
    const cJSON *phrase = member(facts, fact.name);
    return cJSON_IsObject(phrase) ? (const struct facts *)phrase : NULL;
}

const char *facts_phrase_key(const struct facts *phrase)
{
    return json_string((const cJSON *)phrase, "key", "");
}

const cJSON *facts_list(const struct facts *facts, struct list_fact fact)
{
    const cJSON *list = member(facts, fact.name);
    return cJSON_IsArray(list) ? list : NULL;
}

const struct facts *facts_item(const struct facts *facts, struct list_fact fact, size_t index)
{
    return (const struct facts *)cJSON_GetArrayItem(facts_list(facts, fact), (int)index);
}

char *facts_render(const struct facts *facts, const char *key)
{
    return message_render(key, (const cJSON *)facts);
}

bool facts_can_fill(const struct facts *facts, const char *key)
{
    bool is_filled = true;
    for (const char *at = message_text(key); is_filled && (at = strchr(at, '{')); at++) {
        size_t length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_");
        char *name = xstrndup(at + 1, length);
        is_filled = at[length + 1] != '}' || length == 0 || member(facts, name);
        free(name);
    }
    return is_filled;
}

cJSON *facts_to_json(const struct facts *facts)
{
    return cJSON_Duplicate((const cJSON *)facts, true);
}

struct facts *facts_from_json(const cJSON *json)
{
    return cJSON_IsObject(json) ? (struct facts *)cJSON_Duplicate(json, true) : NULL;
}

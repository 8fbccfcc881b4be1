/* Reads events, not a tree, as the file also holds every earlier autograder's output. */
#include "src/grade/submitters.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/grade/store.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* How deep each thing lies: the submission's id, ":submitters", its list, one person's keys. */
enum { AT_SUBMISSION = 1, AT_FIELD, AT_LIST, AT_PERSON };

struct walk {
    struct arena *arena;
    struct submitter_list *list;
    unsigned depth;
    size_t first_person;       /* of the submission being read */
    const char *created_at;    /* of that submission, which may stand before or after its people */
    char *keys[AT_PERSON + 1]; /* of the value being read at each depth; NULL before a key */
};

/* Real exports have had stray document marks between their entries. */
static char *without_document_marks(const char *text)
{
    struct text kept = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        bool is_mark = (strncmp(text, "---", 3) == 0 || strncmp(text, "...", 3) == 0) &&
                       strspn(text + 3, " \r") == length - 3;
        text_add_bytes(&kept, text, is_mark ? 0 : length);
        text_add_char(&kept, '\n');
        text += length + (text[length] == '\n');
    }
    return text_take(&kept);
}

static bool is_key(const char *key, const char *wanted)
{
    return key && strcmp(key + (*key == ':'), wanted) == 0;
}

static bool is_in_person(const struct walk *walk)
{
    return walk->depth == AT_PERSON && walk->keys[AT_SUBMISSION] &&
           is_key(walk->keys[AT_FIELD], "submitters");
}

static void end_value(struct walk *walk)
{
    if (walk->depth <= AT_PERSON) {
        free(walk->keys[walk->depth]);
        walk->keys[walk->depth] = NULL;
    }
}

static void take_scalar(struct walk *walk, const char *text)
{
    if (walk->depth > AT_PERSON)
        return;
    const char *key = walk->keys[walk->depth];
    if (!key) {
        walk->keys[walk->depth] = xstrdup(text);
        return;
    }
    if (walk->depth == AT_FIELD && is_key(key, "created_at"))
        walk->created_at = arena_strdup(walk->arena, text);
    if (is_in_person(walk)) {
        struct submitter *person = &walk->list->items[walk->list->count - 1];
        if (is_key(key, "name"))
            person->name = arena_strdup(walk->arena, text);
        else if (is_key(key, "sid"))
            person->sid = arena_strdup(walk->arena, text);
        else if (is_key(key, "email"))
            person->email = arena_strdup(walk->arena, text);
    }
    end_value(walk);
}

static void end_submission(struct walk *walk)
{
    while (walk->first_person < walk->list->count)
        walk->list->items[walk->first_person++].created_at = walk->created_at;
    walk->created_at = NULL;
}

static void take_event(struct walk *walk, const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT) {
        take_scalar(walk, (const char *)event->data.scalar.value);
    } else if (event->type == YAML_ALIAS_EVENT) {
        take_scalar(walk, "");
    } else if (event->type == YAML_MAPPING_START_EVENT ||
               event->type == YAML_SEQUENCE_START_EVENT) {
        walk->depth++;
        if (is_in_person(walk))
            *APPEND(walk->list->items, walk->list->count) = (struct submitter){
                arena_strdup(walk->arena, walk->keys[AT_SUBMISSION]), "", "", "", NULL};
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        if (walk->depth == AT_FIELD)
            end_submission(walk);
        end_value(walk);
        walk->depth--;
        end_value(walk);
    }
}

char *submitters_read(struct grading *grading, const struct input *metadata,
                      struct submitter_list *list)
{
    struct walk walk = {.arena = &grading->arena, .list = list, .first_person = list->count};
    char *given = store_text(grading, metadata);
    char *text = without_document_marks(given);
    yaml_parser_t parser;
    yaml_event_t event;
    if (!yaml_parser_initialize(&parser))
        alloc_fail();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    bool ended = false;
    while (!ended && yaml_parser_parse(&parser, &event)) {
        ended = event.type == YAML_STREAM_END_EVENT;
        take_event(&walk, &event);
        yaml_event_delete(&event);
    }
    char *error = ended ? NULL
                        : message("grade.bad-metadata", "path", metadata->path, "line",
                                  MESSAGE_NUMBER(parser.problem_mark.line + 1), "reason",
                                  parser.problem, NULL);
    for (size_t i = 0; i < COUNT(walk.keys); i++)
        free(walk.keys[i]);
    yaml_parser_delete(&parser);
    free(text);
    free(given);
    return error;
}

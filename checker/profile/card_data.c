/* Reads a card's data file. */
#include "checker/profile/card_data.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".json"
#define FIELD(name) {#name, offsetof(struct card_data, name)},

enum { FORMAT = 1, MOST_FILE_BYTES = 64 << 10, MOST_MULTIPROCESSORS = 4096 };

static const struct {
    const char *name;
    size_t offset;
} fields[] = {CARD_DATA_NUMBERS(FIELD)};

static int stem_length(const char *file)
{
    return (int)(strlen(file) - strlen(SUFFIX));
}

static char *explain_unknown(const char *name, const char *folder)
{
    char **files = folder_list(folder);
    struct text known = {0};
    for (char **file = files; file && *file; file++)
        if (path_has_suffix(*file, SUFFIX))
            text_addf(&known, "%s%.*s", known.length ? ", " : "", stem_length(*file), *file);
    char *error = message("profile.unknown-card", "card", name, "known", text_string(&known), NULL);
    text_done(&known);
    folder_list_free(files);
    return error;
}

/* Gives the name of the first member that is missing or makes no sense, or NULL. */
static const char *read_fields(const cJSON *json, struct card_data *card)
{
    if (json_integer(json, "format", 0) != FORMAT)
        return "format";
    for (size_t i = 0; i < COUNT(fields); i++) {
        double value = cJSON_GetNumberValue(json_get(json, fields[i].name));
        if (!(value > 1e-6 && value < UINT32_MAX))
            return fields[i].name;
        *(double *)((char *)card + fields[i].offset) = value;
    }
    if (card->multiprocessors < 1 || card->multiprocessors > MOST_MULTIPROCESSORS)
        return "multiprocessors";
    return card->overlap_power < 1 || card->overlap_power > 32 ? "overlap_power" : NULL;
}

char *card_data_load(const char *name, struct card_data *card)
{
    char *folder = place_of_data("assets/cards");
    char *path =
        path_has_suffix(name, SUFFIX) ? xstrdup(name) : xasprintf("%s/%s" SUFFIX, folder, name);
    cJSON *json = json_read_file(path, MOST_FILE_BYTES);
    const char *file = path_name(path);
    *card = (struct card_data){0};
    snprintf(card->id, sizeof card->id, "%.*s", stem_length(file), file);
    const char *wrong = read_fields(json, card);
    char *error = NULL;
    if (!file_exists(path))
        error = explain_unknown(name, folder);
    else if (wrong)
        error = message("profile.bad-card", "path", path, "member", wrong, NULL);
    cJSON_Delete(json);
    free(path);
    free(folder);
    return error;
}

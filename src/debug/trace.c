/* Each step is printed as it is recorded, so a trace of any length needs little memory. */
#include "src/debug/trace.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/toolchain/scratch.h"
#include "src/debug/effects.h"
#include "src/debug/position.h"
#include "src/debug/reading.h"
#include "src/view/excerpt.h"
#include "src/view/print.h"

enum { MOST_STEPS = 1000000, EFFECT_INDENT = 10 };

struct printer {
    FILE *stream;
    const struct trace_request *request;
    const struct journal *journal;
    uint64_t printed;
    char *file, *source; /* the file that was last quoted; NULL is the one under test */
};

const char *trace_file_of(const struct location *location)
{
    return location->owner == OWNER_UNDER_TEST ? NULL : scratch_file_name(location->file);
}

const char *trace_file_title(const struct report *report, const char *source_path, const char *file)
{
    const struct mapped_source *mapped = source_map_find(&report->sources, file);
    if (mapped)
        return mapped->name;
    return file ? file : path_name(source_path);
}

char *trace_file_path(const struct report *report, const char *source_path, const char *file)
{
    const struct mapped_source *mapped = source_map_find(&report->sources, file);
    if (mapped || !file)
        return xstrdup(mapped ? mapped->path : source_path);
    char *folder = path_folder(source_path);
    char *path = path_join(folder, file);
    free(folder);
    return path;
}

static const char *title_of(const struct printer *printer, const char *file)
{
    return trace_file_title(&printer->request->seeker.capture->report,
                            printer->request->source_path, file);
}

static void add_coordinates(cJSON *object, const char *key, uint64_t number,
                            const uint32_t extent[3])
{
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (int axis = 0; axis < 3; axis++)
        cJSON_AddItemToArray(list,
                             cJSON_CreateNumber(position_coordinates(number, extent).at[axis]));
}

static void add_writer(const struct printer *printer, cJSON *read, const struct writer *writer)
{
    const struct launch_shape *shape = position_shape(printer->journal, writer->launch);
    cJSON *object = cJSON_AddObjectToObject(read, "writer");
    add_coordinates(object, "block", writer->block, shape->grid);
    add_coordinates(object, "thread", writer->thread, shape->block);
    json_add_integer(object, "line", writer->line);
    if (writer->file)
        json_add_text(object, "file", title_of(printer, scratch_file_name(writer->file)));
    if (writer->launch != printer->request->thread.launch)
        json_add_integer(object, "launch", writer->launch);
}

/* Prints an object and deletes it. Without `is_whole`, the closing brace is left off. */
static void print_object(FILE *stream, cJSON *object, bool is_whole)
{
    char *text = cJSON_PrintUnformatted(object);
    fwrite(text, 1, strlen(text) - !is_whole, stream);
    cJSON_free(text);
    cJSON_Delete(object);
}

static void begin_json(const struct printer *printer, struct moment moment)
{
    struct thread_id thread = printer->request->thread;
    const struct launch_shape *shape = position_shape(printer->journal, thread.launch);
    cJSON *head = cJSON_CreateObject();
    json_add_integer(head, "format", 1);
    if (printer->request->seeker.capture->case_name)
        json_add_text(head, "case", printer->request->seeker.capture->case_name);
    json_add_integer(head, "launch", thread.launch);
    json_add_text(head, "kernel", moment.recording->kernel->info.name);
    add_coordinates(head, "block", thread.block, shape->grid);
    add_coordinates(head, "thread", thread.thread, shape->block);
    print_object(printer->stream, head, false);
    fputs(",\"steps\":[", printer->stream);
}

static void print_json_step(const struct printer *printer, struct moment moment,
                            const struct effects *effects)
{
    const struct location *location = moment_step(moment)->location;
    const char *file = trace_file_of(location);
    cJSON *step = cJSON_CreateObject();
    json_add_text(step, "file", title_of(printer, file));
    json_add_integer(step, "line", location->line);
    cJSON *sets = cJSON_AddObjectToObject(step, "sets");
    cJSON *reads = cJSON_AddArrayToObject(step, "reads");
    cJSON *writes = cJSON_AddArrayToObject(step, "writes");
    for (size_t i = 0; i < effects->count; i++) {
        const struct effect *effect = &effects->items[i];
        cJSON *value = reading_to_json(moment.recording, effect->value);
        if (effect->kind == EFFECT_SET) {
            cJSON_AddItemToObject(sets, effect->place.name, value);
            continue;
        }
        cJSON *access = cJSON_CreateObject();
        json_add_text(access, "place", effect->place.name);
        cJSON_AddItemToObject(access, "value", value);
        if (effect->value.state == READING_OUT_OF_BOUNDS)
            cJSON_AddTrueToObject(access, "fault");
        if (effect->value.writer.time)
            add_writer(printer, access, &effect->value.writer);
        cJSON_AddItemToArray(effect->kind == EFFECT_READ ? reads : writes, access);
    }
    fputs(printer->printed ? ",\n" : "\n", printer->stream);
    print_object(printer->stream, step, true);
}

static void begin_text(const struct printer *printer, struct moment moment)
{
    struct thread_id thread = printer->request->thread;
    const struct launch_shape *shape = position_shape(printer->journal, thread.launch);
    const char *case_name = printer->request->seeker.capture->case_name;
    struct styled out = print_begin(printer->stream);
    styled_say(&out, 0, ROLE_HEADING,
               message("debug.trace.heading", "kernel", moment.recording->kernel->info.name,
                       "launch", MESSAGE_NUMBER(thread.launch), "block",
                       position_coordinates(thread.block, shape->grid).text, "thread",
                       position_coordinates(thread.thread, shape->block).text, NULL));
    if (case_name)
        styled_say(&out, 0, ROLE_FAINT, message("debug.trace.case", "name", case_name, NULL));
    styled_gap(&out);
    print_end(printer->stream, &out);
}

/* Names the file when it is not the one of the step before. */
static void turn_to_file(struct printer *printer, struct styled *out, const char *file)
{
    if (printer->printed && strcmp(file ? file : "", printer->file ? printer->file : "") == 0)
        return;
    char *path = trace_file_path(&printer->request->seeker.capture->report,
                                 printer->request->source_path, file);
    free(printer->file);
    free(printer->source);
    printer->file = xstrdup(file);
    printer->source = excerpt_read(path);
    if (printer->printed || file)
        styled_say(out, 0, ROLE_FAINT, xasprintf("%s:", title_of(printer, file)));
    free(path);
}

static void add_effect(const struct printer *printer, struct styled *out, struct moment moment,
                       const struct effect *effect)
{
    static const char *const keys[] = {[EFFECT_SET] = "debug.effect.sets",
                                       [EFFECT_READ] = "debug.effect.reads",
                                       [EFFECT_WRITE] = "debug.effect.writes"};
    char *value = reading_describe(moment.recording, effect->value);
    char *writer = effect->kind == EFFECT_READ && effect->value.writer.time
                       ? position_of_writer(printer->journal, &effect->value.writer,
                                            printer->request->thread.launch)
                       : NULL;
    styled_say(out, EFFECT_INDENT, effect->value.state == READING_KNOWN ? ROLE_NOTE : ROLE_ERROR,
               message(writer ? "debug.effect.reads-from" : keys[effect->kind], "place",
                       effect->place.name, "value", value, "writer", writer ? writer : "", NULL));
    free(writer);
    free(value);
}

static void print_text_step(struct printer *printer, struct moment moment,
                            const struct effects *effects)
{
    const struct location *location = moment_step(moment)->location;
    struct styled out = print_begin(printer->stream);
    struct styled_line line = {0};

    turn_to_file(printer, &out, trace_file_of(location));
    styled_line_addf(&line, ROLE_FAINT, "%5u | ", location->line);
    excerpt_add(&line, printer->source, location->line, out.width ? out.width : SIZE_MAX);
    styled_push(&out, &line);
    for (size_t i = 0; i < effects->count; i++)
        add_effect(printer, &out, moment, &effects->items[i]);
    print_end(printer->stream, &out);
}

static bool print_step(void *self, struct moment moment)
{
    struct printer *printer = self;
    bool as_json = printer->request->as_json;
    if (printer->printed == MOST_STEPS || ferror(printer->stream))
        return true;
    if (!printer->printed)
        (as_json ? begin_json : begin_text)(printer, moment);
    struct effects effects = effects_of(moment);
    if (as_json)
        print_json_step(printer, moment, &effects);
    else
        print_text_step(printer, moment, &effects);
    effects_done(&effects);
    printer->printed++;
    return false;
}

static void print_end_of_trace(const struct printer *printer, const struct found *found)
{
    bool was_stopped = found->recording->was_stopped;
    if (printer->request->as_json) {
        const char *end = was_stopped ? "stopped" : "finished";
        fprintf(printer->stream, "\n],\"end\":\"%s\"}\n", found->is_exact ? "too-long" : end);
    } else if (found->is_exact || was_stopped) {
        struct styled out = print_begin(printer->stream);
        styled_say(&out, 0, ROLE_WARNING,
                   message(found->is_exact ? "debug.trace.too-long" : "debug.stopped", "limit",
                           MESSAGE_NUMBER(MOST_STEPS), NULL));
        print_end(printer->stream, &out);
    }
}

char *trace_print(FILE *stream, const struct trace_request *request)
{
    struct printer printer = {stream, request, .journal = &request->seeker.capture->journal};
    struct found found =
        seek_goal(request->seeker, request->thread, (struct goal){print_step, &printer});
    if (found.recording)
        print_end_of_trace(&printer, &found);
    recording_free(found.recording);
    free(printer.file);
    free(printer.source);
    return found.error;
}

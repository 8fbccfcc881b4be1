/* The model gets only what the learner can read without help: cards, the task, their own code, and
 * the findings of visible cases. It gets no solution, hint, quiz answer or case data. */
#include "src/ask/prompt.h"

#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/ask/endpoint.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CARDS = 3, MOST_FINDINGS = 8, MOST_CODE_BYTES = 16 << 10 };

static const char instructions[] =
    "You are the tutor of a CUDA course. Answer the learner's question briefly, in plain text, in "
    "the language of the question. Rely on the course material below, and say so when it does not "
    "cover the question. Explain the cause and give the next step, but do not write the solution "
    "of the exercise.";

static void add_card(struct text *out, const struct lesson *lesson, size_t card)
{
    text_addf(out, "\n\n## %s, card %zu: %s\n%s", lesson->title, card + 1,
              lesson->cards[card].title, lesson->cards[card].text);
}

static void add_material(struct text *out, const struct prompt *prompt)
{
    const struct lesson *open = prompt->lesson;

    for (size_t i = 0; i < prompt->answer->source_count && i < MOST_CARDS; i++) {
        const struct lesson *lesson = answer_lesson(prompt->answer, i, prompt->course);
        if (lesson && lesson != open)
            add_card(out, lesson, prompt->answer->sources[i].card);
    }
    if (!open)
        return;
    for (size_t card = 0; card < open->card_count; card++)
        add_card(out, open, card);
    text_addf(out, "\n\n## The learner's exercise: %s\n%s", open->title, open->task);
}

/* The name of an only file tells nothing, so it is not sent. */
static void add_code(struct text *out, const struct prompt_file *file, bool is_named)
{
    const char *code = file->text, *line = code;

    text_addf(out, "My code%s%s, with line numbers:\n", is_named ? " in " : "",
              is_named ? file->name : "");
    for (unsigned number = 1; *line && line - code < MOST_CODE_BYTES; number++) {
        size_t length = strcspn(line, "\n");
        text_addf(out, "%u  %.*s\n", number,
                  length < MOST_CODE_BYTES ? (int)length : MOST_CODE_BYTES, line);
        line += length + (line[length] == '\n');
    }
    text_add(out, *line ? "(The rest is left out.)\n\n" : "\n");
}

/* A finding's facts come from the first case that showed it. One without a case is the compiler's.
 */
static bool may_be_sent(const struct report *report, const struct finding *finding)
{
    if (!finding->case_name)
        return finding->kind == FINDING_COMPILE_ERROR;
    for (size_t i = 0; i < report->case_count; i++) {
        if (strcmp(report->cases[i].name, finding->case_name) == 0)
            return !report->cases[i].hidden;
    }
    return false;
}

static void add_findings(struct text *out, const struct prompt *prompt)
{
    const struct report *report = prompt->report;

    text_addf(out, "The verdict of my last check: %s\n", verdict_name(report->verdict));
    for (size_t i = 0, sent = 0; i < report->findings.count && sent < MOST_FINDINGS; i++) {
        const struct finding *finding = &report->findings.items[i];
        if (prompt->lesson && !may_be_sent(report, finding))
            continue;
        char *words = finding_message(finding);
        text_addf(out, "- %s", finding_kind_name(finding->kind));
        if (finding->file && prompt->lesson && prompt->lesson->handout.folder)
            text_addf(out, ", in %s", finding->file);
        if (finding->line)
            text_addf(out, ", line %u", finding->line);
        text_addf(out, ": %s\n", words);
        free(words);
        sent++;
    }
    text_add(out, "\n");
}

static void add_message(cJSON *messages, const char *role, struct text *content)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "role", role);
    json_add_text(entry, "content", text_string(content));
    cJSON_AddItemToArray(messages, entry);
    text_done(content);
}

char *prompt_request(const struct prompt *prompt)
{
    cJSON *request = cJSON_CreateObject(), *messages = cJSON_AddArrayToObject(request, "messages");
    struct text content = {0};

    text_add(&content, instructions);
    add_material(&content, prompt);
    add_message(messages, "system", &content);
    for (size_t i = 0; i < prompt->file_count; i++)
        add_code(&content, &prompt->files[i], prompt->file_count > 1);
    if (prompt->report)
        add_findings(&content, prompt);
    text_addf(&content, "My question: %s", prompt->question);
    add_message(messages, "user", &content);

    if (*endpoint_model())
        json_add_text(request, "model", endpoint_model());
    cJSON_AddTrueToObject(request, "stream");
    char *body = json_print(request);
    cJSON_Delete(request);
    return body;
}

char *prompt_disclosure(bool has_lesson, bool has_program)
{
    char *url = endpoint_shown_url();
    const char *key = has_program ? "ask.sends-program" : "ask.sends";
    char *text = message(has_lesson ? "ask.sends-lesson" : key, "url", url, NULL);
    free(url);
    return text;
}

/* A warning never fails a case, so a price for races must not make a race's warning cost points.
 * But some kinds are only ever warnings, and a price for one of those can mean nothing else. */
#include "checker/judge/rubric.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"

#include <math.h>
#include <string.h>

static bool is_never_an_error(const char *kind)
{
    return strcmp(kind, "leak") == 0 || strcmp(kind, "not-a-number") == 0 ||
           strcmp(kind, "compiler-warning") == 0;
}

/* With one of the others, the output is wrong or unknown. */
static bool can_be_deducted(enum finding_kind kind)
{
    return kind != FINDING_COMPILE_ERROR && kind != FINDING_UNSUPPORTED &&
           kind != FINDING_WRONG_OUTPUT;
}

static void read_deduction(struct reader *reader, const cJSON *node, struct rubric *rubric)
{
    enum finding_kind kind = FINDING_COMPILE_ERROR;
    if (!finding_kind_from_name(node->string, &kind)) {
        struct nearest nearest = {.typed = node->string};
        for (int known = 0; known < FINDING_KIND_COUNT; known++)
            nearest_offer(&nearest, finding_kind_name((enum finding_kind)known));
        reader_unknown(reader, node, "cases.unknown-kind", &nearest);
    } else if (!can_be_deducted(kind)) {
        reader_error(reader, node, message("cases.cannot-deduct", "name", node->string, NULL));
    } else if (!cJSON_IsNumber(node) || node->valuedouble < 0 || node->valuedouble > 1) {
        reader_error(reader, node, message("cases.not-share", NULL));
    } else {
        rubric->kinds |= 1U << kind;
        rubric->warning_kinds |= is_never_an_error(node->string) ? 1U << kind : 0;
        rubric->shares[kind] = node->valuedouble;
    }
}

void rubric_parse(struct reader *reader, const cJSON *json, struct rubric *rubric)
{
    if (!reader_is_object(reader, json))
        return;
    for (const cJSON *node = json->child; node; node = node->next) {
        if (strcmp(node->string, "comment") != 0)
            read_deduction(reader, node, rubric);
    }
}

static unsigned kinds_of(const struct finding_list *findings, enum severity severity)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < findings->count; i++)
        kinds |= findings->items[i].severity == severity ? 1U << findings->items[i].kind : 0;
    return kinds;
}

bool rubric_covers(const struct rubric *rubric, const struct finding_list *findings)
{
    return !(kinds_of(findings, SEVERITY_ERROR) & ~rubric->kinds);
}

unsigned rubric_charged_kinds(const struct rubric *rubric, const struct finding_list *findings)
{
    return (kinds_of(findings, SEVERITY_ERROR) & rubric->kinds) |
           (kinds_of(findings, SEVERITY_WARNING) & rubric->warning_kinds);
}

/* Shares such as 0.1 are not exact in binary, and grades must not show that. */
static double tidy(double points)
{
    return round(points * 1e9) / 1e9;
}

void rubric_deduct(const struct rubric *rubric, unsigned kinds, struct case_result *result)
{
    result->points = result->max_points;
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!(kinds & 1U << kind))
            continue;
        double cost = fmin(result->points, tidy(rubric->shares[kind] * result->max_points));
        *APPEND(result->deductions, result->deduction_count) =
            (struct deduction){(enum finding_kind)kind, rubric->shares[kind], cost};
        result->points = fmax(0, tidy(result->points - cost));
    }
}

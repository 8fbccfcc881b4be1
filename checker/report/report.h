/* The result of judging one file, and its JSON form. */
#ifndef CUTOR_REPORT_REPORT_H
#define CUTOR_REPORT_REPORT_H

#include "checker/report/finding.h"
#include "checker/report/launch.h"
#include "checker/report/source_map.h"
#include "checker/report/timing.h"

enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_ERROR };

/* What one kind of finding cost a case, by the lesson's rubric. */
struct deduction {
    enum finding_kind kind;
    double share, points; /* the points are at most those that were left */
};

struct case_result {
    char *name;
    enum verdict verdict;
    bool hidden;
    double points, max_points;
    char *output;                      /* what it printed, or NULL */
    size_t first_launch, launch_count; /* its part of the report's launches */
    struct deduction *deductions;
    size_t deduction_count;
};

/* Of a whole program whose output was kept. It is for the screen, and no part of the JSON. */
struct transcript {
    char *output;    /* both streams, without the middle if they were long; NULL: it did not run */
    bool has_exited; /* by itself, and not by a signal or a limit */
    int exit_status;
};

/* Owns everything it points to. A zeroed struct is an empty report. */
struct report {
    enum verdict verdict;
    char *file; /* the name of the file under test */
    bool ran_sim, ran_gpu;
    char *error; /* why our side could not judge, or NULL */
    char *note;  /* one line worth telling, such as why the GPU was left out, or NULL */
    struct case_result *cases;
    size_t case_count;
    struct finding_list findings;
    struct launch_list launches;
    struct timing timing;
    struct transcript transcript;
    struct source_map sources; /* of a handout; no part of the JSON */
};

/* Sorts the findings and sets the verdict from them, the cases and `error`. */
void report_conclude(struct report *report);
int report_exit_status(const struct report *report);
const char *verdict_name(enum verdict verdict);

cJSON *report_to_json(const struct report *report);
bool report_from_json(const cJSON *json, struct report *report); /* loses only a profile */
/* One finding without its message, which is only made for people to read. */
cJSON *finding_to_json(const struct finding *finding);
bool finding_from_json(const cJSON *json, struct finding *finding);
void report_done(struct report *report);

#endif

/* One run of the grader: what was asked for, what was handed in, and what has to be judged. */
#ifndef CUTOR_GRADE_GRADING_H
#define CUTOR_GRADE_GRADING_H

#include "checker/base/files.h"
#include "checker/base/hash.h"
#include "src/course/course.h"

#include <string.h>

enum { GRADE_FORMAT = 1 };

/* Lists end with NULL. Strings other than `path` and `out` may be NULL. */
struct grade_options {
    const char *path, *out, *version;
    const struct course *course;
    const struct lesson **lessons;
    size_t lesson_count;
    enum backend backend;
    bool sandboxed;
    unsigned workers;            /* 0: one for each core */
    unsigned shard, shard_count; /* this run's shard, from 1, or 0 for all of them */
    bool judge_only;
    const char *toolchain_id; /* results are kept under this, in place of the toolchain's own */

    const char *const *ignore;
    const char *strip_prefix;
    bool any_name;
    const char *results; /* for Gradescope; then `path` holds one student's files */

    const char *gradebook, *column, *id_column;
    bool unscaled, overwrite;

    const char *const *due, *const *late_penalty, *const *adjust; /* as they were given */
    const char *const *students; /* to regrade alone; empty for the whole class */

    bool slurm;
    const char *const *sbatch_options;
    /* Of `cutor grade`: the options that decide which files are judged, and how. */
    const char *const *judging_options;
    const volatile sig_atomic_t *cancel;
};

enum platform {
    PLATFORM_FOLDER,
    PLATFORM_CANVAS,
    PLATFORM_MOODLE,
    PLATFORM_BLACKBOARD,
    PLATFORM_GRADESCOPE
};

enum input_type { INPUT_FILE, INPUT_ARCHIVE, INPUT_FOLDER };

enum fate {
    FATE_OPEN, /* not yet decided */
    FATE_GRADED,
    FATE_AMBIGUOUS,
    FATE_REFUSED,   /* not read, though it may have been an answer */
    FATE_UNMATCHED, /* of no student, or of no lesson */
    FATE_SET_ASIDE, /* known to be no answer */
};

/* One entry of the download. */
struct input {
    const char *path; /* an archive's entries follow its own path, as if it were a folder */
    enum input_type type;
    enum fate fate;
    const char *reason;    /* a message's key */
    const char *detail;    /* fills its blank, or NULL */
    struct hash_name hash; /* "" unless the contents are in the store */

    const char *name;    /* the path as the student knows it; NULL when it has no student */
    const char *attempt; /* sorts by time; "" where the platform keeps only one */
    bool is_marked_late; /* in its name, by Canvas */
};

static inline void input_decide(struct input *input, enum fate fate, const char *reason,
                                const char *detail)
{
    input->fate = fate;
    input->reason = reason;
    input->detail = detail;
}

static inline bool input_has_contents(const struct input *input, const struct hash_name *hash)
{
    return *input->hash.hex && strcmp(input->hash.hex, hash->hex) == 0;
}

/* For a message to or about its student. */
static inline const char *input_own_name(const struct input *input)
{
    return *input->name ? input->name : path_name(input->path);
}

struct staged_file {
    const char *name;
    struct input *input;
};

/* One thing to judge, which any number of students may have handed in. */
struct job {
    struct hash_name key; /* covers all that decides the result */
    const struct lesson *lesson;
    struct staged_file *files; /* the answer files that were handed in, then what they include */
    size_t file_count;
};

/* With neither a job nor a doubt, it was not handed in. */
struct answer {
    struct input *input; /* the first of its files that was handed in */
    /* One for each file that the lesson asks for. Its input is NULL if it was not handed in. */
    struct staged_file *parts;
    size_t part_count;
    const struct job *job;
    const char *doubt; /* the key of why a person has to decide */
    bool is_starter;
    bool has_no_work; /* apart from comments and spacing, it is the starter or is empty */
    const struct input *unused_include; /* handed in and included, but not in the job; or NULL */
    /* A file that was not graded and may hold the student's work on this lesson, or NULL. */
    const struct input *other_work;
    bool other_work_is_later; /* it is source code from a later attempt than `input` */
};

/* What one student or one group handed in. */
struct submission {
    enum platform platform;
    const char *key, *name; /* the platform's id; the name is "" when unknown */
    /* Blackboard's TITLE_USERNAME, if the download does not show where the title ends; or NULL. */
    const char *title_and_username;
    bool late;               /* by the platform's own mark */
    unsigned days_late;      /* days begun, where that mark tells them; else 0 */
    const char *handed_in;   /* ISO 8601, where the platform gives one time for it all; or NULL */
    const char *team;        /* in Moodle's worksheet, or NULL */
    bool is_in_worksheet;    /* the four above come from this run's worksheet */
    const char *return_path; /* under which the platform takes feedback back, or NULL */
    bool is_kept;            /* from the last run, while --student regrades somebody else */
    struct input **inputs;
    size_t input_count;
    struct answer *answers; /* by lesson */
    unsigned shard;         /* from 1 */
};

struct student {
    const char *id, *name, *key, *email; /* none is NULL */
    const char *file_stem;               /* of the feedback */
    const struct submission *submission;
    struct standing *standings; /* by lesson */
};

/* What is in no list of its own lives in `arena`. */
struct grading {
    const struct grade_options *options;
    char *work; /* the folder for what a later run or another shard needs */
    cJSON *record;
    struct hash *lesson_keys; /* what the keys of each lesson's jobs start from */
    unsigned shard_count;
    bool *shard_missing; /* by shard, from 1 */
    size_t judged_now;
    cJSON *given_adjustments; /* the "rows" and "files" of --adjust, or NULL without that option */
    struct input *download;   /* with --student: all that was read, of which `inputs` has a part */

    struct input *inputs;
    size_t input_count;
    struct submission **submissions;
    size_t submission_count;
    struct student *students;
    size_t student_count;
    struct job **jobs;
    size_t job_count;
    struct arena arena;
};

#endif

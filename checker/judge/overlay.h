/* An answer laid over a handout. For each check, the staff's files and the answer's files are
 * copied into one temporary folder, and the program is built there. The staff's files always come
 * from the course, whatever lies beside the answer. */
#ifndef CUTOR_JUDGE_OVERLAY_H
#define CUTOR_JUDGE_OVERLAY_H

#include "checker/base/words.h"
#include "checker/report/report.h"

enum { HANDOUT_MOST_ANSWERS = 64 };

/* The lists hold names from the handout's folder, such as "src/blur.cu", and end with NULL. */
struct handout {
    const char *folder;       /* the course's copy; NULL for an exercise of one file */
    const char *const *files; /* all of them */
    /* Those that the student writes. The first is the file under test, and is called the main
     * answer file. One that the answer lacks is taken from the handout. */
    const char *const *answers;
    const char *const *sources; /* the main answer file, then the other .cu, .cpp and .c files */
    const char *const *include_folders; /* besides the handout's own */
};

/* Where the answer whose main file is `main_path` has its file `name`. The caller frees it. */
char *handout_answer_path(const struct handout *handout, const char *main_path, const char *name);
/* Whether a student's own header of that name would take the place of a file that the staff's code
 * uses. Such a header is left out. */
bool handout_reserves(const struct handout *handout, const char *name);
/* The names of the headers that the answer brings along. The caller ends with words_done. */
struct words handout_own_headers(const struct handout *handout, const char *main_path);
void handout_pack(struct packet *packet, struct handout *handout);

/* Owns everything. The lists hold paths in `folder`. */
struct overlay {
    const struct handout *handout;
    char *folder;
    struct words sources, include_folders;
    struct source_map map;
};

/* Gives NULL, or a message to free. overlay_done follows either way. */
char *overlay_make(struct overlay *overlay, const struct handout *handout, const char *main_path);
/* Makes the report speak of the real files in place of the copies. */
void overlay_rename_files(struct overlay *overlay, struct report *report);
void overlay_done(struct overlay *overlay);

#endif

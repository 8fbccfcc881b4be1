/* A handout is the folder exercises/ID/, with the staff's files and the files that a student
 * writes. Every front end knows an answer by the path of its main file, as it does for an exercise
 * of one file, and gives that to lesson_request. The judge then finds the other answer files beside
 * it, and lays them over the course's copy of the staff's files (checker/judge/overlay.h). */
#ifndef CUTOR_COURSE_HANDOUT_H
#define CUTOR_COURSE_HANDOUT_H

#include "checker/judge/overlay.h"
#include "src/course/lesson.h"

enum { HANDOUT_MOST_FILES = 2000, HANDOUT_DEEPEST_FOLDER = 16 };

/* Version control, editors and archivers leave these beside the real files. */
bool handout_is_litter(const char *name);
bool handout_is_source(const char *name); /* by its name: a file that is compiled */
bool handout_is_code(const char *name);   /* a source or a header */

/* Reads `sources`, `answer` and `flags` of the exercise. For a handout it fills `lesson->handout`,
 * and points `starter_path` and `solution_path` at the main answer file of each. */
void handout_read(struct reader *reader, struct lesson *lesson, const char *course_folder,
                  const cJSON *exercise);

/* The path to judge for what a user named: a folder of answer files, such as kernels/ID/wrong-race,
 * or a file in it. For an exercise of one file that is `given`. The caller frees it. */
char *handout_main_path(const struct lesson *lesson, const char *given);

/* The files of the answer whose main file is `main_path`, which comes first. They need not exist.
 * For an exercise of one file there is just that one. The caller ends with source_map_done. */
struct source_map handout_answer_files(const struct lesson *lesson, const char *main_path);
/* The same for the solution, if there is one. A file that it lacks is the handout's. */
struct source_map handout_solution_files(const struct lesson *lesson);

#endif

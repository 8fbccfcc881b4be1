/* The source files of a program, and the names by which the learner knows them. The compiler knows
 * only copies in scratch folders. In a program of several files, a file is named by its path from
 * the folder of the file under test. */
#ifndef CUTOR_TOOLCHAIN_PROGRAM_FILES_H
#define CUTOR_TOOLCHAIN_PROGRAM_FILES_H

#include "checker/report/launch.h"
#include "checker/report/source_map.h"
#include "checker/toolchain/unit.h"

struct program_file {
    char *path;
    char *text;
    char *compiled_path; /* NULL for a file that no unit is made of or includes */
};

/* Owns its items, of which the first is the file under test. A zeroed struct is empty. */
struct program_files {
    struct program_file *items;
    size_t count;
    const struct unit *units; /* borrowed */
    size_t unit_count;
};

void program_files_add(struct program_files *files, const char *path, const char *text);
/* Learns from the units what the compiler calls each file. They must outlive `files`. */
void program_files_locate(struct program_files *files, const struct unit *units, size_t count);
/* The learner's name for a file that a run has named, or NULL for the file under test. The caller
 * frees it. */
char *program_files_name(const struct program_files *files, const char *file);
/* Gives each finding the learner's name for its file, and plain line numbers. `unit` is the one
 * whose compile made the findings, or NULL when they come from the link or from a run. */
void program_files_rename(const struct program_files *files, const struct unit *unit,
                          struct finding_list *findings);
/* The same names for the files in which the launches had costs. */
void program_files_rename_costs(const struct program_files *files, struct launch_list *launches);
/* The unit's PTX, with names that say which file is meant without knowing the unit. The caller
 * frees it. */
char *program_files_rename_in_ptx(const struct program_files *files, const struct unit *unit);
/* For a program of several files, says where the file behind each name is. */
void program_files_map(const struct program_files *files, struct source_map *map);
void program_files_done(struct program_files *files);

#endif

/* What a build asks of nvcc, read from nvcc's own command line. */
#ifndef CUTOR_NVCC_COMMAND_LINE_H
#define CUTOR_NVCC_COMMAND_LINE_H

#include "checker/base/words.h"

#include <stdbool.h>

/* Where several are asked for, the last of these counts. */
enum nvcc_goal {
    GOAL_PROGRAM,
    GOAL_LIBRARY,
    GOAL_DEVICE_LINK,
    GOAL_OBJECTS,
    GOAL_NO_CODE_TO_RUN, /* such as PTX, a list of headers or the version: nvcc itself does that */
};

/* Owns everything. */
struct command_line {
    enum nvcc_goal goal;
    struct words inputs; /* sources, objects, libraries and the linker's options, in their order */
    struct words include_folders;
    struct words flags; /* as checker/toolchain/flags.h takes them */
    char *output, *output_folder, *host_compiler;
    bool is_all_cuda, is_verbose, is_shared, runs_program;
    bool lists_headers, adds_empty_rules; /* for make */
    char *rule_file, *rule_target;
    struct words ignored; /* options that cannot be honored, and that the build can do without */
    char *error;          /* a sentence, when it cannot go on */
};

/* `words` ends with NULL. */
void command_line_read(struct command_line *line, const char *const *words);
void command_line_done(struct command_line *line);

#endif

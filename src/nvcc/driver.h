/* Does what a build asks of nvcc, but for the simulator. */
#ifndef CUTOR_NVCC_DRIVER_H
#define CUTOR_NVCC_DRIVER_H

#include "checker/toolchain/build.h"
#include "src/nvcc/command_line.h"

struct driver {
    const struct toolchain *toolchain;
    const struct command_line *line;
    /* Gets the errors and warnings of each compile, and may move them away. */
    void (*show_findings)(const char *source_path, struct finding_list *findings);
    const volatile sig_atomic_t *cancel;
    char *error; /* set with BUILD_FAILED, for the caller to free */
};

enum build_status driver_run(struct driver *driver);
/* The path of the program or library that it writes, for the caller to free. */
char *driver_output(const struct command_line *line);

#endif

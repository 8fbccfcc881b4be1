/* Linked into every object that `cutor nvcc` makes. A program needs the simulator, so when it is
 * started by itself, it replaces itself with `cutor run PROGRAM`. That starts it again, served. */
#include "assets/harness/launcher.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { OWN_WORDS = 7, EXIT_TROUBLE = 2 };

/* Each object defines these two, in the code that linked_object_write adds. */
extern const char launcher_cutor[], launcher_cutor_missing[];

/* It is not static, so that the copies of this file in all objects share it. */
bool launcher_has_run;

/* This comes before the stand-in's constructor. The C library gives it the arguments of main. */
__attribute__((constructor(101))) static void launch(int count, char **arguments)
{
    if (launcher_has_run)
        return;
    launcher_has_run = true;
    if (getenv(LAUNCHER_SERVED)) {
        unsetenv(LAUNCHER_SERVED);
        return;
    }
    const char *report = getenv("CUTOR_REPORT");
    const char **words = calloc((size_t)count + OWN_WORDS, sizeof *words);
    const char **next = words;
    if (!words)
        _exit(EXIT_TROUBLE);
    *next++ = launcher_cutor;
    *next++ = "run";
    *next++ = realpath("/proc/self/exe", NULL);
    if (report && *report) {
        *next++ = "--report";
        *next++ = report;
    }
    *next++ = "--";
    for (int i = 1; i < count; i++)
        *next++ = arguments[i];
    execv(launcher_cutor, (char *const *)words);
    fprintf(stderr, "cutor: %s\n", launcher_cutor_missing);
    _exit(EXIT_TROUBLE);
}

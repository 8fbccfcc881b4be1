/* One thread's run, printed step by step as text or as JSON. */
#ifndef CUTOR_DEBUG_TRACE_H
#define CUTOR_DEBUG_TRACE_H

#include "src/debug/seek.h"

#include <stdio.h>

struct trace_request {
    struct seeker seeker;
    const char *source_path;
    struct thread_id thread;
    bool as_json;
};

/* NULL, or a sentence to free when nothing could be printed. */
char *trace_print(FILE *stream, const struct trace_request *request);

/* The name of a step's file, as a finding would give it; NULL for the file under test. */
const char *trace_file_of(const struct location *location);
/* For such a name, the name to show and the path to read. The caller frees the path. */
const char *trace_file_title(const struct report *report, const char *source_path,
                             const char *file);
char *trace_file_path(const struct report *report, const char *source_path, const char *file);

#endif

/* Writes a zip archive in memory. */
#ifndef CUTOR_GRADE_ZIP_H
#define CUTOR_GRADE_ZIP_H

#include "checker/base/text.h"

#include <time.h>

struct zip {
    const char *name; /* for messages */
    time_t time;      /* of every entry */
    struct archive *archive;
    struct text bytes; /* whole after zip_close; the caller frees them */
    char *error;       /* the first thing that went wrong, or NULL; the caller frees it */
};

/* libarchive has to be loaded. */
void zip_open(struct zip *zip, const char *name, time_t time);
/* `path` is UTF-8. A script is made executable. */
void zip_add(struct zip *zip, const char *path, const char *bytes, size_t length);
void zip_close(struct zip *zip);

#endif

/* From code addresses in a host program to the user's line that led there. */
#ifndef CUTOR_RUNTIME_SITES_H
#define CUTOR_RUNTIME_SITES_H

#include "checker/runtime/device_code.h"
#include "checker/source/location.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed struct is an unknown place. */
struct host_site {
    struct location location; /* the innermost in any file of the user's, without a chain */
    /* The innermost line in a source file, not in a header, or 0. Later findings refer to the call
     * by it. It may also say which file that is: see host_line_in. */
    unsigned line;
    uint32_t address;
    bool in_library; /* the call came through Thrust, CUB or libcu++ */
};

struct sites;

/* The open executable and `code` must outlive it. Nothing is read until the first question. */
struct sites *sites_new(int executable, const struct device_code *code);
/* `frames` is innermost first and ends early at a 0. Any values are safe. The name of the file
 * lives as long as `sites`. */
struct host_site sites_find(struct sites *sites, const uint32_t *frames, size_t count);
void sites_free(struct sites *sites);

#endif

/* Finds the files that a source may include. The compiler's own list comes too late: the sandbox,
 * a pack and a student's staged files must all be laid out before it runs. */
#ifndef CUTOR_BASE_C_INCLUDES_H
#define CUTOR_BASE_C_INCLUDES_H

#include "checker/base/words.h"

/* Each name that `text` gives in quotes, as it is written. The caller ends with words_done. */
struct words c_includes_quoted(const char *text);
/* The same, with the names in angle brackets too. */
struct words c_includes_all(const char *text);

#endif

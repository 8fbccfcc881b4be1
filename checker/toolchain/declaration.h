/* Finds the end of one C++ declaration at namespace scope, and tells whether it matters only to
 * code that uses its name. Whatever has an unusual form is said to matter always. */
#ifndef CUTOR_TOOLCHAIN_DECLARATION_H
#define CUTOR_TOOLCHAIN_DECLARATION_H

#include "checker/base/c_lexer.h"

struct declaration {
    const struct c_token *end;  /* just past its last token */
    const struct c_token *name; /* NULL if it matters even where nobody names it */
};

/* The tokens hold no directives, and `first` is before `limit`. The opening of a namespace or of
 * `extern "C" {`, and the brace that closes either, each count as a declaration without a name. */
struct declaration declaration_read(const struct c_token *first, const struct c_token *limit);

#endif

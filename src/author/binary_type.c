/* Read as floats, small integers are subnormal, and most other data have numbers of absurd sizes.
 * A file of real floats has at most a few subnormal ones, which are the counts in its header. */
#include "src/author/binary_type.h"

#include "checker/judge/value.h"

#include <float.h>
#include <math.h>

enum { MOST_HEADER_NUMBERS = 8 };

#define LARGEST_USUAL 1e15L
#define SMALLEST_USUAL 1e-15L

static bool holds(const char *name, long double least_normal, const char *bytes, size_t length)
{
    const struct value_type *type = value_type_find(name);
    size_t usual = 0, tiny = 0;
    for (size_t i = 0; length % type->size == 0 && i < length / type->size; i++) {
        long double size = fabsl(value_get(type, bytes, i));
        if (!(size < LARGEST_USUAL) ||
            (size != 0 && size < least_normal && i >= MOST_HEADER_NUMBERS))
            return false;
        usual += size > SMALLEST_USUAL;
        tiny += size != 0 && size <= SMALLEST_USUAL;
    }
    return usual > tiny;
}

const char *binary_type_of(const char *bytes, size_t length)
{
    if (holds("float", FLT_MIN, bytes, length))
        return "float";
    return holds("double", DBL_MIN, bytes, length) ? "double" : NULL;
}

#include "blur.h"

void blur(const int *in, int *out, int count)
{
    // TODO: write a kernel, and launch it.
}

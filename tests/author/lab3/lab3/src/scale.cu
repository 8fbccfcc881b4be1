#include <scale.cuh>

void scale(int *values, int count)
{
    // TODO: multiply each value by FACTOR on the device.
}

#pragma once

// Both arrays are in device memory.
void blur(const int *in, int *out, int count);

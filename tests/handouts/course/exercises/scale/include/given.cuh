#pragma once
#include <climits>

constexpr int FACTOR = GIVEN;

__device__ inline int load(const int *from) { return *from; }

#pragma once
#include <vector>

int *to_device(const std::vector<int> &values);
std::vector<int> from_device(int *values, int count); // frees them

std::vector<int> random_signal(int count);
int count_wrong(const std::vector<int> &in, const std::vector<int> &out);

#include "support.h"

#include <random>

std::vector<int> random_signal(int count)
{
    std::mt19937 random(1);
    std::vector<int> signal(count);
    for (int &value : signal)
        value = random() % 100 + 1;
    return signal;
}

int count_wrong(const std::vector<int> &in, const std::vector<int> &out)
{
    int wrong = 0;
    for (size_t i = 0; i < in.size(); i++)
        wrong += out[i] != (i ? in[i - 1] : 0) + in[i] + (i + 1 < in.size() ? in[i + 1] : 0);
    return wrong;
}

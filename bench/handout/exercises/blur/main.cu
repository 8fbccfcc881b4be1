#include "blur.h"
#include "support.h"

#include <iostream>
#include <string>

int main(int, char **arguments)
{
    int count = std::stoi(arguments[1]);
    std::vector<int> signal = random_signal(count);
    int *in = to_device(signal), *out = to_device(std::vector<int>(count));
    blur(in, out, count);
    std::cout << count_wrong(signal, from_device(out, count)) << " wrong\n";
    cudaFree(in);
}

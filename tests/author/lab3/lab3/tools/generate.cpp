#include <cstdio>

int main()
{
    for (int i = 1; i <= 32; i++)
        printf("%d\n", i);
}

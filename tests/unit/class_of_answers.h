/* A made-up class that writes tiled matrix multiplication, for the tests and the benchmark of
 * finding copies. It is a hard class to be fair to: everybody follows the same plan, and for each
 * step takes one of a few wordings, mostly the commonest. A student's habits also make several
 * steps unusual at once. */
#ifndef CUTOR_TESTS_CLASS_OF_ANSWERS_H
#define CUTOR_TESTS_CLASS_OF_ANSWERS_H

#include "checker/base/alloc.h"
#include "checker/base/text.h"
#include "tests/unit/random.h"

enum { WORDINGS = 4 };

static const char *const class_steps[][WORDINGS] = {
    {"__shared__ float p[T][T], q[T][T];", "__shared__ float p[T][T], q[T][T + 1];",
     "__shared__ float p[16][16], q[16][16];", "__shared__ float p[T][T + 1], q[T][T + 1];"},
    {"int x = threadIdx.x, y = threadIdx.y;",
     "int x = threadIdx.x; int y = threadIdx.y; int t = T;",
     "int x = threadIdx.x % T, y = threadIdx.y % T;",
     "int x = (int)threadIdx.x, y = (int)threadIdx.y;"},
    {"int r = blockIdx.y * T + y, s = blockIdx.x * T + x;",
     "int r = blockIdx.y * blockDim.y + y, s = blockIdx.x * blockDim.x + x;",
     "int r = y + T * blockIdx.y, s = x + T * blockIdx.x;",
     "int r = blockDim.y * blockIdx.y + threadIdx.y, s = blockDim.x * blockIdx.x + threadIdx.x;"},
    {"float sum = 0;", "float sum = 0.0f;", "float sum = 0.0;", "float sum = 0.f;"},
    {"for (int o = 0; o < k; o += T) {",
     "for (int h = 0; h < (k + T - 1) / T; h++) { int o = h * T;",
     "for (int h = 0; h < (k - 1) / T + 1; ++h) { int o = T * h;",
     "for (int h = 0; h * T < k; h++) { int o = h * T;"},
    {"if (r < m && o + x < k) p[y][x] = a[r * k + o + x]; else p[y][x] = 0;"
     "if (o + y < k && s < n) q[y][x] = b[(o + y) * n + s]; else q[y][x] = 0;",
     "p[y][x] = (r < m && o + x < k) ? a[r * k + o + x] : 0.0f;"
     "q[y][x] = (s < n && o + y < k) ? b[(o + y) * n + s] : 0.0f;",
     "int u = o + x, v = o + y; p[y][x] = r < m && u < k ? a[r * k + u] : 0;"
     "q[y][x] = v < k && s < n ? b[v * n + s] : 0;",
     "p[y][x] = q[y][x] = 0; if ((r < m) && (x + o < k)) p[y][x] = a[k * r + x + o];"
     "if ((s < n) && (y + o < k)) q[y][x] = b[n * (y + o) + s];"},
    {"__syncthreads(); for (int j = 0; j < T; j++)", "__syncthreads(); for (int j = 0; j < T; ++j)",
     "__syncthreads(); for (int j = 0; j < T && o + j < k; j++)",
     "__syncthreads(); for (int j = 0; j != T; j += 1)"},
    {"sum += p[y][j] * q[j][x]; __syncthreads(); }",
     "sum = sum + p[y][j] * q[j][x]; __syncthreads(); }",
     "sum += q[j][x] * p[y][j]; __syncthreads(); }",
     "sum = fmaf(p[y][j], q[j][x], sum); __syncthreads(); }"},
    {"if (r < m && s < n) c[r * n + s] = sum;", "if ((r < m) && (s < n)) c[r * n + s] = sum;",
     "if (r >= m || s >= n) return; c[r * n + s] = sum;",
     "if (s < n && r < m) c[s + r * n] = sum;"},
};

static inline unsigned class_wording(struct random *random)
{
    static const unsigned wordings[] = {0, 0, 0, 0, 0, 1, 1, 1, 2, 3};
    return RANDOM_ITEM(random, wordings);
}

/* The caller frees it. */
static inline char *class_answer(struct random *random)
{
    struct text text = {0};
    unsigned habit = class_wording(random);
    text_add(&text,
             "#define T 16\n"
             "__global__ void multiply(float *a, float *b, int m, int k, int n, float *c) {\n");
    for (size_t i = 0; i < COUNT(class_steps); i++)
        text_addf(&text, "%s\n",
                  class_steps[i][random_below(random, 4) ? class_wording(random) : habit]);
    text_add(&text, "}\n");
    return text_take(&text);
}

#endif

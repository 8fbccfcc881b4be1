// Gives up after one refusal.
// expect: race
__device__ bool beats(float a, float b)
{
    return fabsf(a) > fabsf(b) || (fabsf(a) == fabsf(b) && a > b);
}

__global__ void find_peak(const float *samples, int n, float *peak)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float sample = samples[i];
        int *word = (int *)peak;

        int seen = *word;
        if (beats(sample, __int_as_float(seen)))
            atomicCAS(word, seen, __float_as_int(sample));
    }
}

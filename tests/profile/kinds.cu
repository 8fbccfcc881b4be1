// One launch for each bound, and some that the model does not cover.
constexpr int N = 1 << 22;

__global__ void copy(const float4 *in, float4 *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

__global__ void scatter(float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i % 1024 * 256 + i / 1024] = i;
}

__global__ void conflicts(float *out)
{
    __shared__ volatile float tile[32][32];
    for (int i = 0; i < 32; i++)
        tile[threadIdx.x][i] = i;
    out[blockIdx.x * 32 + threadIdx.x] = tile[threadIdx.x][0];
}

__global__ void one_total(float *total)
{
    atomicAdd(total, 1.0f);
}

__global__ void doubles(float *out)
{
    double x = out[blockIdx.x * blockDim.x + threadIdx.x];
    for (int i = 0; i < 128; i++)
        x = x * 0.5 + 0.25;
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__global__ void one_warp(const float *in, float *out, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = in[i];
}

__global__ void lock(int *mutex)
{
    while (atomicCAS(mutex, 0, 1)) {
    }
    atomicExch(mutex, 0);
}

__global__ void lopsided(float *out)
{
    float x = threadIdx.x;
    for (int i = 0; blockIdx.x == 3 && i < 5000; i++)
        x = x * 0.5f + 1;
    out[blockIdx.x * 32 + threadIdx.x] = x;
}

int main()
{
    float *in, *out;
    cudaMalloc(&in, N * sizeof(float4));
    cudaMalloc(&out, N * sizeof(float4));
    cudaMemset(in, 0, N * sizeof(float4));
    copy<<<N / 256, 256>>>((float4 *)in, (float4 *)out);
    scatter<<<1024, 256>>>(out);
    conflicts<<<1024, 32>>>(out);
    one_warp<<<1, 32>>>(in, out, 1 << 14);
    lock<<<2, 1>>>((int *)in);
    one_total<<<256, 256>>>(in);
    doubles<<<2048, 256>>>(out);
    one_warp<<<1, 32>>>(in, out, 1);
    lopsided<<<64, 32>>>(out);
    cudaFree(in);
    cudaFree(out);
}

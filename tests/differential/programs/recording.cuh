// What the recorded programs share: seeded numbers, and one line with a hash for each result.
// If the variable RAW names a file, every input and result is also written there in full.
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static uint64_t seed;
static char title[200];

static uint32_t random32()
{
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return uint32_t(seed >> 32) ^ uint32_t(seed >> 50);
}

static uint64_t hashOf(const void *bytes, size_t size)
{
    uint64_t hash = 14695981039346656037ULL;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ static_cast<const unsigned char *>(bytes)[i]) * 1099511628211ULL;
    return hash;
}

// Names the next result. The name is also the seed of its inputs.
static void begin(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(title, sizeof title, format, arguments);
    va_end(arguments);
    seed = hashOf(title, strlen(title));
}

static void keepRaw(const char *part, const void *bytes, size_t size)
{
    static FILE *raw = getenv("RAW") ? fopen(getenv("RAW"), "wb") : nullptr;
    if (!raw)
        return;
    fprintf(raw, "%s|%s|%zu\n", title, part, size);
    fwrite(bytes, 1, size, raw);
}

// The same bytes on the host and on the device. They start as zeros.
struct Buffer {
    size_t size;
    unsigned char *host, *device;

    explicit Buffer(size_t size) : size(size), host(static_cast<unsigned char *>(calloc(size, 1)))
    {
        cudaMalloc(&device, size);
        cudaMemset(device, 0, size);
    }
    Buffer(const Buffer &) = delete;
    ~Buffer()
    {
        cudaFree(device);
        free(host);
    }
    template <class T> T *as() const { return reinterpret_cast<T *>(device); }
    void upload(const char *part)
    {
        keepRaw(part, host, size);
        cudaMemcpy(device, host, size, cudaMemcpyHostToDevice);
    }
    void download()
    {
        cudaError_t error = cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost);
        if (error)
            printf("%s: %s\n", title, cudaGetErrorName(error));
        keepRaw("result", host, size);
    }
    void report()
    {
        download();
        printf("%s %016llx\n", title, static_cast<unsigned long long>(hashOf(host, size)));
    }
};

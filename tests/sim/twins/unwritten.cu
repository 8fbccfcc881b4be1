// Unwritten values travel, and are an error only where they are used.
#include "scenario.h"

#include <atomic>
#include <vector>

template <typename T> static void download(T *to, const T *from, size_t count)
{
    cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDeviceToHost);
}

__global__ void number(int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;
}

static int *first_of_64(int count)
{
    int *buffer = unwritten(64);
    number<<<1, count>>>(buffer);
    return buffer;
}

// A verdict does not depend on where the lines break.
__global__ void pairs_on_two_lines(const int *from, int *to)
{
    to[0] = from[0];
    to[1] = from[1]; // pairs_on_two_lines: uninitialized
}
__global__ void pairs_on_one_line(const int *from, int *to)
{
    // clang-format off
    to[0] = from[0]; to[1] = from[1]; // pairs_on_one_line: uninitialized
    // clang-format on
}
SCENARIO(pairs_on_two_lines)
{
    int *to = unwritten(2);
    pairs_on_two_lines<<<1, 1>>>(first_of_64(1 + FIXED), to);
    USE(fetch(to + 1)); // pairs_on_two_lines: uninitialized
}
SCENARIO(pairs_on_one_line)
{
    int *to = unwritten(2);
    pairs_on_one_line<<<1, 1>>>(first_of_64(1 + FIXED), to);
    USE(fetch(to + 1)); // pairs_on_one_line: uninitialized
}

// Nor does it depend on how far the grid falls short.
SCENARIO(one_block_short)
{
    int host[128], *out = unwritten(128);
    number<<<FIXED ? 4 : 3, 32>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); // one_block_short: uninitialized
    for (int value : host)                                      // one_block_short: uninitialized
        USE(value);
}
SCENARIO(two_blocks_short)
{
    int host[128], *out = unwritten(128);
    number<<<FIXED ? 4 : 2, 32>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); // two_blocks_short: uninitialized
    for (int value : host)                                      // two_blocks_short: uninitialized
        USE(value);
}

// A branch that only chooses between values is arithmetic.
__global__ void clamp_tile(int *out, int count)
{
    __shared__ int tile[32];
    if (threadIdx.x < 20)
        tile[threadIdx.x] = -1;
    int value = tile[threadIdx.x]; // clamped_padding: uninitialized
    int sign = 0;
    if (value > 0)
        sign = tile[threadIdx.x] > 9 ? 2 : 1;
    if (threadIdx.x < count)
        out[threadIdx.x] = sign;
}
SCENARIO(clamped_padding)
{
    int *out = zeros(32);
    clamp_tile<<<1, 32>>>(out, FIXED ? 20 : 21);
    USE(fetch(out + 20)); // clamped_padding: uninitialized
}

SCENARIO(copy_counts_elements)
{
    int *in = zeros(64), *host = new int[64];
    size_t size = FIXED ? 64 * sizeof(int) : 64;
    cudaMemcpy(host, in, size, cudaMemcpyDeviceToHost); // copy_counts_elements: uninitialized
    USE(host[63]);                                      // copy_counts_elements: uninitialized
}
SCENARIO(local_array_half_filled)
{
    int *in = zeros(64), host[64];
    cudaMemcpy(host, in, 128, cudaMemcpyDeviceToHost); // local_array_half_filled: uninitialized
    USE(host[FIXED ? 31 : 40]);                        // local_array_half_filled: uninitialized
}

__global__ void count_bins(int *bins) { atomicAdd(bins + threadIdx.x, 1); } // local_bins: uninitialized
SCENARIO(local_bins)
{
    int bins[32], *device = unwritten(32);
    for (int i = 0; FIXED && i < 32; i++)
        bins[i] = 0;
    cudaMemcpy(device, bins, sizeof bins, cudaMemcpyHostToDevice);
    count_bins<<<1, 32>>>(device);
}

// The last thing that the host wrote is a zero byte at the start of a word.
__global__ void measure(const char *text, int *length)
{
    while (text[*length])
        ++*length;
}
SCENARIO(ends_with_a_zero_byte)
{
    char *text = (char *)malloc(16), *device = unwritten<char>(16);
    int *length = zeros(2);
    snprintf(text, 16, "%d", 1000 + scenario_count);
    text[12] = 0;
    cudaMemcpy(device, text, 16, cudaMemcpyHostToDevice);
    measure<<<1, 1>>>(device, length);
    measure<<<1, 1>>>(device + 12, length + 1);
    EXPECT(fetch(length) == 4 && fetch(length + 1) == 0);
}

__global__ void scan(int *data)
{
    __shared__ int tile[64];
    int i = threadIdx.x;
    tile[i] = data[i]; // scan_with_padding: uninitialized
    for (int step = 1; step < 64; step *= 2) {
        __syncthreads();
        int left = i >= step ? tile[i - step] : 0;
        __syncthreads();
        tile[i] += left;
    }
    data[i] = tile[i];
}
SCENARIO(scan_with_padding)
{
    int host[64], *data = first_of_64(50);
    scan<<<1, 64>>>(data);
    scan<<<1, 64>>>(data);
    download(host, data, 64);
    for (int i = 0; i < (FIXED ? 50 : 51); i++)
        USE(host[i]); // scan_with_padding: uninitialized
    EXPECT(host[49] == 49 * 50 * 51 / 6);
}

__global__ void twice(const int *in, int *out)
{
    out[threadIdx.x] = 2 * in[threadIdx.x]; // there_and_back: uninitialized
}
__global__ void count_odd(const int *in, int *count)
{
    if (in[threadIdx.x] % 2) // there_and_back: uninitialized
        atomicAdd(count, 1);
}
SCENARIO(there_and_back)
{
    int host[64], *first = unwritten(64), *second = unwritten(64), *third = zeros(64);
    twice<<<1, 64>>>(first_of_64(32), first);
    cudaMemcpy(second, first, sizeof host, cudaMemcpyDeviceToDevice);
    download(host, second, 64);
    for (int i = 32; i < 63 + FIXED; i++)
        host[i] = 0xCDCDCDCD;
    cudaMemcpy(third, host, sizeof host, cudaMemcpyHostToDevice);
    count_odd<<<1, 64>>>(third, zeros(1));
}

__global__ void next_of(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x] + 1; // through_managed: uninitialized
}
SCENARIO(through_managed)
{
    int *first, *second;
    cudaMallocManaged(&first, 64 * sizeof(int));
    cudaMallocManaged(&second, 64 * sizeof(int));
    next_of<<<1, 64>>>(first_of_64(32), first);
    cudaDeviceSynchronize();
    first[32] = 0xCDCDCDCD;
    sscanf("7", "%d", &first[33]);
    next_of<<<1, 64>>>(first, second);
    cudaDeviceSynchronize();
    for (int i = 0; i < (FIXED ? 34 : 35); i++)
        USE(second[i]); // through_managed: uninitialized
    EXPECT(second[33] == 8);
}

SCENARIO(into_pinned)
{
    int *host, *in = first_of_64(32);
    cudaMallocHost(&host, 64 * sizeof(int));
    cudaMemcpy(host, in, 64 * sizeof(int), cudaMemcpyDeviceToHost); // into_pinned: uninitialized
    USE(host[32 - FIXED]);                                          // into_pinned: uninitialized
}

enum { PIXELS = 96 * 32 };
static char image[PIXELS + 1];

__global__ void paint(char *pixels)
{
    pixels[blockIdx.x * 96 + threadIdx.x] = 'x';
}
static char *painted()
{
    char *pixels = unwritten<char>(PIXELS);
    paint<<<32, FIXED ? 96 : 32>>>(pixels);
    return pixels;
}
#define FETCH_IMAGE cudaMemcpy(image, painted(), PIXELS, cudaMemcpyDeviceToHost)

SCENARIO(image_read)
{
    FETCH_IMAGE;    // image_read: uninitialized
    USE(image[40]); // image_read: uninitialized
}
SCENARIO(image_to_fwrite)
{
    FETCH_IMAGE;                      // image_to_fwrite: uninitialized
    fwrite(image, 1, PIXELS, stdout); // image_to_fwrite: uninitialized
}
SCENARIO(image_to_printf)
{
    FETCH_IMAGE; // image_to_printf: uninitialized
    printf("%5.1f%% %.*s\n", 1.5, 32, image);
    printf("%d: %s\n", 1, image); // image_to_printf: uninitialized
}
SCENARIO(image_to_memcmp)
{
    std::vector<char> expected(PIXELS, 'x');
    FETCH_IMAGE;                                 // image_to_memcmp: uninitialized
    USE(memcmp(image, expected.data(), PIXELS)); // image_to_memcmp: uninitialized
}
SCENARIO(image_to_memcpy)
{
    char part[32];
    FETCH_IMAGE;                           // image_to_memcpy: uninitialized
    memcpy(part, image + 64, sizeof part); // image_to_memcpy: uninitialized
}
SCENARIO(image_copied_whole)
{
    char *copy = (char *)malloc(PIXELS);
    FETCH_IMAGE; // image_copied_whole: uninitialized
    memcpy(copy, image, PIXELS);
    copy = (char *)realloc(copy, 100 * PIXELS);
    USE(copy[PIXELS - 1]); // image_copied_whole: uninitialized
}
SCENARIO(image_overwritten)
{
    FETCH_IMAGE;
    snprintf(image + 32, 8, "\xcd\x85 mark");
    memset(image + 40, 0xCD, 56);
    fwrite(image, 1, 96, stdout);
}

struct Record {
    char tag;
    double value;
    short rank;
};
__global__ void fill_records(Record *out)
{
    out[threadIdx.x].tag = 'r';
    out[threadIdx.x].value = threadIdx.x;
    if (FIXED)
        out[threadIdx.x].rank = 1;
}
__global__ void copy_records(const Record *in, Record *out)
{
    out[threadIdx.x] = in[threadIdx.x];
}
static Record *records()
{
    Record *buffer = unwritten<Record>(4);
    fill_records<<<1, 4>>>(buffer);
    return buffer;
}
SCENARIO(struct_with_padding)
{
    Record host[4], *copy = unwritten<Record>(4);
    copy_records<<<1, 4>>>(records(), copy);
    download(host, copy, 4);
    std::vector<Record> kept(host, host + 4);
    kept.push_back(host[2]);
    std::swap(kept[0], kept[4]);
    fwrite(kept.data(), sizeof(Record), 5, stdout);
    EXPECT(kept[0].value == 2 && kept[0].rank == 1);
}
SCENARIO(member_left_out)
{
    Record host[4], copies[4];
    cudaMemcpy(host, records(), sizeof host, cudaMemcpyDefault); // member_left_out: uninitialized
    for (int i = 0; i < 4; i++)
        copies[i] = host[i];
    fwrite(&copies[3].value, sizeof(double), 1, stdout);
    fwrite(&copies[3].rank, sizeof(short), 1, stdout); // member_left_out: uninitialized
}

static void leave_marks_on_the_stack()
{
    int host[64];
    download(host, first_of_64(1), 64);
}
static void copy_fresh_variables()
{
    int fresh[64], copy[8];
    memcpy(copy, fresh + 32, sizeof copy);
}
SCENARIO(marks_end_with_their_function)
{
    leave_marks_on_the_stack();
    copy_fresh_variables();
}

// Watching host loads turns the host's atomic operations into calls.
SCENARIO(host_atomics)
{
    std::atomic<long> total(5);
    std::atomic<bool> flag(false);
    long stale = 0;
    total += 3;
    total.fetch_xor(1);
    EXPECT(!total.compare_exchange_strong(stale, 1) && stale == 9);
    EXPECT(total.compare_exchange_strong(stale, 1) && total == 1);
    EXPECT(!flag.exchange(true) && flag);
}

__global__ void invert(unsigned char *image, size_t stride, int width)
{
    for (int x = threadIdx.x; x < width; x += blockDim.x)
        image[blockIdx.x * stride + x] ^= 255; // rows_found_by_width: uninitialized
}

// Padding may be swept along with the rows, and a pitched buffer may serve as flat memory.
SCENARIO(rows_found_by_width)
{
    enum { WIDTH = 100, HEIGHT = 20 };
    std::vector<unsigned char> pixels(WIDTH * HEIGHT, 55);
    unsigned char *image, *flat;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, WIDTH, HEIGHT);
    cudaMemcpy2D(image, pitch, pixels.data(), WIDTH, WIDTH, HEIGHT, cudaMemcpyHostToDevice);
    invert<<<HEIGHT, 32>>>(image, FIXED ? pitch : WIDTH, FIXED ? pitch : WIDTH);
    cudaMallocPitch(&flat, &pitch, WIDTH, HEIGHT);
    cudaMemcpy(flat, pixels.data(), pixels.size(), cudaMemcpyHostToDevice);
    invert<<<HEIGHT, 32>>>(flat, WIDTH, WIDTH);
    cudaDeviceSynchronize();
}

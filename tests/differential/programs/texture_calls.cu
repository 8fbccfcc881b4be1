// Good and bad calls for arrays, textures and surfaces, with the error that each gives.
#include <cstdio>
#include <cstring>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

static const cudaChannelFormatDesc floats = {32, 0, 0, 0, cudaChannelFormatKindFloat};
static const cudaChannelFormatKind Float = cudaChannelFormatKindFloat, Unsigned = cudaChannelFormatKindUnsigned;
static const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost, across = cudaMemcpyDeviceToDevice;
static float host[1024], back[1024];

static cudaError_t allocate(cudaChannelFormatDesc format, size_t width, size_t height, size_t depth, unsigned flags)
{
    cudaArray_t array = nullptr;
    cudaError_t error = cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, depth), flags);
    if (!error)
        cudaFreeArray(array);
    return error;
}

static cudaError_t create(cudaResourceDesc resource, int filter = 0, int read = 0, int normalized = 0, int mode = 0)
{
    cudaTextureDesc how = {};
    how.filterMode = cudaTextureFilterMode(filter);
    how.readMode = cudaTextureReadMode(read);
    how.normalizedCoords = normalized;
    how.addressMode[0] = cudaTextureAddressMode(mode);
    cudaTextureObject_t texture;
    cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    return error ? error : cudaDestroyTextureObject(texture);
}

static cudaError_t createSurface(cudaResourceDesc resource)
{
    cudaSurfaceObject_t surface;
    cudaError_t error = cudaCreateSurfaceObject(&surface, &resource);
    return error ? error : cudaDestroySurfaceObject(surface);
}

static cudaResourceDesc linear(void *memory, size_t size, cudaChannelFormatDesc format = floats)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, format, size};
    return resource;
}

static cudaResourceDesc pitched(void *memory, size_t width, size_t height, size_t pitch, cudaChannelFormatDesc format = floats)
{
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {memory, format, width, height, pitch};
    return resource;
}

static cudaResourceDesc of(cudaArray_t array)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    return resource;
}

static cudaError_t copyVolume(cudaArray_t array, cudaPos corner, cudaExtent extent, size_t pitch, size_t rows, bool toArray = true)
{
    cudaMemcpy3DParms copy = {};
    (toArray ? copy.srcPtr : copy.dstPtr) = make_cudaPitchedPtr(toArray ? host : back, pitch, extent.width, rows);
    (toArray ? copy.dstArray : copy.srcArray) = array;
    (toArray ? copy.dstPos : copy.srcPos) = corner;
    copy.extent = extent;
    copy.kind = toArray ? up : down;
    return cudaMemcpy3D(&copy);
}

static void showBack(int count)
{
    for (int i = 0; i < count; i++)
        printf("%g%c", back[i], i + 1 < count ? ' ' : '\n');
}

static void arrays()
{
    SHOW(allocate(floats, 0, 0, 0, 0));
    SHOW(allocate(floats, 0, 4, 0, 0));
    SHOW(allocate(floats, 4, 0, 4, 0));
    SHOW(allocate(floats, 4, 0, 4, cudaArrayLayered));
    SHOW(allocate(floats, 4, 4, 0, cudaArrayLayered));
    SHOW(allocate(floats, 4, 4, 0, 0x4000));
    SHOW(allocate(floats, 131072, 0, 0, 0));
    SHOW(allocate(floats, 131073, 0, 0, 0));
    SHOW(allocate(floats, 131072, 1, 0, 0));
    SHOW(allocate(floats, 1, 65537, 0, 0));
    SHOW(allocate(floats, 16384, 1, 1, 0));
    SHOW(allocate(floats, 40000, 1, 1, 0));
    SHOW(allocate(floats, 4, 4, 2049, cudaArrayLayered));
    SHOW(allocate({32, 32, 32, 0, Float}, 4, 4, 0, 0));
    SHOW(allocate({8, 8, 8, 0, Unsigned}, 4, 4, 0, 0));
    SHOW(allocate({8, 16, 0, 0, Unsigned}, 4, 4, 0, 0));
    SHOW(allocate({8, 0, 0, 0, Float}, 4, 4, 0, 0));
    SHOW(allocate({64, 0, 0, 0, Float}, 4, 4, 0, 0));
    SHOW(allocate({0, 0, 0, 0, cudaChannelFormatKindNone}, 4, 4, 0, 0));

    cudaArray_t plane, line, volume;
    SHOW(cudaMallocArray(&plane, &floats, 0, 0));
    SHOW(cudaMallocArray(&plane, &floats, 4, 4, cudaArrayLayered));
    SHOW(cudaMallocArray(&plane, &floats, 4, 3));
    SHOW(cudaMallocArray(&line, &floats, 12));
    SHOW(cudaMalloc3DArray(&volume, &floats, make_cudaExtent(4, 3, 2)));
    cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    SHOW(cudaArrayGetInfo(&format, &extent, &flags, line));
    printf("%d %d %d, %zu %zu %zu, %u\n", format.x, format.y, format.f, extent.width, extent.height, extent.depth, flags);
    SHOW(cudaGetChannelDesc(&format, plane));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 20, 16, 3, up));
    SHOW(cudaMemcpy2DToArray(plane, 4, 1, host + 100, 8, 8, 2, up));
    SHOW(cudaMemcpy2DToArray(plane, 4, 0, host, 16, 16, 3, up));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 16, 16, 4, up));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 4, 16, 3, up));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 16, 16, 3, down));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 16, 16, 3, across));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 16, 0, 0, up));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 3, up));
    SHOW(cudaMemcpy2DFromArray(back, 16, plane, 0, 0, 16, 3, up));
    SHOW(cudaMemcpy2DFromArray(back, 16, plane, 0, 0, 16, 3, cudaMemcpyDefault));
    showBack(12);
    SHOW(cudaMemcpy2DToArray(line, 0, 0, host, 48, 48, 1, up));
    SHOW(cudaMemcpy2DToArray(line, 0, 0, host, 0, 48, 1, up));
    SHOW(cudaMemcpy2DArrayToArray(line, 8, 0, plane, 0, 1, 16, 1));
    SHOW(cudaMemcpyFromArray(back, line, 0, 0, 48, down));
    showBack(12);
    SHOW(cudaMemcpyToArray(plane, 8, 0, host + 200, 36, up));
    SHOW(cudaMemcpyFromArray(back, plane, 0, 0, 48, down));
    showBack(12);
    SHOW(cudaMemcpyToArray(plane, 0, 0, host, 52, up));
    SHOW(cudaMemcpy2DToArray(plane, 0, 0, host, 16, 3, 3, up));
    SHOW(cudaMemcpy2DToArray(plane, 2, 0, host, 16, 4, 3, up));
    SHOW(copyVolume(volume, {0, 0, 0}, {4, 3, 2}, 20, 4));
    SHOW(copyVolume(volume, {0, 0, 0}, {16, 3, 2}, 64, 3));
    SHOW(copyVolume(volume, {0, 0, 1}, {4, 3, 2}, 16, 3));
    SHOW(copyVolume(volume, {0, 0, 0}, {4, 3, 2}, 4, 3));
    SHOW(copyVolume(volume, {0, 0, 0}, {4, 3, 2}, 16, 2));
    SHOW(copyVolume(plane, {0, 0, 0}, {4, 3, 0}, 16, 3));
    SHOW(copyVolume(volume, {1, 1, 0}, {3, 2, 2}, 12, 2, false));
    showBack(12);
    SHOW(cudaFreeArray(nullptr));
    SHOW(cudaFreeArray(plane));
    SHOW(cudaFreeArray(line));
    SHOW(cudaFreeArray(volume));
}

static void objects()
{
    const cudaChannelFormatDesc bytes = {8, 0, 0, 0, Unsigned}, words = {32, 0, 0, 0, Unsigned}, halves = {16, 0, 0, 0, Float};
    char *memory;
    cudaArray_t plain, writable;
    cudaMalloc(&memory, 4096);
    cudaMallocArray(&plain, &floats, 4, 4);
    cudaMallocArray(&writable, &floats, 4, 4, cudaArraySurfaceLoadStore);
    SHOW(create(linear(memory, 4096)));
    SHOW(create(linear(memory, 4095)));
    SHOW(create(linear(memory, 8192)));
    SHOW(create(linear(memory, 0)));
    SHOW(create(linear(memory + 4, 64)));
    SHOW(create(linear(memory + 32, 64)));
    SHOW(create(linear(memory + 256, 64)));
    SHOW(create(linear(memory + 512, 64)));
    SHOW(create(linear(nullptr, 64)));
    SHOW(create(linear(host, 64)));
    SHOW(create(linear(memory, 96, {32, 32, 32, 0, Float})));
    SHOW(create(linear(memory, 64, {})));
    SHOW(create(linear(memory, 64), 1));
    SHOW(create(linear(memory, 64), 0, 0, 1));
    SHOW(create(linear(memory, 64), 0, 1));
    SHOW(create(linear(memory, 64, bytes), 1));
    SHOW(create(pitched(memory, 8, 8, 32)));
    SHOW(create(pitched(memory, 8, 8, 48)));
    SHOW(create(pitched(memory, 16, 8, 32)));
    SHOW(create(pitched(memory, 8, 200, 32)));
    SHOW(create(pitched(memory, 0, 8, 32)));
    SHOW(create(pitched(memory, 8, 0, 32)));
    SHOW(create(pitched(memory + 32, 8, 8, 32)));
    SHOW(create(pitched(memory + 256, 8, 8, 32)));
    SHOW(create(pitched(memory, 8, 8, 32, bytes), 1));
    SHOW(create(pitched(memory, 8, 8, 32, bytes), 1, 1));
    SHOW(create(pitched(memory, 8, 8, 32, words), 0, 1));
    SHOW(create(pitched(memory, 8, 8, 32, words), 1, 1));
    SHOW(create(pitched(memory, 8, 8, 32, halves), 0, 1));
    SHOW(create(of(plain), 1, 1));
    SHOW(create(of(plain), 2));
    SHOW(create(of(plain), 0, 2));
    SHOW(create(of(plain), 0, 0, 0, 4));
    SHOW(create(of(nullptr)));
    SHOW(create({cudaResourceType(7)}));
    SHOW(createSurface(of(writable)));
    SHOW(createSurface(of(plain)));
    SHOW(createSurface(of(nullptr)));
    SHOW(createSurface(linear(memory, 64)));
    SHOW(createSurface(pitched(memory, 8, 8, 32)));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaDestroySurfaceObject(0));

    cudaResourceDesc resource = of(plain);
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    SHOW(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    SHOW(cudaDestroyTextureObject(texture));
    SHOW(cudaDestroyTextureObject(texture));
    cudaFreeArray(plain);
    cudaFreeArray(writable);
    cudaFree(memory);
}

__global__ void paint(cudaSurfaceObject_t surface, int x) { surf2Dwrite(1.0f, surface, x, 0); }

static void paintAt(int x)
{
    cudaArray_t array;
    cudaMallocArray(&array, &floats, 4, 4, cudaArraySurfaceLoadStore);
    cudaResourceDesc resource = of(array);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 1>>>(surface, x);
    SHOW(cudaDeviceSynchronize());
}

int main(int, char **argv)
{
    for (int i = 0; i < 1024; i++)
        host[i] = i;
    if (strcmp(argv[1], "arrays") == 0)
        arrays();
    else if (strcmp(argv[1], "objects") == 0)
        objects();
    else
        paintAt(strcmp(argv[1], "outside") == 0 ? 16 : 2);
}

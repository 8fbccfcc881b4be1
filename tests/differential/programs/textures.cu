// Fetches from textures of every kind, format and mode, and reads and writes of surfaces.
#include "recording.cuh"

#include <initializer_list>

enum Kind { LINEAR, PITCHED, ARRAY_1D, ARRAY_2D, ARRAY_3D, LAYERED_1D, LAYERED_2D };
static const char *const kindNames[] = {"linear", "pitched", "1d", "2d", "3d", "layered-1d", "layered-2d"};
static const char *const modeNames[] = {"wrap", "clamp", "mirror", "border"};

// With CORNERS, one texel has a 1 in each channel, so a filtered fetch gives the weights.
enum Data { ANY_BITS, MODERATE, CORNERS, FAR_CORNERS, RAMP };
static const char *const dataNames[] = {"bits", "moderate", "corners", "far-corners", "ramp"};

struct Format {
    char letter; // s, u or f
    int bits, channels;
};

struct Setup {
    Kind kind;
    Format format;
    int width, height, depth;
    Data data;
    int mode;
    bool normalized, filters, readsFloats;
};

static int samples = 256;

static cudaChannelFormatDesc describe(Format format)
{
    int more = format.channels == 4 ? format.bits : 0;
    return {format.bits, format.channels > 1 ? format.bits : 0, more, more,
            format.letter == 'f'   ? cudaChannelFormatKindFloat
            : format.letter == 's' ? cudaChannelFormatKindSigned
                                   : cudaChannelFormatKindUnsigned};
}

template <class T> __global__ void fetch(cudaTextureObject_t texture, Kind kind, const float3 *at, T *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float3 p = at[i];
    if (kind == LINEAR)
        out[i] = tex1Dfetch<T>(texture, int(p.x));
    else if (kind == ARRAY_1D)
        out[i] = tex1D<T>(texture, p.x);
    else if (kind == ARRAY_3D)
        out[i] = tex3D<T>(texture, p.x, p.y, p.z);
    else if (kind == LAYERED_1D)
        out[i] = tex1DLayered<T>(texture, p.x, i % 7 - 1);
    else if (kind == LAYERED_2D)
        out[i] = tex2DLayered<T>(texture, p.x, p.y, i % 7 - 1);
    else
        out[i] = tex2D<T>(texture, p.x, p.y);
}

static uint32_t bitsOf(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t channelValue(const Setup &setup, int texel, int channel)
{
    uint32_t bits = random32();
    if (setup.data == RAMP)
        return bitsOf(float(texel));
    if (setup.data == CORNERS || setup.data == FAR_CORNERS)
        return bitsOf(texel == channel + (setup.data == FAR_CORNERS ? 4 : 0));
    if (setup.format.letter != 'f')
        return bits % 16 == 0 ? 1U << (setup.format.bits - 1) : bits >> 4 | bits << 28;
    if (setup.data == MODERATE)
        return setup.format.bits == 16 ? (bits & 0x8fff) | 0x3000 : (bits & 0x83ffffff) | 0x3c000000;
    uint32_t exponent = setup.format.bits == 16 ? 0x7c00 : 0x7f800000, sign = 1U << (setup.format.bits - 1);
    uint32_t choices[] = {bits & ~exponent, bits & sign, (bits & sign) | exponent, bits | exponent};
    uint32_t dice = random32() % 24;
    return dice < 4 ? choices[dice] : bits;
}

// Many lie on the edge of a texel or of a filter's step, or just beside it.
static float coordinate(const Setup &setup, int size)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY, 1e30f, -1e30f, -0.0f, -1e-40f, -1e-20f, 70000.3f, -3e6f};
    uint32_t dice = random32() % 64;
    float share = float(random32() >> 8) / (1 << 24);
    float place = dice % 2 ? share * size : (share * 5 - 2) * size;
    if (setup.data == CORNERS || setup.data == FAR_CORNERS)
        place = 0.5f + share;
    else if (dice == 0)
        return odd[random32() % 10];
    if (dice >= 32)
        place = dice >= 48 ? floorf(place * 2) / 2 : floorf(place * 512) / 512;
    if (setup.normalized)
        place /= size;
    return dice >= 32 && dice % 16 < 6 ? nextafterf(place, dice % 16 < 3 ? -1e9f : 1e9f) : place;
}

static cudaArray_t makeArray(const Setup &setup, const Buffer &texels, unsigned flags)
{
    cudaChannelFormatDesc format = describe(setup.format);
    bool hasRows = setup.kind != ARRAY_1D && setup.kind != LAYERED_1D;
    cudaArray_t array;
    cudaMalloc3DArray(&array, &format,
                      make_cudaExtent(setup.width, hasRows ? setup.height : 0, setup.kind >= ARRAY_3D ? setup.depth : 0),
                      flags | (setup.kind >= LAYERED_1D ? cudaArrayLayered : 0));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.host, texels.size / setup.height / setup.depth, setup.width, setup.height);
    copy.dstArray = array;
    copy.extent = make_cudaExtent(setup.width, setup.height, setup.depth);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return array;
}

static void fillTexels(const Setup &setup, Buffer &texels)
{
    size_t bytes = setup.format.bits / 8;
    for (size_t i = 0; i < texels.size / bytes; i++) {
        uint32_t value = channelValue(setup, i / setup.format.channels, i % setup.format.channels);
        memcpy(texels.host + i * bytes, &value, bytes);
    }
    texels.upload("texels");
}

static void show(Setup setup)
{
    if (setup.kind == LINEAR || setup.kind == ARRAY_1D || setup.kind == LAYERED_1D)
        setup.height = 1;
    if (setup.kind < ARRAY_3D)
        setup.depth = 1;
    Format format = setup.format;
    begin("%s %c%dx%d %dx%dx%d %s %s %s %s %s", kindNames[setup.kind], format.letter, format.bits,
          format.channels, setup.width, setup.height, setup.depth, dataNames[setup.data],
          modeNames[setup.mode], setup.normalized ? "normalized" : "texels",
          setup.filters ? "linear" : "point", setup.readsFloats ? "floats" : "elements");
    size_t rowBytes = setup.width * format.bits / 8 * format.channels;
    Buffer texels(rowBytes * setup.height * setup.depth), at(samples * sizeof(float3)), out(samples * 16);
    fillTexels(setup, texels);
    for (int i = 0; i < samples * 3; i++)
        reinterpret_cast<float *>(at.host)[i] = coordinate(setup, i % 3 == 0 ? setup.width : i % 3 == 1 ? setup.height : setup.depth);
    at.upload("at");

    cudaResourceDesc resource = {};
    cudaArray_t array = nullptr;
    void *pitched = nullptr;
    if (setup.kind == LINEAR) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {texels.device, describe(format), texels.size};
    } else if (setup.kind == PITCHED) {
        size_t pitch;
        cudaMallocPitch(&pitched, &pitch, rowBytes, setup.height);
        cudaMemcpy2D(pitched, pitch, texels.host, rowBytes, rowBytes, setup.height, cudaMemcpyHostToDevice);
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D = {pitched, describe(format), size_t(setup.width), size_t(setup.height), pitch};
    } else {
        resource.res.array.array = array = makeArray(setup, texels, 0);
    }
    cudaTextureDesc how = {};
    for (int i = 0; i < 3; i++)
        how.addressMode[i] = cudaTextureAddressMode(setup.mode);
    for (int i = 0; i < 4 && setup.width == 6; i++)
        how.borderColor[i] = 0.7f * i - 0.3f;
    how.normalizedCoords = setup.normalized;
    how.filterMode = setup.filters ? cudaFilterModeLinear : cudaFilterModePoint;
    how.readMode = setup.readsFloats ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaTextureObject_t texture;
    if (cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr)) {
        printf("%s: %s\n", title, cudaGetErrorName(error));
    } else {
        if (format.letter == 'f' || setup.readsFloats)
            fetch<<<samples / 128, 128>>>(texture, setup.kind, at.as<float3>(), out.as<float4>());
        else
            fetch<<<samples / 128, 128>>>(texture, setup.kind, at.as<float3>(), out.as<uint4>());
        out.report();
        cudaDestroyTextureObject(texture);
    }
    cudaFreeArray(array);
    cudaFree(pitched);
}

// The first launch writes each texel and a margin around them. The second reads them.
template <class T> __global__ void touch(cudaSurfaceObject_t surface, Kind kind, cudaSurfaceBoundaryMode mode, T *values, bool writes)
{
    int x = (int(threadIdx.x) - 1) * int(sizeof(T)), y = int(threadIdx.y) - 1, z = int(threadIdx.z) - 1;
    T *value = &values[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
    bool hasRows = kind != ARRAY_1D && kind != LAYERED_1D;
    if (writes && ((!hasRows && y) || (kind < ARRAY_3D && z)))
        return;
    if (kind == ARRAY_1D)
        writes ? surf1Dwrite(*value, surface, x, mode) : surf1Dread(value, surface, x, mode);
    else if (kind == ARRAY_2D)
        writes ? surf2Dwrite(*value, surface, x, y, mode) : surf2Dread(value, surface, x, y, mode);
    else if (kind == ARRAY_3D)
        writes ? surf3Dwrite(*value, surface, x, y, z, mode) : surf3Dread(value, surface, x, y, z, mode);
    else if (kind == LAYERED_1D)
        writes ? surf1DLayeredwrite(*value, surface, x, z, mode) : surf1DLayeredread(value, surface, x, z, mode);
    else
        writes ? surf2DLayeredwrite(*value, surface, x, y, z, mode) : surf2DLayeredread(value, surface, x, y, z, mode);
}

template <class T> static void showSurface(Kind kind, Format format)
{
    Setup setup = {kind, format, 4, kind == ARRAY_1D || kind == LAYERED_1D ? 1 : 3, kind < ARRAY_3D ? 1 : 2};
    for (auto mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
        begin("surface %s %c%dx%d by %zu bytes %s", kindNames[kind], format.letter, format.bits,
              format.channels, sizeof(T), mode == cudaBoundaryModeZero ? "zero" : "clamp");
        Buffer texels(4 * setup.height * setup.depth * format.bits / 8 * format.channels), values(6 * 5 * 4 * sizeof(T));
        fillTexels(setup, texels);
        for (size_t i = 0; i < values.size; i++)
            values.host[i] = random32();
        values.upload("values");
        cudaResourceDesc resource = {};
        resource.res.array.array = makeArray(setup, texels, cudaArraySurfaceLoadStore);
        cudaSurfaceObject_t surface;
        cudaCreateSurfaceObject(&surface, &resource);
        touch<<<1, dim3(6, 5, 4)>>>(surface, kind, cudaBoundaryModeZero, values.as<T>(), true);
        touch<<<1, dim3(6, 5, 4)>>>(surface, kind, mode, values.as<T>(), false);
        values.report();
        cudaDestroySurfaceObject(surface);
        cudaFreeArray(resource.res.array.array);
    }
}

int main(int argc, char **argv)
{
    const Format one = {'f', 32, 1}, four = {'f', 32, 4};
    samples = argc > 1 ? atoi(argv[1]) : samples;
    for (int mode = 0; mode < 4; mode++)
        for (bool normalized : {false, true})
            for (bool filters : {false, true}) {
                for (int kind = PITCHED; kind <= LAYERED_2D; kind++)
                    show({Kind(kind), one, 13, 7, 5, RAMP, mode, normalized, filters});
                show({ARRAY_1D, one, 10007, 1, 1, RAMP, mode, normalized, filters});
                show({ARRAY_1D, one, 1000, 1, 1, RAMP, mode, normalized, filters});
            }
    for (int width : {8192, 8193, 16384, 30011, 65537, 131071})
        show({ARRAY_1D, one, width, 1, 1, RAMP, 0, true, true});
    show({ARRAY_2D, four, 2, 2, 1, CORNERS, 1, false, true});
    show({ARRAY_3D, four, 2, 2, 2, CORNERS, 1, false, true});
    show({ARRAY_3D, four, 2, 2, 2, FAR_CORNERS, 1, false, true});
    for (Format format : {one, four, {'f', 32, 2}, {'f', 16, 1}, {'f', 16, 4}, {'u', 8, 1}, {'u', 8, 4},
                          {'s', 8, 2}, {'u', 16, 2}, {'s', 16, 4}, {'u', 32, 1}, {'s', 32, 2}}) {
        for (bool readsFloats : {false, true}) {
            if (readsFloats && (format.letter == 'f' || format.bits == 32))
                continue;
            show({LINEAR, format, 300, 1, 1, ANY_BITS, 1, false, false, readsFloats});
            show({ARRAY_2D, format, 6, 9, 1, ANY_BITS, 3, false, false, readsFloats});
            if (format.letter != 'f' && !readsFloats)
                continue;
            show({ARRAY_2D, format, 6, 9, 1, ANY_BITS, 3, false, true, readsFloats});
            for (Kind kind : {ARRAY_1D, ARRAY_2D, ARRAY_3D})
                show({kind, format, 16, 8, 4, MODERATE, 1, false, true, readsFloats});
        }
    }
    for (int kind = ARRAY_1D; kind <= LAYERED_2D; kind++)
        showSurface<float>(Kind(kind), one);
    showSurface<unsigned char>(ARRAY_2D, {'u', 8, 1});
    showSurface<uchar4>(ARRAY_2D, {'u', 8, 4});
    showSurface<short2>(ARRAY_2D, {'s', 16, 2});
    showSurface<float4>(ARRAY_2D, four);
    showSurface<long long>(ARRAY_2D, {'s', 32, 2});
}

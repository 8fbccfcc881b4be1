// Textures and surfaces: a fetch is checked as any load is, and the object must fit its use.
#include "scenario.h"

template <class T> static cudaTextureObject_t over(T *memory, int count, bool as_floats = false)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    resource.res.linear = {memory, cudaCreateChannelDesc<T>(), count * sizeof(T)};
    how.readMode = as_floats ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    return texture;
}

// An array of 8 x 4 floats, of which the first rows hold 2.
static cudaResourceDesc plane(int written_rows)
{
    const float row[8] = {2, 2, 2, 2, 2, 2, 2, 2};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 8, 4, cudaArraySurfaceLoadStore);
    for (int y = 0; y < written_rows; y++)
        cudaMemcpy2DToArray(resource.res.array.array, 0, y, row, 32, 32, 1, cudaMemcpyHostToDevice);
    return resource;
}

static cudaTextureObject_t filtered(cudaResourceDesc resource)
{
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    how.filterMode = cudaFilterModeLinear;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    return texture;
}

static cudaSurfaceObject_t surface_of(cudaResourceDesc resource)
{
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    return surface;
}

__global__ void look_far(cudaTextureObject_t table, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x); // texture_longer_than_memory: out-of-bounds
}

// Beyond the texture's own end, a fetch gives 0.
SCENARIO(texture_longer_than_memory)
{
    look_far<<<1, 32>>>(over(zeros<float>(16), FIXED ? 16 : 64), unwritten<float>(32));
}

__global__ void look_late(cudaTextureObject_t table, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x); // texture_destroyed: out-of-bounds
}

SCENARIO(texture_destroyed)
{
    cudaTextureObject_t table = over(zeros<float>(32), 32);
    if (!FIXED)
        cudaDestroyTextureObject(table);
    look_late<<<1, 32>>>(table, unwritten<float>(32));
    cudaDestroyTextureObject(table);
}

__global__ void look_anywhere(cudaTextureObject_t table, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x); // pointer_for_texture: out-of-bounds
}

SCENARIO(pointer_for_texture)
{
    float *memory = zeros<float>(32);
    look_anywhere<<<1, 32>>>(FIXED ? over(memory, 32) : cudaTextureObject_t(memory), unwritten<float>(32));
}

__global__ void look_by_place(cudaTextureObject_t table, float *out)
{
    int i = threadIdx.x;
    out[i] = FIXED ? tex1Dfetch<float>(table, i) : tex1D<float>(table, i); // coordinates_in_linear_memory: undefined-behavior
}

SCENARIO(coordinates_in_linear_memory)
{
    look_by_place<<<1, 32>>>(over(zeros<float>(32), 32), unwritten<float>(32));
}

__global__ void look_by_index(cudaTextureObject_t image, float *out)
{
    *out = FIXED ? tex2D<float>(image, 3.5f, 0.5f) : tex1Dfetch<float>(image, 3); // index_in_an_array: undefined-behavior
}

SCENARIO(index_in_an_array)
{
    look_by_index<<<1, 1>>>(filtered(plane(4)), unwritten<float>(1));
}

__global__ void look_for_floats(cudaTextureObject_t table, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x); // bytes_fetched_as_floats: undefined-behavior
}

SCENARIO(bytes_fetched_as_floats)
{
    look_for_floats<<<1, 32>>>(over(zeros<unsigned char>(32), 32, FIXED), unwritten<float>(32));
}

__global__ void smooth(cudaTextureObject_t in, float *out)
{
    float left = tex1Dfetch<float>(in, threadIdx.x - 1); // texture_over_its_output: race
    out[threadIdx.x] = left + 1;                         // texture_over_its_output: race
}

SCENARIO(texture_over_its_output)
{
    float *in = zeros<float>(64);
    smooth<<<1, 64>>>(over(in, 64), FIXED ? unwritten<float>(64) : in);
}

__global__ void sample(cudaTextureObject_t image, float y, float *out)
{
    *out = tex2D<float>(image, 3.0f, y); // filter_reaches_unwritten_row: uninitialized
}

// At the centre of a row, the next row has no weight.
SCENARIO(filter_reaches_unwritten_row)
{
    float *out = unwritten<float>(1);
    sample<<<1, 1>>>(filtered(plane(2)), FIXED ? 1.5f : 1.75f, out);
    USE(fetch(out)); // filter_reaches_unwritten_row: uninitialized
    EXPECT(fetch(out) == 2);
}

__global__ void paint(cudaSurfaceObject_t surface, int step)
{
    surf2Dwrite(1.0f, surface, threadIdx.x * step, 0); // surface_x_in_elements: misaligned
}

SCENARIO(surface_x_in_elements)
{
    paint<<<1, 8>>>(surface_of(plane(0)), FIXED ? 4 : 1);
}

__global__ void paint_all(cudaSurfaceObject_t surface)
{
    if (!FIXED || threadIdx.y < 4)
        surf2Dwrite(1.0f, surface, threadIdx.x * 4, threadIdx.y); // surface_without_guard: out-of-bounds
}

SCENARIO(surface_without_guard)
{
    paint_all<<<1, dim3(8, 8)>>>(surface_of(plane(0)));
}

__global__ void paint_one(cudaSurfaceObject_t surface)
{
    surf2Dwrite(float(threadIdx.x), surface, FIXED ? threadIdx.x * 4 : 0, 0); // surface_written_by_all: race
}

SCENARIO(surface_written_by_all)
{
    paint_one<<<1, 8>>>(surface_of(plane(0)));
}

SCENARIO(array_copy_too_wide)
{
    float rows[4][32] = {};
    cudaArray_t array = plane(0).res.array.array;
    cudaMemcpy2DToArray(array, 0, 0, rows, 128, FIXED ? 32 : 128, 4, cudaMemcpyHostToDevice); // array_copy_too_wide: api-error
}

SCENARIO(texture_filters_integers)
{
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    resource.res.pitch2D = {zeros<char>(64), cudaCreateChannelDesc<unsigned char>(), 32, 2, 32};
    how.filterMode = cudaFilterModeLinear;
    how.readMode = FIXED ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr); // texture_filters_integers: api-error
}

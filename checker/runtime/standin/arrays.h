/* CUDA arrays. Ours are plain device memory, with the rows and slices end to end. */
#ifndef CUTOR_RUNTIME_STANDIN_ARRAYS_H
#define CUTOR_RUNTIME_STANDIN_ARRAYS_H

#include "checker/runtime/standin/standin.h"

struct cudaArray {
    char *memory;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent; /* as it was asked for, with 0 for a dimension that it lacks */
    size_t texel_bytes, row_bytes, rows, slices;
    unsigned flags;
    struct cudaArray *older;
};

cudaError_t arrays_refuse(const char *call, enum wire_texture_reason reason, uint64_t value,
                          uint64_t most);
/* Both give cudaSuccess when all is well. A freed array passes: the server knows it as freed. */
cudaError_t arrays_check(const char *call, cudaArray_const_t array);
cudaError_t arrays_check_format(const char *call, struct cudaChannelFormatDesc format);
size_t arrays_texel_bytes(struct cudaChannelFormatDesc format);
/* Turns a copy that names arrays into one between pointers, which counts bytes. */
cudaError_t arrays_resolve(const char *call, struct cudaMemcpy3DParms *job);

#endif

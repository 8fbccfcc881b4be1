/* Texture and surface objects, and the mistakes in calls about them and about CUDA arrays. */
#ifndef CUTOR_RUNTIME_TEXTURE_H
#define CUTOR_RUNTIME_TEXTURE_H

#include "checker/runtime/memory.h"

struct textures {
    struct memory *memory;
    uint32_t stream; /* our own, in which descriptions are written; 0 until it is needed */
};

void texture_create(struct textures *textures, struct call *call);
void texture_destroy(struct call *call);
void texture_refuse(struct call *call);

#endif

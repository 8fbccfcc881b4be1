/* A texture or surface object. As on a card, it is a description in device memory, and here its
 * handle is its address. So checkpoints and the debugger's journal need not know of textures. A
 * program can forge one, but all that a description leads to is a checked load or store. */
#ifndef CUTOR_MACHINE_TEXTURE_H
#define CUTOR_MACHINE_TEXTURE_H

#include "checker/alu/texel.h"

#define TEXTURE_TAG 0x7465787475726521ULL
#define SURFACE_TAG 0x7375726661636521ULL

/* As cudaTextureAddressMode. */
enum address_mode { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER };

struct texture {
    unsigned char border[16]; /* a texel, which fetches load in place of one that is outside */
    uint64_t tag;
    uint64_t address, pitch; /* of the texels; slices or layers follow each other */
    uint32_t size[3];        /* in texels */
    uint32_t modes[3];
    union texel_format format;
    uint16_t is_linear; /* plain memory, which has no coordinates but an index */
    uint16_t has_normalized_coordinates;
};

enum surface_boundary { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO };

/* The `mode` of an OP_TEXTURE. */
union texture_mode {
    uint32_t bits;
    struct {
        unsigned dimensions : 2;
        bool is_layered : 1; /* the third coordinate is a layer, and an integer */
        bool has_integer_coordinates : 1;
        bool gives_floats : 1;
        unsigned slice : 1; /* the nearer or the farther of the two that a filter blends */
        unsigned boundary : 2;
    };
};

#endif

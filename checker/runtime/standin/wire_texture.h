/* The part of the wire that is about CUDA arrays, textures and surfaces. */
#ifndef CUTOR_RUNTIME_STANDIN_WIRE_TEXTURE_H
#define CUTOR_RUNTIME_STANDIN_WIRE_TEXTURE_H

#include <stdint.h>

/* Mistakes that the stand-in sees by itself. Some come with a value and the most that it may be. */
enum wire_texture_reason {
    WIRE_BAD_CHANNELS,
    WIRE_BAD_EXTENT,
    WIRE_BAD_ARRAY,
    WIRE_ARRAY_DIRECTION,
    WIRE_ARRAY_TOO_WIDE, /* bytes */
    WIRE_ARRAY_TOO_HIGH, /* rows or slices */
    WIRE_VOLUME_PITCH,
    WIRE_VOLUME_HEIGHT,
    WIRE_NO_DESCRIPTION,
    WIRE_FILTERS_INTEGERS,
    WIRE_CANNOT_NORMALIZE,
    WIRE_TEXTURE_PITCH, /* the alignment stands for the most */
    WIRE_SURFACE_RESOURCE,
    WIRE_TEXTURE_REASON_COUNT,
};

struct wire_texture_refusal {
    uint64_t reason, value, most;
};

/* The modes and the kind of channel have CUDA's numbers. */
struct wire_texture {
    uint64_t address, pitch;
    uint32_t size[3], border[4];
    uint8_t modes[3];
    uint8_t channel_bytes, channels, kind;
    uint8_t normalizes, filters, has_normalized_coordinates, is_linear, is_surface;
};

#endif

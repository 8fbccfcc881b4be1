/* From the bits of texels to the value that a texture fetch gives, for one channel. */
#ifndef CUTOR_ALU_TEXEL_H
#define CUTOR_ALU_TEXEL_H

#include "checker/alu/alu.h"

enum texel_kind { TEXEL_SIGNED, TEXEL_UNSIGNED, TEXEL_FLOAT }; /* as cudaChannelFormatKind */

union texel_format {
    uint32_t bits;
    struct {
        unsigned width : 3;    /* of a channel, in bytes: 1, 2 or 4 */
        unsigned channels : 3; /* 1, 2 or 4 */
        unsigned kind : 2;
        unsigned normalizes : 1; /* an integer is read as a float between -1 and 1, or 0 and 1 */
        unsigned filters : 1;
    };
};

/* A filter's four weights count 256ths, and are packed into 64 bits. A texel can take part
 * with a weight that was rounded to 0, and then shows only if it is infinite or a NaN. */
enum { TEXEL_WHOLE_WEIGHT = 256, TEXEL_TAKES_PART = 0x8000, TEXEL_WEIGHT_BITS = 16 };

/* (channel, format): the result without filtering. */
alu_handler texel_convert;
/* (first, second): both in 64 bits. */
alu_handler texel_pair;
/* (pair, pair, weights, format): the weighted sum of four texels of one slice, as a double. */
alu_handler texel_blend;
/* (sum, format): the result of filtering, from the sum over the slices. */
alu_handler texel_finish;

/* The channel that stands for this border colour. */
uint32_t texel_from_border(uint32_t colour, union texel_format format);

#endif

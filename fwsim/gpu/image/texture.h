/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The texture unit: samples and texel fetches for a whole SIMD group. */
#ifndef FWSIM_GPU_IMAGE_TEXTURE_H
#define FWSIM_GPU_IMAGE_TEXTURE_H

#include "gpu/image/surface.h"
#include "gpu/shader/hooks.h"
#include "util/bytes.h"

enum {
    DESCRIPTOR_CACHE_SIZE = 4
};

enum sample_mode {
    MODE_IMPLICIT = 0x0000,
    MODE_BIAS = 0x0004,
    MODE_LEVEL = 0x0100,
    MODE_GRADIENTS = 0x0104,
    MODE_FETCH_SAMPLE = 0x1480,
    MODE_FETCH = 0x2480,
    MODE_FETCH_ARRAY = 0x24a0,
    MODE_WITH_COMPARISON = 0x20,
};

/* The third operand of MODE_FETCH_SAMPLE. */
#define FETCH_SAMPLE_LAYER BITS(11, 0)
#define FETCH_SAMPLE_NUMBER BITS(13, 12)

/* The pointer slots through which instructions find their descriptors. */
enum descriptor_table {
    TABLE_OF_IMAGES,
    TABLE_OF_SAMPLERS,
};

/* Saves decoding a descriptor for each SIMD group. Starts as zeros. */
struct descriptor_cache {
    struct cached_descriptor {
        bool valid;
        uint8_t bytes[IMAGE_DESCRIPTOR_SIZE];
        struct surface surface;
    } entries[DESCRIPTOR_CACHE_SIZE];
};

struct texture_unit {
    bool use_avx2;
    bool has_quads; /* without them, an implicit level is 0 */
    struct descriptor_cache cache;
};

/* An entry of the program's image table, or NULL after a failure. A cache holds one kind. */
const struct surface *descriptor_look_up(struct descriptor_cache *cache, enum descriptor_kind kind,
                                         const struct shader_call *call, unsigned index);

bool sampler_look_up(const struct shader_call *call, unsigned index, struct sampler *sampler);

/* Does what shader_hooks.sample asks for. */
bool texture_sample(struct texture_unit *unit, const struct shader_call *call,
                    const struct shader_sample *sample, const union lanes exports[8],
                    union lanes *out);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Texture, PBE and sampler descriptors. A PBE descriptor describes an image that is written. */
#ifndef FWSIM_GPU_IMAGE_DESCRIPTOR_H
#define FWSIM_GPU_IMAGE_DESCRIPTOR_H

#include "gpu/image/format.h"

enum {
    IMAGE_DESCRIPTOR_SIZE = 32,
    SAMPLER_TABLE_STRIDE = 32,
    IMAGE_MAX_SIDE = 16384,
    IMAGE_MAX_LAYERS = 2048,
    IMAGE_MAX_LEVELS = 16,
    IMAGE_ROW_ALIGNMENT = 16,
    SAMPLER_LEVEL_SCALE = 64,
};

enum descriptor_kind {
    DESCRIPTOR_TEXTURE,
    DESCRIPTOR_PBE,
};

enum image_dimension {
    IMAGE_1D,
    IMAGE_1D_ARRAY,
    IMAGE_2D,
    IMAGE_2D_ARRAY,
    IMAGE_MULTISAMPLED,
    IMAGE_3D,
    IMAGE_CUBE,
    IMAGE_CUBE_ARRAY,
    IMAGE_MULTISAMPLED_ARRAY,
};

enum image_layout {
    IMAGE_LINEAR,
    IMAGE_TWIDDLED,
    IMAGE_TILED,
};

/* Values 0 to 3 name a channel. */
enum image_swizzle {
    SWIZZLE_ONE = 4,
    SWIZZLE_ZERO,
};

struct image {
    uint64_t address;
    uint64_t metadata; /* of a compressed image */
    enum image_dimension dimension;
    enum image_layout layout;
    enum format_code code;
    enum format_type type;
    /* Texture: the stored channel behind each result. PBE: the tile's behind each stored one. */
    uint8_t swizzle[FORMAT_CHANNELS];
    uint32_t width, height, layers, samples;
    uint32_t row_bytes;               /* if linear */
    uint32_t first_level, last_level; /* a PBE descriptor writes the first */
    bool mipmapped, compressed, srgb, page_aligned_layers;
};

enum sampler_wrap {
    WRAP_EDGE,
    WRAP_REPEAT,
    WRAP_MIRROR,
    WRAP_BORDER,
    WRAP_GL_CLAMP,
    WRAP_MIRROR_ONCE,
};

enum sampler_filter {
    FILTER_NEAREST,
    FILTER_LINEAR,
};

enum sampler_mip {
    MIP_NONE,
    MIP_NEAREST,
    MIP_LINEAR,
};

enum sampler_compare {
    SAMPLER_LESS_EQUAL,
    SAMPLER_GREATER_EQUAL,
    SAMPLER_LESS,
    SAMPLER_GREATER,
    SAMPLER_EQUAL,
    SAMPLER_NOT_EQUAL,
    SAMPLER_ALWAYS,
    SAMPLER_NEVER,
};

enum sampler_border {
    BORDER_TRANSPARENT,
    BORDER_BLACK,
    BORDER_WHITE,
    BORDER_CUSTOM,
};

struct sampler {
    float min_level, max_level;
    enum sampler_filter magnify, minify;
    enum sampler_mip mip;
    enum sampler_wrap wrap[3];
    enum sampler_compare compare;
    enum sampler_border border;
    bool texel_coordinates;
};

/* Decoding takes any bytes; the fields are checked where they are used. */
void image_decode(enum descriptor_kind kind, const uint8_t bytes[IMAGE_DESCRIPTOR_SIZE],
                  struct image *image);
void image_encode(enum descriptor_kind kind, const struct image *image,
                  uint8_t bytes[IMAGE_DESCRIPTOR_SIZE]);

struct sampler sampler_decode(uint64_t word);
uint64_t sampler_encode(const struct sampler *sampler);

#endif

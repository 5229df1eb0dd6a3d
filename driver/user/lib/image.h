/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Images in the GPU's layouts, and their descriptors. */
#ifndef USER_IMAGE_H
#define USER_IMAGE_H

#include "lib/client.h"

enum image_format {
    IMAGE_RGBA8,
    IMAGE_DEPTH32,
    IMAGE_STENCIL8,
};

/* An image has layers or samples, not both; a linear one has neither. 0 of either means 1. */
struct image_shape {
    uint32_t width;
    uint32_t height;
    uint32_t layers;
    uint32_t samples;
    bool linear;
};

struct image {
    struct image_shape shape;
    struct span span;
    uint32_t sample_bytes;
    uint32_t tile_width;
    uint32_t tile_height;
    size_t row_bytes; /* of pixels if linear, else of tiles */
    size_t layer_bytes;
};

struct descriptor {
    uint64_t words[4];
};

/* Zeroed. A tiled image must be at least one tile of 16 KiB wide and high. */
struct image image_create(struct client *client, enum image_format format,
                          struct image_shape shape);

/* The first of a pixel's samples, which are adjacent. */
void *image_pixel(const struct image *image, uint32_t x, uint32_t y, uint32_t layer);

/* For reading an RGBA8 image, and for writing one. */
struct descriptor image_texture(const struct image *image);
struct descriptor image_target(const struct image *image);

/* Clamps to the edge. */
struct descriptor sampler_nearest(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the pixels of an image lie in memory. */
#ifndef FWSIM_GPU_IMAGE_SURFACE_H
#define FWSIM_GPU_IMAGE_SURFACE_H

#include "gpu/image/descriptor.h"

/* One level: rows of blocks, each in Morton order. A linear image has blocks of one pixel. */
struct surface_level {
    uint64_t address; /* of layer 0 */
    uint32_t width, height;
    uint32_t block_row_bytes;
    uint32_t block_width_log2, block_height_log2;
    uint32_t pixel_bytes_log2; /* all samples */
};

/* An image whose descriptor has been checked. */
struct surface {
    struct image image;
    struct format format;
    uint64_t layer_bytes;
    uint32_t level_count;
    struct surface_level levels[IMAGE_MAX_LEVELS];
};

/* Returns NULL, or what the executor cannot do with this image. */
const char *surface_init(struct surface *surface, const struct image *image);

static inline uint64_t surface_size(const struct surface *surface)
{
    return surface->layer_bytes * surface->image.layers;
}

static inline struct surface_level surface_level_of(const struct surface *surface, uint32_t index,
                                                    uint32_t layer)
{
    struct surface_level level = surface->levels[index];
    level.address += layer * surface->layer_bytes;
    return level;
}

/* Moves bit n of a 16-bit value to bit 2n. */
static inline uint32_t morton_spread(uint32_t value)
{
    value = (value | value << 8) & 0x00ff00ff;
    value = (value | value << 4) & 0x0f0f0f0f;
    value = (value | value << 2) & 0x33333333;
    return (value | value << 1) & 0x55555555;
}

/* The reverse, which leaves out the odd bits. */
static inline uint32_t morton_gather(uint32_t value)
{
    value &= 0x55555555;
    value = (value | value >> 1) & 0x33333333;
    value = (value | value >> 2) & 0x0f0f0f0f;
    value = (value | value >> 4) & 0x00ff00ff;
    return (value | value >> 8) & 0x0000ffff;
}

static inline uint32_t morton_index(uint32_t x, uint32_t y)
{
    return morton_spread(x) | morton_spread(y) << 1;
}

/* A pixel's byte offset in its level is the sum of these two. */
static inline uint32_t level_column_offset(const struct surface_level *level, uint32_t x)
{
    const uint32_t inside = x & ((1U << level->block_width_log2) - 1);
    return (((x - inside) << level->block_height_log2) + morton_spread(inside))
           << level->pixel_bytes_log2;
}

static inline uint32_t level_row_offset(const struct surface_level *level, uint32_t y)
{
    const uint32_t inside = y & ((1U << level->block_height_log2) - 1);
    return (y >> level->block_height_log2) * level->block_row_bytes +
           (morton_spread(inside) << (level->pixel_bytes_log2 + 1));
}

static inline uint64_t level_pixel_address(const struct surface_level *level, uint32_t x,
                                           uint32_t y)
{
    return level->address + level_column_offset(level, x) + level_row_offset(level, y);
}

#endif

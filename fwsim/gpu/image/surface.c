/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/surface.h"

#include "gpu/gpu.h"
#include "util/bytes.h"

#include <glib.h>

enum {
    PAGE_LOG2 = 14,
    LEVEL_ALIGNMENT = 128,
};

/* Offsets within a level are 32 bits wide. */
#define LEVEL_BYTES_LIMIT BIT(32)

static uint32_t ceil_log2(uint32_t value)
{
    return value > 1 ? g_bit_storage(value - 1) : 0;
}

static uint32_t ceil_shift(uint32_t value, uint32_t shift)
{
    return (value + (1U << shift) - 1) >> shift;
}

static uint32_t minify(uint32_t side, uint32_t level)
{
    return MAX(side >> level, 1);
}

static uint64_t round_up_to(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

static void set_blocks(struct surface_level *level, uint32_t width_log2, uint32_t height_log2,
                       uint32_t row_pixels)
{
    level->block_width_log2 = width_log2;
    level->block_height_log2 = height_log2;
    level->block_row_bytes = ceil_shift(row_pixels, width_log2)
                             << (width_log2 + height_log2 + level->pixel_bytes_log2);
}

/* A level gets a quarter of the pages before it, and a border where halving leaves a remainder. */
static uint64_t reserved_pages(uint32_t columns, uint32_t rows, uint32_t level)
{
    const bool ragged_columns = columns % BIT(level), ragged_rows = rows % BIT(level);
    return (columns * rows >> 2 * level) + (ragged_columns ? rows >> level : 0) +
           (ragged_rows ? columns >> level : 0) + (ragged_columns && ragged_rows);
}

/* Sets the blocks of a level that is not linear and returns the bytes kept for it. */
static uint64_t arrange_level(struct surface *surface, uint32_t index, uint32_t *first_small)
{
    struct surface_level *level = &surface->levels[index];
    const uint32_t page_pixels_log2 = PAGE_LOG2 - level->pixel_bytes_log2;
    const uint32_t height_log2 = page_pixels_log2 / 2, width_log2 = page_pixels_log2 - height_log2;
    const bool twiddled = surface->image.layout == IMAGE_TWIDDLED;

    if (!twiddled && level->width >> width_log2 && level->height >> height_log2) {
        set_blocks(level, width_log2, height_log2, level->width);
        *first_small = index + 1;
        return GPU_PAGE_SIZE * reserved_pages(ceil_shift(surface->image.width, width_log2),
                                              ceil_shift(surface->image.height, height_log2),
                                              index);
    }
    /* Small levels halve a box whose sides are powers of two. */
    const uint32_t side_log2 = ceil_log2(MIN(level->width, level->height));
    set_blocks(level, side_log2, side_log2,
               twiddled ? 1U << ceil_log2(level->width) : level->width);
    const struct surface_level *box = &surface->levels[*first_small];
    const uint64_t pixels = (uint64_t)minify(1U << ceil_log2(box->width), index - *first_small) *
                            minify(1U << ceil_log2(box->height), index - *first_small);
    return round_up_to(pixels << level->pixel_bytes_log2, LEVEL_ALIGNMENT);
}

static const char *check_image(const struct image *image)
{
    if (image->dimension > IMAGE_MULTISAMPLED && image->dimension != IMAGE_MULTISAMPLED_ARRAY) {
        return "3D and cube images are not supported";
    }
    if (image->layout > IMAGE_TILED) {
        return "unknown image layout";
    }
    if (image->layout == IMAGE_LINEAR && (image->samples > 1 || image->last_level > 0)) {
        return "a linear image cannot have levels or samples";
    }
    if (image->first_level > image->last_level) {
        return "the first level is beyond the last";
    }
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        if (image->swizzle[channel] > SWIZZLE_ZERO) {
            return "unknown swizzle";
        }
    }
    return NULL;
}

const char *surface_init(struct surface *surface, const struct image *image)
{
    const char *problem = check_image(image);
    if (problem) {
        return problem;
    }
    if (!format_find(image->code, image->type, &surface->format)) {
        return "unknown pixel format";
    }
    surface->image = *image;
    surface->layer_bytes = 0;
    surface->level_count = image->last_level + 1;
    if (image->layout != IMAGE_LINEAR && (image->mipmapped || image->last_level > 0)) {
        /* Layers are spaced for the whole chain, however few levels the descriptor shows. */
        surface->level_count =
            MAX(surface->level_count, g_bit_storage(MAX(image->width, image->height)));
    }
    for (uint32_t index = 0, first_small = 0; index < surface->level_count; index++) {
        surface->levels[index] = (struct surface_level){
            .address = image->address + surface->layer_bytes,
            .width = minify(image->width, index),
            .height = minify(image->height, index),
            .block_row_bytes = image->row_bytes,
            .pixel_bytes_log2 = ceil_log2(surface->format.bytes * image->samples),
        };
        const uint64_t bytes = image->layout == IMAGE_LINEAR
                                   ? (uint64_t)image->row_bytes * image->height
                                   : arrange_level(surface, index, &first_small);
        if (bytes > LEVEL_BYTES_LIMIT) {
            return "a level is larger than 4 GiB";
        }
        surface->layer_bytes += bytes;
    }
    if (image->page_aligned_layers) {
        surface->layer_bytes = round_up_to(surface->layer_bytes, GPU_PAGE_SIZE);
    }
    return NULL;
}

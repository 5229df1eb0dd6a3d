/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/image.h"

#define LINEAR_ROW_UNIT 16
#define ADDRESS_UNIT 16

enum dimension {
    DIMENSION_2D = 2,
    DIMENSION_ARRAY = 3,
    DIMENSION_MULTISAMPLED = 4,
};

/* Fields that both kinds of descriptor have in the same place. */
#define LAYOUT_TILED (UINT64_C(2) << 4)
#define CHANNELS_RGBA8_UNORM (UINT64_C(0x28) << 6)
#define SWIZZLE_SHIFT 16
#define FOUR_SAMPLES (UINT64_C(1) << 56)

/* The others: where they start in the first word, and then in the second. */
struct descriptor_format {
    uint64_t identity_swizzle;
    uint8_t last_column;
    uint8_t last_row;
    uint8_t row_or_layers;
    uint8_t page_aligned_layers;
};

static const struct descriptor_format texture_format = {03210, 28, 42, 46, 62};
static const struct descriptor_format target_format = {0xe4, 24, 38, 44, 60};

#define SAMPLER_NEAREST_CLAMPED UINT64_C(0x00000780000e0000)

static void lay_out_tiles(struct image *image, uint32_t pixel_bytes)
{
    const struct image_shape *shape = &image->shape;
    uint32_t pixels = GPU_PAGE / pixel_bytes;
    image->tile_height = 1U << __builtin_ctz(pixels) / 2;
    image->tile_width = pixels / image->tile_height;
    if (shape->width < image->tile_width || shape->height < image->tile_height) {
        fatal("a tiled image is smaller than its tile of %ux%u", image->tile_width,
              image->tile_height);
    }
    image->row_bytes = align_up(shape->width, image->tile_width) / image->tile_width * GPU_PAGE;
    image->layer_bytes =
        align_up(shape->height, image->tile_height) / image->tile_height * image->row_bytes;
}

struct image image_create(struct client *client, enum image_format format, struct image_shape shape)
{
    shape.layers = shape.layers ? shape.layers : 1;
    shape.samples = shape.samples ? shape.samples : 1;
    if ((shape.layers > 1) + (shape.samples > 1) + shape.linear > 1) {
        fatal("an image is more than one of layered, multisampled and linear");
    }
    struct image image = {.shape = shape, .sample_bytes = format == IMAGE_STENCIL8 ? 1 : 4};
    if (shape.linear) {
        image.row_bytes = align_up(shape.width * image.sample_bytes, LINEAR_ROW_UNIT);
        image.layer_bytes = shape.height * image.row_bytes;
    } else {
        lay_out_tiles(&image, image.sample_bytes * shape.samples);
    }
    image.span = client_map(client, image.layer_bytes * shape.layers);
    return image;
}

/* Moves bit n of a byte to bit 2n. */
static uint32_t spread_bits(uint32_t value)
{
    value = (value | value << 4) & 0x0f0f;
    value = (value | value << 2) & 0x3333;
    return (value | value << 1) & 0x5555;
}

void *image_pixel(const struct image *image, uint32_t x, uint32_t y, uint32_t layer)
{
    uint8_t *start = image->span.cpu + layer * image->layer_bytes;
    size_t pixel_bytes = image->sample_bytes * image->shape.samples;
    if (image->shape.linear) {
        return start + y * image->row_bytes + x * pixel_bytes;
    }
    uint32_t index = spread_bits(x % image->tile_width) | spread_bits(y % image->tile_height) << 1;
    return start + y / image->tile_height * image->row_bytes + x / image->tile_width * GPU_PAGE +
           index * pixel_bytes;
}

static enum dimension dimension_of(const struct image_shape *shape)
{
    if (shape->samples > 1) {
        return DIMENSION_MULTISAMPLED;
    }
    return shape->layers > 1 ? DIMENSION_ARRAY : DIMENSION_2D;
}

static struct descriptor describe(const struct image *image, const struct descriptor_format *format)
{
    const struct image_shape *shape = &image->shape;
    uint64_t row_or_layers = shape->linear ? image->row_bytes / LINEAR_ROW_UNIT : shape->layers;
    return (struct descriptor){{
        dimension_of(shape) | (shape->linear ? 0 : LAYOUT_TILED) | CHANNELS_RGBA8_UNORM |
            format->identity_swizzle << SWIZZLE_SHIFT |
            (uint64_t)(shape->width - 1) << format->last_column |
            (uint64_t)(shape->height - 1) << format->last_row |
            (shape->samples == 4 ? FOUR_SAMPLES : 0),
        image->span.address / ADDRESS_UNIT | (row_or_layers - 1) << format->row_or_layers |
            (uint64_t)(shape->layers > 1) << format->page_aligned_layers,
    }};
}

struct descriptor image_texture(const struct image *image)
{
    return describe(image, &texture_format);
}

struct descriptor image_target(const struct image *image)
{
    return describe(image, &target_format);
}

struct descriptor sampler_nearest(void)
{
    return (struct descriptor){{SAMPLER_NEAREST_CLAMPED}};
}

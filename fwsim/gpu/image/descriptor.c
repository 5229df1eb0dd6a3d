/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/descriptor.h"

#include "util/bytes.h"

/* An image descriptor is three 64-bit words and padding. */
enum {
    SHAPE,
    PLACE,
    EXTENSION,
    DESCRIPTOR_WORDS = 4,
    ADDRESS_UNIT = 16,
};

#define SHAPE_DIMENSION BITS(3, 0)
#define SHAPE_LAYOUT BITS(5, 4)
#define SHAPE_CHANNELS BITS(12, 6)
#define SHAPE_TYPE BITS(15, 13)
#define SHAPE_FOUR_SAMPLES BIT(56)
#define SHAPE_MIPMAPPED BIT(58)
#define SHAPE_COMPRESSED BIT(59)
#define PLACE_ADDRESS BITS(43, 0)
#define PLACE_EXTENDED BIT(63)
#define EXTENSION_METADATA BITS(43, 0)
#define EXTENSION_FIRST_LEVEL BITS(47, 44)
#define EXTENSION_LAST_LEVEL BITS(51, 48)

/* The fields whose place depends on the kind. */
static const struct placement {
    uint64_t first_swizzle, width, height;  /* in SHAPE */
    uint64_t srgb, rows_or_layers, aligned; /* in PLACE */
} placements[] = {
    [DESCRIPTOR_TEXTURE] = {BITS(18, 16), BITS(41, 28), BITS(55, 42), BIT(44), BITS(61, 46),
                            BIT(62)},
    [DESCRIPTOR_PBE] = {BITS(17, 16), BITS(37, 24), BITS(51, 38), 0, BITS(59, 44), BIT(60)},
};

#define SAMPLER_MIN_LEVEL BITS(9, 0)
#define SAMPLER_MAX_LEVEL BITS(19, 10)
#define SAMPLER_MAGNIFY BITS(24, 23)
#define SAMPLER_MINIFY BITS(26, 25)
#define SAMPLER_MIP BITS(28, 27)
#define SAMPLER_WRAP(axis) (BITS(31, 29) << 3 * (axis))
#define SAMPLER_TEXEL_COORDINATES BIT(38)
#define SAMPLER_COMPARE BITS(41, 39)
#define SAMPLER_COMPARE_ALLOWED BIT(42)
#define SAMPLER_BORDER BITS(62, 61)

static uint64_t swizzle_field(const struct placement *at, unsigned channel)
{
    return at->first_swizzle << channel * __builtin_popcountll(at->first_swizzle);
}

void image_decode(enum descriptor_kind kind, const uint8_t bytes[IMAGE_DESCRIPTOR_SIZE],
                  struct image *image)
{
    const struct placement *at = &placements[kind];
    uint64_t words[DESCRIPTOR_WORDS];
    memcpy(words, bytes, sizeof(words));
    const uint64_t shape = words[SHAPE], place = words[PLACE];
    const uint64_t extension = place & PLACE_EXTENDED ? words[EXTENSION] : 0;

    *image = (struct image){
        .address = bits_get(PLACE_ADDRESS, place) * ADDRESS_UNIT,
        .metadata = bits_get(EXTENSION_METADATA, extension) * ADDRESS_UNIT,
        .dimension = bits_get(SHAPE_DIMENSION, shape),
        .layout = bits_get(SHAPE_LAYOUT, shape),
        .code = bits_get(SHAPE_CHANNELS, shape),
        .type = bits_get(SHAPE_TYPE, shape),
        .width = bits_get(at->width, shape) + 1,
        .height = bits_get(at->height, shape) + 1,
        .layers = 1,
        .samples = 1,
        .first_level = bits_get(EXTENSION_FIRST_LEVEL, extension),
        .last_level = bits_get(EXTENSION_LAST_LEVEL, extension),
        .mipmapped = shape & SHAPE_MIPMAPPED,
        .compressed = shape & SHAPE_COMPRESSED,
        .srgb = place & at->srgb,
        .page_aligned_layers = place & at->aligned,
    };
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        image->swizzle[channel] = bits_get(swizzle_field(at, channel), shape);
    }
    const uint32_t count = bits_get(at->rows_or_layers, place) + 1;
    if (image->layout == IMAGE_LINEAR) {
        image->row_bytes = count * IMAGE_ROW_ALIGNMENT;
    } else {
        image->layers = count;
    }
    if (image->dimension == IMAGE_MULTISAMPLED || image->dimension == IMAGE_MULTISAMPLED_ARRAY) {
        image->samples = shape & SHAPE_FOUR_SAMPLES ? 4 : 2;
    }
}

void image_encode(enum descriptor_kind kind, const struct image *image,
                  uint8_t bytes[IMAGE_DESCRIPTOR_SIZE])
{
    const struct placement *at = &placements[kind];
    const uint32_t count =
        image->layout == IMAGE_LINEAR ? image->row_bytes / IMAGE_ROW_ALIGNMENT : image->layers;
    uint64_t words[DESCRIPTOR_WORDS] = {0};

    words[SHAPE] =
        bits_put(SHAPE_DIMENSION, image->dimension) | bits_put(SHAPE_LAYOUT, image->layout) |
        bits_put(SHAPE_CHANNELS, image->code) | bits_put(SHAPE_TYPE, image->type) |
        bits_put(at->width, image->width - 1) | bits_put(at->height, image->height - 1) |
        bits_put(SHAPE_FOUR_SAMPLES, image->samples == 4) |
        bits_put(SHAPE_MIPMAPPED, image->mipmapped) | bits_put(SHAPE_COMPRESSED, image->compressed);
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        words[SHAPE] |= bits_put(swizzle_field(at, channel), image->swizzle[channel]);
    }
    words[EXTENSION] = bits_put(EXTENSION_METADATA, image->metadata / ADDRESS_UNIT) |
                       bits_put(EXTENSION_FIRST_LEVEL, image->first_level) |
                       bits_put(EXTENSION_LAST_LEVEL, image->last_level);
    words[PLACE] = bits_put(PLACE_ADDRESS, image->address / ADDRESS_UNIT) |
                   (image->srgb ? at->srgb : 0) | bits_put(at->rows_or_layers, count - 1) |
                   bits_put(at->aligned, image->page_aligned_layers) |
                   bits_put(PLACE_EXTENDED, words[EXTENSION] != 0);
    memcpy(bytes, words, sizeof(words));
}

struct sampler sampler_decode(uint64_t word)
{
    return (struct sampler){
        .min_level = (float)bits_get(SAMPLER_MIN_LEVEL, word) / SAMPLER_LEVEL_SCALE,
        .max_level = (float)bits_get(SAMPLER_MAX_LEVEL, word) / SAMPLER_LEVEL_SCALE,
        .magnify = bits_get(SAMPLER_MAGNIFY, word),
        .minify = bits_get(SAMPLER_MINIFY, word),
        .mip = bits_get(SAMPLER_MIP, word),
        .wrap = {bits_get(SAMPLER_WRAP(0), word), bits_get(SAMPLER_WRAP(1), word),
                 bits_get(SAMPLER_WRAP(2), word)},
        .compare = bits_get(SAMPLER_COMPARE, word),
        .border = bits_get(SAMPLER_BORDER, word),
        .texel_coordinates = word & SAMPLER_TEXEL_COORDINATES,
    };
}

uint64_t sampler_encode(const struct sampler *sampler)
{
    return bits_put(SAMPLER_MIN_LEVEL, (uint64_t)(sampler->min_level * SAMPLER_LEVEL_SCALE)) |
           bits_put(SAMPLER_MAX_LEVEL, (uint64_t)(sampler->max_level * SAMPLER_LEVEL_SCALE)) |
           bits_put(SAMPLER_MAGNIFY, sampler->magnify) | bits_put(SAMPLER_MINIFY, sampler->minify) |
           bits_put(SAMPLER_MIP, sampler->mip) | bits_put(SAMPLER_WRAP(0), sampler->wrap[0]) |
           bits_put(SAMPLER_WRAP(1), sampler->wrap[1]) |
           bits_put(SAMPLER_WRAP(2), sampler->wrap[2]) |
           bits_put(SAMPLER_TEXEL_COORDINATES, sampler->texel_coordinates) |
           bits_put(SAMPLER_COMPARE, sampler->compare) | SAMPLER_COMPARE_ALLOWED |
           bits_put(SAMPLER_BORDER, sampler->border);
}

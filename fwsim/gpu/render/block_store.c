/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/block_store.h"

#include "gpu/render/tile.h"

#include <inttypes.h>

enum {
    /* Keeps a program that loops over them from holding up its slice. */
    MAX_BLOCK_STORES = 64
};

/* An attachment in tile memory. */
struct source {
    struct format format;
    unsigned word, word_count;
};

static bool find_tile_format(enum tile_contents contents, const struct surface *surface,
                             struct format *format)
{
    const struct image *image = &surface->image;
    const bool integer = format_is_integer(&surface->format);
    switch (contents) {
    case CONTENTS_NORMALISED:
        if (image->code == FORMAT_RGB10A2 || image->code == FORMAT_RG11B10) {
            return format_find(image->code, image->type, format);
        }
        return !integer &&
               format_find(FORMAT_RGBA8, image->type == FORMAT_SNORM ? FORMAT_SNORM : FORMAT_UNORM,
                           format);
    case CONTENTS_8_BIT_INTEGER:
        return integer && format_find(FORMAT_RGBA8, image->type, format);
    case CONTENTS_16_BIT:
        return format_find(FORMAT_RGBA16, integer ? image->type : FORMAT_FLOAT, format);
    case CONTENTS_32_BIT:
        return format_find(FORMAT_RGBA32, integer ? image->type : FORMAT_FLOAT, format);
    }
    return false;
}

static const char *find_source(const struct tile *tile, const struct surface *surface,
                               enum tile_contents contents, uint32_t offset, struct source *source)
{
    if (!find_tile_format(contents, surface, &source->format)) {
        return "the tile's contents do not suit the image's format";
    }
    unsigned last_channel = 0;
    for (unsigned channel = 0; channel < surface->format.channels; channel++) {
        last_channel = MAX(last_channel, surface->image.swizzle[channel]);
    }
    source->word = offset / sizeof(uint32_t);
    source->word_count =
        last_channel * source->format.bytes / (FORMAT_CHANNELS * sizeof(uint32_t)) + 1;
    if (offset % sizeof(uint32_t) != 0 || source->word + source->word_count > tile->word_count) {
        return "the attachment does not lie on words of the sample";
    }
    return NULL;
}

static void shuffle_bytes(const struct tile *tile, const union lanes *restrict blocks,
                          const uint8_t swizzle[FORMAT_CHANNELS], union lanes *restrict out)
{
    const unsigned red = 8 * swizzle[0], green = 8 * swizzle[1];
    const unsigned blue = 8 * swizzle[2], alpha = 8 * swizzle[3];
    for (unsigned block = 0; block < tile->block_count; block++) {
        EACH_LANE (lane) {
            const uint32_t word = blocks[block].u[lane];
            out[block].u[lane] = (word >> red & UINT8_MAX) | (word >> green & UINT8_MAX) << 8 |
                                 (word >> blue & UINT8_MAX) << 16 | (word >> alpha) << 24;
        }
    }
}

static void convert_sample(const struct tile *tile, const struct source *source,
                           const struct surface *surface, unsigned pixel, unsigned sample,
                           uint8_t *out)
{
    uint32_t words[FORMAT_CHANNELS] = {0};
    for (unsigned i = 0; i < source->word_count; i++) {
        words[i] = tile_words(tile, sample, source->word + i)[pixel / SHADER_LANES]
                       .u[pixel % SHADER_LANES];
    }
    union channel in_tile[FORMAT_CHANNELS], stored[FORMAT_CHANNELS];
    format_unpack(&source->format, (const uint8_t *)words, in_tile);
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        stored[channel] = in_tile[surface->image.swizzle[channel]];
    }
    format_pack(&surface->format, stored, out);
}

/* Returns the tile's pixels as the image holds them: in `scratch`, or in tile memory itself. */
static uint8_t *convert(struct tile *tile, const struct source *source,
                        const struct surface *surface, union lanes *scratch)
{
    static const uint8_t identity[FORMAT_CHANNELS] = {0, 1, 2, 3};
    const struct image *image = &surface->image;
    const unsigned samples = tile->target.samples;
    if (samples == 1 && image->code == FORMAT_RGBA8 && source->format.bytes == sizeof(uint32_t)) {
        union lanes *blocks = tile_words(tile, 0, source->word);
        if (memcmp(image->swizzle, identity, sizeof(identity)) == 0) {
            return (uint8_t *)blocks;
        }
        shuffle_bytes(tile, blocks, image->swizzle, scratch);
        return (uint8_t *)scratch;
    }
    const unsigned count = tile->block_count * SHADER_LANES * samples;
    for (unsigned i = 0; i < count; i++) {
        convert_sample(tile, source, surface, i / samples, i % samples,
                       (uint8_t *)scratch + i * surface->format.bytes);
    }
    tile->task.hook_cost += count;
    return (uint8_t *)scratch;
}

static const char *check_target(const struct tile *tile, enum store_mode mode,
                                const struct image *image, uint32_t level)
{
    const bool multisampled = mode == STORE_MULTISAMPLED || mode == STORE_MULTISAMPLED_ARRAY;
    if (!multisampled && mode != STORE_2D && mode != STORE_ARRAY) {
        return "unknown mode of block store";
    }
    if (image->samples != tile->target.samples || multisampled != (image->samples > 1)) {
        return "the pass, the image and the mode differ in their samples";
    }
    return level > image->last_level ? "the level is beyond the image's last" : NULL;
}

bool block_store(const struct shader_call *call, const struct shader_block_store *store,
                 const union lanes exports[4])
{
    struct tile *tile = call->context;
    if (++tile->block_stores > MAX_BLOCK_STORES) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED, "a tile has at most %d block stores",
                        MAX_BLOCK_STORES);
    }
    const struct surface *surface =
        descriptor_look_up(&tile->pbe_cache, DESCRIPTOR_PBE, call, store->image);
    if (!surface) {
        return false;
    }
    const bool has_layer = store->mode != STORE_2D;
    const uint32_t last = exports[has_layer ? 3 : 2].u[0];
    const uint32_t layer = has_layer && surface->image.layers > 1 ? exports[2].u[0] : 0;
    const uint32_t level = surface->image.first_level + bits_get(STORE_LEVEL, last);
    struct source source;
    const char *problem = check_target(tile, store->mode, &surface->image, level);
    if (!problem) {
        problem =
            find_source(tile, surface, store->contents, bits_get(STORE_TILE_OFFSET, last), &source);
    }
    if (problem) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED, "%s", problem);
    }
    if (layer >= surface->image.layers) {
        return true;
    }
    tile->stored_mask |= BIT(store->image);
    tile->stored[store->image] = surface->image;

    union lanes scratch[TILE_MAX_BLOCKS * MAX_SAMPLES * FORMAT_CHANNELS];
    struct transfer transfer = {
        .port = call->port,
        .access = GPU_WRITE,
        .level = surface_level_of(surface, level, layer),
        .x = exports[0].u[0],
        .y = exports[1].u[0],
        .width = tile->pass->tile_width,
        .height = tile->pass->tile_height,
        .pixels = convert(tile, &source, surface, scratch),
    };
    return transfer_tile(&transfer) ||
           gpu_fail(call->failure, GPU_JOB_FAULT,
                    "the attachment's pixels at 0x%" PRIx64 " are not mapped for writing",
                    transfer.unmapped);
}

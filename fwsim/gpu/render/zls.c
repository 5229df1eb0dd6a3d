/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fixed hardware that loads, clears and stores depth and stencil. */
#include "gpu/render/tile.h"

#include <inttypes.h>

struct zls_bits {
    uint64_t used[2], twiddled[2]; /* by enum gpu_access */
};

static const char *plan_image(const struct tile_plan *plan, struct zls_image *zls,
                              const struct gpu_render *pass, struct image image, uint32_t stride,
                              struct zls_bits bits)
{
    image.dimension = pass->samples > 1 ? IMAGE_MULTISAMPLED_ARRAY : IMAGE_2D_ARRAY;
    image.width = bits_get(ZLS_LAST_COLUMN, pass->zls_pixels) + 1;
    image.height = bits_get(ZLS_LAST_ROW, pass->zls_pixels) + 1;
    image.layers = pass->layers;
    image.samples = pass->samples;
    zls->used[GPU_READ] = pass->zls_control & bits.used[GPU_READ];
    zls->used[GPU_WRITE] =
        pass->zls_control & bits.used[GPU_WRITE] || (plan->partial && image.address);
    zls->reloaded = plan->resumed && image.address;
    for (enum gpu_access access = GPU_READ; access <= GPU_WRITE; access++) {
        if (!zls->used[access] && !zls->reloaded) {
            continue;
        }
        if (image.width > IMAGE_MAX_SIDE || image.height > IMAGE_MAX_SIDE) {
            return "depth and stencil are larger than 16384 pixels";
        }
        image.layout = pass->zls_control & bits.twiddled[access] ? IMAGE_TWIDDLED : IMAGE_TILED;
        const char *problem = surface_init(&zls->surfaces[access], &image);
        if (problem) {
            return problem;
        }
        zls->surfaces[access].layer_bytes =
            (bits_get(ZLS_STRIDE_EXTRA_PAGES, stride) + 1) * GPU_PAGE_SIZE;
    }
    return NULL;
}

const char *zls_plan(struct tile_plan *plan, const struct gpu_render *pass)
{
    const enum zls_depth_format format = bits_get(ZLS_DEPTH_FORMAT, pass->zls_control);
    if (format != ZLS_DEPTH_FLOAT && format != ZLS_DEPTH_UNORM16) {
        return "unknown depth format";
    }
    const struct image depth = {
        .address = pass->depth_base,
        .code = format == ZLS_DEPTH_FLOAT ? FORMAT_R32 : FORMAT_R16,
        .type = format == ZLS_DEPTH_FLOAT ? FORMAT_FLOAT : FORMAT_UNORM,
    };
    const struct image stencil = {
        .address = pass->stencil_base, .code = FORMAT_R8, .type = FORMAT_UINT};
    const struct zls_bits depth_bits = {{ZLS_LOAD_DEPTH, ZLS_STORE_DEPTH},
                                        {ZLS_DEPTH_LOAD_TWIDDLED, ZLS_DEPTH_STORE_TWIDDLED}};
    const struct zls_bits stencil_bits = {{ZLS_LOAD_STENCIL, ZLS_STORE_STENCIL},
                                          {ZLS_STENCIL_LOAD_TWIDDLED, ZLS_STENCIL_STORE_TWIDDLED}};
    const char *problem =
        plan_image(plan, &plan->depth, pass, depth, pass->depth_stride, depth_bits);
    return problem ? problem
                   : plan_image(plan, &plan->stencil, pass, stencil, pass->stencil_stride,
                                stencil_bits);
}

static union lanes *blocks_of(const struct tile *tile, const struct zls_image *zls, unsigned sample)
{
    struct depth_plane *plane = &tile->target.planes[sample];
    return zls == &tile->plan->depth ? plane->depth : plane->stencil;
}

/* Tiles hold 16-bit depth as floats. */
static uint32_t to_tile(unsigned bytes, uint32_t stored)
{
    const union channel scaled = {.real = (float)(uint16_t)stored / DEPTH_UNORM16_ONE};
    return bytes == sizeof(uint16_t) ? scaled.word : stored;
}

static uint32_t from_tile(unsigned bytes, union channel value)
{
    return bytes == sizeof(uint16_t) ? (uint32_t)(value.real * DEPTH_UNORM16_ONE + 0.5F)
                                     : value.word;
}

static void repack(struct tile *tile, const struct zls_image *zls, enum gpu_access access,
                   unsigned bytes, uint8_t *pixels)
{
    for (unsigned pixel = 0; pixel < tile->block_count * SHADER_LANES; pixel++) {
        for (unsigned sample = 0; sample < tile->target.samples; sample++, pixels += bytes) {
            uint32_t *word =
                &blocks_of(tile, zls, sample)[pixel / SHADER_LANES].u[pixel % SHADER_LANES];
            if (access == GPU_WRITE) {
                store_le(pixels, bytes, from_tile(bytes, (union channel){.word = *word}));
            } else {
                *word = to_tile(bytes, load_le(pixels, bytes));
            }
        }
    }
    tile->task.fuel -= tile->block_count * tile->target.samples * GROUP_QUADS;
}

static void move_image(struct tile *tile, const struct zls_image *zls, enum gpu_access access)
{
    const bool reloads = access == GPU_READ && zls->reloaded && tile_bin(tile)->started;
    if (!zls->used[access] && !reloads) {
        return;
    }
    const struct surface *surface = &zls->surfaces[reloads ? GPU_WRITE : access];
    const unsigned bytes = surface->format.bytes;
    const bool as_in_tile = bytes == sizeof(uint32_t) && tile->target.samples == 1;
    uint8_t packed[sizeof(uint32_t) * MAX_SAMPLES * TILE_MAX_PIXELS];
    struct transfer transfer = {
        .port = tile->task.port,
        .access = access,
        .level = surface_level_of(surface, 0, tile->layer),
        .x = tile->target.box.min_x,
        .y = tile->target.box.min_y,
        .width = tile->pass->tile_width,
        .height = tile->pass->tile_height,
        .pixels = as_in_tile ? (uint8_t *)blocks_of(tile, zls, 0) : packed,
    };
    /* Before a load too, so that pixels beyond the image keep the clear value. */
    if (!as_in_tile) {
        repack(tile, zls, GPU_WRITE, bytes, packed);
    }
    if (!transfer_tile(&transfer)) {
        gpu_fail(&tile->task.failure, GPU_JOB_FAULT, "%s at 0x%" PRIx64 " is not mapped for %s",
                 zls == &tile->plan->depth ? "depth" : "stencil", transfer.unmapped,
                 access == GPU_READ ? "reading" : "writing");
    }
    if (!as_in_tile && access == GPU_READ) {
        repack(tile, zls, GPU_READ, bytes, packed);
    }
}

void zls_load(struct tile *tile)
{
    const uint32_t depth = to_tile(tile->target.unorm16_depth ? sizeof(uint16_t) : sizeof(float),
                                   tile->pass->depth_clear);
    const uint32_t stencil = bits_get(STENCIL_CLEAR_VALUE, tile->pass->stencil_clear);
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        for (unsigned block = 0; block < tile->block_count; block++) {
            lanes_fill(&tile->target.planes[sample].depth[block], depth);
            lanes_fill(&tile->target.planes[sample].stencil[block], stencil);
        }
    }
    move_image(tile, &tile->plan->depth, GPU_READ);
    move_image(tile, &tile->plan->stencil, GPU_READ);
}

void zls_store(struct tile *tile)
{
    move_image(tile, &tile->plan->depth, GPU_WRITE);
    move_image(tile, &tile->plan->stencil, GPU_WRITE);
}

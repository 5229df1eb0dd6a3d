/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/picture.h"

#include "util/page.h"

#include <string.h>

static const struct format rgba8 = {FORMAT_UNORM, 4, FORMAT_CHANNELS, {8, 8, 8, 8}};

struct page_reader {
    const struct gpu_address_space *memory;
    uint64_t address;
    const uint8_t *page;
};

static const uint8_t *find_bytes(struct page_reader *reader, uint64_t address)
{
    static const uint8_t zeros[FORMAT_MAX_BYTES];
    if (!reader->page || reader->address != PAGE_BASE(address)) {
        reader->address = PAGE_BASE(address);
        reader->page = reader->memory->map_page(reader->memory->opaque, reader->address, GPU_READ);
    }
    return reader->page ? reader->page + PAGE_OFFSET(address) : zeros;
}

static float brightness(const struct format *format, union channel value)
{
    if (!format_is_integer(format)) {
        return value.real;
    }
    return (format->type == FORMAT_SINT ? (float)(int32_t)value.word : (float)value.word) /
           UINT8_MAX;
}

static void read_pixel(struct page_reader *reader, const struct surface *surface, uint64_t address,
                       uint8_t *out)
{
    const struct format *format = &surface->format;
    float sums[FORMAT_CHANNELS] = {0};
    for (uint32_t sample = 0; sample < surface->image.samples; sample++) {
        union channel stored[FORMAT_CHANNELS];
        format_unpack(format, find_bytes(reader, address + sample * format->bytes), stored);
        for (unsigned channel = 0; channel < format->channels; channel++) {
            sums[channel] += brightness(format, stored[channel]);
        }
    }
    union channel shown[FORMAT_CHANNELS] = {[CHANNEL_ALPHA].real = 1};
    for (unsigned channel = 0; channel < format->channels; channel++) {
        shown[surface->image.swizzle[channel] % FORMAT_CHANNELS].real =
            sums[channel] / (float)surface->image.samples;
    }
    format_pack(&rgba8, shown, out);
}

/* What read_pixel() makes of a single RGBA8 sample, without the trip through floats. */
static void copy_pixel(const uint8_t *stored, const struct image *image, uint8_t *out)
{
    static const uint8_t black[FORMAT_CHANNELS] = {[CHANNEL_ALPHA] = UINT8_MAX};
    memcpy(out, black, sizeof(black));
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        out[image->swizzle[channel] % FORMAT_CHANNELS] = stored[channel];
    }
}

void picture_read(struct picture *picture, const struct gpu_address_space *memory,
                  const struct surface *surface, uint32_t layer)
{
    const struct surface_level level = surface_level_of(surface, surface->image.first_level, layer);
    const bool plain = surface->image.samples == 1 && surface->format.type == rgba8.type &&
                       memcmp(surface->format.bits, rgba8.bits, sizeof(rgba8.bits)) == 0;
    struct page_reader reader = {.memory = memory};
    *picture = (struct picture){
        .width = level.width,
        .height = level.height,
        .pixels = g_malloc_n((size_t)level.width * level.height, FORMAT_CHANNELS),
    };
    for (uint32_t y = 0; y < level.height; y++) {
        for (uint32_t x = 0; x < level.width; x++) {
            const uint64_t address = level_pixel_address(&level, x, y);
            uint8_t *out = picture->pixels[(size_t)y * level.width + x];
            if (plain) {
                copy_pixel(find_bytes(&reader, address), &surface->image, out);
            } else {
                read_pixel(&reader, surface, address, out);
            }
        }
    }
}

void picture_clear(struct picture *picture)
{
    g_free(picture->pixels);
    picture->pixels = NULL;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/picture.h"

#include "util/error.h"

#include <png.h>

struct page_reader {
    const struct gpu_address_space *memory;
    uint64_t address;
    const uint8_t *page;
};

static const uint8_t *find_bytes(struct page_reader *reader, uint64_t address)
{
    static const uint8_t zeros[FORMAT_MAX_BYTES];
    const uint64_t offset = address % GPU_PAGE_SIZE;
    if (!reader->page || reader->address != address - offset) {
        reader->address = address - offset;
        reader->page = reader->memory->map_page(reader->memory->opaque, reader->address, GPU_READ);
    }
    return reader->page ? reader->page + offset : zeros;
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
    static const struct format rgba8 = {FORMAT_UNORM, 4, FORMAT_CHANNELS, {8, 8, 8, 8}};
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

void picture_read(struct picture *picture, const struct gpu_address_space *memory,
                  const struct surface *surface, uint32_t layer)
{
    const struct surface_level level = surface_level_of(surface, surface->image.first_level, layer);
    struct page_reader reader = {.memory = memory};
    *picture = (struct picture){
        .width = level.width,
        .height = level.height,
        .pixels = g_malloc_n((size_t)level.width * level.height, FORMAT_CHANNELS),
    };
    for (uint32_t y = 0; y < level.height; y++) {
        for (uint32_t x = 0; x < level.width; x++) {
            read_pixel(&reader, surface, level_pixel_address(&level, x, y),
                       picture->pixels[(size_t)y * level.width + x]);
        }
    }
}

void picture_clear(struct picture *picture)
{
    g_free(picture->pixels);
    picture->pixels = NULL;
}

bool picture_write_png(const struct picture *picture, const char *path, GError **error)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = picture->width,
        .height = picture->height,
        .format = PNG_FORMAT_RGBA,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    g_autofree char *bytes = g_malloc(size);
    if (!png_image_write_to_memory(&png, bytes, &size, false, picture->pixels, 0, NULL)) {
        return FAIL(error, "%s: %s", path, png.message);
    }
    return g_file_set_contents(path, bytes, (gssize)size, error);
}

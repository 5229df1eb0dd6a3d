/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobtext/tile_programs.h"

#include "gpu/image/texture.h"
#include "gpu/render/block_store.h"

static void append_clear(struct reader *reader, GString *text, const struct attachments *all,
                         unsigned index)
{
    const struct format *format = &all->colour[index]->format;
    union channel colour[FORMAT_CHANNELS] = {0};
    unsigned count;
    const struct word *values =
        reader_values(reader, "clear", FORMAT_CHANNELS, FORMAT_CHANNELS, &count);
    for (unsigned channel = 0; channel < count; channel++) {
        if (format_is_integer(format)) {
            colour[channel].word = word_number(reader, &values[channel], 0, UINT32_MAX, 0);
        } else {
            colour[channel].real = word_float(reader, &values[channel], 0);
        }
    }
    uint32_t words[FORMAT_CHANNELS] = {0};
    format_pack(format, colour, (uint8_t *)words);
    for (unsigned i = 0; i < format->bytes / sizeof(uint32_t); i++) {
        g_string_append_printf(text, "mov r4, 0x%x\ntile.store %u, r4\n", words[i],
                               all->first_word[index] + i);
    }
}

/* Fetches the pixel through a view that keeps its bits. */
static void append_load(GString *text, const struct attachments *all, unsigned index,
                        uint8_t descriptor[IMAGE_DESCRIPTOR_SIZE])
{
    static const enum format_code raw[] = {
        [1] = FORMAT_R32, [2] = FORMAT_RG32, [4] = FORMAT_RGBA32};
    const unsigned words = all->first_word[index + 1] - all->first_word[index];
    struct image view = all->colour[index]->image;
    const bool packs = view.code == FORMAT_RGBA8 && view.type == FORMAT_UNORM;
    if (!packs) {
        view.code = raw[words];
        view.type = FORMAT_UINT;
    }
    image_encode(DESCRIPTOR_TEXTURE, &view, descriptor);
    const enum sample_mode plain = view.layers > 1 ? MODE_FETCH_ARRAY : MODE_FETCH;
    g_string_append(text, "getsr r0, pixel_x\ngetsr r1, pixel_y\ngetsr r2, layer\nwait 1\n");
    for (unsigned sample = 0; sample < view.samples; sample++) {
        g_string_append_printf(text,
                               "mov r3, 0x%x\nmov e0, r0\nmov e1, r1\nor e2, r2, r3\nmov e3, r2\n"
                               "sample r4, e0, texture=%u, mode=0x%x\nmov r3, %u\nwait 1\n%s",
                               (unsigned)bits_put(FETCH_SAMPLE_NUMBER, sample), index,
                               view.samples > 1 ? MODE_FETCH_SAMPLE : plain, 1U << sample,
                               packs ? "pack.unorm8 r4.l, r4, r5\npack.unorm8 r4.h, r6, r7\n" : "");
        for (unsigned i = 0; i < words; i++) {
            g_string_append_printf(text, "tile.store %u, r%u, samples=r3.l\n",
                                   all->first_word[index] + i, 4 + i);
        }
    }
}

static uint32_t place_tile_program(struct loader *loader, const GString *text, const void *table,
                                   unsigned count)
{
    struct launch_arguments arguments = {.stage = STAGE_TILE,
                                         .entry = program_place(loader, text->str)};
    launch_set_pointer(&arguments, TABLE_OF_IMAGES,
                       loader_place(loader, ARENA_TABLES, table, count * IMAGE_DESCRIPTOR_SIZE));
    return (uint32_t)launch_place(loader, &arguments);
}

uint32_t place_background(struct loader *loader, const struct attachments *all, bool loads)
{
    uint8_t table[MAX_ATTACHMENTS][IMAGE_DESCRIPTOR_SIZE] = {0};
    g_autoptr(GString) text = g_string_new("tile.open 0x600\ntile.open 0x80c\n");
    for (unsigned i = 0; i < all->count; i++) {
        if (loads) {
            append_load(text, all, i, table[i]);
        } else {
            append_clear(&loader->reader, text, all, i);
        }
    }
    g_string_append(text, "tile.close 0x20c\nstop\n");
    return place_tile_program(loader, text, table, all->count);
}

static enum tile_contents contents_of(const struct format *format)
{
    if (format->bits[0] >= 16) {
        return format->bits[0] == 16 ? CONTENTS_16_BIT : CONTENTS_32_BIT;
    }
    return format_is_integer(format) ? CONTENTS_8_BIT_INTEGER : CONTENTS_NORMALISED;
}

uint32_t place_end_of_tile(struct loader *loader, const struct attachments *all)
{
    static const enum store_mode modes[2][2] = {{STORE_2D, STORE_ARRAY},
                                                {STORE_MULTISAMPLED, STORE_MULTISAMPLED_ARRAY}};
    const struct gpu_render *pass = &loader->script->render;
    const enum store_mode mode = modes[pass->samples > 1][pass->layers > 1];
    uint8_t table[MAX_ATTACHMENTS][IMAGE_DESCRIPTOR_SIZE];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "tile.open 0x700\ngetsr r0, group_x\ngetsr r1, group_y\ngetsr r2, layer\n"
                    "wait 1\nshl r0, r0, %d\nshl r1, r1, %d\n",
                    __builtin_ctz(pass->tile_width), __builtin_ctz(pass->tile_height));
    for (unsigned i = 0; i < all->count; i++) {
        image_encode(DESCRIPTOR_PBE, &all->colour[i]->image, table[i]);
        g_string_append_printf(
            text,
            "mov r3, 0x%x\nmov e0, r0\nmov e1, r1\nmov e2, r%d\nmov e3, r3\n"
            "block_store e0, image=%u, mode=0x%x, contents=%d, wait=1\n",
            (uint32_t)bits_put(STORE_TILE_OFFSET, all->first_word[i] * sizeof(uint32_t)),
            mode == STORE_2D ? 3 : 2, i, mode, contents_of(&all->colour[i]->format));
    }
    g_string_append(text, "tile.close 0x300, wait=1\nstop\n");
    return place_tile_program(loader, text, table, all->count);
}

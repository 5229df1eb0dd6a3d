/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Formats, descriptors and the places of pixels. */
#include "lib/suite.h"

#include "gpu/image/surface.h"
#include "util/bytes.h"

#include <glib.h>
#include <math.h>

static struct image image_of(enum format_code code, uint32_t width, uint32_t height)
{
    return (struct image){.dimension = IMAGE_2D,
                          .layout = IMAGE_TILED,
                          .code = code,
                          .width = width,
                          .height = height,
                          .layers = 1,
                          .samples = 1};
}

START_TEST(levels_lie_where_an_a18_pro_has_them)
{
    static const uint64_t offsets[] = {0,       0x10000, 0x14000, 0x15000,
                                       0x15400, 0x15500, 0x15580, 0x15600};
    struct image image = image_of(FORMAT_RGBA8, 128, 128);
    struct surface surface;
    image.last_level = 7;
    ck_assert_ptr_null(surface_init(&surface, &image));
    for (size_t level = 0; level < G_N_ELEMENTS(offsets); level++) {
        ck_assert_uint_eq(surface.levels[level].address, offsets[level]);
    }
}
END_TEST

static const struct {
    enum format_code code;
    uint32_t bytes, width, height;
} blocks[] = {{FORMAT_R8, 1, 128, 128},
              {FORMAT_R16, 2, 128, 64},
              {FORMAT_R32, 4, 64, 64},
              {FORMAT_RG32, 8, 64, 32},
              {FORMAT_RGBA32, 16, 32, 32}};

START_TEST(a_page_holds_a_block_of_interleaved_pixels)
{
    const uint32_t width = blocks[_i].width, height = blocks[_i].height;
    const struct image image = image_of(blocks[_i].code, 2 * width + 1, 2 * height);
    struct surface surface;
    ck_assert_ptr_null(surface_init(&surface, &image));
    const struct surface_level *level = &surface.levels[0];
    ck_assert_uint_eq(level_pixel_address(level, 5, 3), 0x1b * blocks[_i].bytes);
    ck_assert_uint_eq(level_pixel_address(level, width - 1, height - 1), 0x4000 - blocks[_i].bytes);
    ck_assert_uint_eq(level_pixel_address(level, width, 0), 0x4000);
    ck_assert_uint_eq(level_pixel_address(level, 0, height), 3 * 0x4000);
    ck_assert_uint_eq(surface_size(&surface), 6 * 0x4000);
}
END_TEST

static const enum format_code pixel_sizes[] = {FORMAT_R8, FORMAT_RG8, FORMAT_RGBA8, FORMAT_RGBA16,
                                               FORMAT_RGBA32};

START_TEST(no_two_pixels_share_a_byte)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int round = 0; round < 30; round++) {
        const uint32_t width = g_rand_int_range(random, 1, g_rand_boolean(random) ? 400 : 40);
        struct image image = image_of(pixel_sizes[_i], width, g_rand_int_range(random, 1, 300));
        image.layout = round % 4 ? IMAGE_TILED : IMAGE_TWIDDLED;
        image.last_level = g_bit_storage(MAX(image.width, image.height)) - 1;
        struct surface surface;
        ck_assert_ptr_null(surface_init(&surface, &image));
        const uint64_t slots = surface_size(&surface) / surface.format.bytes;
        g_autofree bool *taken = g_new0(bool, slots);
        unsigned clashes = 0;
        for (const struct surface_level *level = surface.levels;
             level <= &surface.levels[image.last_level]; level++) {
            for (uint32_t pixel = 0; pixel < level->width * level->height; pixel++) {
                const uint64_t slot =
                    level_pixel_address(level, pixel % level->width, pixel / level->width) /
                    surface.format.bytes;
                clashes += slot >= slots || taken[slot];
                taken[slot % slots] = true;
            }
        }
        ck_assert_msg(clashes == 0, "%ux%u, layout %d", image.width, image.height, image.layout);
    }
}
END_TEST

START_TEST(values_that_a_format_holds_come_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned formats = 0;
    for (unsigned pair = 0; pair < 128 * 8; pair++) {
        struct format format;
        if (!format_find(pair / 8, pair % 8, &format)) {
            continue;
        }
        formats++;
        for (int round = 0; round < 300; round++) {
            const uint32_t pixel[] = {g_rand_int(random), g_rand_int(random), g_rand_int(random),
                                      g_rand_int(random)};
            uint8_t again[FORMAT_MAX_BYTES];
            union channel first[FORMAT_CHANNELS], second[FORMAT_CHANNELS];
            format_unpack(&format, (const uint8_t *)pixel, first);
            format_pack(&format, first, again);
            format_unpack(&format, again, second);
            ck_assert_mem_eq(first, second, sizeof(first));
            if (format_is_integer(&format)) {
                ck_assert_mem_eq(pixel, again, format.bytes);
            }
        }
    }
    ck_assert_uint_eq(formats, 55);
}
END_TEST

START_TEST(packing_rounds_and_clamps)
{
    static const struct {
        enum format_code code;
        enum format_type type;
        union channel value;
        uint32_t bits;
    } cases[] = {
        {FORMAT_R8, FORMAT_UNORM, {0.5F}, 128},
        {FORMAT_R8, FORMAT_UNORM, {NAN}, 0},
        {FORMAT_R8, FORMAT_UNORM, {7}, 255},
        {FORMAT_R8, FORMAT_SNORM, {-2}, 0x81},
        {FORMAT_R8, FORMAT_UINT, {.word = 300}, 255},
        {FORMAT_R8, FORMAT_SINT, {.word = -300}, 0x80},
        {FORMAT_R16, FORMAT_FLOAT, {-1.5F}, 0xbe00},
        {FORMAT_R16, FORMAT_FLOAT, {65519}, 0x7bff},
        {FORMAT_R16, FORMAT_FLOAT, {65520}, 0x7c00},
        {FORMAT_R16, FORMAT_FLOAT, {0x1p-25F}, 0},
        {FORMAT_R16, FORMAT_FLOAT, {0x3p-25F}, 2},
        {FORMAT_R16, FORMAT_FLOAT, {0x1.002p0F}, 0x3c00},
        {FORMAT_RG11B10, FORMAT_FLOAT, {1}, 0x3c0},
        {FORMAT_RG11B10, FORMAT_FLOAT, {-1}, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct format format;
        uint32_t bits = 0;
        ck_assert(format_find(cases[i].code, cases[i].type, &format));
        format_pack(&format, (union channel[FORMAT_CHANNELS]){cases[i].value}, (uint8_t *)&bits);
        ck_assert_uint_eq(bits, cases[i].bits);
    }
}
END_TEST

/* Metal wrote these for a linear 64x64 BGRA8 attachment on an A18 Pro (ADevWithAnIdea/agx-re). */
START_TEST(descriptors_have_the_bits_that_metal_writes)
{
    static const uint64_t words[][2] = {[DESCRIPTOR_TEXTURE] = {0xfc03f60a0a02, 0x3c01000005800},
                                        [DESCRIPTOR_PBE] = {0xfc03fc60a02, 0xf01000005800}};
    struct image image = image_of(FORMAT_RGBA8, 64, 64), decoded;
    image.layout = IMAGE_LINEAR;
    image.row_bytes = 256;
    image.address = 0x10000058000;
    memcpy(image.swizzle, (uint8_t[]){2, 1, 0, 3}, sizeof(image.swizzle));
    uint8_t bytes[IMAGE_DESCRIPTOR_SIZE], again[IMAGE_DESCRIPTOR_SIZE];
    image_encode(_i, &image, bytes);
    ck_assert_mem_eq(bytes, words[_i], sizeof(words[_i]));
    image_decode(_i, bytes, &decoded);
    image_encode(_i, &decoded, again);
    ck_assert_mem_eq(bytes, again, sizeof(bytes));
    ck_assert_uint_eq(sampler_encode(&(struct sampler){.max_level = 14, .compare = SAMPLER_NEVER}),
                      0x780000e0000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, levels_lie_where_an_a18_pro_has_them);
    tcase_add_loop_test(tests, a_page_holds_a_block_of_interleaved_pixels, 0, G_N_ELEMENTS(blocks));
    tcase_add_loop_test(tests, no_two_pixels_share_a_byte, 0, G_N_ELEMENTS(pixel_sizes));
    tcase_add_test(tests, values_that_a_format_holds_come_back);
    tcase_add_test(tests, packing_rounds_and_clamps);
    tcase_add_loop_test(tests, descriptors_have_the_bits_that_metal_writes, 0, 2);
}

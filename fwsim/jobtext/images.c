/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statements `image` and `sampler`. */
#include "jobtext/data.h"

#define GREATEST_LEVEL 14.0F

/* clang-format off */
#define IMAGE_FORMATS(X) \
    X("rgba8", RGBA8, UNORM) X("bgra8", RGBA8, UNORM) X("srgba8", RGBA8, UNORM) \
    X("r8", R8, UNORM) X("rg8", RG8, UNORM) X("r16", R16, UNORM) X("rg16", RG16, UNORM) \
    X("rgba16", RGBA16, UNORM) X("rgb565", R5G6B5, UNORM) X("rgb10a2", RGB10A2, UNORM) \
    X("rgba8snorm", RGBA8, SNORM) X("r8ui", R8, UINT) X("rgba8ui", RGBA8, UINT) \
    X("rgba8i", RGBA8, SINT) X("rgba16ui", RGBA16, UINT) X("r32ui", R32, UINT) \
    X("r32i", R32, SINT) X("rgba32ui", RGBA32, UINT) X("r16f", R16, FLOAT) \
    X("rg16f", RG16, FLOAT) X("rgba16f", RGBA16, FLOAT) X("r32f", R32, FLOAT) \
    X("rg32f", RG32, FLOAT) X("rgba32f", RGBA32, FLOAT) X("rg11b10f", RG11B10, FLOAT) \
    X("depth32", R32, FLOAT) X("depth16", R16, UNORM) X("stencil8", R8, UINT)
/* clang-format on */

static void read_format(struct reader *reader, struct image *image)
{
#define FORMAT_NAME(name, code, type) name,
#define FORMAT_ROW(name, code, type) {FORMAT_##code, FORMAT_##type},
    static const char *const names[] = {IMAGE_FORMATS(FORMAT_NAME) NULL};
    static const struct {
        enum format_code code;
        enum format_type type;
    } formats[] = {IMAGE_FORMATS(FORMAT_ROW)};
    const unsigned index = word_choice(reader, reader_operand(reader, "a format"), names, 0);
    const bool swapped = strcmp(names[index], "bgra8") == 0;
    image->code = formats[index].code;
    image->type = formats[index].type;
    image->srgb = strcmp(names[index], "srgba8") == 0;
    memcpy(image->swizzle, swapped ? (uint8_t[]){2, 1, 0, 3} : (uint8_t[]){0, 1, 2, 3},
           FORMAT_CHANNELS);
}

static void read_size(struct reader *reader, struct image *image)
{
    const struct word *word = reader_operand(reader, "a size, such as 64x64");
    g_auto(GStrv) sides = g_strsplit(word ? word->text : "", "x", 3);
    guint64 width = 1, height = 1;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, 1, IMAGE_MAX_SIDE, &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, 1, IMAGE_MAX_SIDE, &height, NULL)) {
        reader_fail(reader, word, "expected WIDTHxHEIGHT, each from 1 to %d", IMAGE_MAX_SIDE);
    }
    image->width = width;
    image->height = height;
}

static struct image read_shape(struct reader *reader)
{
    static const char *const layouts[] = {"linear", "twiddled", "tiled", NULL};
    static const char *const sample_counts[] = {"", "1", "2", "", "4", NULL};
    struct image image = {0};
    read_format(reader, &image);
    read_size(reader, &image);
    const unsigned most_levels = g_bit_storage(MAX(image.width, image.height));
    image.layout = word_choice(reader, reader_option(reader, "layout"), layouts, IMAGE_TILED);
    image.last_level = word_number(reader, reader_option(reader, "levels"), 1, most_levels, 1) - 1;
    image.mipmapped = image.last_level > 0;
    image.layers = word_number(reader, reader_option(reader, "layers"), 1, IMAGE_MAX_LAYERS, 1);
    image.page_aligned_layers = image.layers > 1;
    image.samples = word_choice(reader, reader_option(reader, "samples"), sample_counts, 1);
    if (image.samples > 1) {
        image.dimension = image.layers > 1 ? IMAGE_MULTISAMPLED_ARRAY : IMAGE_MULTISAMPLED;
    } else {
        image.dimension = image.layers > 1 ? IMAGE_2D_ARRAY : IMAGE_2D;
    }
    struct format format;
    if (image.layout == IMAGE_LINEAR && format_find(image.code, image.type, &format)) {
        image.row_bytes =
            (image.width * format.bytes + IMAGE_ROW_ALIGNMENT - 1) & -IMAGE_ROW_ALIGNMENT;
        if (image.layers > 1) {
            reader_fail(reader, NULL, "a linear image cannot have layers");
        }
    }
    return image;
}

/* The data holds whole levels in row order: all of the first layer, then of the next. */
static void fill_image(struct loader *loader, const struct surface *surface, const GByteArray *data)
{
    const uint32_t levels = surface->image.last_level + 1;
    size_t used = 0;
    for (uint32_t i = 0; used < data->len && i < levels * surface->image.layers; i++) {
        const struct surface_level level = surface_level_of(surface, i % levels, i / levels);
        const size_t pixel_bytes = BIT(level.pixel_bytes_log2);
        const size_t size = pixel_bytes * level.width * level.height;
        if (size > data->len - used) {
            reader_fail(&loader->reader, NULL,
                        "level %u needs %zu bytes, but the data has only %zu", i % levels, size,
                        data->len - used);
            return;
        }
        for (uint32_t pixel = 0; pixel < level.width * level.height; pixel++, used += pixel_bytes) {
            loader_write(loader,
                         level_pixel_address(&level, pixel % level.width, pixel / level.width),
                         data->data + used, pixel_bytes);
        }
    }
    if (used < data->len) {
        reader_fail(&loader->reader, NULL, "the image holds %zu bytes, but the data has %u", used,
                    data->len);
    }
}

void statement_image(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    const struct word *name = reader_operand(reader, "a name");
    struct image image = read_shape(reader);
    struct object *object = loader_define(loader, name, NAMED_IMAGE);
    if (!object) {
        return;
    }
    object->surface = g_new0(struct surface, 1);
    const char *problem = surface_init(object->surface, &image);
    if (problem) {
        reader_fail(reader, NULL, "%s", problem);
        return;
    }
    object->size = surface_size(object->surface);
    if (loader_locate(loader, name, object, ARENA_DATA) && object->address % IMAGE_ROW_ALIGNMENT) {
        reader_fail(reader, NULL, "an image's address is a multiple of %d", IMAGE_ROW_ALIGNMENT);
    }
    image.address = object->address;
    surface_init(object->surface, &image);
    struct data data = data_read(loader);
    if (!reader->error) {
        fill_image(loader, object->surface, data.bytes);
    }
    data_clear(&data);
}

void statement_sampler(struct loader *loader)
{
    static const char *const filters[] = {"nearest", "linear", NULL};
    static const char *const mips[] = {"none", "nearest", "linear", NULL};
    static const char *const wraps[] = {"edge",     "repeat",      "mirror", "border",
                                        "gl-clamp", "mirror-once", NULL};
    static const char *const compares[] = {"less-equal", "greater-equal", "less",
                                           "greater",    "equal",         "not-equal",
                                           "always",     "never",         NULL};
    static const char *const borders[] = {"transparent", "black", "white", NULL};
    struct reader *reader = &loader->reader;
    struct object *object = loader_define(loader, reader_operand(reader, "a name"), NAMED_SAMPLER);
    if (!object) {
        return;
    }
    const unsigned filter = word_choice(reader, reader_option(reader, "filter"), filters, 0);
    struct sampler sampler = {.max_level = GREATEST_LEVEL};
    sampler.magnify = word_choice(reader, reader_option(reader, "magnify"), filters, filter);
    sampler.minify = word_choice(reader, reader_option(reader, "minify"), filters, filter);
    sampler.mip = word_choice(reader, reader_option(reader, "mip"), mips, MIP_NONE);
    sampler.compare =
        word_choice(reader, reader_option(reader, "compare"), compares, SAMPLER_NEVER);
    sampler.border = word_choice(reader, reader_option(reader, "border"), borders, 0);
    sampler.texel_coordinates =
        word_switch(reader, reader_option(reader, "texel-coordinates"), false);
    unsigned count;
    const struct word *wrap = reader_values(reader, "wrap", 1, 2, &count);
    if (wrap) {
        sampler.wrap[0] = word_choice(reader, &wrap[0], wraps, 0);
        sampler.wrap[1] = word_choice(reader, &wrap[count - 1], wraps, 0);
    }
    const struct word *levels = reader_values(reader, "levels", 2, 2, &count);
    if (levels) {
        sampler.min_level = word_float(reader, &levels[0], 0);
        sampler.max_level = word_float(reader, &levels[1], 0);
        if (!(sampler.min_level >= 0 && sampler.min_level <= sampler.max_level &&
              sampler.max_level < IMAGE_MAX_LEVELS)) {
            reader_fail(reader, levels, "levels rise from 0 to below %d", IMAGE_MAX_LEVELS);
            return;
        }
    }
    object->sampler = sampler_encode(&sampler);
}

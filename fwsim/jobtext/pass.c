/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statements `pass`, `background` and `end-of-tile`. */
#include "jobtext/loader.h"

#include "gpu/image/transfer.h"
#include "jobtext/tile_programs.h"

enum {
    PPP_CONTROL_OF_DRIVER = 0x202,
    SAMPLE_BYTES_UNIT = 8,
};

bool loader_in_pass(struct loader *loader)
{
    return loader->has_pass || reader_fail(&loader->reader, NULL, "'%s' needs a 'pass' before it",
                                           reader_keyword(&loader->reader)->text);
}

static const struct surface *attach(struct loader *loader, struct attachments *all,
                                    const struct word *name)
{
    const struct object *object = loader_find(loader, name, NAMED_IMAGE);
    if (!object) {
        return NULL;
    }
    const struct image *image = &object->surface->image;
    const struct image *shape = all->shape = all->shape ? all->shape : image;
    if (image->width != shape->width || image->height != shape->height ||
        image->layers != shape->layers || image->samples != shape->samples) {
        reader_fail(&loader->reader, name, "attachments must agree in size, layers and samples");
    }
    return object->surface;
}

/* Tile memory then holds a pixel as the image does, so clearing and loading need no conversion. */
static bool is_renderable(const struct surface *surface)
{
    const struct format *format = &surface->format;
    return format->bytes >= sizeof(uint32_t) && !surface->image.srgb &&
           (format->bits[0] != 16 || format->type != FORMAT_UNORM);
}

static const struct surface *attach_zls(struct loader *loader, struct attachments *all,
                                        enum aspect aspect)
{
    const struct word *name =
        reader_option(&loader->reader, aspect == ASPECT_DEPTH ? "depth" : "stencil");
    const struct surface *surface = attach(loader, all, name);
    if (!surface) {
        return NULL;
    }
    const struct image *image = &surface->image;
    const bool suits = aspect == ASPECT_STENCIL
                           ? image->code == FORMAT_R8
                           : (image->code == FORMAT_R32 && image->type == FORMAT_FLOAT) ||
                                 (image->code == FORMAT_R16 && image->type == FORMAT_UNORM);
    if (!suits || image->layout != IMAGE_TILED) {
        reader_fail(&loader->reader, name, "'%s' is not a tiled %s image", name->text,
                    aspect == ASPECT_DEPTH ? "depth32 or depth16" : "stencil8");
    }
    return surface;
}

static bool read_attachments(struct loader *loader, struct attachments *all)
{
    static const char *const aspects[] = {"colour", "depth", "stencil", NULL};
    struct reader *reader = &loader->reader;
    const struct word *names = reader_values(reader, "colour", 1, MAX_ATTACHMENTS, &all->count);
    for (unsigned i = 0; i < all->count; i++) {
        all->colour[i] = attach(loader, all, &names[i]);
        if (!all->colour[i] || !is_renderable(all->colour[i])) {
            return reader_fail(reader, &names[i], "the format of '%s' is for textures only",
                               names[i].text);
        }
        all->first_word[i + 1] =
            all->first_word[i] + all->colour[i]->format.bytes / sizeof(uint32_t);
    }
    all->depth = attach_zls(loader, all, ASPECT_DEPTH);
    all->stencil = attach_zls(loader, all, ASPECT_STENCIL);
    unsigned count;
    const struct word *loads = reader_values(reader, "load", 1, 3, &count);
    for (unsigned i = 0; i < count; i++) {
        all->loads |= BIT(word_choice(reader, &loads[i], aspects, 0));
    }
    if (!all->shape) {
        reader_fail(reader, NULL, "'pass' needs colour=IMAGE, depth=IMAGE or stencil=IMAGE");
        return false;
    }
    return !reader->error;
}

static uint32_t layer_stride(const struct surface *surface)
{
    return bits_put(ZLS_STRIDE_EXTRA_PAGES, (surface->layer_bytes - 1) / GPU_PAGE_SIZE) |
           ZLS_STRIDE_ALWAYS_SET;
}

static void set_depth_and_stencil(struct loader *loader, const struct attachments *all)
{
    struct reader *reader = &loader->reader;
    struct gpu_render *pass = &loader->script->render;
    const union channel clear[FORMAT_CHANNELS] = {
        {.real = word_float(reader, reader_option(reader, "clear-depth"), 1)}};
    pass->depth_clear = clear[0].word;
    pass->stencil_clear =
        STENCIL_CLEAR_ALWAYS_SET |
        word_number(reader, reader_option(reader, "clear-stencil"), 0, UINT8_MAX, 0);
    pass->zls_pixels =
        bits_put(ZLS_LAST_COLUMN, pass->width - 1) | bits_put(ZLS_LAST_ROW, pass->height - 1);
    if (all->depth) {
        pass->depth_base = all->depth->image.address;
        pass->depth_stride = layer_stride(all->depth);
        pass->depth_clear = 0;
        format_pack(&all->depth->format, clear, (uint8_t *)&pass->depth_clear);
        pass->zls_control |=
            ZLS_STORE_DEPTH | (all->loads & BIT(ASPECT_DEPTH) ? ZLS_LOAD_DEPTH : 0) |
            bits_put(ZLS_DEPTH_FORMAT,
                     all->depth->image.code == FORMAT_R16 ? ZLS_DEPTH_UNORM16 : ZLS_DEPTH_FLOAT);
    }
    if (all->stencil) {
        pass->stencil_base = all->stencil->image.address;
        pass->stencil_stride = layer_stride(all->stencil);
        pass->zls_control |=
            ZLS_STORE_STENCIL | (all->loads & BIT(ASPECT_STENCIL) ? ZLS_LOAD_STENCIL : 0);
    }
}

void statement_pass(struct loader *loader)
{
    static const uint32_t positions[] = {[1] = 0x88, [2] = 0x44cc, [4] = 0xeaa26e26};
    struct reader *reader = &loader->reader;
    struct gpu_render *pass = &loader->script->render;
    struct attachments all = {0};
    if (loader->script->kind == SCRIPT_RENDER) {
        reader_fail(reader, NULL, "a job has one 'pass', and it comes before 'render'");
    }
    if (!loader_set_kind(loader, SCRIPT_RENDER) || !read_attachments(loader, &all)) {
        return;
    }
    const uint32_t bytes = MAX(all.first_word[all.count], 1) * sizeof(uint32_t);
    pass->width = all.shape->width;
    pass->height = all.shape->height;
    pass->layers = all.shape->layers;
    pass->samples = all.shape->samples;
    pass->sample_positions = positions[pass->samples];
    pass->sample_bytes = (bytes + SAMPLE_BYTES_UNIT - 1) & -SAMPLE_BYTES_UNIT;
    pass->tile_width = TILE_MAX_SIDE;
    pass->tile_height = pass->samples == MAX_SAMPLES ? TILE_MAX_SIDE / 2 : TILE_MAX_SIDE;
    pass->ppp_control = PPP_CONTROL_OF_DRIVER;
    pass->process_empty_tiles = true;
    pass->occlusion_results = loader_address(loader, reader_option(reader, "occlusion"), 0);
    set_depth_and_stencil(loader, &all);
    pass->background = place_background(loader, &all, all.loads & BIT(ASPECT_COLOUR));
    pass->partial_background = place_background(loader, &all, true);
    pass->end_of_tile = pass->partial_end_of_tile = place_end_of_tile(loader, &all);
    loader->has_pass = true;
    draw_settings_init(loader);
}

static void read_tile_program(struct loader *loader, uint32_t *whole, uint32_t *partial)
{
    struct reader *reader = &loader->reader;
    struct launch_arguments arguments;
    if (loader_in_pass(loader)) {
        uint32_t *offset =
            word_switch(reader, reader_option(reader, "partial"), false) ? partial : whole;
        launch_read(loader, STAGE_TILE, &arguments);
        *offset = (uint32_t)launch_place(loader, &arguments);
    }
}

void statement_background(struct loader *loader)
{
    struct gpu_render *pass = &loader->script->render;
    read_tile_program(loader, &pass->background, &pass->partial_background);
}

void statement_end_of_tile(struct loader *loader)
{
    struct gpu_render *pass = &loader->script->render;
    read_tile_program(loader, &pass->end_of_tile, &pass->partial_end_of_tile);
}

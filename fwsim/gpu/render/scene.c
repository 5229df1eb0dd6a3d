/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/scene.h"

#include "gpu/render/raster.h"

enum {
    FIRST_BIN_ROOM = 8
};

struct batch *batch_new(struct draw *draw, uint32_t vertices, uint32_t primitives)
{
    struct batch *batch = g_new(struct batch, 1);
    *batch = (struct batch){
        .draw = draw,
        .vertices = g_new0(union channel, (size_t)vertices * draw->vertex_state.outputs),
        .vertex_count = vertices,
        .vertex_room = vertices,
        .primitives = g_new(struct primitive, primitives),
        .primitive_room = primitives,
    };
    return batch;
}

void batch_free(struct batch *batch)
{
    g_free(batch->vertices);
    g_free(batch->primitives);
    g_free(batch);
}

void scene_init(struct scene *scene, const struct gpu_render *pass)
{
    *scene = (struct scene){
        .pass = pass,
        .columns = (pass->width + pass->tile_width - 1) / pass->tile_width,
        .rows = (pass->height + pass->tile_height - 1) / pass->tile_height,
        .draws = g_ptr_array_new(),
        .batches = g_ptr_array_new(),
    };
    scene->tile_count = scene->columns * scene->rows * pass->layers;
    scene->bins = g_new0(struct bin, scene->tile_count);
}

void scene_clear(struct scene *scene)
{
    for (uint32_t tile = 0; tile < scene->tile_count; tile++) {
        g_free(scene->bins[tile].primitives);
    }
    g_free(scene->bins);
    for (guint i = 0; i < scene->batches->len; i++) {
        batch_free(scene->batches->pdata[i]);
    }
    for (guint i = 0; i < scene->draws->len; i++) {
        draw_free(scene->draws->pdata[i]);
    }
    g_ptr_array_unref(scene->batches);
    g_ptr_array_unref(scene->draws);
}

void scene_add_draw(struct scene *scene, struct draw *draw)
{
    g_ptr_array_add(scene->draws, draw);
    scene->bytes += sizeof(*draw);
}

void scene_add_batch(struct scene *scene, struct batch *batch)
{
    g_ptr_array_add(scene->batches, batch);
    scene->triangles += batch->primitive_count;
    scene->bytes += sizeof(*batch) + batch->primitive_room * sizeof(struct primitive) +
                    batch->vertex_room * sizeof(union channel) * batch->draw->vertex_state.outputs;
}

static void add_to_bin(struct scene *scene, struct bin *bin, const struct primitive *triangle)
{
    if (bin->count == bin->room) {
        const uint32_t more = MAX(bin->room, FIRST_BIN_ROOM);
        bin->room += more;
        bin->primitives = g_renew(const struct primitive *, bin->primitives, bin->room);
        scene->bytes += more * sizeof(*bin->primitives);
    }
    bin->primitives[bin->count++] = triangle;
}

uint32_t scene_bin(struct scene *scene, const struct primitive *triangle)
{
    const struct gpu_render *pass = scene->pass;
    const int32_t width = (int32_t)pass->tile_width, height = (int32_t)pass->tile_height;
    const int width_log2 = __builtin_ctz(width), height_log2 = __builtin_ctz(height);
    const struct box pixels = primitive_box(triangle);
    const struct box tiles = {pixels.min_x >> width_log2, pixels.min_y >> height_log2,
                              (pixels.max_x + width - 1) >> width_log2,
                              (pixels.max_y + height - 1) >> height_log2};
    const int32_t columns = tiles.max_x - tiles.min_x, rows = tiles.max_y - tiles.min_y;
    const uint32_t layer = MIN(triangle->layer, pass->layers - 1);

    for (int32_t row = tiles.min_y; row < tiles.max_y; row++) {
        struct bin *bins = &scene->bins[(layer * scene->rows + row) * scene->columns];
        for (int32_t column = tiles.min_x; column < tiles.max_x; column++) {
            const struct box tile = {column * width, row * height, (column + 1) * width,
                                     (row + 1) * height};
            if (columns == 1 || rows == 1 || primitive_touches(triangle, tile)) {
                add_to_bin(scene, &bins[column], triangle);
            }
        }
    }
    return columns * rows;
}

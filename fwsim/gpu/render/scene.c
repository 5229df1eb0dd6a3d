/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/scene.h"

#include "gpu/render/raster.h"

enum {
    FIRST_BIN_ROOM = 8,
    /* The hardware's use of its heap is not public; these are the simulator's choice. */
    HEAP_BYTES_PER_TRIANGLE = 32,
    HEAP_BYTES_PER_TILE = 4,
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
        .heap_size = UINT64_MAX,
        .draws = g_ptr_array_new(),
        .batches = g_ptr_array_new(),
    };
    scene->tile_count = scene->columns * scene->rows * pass->layers;
    scene->bins = g_new0(struct bin, scene->tile_count);
}

void scene_empty(struct scene *scene, const struct draw *kept)
{
    for (uint32_t tile = 0; tile < scene->tile_count; tile++) {
        if (scene->bins[tile].room > 0) {
            g_free(scene->bins[tile].primitives);
            scene->bins[tile] = (struct bin){.started = scene->bins[tile].started};
        }
    }
    for (guint i = 0; i < scene->batches->len; i++) {
        batch_free(scene->batches->pdata[i]);
    }
    g_ptr_array_set_size(scene->batches, 0);
    guint freed = 0;
    while (freed < scene->draws->len && scene->draws->pdata[freed] != kept) {
        draw_free(scene->draws->pdata[freed++]);
    }
    g_ptr_array_remove_range(scene->draws, 0, freed);
    scene->bytes = scene->draws->len * sizeof(struct draw);
    scene->heap_used = 0;
}

void scene_clear(struct scene *scene)
{
    scene_empty(scene, NULL);
    g_free(scene->bins);
    g_ptr_array_unref(scene->batches);
    g_ptr_array_unref(scene->draws);
}

void scene_add_draw(struct scene *scene, struct draw *draw)
{
    g_ptr_array_add(scene->draws, draw);
    scene->draw_count++;
    scene->bytes += sizeof(*draw);
}

void scene_add_batch(struct scene *scene, struct batch *batch)
{
    g_ptr_array_add(scene->batches, batch);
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

static bool take_from_heap(struct scene *scene, const struct primitive *triangle, uint64_t tiles)
{
    const struct draw *draw = triangle->batch->draw;
    const uint64_t bytes = HEAP_BYTES_PER_TRIANGLE + tiles * HEAP_BYTES_PER_TILE +
                           CORNERS * sizeof(uint32_t) * draw->vertex_state.outputs;
    if (scene->heap_used > 0 && scene->heap_used + bytes > scene->heap_size) {
        return false;
    }
    const struct face *face = &draw->faces[triangle->side];
    scene->heap_used += bytes;
    scene->heap_demand += bytes;
    scene->triangles++;
    scene->writes_depth |= face->depth_write;
    scene->writes_stencil |=
        face->stencil_on && face->stencil & STENCIL_WRITE_MASK &&
        face->stencil & (STENCIL_ON_PASS | STENCIL_ON_DEPTH_FAIL | STENCIL_ON_FAIL);
    return true;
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
    if (!take_from_heap(scene, triangle, (uint64_t)columns * rows)) {
        return 0;
    }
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

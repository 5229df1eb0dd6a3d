/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives of a pass, sorted into tiles. It stands in for the tiled vertex buffer. */
#ifndef FWSIM_GPU_RENDER_SCENE_H
#define FWSIM_GPU_RENDER_SCENE_H

#include "gpu/render/draw.h"

/* In the order in which they were drawn. */
struct bin {
    const struct primitive **primitives;
    uint32_t count, room;
    bool started; /* a partial render has left this tile in memory */
};

struct scene {
    const struct gpu_render *pass;
    uint32_t columns, rows;
    uint32_t tile_count; /* of all layers */
    struct bin *bins;
    GPtrArray *draws, *batches;
    uint64_t bytes; /* of host memory that the geometry holds */
    uint64_t heap_size, heap_used;
    /* These count on through partial renders. */
    uint64_t draw_count, triangles, heap_demand;
    bool writes_depth, writes_stencil;
};

void scene_init(struct scene *scene, const struct gpu_render *pass);
void scene_clear(struct scene *scene);

/* These two take ownership. */
void scene_add_draw(struct scene *scene, struct draw *draw);
void scene_add_batch(struct scene *scene, struct batch *batch);

/* Returns the number of tiles that it looked at, or 0 if the heap has no room for the triangle. */
uint32_t scene_bin(struct scene *scene, const struct primitive *triangle);

/* Empties the bins and the heap, and frees the batches and the draws before `kept`. */
void scene_empty(struct scene *scene, const struct draw *kept);

struct batch *batch_new(struct draw *draw, uint32_t vertices, uint32_t primitives);
void batch_free(struct batch *batch);

#endif

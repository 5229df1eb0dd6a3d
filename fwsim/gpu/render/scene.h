/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives of a pass, sorted into tiles. It stands in for the tiled vertex buffer. */
#ifndef FWSIM_GPU_RENDER_SCENE_H
#define FWSIM_GPU_RENDER_SCENE_H

#include "gpu/render/draw.h"

/* In the order in which they were drawn. */
struct bin {
    const struct primitive **primitives;
    uint32_t count, room;
};

struct scene {
    const struct gpu_render *pass;
    uint32_t columns, rows;
    uint32_t tile_count; /* of all layers */
    struct bin *bins;
    GPtrArray *draws, *batches;
    uint64_t triangles;
    uint64_t bytes; /* of host memory that the geometry holds */
};

void scene_init(struct scene *scene, const struct gpu_render *pass);
void scene_clear(struct scene *scene);

/* These two take ownership. */
void scene_add_draw(struct scene *scene, struct draw *draw);
void scene_add_batch(struct scene *scene, struct batch *batch);

/* Returns the number of tiles that it looked at. */
uint32_t scene_bin(struct scene *scene, const struct primitive *triangle);

struct batch *batch_new(struct draw *draw, uint32_t vertices, uint32_t primitives);
void batch_free(struct batch *batch);

#endif

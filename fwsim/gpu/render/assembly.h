/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a draw's indices into batches of primitives that share their vertices. */
#ifndef FWSIM_GPU_RENDER_ASSEMBLY_H
#define FWSIM_GPU_RENDER_ASSEMBLY_H

#include "gpu/render/draw.h"

enum {
    BATCH_PRIMITIVES = 256,
    BATCH_VERTICES = BATCH_PRIMITIVES * CORNERS,
    VERTEX_CACHE_SIZE = 1024,
    INDEX_RUN = 256,
};

struct assembled {
    uint32_t vertex_count, primitive_count;
    uint32_t vertex_index[BATCH_VERTICES], instance[BATCH_VERTICES];
    /* A point or line repeats its last corner. */
    uint16_t corners[BATCH_PRIMITIVES][CORNERS];
    uint32_t ids[BATCH_PRIMITIVES];
};

struct assembly {
    struct draw *draw; /* NULL once it is used up */
    uint64_t index_address;
    uint32_t instance, position;
    uint32_t primitive_id;
    uint32_t strip_length; /* vertices since the last restart */
    uint32_t first, older, newer;
    uint16_t cache[VERTEX_CACHE_SIZE]; /* where a vertex may be in the batch */
};

void assembly_start(struct assembly *assembly, struct draw *draw, const struct gpu_render *pass);

/* Fills a batch, which may be left empty. A failure is the job's. */
void assembly_next(struct assembly *assembly, struct gpu_job *job, struct assembled *out);

#endif

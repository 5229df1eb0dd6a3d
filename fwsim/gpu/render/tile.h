/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The second half of a pass. Each task renders its share of the tiles, one after another. */
#ifndef FWSIM_GPU_RENDER_TILE_H
#define FWSIM_GPU_RENDER_TILE_H

#include "gpu/image/texture.h"
#include "gpu/render/raster.h"
#include "gpu/render/scene.h"
#include "gpu/render/task.h"
#include "gpu/shader/lanes.h"

enum {
    MAX_SAMPLE_BYTES = 128,
    MAX_STORED_IMAGES = 16,
    /* A group is taken as soon as it is full, and a block adds at most another. */
    QUEUE_QUADS = 2 * GROUP_QUADS,
    /* Fewer quads than a group wait while the next triangle is prepared. */
    QUEUE_TRIANGLES = GROUP_QUADS,
};

/* The depth or the stencil image. */
struct zls_image {
    struct surface surfaces[2]; /* by enum gpu_access */
    bool used[2];
    bool reloaded; /* by a tile that a partial render has stored */
};

/* How the tiles of one run over a scene begin and end. */
struct tile_plan {
    const struct scene *scene;
    bool partial; /* more geometry follows */
    bool resumed; /* a partial render came before */
    struct shader_launch background, partial_background,
        end_of_tile; /* without a program, there is none */
    struct zls_image depth, stencil;
};

struct coefficient_plane {
    struct plane_equation plane;
    uint32_t undivided; /* all four lanes of a quad, or 0 */
};

/* A triangle that has quads in the queue. */
struct queued_triangle {
    const struct primitive *primitive;
    struct plane_equation depth;
    struct coefficient_plane *coefficients;
};

/* Four fragments, or four pixels of the background. */
struct quad {
    const struct queued_triangle *triangle; /* NULL for the background */
    float x, y;                             /* its corner, from the triangle's first */
    uint16_t pixel;                         /* Morton index of its first pixel in the tile */
    uint8_t samples[MAX_SAMPLES];           /* the covered lanes for each sample */
};

/* The running SIMD group, as masks of lanes for each sample. */
struct fragments {
    unsigned quad_count; /* from the head of the queue */
    uint32_t covered[MAX_SAMPLES];
    uint32_t live[MAX_SAMPLES];
    uint32_t untested[MAX_SAMPLES];
    uint32_t to_test[MAX_SAMPLES];
    uint32_t has_depth[MAX_SAMPLES];
    bool in_test;
    bool knows_position; /* the program has read something that tells pixels apart */
    union lanes depth[MAX_SAMPLES];
};

enum tile_stage {
    STAGE_LOAD,
    STAGE_BACKGROUND,
    STAGE_PRIMITIVES,
    STAGE_STORE,
};

struct tile {
    struct task task;
    const struct tile_plan *plan;
    const struct gpu_render *pass;

    uint32_t number;
    uint32_t column, row, layer;
    enum tile_stage stage;
    unsigned block_count, word_count;
    unsigned coefficient_room; /* of each queued triangle */
    union lanes *colour;       /* by sample, then word, then block */
    struct raster_target target;

    struct draw *draw; /* NULL outside STAGE_PRIMITIVES */
    uint32_t next_primitive;
    unsigned next_block;
    struct raster raster;

    struct quad queue[QUEUE_QUADS];
    uint32_t queued_lanes[TILE_MAX_BLOCKS];
    struct queued_triangle triangles[QUEUE_TRIANGLES];
    unsigned queue_length, newest_triangle;
    struct coefficient_plane *coefficients;

    uint32_t covered_lanes[TILE_MAX_BLOCKS];
    uint64_t covered_pixels;
    uint64_t passed_samples; /* of `draw`, not yet added to it */

    struct texture_unit textures;
    struct descriptor_cache pbe_cache;
    unsigned block_stores; /* of this tile */
    uint32_t stored_mask;
    struct image stored[MAX_STORED_IMAGES];

    struct fragments fragments;
};

extern const struct task_kind tile_kind;
extern const struct shader_hooks fragment_hooks, background_hooks, end_of_tile_hooks;

/* The task for every RENDER_TASKS-th tile from `first`. */
struct tile *tile_new(struct gpu_job *job, const struct tile_plan *plan, uint32_t first);
void tile_free(struct tile *tile);

/* All blocks of one word of one sample. */
static inline union lanes *tile_words(const struct tile *tile, unsigned sample, unsigned word)
{
    return &tile->colour[(sample * tile->word_count + word) * tile->block_count];
}

static inline struct bin *tile_bin(const struct tile *tile)
{
    return &tile->plan->scene->bins[tile->number];
}

static inline void tile_count_passed(struct tile *tile, unsigned block, uint32_t lanes)
{
    tile->covered_lanes[block] |= lanes;
    if (tile->draw->ppp.control & CONTROL_OCCLUSION) {
        tile->passed_samples += __builtin_popcount(lanes);
    }
}

/* fragment.c */
void fragments_start(struct tile *tile, const struct shader_launch *launch,
                     const struct shader_hooks *hooks);
void fragments_test(struct tile *tile, const uint32_t lanes[MAX_SAMPLES]);

/* varyings.c */
void varyings_prepare(struct queued_triangle *triangle, const struct gradients *gradients);
bool varyings_iterate(const struct shader_call *call, unsigned coefficient,
                      const union lanes *position, union lanes *out);
bool varyings_make_position(const struct shader_call *call, enum shader_position kind,
                            const union lanes *source, union lanes *out);
bool varyings_read(const struct shader_call *call, unsigned coefficient, union lanes out[3]);
bool varyings_undivided(const struct shader_call *call, unsigned coefficient, uint32_t *lanes);

/* zls.c. The first returns NULL, or what is wrong with the pass. */
const char *zls_plan(struct tile_plan *plan, const struct gpu_render *pass);
void zls_load(struct tile *tile);
void zls_store(struct tile *tile);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Coverage, depth and stencil, a block of 8 by 4 pixels at a time. A tile keeps its pixels in
 * Morton order, so a block is 32 consecutive ones, and its quads are those of a SIMD group.
 */
#ifndef FWSIM_GPU_RENDER_RASTER_H
#define FWSIM_GPU_RENDER_RASTER_H

#include "gpu/image/transfer.h"
#include "gpu/render/draw.h"

enum {
    BLOCK_WIDTH = 8,
    BLOCK_HEIGHT = 4,
    TILE_MAX_BLOCKS = TILE_MAX_PIXELS / SHADER_LANES,
};

#define DEPTH_UNORM16_ONE 65535.0F

/* In subpixels from the pixel's corner. */
struct sample_position {
    int32_t x, y;
};

/* One sample of every pixel of a tile. */
struct depth_plane {
    union lanes depth[TILE_MAX_BLOCKS];
    union lanes stencil[TILE_MAX_BLOCKS];
};

/* What is the same for each triangle of a tile. */
struct raster_target {
    struct box box; /* the tile in the window */
    unsigned samples;
    struct sample_position positions[MAX_SAMPLES];
    bool unorm16_depth, integer_bias, use_avx2;
    struct depth_plane *planes; /* one for each sample */
};

/* c + a·x + b·y, with x and y in pixels from the triangle's first corner. */
struct plane_equation {
    float a, b, c;
};

/* Turns values at the corners into a plane. */
struct gradients {
    double a[2], b[2]; /* per unit of difference at the second and third corner */
};

/* The covered pixels of one block. */
struct raster_block {
    uint8_t index;
    uint8_t x, y;   /* in the tile */
    uint32_t lanes; /* with any sample */
    uint32_t samples[MAX_SAMPLES];
};

/* One triangle in one tile. */
struct raster {
    struct gradients gradients;
    struct plane_equation depth;
    float x, y; /* the tile's corner, from the triangle's first */
    unsigned block_count, blocks_tried;
    struct raster_block blocks[TILE_MAX_BLOCKS];
};

static inline struct plane_equation plane_through(const struct gradients *gradients, double first,
                                                  double second, double third)
{
    return (struct plane_equation){
        (float)(gradients->a[0] * (second - first) + gradients->a[1] * (third - first)),
        (float)(gradients->b[0] * (second - first) + gradients->b[1] * (third - first)),
        (float)first,
    };
}

static inline float plane_at(struct plane_equation plane, float x, float y)
{
    return plane.c + (plane.a * x + plane.b * y);
}

/* A lane's pixel within its block. */
static inline int32_t lane_x(unsigned lane)
{
    return (int32_t)((lane & 1) | (lane >> 1 & 2) | (lane >> 2 & 4));
}

static inline int32_t lane_y(unsigned lane)
{
    return (int32_t)((lane >> 1 & 1) | (lane >> 2 & 2));
}

static inline struct sample_position raster_position(const struct raster_target *target,
                                                     const struct draw *draw, unsigned sample)
{
    return draw->ppp.cull & CULL_MULTISAMPLE
               ? target->positions[sample]
               : (struct sample_position){SUBPIXELS / 2, SUBPIXELS / 2};
}

/* False only if no part of the triangle lies in the box. */
bool primitive_touches(const struct primitive *triangle, struct box box);

/* Finds the covered samples. Unless the draw tests late, it keeps those that pass the tests. */
void raster_triangle(struct raster *raster, const struct raster_target *target,
                     const struct primitive *triangle);

/* Tests and updates some lanes of a block, and returns those that pass. */
uint32_t raster_test(const struct raster_target *target, const struct primitive *triangle,
                     unsigned sample, unsigned block, const union lanes *depth, uint32_t lanes);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/raster.h"

#include "gpu/shader/lanes.h"

#include <math.h>

/* Larger than anything that an edge function gains within a tile. */
#define EDGE_LIMIT (INT64_C(1) << 30)

/* c + a·x + b·y is not negative at the pixels x, y of a tile whose sample is inside. */
struct edge {
    int32_t a, b;
    int32_t c[MAX_SAMPLES];
};

/* Positive inside. The point is in subpixels. */
static int64_t edge_value(const struct primitive *triangle, unsigned from, int64_t x, int64_t y)
{
    const unsigned to = from == CORNERS - 1 ? 0 : from + 1;
    return (triangle->x[to] - triangle->x[from]) * (y - triangle->y[from]) -
           (triangle->y[to] - triangle->y[from]) * (x - triangle->x[from]);
}

static struct edge edge_slopes(const struct primitive *triangle, unsigned from)
{
    const unsigned to = from == CORNERS - 1 ? 0 : from + 1;
    return (struct edge){.a = triangle->y[from] - triangle->y[to],
                         .b = triangle->x[to] - triangle->x[from]};
}

bool primitive_touches(const struct primitive *triangle, struct box box)
{
    for (unsigned i = 0; i < CORNERS; i++) {
        const struct edge edge = edge_slopes(triangle, i);
        if (edge_value(triangle, i, (edge.a > 0 ? box.max_x : box.min_x) * SUBPIXELS,
                       (edge.b > 0 ? box.max_y : box.min_y) * SUBPIXELS) < 0) {
            return false;
        }
    }
    return true;
}

static void find_edge(struct edge *edge, const struct raster_target *target,
                      const struct primitive *triangle, unsigned from)
{
    *edge = edge_slopes(triangle, from);
    /* A sample exactly on an edge belongs to a top or left one. */
    const bool owns_ties = edge->a > 0 || (edge->a == 0 && edge->b > 0);
    for (unsigned sample = 0; sample < target->samples; sample++) {
        const struct sample_position at = raster_position(target, triangle->batch->draw, sample);
        const int64_t value = edge_value(triangle, from, target->box.min_x * SUBPIXELS + at.x,
                                         target->box.min_y * SUBPIXELS + at.y);
        /* Pixels are a whole number of subpixels apart, so the low bits never matter. */
        const int64_t coarse = (value - !owns_ties) >> SUBPIXEL_BITS;
        edge->c[sample] = (int32_t)CLAMP(coarse, -EDGE_LIMIT, EDGE_LIMIT);
    }
}

/* The lanes of the block at x, y that lie in the box. */
static uint32_t lanes_in_box(struct box box, int32_t x, int32_t y)
{
    static const uint32_t before_column[BLOCK_WIDTH + 1] = {0,          0x00000505, 0x00000f0f,
                                                            0x00005f5f, 0x0000ffff, 0x0505ffff,
                                                            0x0f0fffff, 0x5f5fffff, 0xffffffff};
    static const uint32_t before_row[BLOCK_HEIGHT + 1] = {0, 0x00330033, 0x00ff00ff, 0x33ff33ff,
                                                          0xffffffff};
    return before_column[MIN(box.max_x - x, BLOCK_WIDTH)] & ~before_column[MAX(box.min_x - x, 0)] &
           before_row[MIN(box.max_y - y, BLOCK_HEIGHT)] & ~before_row[MAX(box.min_y - y, 0)];
}

static uint32_t cover(const struct edge edges[CORNERS], const union lanes steps[CORNERS],
                      unsigned sample, int32_t x, int32_t y)
{
    int32_t origin[CORNERS];
    for (unsigned i = 0; i < CORNERS; i++) {
        origin[i] = edges[i].c[sample] + edges[i].a * x + edges[i].b * y;
    }
    uint32_t inside = 0;
    EACH_LANE (lane) {
        const int32_t signs = (origin[0] + steps[0].i[lane]) | (origin[1] + steps[1].i[lane]) |
                              (origin[2] + steps[2].i[lane]);
        inside |= lane_bit_if(lane, signs >= 0);
    }
    return inside;
}

static float depth_bias(const struct raster_target *target, const struct primitive *triangle,
                        struct plane_equation depth)
{
    const struct ppp_depth_bias *bias = &triangle->batch->draw->bias;
    float unit = 1 / DEPTH_UNORM16_ONE;
    if (!target->integer_bias) {
        const float *z = triangle->z;
        const float greatest = fmaxf(fmaxf(fabsf(z[0]), fabsf(z[1])), fabsf(z[2]));
        unit = ldexpf(FLT_EPSILON, ilogbf(clamp_float(greatest, FLT_MIN, FLT_MAX)));
    }
    const float sum = bias->constant * unit + bias->slope * fmaxf(fabsf(depth.a), fabsf(depth.b));
    if (bias->clamp == 0) {
        return sum;
    }
    return bias->clamp > 0 ? fminf(sum, bias->clamp) : fmaxf(sum, bias->clamp);
}

static void find_planes(struct raster *raster, const struct raster_target *target,
                        const struct primitive *triangle)
{
    const int32_t *x = triangle->x, *y = triangle->y;
    const double scale = SUBPIXELS / (double)primitive_area(triangle);
    raster->gradients = (struct gradients){
        .a = {(y[2] - y[0]) * scale, (y[0] - y[1]) * scale},
        .b = {(x[0] - x[2]) * scale, (x[1] - x[0]) * scale},
    };
    raster->x = (float)(target->box.min_x * SUBPIXELS - x[0]) / SUBPIXELS;
    raster->y = (float)(target->box.min_y * SUBPIXELS - y[0]) / SUBPIXELS;
    raster->depth =
        plane_through(&raster->gradients, triangle->z[0], triangle->z[1], triangle->z[2]);
    if (triangle->batch->draw->ppp.control & CONTROL_DEPTH_BIAS) {
        raster->depth.c += depth_bias(target, triangle, raster->depth);
    }
}

/* The lanes in which `value` stands to `stored` in one of the ways that `compare` lists. */
static uint32_t compare_lanes(enum comparison compare, const union lanes *value,
                              const union lanes *stored)
{
    uint32_t less = 0, greater = 0;
    EACH_LANE (lane) {
        less |= lane_bit_if(lane, value->f[lane] < stored->f[lane]);
        greater |= lane_bit_if(lane, value->f[lane] > stored->f[lane]);
    }
    return (compare & COMPARE_LESS ? less : 0) | (compare & COMPARE_GREATER ? greater : 0) |
           (compare & COMPARE_EQUAL ? ~(less | greater) : 0);
}

static uint32_t stencil_passes(const struct face *face, const union lanes *stencil)
{
    const int32_t mask = (int32_t)bits_get(STENCIL_READ_MASK, face->stencil);
    union lanes reference, stored;
    EACH_LANE (lane) {
        reference.f[lane] = (float)(face->stencil_reference & mask);
        stored.f[lane] = (float)(stencil->i[lane] & mask);
    }
    return compare_lanes(bits_get(STENCIL_COMPARE, face->stencil), &reference, &stored);
}

static void stencil_act(const struct face *face, uint64_t action_field, uint32_t lanes,
                        union lanes *stencil)
{
    /* Each action is ((value & keep) ^ flip) + step, held between two limits. */
    static const struct {
        int32_t keep, flip, step, least, greatest;
    } actions[] = {
        [STENCIL_KEEP] = {UINT8_MAX, 0, 0, 0, UINT8_MAX},
        [STENCIL_ZERO] = {0, 0, 0, 0, UINT8_MAX},
        [STENCIL_REPLACE] = {0, 0, 0, 0, UINT8_MAX},
        [STENCIL_INCREMENT] = {UINT8_MAX, 0, 1, 0, UINT8_MAX},
        [STENCIL_DECREMENT] = {UINT8_MAX, 0, -1, 0, UINT8_MAX},
        [STENCIL_INVERT] = {UINT8_MAX, UINT8_MAX, 0, 0, UINT8_MAX},
        [STENCIL_INCREMENT_WRAP] = {UINT8_MAX, 0, 1, 0, INT32_MAX},
        [STENCIL_DECREMENT_WRAP] = {UINT8_MAX, 0, -1, INT32_MIN, UINT8_MAX},
    };
    const enum stencil_action action = bits_get(action_field, face->stencil);
    if (action == STENCIL_KEEP || !lanes) {
        return;
    }
    const int32_t flip = action == STENCIL_REPLACE ? face->stencil_reference : actions[action].flip;
    const int32_t writable = (int32_t)bits_get(STENCIL_WRITE_MASK, face->stencil);
    union lanes result;
    EACH_LANE (lane) {
        const int32_t old = stencil->i[lane];
        const int32_t value = ((old & actions[action].keep) ^ flip) + actions[action].step;
        const int32_t held = CLAMP(value, actions[action].least, actions[action].greatest);
        result.i[lane] = (held & writable) | (old & ~writable);
    }
    lanes_merge(stencil, &result, lanes);
}

static uint32_t test_block(const struct raster_target *target, const struct primitive *triangle,
                           unsigned sample, unsigned block, union lanes *depth, uint32_t lanes)
{
    const struct draw *draw = triangle->batch->draw;
    const struct face *face = &draw->faces[triangle->side];
    struct depth_plane *plane = &target->planes[sample];
    if (draw->ppp.cull & CULL_DEPTH_CLAMP) {
        const float least = draw->min_depth, greatest = draw->max_depth;
        EACH_LANE (lane) {
            depth->f[lane] = clamp_float(depth->f[lane], least, greatest);
        }
    }
    if (target->unorm16_depth) {
        EACH_LANE (lane) {
            const float scaled = clamp_float(depth->f[lane], 0, 1) * DEPTH_UNORM16_ONE;
            depth->f[lane] = (float)(int32_t)(scaled + 0.5F) / DEPTH_UNORM16_ONE;
        }
    }
    uint32_t passed = lanes & compare_lanes(face->depth_compare, depth, &plane->depth[block]);
    if (face->stencil_on) {
        union lanes *stencil = &plane->stencil[block];
        const uint32_t allowed = lanes & stencil_passes(face, stencil);
        stencil_act(face, STENCIL_ON_FAIL, lanes & ~allowed, stencil);
        stencil_act(face, STENCIL_ON_DEPTH_FAIL, allowed & ~passed, stencil);
        passed &= allowed;
        stencil_act(face, STENCIL_ON_PASS, passed, stencil);
    }
    if (face->depth_write) {
        lanes_merge(&plane->depth[block], depth, passed);
    }
    return passed;
}

uint32_t raster_test(const struct raster_target *target, const struct primitive *triangle,
                     unsigned sample, unsigned block, const union lanes *depth, uint32_t lanes)
{
    union lanes copy = *depth;
    return test_block(target, triangle, sample, block, &copy, lanes);
}

static uint32_t test_early(const struct raster *raster, const struct raster_target *target,
                           const struct primitive *triangle, const struct raster_block *block,
                           unsigned sample, uint32_t lanes)
{
    const struct sample_position at = raster_position(target, triangle->batch->draw, sample);
    const float x = raster->x + (float)(block->x * SUBPIXELS + at.x) / SUBPIXELS;
    const float y = raster->y + (float)(block->y * SUBPIXELS + at.y) / SUBPIXELS;
    const struct plane_equation plane = raster->depth;
    union lanes depth;
    EACH_LANE (lane) {
        depth.f[lane] = plane_at(plane, x + (float)lane_x(lane), y + (float)lane_y(lane));
    }
    return test_block(target, triangle, sample, block->index, &depth, lanes);
}

static void rasterise(struct raster *raster, const struct raster_target *target,
                      const struct primitive *triangle)
{
    const struct draw *draw = triangle->batch->draw;
    const struct face *face = &draw->faces[triangle->side];
    const bool tests = !draw->late_tests && (face->depth_compare != COMPARE_ALWAYS ||
                                             face->depth_write || face->stencil_on);
    const struct box window = box_intersect(primitive_box(triangle), target->box);
    const struct box box = {window.min_x - target->box.min_x, window.min_y - target->box.min_y,
                            window.max_x - target->box.min_x, window.max_y - target->box.min_y};
    struct edge edges[CORNERS];
    union lanes steps[CORNERS];
    for (unsigned i = 0; i < CORNERS; i++) {
        find_edge(&edges[i], target, triangle, i);
        EACH_LANE (lane) {
            steps[i].i[lane] = edges[i].a * lane_x(lane) + edges[i].b * lane_y(lane);
        }
    }
    find_planes(raster, target, triangle);

    unsigned count = 0;
    raster->blocks_tried = 0;
    for (int32_t y = box.min_y & -BLOCK_HEIGHT; y < box.max_y; y += BLOCK_HEIGHT) {
        for (int32_t x = box.min_x & -BLOCK_WIDTH; x < box.max_x; x += BLOCK_WIDTH) {
            struct raster_block *block = &raster->blocks[count];
            *block =
                (struct raster_block){.index = morton_index(x, y) / SHADER_LANES, .x = x, .y = y};
            for (unsigned sample = 0; sample < target->samples; sample++) {
                uint32_t lanes = lanes_in_box(box, x, y) & cover(edges, steps, sample, x, y);
                if (lanes && tests) {
                    lanes = test_early(raster, target, triangle, block, sample, lanes);
                }
                block->samples[sample] = lanes;
                block->lanes |= lanes;
            }
            count += block->lanes != 0;
            raster->blocks_tried++;
        }
    }
    raster->block_count = count;
}

WITH_AVX2 static void rasterise_avx2(struct raster *raster, const struct raster_target *target,
                                     const struct primitive *triangle)
{
    rasterise(raster, target, triangle);
}

void raster_triangle(struct raster *raster, const struct raster_target *target,
                     const struct primitive *triangle)
{
    (target->use_avx2 ? rasterise_avx2 : rasterise)(raster, target, triangle);
}

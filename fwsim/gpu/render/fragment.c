/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the programs of a tile see: system values, tile memory, coverage and depth. */
#include "gpu/render/tile.h"

#include "gpu/isa/isa.h"
#include "gpu/render/block_store.h"

/* Tiles use the registers that compute has for a thread's and a workgroup's position. */
enum {
    SPECIAL_TILE_COLUMN = ISA_SPECIAL_GROUP,
    SPECIAL_TILE_ROW,
    SPECIAL_PIXEL_X = ISA_SPECIAL_THREAD,
    SPECIAL_PIXEL_Y,
};

/* The first bits of the operand of a coverage or depth instruction. */
enum {
    COVERAGE_LIVE = 0,
    COVERAGE_AFFECTED = 8,
};

static uint32_t lanes_with_any(const uint32_t masks[MAX_SAMPLES])
{
    return masks[0] | masks[1] | masks[2] | masks[3];
}

static uint32_t lanes_with_bit(const union lanes *values, unsigned bit)
{
    uint32_t lanes = 0;
    EACH_LANE (lane) {
        lanes |= lane_bit_if(lane, values->u[lane] >> bit & 1);
    }
    return lanes;
}

void fragments_start(struct tile *tile, const struct shader_launch *launch,
                     const struct shader_hooks *hooks)
{
    struct fragments *fragments = &tile->fragments;
    const unsigned count = MIN(tile->queue_length, GROUP_QUADS);
    const bool late = tile->draw && tile->draw->late_tests;
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        uint32_t lanes = 0;
        for (unsigned quad = 0; quad < count; quad++) {
            lanes |= (uint32_t)tile->queue[quad].samples[sample] << quad * QUAD_LANES;
        }
        fragments->covered[sample] = fragments->live[sample] = lanes;
        fragments->untested[sample] = late ? lanes : 0;
        fragments->to_test[sample] = fragments->has_depth[sample] = 0;
    }
    fragments->quad_count = count;
    fragments->in_test = fragments->knows_position = false;
    /* The end-of-tile program is a single thread. */
    const uint32_t threads = tile->stage == STAGE_STORE ? 1 : BIT(count * QUAD_LANES) - 1;
    task_start_group(&tile->task, launch, hooks, threads, ~lanes_with_any(fragments->live));
}

static uint32_t test_quad(struct tile *tile, unsigned index, unsigned sample, uint32_t lanes)
{
    const struct fragments *fragments = &tile->fragments;
    const struct quad *quad = &tile->queue[index];
    const struct sample_position at = raster_position(&tile->target, tile->draw, sample);
    const unsigned block = quad->pixel / SHADER_LANES, first = quad->pixel % SHADER_LANES;
    union lanes depth = {0};
    for (unsigned i = 0; i < QUAD_LANES; i++) {
        const unsigned lane = index * QUAD_LANES + i;
        const float x = quad->x + (float)(lane_x(i) * SUBPIXELS + at.x) / SUBPIXELS;
        const float y = quad->y + (float)(lane_y(i) * SUBPIXELS + at.y) / SUBPIXELS;
        depth.f[first + i] = fragments->has_depth[sample] & lane_bit(lane)
                                 ? fragments->depth[sample].f[lane]
                                 : plane_at(quad->triangle->depth, x, y);
    }
    const uint32_t passed = raster_test(&tile->target, quad->triangle->primitive, sample, block,
                                        &depth, lanes << first);
    tile_count_passed(tile, block, passed);
    return passed >> first;
}

/* Each sample is tested once, if it is still alive. */
void fragments_test(struct tile *tile, const uint32_t lanes[MAX_SAMPLES])
{
    struct fragments *fragments = &tile->fragments;
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        const uint32_t due = lanes[sample] & fragments->untested[sample] & fragments->live[sample];
        fragments->untested[sample] &= ~due;
        for (unsigned quad = 0; quad < fragments->quad_count; quad++) {
            const uint32_t tested = due >> quad * QUAD_LANES & QUAD_MASK;
            if (tested) {
                const uint32_t failed = tested & ~test_quad(tile, quad, sample, tested);
                fragments->live[sample] &= ~(failed << quad * QUAD_LANES);
            }
        }
    }
    tile->task.group.helpers = ~lanes_with_any(fragments->live);
}

static bool depth_test_fence(const struct shader_call *call, bool open)
{
    struct tile *tile = call->context;
    tile->fragments.in_test = open;
    if (!open) {
        fragments_test(tile, tile->fragments.to_test);
    }
    return true;
}

static bool apply_coverage(const struct shader_call *call, const union lanes *word)
{
    struct tile *tile = call->context;
    struct fragments *fragments = &tile->fragments;
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        const uint32_t affected = call->active & lanes_with_bit(word, COVERAGE_AFFECTED + sample);
        fragments->live[sample] &= ~affected | lanes_with_bit(word, COVERAGE_LIVE + sample);
        fragments->to_test[sample] |= fragments->in_test ? affected : 0;
    }
    call->group->helpers = ~lanes_with_any(fragments->live);
    return true;
}

static bool output_depth(const struct shader_call *call, enum shader_depth_output kind,
                         const union lanes exports[2])
{
    struct tile *tile = call->context;
    struct fragments *fragments = &tile->fragments;
    if (kind != SHADER_OUTPUT_DEPTH) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED, "stencil output is not supported");
    }
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        const uint32_t affected =
            call->active & lanes_with_bit(exports, COVERAGE_AFFECTED + sample);
        lanes_merge(&fragments->depth[sample], &exports[1], affected);
        fragments->has_depth[sample] |= affected;
    }
    return apply_coverage(call, &exports[0]);
}

static uint32_t special_of_lane(const struct tile *tile, unsigned number, unsigned lane)
{
    const struct quad *quad = &tile->queue[lane / QUAD_LANES];
    const uint32_t pixel = quad->pixel + lane % QUAD_LANES;
    if (number == SPECIAL_PIXEL_X) {
        return tile->target.box.min_x + morton_gather(pixel);
    }
    if (number == SPECIAL_PIXEL_Y) {
        return tile->target.box.min_y + morton_gather(pixel >> 1);
    }
    if (number == ISA_SPECIAL_FACING) {
        return quad->triangle && quad->triangle->primitive->side == SIDE_BACK;
    }
    uint32_t coverage = 0;
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        coverage |= (tile->fragments.covered[sample] >> lane & 1) << sample;
    }
    return coverage;
}

static bool read_special(const struct shader_call *call, unsigned number, union lanes *out)
{
    struct tile *tile = call->context;
    switch (number) {
    case SPECIAL_TILE_COLUMN:
        lanes_fill(out, tile->column);
        return true;
    case SPECIAL_TILE_ROW:
        lanes_fill(out, tile->row);
        return true;
    case ISA_SPECIAL_LAYER:
        lanes_fill(out, tile->layer);
        return true;
    case SPECIAL_PIXEL_X:
    case SPECIAL_PIXEL_Y:
    case ISA_SPECIAL_COVERAGE:
    case ISA_SPECIAL_FACING:
        tile->fragments.knows_position = true;
        EACH_BIT (lane, call->active) {
            out->u[lane] = special_of_lane(tile, number, lane);
        }
        return true;
    default:
        return task_refuse_special(call, number, "fragment and tile");
    }
}

static bool check_access(const struct shader_call *call, const struct shader_tile_access *access)
{
    const struct tile *tile = call->context;
    if (access->coordinates) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                        "access to another pixel of the tile is not supported");
    }
    return access->word < tile->word_count ||
           gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                    "tile word %u is beyond the %u bytes of a sample", access->word,
                    tile->pass->sample_bytes);
}

static uint32_t *quad_words(const struct tile *tile, unsigned sample, unsigned word, unsigned quad)
{
    const unsigned pixel = tile->queue[quad].pixel;
    return &tile_words(tile, sample, word)[pixel / SHADER_LANES].u[pixel % SHADER_LANES];
}

static void merge_quad(uint32_t *restrict out, const uint32_t *restrict value, uint32_t lanes)
{
    for (unsigned i = 0; i < QUAD_LANES; i++) {
        const uint32_t take = -(uint32_t)((lanes & lane_bit(i)) != 0);
        out[i] = (value[i] & take) | (out[i] & ~take);
    }
}

/* Each lane gets the first of its chosen samples, or sample 0. */
static bool load_tile(const struct shader_call *call, const struct shader_tile_access *access,
                      union lanes *out)
{
    const struct tile *tile = call->context;
    if (!check_access(call, access)) {
        return false;
    }
    lanes_fill(out, 0);
    uint32_t taken = 0;
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        const uint32_t chosen = access->samples ? lanes_with_bit(access->samples, sample)
                                                : tile->fragments.covered[sample];
        const uint32_t lanes = sample == 0 ? SHADER_ALL_LANES : chosen & ~taken;
        taken |= chosen;
        for (unsigned quad = 0; quad < tile->fragments.quad_count; quad++) {
            merge_quad(&out->u[quad * QUAD_LANES], quad_words(tile, sample, access->word, quad),
                       lanes >> quad * QUAD_LANES);
        }
    }
    return true;
}

static bool store_tile(const struct shader_call *call, const struct shader_tile_access *access,
                       const union lanes *value)
{
    struct tile *tile = call->context;
    if (!check_access(call, access)) {
        return false;
    }
    uint32_t chosen[MAX_SAMPLES] = {0};
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        chosen[sample] = call->active & (access->samples ? lanes_with_bit(access->samples, sample)
                                                         : SHADER_ALL_LANES);
    }
    if (tile->draw && tile->draw->late_tests) {
        fragments_test(tile, chosen);
    }
    if (tile->draw && !tile->draw->colour_output) {
        return true;
    }
    for (unsigned sample = 0; sample < tile->target.samples; sample++) {
        const uint32_t lanes = chosen[sample] & tile->fragments.live[sample];
        for (unsigned quad = 0; quad < tile->fragments.quad_count; quad++) {
            merge_quad(quad_words(tile, sample, access->word, quad), &value->u[quad * QUAD_LANES],
                       lanes >> quad * QUAD_LANES);
        }
    }
    return true;
}

static bool sample(const struct shader_call *call, const struct shader_sample *request,
                   const union lanes exports[8], union lanes *out)
{
    struct tile *tile = call->context;
    return texture_sample(&tile->textures, call, request, exports, out);
}

#define TILE_HOOKS \
    .special = read_special, .tile_load = load_tile, .tile_store = store_tile, .sample = sample

const struct shader_hooks background_hooks = {TILE_HOOKS};

const struct shader_hooks end_of_tile_hooks = {TILE_HOOKS, .block_store = block_store};

const struct shader_hooks fragment_hooks = {
    TILE_HOOKS,
    .iterate = varyings_iterate,
    .make_position = varyings_make_position,
    .read_coefficient = varyings_read,
    .undivided_lanes = varyings_undivided,
    .depth_test_fence = depth_test_fence,
    .coverage = apply_coverage,
    .depth_output = output_depth,
};

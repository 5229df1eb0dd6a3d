/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/tile.h"

/* What fixed-function work counts for, in instructions. */
enum {
    TILE_COST = 64,
    TRIANGLE_COST = 4,
};

#define POSITION_X_SIXTEENTHS BITS(3, 0)
#define POSITION_Y_SIXTEENTHS BITS(7, 4)

/* A tile that a partial render has stored still needs the last end-of-tile program. */
static bool has_work(const struct tile *tile)
{
    const struct bin *bin = tile_bin(tile);
    return bin->count > 0 ||
           (bin->started ? !tile->plan->partial : tile->pass->process_empty_tiles);
}

static bool start_tile(struct tile *tile)
{
    const struct scene *scene = tile->plan->scene;
    const struct gpu_render *pass = tile->pass;
    if (tile->number >= scene->tile_count) {
        return false;
    }
    tile->task.fuel--;
    if (!has_work(tile)) {
        tile->number += RENDER_TASKS;
        return true;
    }
    tile->task.fuel -= TILE_COST * pass->samples;
    tile->column = tile->number % scene->columns;
    tile->row = tile->number / scene->columns % scene->rows;
    tile->layer = tile->number / scene->columns / scene->rows;
    const int32_t x = (int32_t)(tile->column * pass->tile_width);
    const int32_t y = (int32_t)(tile->row * pass->tile_height);
    tile->target.box =
        (struct box){x, y, x + (int32_t)pass->tile_width, y + (int32_t)pass->tile_height};
    if (tile_bin(tile)->count > 0 || tile->plan->depth.used[GPU_WRITE] ||
        tile->plan->stencil.used[GPU_WRITE]) {
        zls_load(tile);
    }
    tile->next_primitive = tile->next_block = tile->block_stores = tile->raster.block_count = 0;
    tile->stage = STAGE_BACKGROUND;
    return true;
}

static void copy_first_block(struct tile *tile)
{
    for (unsigned plane = 0; plane < tile->pass->samples * tile->word_count; plane++) {
        union lanes *blocks = tile_words(tile, 0, plane);
        for (unsigned filled = 1; filled < tile->block_count; filled *= 2) {
            memcpy(blocks + filled, blocks, filled * sizeof(*blocks));
        }
    }
}

static void paint_background(struct tile *tile)
{
    const struct shader_launch *background =
        tile_bin(tile)->started ? &tile->plan->partial_background : &tile->plan->background;
    const unsigned block = tile->next_block++;
    /* A program that cannot tell blocks apart would give each what it gave the first. */
    const bool repeats =
        block == 1 && (!background->program ||
                       !(tile->fragments.knows_position || background->traits & SHADER_STORES));
    if (repeats) {
        copy_first_block(tile);
    }
    if (repeats || block == tile->block_count) {
        tile->stage = STAGE_PRIMITIVES;
        return;
    }
    for (unsigned plane = 0; plane < tile->pass->samples * tile->word_count; plane++) {
        lanes_fill(&tile_words(tile, 0, plane)[block], 0);
    }
    if (background->program) {
        for (unsigned quad = 0; quad < GROUP_QUADS; quad++) {
            tile->queue[quad] = (struct quad){.pixel = block * SHADER_LANES + quad * QUAD_LANES};
            memset(tile->queue[quad].samples, QUAD_MASK, tile->pass->samples);
        }
        tile->queue_length = GROUP_QUADS;
        fragments_start(tile, background, &background_hooks);
    }
}

static void change_draw(struct tile *tile, struct draw *draw)
{
    if (tile->passed_samples) {
        atomic_fetch_add(&tile->draw->passed_samples, tile->passed_samples);
        tile->passed_samples = 0;
    }
    tile->draw = draw;
    if (draw && draw->coefficient_count > tile->coefficient_room) {
        tile->coefficient_room = draw->coefficient_count;
        tile->coefficients = g_renew(struct coefficient_plane, tile->coefficients,
                                     QUEUE_TRIANGLES * tile->coefficient_room);
        for (unsigned i = 0; i < QUEUE_TRIANGLES; i++) {
            tile->triangles[i].coefficients = tile->coefficients + i * tile->coefficient_room;
        }
    }
}

static void start_triangle(struct tile *tile, const struct primitive *primitive)
{
    struct raster *raster = &tile->raster;
    raster_triangle(raster, &tile->target, primitive);
    tile->task.fuel -= TRIANGLE_COST + raster->blocks_tried;
    tile->next_block = 0;
    for (unsigned i = 0; i < raster->block_count && !tile->draw->late_tests; i++) {
        for (unsigned sample = 0; sample < tile->target.samples; sample++) {
            tile_count_passed(tile, raster->blocks[i].index, raster->blocks[i].samples[sample]);
        }
    }
    if (!tile->draw->shaded) {
        raster->block_count = 0;
    }
    if (raster->block_count > 0) {
        tile->newest_triangle = (tile->newest_triangle + 1) % QUEUE_TRIANGLES;
        struct queued_triangle *triangle = &tile->triangles[tile->newest_triangle];
        triangle->primitive = primitive;
        triangle->depth = raster->depth;
        varyings_prepare(triangle, &raster->gradients);
    }
}

static void queue_block(struct tile *tile, const struct raster_block *block)
{
    const struct queued_triangle *triangle = &tile->triangles[tile->newest_triangle];
    const float x = tile->raster.x + (float)block->x, y = tile->raster.y + (float)block->y;
    const uint32_t pairs = block->lanes | block->lanes >> 2;
    struct quad *quad = &tile->queue[tile->queue_length];
    EACH_BIT (lane, (pairs | pairs >> 1) & FIRST_LANES_OF_QUADS) {
        quad->triangle = triangle;
        quad->x = x + (float)lane_x(lane);
        quad->y = y + (float)lane_y(lane);
        quad->pixel = block->index * SHADER_LANES + lane;
        for (unsigned sample = 0; sample < MAX_SAMPLES; sample++) {
            quad->samples[sample] = block->samples[sample] >> lane & QUAD_MASK;
        }
        quad++;
    }
    tile->queue_length = quad - tile->queue;
    tile->queued_lanes[block->index] |= block->lanes;
}

/*
 * A tile's primitives lie all over the scene, so each would miss the cache twice. Unless this is
 * inlined early, GCC sees no effect in it and drops the call.
 */
__attribute__((always_inline)) static inline void prefetch_primitives(const struct bin *bin,
                                                                      uint32_t next)
{
    enum {
        DISTANCE = 3
    };
    if (next + 2 * DISTANCE < bin->count) {
        const struct primitive *far = bin->primitives[next + 2 * DISTANCE];
        const struct primitive *near = bin->primitives[next + DISTANCE];
        __builtin_prefetch(far);
        __builtin_prefetch(&far->side);
        for (unsigned i = 0; i < CORNERS; i++) {
            __builtin_prefetch(batch_vertex(near->batch, near->corner[i]) + POSITION_W);
        }
        __builtin_prefetch(batch_vertex(near->batch, near->corner[CORNERS - 1] + 1) - 1);
    }
}

/* Fills the queue until a group is due. False if it stopped only for want of fuel. */
static bool gather_quads(struct tile *tile)
{
    const struct bin *bin = tile_bin(tile);
    while (tile->queue_length < GROUP_QUADS) {
        if (tile->next_block < tile->raster.block_count) {
            const struct raster_block *block = &tile->raster.blocks[tile->next_block];
            /* Fragments of one pixel must run one after the other. */
            if (tile->queued_lanes[block->index] & block->lanes) {
                break;
            }
            queue_block(tile, block);
            tile->next_block++;
            continue;
        }
        if (tile->next_primitive == bin->count) {
            break;
        }
        const struct primitive *primitive = bin->primitives[tile->next_primitive];
        if (primitive->batch->draw != tile->draw) {
            if (tile->queue_length > 0) {
                break;
            }
            change_draw(tile, primitive->batch->draw);
        }
        if (tile->task.fuel <= 0) {
            return false;
        }
        prefetch_primitives(bin, tile->next_primitive);
        start_triangle(tile, primitive);
        tile->next_primitive++;
    }
    return true;
}

static void draw_primitives(struct tile *tile)
{
    if (!gather_quads(tile)) {
        return;
    }
    if (tile->queue_length > 0) {
        fragments_start(tile, &tile->draw->fragment, &fragment_hooks);
        return;
    }
    change_draw(tile, NULL);
    tile->stage = STAGE_STORE;
    tile->queue[0] = (struct quad){0};
    memset(tile->queue[0].samples, 1, tile->pass->samples);
    tile->queue_length = 1;
    fragments_start(tile, &tile->plan->end_of_tile, &end_of_tile_hooks);
}

static void finish_tile(struct tile *tile)
{
    zls_store(tile);
    for (unsigned block = 0; block < tile->block_count && tile_bin(tile)->count > 0; block++) {
        tile->covered_pixels += __builtin_popcount(tile->covered_lanes[block]);
        tile->covered_lanes[block] = 0;
    }
    if (tile->plan->partial) {
        tile_bin(tile)->started = true;
    }
    tile->number += RENDER_TASKS;
    tile->stage = STAGE_LOAD;
}

static bool advance(struct task *task)
{
    struct tile *tile = (struct tile *)task;
    switch (tile->stage) {
    case STAGE_LOAD:
        return start_tile(tile);
    case STAGE_BACKGROUND:
        paint_background(tile);
        break;
    case STAGE_PRIMITIVES:
        draw_primitives(tile);
        break;
    case STAGE_STORE:
        finish_tile(tile);
        break;
    }
    return true;
}

static void group_stopped(struct task *task)
{
    struct tile *tile = (struct tile *)task;
    const unsigned done = tile->fragments.quad_count;
    if (tile->draw && tile->draw->late_tests) {
        fragments_test(tile, tile->fragments.live);
    }
    /* What stays in the queue is the end of one block. */
    for (unsigned i = 0; i < done; i++) {
        tile->queued_lanes[tile->queue[i].pixel / SHADER_LANES] = 0;
    }
    tile->queue_length -= done;
    for (unsigned i = 0; i < tile->queue_length; i++) {
        const struct quad *quad = &tile->queue[done + i];
        const uint32_t lanes =
            quad->samples[0] | quad->samples[1] | quad->samples[2] | quad->samples[3];
        tile->queued_lanes[quad->pixel / SHADER_LANES] |= lanes << quad->pixel % SHADER_LANES;
        tile->queue[i] = *quad;
    }
}

const struct task_kind tile_kind = {advance, group_stopped};

struct tile *tile_new(struct gpu_job *job, const struct tile_plan *plan, uint32_t first)
{
    const struct gpu_render *pass = plan->scene->pass;
    const size_t alignment = _Alignof(union lanes);
    struct tile *tile = g_aligned_alloc0(1, sizeof(*tile), alignment);
    task_init(&tile->task, job);
    tile->plan = plan;
    tile->pass = pass;
    tile->number = first;
    tile->block_count = pass->tile_width * pass->tile_height / SHADER_LANES;
    tile->word_count = pass->sample_bytes / sizeof(uint32_t);
    tile->colour = g_aligned_alloc(MAX(pass->samples * tile->word_count, 1),
                                   tile->block_count * sizeof(union lanes), alignment);
    tile->textures = (struct texture_unit){.use_avx2 = job->gpu->use_avx2, .has_quads = true};
    tile->target = (struct raster_target){
        .samples = pass->samples,
        .unorm16_depth = bits_get(ZLS_DEPTH_FORMAT, pass->zls_control) == ZLS_DEPTH_UNORM16,
        .integer_bias = pass->integer_depth_bias,
        .use_avx2 = job->gpu->use_avx2,
        .planes = g_aligned_alloc(pass->samples, sizeof(struct depth_plane), alignment),
    };
    for (unsigned sample = 0; sample < pass->samples; sample++) {
        const uint32_t byte = pass->sample_positions >> 8 * sample;
        tile->target.positions[sample] = (struct sample_position){
            (int32_t)bits_get(POSITION_X_SIXTEENTHS, byte) * (SUBPIXELS / 16),
            (int32_t)bits_get(POSITION_Y_SIXTEENTHS, byte) * (SUBPIXELS / 16),
        };
    }
    return tile;
}

void tile_free(struct tile *tile)
{
    task_clear(&tile->task);
    g_free(tile->coefficients);
    g_aligned_free(tile->target.planes);
    g_aligned_free(tile->colour);
    g_aligned_free(tile);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A render job: geometry into a scene, then its tiles; several times over if the heap fills. */
#include "gpu/render/render.h"

#include "gpu/render/geometry.h"
#include "gpu/render/tile.h"

#include <inttypes.h>

enum {
    MAX_TILES = 1 << 22
};

enum phase {
    PHASE_START,
    PHASE_GEOMETRY,
    PHASE_PARTIAL_TILES,
    PHASE_GEOMETRY_DONE,
    PHASE_LAST_TILES,
};

struct render_job {
    struct gpu_job job;
    struct gpu_render pass;
    enum phase phase;
    bool has_heap, has_flushed, must_overflow;
    uint64_t heap_size;
    struct scene scene;
    struct geometry *geometry;
    uint64_t covered_pixels; /* in finished partial renders */

    /* The current run over the tiles. */
    struct tile_plan plan;
    struct task *tiles[RENDER_TASKS];
    unsigned task_count;
    bool stores; /* one of its programs writes memory */
};

static const char *check_pass(const struct gpu_render *pass)
{
    const uint32_t half = TILE_MAX_SIDE / 2;
    if (pass->width - 1 >= IMAGE_MAX_SIDE || pass->height - 1 >= IMAGE_MAX_SIDE) {
        return "width and height must be 1 to 16384";
    }
    if (pass->layers - 1 >= IMAGE_MAX_LAYERS) {
        return "there must be 1 to 2048 layers";
    }
    if (pass->samples != 1 && pass->samples != 2 && pass->samples != MAX_SAMPLES) {
        return "there must be 1, 2 or 4 samples";
    }
    if ((pass->tile_width != TILE_MAX_SIDE && pass->tile_width != half) ||
        (pass->tile_height != pass->tile_width && pass->tile_height != half)) {
        return "tiles must be 32x32, 32x16 or 16x16";
    }
    if (pass->sample_bytes > MAX_SAMPLE_BYTES) {
        return "a sample has at most 128 bytes";
    }
    if ((uint64_t)((pass->width - 1) / pass->tile_width + 1) *
            ((pass->height - 1) / pass->tile_height + 1) * pass->layers >
        MAX_TILES) {
        return "a pass has at most 2^22 tiles";
    }
    return NULL;
}

static bool accept_pass(struct render_job *self, const char *problem)
{
    const struct gpu_render *pass = &self->pass;
    return !problem ||
           gpu_fail(&self->job.failure, GPU_JOB_UNSUPPORTED,
                    "pass with its stream at 0x%" PRIx64 " (%ux%ux%u, %u samples of %u bytes, "
                    "%ux%u tiles): %s",
                    pass->vdm_stream, pass->width, pass->height, pass->layers, pass->samples,
                    pass->sample_bytes, pass->tile_width, pass->tile_height, problem);
}

static void start_geometry(struct render_job *self)
{
    if (accept_pass(self, check_pass(&self->pass))) {
        scene_init(&self->scene, &self->pass);
        self->geometry = geometry_new(&self->job, &self->scene);
        self->phase = PHASE_GEOMETRY;
    }
}

static void step_geometry(struct render_job *self)
{
    self->scene.heap_size = self->has_heap ? self->heap_size : UINT64_MAX;
    const enum geometry_status status = geometry_step(self->geometry);
    if (status == GEOMETRY_HEAP_FULL) {
        self->job.pause = GPU_JOB_HEAP_FULL;
    } else if (status == GEOMETRY_DONE) {
        self->phase = PHASE_GEOMETRY_DONE;
    }
}

static bool launch(struct render_job *self, uint32_t offset, struct shader_launch *program)
{
    const uint64_t address = self->pass.usc_base + (offset & ~PROGRAM_FLAG_BITS);
    const bool launched = shader_launch_run(&self->job, address, program);
    self->stores |= program->traits & SHADER_STORES;
    return launched;
}

static bool start_tiles(struct render_job *self)
{
    const struct gpu_render *pass = &self->pass;
    struct tile_plan *plan = &self->plan;
    *plan = (struct tile_plan){
        .scene = &self->scene,
        .partial = self->phase == PHASE_PARTIAL_TILES,
        .resumed = self->has_flushed,
    };
    self->stores = false;
    if (!accept_pass(self, zls_plan(plan, pass)) ||
        (pass->background && !launch(self, pass->background, &plan->background)) ||
        (plan->resumed && pass->partial_background &&
         !launch(self, pass->partial_background, &plan->partial_background)) ||
        !launch(self, plan->partial ? pass->partial_end_of_tile : pass->end_of_tile,
                &plan->end_of_tile)) {
        return false;
    }
    for (guint i = 0; i < self->scene.draws->len; i++) {
        const struct draw *draw = self->scene.draws->pdata[i];
        self->stores |= draw->fragment.traits & SHADER_STORES;
    }
    self->task_count = MIN(self->scene.tile_count, RENDER_TASKS);
    for (unsigned i = 0; i < self->task_count; i++) {
        self->tiles[i] = &tile_new(&self->job, plan, i)->task;
    }
    return true;
}

static void clear_tiles(struct render_job *self)
{
    self->covered_pixels = gpu_render_counts(&self->job).covered_pixels;
    for (; self->task_count > 0; self->task_count--) {
        tile_free((struct tile *)self->tiles[self->task_count - 1]);
    }
    shader_launch_clear(&self->plan.background);
    shader_launch_clear(&self->plan.partial_background);
    shader_launch_clear(&self->plan.end_of_tile);
    self->plan = (struct tile_plan){0};
}

static bool report_occlusion(struct render_job *self, struct draw *draw)
{
    const enum occlusion_mode mode = bits_get(CONTROL_OCCLUSION, draw->ppp.control);
    const uint64_t address = self->pass.occlusion_results +
                             bits_get(OCCLUSION_INDEX, draw->ppp.occlusion) * sizeof(uint64_t);
    uint64_t result;
    const uint64_t passed = atomic_exchange(&draw->passed_samples, 0);
    if (passed == 0) {
        return true;
    }
    if (!render_load(&self->job, "occlusion result", address, &result, sizeof(result))) {
        return false;
    }
    result = mode == OCCLUSION_BOOLEAN ? 1 : result + passed;
    return gpu_port_store(&self->job.gpu->ports[0], address, &result, sizeof(result)) ||
           gpu_fail(&self->job.failure, GPU_JOB_FAULT,
                    "occlusion result at 0x%" PRIx64 " is not mapped for writing", address);
}

/* True once all tiles are done. */
static bool step_tiles(struct render_job *self)
{
    if ((self->task_count == 0 && !start_tiles(self)) ||
        !tasks_run(&tile_kind, self->tiles, self->task_count, self->stores)) {
        return false;
    }
    for (guint i = 0; i < self->scene.draws->len; i++) {
        if (!report_occlusion(self, self->scene.draws->pdata[i])) {
            return false;
        }
    }
    return true;
}

static bool step(struct gpu_job *job)
{
    struct render_job *self = (struct render_job *)job;
    if (self->phase == PHASE_LAST_TILES) {
        return step_tiles(self);
    }
    if (self->phase == PHASE_PARTIAL_TILES) {
        if (step_tiles(self)) {
            clear_tiles(self);
            scene_empty(&self->scene,
                        self->geometry ? geometry_waiting_draw(self->geometry) : NULL);
            self->has_flushed = true;
            self->phase = self->geometry ? PHASE_GEOMETRY : PHASE_GEOMETRY_DONE;
        }
        return false;
    }
    if (self->phase == PHASE_START) {
        start_geometry(self);
    }
    if (self->phase == PHASE_GEOMETRY) {
        step_geometry(self);
    }
    if (self->phase == PHASE_GEOMETRY_DONE) {
        g_clear_pointer(&self->geometry, geometry_free);
        if (self->must_overflow && !self->has_flushed && gpu_render_can_flush(job)) {
            job->pause = GPU_JOB_HEAP_FULL;
            return false;
        }
        job->pause = self->has_heap ? GPU_JOB_TILED : GPU_JOB_RUNNING;
        self->phase = PHASE_LAST_TILES;
    }
    return false;
}

static void clear(struct gpu_job *job)
{
    struct render_job *self = (struct render_job *)job;
    clear_tiles(self);
    g_clear_pointer(&self->geometry, geometry_free);
    if (self->scene.bins) {
        scene_clear(&self->scene);
    }
}

struct gpu_job *gpu_job_new_render(struct gpu *gpu, const struct gpu_job_options *options,
                                   const struct gpu_render *render)
{
    static const struct gpu_job_kind kind = {.step = step, .clear = clear};
    struct render_job *self = gpu_job_new(gpu, options, &kind, sizeof(*self));
    self->pass = *render;
    return &self->job;
}

void gpu_render_set_heap(struct gpu_job *job, uint64_t bytes)
{
    struct render_job *self = (struct render_job *)job;
    self->has_heap = true;
    self->heap_size = bytes;
}

uint64_t gpu_render_heap_demand(const struct gpu_job *job)
{
    return ((const struct render_job *)job)->scene.heap_demand;
}

bool gpu_render_can_flush(const struct gpu_job *job)
{
    const struct render_job *self = (const struct render_job *)job;
    return (self->pass.depth_base || !self->scene.writes_depth) &&
           (self->pass.stencil_base || !self->scene.writes_stencil);
}

static void leave_full_heap(struct gpu_job *job, enum phase phase)
{
    g_return_if_fail(job->pause == GPU_JOB_HEAP_FULL);
    ((struct render_job *)job)->phase = phase;
}

void gpu_render_flush(struct gpu_job *job)
{
    leave_full_heap(job, PHASE_PARTIAL_TILES);
}

void gpu_render_force_overflow(struct gpu_job *job)
{
    ((struct render_job *)job)->must_overflow = true;
}

void gpu_render_truncate(struct gpu_job *job)
{
    leave_full_heap(job, PHASE_GEOMETRY_DONE);
}

struct gpu_render_counts gpu_render_counts(const struct gpu_job *job)
{
    const struct render_job *self = (const struct render_job *)job;
    struct gpu_render_counts counts = {
        .draws = self->scene.draw_count,
        .covered_pixels = self->covered_pixels,
        .triangles = self->scene.triangles,
    };
    for (unsigned i = 0; i < self->task_count; i++) {
        counts.covered_pixels += ((const struct tile *)self->tiles[i])->covered_pixels;
    }
    return counts;
}

void gpu_render_visit_images(const struct gpu_job *job, gpu_image_fn *visit, void *context)
{
    const struct render_job *self = (const struct render_job *)job;
    for (unsigned index = 0; index < MAX_STORED_IMAGES; index++) {
        for (unsigned i = 0; i < self->task_count; i++) {
            const struct tile *tile = (const struct tile *)self->tiles[i];
            if (tile->stored_mask & BIT(index)) {
                visit(context, &tile->stored[index]);
                break;
            }
        }
    }
}

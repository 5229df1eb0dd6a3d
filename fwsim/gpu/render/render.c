/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A render job: all geometry into a scene, then all tiles. */
#include "gpu/render/render.h"

#include "gpu/render/geometry.h"
#include "gpu/render/tile.h"

#include <inttypes.h>

enum {
    MAX_LAYERS = 2048,
    MAX_TILES = 1 << 22,
    /* The low bits of a program's offset are flags. */
    PROGRAM_FLAG_BITS = 7,
};

struct render_job {
    struct gpu_job job;
    struct gpu_render pass;
    struct scene scene;
    struct geometry *geometry; /* NULL once it is done */
    struct tile_plan plan;
    struct task *tiles[RENDER_TASKS];
    unsigned task_count;
    bool stores; /* a program of the tiles writes memory */
};

static const char *check_pass(const struct gpu_render *pass)
{
    const uint32_t half = TILE_MAX_SIDE / 2;
    if (pass->width - 1 >= IMAGE_MAX_SIDE || pass->height - 1 >= IMAGE_MAX_SIDE) {
        return "width and height must be 1 to 16384";
    }
    if (pass->layers - 1 >= MAX_LAYERS) {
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

static bool start_geometry(struct render_job *self)
{
    const struct gpu_render *pass = &self->pass;
    const char *problem = check_pass(pass);
    if (!problem) {
        problem = zls_plan(&self->plan, pass);
    }
    if (problem) {
        return gpu_fail(&self->job.failure, GPU_JOB_UNSUPPORTED,
                        "pass with its stream at 0x%" PRIx64 " (%ux%ux%u, %u samples of %u bytes, "
                        "%ux%u tiles): %s",
                        pass->vdm_stream, pass->width, pass->height, pass->layers, pass->samples,
                        pass->sample_bytes, pass->tile_width, pass->tile_height, problem);
    }
    scene_init(&self->scene, pass);
    self->geometry = geometry_new(&self->job, &self->scene);
    return true;
}

static bool launch(struct render_job *self, uint32_t offset, struct shader_launch *program)
{
    const uint64_t address = self->pass.usc_base + (offset & ~PROGRAM_FLAG_BITS);
    const bool launched = shader_launch_run(&self->job, address, program);
    self->stores |= program->traits & SHADER_STORES;
    return launched;
}

static void start_tiles(struct render_job *self)
{
    const struct gpu_render *pass = &self->pass;
    self->plan.scene = &self->scene;
    if ((pass->background && !launch(self, pass->background, &self->plan.background)) ||
        !launch(self, pass->end_of_tile, &self->plan.end_of_tile)) {
        return;
    }
    for (guint i = 0; i < self->scene.draws->len; i++) {
        const struct draw *draw = self->scene.draws->pdata[i];
        self->stores |= draw->fragment.traits & SHADER_STORES;
    }
    self->task_count = MIN(self->scene.tile_count, RENDER_TASKS);
    for (unsigned i = 0; i < self->task_count; i++) {
        self->tiles[i] = &tile_new(&self->job, &self->plan, i)->task;
    }
}

static bool report_occlusion(struct render_job *self, const struct draw *draw)
{
    const enum occlusion_mode mode = bits_get(CONTROL_OCCLUSION, draw->ppp.control);
    const uint64_t address = self->pass.occlusion_results +
                             bits_get(OCCLUSION_INDEX, draw->ppp.occlusion) * sizeof(uint64_t);
    uint64_t result;
    if (draw->passed_samples == 0) {
        return true;
    }
    if (!render_load(&self->job, "occlusion result", address, &result, sizeof(result))) {
        return false;
    }
    result = mode == OCCLUSION_BOOLEAN ? 1 : result + draw->passed_samples;
    return gpu_port_store(&self->job.gpu->ports[0], address, &result, sizeof(result)) ||
           gpu_fail(&self->job.failure, GPU_JOB_FAULT,
                    "occlusion result at 0x%" PRIx64 " is not mapped for writing", address);
}

static bool step(struct gpu_job *job)
{
    struct render_job *self = (struct render_job *)job;
    if (!self->scene.bins && !start_geometry(self)) {
        return false;
    }
    if (self->geometry) {
        if (geometry_step(self->geometry) && !gpu_failed(&job->failure)) {
            g_clear_pointer(&self->geometry, geometry_free);
            start_tiles(self);
        }
        return false;
    }
    if (!tasks_run(&tile_kind, self->tiles, self->task_count, self->stores)) {
        return false;
    }
    for (guint i = 0; i < self->scene.draws->len; i++) {
        if (!report_occlusion(self, self->scene.draws->pdata[i])) {
            return false;
        }
    }
    return true;
}

static void clear(struct gpu_job *job)
{
    struct render_job *self = (struct render_job *)job;
    for (unsigned i = 0; i < self->task_count; i++) {
        tile_free((struct tile *)self->tiles[i]);
    }
    shader_launch_clear(&self->plan.background);
    shader_launch_clear(&self->plan.end_of_tile);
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

struct gpu_render_counts gpu_render_counts(const struct gpu_job *job)
{
    const struct render_job *self = (const struct render_job *)job;
    struct gpu_render_counts counts = {
        .draws = self->scene.draws ? self->scene.draws->len : 0,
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

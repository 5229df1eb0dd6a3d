/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job whose results come from the executor. */
#include "jobs/job-state.h"

#include <inttypes.h>

#include "gpu/image/descriptor.h"
#include "jobs/pass.h"

/* A quarter of the M4's peak rate; the simulator's choice. */
#define INSTRUCTIONS_PER_NS 16

static void announce_input(void *job, uint64_t address, size_t size, const uint8_t *bytes)
{
    job_announce_input(job, address, size, trace_hash(bytes, size));
}

static void announce_output(void *job, uint64_t address, size_t size, const uint8_t *bytes)
{
    job_announce_output(job, address, size, bytes);
}

static void announce_dropped(void *job, uint64_t address, G_GNUC_UNUSED size_t size,
                             G_GNUC_UNUSED const uint8_t *bytes)
{
    job_announce_dropped(job, address);
}

static void keep_image(void *images, const struct image *image)
{
    uint8_t descriptor[IMAGE_DESCRIPTOR_SIZE];
    image_encode(DESCRIPTOR_PBE, image, descriptor);
    g_byte_array_append(images, descriptor, sizeof(descriptor));
}

static void report_soft_fault(const struct job *job, enum gpu_access access)
{
    uint64_t page;
    if (gpu_job_first_refused_page(job->execution, access, &page)) {
        job_report_soft_fault(job, page, access == GPU_WRITE ? MMU_WRITE : MMU_READ);
    }
}

static void end(struct job *job, enum gpu_job_state state)
{
    /* Before any report, at which a recorder would take the outputs for the host's writes. */
    if (core_is_observed(job->core)) {
        gpu_job_visit_footprint(job->execution, GPU_USE_INPUT, announce_input, job);
        gpu_job_visit_footprint(job->execution, GPU_USE_DROPPED, announce_dropped, job);
        gpu_job_visit_footprint(job->execution, GPU_USE_OUTPUT, announce_output, job);
    }
    job_settle_accesses(job);
    if (state == GPU_JOB_UNSUPPORTED) {
        core_report(job->core, RULE_EXECUTOR_UNSUPPORTED, place_of_job(job->live.number, 0),
                    "job %" PRIu64 " cannot be executed: %s", job->live.number,
                    gpu_job_error(job->execution));
        job->source = JOB_RETIRED;
    } else if (state != GPU_JOB_DONE) {
        job->outcome = state == GPU_JOB_HUNG ? JOB_HUNG : JOB_FAULTED;
        job_report_outcome(job, gpu_job_error(job->execution));
    } else if (job_is_render(job)) {
        job->images = g_byte_array_new();
        gpu_render_visit_images(job->execution, keep_image, job->images);
    }
    if (state == GPU_JOB_DONE) {
        report_soft_fault(job, GPU_READ);
        report_soft_fault(job, GPU_WRITE);
    }
    g_clear_pointer(&job->execution, gpu_job_free);
    job->ended = true;
}

static void step(struct job *job)
{
    /* Pixels land at their stage's end, so that a Work which should have waited misses them. */
    const bool begins_shading = job_is_render(job) && !job_is_tiling(job) && !job->shading;
    const enum gpu_job_state state =
        begins_shading ? GPU_JOB_RUNNING : gpu_job_step(job->execution);

    job->shading |= begins_shading;
    job->duration_ns =
        job_base_ns(job) + gpu_job_instructions(job->execution) / INSTRUCTIONS_PER_NS;
    if (state == GPU_JOB_HEAP_FULL || state == GPU_JOB_TILED) {
        job->pause = state == GPU_JOB_TILED ? JOB_STATE_TILED : JOB_STATE_HEAP_FULL;
        job->tiler.heap_bytes = gpu_render_heap_demand(job->execution);
        job->tiler.memoryless = !gpu_render_can_flush(job->execution);
    } else if (state != GPU_JOB_RUNNING) {
        end(job, state);
    }
    job_settle_accesses(job);
}

static void change_heap(struct job *job)
{
    if (job->execution) {
        gpu_render_set_heap(job->execution, job->heap_bytes);
    }
}

static void render_partially(struct job *job)
{
    gpu_render_flush(job->execution);
}

static void truncate_geometry(struct job *job)
{
    gpu_render_truncate(job->execution);
}

void execution_start(struct job *job, struct gpu *gpu)
{
    static const struct job_origin origin = {step, change_heap, render_partially,
                                             truncate_geometry};
    const struct job_command *command = &job->live.parameters.command;
    const struct gpu_job_options options = {
        .memory = job_engine_memory(job),
        .hard_faults = job->live.hard_faults,
        .track_footprint = core_is_observed(job->core),
    };

    job->origin = &origin;
    job->source = JOB_EXECUTED;
    if (job_is_render(job)) {
        const struct gpu_render pass = job_describe_pass(job->core->chip, &job->live.parameters);
        job->execution = gpu_job_new_render(gpu, &options, &pass);
        if (job->live.meddling.overflows) {
            gpu_render_force_overflow(job->execution);
        }
    } else {
        const struct gpu_compute compute = {command->stream, command->sampler_heap,
                                            (uint32_t)command->sampler_count};
        job->execution = gpu_job_new_compute(gpu, &options, &compute);
    }
}

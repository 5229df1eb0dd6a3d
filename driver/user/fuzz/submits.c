/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Submits. Whichever the driver accepts runs a sound job, so that the GPU never faults. */
#include "fuzz/fuzz.h"

#include "agx_uapi.h"

#include <string.h>

#define USUAL_COMMANDS 3
#define MAX_SYNCS_EACH_WAY 3
#define MAX_ATTACHMENTS 3
#define MAX_SAMPLERS 4
#define MAX_PAYLOAD 512
#define PAYLOAD_STEP 8

#define MAX_SIDE 700
#define IMPOSSIBLE_SIDE 16385
#define IMPOSSIBLE_LAYERS 2049
#define UNBOUND_PROGRAM 0xf0000000U

struct builder {
    struct worker *worker;
    const struct workload *workload;
    struct submit submit;
    uint16_t renders;
    uint16_t computes;
};

static uint16_t choose_barrier(struct worker *worker, uint16_t earlier)
{
    return one_in(worker, 2) ? DRM_ASAHI_BARRIER_NONE : below(worker, earlier + 1);
}

/* A payload of another size is cut between fields, or goes on with zeros or with junk. */
static void append(struct builder *builder, struct drm_asahi_cmd_header valid, const void *payload)
{
    struct worker *worker = builder->worker;
    uint8_t bytes[MAX_PAYLOAD] = {0};
    struct drm_asahi_cmd_header header = {
        .cmd_type = vary(worker, valid.cmd_type),
        .size = valid.size,
        .vdm_barrier = vary(worker, valid.vdm_barrier),
        .cdm_barrier = vary(worker, valid.cdm_barrier),
    };
    if (mutates(worker)) {
        header.size = below(worker, 2 * valid.size / PAYLOAD_STEP + 1) * PAYLOAD_STEP;
        bytes[valid.size] = below(worker, 2);
    }
    memcpy(bytes, payload, valid.size);
    submit_append(&builder->submit, header, bytes);
}

static void append_job(struct builder *builder, enum drm_asahi_cmd_type type, const void *payload,
                       size_t size)
{
    struct drm_asahi_cmd_header header = command_header(type, size);
    header.vdm_barrier = choose_barrier(builder->worker, builder->renders);
    header.cdm_barrier = choose_barrier(builder->worker, builder->computes);
    append(builder, header, payload);
}

static void append_attachments(struct builder *builder)
{
    struct worker *worker = builder->worker;
    const struct span *scratch = &builder->workload->scratch;
    struct drm_asahi_attachment attachments[MAX_ATTACHMENTS];
    const uint32_t count = below(worker, MAX_ATTACHMENTS + 1);
    for (uint32_t i = 0; i < count; i++) {
        attachments[i] = (struct drm_asahi_attachment){.pointer = vary(worker, scratch->address),
                                                       .size = vary(worker, scratch->size),
                                                       .pad = vary(worker, 0),
                                                       .flags = vary(worker, 0)};
    }
    const enum drm_asahi_cmd_type type = DRM_ASAHI_SET_VERTEX_ATTACHMENTS + below(worker, 3);
    append(builder, command_header(type, count * sizeof(attachments[0])), attachments);
}

static struct drm_asahi_timestamp vary_timestamp(struct worker *worker)
{
    const uint32_t handle = one_in(worker, 4) ? pool_pick(worker, &worker->session->timestamps) : 0;
    const uint32_t offset = below(worker, GPU_PAGE / sizeof(uint64_t)) * sizeof(uint64_t);
    return (struct drm_asahi_timestamp){vary(worker, handle), vary(worker, handle ? offset : 0)};
}

static struct drm_asahi_timestamps vary_timestamps(struct worker *worker)
{
    return (struct drm_asahi_timestamps){vary_timestamp(worker), vary_timestamp(worker)};
}

static struct drm_asahi_helper_program vary_helper(struct worker *worker)
{
    return (struct drm_asahi_helper_program){vary(worker, 0), vary(worker, 0), vary(worker, 0)};
}

static void append_compute(struct builder *builder)
{
    struct worker *worker = builder->worker;
    const struct workload *workload = builder->workload;
    const struct drm_asahi_cmd_compute *valid = &workload->job.command;
    const uint32_t samplers = below(worker, MAX_SAMPLERS);
    const struct drm_asahi_cmd_compute command = {
        .flags = vary(worker, 0),
        .sampler_count = vary(worker, samplers),
        .cdm_ctrl_stream_base = vary_gpu_address(worker, valid->cdm_ctrl_stream_base),
        .cdm_ctrl_stream_end = vary_gpu_address(worker, valid->cdm_ctrl_stream_end),
        .sampler_heap = vary(worker, samplers ? workload->scratch.address : 0),
        .helper = vary_helper(worker),
        .ts = vary_timestamps(worker),
    };
    append_job(builder, DRM_ASAHI_CMD_COMPUTE, &command, sizeof(command));
    builder->computes++;
}

/* The scissor keeps the cube in its frame. A larger size changes what the driver sets aside. */
static void vary_geometry(struct worker *worker, struct drm_asahi_cmd_render *command)
{
    if (one_in(worker, 3)) {
        command->flags &= ~DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
        command->width_px += below(worker, MAX_SIDE);
        command->height_px += below(worker, MAX_SIDE);
    }
    command->width_px = vary_to(worker, command->width_px, below(worker, 2) * IMPOSSIBLE_SIDE);
    command->height_px = vary_to(worker, command->height_px, below(worker, 2) * IMPOSSIBLE_SIDE);
    command->layers = vary_to(worker, command->layers, below(worker, 2) * IMPOSSIBLE_LAYERS);
    command->utile_width_px = vary_to(worker, command->utile_width_px, below(worker, 16));
    command->utile_height_px = vary_to(worker, command->utile_height_px, below(worker, 16));
    command->samples = vary_to(worker, command->samples, 3 * below(worker, 8));
}

static void vary_render_addresses(struct worker *worker, struct drm_asahi_cmd_render *command)
{
    __u64 *const addresses[] = {&command->vdm_ctrl_stream_base, &command->isp_scissor_base,
                                &command->isp_dbias_base,       &command->isp_oclqry_base,
                                &command->depth.base,           &command->depth.comp_base,
                                &command->stencil.base,         &command->stencil.comp_base};
    struct drm_asahi_bg_eot *const programs[] = {&command->bg, &command->eot, &command->partial_bg,
                                                 &command->partial_eot};
    for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
        *addresses[i] = vary_gpu_address(worker, *addresses[i]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
        programs[i]->usc = vary_to(worker, programs[i]->usc, UNBOUND_PROGRAM);
    }
}

static void append_render(struct builder *builder)
{
    struct worker *worker = builder->worker;
    struct drm_asahi_cmd_render command = builder->workload->cube.command;
    const uint32_t samplers = below(worker, MAX_SAMPLERS);
    command.flags |= one_in(worker, 4) ? AGX_RENDER_FRAGMENT_BARRIER : 0;
    command.flags = vary(worker, command.flags);
    vary_geometry(worker, &command);
    vary_render_addresses(worker, &command);
    command.depth.stride = vary(worker, command.depth.stride);
    command.depth.comp_stride = vary(worker, command.depth.comp_stride);
    command.sampler_count = vary(worker, samplers);
    command.sampler_heap = vary(worker, samplers ? builder->workload->scratch.address : 0);
    command.vertex_helper = vary_helper(worker);
    command.fragment_helper = vary_helper(worker);
    command.ts_vtx = vary_timestamps(worker);
    command.ts_frag = vary_timestamps(worker);
    append_job(builder, DRM_ASAHI_CMD_RENDER, &command, sizeof(command));
    builder->renders++;
}

static int send(struct builder *builder)
{
    struct worker *worker = builder->worker;
    struct submit *submit = &builder->submit;
    for (uint32_t left = below(worker, MAX_SYNCS_EACH_WAY); left > 0; left--) {
        submit_waits_for(submit, vary_sync(worker, false));
    }
    for (uint32_t left = below(worker, MAX_SYNCS_EACH_WAY + 1); left > 0; left--) {
        submit_signals(submit, vary_sync(worker, true));
    }
    const size_t syncs_size = (submit->in_count + submit->out_count) * sizeof(submit->syncs[0]);
    struct drm_asahi_submit arguments = {
        .syncs = vary_array(worker, ARRAY_FIRST, submit->syncs, syncs_size),
        .cmdbuf = vary_array(worker, ARRAY_SECOND, submit->commands, submit->size),
        .flags = vary(worker, 0),
        .queue_id = vary_handle(worker, &worker->session->queues),
        .in_sync_count = vary(worker, submit->in_count),
        .out_sync_count = vary(worker, submit->out_count),
        .cmdbuf_size = vary(worker, submit->size),
        .pad = vary(worker, 0),
    };
    return call(worker, DRM_IOCTL_ASAHI_SUBMIT, &arguments);
}

static int submit_computes(struct worker *worker)
{
    struct builder builder = {.worker = worker, .workload = worker->session->workload};
    const uint32_t most = worker->session->device.params.max_commands_per_submission;
    uint32_t count = 1 + below(worker, USUAL_COMMANDS);
    if (one_in(worker, 60)) {
        count = most + below(worker, 2);
    }
    while (builder.computes < count) {
        if (one_in(worker, 4)) {
            append_attachments(&builder);
        }
        append_compute(&builder);
    }
    return send(&builder);
}

static int submit_renders(struct worker *worker)
{
    struct builder builder = {.worker = worker, .workload = worker->session->workload};
    const uint32_t count = 1 + below(worker, USUAL_COMMANDS);
    while (builder.renders < count) {
        if (one_in(worker, 3)) {
            append_compute(&builder);
        }
        if (one_in(worker, 3)) {
            append_attachments(&builder);
        }
        append_render(&builder);
    }
    return send(&builder);
}

const struct action submit_actions[] = {
    {"SUBMIT, compute", submit_computes, 12, 56},
    {"SUBMIT, render", submit_renders, 10, 110},
    {0},
};

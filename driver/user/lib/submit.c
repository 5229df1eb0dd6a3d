/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/submit.h"

#include "lib/sync.h"

#include <string.h>

struct drm_asahi_cmd_header command_header(enum drm_asahi_cmd_type type, size_t size)
{
    return (struct drm_asahi_cmd_header){.cmd_type = type,
                                         .size = size,
                                         .vdm_barrier = DRM_ASAHI_BARRIER_NONE,
                                         .cdm_barrier = DRM_ASAHI_BARRIER_NONE};
}

static void append_bytes(struct submit *submit, const void *bytes, size_t size)
{
    if (size > SUBMIT_MAX_BYTES - submit->size) {
        fatal("a submit has more than %d bytes of commands", SUBMIT_MAX_BYTES);
    }
    memcpy(submit->commands + submit->size, bytes, size);
    submit->size += size;
}

void submit_append(struct submit *submit, struct drm_asahi_cmd_header header, const void *payload)
{
    append_bytes(submit, &header, sizeof(header));
    append_bytes(submit, payload, header.size);
}

static void append_after(struct submit *submit, struct drm_asahi_cmd_header header,
                         const void *payload, uint16_t after_render, uint16_t after_compute)
{
    header.vdm_barrier = after_render;
    header.cdm_barrier = after_compute;
    submit_append(submit, header, payload);
}

void submit_compute(struct submit *submit, const struct drm_asahi_cmd_compute *command,
                    uint16_t after)
{
    submit_compute_after(submit, command, DRM_ASAHI_BARRIER_NONE, after);
}

void submit_compute_after(struct submit *submit, const struct drm_asahi_cmd_compute *command,
                          uint16_t after_render, uint16_t after_compute)
{
    append_after(submit, command_header(DRM_ASAHI_CMD_COMPUTE, sizeof(*command)), command,
                 after_render, after_compute);
}

void submit_render(struct submit *submit, const struct drm_asahi_cmd_render *command,
                   uint16_t after_render, uint16_t after_compute)
{
    append_after(submit, command_header(DRM_ASAHI_CMD_RENDER, sizeof(*command)), command,
                 after_render, after_compute);
}

static void insert_sync(struct submit *submit, uint32_t index, struct drm_asahi_sync sync)
{
    uint32_t count = submit->in_count + submit->out_count;
    if (count == SUBMIT_MAX_SYNCS) {
        fatal("a submit has more than %d syncs", SUBMIT_MAX_SYNCS);
    }
    memmove(&submit->syncs[index + 1], &submit->syncs[index], (count - index) * sizeof(sync));
    submit->syncs[index] = sync;
}

void submit_waits_for(struct submit *submit, struct drm_asahi_sync sync)
{
    insert_sync(submit, submit->in_count, sync);
    submit->in_count++;
}

void submit_signals(struct submit *submit, struct drm_asahi_sync sync)
{
    insert_sync(submit, submit->in_count + submit->out_count, sync);
    submit->out_count++;
}

struct drm_asahi_submit submit_arguments(const struct submit *submit, uint32_t queue)
{
    return (struct drm_asahi_submit){
        .syncs = (uintptr_t)submit->syncs,
        .cmdbuf = (uintptr_t)submit->commands,
        .queue_id = queue,
        .in_sync_count = submit->in_count,
        .out_sync_count = submit->out_count,
        .cmdbuf_size = submit->size,
    };
}

int submit_try(const struct submit *submit, const struct device *device, uint32_t queue)
{
    struct drm_asahi_submit arguments = submit_arguments(submit, queue);
    return device_ioctl(device, DRM_IOCTL_ASAHI_SUBMIT, &arguments);
}

void submit_send(const struct submit *submit, const struct device *device, uint32_t queue)
{
    struct drm_asahi_submit arguments = submit_arguments(submit, queue);
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_SUBMIT, &arguments);
}

struct drm_asahi_sync submit_start(struct submit *submit, const struct device *device,
                                   uint32_t queue)
{
    struct drm_asahi_sync done = sync_create(device);
    submit_signals(submit, done);
    submit_send(submit, device, queue);
    return done;
}

void submit_run(struct submit *submit, const struct device *device, uint32_t queue)
{
    struct drm_asahi_sync done = submit_start(submit, device, queue);
    sync_wait(device, done);
    sync_destroy(device, done);
}

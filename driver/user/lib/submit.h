/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the arguments of DRM_IOCTL_ASAHI_SUBMIT. */
#ifndef USER_SUBMIT_H
#define USER_SUBMIT_H

#include "lib/device.h"

#define SUBMIT_MAX_BYTES 20480
#define SUBMIT_MAX_SYNCS 8

/* Starts as {0}. */
struct submit {
    uint8_t commands[SUBMIT_MAX_BYTES];
    struct drm_asahi_sync syncs[SUBMIT_MAX_SYNCS];
    uint32_t size;
    uint32_t in_count;
    uint32_t out_count;
};

/* A header with no barriers. */
struct drm_asahi_cmd_header command_header(enum drm_asahi_cmd_type type, size_t size);

void submit_append(struct submit *submit, struct drm_asahi_cmd_header header, const void *payload);

/* `after` is the header's cdm_barrier. */
void submit_compute(struct submit *submit, const struct drm_asahi_cmd_compute *command,
                    uint16_t after);

/* The last two are the header's vdm_barrier and cdm_barrier. */
void submit_compute_after(struct submit *submit, const struct drm_asahi_cmd_compute *command,
                          uint16_t after_render, uint16_t after_compute);
void submit_render(struct submit *submit, const struct drm_asahi_cmd_render *command,
                   uint16_t after_render, uint16_t after_compute);

void submit_waits_for(struct submit *submit, struct drm_asahi_sync sync);
void submit_signals(struct submit *submit, struct drm_asahi_sync sync);

/* The result points into `submit`. */
struct drm_asahi_submit submit_arguments(const struct submit *submit, uint32_t queue);

/* Returns 0 or an errno. */
int submit_try(const struct submit *submit, const struct device *device, uint32_t queue);
void submit_send(const struct submit *submit, const struct device *device, uint32_t queue);

/* Sends with one more output sync, which it returns. */
struct drm_asahi_sync submit_start(struct submit *submit, const struct device *device,
                                   uint32_t queue);

/* Sends and waits. */
void submit_run(struct submit *submit, const struct device *device, uint32_t queue);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A spinning, textured cube. */
#ifndef DEMO_CUBE_H
#define DEMO_CUBE_H

#include "lib/render.h"
#include "lib/submit.h"

#define CUBE_FRAMES_PER_TURN 60

struct cube {
    struct client client;
    struct image frame;
    struct span pose;
    struct drm_asahi_cmd_render command;
    struct submit submit;
    struct drm_asahi_sync done;
};

void cube_create(struct cube *cube, const struct device *device, uint32_t width, uint32_t height);

/* Renders a frame, waits for it and checks that it shows something. */
void cube_draw(struct cube *cube, uint64_t number);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first half of a pass: from the stream, through the vertex programs, into a scene. */
#ifndef FWSIM_GPU_RENDER_GEOMETRY_H
#define FWSIM_GPU_RENDER_GEOMETRY_H

#include "gpu/render/scene.h"

struct geometry;

struct geometry *geometry_new(struct gpu_job *job, struct scene *scene);
void geometry_free(struct geometry *geometry);

enum geometry_status {
    GEOMETRY_BUSY,
    GEOMETRY_HEAP_FULL,
    GEOMETRY_DONE, /* the whole stream is in the scene */
};

/* Runs one slice. */
enum geometry_status geometry_step(struct geometry *geometry);

/* After GEOMETRY_HEAP_FULL: the draw whose primitive did not fit. */
const struct draw *geometry_waiting_draw(const struct geometry *geometry);

#endif

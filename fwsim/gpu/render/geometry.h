/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first half of a pass: from the stream, through the vertex programs, into a scene. */
#ifndef FWSIM_GPU_RENDER_GEOMETRY_H
#define FWSIM_GPU_RENDER_GEOMETRY_H

#include "gpu/render/scene.h"

struct geometry;

struct geometry *geometry_new(struct gpu_job *job, struct scene *scene);
void geometry_free(struct geometry *geometry);

/* Runs one slice. True once the whole stream is in the scene. */
bool geometry_step(struct geometry *geometry);

#endif

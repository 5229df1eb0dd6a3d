/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Clips, projects and culls primitives. */
#ifndef FWSIM_GPU_RENDER_SETUP_H
#define FWSIM_GPU_RENDER_SETUP_H

#include "gpu/render/draw.h"

/* Adds what is left of an assembled primitive to the batch, which has its shaded vertices. */
void setup_primitive(struct batch *batch, const uint16_t corners[CORNERS], uint32_t id);

#endif

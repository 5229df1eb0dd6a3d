/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads and filters the texels of one level. */
#ifndef FWSIM_GPU_IMAGE_FILTER_H
#define FWSIM_GPU_IMAGE_FILTER_H

#include "gpu/image/surface.h"
#include "gpu/shader/hooks.h"

struct level_read {
    const struct shader_call *call;
    const struct surface *surface;
    struct surface_level level;
    uint32_t lanes;                 /* only these touch memory */
    const union lanes *coordinates; /* two */
    const int8_t *offsets;          /* two, in texels */
    const struct sampler *sampler;  /* NULL for a fetch, whose coordinates are integers */
    enum sampler_filter filter;
    const union lanes *reference; /* for a depth comparison, else NULL */
};

/* Gives the stored channels, before the swizzle. False after a failure. */
bool level_read(const struct level_read *read, bool use_avx2, union lanes out[FORMAT_CHANNELS]);

#endif

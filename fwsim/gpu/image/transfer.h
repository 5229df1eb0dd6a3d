/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Moves the pixels of a render tile, which are in Morton order, to and from an image. */
#ifndef FWSIM_GPU_IMAGE_TRANSFER_H
#define FWSIM_GPU_IMAGE_TRANSFER_H

#include "gpu/image/surface.h"
#include "gpu/memory.h"

enum {
    TILE_MAX_SIDE = 32,
    TILE_MAX_PIXELS = TILE_MAX_SIDE * TILE_MAX_SIDE,
    MAX_SAMPLES = 4,
};

struct transfer {
    struct gpu_port *port;
    enum gpu_access access;
    struct surface_level level; /* with the address of the wanted layer */
    uint32_t x, y, width, height;
    uint8_t *pixels;
    uint64_t unmapped; /* set on failure */
};

/* Leaves out pixels beyond the image. False if it meets unmapped memory. */
bool transfer_tile(struct transfer *transfer);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walks a VDM stream from draw to draw. */
#ifndef FWSIM_GPU_RENDER_STREAM_H
#define FWSIM_GPU_RENDER_STREAM_H

#include "gpu/render/draw.h"

struct raw_block {
    uint64_t address;
    uint32_t words[VDM_MAX_BLOCK_WORDS];
    size_t size;
};

struct vdm_walk {
    struct gpu_job *job;
    const struct gpu_render *pass;
    uint64_t address;
    struct raw_block last_block;
    bool ended;
    bool has_draw;
    struct vdm_vertex_state vertex_state;
    struct ppp_state ppp;
    uint64_t links;
    uint64_t marked_link; /* meeting it again proves a loop */
};

/*
 * Reads one block. Returns a prepared draw, which the caller owns, if the block is a draw with
 * vertices. A failure is the job's.
 */
struct draw *vdm_walk_next(struct vdm_walk *stream);

#endif

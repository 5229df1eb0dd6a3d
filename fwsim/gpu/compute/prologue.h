/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells a kernel driver's stub from the client's part of a compute stream, without running it. */
#ifndef FWSIM_GPU_COMPUTE_PROLOGUE_H
#define FWSIM_GPU_COMPUTE_PROLOGUE_H

#include "gpu/gpu.h"

/* From best to worst. */
enum stream_bounds {
    BOUNDS_FIT,      /* or the stream itself is not mapped */
    BOUNDS_ODD_WORD, /* the last word is in the stream, but ends no end, return or link record */
    BOUNDS_UNMAPPED, /* it is unaligned, or it or a page before it is not mapped */
    BOUNDS_MISORDERED,
};

/* Whether `last_word` can end the client's first piece. `first_record` follows the prologue. */
enum stream_bounds stream_judge_bounds(const struct gpu_address_space *memory, uint64_t stream,
                                       uint64_t first_record, uint64_t last_word);

#endif

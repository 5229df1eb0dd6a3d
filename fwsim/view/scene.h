/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that the window shows at one moment. */
#ifndef FWSIM_VIEW_SCENE_H
#define FWSIM_VIEW_SCENE_H

#include "fwsim.h"

enum {
    VIEW_HISTORY = 60, /* slices of time */
    VIEW_SLICE_MS = 100,
};

struct view_scene {
    const struct fwsim_frame *frame; /* or NULL */
    uint64_t frame_number;           /* from 1 */
    double frame_rate;
    const char *clock; /* the name of the one that the rate is on */
    struct fwsim_stats stats;
    float load[FWSIM_ENGINE_COUNT][VIEW_HISTORY]; /* busy part of each slice, the oldest first */
};

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns frames and running totals into the rates that the window shows. */
#ifndef FWSIM_CLI_RUN_METER_H
#define FWSIM_CLI_RUN_METER_H

#include "view/scene.h"

enum {
    METER_FRAMES = 128
};

/* Starts as zeros. */
struct meter {
    struct view_scene scene;            /* all but its frame and clock */
    uint64_t frame_times[METER_FRAMES]; /* by the frame's number, as a ring */
    uint64_t slice_end_ns;
};

void meter_count_frame(struct meter *meter, uint64_t time_ns);
void meter_take_activity(struct meter *meter, uint64_t time_ns, const struct fwsim_stats *stats);

#endif

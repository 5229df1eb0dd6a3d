/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/meter.h"

#include <glib.h>

#define SECOND_NS UINT64_C(1000000000)
#define SLICE_NS (VIEW_SLICE_MS * SECOND_NS / 1000)

void meter_count_frame(struct meter *meter, uint64_t time_ns)
{
    meter->frame_times[++meter->scene.frame_number % METER_FRAMES] = time_ns;
}

static uint64_t time_of_frame(const struct meter *meter, uint64_t frames_back)
{
    return meter->frame_times[(meter->scene.frame_number - frames_back) % METER_FRAMES];
}

/* Over the frames of the last second, or the last two. It is zero once the next is well overdue. */
static double frame_rate(const struct meter *meter, uint64_t now_ns)
{
    const uint64_t known = MIN(meter->scene.frame_number, METER_FRAMES);
    if (known < 2) {
        return 0;
    }
    const uint64_t last_ns = time_of_frame(meter, 0);
    uint64_t intervals = 1;
    while (intervals + 1 < known && last_ns - time_of_frame(meter, intervals + 1) <= SECOND_NS) {
        intervals++;
    }
    const uint64_t span_ns = last_ns - time_of_frame(meter, intervals);
    const bool overdue = now_ns > last_ns + MAX(SECOND_NS, 2 * span_ns / intervals);
    return overdue || span_ns == 0 ? 0 : (double)intervals * SECOND_NS / (double)span_ns;
}

/* Work is counted when it ends, so what does not fit in the new slices was done in those before. */
static void append_load(float *load, uint64_t slices, double busy_part)
{
    const size_t kept = VIEW_HISTORY - MIN(slices, VIEW_HISTORY);
    memmove(load, load + VIEW_HISTORY - kept, kept * sizeof(*load));
    for (size_t slice = kept; slice < VIEW_HISTORY; slice++) {
        load[slice] = (float)MIN(busy_part, 1);
    }
    double excess = (busy_part - 1) * (double)slices;
    for (size_t slice = kept; excess > 0 && slice-- > 0;) {
        excess += load[slice];
        load[slice] = (float)MIN(excess, 1);
        excess -= 1;
    }
}

void meter_take_activity(struct meter *meter, uint64_t time_ns, const struct fwsim_stats *stats)
{
    struct view_scene *scene = &meter->scene;
    if (time_ns <= meter->slice_end_ns) {
        return;
    }
    /* A busy QEMU is late, and its one sample then stands for several slices. */
    const uint64_t elapsed_ns = time_ns - meter->slice_end_ns;
    const uint64_t slices = MAX((elapsed_ns + SLICE_NS / 2) / SLICE_NS, 1);
    for (unsigned engine = 0; engine < FWSIM_ENGINE_COUNT; engine++) {
        const uint64_t before_ns = scene->stats.engine_busy_ns[engine];
        const uint64_t busy_ns = MAX(stats->engine_busy_ns[engine], before_ns) - before_ns;
        append_load(scene->load[engine], slices, (double)busy_ns / (double)elapsed_ns);
    }
    meter->slice_end_ns = time_ns;
    scene->stats = *stats;
    scene->frame_rate = frame_rate(meter, time_ns);
}

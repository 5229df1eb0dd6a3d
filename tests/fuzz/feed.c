/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader of the device's feed, and the arithmetic on what it delivers. */
#include "cli/run/feed.h"
#include "cli/run/meter.h"

#include <math.h>
#include <stdlib.h>

static void take_frame(void *meter, struct fwsim_frame *frame)
{
    const volatile uint8_t *pixels = frame->pixels;
    (void)pixels[(size_t)frame->width * frame->height * AGX_FEED_PIXEL_SIZE - 1];
    meter_count_frame(meter, frame->time_ns);
}

static void take_activity(void *context, uint64_t time_ns, const struct fwsim_stats *stats)
{
    struct meter *meter = context;
    meter_take_activity(meter, time_ns, stats);
    const float load = meter->scene.load[FWSIM_ENGINE_TILER][VIEW_HISTORY - 1];
    if (!isfinite(meter->scene.frame_rate) || !(load >= 0 && load <= 1)) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *data = (const char *)bytes;
    struct meter meter = {0};
    struct feed feed = {.frame = take_frame, .activity = take_activity, .context = &meter};
    if (feed_read(&feed, data, size / 3, NULL)) {
        feed_read(&feed, data + size / 3, size - size / 3, NULL);
    }
    feed_clear(&feed);
    return 0;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/feed-writer.h"

#include "hw/feed-format.h"

#include <glib.h>

void feed_write_frame(FILE *stream, uint64_t job, uint32_t width, uint32_t height)
{
    const struct agx_feed_header header = {
        .kind = AGX_FEED_FRAME,
        .size = width * height * AGX_FEED_PIXEL_SIZE,
        .time_ns = job * 40000000,
        .job = job,
        .width = width,
        .height = height,
    };
    fwrite(&header, sizeof(header), 1, stream);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const uint32_t pixel = 0xffU << 24 | (job & 0xff) << 16 | (y & 0xff) << 8 | (x & 0xff);
            fwrite_unlocked(&pixel, sizeof(pixel), 1, stream);
        }
    }
}

void feed_write_activity(FILE *stream, uint64_t time_ns, const struct fwsim_stats *stats)
{
    const struct agx_feed_header header = {
        .kind = AGX_FEED_ACTIVITY, .size = sizeof(*stats), .time_ns = time_ns};
    fwrite(&header, sizeof(header), 1, stream);
    fwrite(stats, sizeof(*stats), 1, stream);
}

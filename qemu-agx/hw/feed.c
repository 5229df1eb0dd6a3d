/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The GPU's frames and activity, on a chardev
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "feed.h"
#include "feed-format.h"

static void agx_feed_send(CharBackend *chr,
                          const struct agx_feed_header *header,
                          const void *payload)
{
    qemu_chr_fe_write_all(chr, (const uint8_t *)header, sizeof(*header));
    qemu_chr_fe_write_all(chr, payload, header->size);
}

void agx_feed_frame(CharBackend *chr, const struct fwsim_frame *frame)
{
    const struct agx_feed_header header = {
        .kind = AGX_FEED_FRAME,
        .size = frame->width * frame->height * AGX_FEED_PIXEL_SIZE,
        .time_ns = frame->time_ns,
        .job = frame->job,
        .width = frame->width,
        .height = frame->height,
    };

    agx_feed_send(chr, &header, frame->pixels);
}

void agx_feed_activity(CharBackend *chr, const struct fwsim_stats *stats)
{
    const struct agx_feed_header header = {
        .kind = AGX_FEED_ACTIVITY,
        .size = sizeof(*stats),
        .time_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL),
    };

    agx_feed_send(chr, &header, stats);
}

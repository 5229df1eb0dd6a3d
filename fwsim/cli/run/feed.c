/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/feed.h"

#include "util/error.h"

struct fwsim_frame *feed_frame_ref(struct fwsim_frame *frame)
{
    return g_atomic_rc_box_acquire(frame);
}

static void free_pixels(void *frame)
{
    g_free((void *)((struct fwsim_frame *)frame)->pixels);
}

void feed_frame_unref(struct fwsim_frame *frame)
{
    g_atomic_rc_box_release_full(frame, free_pixels);
}

static bool check_header(const struct agx_feed_header *header, GError **error)
{
    size_t expected = sizeof(struct fwsim_stats);
    if (header->kind == AGX_FEED_FRAME) {
        if (MIN(header->width, header->height) == 0 ||
            MAX(header->width, header->height) > AGX_FEED_MAX_SIDE) {
            return FAIL(error, "QEMU sent a frame of %u by %u pixels; a side is 1 to %d",
                        header->width, header->height, AGX_FEED_MAX_SIDE);
        }
        expected = (size_t)header->width * header->height * AGX_FEED_PIXEL_SIZE;
    } else if (header->kind != AGX_FEED_ACTIVITY) {
        return FAIL(error, "QEMU sent a message of unknown kind %u; run make", header->kind);
    }
    return header->size == expected ||
           FAIL(error, "QEMU sent a message of %u bytes, not %zu; run make", header->size,
                expected);
}

static bool begin_payload(struct feed *feed, GError **error)
{
    if (!check_header(&feed->header, error)) {
        return false;
    }
    feed->payload = g_try_malloc(feed->header.size);
    return feed->payload || FAIL(error, "no memory for a frame of %u bytes", feed->header.size);
}

static void deliver(struct feed *feed)
{
    const struct agx_feed_header *header = &feed->header;
    if (header->kind == AGX_FEED_FRAME) {
        struct fwsim_frame *frame = g_atomic_rc_box_new(struct fwsim_frame);
        *frame = (struct fwsim_frame){
            .job = header->job,
            .time_ns = header->time_ns,
            .width = header->width,
            .height = header->height,
            .pixels = g_steal_pointer(&feed->payload),
        };
        feed->frame(feed->context, frame);
        feed_frame_unref(frame);
    } else {
        feed->activity(feed->context, header->time_ns, (const struct fwsim_stats *)feed->payload);
    }
    feed_clear(feed);
}

bool feed_read(struct feed *feed, const char *data, size_t size, GError **error)
{
    const size_t header_size = sizeof(feed->header);
    while (size > 0) {
        const bool in_header = feed->received < header_size;
        const size_t end = header_size + (in_header ? 0 : feed->header.size);
        const size_t part = MIN(size, end - feed->received);
        memcpy(in_header ? (uint8_t *)&feed->header + feed->received
                         : feed->payload + (feed->received - header_size),
               data, part);
        feed->received += part;
        data += part;
        size -= part;
        if (feed->received < end) {
            break;
        }
        if (!in_header) {
            deliver(feed);
        } else if (!begin_payload(feed, error)) {
            return false;
        }
    }
    return true;
}

void feed_clear(struct feed *feed)
{
    g_clear_pointer(&feed->payload, g_free);
    feed->received = 0;
}

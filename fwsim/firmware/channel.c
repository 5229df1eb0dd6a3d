/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rings that the host fills: twelve for work and one for control. */
#include "firmware/state.h"

void channel_init(struct firmware *fw, struct channel *channel, struct abi_object description)
{
    channel->read_cursor = fw_follow(fw, description, F_READ_CURSOR);
    channel->done_cursor = fw_follow(fw, description, F_DONE_CURSOR);
    channel->write_cursor = fw_follow(fw, description, F_WRITE_CURSOR);
    channel->ring = fw_follow(fw, description, F_RING);
    channel->position = (uint32_t)fw_get(fw, channel->read_cursor, F_VALUE);
}

void channel_move_cursors(struct firmware *fw, const struct channel *channel)
{
    if (!fw_cue(fw, (struct cue){CUE_CURSORS, .channel = channel})) {
        fw_set(fw, channel->read_cursor, F_VALUE, channel->position);
        fw_set(fw, channel->done_cursor, F_VALUE, channel->position);
    }
}

void channel_serve(struct firmware *fw, struct channel *channel,
                   void (*take)(struct firmware *fw, const struct channel *channel,
                                struct abi_object entry))
{
    const unsigned length = fw_element_count(fw, channel->ring, F_ENTRIES);
    const uint64_t end = fw_get(fw, channel->write_cursor, F_VALUE);
    if (end >= length || channel->position >= length) {
        fw_crash(fw,
                 "the cursors of the %s at 0x%" PRIx64 " are %" PRIu64 " (write) and %" PRIu32
                 " (read), but it has %u entries",
                 fw->structs[channel->ring.type].name, channel->ring.address, end,
                 channel->position, length);
    }

    while (channel->position != end && fw_is_running(fw)) {
        const struct abi_object entry = fw_element(fw, channel->ring, F_ENTRIES, channel->position);
        fw_show(fw, (struct moment){MOMENT_CHANNEL_ENTRY, entry, .channel = channel});
        take(fw, channel, entry);
        channel->position = (channel->position + 1) % length;
        channel_move_cursors(fw, channel);
    }
}

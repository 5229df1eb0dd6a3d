/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Repeats the host's register reads, and compares those whose value does not hang on timing. */
#include "play/state.h"

#include "abi/asc.h"

static bool has_room(G_GNUC_UNUSED struct player *player, const void *mailbox)
{
    const struct message_queue *queue = &((const struct mailbox *)mailbox)->to_firmware;
    return queue->written - queue->read < MAILBOX_DEPTH;
}

/* The words are compared as messages. Here the model's queues are kept in step with the host. */
static void read_mailbox(struct player *player, const struct asc *asc, const struct event *event)
{
    struct fwsim *sim = player->host.sim;
    const uint64_t base = asc->mailbox_registers.base;
    const uint64_t recorded = event->access.value;
    const uint64_t made = fwsim_read(sim, event->access.address, (unsigned)event->access.size);

    if (event->access.address == base + SEND_STATE && made & ~recorded & STATE_FULL) {
        clock_await(player, has_room, &asc->mailbox);
    }
    if (event->access.address == base + RECV_STATE && recorded & STATE_EMPTY) {
        for (unsigned unread = MAILBOX_DEPTH - mailbox_room(&asc->mailbox); unread > 0; unread--) {
            fwsim_read(sim, base + RECV_ENDPOINT, sizeof(uint64_t));
        }
    }
}

/* The model may be ahead of the poll or behind it, so a new value counts as a firmware write. */
static void read_cursor(struct player *player, const struct event *event)
{
    const uint64_t address = event->access.address;
    const size_t size = event->access.size;
    uint64_t known = 0;

    ram_read(trace_image_ram(player->truth), address, &known, size);
    if (fwsim_read(player->host.sim, address, (unsigned)size) == event->access.value) {
        player->score->agreed[ANSWER_REGISTER]++;
    } else if (known != event->access.value) {
        writes_take_recorded(player, address, (const uint8_t *)&event->access.value, size);
    }
    ram_write(trace_image_ram(player->truth), address, &event->access.value, size);
}

/* The kernel may have switched the domain off before the driver and its recorder were loaded. */
static bool shows_earlier_state(const struct player *player, uint64_t address)
{
    return address == player->chip->map.power_state &&
           player->soc->core->stats.register_reads == 0 &&
           trace_header(player->trace)->recorder & TRACE_BY_DRIVER;
}

void registers_take_read(struct player *player, const struct event *event)
{
    const uint64_t address = event->access.address;
    const uint64_t size = event->access.size;

    for (size_t i = 0; i < INSTANCE_COUNT; i++) {
        if (range_contains(player->soc->ascs[i].mailbox_registers, address)) {
            read_mailbox(player, &player->soc->ascs[i], event);
            return;
        }
    }
    if (chip_has_cursor_at(player->chip, address) &&
        (size == sizeof(uint32_t) || size == sizeof(uint64_t)) && address % size == 0) {
        read_cursor(player, event);
        return;
    }
    const bool is_earlier = shows_earlier_state(player, address);
    const uint64_t made = fwsim_read(player->host.sim, address, (unsigned)size);
    if (is_earlier) {
        return;
    }
    if (made == event->access.value) {
        player->score->agreed[ANSWER_REGISTER]++;
    } else {
        score_differ(player->score, ANSWER_REGISTER, player->place,
                     "register 0x%" PRIx64 ": recorded 0x%" PRIx64 ", model 0x%" PRIx64, address,
                     event->access.value, made);
    }
}

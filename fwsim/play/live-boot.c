/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stands in for the host's registers where a trace has none, as an imported snapshot has not. */
#include "play/state.h"

#include "abi/asc.h"
#include "abi/rtkit.h"
#include "play/restage.h"

/* Far more than a greeting takes. */
#define GREETING_LIMIT 32

static void send(struct player *player, const struct asc *asc, uint64_t endpoint, uint64_t word)
{
    const uint64_t base = asc->mailbox_registers.base;
    fwsim_write(player->host.sim, base + SEND_WORD, sizeof(word), word);
    fwsim_write(player->host.sim, base + SEND_ENDPOINT, sizeof(endpoint), endpoint);
}

static void manage(struct player *player, const struct asc *asc, enum rtkit_type type,
                   uint64_t fields)
{
    send(player, asc, ENDPOINT_MANAGEMENT, bits_put(RTKIT_TYPE, type) | fields);
}

static bool has_mail(G_GNUC_UNUSED struct player *player, const void *asc)
{
    return mailbox_room(&((const struct asc *)asc)->mailbox) < MAILBOX_DEPTH;
}

static struct message receive(struct player *player, const struct asc *asc)
{
    const uint64_t base = asc->mailbox_registers.base;
    const uint64_t word = fwsim_read(player->host.sim, base + RECV_WORD, sizeof(word));
    return (struct message){
        (uint8_t)fwsim_read(player->host.sim, base + RECV_ENDPOINT, sizeof(word)), word};
}

/* True once the greeting is over. */
static bool answer(struct player *player, const struct asc *asc, uint64_t word)
{
    const uint64_t type = bits_get(RTKIT_TYPE, word);

    if (rtkit_greeting_reply(word)) {
        send(player, asc, ENDPOINT_MANAGEMENT, rtkit_greeting_reply(word));
    } else if (type == RTKIT_POWER_REACHED) {
        manage(player, asc, RTKIT_START_ENDPOINT, bits_put(START_ENDPOINT, ENDPOINT_CRASH_LOG));
        manage(player, asc, RTKIT_HOST_POWER, POWER_ON);
    }
    return type == RTKIT_HOST_POWER;
}

static void greet(struct player *player, const struct asc *asc)
{
    fwsim_write(player->host.sim, asc->registers.base + ASC_CONTROL, sizeof(uint32_t),
                ASC_CONTROL_RUN);
    for (unsigned i = 0; i < GREETING_LIMIT && clock_await(player, has_mail, asc); i++) {
        const struct message message = receive(player, asc);
        if (message.endpoint == ENDPOINT_MANAGEMENT && answer(player, asc, message.word)) {
            break;
        }
    }
    manage(player, asc, RTKIT_START_ENDPOINT, bits_put(START_ENDPOINT, ENDPOINT_FIRMWARE));
    manage(player, asc, RTKIT_START_ENDPOINT, bits_put(START_ENDPOINT, ENDPOINT_DOORBELL));
}

/* A snapshot has the on-chip RAM as pages of memory, but the model has it as registers. */
static void restore_cursors(struct player *player)
{
    const struct chip *chip = player->chip;

    for (uint64_t address = chip->map.sgx.base + chip->sgx.host_cursors;
         chip_has_cursor_at(chip, address); address += sizeof(uint32_t)) {
        const uint64_t value =
            load_le(trace_image_bytes(player->memory, address), sizeof(uint32_t));
        if (value) {
            fwsim_write(player->host.sim, address, sizeof(uint32_t), value);
        }
    }
}

static bool never(G_GNUC_UNUSED struct player *player, G_GNUC_UNUSED const void *context)
{
    return false;
}

void live_boot_send(struct player *player, const struct message_view *message)
{
    const struct asc *ascs = player->soc->ascs;

    if (!ascs[INSTANCE_PRIMARY].running) {
        fwsim_write(player->host.sim, player->chip->map.power_state, sizeof(uint32_t), DOMAIN_ON);
        restore_cursors(player);
        greet(player, &ascs[INSTANCE_PRIMARY]);
        if (chip_has_secondary(player->chip)) {
            greet(player, &ascs[INSTANCE_SECONDARY]);
        }
    }
    /* A snapshot may be of a firmware that was running. */
    if (!(player->sees & SEES_JOBS) && message->instance == INSTANCE_PRIMARY &&
        message_is_init(message)) {
        restage_starting_values(player->memory,
                                peek_target(player->memory, player->root, F_STATUS_A));
    }
    if (message->instance == INSTANCE_PRIMARY || chip_has_secondary(player->chip)) {
        const struct asc *asc = &ascs[message->instance];
        send(player, asc, message->endpoint, message->word);
        clock_await(player, never, NULL);
        while (has_mail(player, asc)) {
            receive(player, asc);
        }
    }
}

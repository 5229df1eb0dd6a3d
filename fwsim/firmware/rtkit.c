/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The firmware's side of RTKit: greeting, endpoints, crash buffer and power states. */
#include "firmware/state.h"

static enum boot_stage stage_of(enum endpoint endpoint, enum rtkit_type type, uint64_t fields)
{
    if (endpoint == ENDPOINT_CRASH_LOG) {
        return BOOT_CRASH_BUFFER;
    }
    if (type == RTKIT_HELLO || type == RTKIT_ENDPOINT_MAP) {
        return type == RTKIT_HELLO ? BOOT_HELLO : BOOT_ENDPOINTS;
    }
    if (fields != POWER_ON) {
        return BOOT_SHUTDOWN;
    }
    return type == RTKIT_HOST_POWER ? BOOT_HOST_POWER : BOOT_POWER_ON;
}

static void send(struct firmware *fw, enum endpoint endpoint, enum rtkit_type type, uint64_t fields)
{
    fw_cue(fw, (struct cue){CUE_BOOT, .stage = stage_of(endpoint, type, fields)});
    if (fw_is_running(fw)) {
        mailbox_send(fw->mailbox, (struct message){endpoint, bits_put(RTKIT_TYPE, type) | fields});
    }
}

static bool has_endpoint(const uint32_t *bitmaps, uint8_t endpoint)
{
    return bitmaps[endpoint / ENDPOINTS_PER_GROUP] & BIT(endpoint % ENDPOINTS_PER_GROUP);
}

bool rtkit_endpoint_is_started(const struct firmware *fw, uint8_t endpoint)
{
    return has_endpoint(fw->rtkit.started_endpoints, endpoint);
}

void rtkit_start(void *opaque)
{
    struct firmware *fw = opaque;
    const struct identity *identity = &fw->core->identity;

    boot_step(fw, ANCHOR_STARTED);
    /* The host copies these entries into a secondary's table. */
    if (fw->instance == INSTANCE_PRIMARY) {
        boot_build_page_tables(fw);
    }
    send(fw, ENDPOINT_MANAGEMENT, RTKIT_HELLO,
         bits_put(HELLO_LOWEST, identity->lowest_rtkit_version) |
             bits_put(HELLO_HIGHEST, identity->highest_rtkit_version));
}

void rtkit_announce_crash_buffer(struct firmware *fw)
{
    send(fw, ENDPOINT_CRASH_LOG, RTKIT_CRASH_BUFFER,
         bits_put(BUFFER_UNITS, fw->core->identity.crash_buffer_size / BUFFER_UNIT) |
             bits_put(BUFFER_ADDRESS, fw->rtkit.crash_buffer));
}

void rtkit_report_power_on(void *opaque)
{
    struct firmware *fw = opaque;
    fw->rtkit.powered_on = true;
    send(fw, ENDPOINT_MANAGEMENT, RTKIT_POWER_REACHED, POWER_ON);
}

static void send_next_map(struct firmware *fw)
{
    const uint32_t *bitmaps = fw->core->identity.endpoints;
    const unsigned group = fw->rtkit.next_map_group++;
    const size_t later_groups = G_N_ELEMENTS(fw->core->identity.endpoints) - 1 - group;

    fw->rtkit.maps_sent =
        bytes_are_zero((const uint8_t *)&bitmaps[group + 1], later_groups * sizeof(*bitmaps));
    send(fw, ENDPOINT_MANAGEMENT, RTKIT_ENDPOINT_MAP,
         bitmaps[group] | bits_put(MAP_GROUP, group) | (fw->rtkit.maps_sent ? MAP_LAST : 0));
}

static bool take_hello_reply(struct firmware *fw, uint64_t word)
{
    const struct identity *identity = &fw->core->identity;
    const uint64_t version = bits_get(HELLO_LOWEST, word);
    if (fw->rtkit.next_map_group > 0 || version < identity->lowest_rtkit_version ||
        version > identity->highest_rtkit_version) {
        return false;
    }
    send_next_map(fw);
    return true;
}

static bool take_map_reply(struct firmware *fw, uint64_t word)
{
    if (bits_get(MAP_GROUP, word) + 1 != fw->rtkit.next_map_group || fw->rtkit.powered_on) {
        return false;
    }
    if (fw->rtkit.maps_sent) {
        fw_arm_boot(fw, TIMER_POWER_ON, fw->chip->timing.power_on);
    } else {
        send_next_map(fw);
    }
    return true;
}

static bool start_endpoint(struct firmware *fw, uint8_t endpoint)
{
    const struct identity *identity = &fw->core->identity;
    if (!has_endpoint(identity->endpoints, endpoint)) {
        return false;
    }
    fw->rtkit.started_endpoints[endpoint / ENDPOINTS_PER_GROUP] |=
        BIT(endpoint % ENDPOINTS_PER_GROUP);
    if (endpoint == ENDPOINT_CRASH_LOG && !fw->rtkit.crash_buffer) {
        fw->rtkit.crash_buffer = fw->core->board.regions[FWSIM_REGION_FIRMWARE].base +
                                 fw->chip->instances[fw->instance].data_offset +
                                 identity->crash_buffer_offset;
        rtkit_announce_crash_buffer(fw);
    }
    return true;
}

static void set_power(struct firmware *fw, uint64_t state)
{
    /* During start-up, the report that comes unasked answers the request too. */
    if (state == POWER_INITIALISE && !fw->rtkit.powered_on) {
        return;
    }
    send(fw, ENDPOINT_MANAGEMENT, RTKIT_POWER_REACHED,
         state == POWER_INITIALISE ? POWER_ON : state);
    if (state == POWER_OFF || state == POWER_ASLEEP) {
        fw_stop(fw);
    }
}

static bool manage(struct firmware *fw, uint64_t word)
{
    switch (bits_get(RTKIT_TYPE, word)) {
    case RTKIT_HELLO_REPLY:
        return take_hello_reply(fw, word);
    case RTKIT_ENDPOINT_MAP:
        return take_map_reply(fw, word);
    case RTKIT_START_ENDPOINT:
        return start_endpoint(fw, (uint8_t)bits_get(START_ENDPOINT, word));
    case RTKIT_SET_POWER:
        set_power(fw, bits_get(POWER_STATE, word));
        return true;
    case RTKIT_HOST_POWER:
        send(fw, ENDPOINT_MANAGEMENT, RTKIT_HOST_POWER, word & POWER_STATE);
        return true;
    default:
        return false;
    }
}

void rtkit_handle(struct firmware *fw, struct message message)
{
    /* One proven driver sends the crash buffer's word back, and the other does not. */
    const bool understood = message.endpoint == ENDPOINT_CRASH_LOG
                                ? bits_get(RTKIT_TYPE, message.word) == RTKIT_CRASH_BUFFER
                                : manage(fw, message.word);
    if (!understood) {
        core_report(fw->core, RULE_RTKIT_PROTOCOL, NOWHERE,
                    "message 0x%016" PRIx64 " for endpoint %u does not fit RTKit's state",
                    message.word, message.endpoint);
    }
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Mailbox words: RTKit's own, which all Apple coprocessors share, and the GPU's. */
#ifndef FWSIM_ABI_RTKIT_H
#define FWSIM_ABI_RTKIT_H

#include "util/bytes.h"

enum endpoint {
    ENDPOINT_MANAGEMENT = 0x00,
    ENDPOINT_CRASH_LOG = 0x01,
    ENDPOINT_FIRMWARE = 0x20,
    ENDPOINT_DOORBELL = 0x21,
};

#define RTKIT_TYPE BITS(59, 52)

enum rtkit_type {
    RTKIT_HELLO = 0x1,
    RTKIT_HELLO_REPLY = 0x2,
    RTKIT_START_ENDPOINT = 0x5,
    RTKIT_SET_POWER = 0x6,
    RTKIT_POWER_REACHED = 0x7,
    RTKIT_ENDPOINT_MAP = 0x8,
    RTKIT_HOST_POWER = 0xb,
    RTKIT_CRASH_BUFFER = 0x1, /* on the crash log's endpoint */
};

#define HELLO_LOWEST BITS(15, 0)
#define HELLO_HIGHEST BITS(31, 16)
#define ENDPOINTS_PER_GROUP 32
#define MAP_BITMAP BITS(31, 0)
#define MAP_MORE BIT(0) /* in a reply */
#define MAP_GROUP BITS(34, 32)
#define MAP_LAST BIT(51)
#define START_ENDPOINT BITS(39, 32)
#define POWER_STATE BITS(15, 0)
#define BUFFER_UNITS BITS(51, 44)
#define BUFFER_ADDRESS BITS(43, 0)
#define BUFFER_UNIT UINT64_C(0x1000)

enum rtkit_power {
    POWER_OFF = 0x000,
    POWER_ASLEEP = 0x001,
    POWER_ON = 0x020,
    POWER_INITIALISE = 0x220,
};

/* A host's answer to a hello or to an endpoint map; 0 for any other management message. */
static inline uint64_t rtkit_greeting_reply(uint64_t word)
{
    const uint64_t type = bits_get(RTKIT_TYPE, word);
    const uint64_t version = bits_get(HELLO_HIGHEST, word);
    if (type == RTKIT_HELLO) {
        return bits_put(RTKIT_TYPE, RTKIT_HELLO_REPLY) | bits_put(HELLO_LOWEST, version) |
               bits_put(HELLO_HIGHEST, version);
    }
    return type == RTKIT_ENDPOINT_MAP
               ? (word & (RTKIT_TYPE | MAP_GROUP)) | (word & MAP_LAST ? MAP_LAST : MAP_MORE)
               : 0;
}

#define GPU_MESSAGE_TYPE BITS(55, 48)

enum gpu_message {
    GPU_MESSAGE_INIT_DONE = 0x09,
    GPU_MESSAGE_WAKE_UP = 0x42,
    GPU_MESSAGE_INIT = 0x81,
    GPU_MESSAGE_DOORBELL = 0x83,
    GPU_MESSAGE_CONTROL_DOORBELL = 0x84,
    GPU_MESSAGE_START_CONTROL = 0x89,
};

#define INIT_ADDRESS BITS(43, 0)
#define DOORBELL_TARGET BITS(47, 0)
#define DOORBELL_ENGINE BITS(1, 0)
#define DOORBELL_CLASS BITS(3, 2)

enum {
    DOORBELL_EVERYTHING = 0x10,
    DOORBELL_CONTROL = 0x11,
};

#endif

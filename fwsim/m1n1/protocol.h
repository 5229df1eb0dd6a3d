/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The wire format of m1n1's serial proxy, which both ends share. See docs/m1n1.md. */
#ifndef FWSIM_M1N1_PROTOCOL_H
#define FWSIM_M1N1_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum proxy_frame_kind {
    PROXY_FRAME_HELLO = 0, /* does nothing but agree on features */
    PROXY_FRAME_OPERATION = 1,
    PROXY_FRAME_READ = 2,
    PROXY_FRAME_WRITE = 3,
    PROXY_FRAME_BOOT = 4, /* from the target, unasked; also announces an exception */
};

enum proxy_status {
    PROXY_GOOD = 0,
    PROXY_UNKNOWN = -1,
    PROXY_BAD_ARGUMENT = -2,
    PROXY_TRANSFER_FAILED = -3,
    PROXY_BAD_CHECKSUM = -4,
};

/* With this feature, data has a constant for its checksum, and an end mark after it. */
#define PROXY_FEATURE_PLAIN_DATA UINT64_C(1)
#define PROXY_PLAIN_CHECKSUM UINT32_C(0xd0decade)
#define PROXY_DATA_END UINT32_C(0xb0cacc10)

/* What a read that faults returns, cut to its width. */
#define PROXY_FAULT_VALUE UINT64_C(0xacce5515abad1dea)

enum proxy_opcode {
    PROXY_NOTHING = 0x000,
    PROXY_CALL = 0x002,
    PROXY_BOOT_ARGUMENTS = 0x003,
    PROXY_LOAD_ADDRESS = 0x004,
    PROXY_DELAY = 0x006,
    PROXY_SET_GUARD = 0x007,
    PROXY_TAKE_EXCEPTIONS = 0x008,
    PROXY_REBOOT = 0x010,
    PROXY_CHIP_ID = 0x013,
    PROXY_CPU_FEATURES = 0x014,

    /* Each of these starts a row of four, for 8, 4, 2 and 1 bytes. */
    PROXY_WRITE = 0x100,
    PROXY_READ = 0x104,
    PROXY_SET_BITS = 0x108,
    PROXY_CLEAR_BITS = 0x10c,
    PROXY_MASK = 0x110,
    PROXY_WRITE_READ = 0x114,
    PROXY_COPY = 0x200,
    PROXY_FILL = 0x204,

    PROXY_FIRST_CACHE_OPERATION = 0x300,
    PROXY_INVALIDATE_CODE = 0x302,
    PROXY_ZERO_LINES = 0x307,
    PROXY_CLEAN = 0x308,
    PROXY_CLEAN_FOR_CODE = 0x309,
    PROXY_CLEAN_INVALIDATE = 0x30a,

    PROXY_GUNZIP = 0x401,
    PROXY_TAKE_HEAP = 0x600,
    PROXY_LIMIT_HEAP = 0x604,
    PROXY_POWER_ON = 0x802,
    PROXY_POWER_OFF = 0x803,
    PROXY_WHICH_PORT = 0x905,
};

enum {
    PROXY_WIDTHS = 4,
    PROXY_ARGUMENTS = 6,
    PROXY_GUARD_SKIP = 1, /* count an exception, and go on after the instruction */
};

/* m1n1 maps RAM again at these bits, with other permissions. Both together allow execution. */
#define PROXY_ALIAS_BITS (UINT64_C(7) << 41)
#define PROXY_CODE_ALIAS (UINT64_C(3) << 42)

struct proxy_header {
    uint8_t sync[3];
    uint8_t kind;
};

struct __attribute__((packed)) proxy_request {
    struct proxy_header header;
    union __attribute__((packed)) {
        uint64_t features;
        struct __attribute__((packed)) {
            uint64_t opcode;
            uint64_t arguments[PROXY_ARGUMENTS];
        } operation;
        struct __attribute__((packed)) {
            uint64_t address, size;
            uint32_t checksum;
        } transfer;
    };
    uint32_t checksum;
};

struct __attribute__((packed)) proxy_reply {
    struct proxy_header header;
    int32_t status;
    union __attribute__((packed)) {
        uint64_t features;
        struct __attribute__((packed)) {
            uint64_t opcode;
            int64_t status;
            uint64_t result;
        } operation;
        uint32_t data_checksum;
        struct __attribute__((packed)) {
            uint32_t reason, code; /* a reason of 0 is a boot */
        } boot;
    };
    uint32_t checksum;
};

/* The start of the structure that iBoot hands over, which is alike in all its revisions. */
struct boot_arguments {
    uint16_t revision, version;
    uint32_t padding;
    uint64_t virtual_base, physical_base;
    uint64_t memory_size, top_of_kernel_data;
    uint64_t video[6];
    uint64_t machine_type;
    uint64_t tree; /* virtual */
    uint32_t tree_size;
};

#define PROXY_CHECKSUM_START UINT32_C(0xdeadbeef)

uint32_t proxy_checksum_add(uint32_t state, const void *bytes, size_t size);
uint32_t proxy_checksum_finish(uint32_t state);
uint32_t proxy_checksum(const void *bytes, size_t size);

/* Gives a frame of either direction its sync bytes and its checksum. */
void proxy_seal(void *frame, size_t size);
bool proxy_is_sealed(const void *frame, size_t size);

/* How many sync bytes have been seen after `byte`, given the count before it, which is below 3. */
size_t proxy_sync(size_t seen, uint8_t byte);

/* The opcode in `row` for an access of `size` bytes, and the reverse. */
uint64_t proxy_sized_opcode(enum proxy_opcode row, unsigned size);
unsigned proxy_opcode_size(uint64_t opcode);

#endif

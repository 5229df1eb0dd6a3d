/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The M4 firmware's structures. A field is listed if the model reads, writes or follows it; a
 * recording may supply firmware's writes to every other byte.
 */
#include "abi/chip.h"

#include <glib.h>

/* clang-format off */
#define FIELD(id, at, bytes, how, who, to, n) \
    [F_##id] = {#id, (at), (n), (bytes), ABI_##how, ABI_##who, ABI_##to}

#define U8(id, at, who)             FIELD(id, at, 1, INTEGER, who, NONE, 1)
#define U16(id, at, who)            FIELD(id, at, 2, INTEGER, who, NONE, 1)
#define U32(id, at, who)            FIELD(id, at, 4, INTEGER, who, NONE, 1)
#define U64(id, at, who)            FIELD(id, at, 8, INTEGER, who, NONE, 1)
#define POINTER(id, at, to)         FIELD(id, at, 8, POINTER, HOST, to, 1)
#define OPTIONAL(id, at, to)        FIELD(id, at, 8, OPTIONAL_POINTER, HOST, to, 1)
#define GPU_POINTER(id, at, who)    FIELD(id, at, 8, GPU_POINTER, who, NONE, 1)
#define STRUCTS(id, at, to, n, who) FIELD(id, at, 0, STRUCTS, who, to, n)
#define RING_OF(to, n, who)         FIELD(ENTRIES, 0, 0, ENTRIES, who, to, n)

#define FIELDS(...) ((const struct abi_field[]){__VA_ARGS__})
#define STRUCT(type, name, size, ...) \
    [ABI_##type] = {name, FIELDS(__VA_ARGS__), G_N_ELEMENTS(FIELDS(__VA_ARGS__)), (size)}
#define OPAQUE(type, name, size) [ABI_##type] = {name, NULL, 0, (size)}

#define REPORT_CURSORS U32(READ_CURSOR, 0x00, HOST), U32(WRITE_CURSOR, 0x20, FIRMWARE)
#define CHANNEL(ring) \
    POINTER(READ_CURSOR, 0x00, U32), POINTER(DONE_CURSOR, 0x08, U32), \
    POINTER(WRITE_CURSOR, 0x10, U32), POINTER(RING, 0x18, ring)
#define WORK(notifier, microsequence, stamps) \
    U32(TYPE, 0x00, HOST), U32(CONTEXT, 0x0c, HOST), POINTER(NOTIFIER, notifier, NOTIFIER), \
    POINTER(MICROSEQUENCE, microsequence, OP), U32(MICROSEQUENCE_SIZE, (microsequence) + 8, HOST), \
    POINTER(HOST_STAMP, stamps, U32), POINTER(LANE_STAMP, (stamps) + 0x08, U32), \
    U32(STAMP_VALUE, (stamps) + 0x10, HOST), U32(EVENT_NUMBER, (stamps) + 0x14, HOST)
#define FINISH(stamp) POINTER(LANE_STAMP, stamp, U32), U32(STAMP_VALUE, (stamp) + 8, HOST)

const struct abi_struct m4_structs[ABI_TYPE_COUNT] = {
    STRUCT(U32, "u32", 4, U32(VALUE, 0, BOTH)),
    STRUCT(U64, "u64", 8, U64(VALUE, 0, BOTH)),

    /* Init data */
    STRUCT(ROOT, "root", 0xc8,
        U64(VERSION, 0x00, HOST),
        POINTER(REGION_A, 0x08, REGION_A),
        POINTER(MAIN_CONFIG, 0x18, MAIN_CONFIG),
        POINTER(REGION_C, 0x20, REGION_C),
        POINTER(STATUS_A, 0xa8, STATUS_A),
        POINTER(STATUS_B, 0xb0, STATUS_B),
        POINTER(POWER_STATE, 0xb8, POWER_STATE),
        POINTER(DYNAMIC, 0xc0, DYNAMIC)),
    /* The pointer at 0x2c8 is left out: the reference sets it and maps nothing there. */
    STRUCT(MAIN_CONFIG, "main-config", 0x4b8,
        POINTER(HARDWARE_DATA, 0x000, HARDWARE_DATA),
        OPTIONAL(TIMER_RECORD_COPY, 0x008, TIMER_RECORD),
        POINTER(TIMER_RECORD, 0x010, TIMER_RECORD),
        POINTER(POWER_REQUESTS, 0x018, U32),
        STRUCTS(WORK_CHANNELS, 0x020, WORK_CHANNEL, 12, HOST),
        STRUCTS(CONTROL_CHANNEL, 0x1a0, CONTROL_CHANNEL, 1, HOST),
        POINTER(EVENT_CURSORS, 0x1c0, EVENT_CURSORS),
        POINTER(EVENT_RING, 0x1c8, EVENT_RING),
        POINTER(LOG_CURSORS, 0x1d0, LOG_CURSORS),
        POINTER(LOG_RING, 0x1d8, LOG_RING),
        POINTER(TRACE_CURSORS, 0x1e0, TRACE_CURSORS),
        POINTER(TRACE_RING, 0x1e8, TRACE_RING),
        POINTER(STATS_CURSORS, 0x1f0, STATS_CURSORS),
        POINTER(STATS_RING, 0x1f8, STATS_RING),
        POINTER(LOG_TEXT, 0x200, LOG_TEXT),
        POINTER(TILER_ACTIVITY, 0x254, TILER_ACTIVITY),
        POINTER(FRAGMENT_ACTIVITY, 0x25c, FRAGMENT_ACTIVITY),
        POINTER(COMPUTE_ACTIVITY, 0x264, COMPUTE_ACTIVITY),
        POINTER(RECOVERY_ACTIVITY, 0x26c, RECOVERY_ACTIVITY),
        POINTER(TILER_TABLE, 0x2d8, TILER_TABLE),
        POINTER(POOL_TABLE, 0x2e8, POOL_TABLE),
        POINTER(POWER_CONFIG, 0x469, POWER_CONFIG)),
    STRUCT(HARDWARE_DATA, "hardware-data", 0x2658,
        U64(TIMESTAMP_WINDOW, 0x028, HOST),
        U32(ACCOUNTING, 0xea0, HOST),
        U32(ACCOUNTING_STORAGE, 0xee0, HOST)),
    STRUCT(POWER_CONFIG, "power-config", 0x6578,
        OPTIONAL(TEMPERATURE, 0x3b50, U32),
        OPTIONAL(POWER_EXTRA, 0x6318, POWER_EXTRA)),
    STRUCT(REGION_C, "region-c", 0xe48,
        U32(FAULT_CONTROL, 0xe28, HOST)),
    STRUCT(STATUS_A, "status-a", 0x20,
        U32(STARTED, 0x10, BOTH),
        U32(READY, 0x14, FIRMWARE),
        U32(OPENED, 0x1c, FIRMWARE)),
    STRUCT(STATUS_B, "status-b", 0xeaf0,
        U32(SCHEDULER_REQUEST, 0x4fd4, BOTH)),
    OPAQUE(REGION_A, "region-a", 0x4000),
    OPAQUE(POWER_STATE, "power-state", 0x670),
    OPAQUE(DYNAMIC, "dynamic", 0xbc0),
    OPAQUE(POWER_EXTRA, "power-extra", 0x4000),
    OPAQUE(TIMER_RECORD, "timer-record", 0x88),
    OPAQUE(TILER_ACTIVITY, "tiler-activity", 0xc18),
    OPAQUE(FRAGMENT_ACTIVITY, "fragment-activity", 0x1248),
    OPAQUE(COMPUTE_ACTIVITY, "compute-activity", 0xe10),
    OPAQUE(RECOVERY_ACTIVITY, "recovery-activity", 0x60),
    STRUCT(TILER_TABLE, "tiler-table", 0x4000, RING_OF(HEAP_SLOT, 64, BOTH)),
    OPAQUE(POOL_TABLE, "pool-table", 0x4000),

    /* Rings from the host */
    STRUCT(WORK_CHANNEL, "work-channel", 0x20, CHANNEL(WORK_RING)),
    STRUCT(WORK_RING, "work-ring", 0x1800, RING_OF(CHANNEL_SLOT, 256, HOST)),
    STRUCT(CHANNEL_SLOT, "channel-slot", 0x18,
        POINTER(QUEUE_RECORD, 0x08, QUEUE_RECORD),
        U16(WRITE_CURSOR, 0x14, HOST),
        U8(FIRST_USE, 0x17, HOST)),
    STRUCT(CONTROL_CHANNEL, "control-channel", 0x20, CHANNEL(CONTROL_RING)),
    STRUCT(CONTROL_RING, "control-ring", 0x4000, RING_OF(CONTROL_RECORD, 256, HOST)),
    STRUCT(CONTROL_RECORD, "control-record", 0x40,
        U32(TYPE, 0x00, HOST)),
    STRUCT(REGISTER_POOL, "register-pool", 0x40,
        U32(CONTEXT, 0x04, HOST),
        POINTER(POOL, 0x14, POOL),
        GPU_POINTER(BLOCK_TABLE, 0x1c, HOST),
        GPU_POINTER(BLOCK_TABLE_COPY, 0x24, HOST),
        U32(BLOCK_TABLE_LENGTH, 0x2c, HOST)),
    STRUCT(RELEASE_CONTEXT, "release-context", 0x40,
        U8(CONTEXT_BYTE_38, 0x08, HOST),
        U8(TABLE_INDEX_0, 0x09, HOST),
        U8(TABLE_INDEX_1, 0x0a, HOST),
        U8(CONTEXT_BYTE_4, 0x0b, HOST),
        POINTER(SCHED_CONTEXT, 0x0c, SCHED_CONTEXT)),
    STRUCT(GROW_REPLY, "grow-reply", 0x40,
        U32(GRANTED, 0x04, HOST),
        U32(HEAP_SLOT, 0x08, HOST),
        U32(CONTEXT, 0x0c, HOST),
        U32(REQUEST_NUMBER, 0x10, HOST),
        U32(SUBPIPE, 0x14, HOST),
        U64(HALT_COUNT, 0x18, HOST)),
    STRUCT(LIMIT_REPLY, "limit-reply", 0x40,
        U32(ENGINE, 0x04, HOST),
        POINTER(QUEUE_RECORD, 0x08, QUEUE_RECORD),
        U32(STAMP_VALUE, 0x10, HOST)),

    /* Rings to the host */
    STRUCT(EVENT_CURSORS, "event-cursors", 0x30, REPORT_CURSORS),
    STRUCT(EVENT_RING, "event-ring", 0x4800, RING_OF(EVENT, 256, FIRMWARE)),
    STRUCT(EVENT, "event", 0x48,
        U32(TYPE, 0x00, FIRMWARE)),
    STRUCT(COMPLETION_EVENT, "completion-event", 0x48,
        U32(TYPE, 0x00, FIRMWARE),
        STRUCTS(EVENT_BITS, 0x04, U32, 4, FIRMWARE)),
    STRUCT(POOL_EVENT, "pool-event", 0x48,
        U32(TYPE, 0x00, FIRMWARE),
        U32(CONTEXT, 0x04, FIRMWARE),
        FIELD(POOL, 0x0c, 8, POINTER, FIRMWARE, POOL, 1),
        GPU_POINTER(BLOCK_TABLE, 0x14, FIRMWARE),
        GPU_POINTER(BLOCK_TABLE_COPY, 0x1c, FIRMWARE),
        U32(BLOCK_TABLE_LENGTH, 0x24, FIRMWARE)),
    STRUCT(GROW_EVENT, "grow-event", 0x48,
        U32(TYPE, 0x00, FIRMWARE),
        U32(CONTEXT, 0x04, FIRMWARE),
        U32(HEAP_SLOT, 0x08, FIRMWARE),
        U32(REQUEST_NUMBER, 0x0c, FIRMWARE),
        U32(SUBPIPE, 0x10, FIRMWARE),
        U64(HALT_COUNT, 0x14, FIRMWARE)),
    STRUCT(LIMIT_EVENT, "limit-event", 0x48,
        U32(TYPE, 0x00, FIRMWARE),
        U32(ENGINE, 0x08, FIRMWARE),
        U32(EVENT_NUMBER, 0x0c, FIRMWARE),
        U32(STAMP_VALUE, 0x10, FIRMWARE)),
    STRUCT(LOG_CURSORS, "log-cursors", 0x1b0, RING_OF(EVENT_CURSORS, 9, BOTH)),
    STRUCT(TRACE_CURSORS, "trace-cursors", 0x30, REPORT_CURSORS),
    STRUCT(STATS_CURSORS, "stats-cursors", 0x30, REPORT_CURSORS),
    OPAQUE(LOG_RING, "log-ring", 0x28800),
    OPAQUE(LOG_TEXT, "log-text", 0x79800),
    OPAQUE(TRACE_RING, "trace-ring", 0x9000),
    OPAQUE(STATS_RING, "stats-ring", 0x4800),

    /* Lanes */
    STRUCT(QUEUE_RECORD, "queue-record", 0xb0,
        POINTER(INDEX_BLOCK, 0x00, INDEX_BLOCK),
        POINTER(RING, 0x08, U64),
        POINTER(NOTIFIER_LIST, 0x10, NOTIFIER_LIST),
        POINTER(QUEUE_AREA, 0x18, QUEUE_AREA),
        POINTER(SCHED_CONTEXT, 0xa4, SCHED_CONTEXT)),
    STRUCT(INDEX_BLOCK, "index-block", 0x60,
        U32(DONE_CURSOR, 0x00, FIRMWARE),
        U32(READ_CURSOR, 0x30, FIRMWARE),
        U32(WRITE_CURSOR, 0x40, HOST),
        U32(RING_LENGTH, 0x50, HOST)),
    STRUCT(SCHED_CONTEXT, "sched-context", 0x40,
        U8(TABLE_INDEX_0, 0x00, FIRMWARE),
        U8(TABLE_INDEX_1, 0x01, FIRMWARE),
        U8(CONTEXT_BYTE_4, 0x04, FIRMWARE),
        U8(CONTEXT_BYTE_38, 0x26, FIRMWARE)),
    OPAQUE(QUEUE_AREA, "queue-area", 0x2410),
    OPAQUE(NOTIFIER_LIST, "notifier-list", 0x18),

    /* Items, and what they point to */
    STRUCT(ITEM, "item", 4,
        U32(TYPE, 0x00, HOST)),
    /* The second stamp pointer, at 0x0c, is null in the reference's start-up item. */
    STRUCT(WAIT_ITEM, "wait-item", 0x40,
        POINTER(LANE_STAMP, 0x04, U32),
        U32(STAMP_VALUE, 0x14, HOST),
        U32(STRENGTH, 0x30, HOST)),
    STRUCT(HEAP_ITEM, "heap-item", 0x40,
        U32(HEAP_SLOT, 0x08, HOST),
        U32(BLOCKS, 0x10, HOST),
        POINTER(HEAP, 0x14, HEAP)),
    STRUCT(TILER_WORK, "tiler-work", 0x940, WORK(0x010, 0x770, 0x878),
        U64(HEAP_SLOT, 0x018, HOST),
        POINTER(HEAP, 0x020, HEAP),
        POINTER(SCENE, 0x028, SCENE),
        GPU_POINTER(REGISTERS, 0x740, HOST),
        U16(REGISTER_COUNT, 0x748, HOST),
        U32(FRAGMENT_EVENT, 0x77c, HOST),
        U32(FRAGMENT_STAMP, 0x780, HOST),
        U8(MAY_GROW, 0x864, HOST),
        POINTER(POOL, 0x8fe, POOL)),
    STRUCT(FRAGMENT_WORK, "fragment-work", 0xcc0, WORK(0x020, 0x014, 0xbc0),
        POINTER(SCENE, 0x030, SCENE),
        GPU_POINTER(REGISTERS, 0x780, HOST),
        U16(REGISTER_COUNT, 0x788, HOST),
        GPU_POINTER(PARTIAL_BACKGROUND, 0x930, HOST),
        GPU_POINTER(PARTIAL_END_OF_TILE, 0xa1c, HOST),
        U64(SAMPLE_BYTES, 0xa30, HOST),
        GPU_POINTER(SAMPLER_HEAP, 0xb94, HOST),
        U32(SAMPLER_COUNT, 0xb9c, HOST),
        POINTER(POOL, 0xc46, POOL)),
    STRUCT(COMPUTE_WORK, "compute-work", 0x8c0, WORK(0x010, 0x760, 0x800),
        GPU_POINTER(REGISTERS, 0x720, HOST),
        U16(REGISTER_COUNT, 0x728, HOST),
        GPU_POINTER(STREAM_LAST_WORD, 0x7a0, HOST),
        GPU_POINTER(SAMPLER_HEAP, 0x7e8, HOST),
        U32(SAMPLER_COUNT, 0x7f0, HOST),
        POINTER(POOL, 0x86a, POOL)),
    STRUCT(REGISTER_ENTRY, "register-entry", 12,
        U32(REGISTER_NUMBER, 0x0, HOST),
        U64(VALUE, 0x4, HOST)),
    STRUCT(NOTIFIER, "notifier", 0x100,
        POINTER(TARGET, 0x00, U32),
        U32(FINISHED, 0x0c, FIRMWARE),
        U32(LINKED, 0x94, FIRMWARE)),
    STRUCT(POOL, "pool", 0x80,
        U32(BLOCK_TABLE_LENGTH, 0x48, FIRMWARE),
        POINTER(USE_COUNT, 0x4c, U32)),

    /* The tiler heap */
    STRUCT(HEAP, "heap", 0x88,
        POINTER(PAGE_LIST, 0x20, U32),
        U32(PAGE_LIST_SIZE, 0x30, HOST),
        U32(PAGES, 0x34, FIRMWARE),
        U32(BLOCK_LIMIT, 0x38, HOST),
        U32(BLOCKS, 0x3c, FIRMWARE),
        POINTER(BLOCK_LIST, 0x44, U64),
        POINTER(HEAP_CONTROL, 0x4c, HEAP_CONTROL),
        U32(LAST_PAGE, 0x54, FIRMWARE),
        POINTER(USE_COUNT, 0x64, U32)),
    STRUCT(HEAP_CONTROL, "heap-control", 0x64,
        U32(BLOCKS, 0x00, HOST)),
    STRUCT(HEAP_SLOT, "heap-slot", 0x10,
        U32(PAGES, 0x04, FIRMWARE)),
    STRUCT(SCENE, "scene", 0x80,
        U32(OVERFLOWS, 0x54, FIRMWARE)),

    /* Microsequence operations */
    STRUCT(OP, "operation", 4,
        U32(TYPE, 0x00, HOST)),
    OPAQUE(OP_START_TILER, "start-tiler", 0x1cc),
    OPAQUE(OP_START_FRAGMENT, "start-fragment", 0x1ec),
    OPAQUE(OP_START_COMPUTE, "start-compute", 0x1bc),
    STRUCT(OP_TIMESTAMP, "timestamp", 0x4c,
        POINTER(INTERNAL_TIME, 0x14, U64),
        OPTIONAL(USER_TIMES, 0x24, TIMESTAMP_PAIR)),
    STRUCT(OP_FINISH_TILER, "finish-tiler", 0x94, FINISH(0x48)),
    STRUCT(OP_FINISH_FRAGMENT, "finish-fragment", 0xbc, FINISH(0x0c)),
    STRUCT(OP_FINISH_COMPUTE, "finish-compute", 0x7c, FINISH(0x2c)),
    STRUCT(TIMESTAMP_PAIR, "timestamp-pair", 0x10,
        FIELD(START, 0x0, 8, OPTIONAL_POINTER, BOTH, U64, 1),
        OPTIONAL(END, 0x8, U64)),
};
/* clang-format on */

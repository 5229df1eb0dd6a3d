/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The firmware's structures as data. The model names a structure and a field; each chip's table
 * says where the field is, who writes it and what it points to.
 */
#ifndef FWSIM_ABI_ABI_H
#define FWSIM_ABI_ABI_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/bytes.h"

enum abi_type {
    ABI_NONE,
    ABI_U32,
    ABI_U64,

    ABI_ROOT,
    ABI_REGION_A,
    ABI_REGION_C,
    ABI_STATUS_A,
    ABI_STATUS_B,
    ABI_POWER_STATE,
    ABI_DYNAMIC,
    ABI_MAIN_CONFIG,
    ABI_HARDWARE_DATA,
    ABI_POWER_CONFIG,
    ABI_POWER_EXTRA,
    ABI_TIMER_RECORD,
    ABI_TILER_ACTIVITY,
    ABI_FRAGMENT_ACTIVITY,
    ABI_COMPUTE_ACTIVITY,
    ABI_RECOVERY_ACTIVITY,
    ABI_TILER_TABLE,
    ABI_POOL_TABLE,

    ABI_WORK_CHANNEL,
    ABI_WORK_RING,
    ABI_CHANNEL_SLOT,
    ABI_CONTROL_CHANNEL,
    ABI_CONTROL_RING,
    ABI_CONTROL_RECORD,
    ABI_REGISTER_POOL,
    ABI_RELEASE_CONTEXT,
    ABI_GROW_REPLY,
    ABI_LIMIT_REPLY,

    ABI_EVENT_CURSORS,
    ABI_EVENT_RING,
    ABI_EVENT,
    ABI_COMPLETION_EVENT,
    ABI_POOL_EVENT,
    ABI_GROW_EVENT,
    ABI_LIMIT_EVENT,
    ABI_TIMEOUT_EVENT,
    ABI_LOG_CURSORS,
    ABI_LOG_RING,
    ABI_LOG_TEXT,
    ABI_TRACE_CURSORS,
    ABI_TRACE_RING,
    ABI_STATS_CURSORS,
    ABI_STATS_RING,

    ABI_QUEUE_RECORD,
    ABI_QUEUE_AREA,
    ABI_INDEX_BLOCK,
    ABI_NOTIFIER_LIST,
    ABI_SCHED_CONTEXT,
    ABI_NOTIFIER,
    ABI_POOL,
    ABI_ITEM,
    ABI_WAIT_ITEM,
    ABI_HEAP_ITEM,
    ABI_TILER_WORK,
    ABI_FRAGMENT_WORK,
    ABI_COMPUTE_WORK,
    ABI_REGISTER_ENTRY,

    ABI_HEAP,
    ABI_HEAP_CONTROL,
    ABI_HEAP_SLOT,
    ABI_SCENE,

    ABI_OP,
    ABI_OP_START_TILER,
    ABI_OP_START_FRAGMENT,
    ABI_OP_START_COMPUTE,
    ABI_OP_TIMESTAMP,
    ABI_OP_FINISH_TILER,
    ABI_OP_FINISH_FRAGMENT,
    ABI_OP_FINISH_COMPUTE,
    ABI_TIMESTAMP_PAIR,

    ABI_REGISTER_WINDOW,
    ABI_FLUSH_CURSORS,
    ABI_FLUSH_RING,
    ABI_HANDOFF,
    ABI_FLUSH_SLOT,
    ABI_TRACE_RECORD,
    ABI_ITEM_RING,
    ABI_MICROSEQUENCE,
    ABI_STAGE_RECORD,
    ABI_RENDER_BLANK,
    ABI_PAGE_LIST,
    ABI_BLOCK_LIST,
    ABI_SAVE_AREA,
    ABI_STAMP,
    ABI_TIME,

    ABI_SECONDARY_ROOT,
    ABI_SECONDARY_CONFIG,
    ABI_TABLE_LEVEL,
    ABI_SEQUENCE_RECORD,
    ABI_SETUP_ITEM,
    ABI_GROUP_END_ITEM,

    ABI_TYPE_COUNT
};

/* One name can stand in several structures, at different offsets. */
enum abi_field_id {
    F_NONE,
    F_VALUE,
    F_TYPE,
    F_ENTRIES,
    F_READ_CURSOR,
    F_DONE_CURSOR,
    F_WRITE_CURSOR,
    F_RING,
    F_RING_LENGTH,

    F_CONTEXT,
    F_NOTIFIER,
    F_MICROSEQUENCE,
    F_MICROSEQUENCE_SIZE,
    F_HOST_STAMP,
    F_LANE_STAMP,
    F_STAMP_VALUE,
    F_EVENT_NUMBER,
    F_STRENGTH,
    F_REGISTERS,
    F_REGISTER_COUNT,
    F_REGISTER_NUMBER,
    F_STREAM_LAST_WORD,
    F_SAMPLER_HEAP,
    F_SAMPLER_COUNT,
    F_INTERNAL_TIME,
    F_USER_TIMES,
    F_START,
    F_END,
    F_TARGET,
    F_FINISHED,
    F_LINKED,
    F_EVENT_BITS,

    F_POOL,
    F_USE_COUNT,
    F_BLOCK_TABLE,
    F_BLOCK_TABLE_COPY,
    F_BLOCK_TABLE_LENGTH,

    F_HEAP,
    F_HEAP_SLOT,
    F_HEAP_CONTROL,
    F_SCENE,
    F_MAY_GROW,
    F_FRAGMENT_EVENT,
    F_FRAGMENT_STAMP,
    F_PARTIAL_BACKGROUND,
    F_PARTIAL_END_OF_TILE,
    F_SAMPLE_BYTES,
    F_TILE_KIB,
    F_PAGE_LIST,
    F_PAGE_LIST_SIZE,
    F_PAGES,
    F_LAST_PAGE,
    F_BLOCK_LIST,
    F_BLOCKS,
    F_BLOCK_LIMIT,
    F_OVERFLOWS,
    F_GRANTED,
    F_REQUEST_NUMBER,
    F_SUBPIPE,
    F_HALT_COUNT,
    F_ENGINE,

    F_QUEUE_RECORD,
    F_FIRST_USE,
    F_INDEX_BLOCK,
    F_NOTIFIER_LIST,
    F_QUEUE_AREA,
    F_SCHED_CONTEXT,
    F_TABLE_INDEX_0,
    F_TABLE_INDEX_1,
    F_CONTEXT_BYTE_4,
    F_CONTEXT_BYTE_38,

    F_VERSION,
    F_REGION_A,
    F_REGION_C,
    F_STATUS_A,
    F_STATUS_B,
    F_POWER_STATE,
    F_DYNAMIC,
    F_MAIN_CONFIG,
    F_HARDWARE_DATA,
    F_TIMER_RECORD,
    F_TIMER_RECORD_COPY,
    F_POWER_REQUESTS,
    F_WORK_CHANNELS,
    F_CONTROL_CHANNEL,
    F_EVENT_CURSORS,
    F_EVENT_RING,
    F_LOG_CURSORS,
    F_LOG_RING,
    F_LOG_TEXT,
    F_TRACE_CURSORS,
    F_TRACE_RING,
    F_STATS_CURSORS,
    F_STATS_RING,
    F_TILER_ACTIVITY,
    F_FRAGMENT_ACTIVITY,
    F_COMPUTE_ACTIVITY,
    F_RECOVERY_ACTIVITY,
    F_TILER_TABLE,
    F_POOL_TABLE,
    F_POWER_CONFIG,
    F_POWER_EXTRA,
    F_TEMPERATURE,
    F_TIMESTAMP_WINDOW,
    F_ACCOUNTING,
    F_ACCOUNTING_STORAGE,
    F_FAULT_CONTROL,
    F_STARTED,
    F_READY,
    F_OPENED,
    F_SCHEDULER_REQUEST,

    F_REGISTER_WINDOWS,
    F_PHYSICAL,
    F_ADDRESS,
    F_LENGTH,
    F_FLAGS,
    F_QUEUE_ID,
    F_PRIORITY_CLASS,
    F_WORK,
    F_WORK_ID,
    F_OWN_STAMP,
    F_REGISTER_LIST,
    F_REGISTER_BYTES,
    F_SAMPLER_LIMIT,
    F_RESTART,
    F_BACKGROUND,
    F_SAVE_AREA,
    F_SCRATCH,
    F_SCENE_BUFFER,
    F_POOL_SLOT,
    F_CAPACITY,
    F_INSTANCE_LENGTH,
    F_SCENE_CURSOR,
    F_HEAP_STATE,
    F_LAYER_STATE,
    F_UTILE_MODE,
    F_LAST_TILE,

    F_COUNT
};

enum abi_kind {
    ABI_ABSENT,
    ABI_INTEGER,
    ABI_POINTER,          /* a firmware address */
    ABI_OPTIONAL_POINTER, /* null in some driver that works */
    ABI_GPU_POINTER,
    ABI_STRUCTS, /* `count` of `target`, in place */
    ABI_ENTRIES, /* the same, but each is valid only once a cursor has passed it */
    ABI_FLOAT,
    ABI_BYTES,         /* `count` bytes with no known layout */
    ABI_ADDRESS,       /* a firmware address that nothing may follow */
    ABI_WINDOW_OFFSET, /* a GPU address, less the chip's window base */
    ABI_REGISTER_LIST, /* room for `count` register entries; F_REGISTER_COUNT of them count */
};

enum abi_owner {
    ABI_HOST,
    ABI_FIRMWARE, /* the host only gives the starting value */
    ABI_BOTH,
};

/* What `value` says of each element of a field. */
enum abi_expectation {
    ABI_ANYTHING,
    ABI_REQUIRED,
    ABI_USUAL, /* the reference's constant; a driver that works may differ */
    ABI_BELOW,
    ABI_NOT_ZERO,
};

/* How a field depends on its `peer`. */
enum abi_relation {
    ABI_UNRELATED,
    ABI_COPY,        /* equals that field of the Work that it belongs to, or of that Work's scene */
    ABI_TWIN,        /* equals that field of its own structure */
    ABI_ALIAS,       /* the GPU's address for the memory that the peer holds or points to */
    ABI_SIZED,       /* points to `extent` bytes for each that the peer counts */
    ABI_AS_REGISTER, /* has no peer, and equals `peer_register` in its Work's list */
};

struct abi_field {
    const char *name; /* in capitals */
    uint64_t value;
    uint64_t tag_bits; /* of a GPU address, which are no part of it */
    uint32_t offset;
    uint32_t count;  /* of elements; more than 1 makes an array */
    uint32_t extent; /* bytes behind a GPU address, if known */
    uint32_t peer_register;
    uint16_t alignment;
    uint8_t size; /* of one integer, float or pointer */
    enum abi_field_id id;
    enum abi_field_id peer;
    enum abi_kind kind;
    enum abi_owner owner;
    enum abi_type target;
    enum abi_expectation expect;
    enum abi_relation relation;

    bool varies : 1;       /* between equal runs: a time or a random number */
    bool chosen : 1;       /* the driver's free choice: a slot, number, stamp or own GPU address */
    bool written : 1;      /* its target must be writable */
    bool uncached : 1;     /* its target must not be cached by the firmware */
    bool back_link : 1;    /* its target is reached by a better path, or lies inside one that is */
    bool may_be_null : 1;  /* of a GPU address */
    bool in_context_0 : 1; /* of a GPU address; others are in their Work's context */
};

/* A register that a Work's list is known to set. */
struct abi_register {
    uint32_t number;
    struct abi_field value; /* at offset 0 */
};

struct abi_struct {
    const char *name;               /* stored in traces; NULL if the chip has no such structure */
    const struct abi_field *fields; /* those that the model uses, indexed by enum abi_field_id */
    uint32_t field_count;
    uint32_t size;
    const struct abi_field *details; /* all others */
    uint32_t detail_count;
    uint32_t register_count;
    const struct abi_register *registers; /* of a Work, in the reference's order */
};

/* A structure in firmware memory. */
struct abi_object {
    enum abi_type type;
    uint64_t address;
};

/* `structs` has ABI_TYPE_COUNT rows. These two know only the fields that the model uses. */
static inline bool abi_has_field(const struct abi_struct *structs, enum abi_type type,
                                 enum abi_field_id id)
{
    return id < structs[type].field_count && structs[type].fields[id].kind != ABI_ABSENT;
}

static inline const struct abi_field *abi_field(const struct abi_struct *structs,
                                                enum abi_type type, enum abi_field_id id)
{
    g_assert(abi_has_field(structs, type, id));
    return &structs[type].fields[id];
}

/* These three know the details too, and give NULL for what the chip lacks. */
const struct abi_field *abi_find_field(const struct abi_struct *structs, enum abi_type type,
                                       enum abi_field_id id);
const struct abi_field *abi_field_at(const struct abi_struct *structs, enum abi_type type,
                                     uint64_t offset);
const struct abi_register *abi_find_register(const struct abi_struct *structs, enum abi_type work,
                                             uint32_t number);

/* Every const struct abi_field of a structure, by offset. To be unreferenced. */
GPtrArray *abi_fields_in_order(const struct abi_struct *structs, enum abi_type type);

uint64_t abi_field_extent(const struct abi_struct *structs, const struct abi_field *field);

/* The size of what a firmware pointer names. `bytes` are those of its structure. */
uint64_t abi_target_size(const struct abi_struct *structs, enum abi_type type,
                         const struct abi_field *field, const uint8_t *bytes);

/* ABI_NONE if there is no such structure. */
enum abi_type abi_type_named(const struct abi_struct *structs, const char *name);

/* Whether the byte lies in a field that the model uses. */
bool abi_byte_is_described(const struct abi_struct *structs, enum abi_type type, uint64_t offset);

/* Bit 0 of a register's number is a flag. */
static inline bool abi_registers_are_one(uint32_t number, uint32_t other)
{
    return (number ^ other) >> 1 == 0;
}

static inline bool abi_is_pointer(const struct abi_field *field)
{
    return field->kind == ABI_POINTER || field->kind == ABI_OPTIONAL_POINTER;
}

/* An integer, float or address of the field's size. */
static inline uint64_t abi_load_integer(const struct abi_field *field, const uint8_t *element)
{
    /* Constant sizes become single loads. */
    return field->size == sizeof(uint64_t)   ? load_le(element, sizeof(uint64_t))
           : field->size == sizeof(uint32_t) ? load_le(element, sizeof(uint32_t))
           : field->size == sizeof(uint16_t) ? load_le(element, sizeof(uint16_t))
                                             : *element;
}

/* Element `index` of such a field, from the bytes of its structure. */
static inline uint64_t abi_load(const struct abi_field *field, const uint8_t *bytes, size_t index)
{
    return abi_load_integer(field, bytes + field->offset + index * field->size);
}

#endif

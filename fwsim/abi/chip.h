/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Everything that the model knows about one chip and its firmware build. */
#ifndef FWSIM_ABI_CHIP_H
#define FWSIM_ABI_CHIP_H

#include "abi/abi.h"
#include "abi/pass.h"
#include "fwsim.h"

/* In both table indices of a scheduling context that the firmware has not met. */
#define CONTEXT_UNBOUND 0xff

enum engine {
    ENGINE_TILER = FWSIM_ENGINE_TILER,
    ENGINE_FRAGMENT = FWSIM_ENGINE_FRAGMENT,
    ENGINE_COMPUTE = FWSIM_ENGINE_COMPUTE,
    ENGINE_COUNT = FWSIM_ENGINE_COUNT,
};

/* Each runs on a coprocessor of its own. A secondary serves only a control ring. */
enum instance {
    INSTANCE_PRIMARY,
    INSTANCE_SECONDARY,
    INSTANCE_COUNT,
};

struct instance_layout {
    enum abi_type root;    /* of its init data; ABI_NONE if the chip has no such instance */
    uint64_t table_offset; /* of its top table, in the pagetables region */
    uint64_t data_offset;  /* of its share of the firmware region */
};

/* The value of F_FAULT_CONTROL with which a shader's stray access faults. */
#define FAULT_CONTROL_HARD 0

enum identity_register {
    IDENTITY_VERSION,
    IDENTITY_COUNTS,
    IDENTITY_MORE_COUNTS,
    IDENTITY_CLUSTERS,
    IDENTITY_CORE_MASK,
    IDENTITY_REGISTER_COUNT,
};

/* What a GPU and its firmware say about themselves. A replay takes these from its recording. */
struct identity {
    uint32_t registers[IDENTITY_REGISTER_COUNT];
    uint16_t lowest_rtkit_version;
    uint16_t highest_rtkit_version;
    uint32_t endpoints[8];        /* a bit each */
    uint64_t crash_buffer_offset; /* in the firmware region */
    uint64_t crash_buffer_size;
};

/* Offsets in the SGX block. 0 stands for a register that is not known on the chip. */
struct sgx_registers {
    uint32_t identity[IDENTITY_REGISTER_COUNT];
    uint32_t performance_state;
    uint32_t bus_bridges[2];
    uint32_t bus_bridge_bits[2]; /* not offsets: what each holds after reset */
    uint32_t start_setting;
    uint32_t host_cursors; /* a page of RAM, with the firmware's page after it */
    uint32_t engines_busy[2];
    uint32_t fault_bank;
    uint32_t fault_status;
    uint32_t fault_address;
    uint32_t fault_detail;
};

enum action {
    ACTION_NONE,

    ACTION_WAIT_FOR_STAMP, /* items */
    ACTION_BIND_HEAP,
    ACTION_RUN_WORK,
    ACTION_FOLLOW_WORK, /* it is done when the Work before it is */

    ACTION_START_ENGINE, /* microsequence operations */
    ACTION_NOTE_START_TIME,
    ACTION_WAIT_FOR_ENGINE,
    ACTION_NOTE_END_TIME,
    ACTION_FINISH,
    ACTION_END,

    ACTION_OPEN, /* control records */
    ACTION_REGISTER_POOL,
    ACTION_EXTEND_POOL,
    ACTION_RELEASE_CONTEXT,
    ACTION_READ_SETTINGS,
    ACTION_ANSWER_GROWTH,
    ACTION_ANSWER_LIMIT,
};

/* What the first word of an item, an operation or a control record stands for. */
struct opcode {
    uint32_t word;
    enum abi_type type;
    enum action action;
    enum engine engine; /* of a Work, and of the operations that start and finish one */
};

struct opcode_table {
    const struct opcode *rows;
    size_t count;
};

enum doorbell_service {
    SERVES_CONTROL = 1 << 0,
    SERVES_SECONDARY_CONTROL = 1 << 1,
    SERVES_NAMED_WORK = 1 << 2, /* the channel that the target names */
    SERVES_ALL_WORK = 1 << 3,
};

/* What a message of this type makes the firmware look at, for a range of targets. */
struct doorbell {
    uint8_t type;
    uint8_t first_target;
    uint8_t last_target;
    unsigned services;
};

struct doorbell_table {
    const struct doorbell *rows;
    size_t count;
};

/* A value in a Work's register list: some of a register's bits, times `scale`, plus `bias`. */
struct register_field {
    enum engine list;
    uint32_t number;
    uint64_t mask;
    uint64_t scale; /* 0 stands for 1 */
    uint64_t bias;
    bool is_logarithm;
};

/* In nanoseconds. docs/fidelity.md says which figures are published. */
struct timing {
    uint64_t start;    /* from the run bit to the greeting */
    uint64_t power_on; /* from the last endpoint map */
    uint64_t init_data;
    uint64_t message;
    uint64_t completion; /* from a Work's end */
    uint64_t compute;    /* the least that a job or a stage takes */
    uint64_t tiler;
    uint64_t fragment;
    uint64_t render_to_compute; /* from a render's end to the start of a job that waits for it */
};

struct chip {
    enum fwsim_chip id;
    const char *name;
    const char *firmware_build;
    struct fwsim_memory_map map;
    uint64_t reference_ram_size;
    struct fwsim_board reference_board;
    struct identity identity;
    struct sgx_registers sgx;
    struct timing timing;

    struct instance_layout instances[INSTANCE_COUNT];
    uint8_t init_reply; /* with none, the firmware serves its control ring unasked instead */
    struct doorbell_table doorbells;
    bool doorbells_on_either_endpoint;
    bool lane_cursors_run_free; /* they count past the ring's length; a ring of 0 never wraps */
    uint32_t read_ahead_works;  /* more unretired Works and barriers stall a lane; or 0 */

    const struct abi_struct *structs;
    struct opcode_table items;
    struct opcode_table operations; /* empty if Works have no microsequence */
    struct opcode_table control_records;
    uint64_t interface_version;
    uint64_t timestamp_window_size;
    uint64_t window_base; /* of the 32-bit offsets that the tiler takes */
    uint64_t shader_base;
    uint32_t start_registers[ENGINE_COUNT]; /* later entries of a list are not the job's; or 0 */
    struct register_field spare_context;    /* for a Work whose own slot is not valid; or none */
    struct register_field compute_stream;
    struct register_field render_stream;
    struct register_field pass[PASS_INPUT_COUNT]; /* a mask of 0: it is in the Work instead */
    uint32_t fault_event;
    uint32_t completion_event;
    uint32_t timeout_event;
    uint32_t grow_event;
    uint32_t limit_event;
    uint32_t pool_event;
};

extern const struct chip m4_chip;
extern const struct abi_struct m4_structs[ABI_TYPE_COUNT];
extern const struct chip a18pro_chip;
extern const struct abi_struct a18pro_structs[ABI_TYPE_COUNT];

static inline bool chip_has(const struct chip *chip, enum abi_type type)
{
    return chip->structs[type].name != NULL;
}

/* Whether a physical address lies in the host's or the firmware's page of cursors. */
static inline bool chip_has_cursor_at(const struct chip *chip, uint64_t address)
{
    return chip->sgx.host_cursors &&
           address - (chip->map.sgx.base + chip->sgx.host_cursors) < 2 * FWSIM_PAGE_SIZE;
}

static inline bool chip_has_secondary(const struct chip *chip)
{
    return chip->instances[INSTANCE_SECONDARY].root != ABI_NONE;
}

/* NULL if there is none. */
const struct chip *chip_find(uint64_t id);
const struct chip *chip_named(const char *name); /* in any letter case */
const struct opcode *opcode_find(const struct opcode_table *table, uint64_t word);

/* Remembers the rows that one table gave last. Starts as zeros. */
struct opcode_memo {
    const struct opcode *rows[32];
};

static inline const struct opcode *opcode_recall(struct opcode_memo *memo,
                                                 const struct opcode_table *table, uint32_t word)
{
    /* Operations differ in their lowest or their highest bits. */
    const struct opcode **row = &memo->rows[(word ^ word >> 27) % G_N_ELEMENTS(memo->rows)];

    if (G_UNLIKELY(!*row || (*row)->word != word)) {
        *row = opcode_find(table, word);
    }
    return *row;
}

struct identity chip_identity(const struct chip *chip, const struct fwsim_board *board);

const char *engine_name(enum engine engine);
const char *region_name(enum fwsim_region region);
const char *tlbi_name(uint64_t kind); /* NULL unless it is an enum fwsim_tlbi */

#endif

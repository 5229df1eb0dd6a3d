/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a structure's table asks of it, sorted once into lists that are quick to run through. */
#ifndef FWSIM_RULES_CONTRACT_PLAN_H
#define FWSIM_RULES_CONTRACT_PLAN_H

#include "abi/chip.h"

/* What a Work says about itself, and others repeat. Each is named after its field. */
/* clang-format off */
#define FACTS(X) \
    X(WORK) X(QUEUE_RECORD) X(REGISTER_LIST) X(CONTEXT) X(NOTIFIER) X(HOST_STAMP) X(LANE_STAMP) \
    X(STAMP_VALUE) X(EVENT_NUMBER) X(WORK_ID) X(POOL) X(HEAP) X(HEAP_SLOT) X(SCENE) \
    X(SCENE_BUFFER) X(SCENE_CURSOR) X(SCRATCH) X(HEAP_STATE) X(LAYER_STATE) X(UTILE_MODE) \
    X(LAST_TILE)
/* clang-format on */

enum fact {
#define FACT_ROW(name) FACT_##name,
    FACTS(FACT_ROW)
#undef FACT_ROW
    FACT_COUNT
};

/* Eight bytes of the structure, some bits of which have an expected value. */
struct constant {
    uint64_t mask;
    uint64_t value;
    uint32_t offset;
    const struct abi_field *field;
};

/* A pointer, and what it needs of the memory behind it. */
struct reach {
    const struct abi_field *field;
    const struct abi_field *counter; /* multiplies the field's extent; or NULL */
    uint64_t size;                   /* at the least */
    uint64_t base;                   /* added to it */
    uint64_t odd_bits;               /* a value with one of these takes a closer look */
    uint32_t offset;
    unsigned needs;
    bool may_be_null;
};

/* A field's value, as part of eight bytes that lie within its structure. */
struct cut {
    uint64_t mask;
    uint32_t offset;
    uint32_t shift;
};

/* A field, and what it is compared with. */
struct bond {
    const struct abi_field *field;
    const struct abi_field *peer;
    struct cut value;
    struct cut peer_value; /* no wider than the field */
};

/* A field that gives or repeats a fact. */
struct mention {
    const struct abi_field *field;
    struct cut value; /* without its tag bits */
    uint64_t base;    /* added to it */
    enum fact fact;
};

enum byte_owner {
    BYTE_UNWATCHED,
    BYTE_OF_HOST,
    BYTE_OF_FIRMWARE,
};

struct plan {
    enum abi_type type;
    uint32_t size;
    const struct abi_field *by_id[F_COUNT];
    uint8_t *owners;        /* an enum byte_owner for each byte */
    GArray *constants;      /* struct constant */
    GArray *limits;         /* struct abi_field */
    GArray *pointers;       /* struct reach */
    GArray *gpu_addresses;  /* struct reach */
    GArray *twins;          /* struct bond: `peer` is in the same structure */
    GArray *aliases;        /* struct abi_field */
    GArray *register_twins; /* struct bond: `peer` is in the plan of the Work's registers */
    GArray *copies;         /* struct mention */
    GArray *sources;        /* struct mention */
    bool has_warned;        /* of an unusual constant */

    /* A Work's counted registers, as a structure of their values in the table's order. */
    struct plan *registers;
    GArray *rows; /* struct abi_field, in such a plan */
};

struct plan *plan_new(const struct chip *chip, enum abi_type type);
void plan_free(struct plan *plan);

/* Its field's id, and that field's name in lower case. */
enum abi_field_id fact_field(enum fact fact);
char *fact_name(enum fact fact);

static inline uint64_t cut_load(const struct cut *cut, const uint8_t *bytes)
{
    return load_le(bytes + cut->offset, sizeof(uint64_t)) >> cut->shift & cut->mask;
}

/* 0 if the structure has no such field. */
static inline uint64_t plan_load(const struct plan *plan, const uint8_t *bytes,
                                 enum abi_field_id id)
{
    return plan->by_id[id] ? abi_load(plan->by_id[id], bytes, 0) : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is a name that it declares. */
#define FOR_EACH(type, each, array)                                         \
    for (const struct type *each = (const struct type *)(array)->data,      \
                           *each##_end = each ? each + (array)->len : NULL; \
         each != each##_end; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

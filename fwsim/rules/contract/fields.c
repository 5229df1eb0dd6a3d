/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Holds the values in one structure to its table. */
#include "rules/contract/contract.h"

const struct facts no_facts = {0};

bool look_at(struct contract *c, struct abi_object object, const struct facts *facts,
             struct small_subject *small)
{
    struct plan *plan = plan_of(c, object.type);

    g_assert(plan->size <= sizeof(small->bytes));
    small->subject = (struct subject){plan, object.address, small->bytes, facts, NULL};
    return sight_read(&c->sight, MMU_FIRMWARE_SPACE, object.address, small->bytes, plan->size);
}

struct place place_in(const struct subject *subject, const struct abi_field *field)
{
    /* A register's value lies after its number. */
    enum {
        ENTRY_SIZE = sizeof(uint32_t) + sizeof(uint64_t)
    };
    const uint64_t offset =
        subject->entries
            ? subject->entries[field->offset / sizeof(uint64_t)] * ENTRY_SIZE + sizeof(uint32_t)
            : field->offset;
    return (struct place){subject->facts->job, subject->address + offset, subject->plan->type,
                          field};
}

struct place place_at(struct contract *c, struct abi_object object, enum abi_field_id id,
                      uint64_t job)
{
    const struct abi_field *field = plan_of(c, object.type)->by_id[id];
    return (struct place){job, object.address + (field ? field->offset : 0), object.type, field};
}

static uint64_t mentioned(const struct mention *mention, const uint8_t *bytes)
{
    return cut_load(&mention->value, bytes) + mention->base;
}

void learn_from(const struct subject *subject, struct facts *facts)
{
    FOR_EACH (mention, source, subject->plan->sources) {
        learn(facts, source->fact, mentioned(source, subject->bytes));
    }
}

static uint64_t difference(const struct subject *subject, const struct constant *constant)
{
    return (load_le(subject->bytes + constant->offset, sizeof(uint64_t)) & constant->mask) ^
           constant->value;
}

/* The first element that is not as expected. */
static struct place find_element(const struct subject *subject, const struct abi_field *field,
                                 uint64_t *value)
{
    struct place place = place_in(subject, field);
    for (uint32_t i = 0;
         (*value = abi_load(field, subject->bytes, i)) == field->value && i + 1 < field->count;
         i++) {
        place.address += field->size;
    }
    return place;
}

static void report_required(struct contract *c, const struct subject *subject,
                            const struct abi_field *field)
{
    uint64_t value;
    const struct place place = find_element(subject, field, &value);

    if (field->owner == ABI_FIRMWARE) {
        core_report(c->core, RULE_STALE_FIELD, place,
                    "is 0x%" PRIx64 ", but the firmware expects to find 0x%" PRIx64 " there", value,
                    field->value);
    } else {
        core_report(c->core, RULE_REQUIRED_VALUE, place, "is 0x%" PRIx64 ", not 0x%" PRIx64, value,
                    field->value);
    }
}

/* A driver that differs from the reference does so in every object, so each type warns once. */
static void report_unusual(struct contract *c, const struct subject *subject,
                           const struct abi_field *field, unsigned others)
{
    uint64_t value;
    const struct place place = find_element(subject, field, &value);
    g_autofree char *more =
        others ? g_strdup_printf("; %u more of its constants differ", others) : NULL;

    subject->plan->has_warned = true;
    core_report(c->core, RULE_UNUSUAL_CONSTANT, place,
                "is 0x%" PRIx64 ", where the reference driver has 0x%" PRIx64 "%s", value,
                field->value, more ? more : "");
}

G_GNUC_NO_INLINE static void report_constants(struct contract *c, const struct subject *subject)
{
    const struct abi_field *previous = NULL;
    const struct abi_field *first_unusual = NULL;
    unsigned unusual = 0;

    FOR_EACH (constant, constant, subject->plan->constants) {
        if (constant->field == previous || !difference(subject, constant)) {
            continue;
        }
        previous = constant->field;
        if (previous->expect == ABI_REQUIRED) {
            report_required(c, subject, previous);
        } else if (unusual++ == 0) {
            first_unusual = previous;
        }
    }
    if (first_unusual && !subject->plan->has_warned) {
        report_unusual(c, subject, first_unusual, unusual - 1);
    }
}

static void check_constants(struct contract *c, const struct subject *subject)
{
    uint64_t wrong_bits = 0;
    FOR_EACH (constant, constant, subject->plan->constants) {
        wrong_bits |= difference(subject, constant);
    }
    if (wrong_bits) {
        report_constants(c, subject);
    }
}

static void check_limits(struct contract *c, const struct subject *subject)
{
    FOR_EACH (abi_field, field, subject->plan->limits) {
        const uint64_t value = abi_load(field, subject->bytes, 0);
        if (field->expect == ABI_NOT_ZERO && value == 0) {
            core_report(c->core, RULE_VALUE_OUT_OF_RANGE, place_in(subject, field),
                        "is 0, but must be at least 1");
        } else if (field->expect == ABI_BELOW && value >= field->value) {
            core_report(c->core, RULE_VALUE_OUT_OF_RANGE, place_in(subject, field),
                        "is %" PRIu64 ", but must be below %" PRIu64, value, field->value);
        }
    }
}

G_GNUC_NO_INLINE static void report_twin(struct contract *c, const struct subject *subject,
                                         const struct bond *twin, uint64_t value, uint64_t expected)
{
    g_autofree char *name = g_ascii_strdown(twin->peer->name, -1);

    core_report(c->core, RULE_COPY_MISMATCH, place_in(subject, twin->field),
                "is 0x%" PRIx64 ", not the 0x%" PRIx64 " of %s", value, expected, name);
}

static inline void check_twins(struct contract *c, const struct subject *subject,
                               const GArray *twins, const uint8_t *peers)
{
    FOR_EACH (bond, twin, twins) {
        const uint64_t value = cut_load(&twin->value, subject->bytes);
        const uint64_t expected = cut_load(&twin->peer_value, peers);
        if (value != expected && (value || twin->field->kind != ABI_OPTIONAL_POINTER)) {
            report_twin(c, subject, twin, value, expected);
        }
    }
}

G_GNUC_NO_INLINE static void report_copy(struct contract *c, const struct subject *subject,
                                         const struct mention *copy)
{
    g_autofree char *name = fact_name(copy->fact);

    core_report(c->core, RULE_COPY_MISMATCH, place_in(subject, copy->field),
                "is 0x%" PRIx64 ", but the %s of its Work is 0x%" PRIx64,
                mentioned(copy, subject->bytes), name, subject->facts->values[copy->fact]);
}

inline void check_copies(struct contract *c, const struct subject *subject)
{
    const struct facts *facts = subject->facts;
    const uint8_t *bytes = subject->bytes;

    FOR_EACH (mention, copy, subject->plan->copies) {
        if (mentioned(copy, bytes) != facts->values[copy->fact] && knows(facts, copy->fact)) {
            report_copy(c, subject, copy);
        }
    }
}

void check_structure(struct contract *c, const struct subject *subject)
{
    check_constants(c, subject);
    check_limits(c, subject);
    check_pointers(c, subject);
    check_twins(c, subject, subject->plan->twins, subject->bytes);
    if (subject->facts->registers) {
        check_twins(c, subject, subject->plan->register_twins, subject->facts->registers);
    }
    check_copies(c, subject);
}

bool check_equal(struct contract *c, enum rule rule, const struct subject *subject,
                 enum abi_field_id id, uint64_t expected, const char *source)
{
    const struct abi_field *field = subject->plan->by_id[id];
    const uint64_t value = field ? abi_load(field, subject->bytes, 0) : expected;

    if (value != expected) {
        core_report(c->core, rule, place_in(subject, field),
                    "is 0x%" PRIx64 ", not 0x%" PRIx64 ": %s", value, expected, source);
    }
    return value == expected;
}

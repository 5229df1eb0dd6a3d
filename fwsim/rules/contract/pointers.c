/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Holds the pointers in one structure to its table: mapping, size, alignment and permission. */
#include "rules/contract/contract.h"

G_GNUC_NO_INLINE static void report_lack(struct contract *c, struct place place, unsigned space,
                                         struct fwsim_range range, unsigned needs, uint64_t address)
{
    const struct view page = *sight_page(&c->sight, space, address);
    const bool is_first = address == range.base;
    const char *lack = sight_lack_text(&c->sight, space, address, needs);
    g_autofree char *where = space == MMU_FIRMWARE_SPACE ? g_strdup("the firmware's tables")
                                                         : g_strdup_printf("context %u", space);
    enum rule rule = is_first ? RULE_UNMAPPED_POINTER : RULE_SHORT_OBJECT;

    if (page.result == MMU_OK) {
        rule = needs & ~page.offers & ~VIEW_UNCACHED ? RULE_WRONG_PERMISSION : RULE_CACHED_TARGET;
    } else if (space != MMU_FIRMWARE_SPACE) {
        rule = RULE_GPU_ADDRESS_UNMAPPED;
    }
    core_report(c->core, rule, place,
                "needs 0x%" PRIx64 " %s%s bytes at 0x%" PRIx64 " in %s, but 0x%" PRIx64 " is %s",
                range.size, needs & VIEW_UNCACHED ? "uncached, " : "",
                needs & MMU_WRITE ? "writable" : "readable", range.base, where, address, lack);
}

static bool check_field_range(struct contract *c, const struct subject *subject,
                              const struct abi_field *field, unsigned space,
                              struct fwsim_range range, unsigned needs)
{
    uint64_t address;

    if (sight_find_lack(&c->sight, space, range, needs, &address)) {
        report_lack(c, place_in(subject, field), space, range, needs, address);
        return false;
    }
    return true;
}

void check_firmware_range(struct contract *c, struct place place, struct fwsim_range range,
                          unsigned needs)
{
    uint64_t address;

    if (sight_find_lack(&c->sight, MMU_FIRMWARE_SPACE, range, needs, &address)) {
        report_lack(c, place, MMU_FIRMWARE_SPACE, range, needs, address);
    }
}

/* False if there is nothing to follow. */
static bool check_form(struct contract *c, const struct subject *subject,
                       const struct abi_field *field, uint64_t value)
{
    if (value == 0 && field->kind != ABI_OPTIONAL_POINTER && !field->may_be_null) {
        const char *target = c->fw->structs[field->target].name;
        core_report(c->core, RULE_NULL_POINTER, place_in(subject, field),
                    "is null, but must give the address of %s%s", target ? "a " : "GPU memory",
                    target ? target : "");
    } else if (field->kind == ABI_WINDOW_OFFSET && value >= TILER_WINDOW_SIZE) {
        core_report(c->core, RULE_VALUE_OUT_OF_RANGE, place_in(subject, field),
                    "is 0x%" PRIx64 ", but must be a 32-bit offset from 0x%" PRIx64, value,
                    c->fw->chip->window_base);
        return false;
    } else if (field->alignment && value % field->alignment) {
        core_report(c->core, RULE_MISALIGNED_POINTER, place_in(subject, field),
                    "is 0x%" PRIx64 ", but must be a multiple of %u", value, field->alignment);
    }
    return value != 0;
}

G_GNUC_NO_INLINE static void examine(struct contract *c, const struct subject *subject,
                                     const struct reach *reach, unsigned space)
{
    const struct abi_field *field = reach->field;
    const uint64_t value = abi_load(field, subject->bytes, 0) & ~field->tag_bits;
    const uint64_t counted =
        reach->counter ? (uint32_t)abi_load(reach->counter, subject->bytes, 0) : 0;
    const struct fwsim_range range = {value + reach->base,
                                      MAX(reach->size, counted * field->extent)};

    /* An offset of 0 is the window's first byte. */
    if (range.size && ((value == 0 && reach->base) || check_form(c, subject, field, value))) {
        check_field_range(c, subject, field, space, range, reach->needs);
    }
}

/* What a page offers. Neighbouring pointers often lead to one page. */
struct glance {
    uint64_t key;
    unsigned offers;
};

#define NO_GLANCE ((struct glance){.key = UINT64_MAX})

/* Nearly every pointer is good and stays within a page. */
static inline void check_reach(struct contract *c, const struct subject *subject,
                               const struct reach *reach, unsigned space, struct glance *last)
{
    const uint64_t address = load_le(subject->bytes + reach->offset, sizeof(uint64_t));

    if (G_LIKELY(address && !(address & reach->odd_bits) &&
                 PAGE_OFFSET(address) + reach->size <= FWSIM_PAGE_SIZE)) {
        if (view_key(space, address) != last->key) {
            *last = (struct glance){view_key(space, address),
                                    sight_page(&c->sight, space, address)->offers};
        }
        if (G_LIKELY(!(reach->needs & ~last->offers))) {
            return;
        }
    }
    if (address || !reach->may_be_null) {
        examine(c, subject, reach, space);
    }
}

/* False if the subject's GPU addresses cannot be followed. */
static bool find_space(const struct subject *subject, const struct abi_field *field,
                       unsigned *space)
{
    *space = field->in_context_0 ? 0 : (unsigned)subject->facts->values[FACT_CONTEXT];
    return field->in_context_0 || subject->facts->has_address_space;
}

/* What the firmware sees of the memory that an alias stands for. */
static struct fwsim_range aliased_range(struct contract *c, const struct subject *subject,
                                        const struct abi_field *peer)
{
    const struct abi_struct *structs = c->fw->structs;
    if (abi_is_pointer(peer)) {
        return (struct fwsim_range){
            abi_load(peer, subject->bytes, 0),
            abi_target_size(structs, subject->plan->type, peer, subject->bytes)};
    }
    const uint64_t entries = MIN(value_of(subject, F_REGISTER_COUNT), peer->count);
    return (struct fwsim_range){subject->address + peer->offset,
                                entries * structs[peer->target].size};
}

static void check_same_memory(struct contract *c, struct place place, unsigned space,
                              uint64_t alias, struct fwsim_range range)
{
    for (uint64_t done = 0; done < range.size && sight_afford(&c->sight, 1);
         done += size_within_page(range.base + done, range.size - done)) {
        const struct view page = *sight_page(&c->sight, MMU_FIRMWARE_SPACE, range.base + done);
        const uint64_t expected = view_physical(&page, range.base + done);
        const uint64_t found = sight_physical(&c->sight, space, alias + done);
        if (page.result == MMU_OK && found != expected) {
            core_report(c->core, RULE_ALIAS_MISMATCH, place,
                        "0x%" PRIx64 " in context %u is physical 0x%" PRIx64
                        ", but must be 0x%" PRIx64 ", which the firmware has at 0x%" PRIx64,
                        alias + done, space, found, expected, range.base + done);
            return;
        }
    }
}

G_GNUC_NO_INLINE static void check_alias(struct contract *c, const struct subject *subject,
                                         const struct abi_field *field)
{
    const struct fwsim_range range = aliased_range(c, subject, subject->plan->by_id[field->peer]);
    const struct fwsim_range alias = {abi_load(field, subject->bytes, 0), range.size};
    const unsigned needs = MMU_READ | (field->written ? MMU_WRITE : 0);
    unsigned space;

    if (find_space(subject, field, &space) && check_form(c, subject, field, alias.base) &&
        check_field_range(c, subject, field, space, alias, needs)) {
        check_same_memory(c, place_in(subject, field), space, alias.base, range);
    }
}

void check_pointers(struct contract *c, const struct subject *subject)
{
    struct glance last = NO_GLANCE;

    FOR_EACH (reach, reach, subject->plan->pointers) {
        check_reach(c, subject, reach, MMU_FIRMWARE_SPACE, &last);
    }
    FOR_EACH (reach, reach, subject->plan->gpu_addresses) {
        unsigned space;
        if (find_space(subject, reach->field, &space)) {
            check_reach(c, subject, reach, space, &last);
        }
    }
    FOR_EACH (abi_field, field, subject->plan->aliases) {
        check_alias(c, subject, field);
    }
}

void check_context(struct contract *c, const struct subject *subject, struct facts *facts)
{
    const uint64_t context = value_of(subject, F_CONTEXT);
    if (!subject->plan->by_id[F_CONTEXT] || context >= MMU_CONTEXTS) {
        return;
    }
    learn(facts, FACT_CONTEXT, context);
    facts->has_address_space =
        sight_page(&c->sight, (unsigned)context, 0)->result != MMU_NO_CONTEXT;

    /* Some chips have another way to choose. */
    if (!facts->has_address_space && !c->fw->chip->spare_context.mask) {
        core_report(c->core, RULE_INVALID_CONTEXT,
                    place_in(subject, subject->plan->by_id[F_CONTEXT]),
                    "is %" PRIu64 ", but that slot of the context table is not valid", context);
    }
}

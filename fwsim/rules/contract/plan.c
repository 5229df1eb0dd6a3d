/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rules/contract/plan.h"

#include "rules/contract/sight.h"

static const struct {
    enum abi_field_id id;
    const char *name;
} facts[FACT_COUNT] = {
#define FACT_ROW(name) {F_##name, #name},
    FACTS(FACT_ROW)
#undef FACT_ROW
};

enum abi_field_id fact_field(enum fact fact)
{
    return facts[fact].id;
}

char *fact_name(enum fact fact)
{
    return g_ascii_strdown(facts[fact].name, -1);
}

/* FACT_COUNT if it is none. */
static enum fact fact_for(enum abi_field_id id)
{
    enum fact fact = 0;
    while (fact < FACT_COUNT && facts[fact].id != id) {
        fact++;
    }
    return fact;
}

static uint64_t base_of(const struct chip *chip, const struct abi_field *field)
{
    return field->kind == ABI_WINDOW_OFFSET ? chip->window_base : 0;
}

/* Of the low `size` bytes of a field. */
static struct cut cut_of(const struct plan *plan, const struct abi_field *field, size_t size)
{
    g_assert(plan->size >= sizeof(uint64_t) && size > 0);
    const uint32_t offset = MIN(field->offset, plan->size - sizeof(uint64_t));

    return (struct cut){BITS(8 * size - 1, 0), offset, 8 * (field->offset - offset)};
}

static void add_twin(GArray *twins, const struct plan *plan, const struct abi_field *field,
                     const struct plan *peer_plan, const struct abi_field *peer)
{
    const struct bond bond = {field, peer, cut_of(plan, field, field->size),
                              cut_of(peer_plan, peer, MIN(peer->size, field->size))};

    g_array_append_val(twins, bond);
}

static void add_mention(GArray *mentions, const struct chip *chip, const struct plan *plan,
                        const struct abi_field *field, enum abi_field_id id)
{
    struct mention mention = {field, cut_of(plan, field, field->size), base_of(chip, field),
                              fact_for(id)};

    mention.value.mask &= ~field->tag_bits;
    g_array_append_val(mentions, mention);
}

static void add_constants(struct plan *plan, const struct abi_field *field)
{
    const uint32_t end = field->offset + field->count * field->size;

    for (uint32_t at = field->offset; at < end;) {
        /* The eight bytes must not pass the end of the structure. */
        struct constant constant = {.offset = MIN(at, plan->size - sizeof(uint64_t)),
                                    .field = field};
        for (; at < end && at < constant.offset + sizeof(uint64_t); at++) {
            const unsigned shift = 8 * (at - constant.offset);
            const uint8_t byte = field->value >> 8 * ((at - field->offset) % field->size);
            constant.mask |= (uint64_t)UINT8_MAX << shift;
            constant.value |= (uint64_t)byte << shift;
        }
        g_array_append_val(plan->constants, constant);
    }
}

static void add_reach(const struct chip *chip, struct plan *plan, const struct abi_field *field)
{
    const bool is_sized = field->relation == ABI_SIZED;
    const bool repeats = field->relation == ABI_COPY || field->relation == ABI_TWIN ||
                         field->relation == ABI_AS_REGISTER;
    const struct reach reach = {
        .field = field,
        .counter = is_sized ? plan->by_id[field->peer] : NULL,
        .size = MAX(chip->structs[field->target].size, is_sized ? 0 : field->extent),
        .base = base_of(chip, field),
        .odd_bits = is_sized || field->kind == ABI_WINDOW_OFFSET
                        ? UINT64_MAX
                        : field->tag_bits | (MAX(field->alignment, 1U) - 1),
        .offset = field->offset,
        .may_be_null = field->kind == ABI_OPTIONAL_POINTER || field->may_be_null,
        .needs =
            MMU_READ | (field->written ? MMU_WRITE : 0) | (field->uncached ? VIEW_UNCACHED : 0),
    };
    /* An alias has a check of its own, and so have the programs of a partial render. */
    if ((reach.size || reach.counter) && (!repeats || field->written) &&
        field->relation != ABI_ALIAS && field->id != F_PARTIAL_BACKGROUND &&
        field->id != F_PARTIAL_END_OF_TILE) {
        g_array_append_val(abi_is_pointer(field) ? plan->pointers : plan->gpu_addresses, reach);
    }
}

static const struct abi_field *register_row(const struct chip *chip, const struct plan *registers,
                                            uint32_t number)
{
    g_assert(registers);
    const struct abi_register *found = abi_find_register(chip->structs, registers->type, number);
    return &g_array_index(registers->rows, struct abi_field,
                          found - chip->structs[registers->type].registers);
}

static void add_relation(const struct chip *chip, struct plan *plan, const struct abi_field *field)
{
    if (field->relation == ABI_COPY) {
        add_mention(plan->copies, chip, plan, field, field->peer);
    } else if (fact_for(field->id) != FACT_COUNT && field->size) {
        add_mention(plan->sources, chip, plan, field, field->id);
    }
    if (field->relation == ABI_TWIN) {
        add_twin(plan->twins, plan, field, plan, plan->by_id[field->peer]);
    } else if (field->relation == ABI_AS_REGISTER) {
        const struct plan *registers = plan->rows ? plan : plan->registers;
        add_twin(plan->register_twins, plan, field, registers,
                 register_row(chip, registers, field->peer_register));
    } else if (field->relation == ABI_ALIAS) {
        g_array_append_vals(plan->aliases, field, 1);
    }
}

static void add_field(const struct chip *chip, struct plan *plan, const struct abi_field *field)
{
    if (field->owner != ABI_BOTH && !field->varies) {
        memset(plan->owners + field->offset,
               field->owner == ABI_HOST ? BYTE_OF_HOST : BYTE_OF_FIRMWARE,
               abi_field_extent(chip->structs, field));
    }
    if (field->expect == ABI_REQUIRED || field->expect == ABI_USUAL) {
        add_constants(plan, field);
    } else if (field->expect != ABI_ANYTHING) {
        g_array_append_vals(plan->limits, field, 1);
    }
    if (abi_is_pointer(field) || field->kind == ABI_GPU_POINTER ||
        field->kind == ABI_WINDOW_OFFSET) {
        add_reach(chip, plan, field);
    }
    add_relation(chip, plan, field);
}

static struct plan *empty_plan(enum abi_type type, uint32_t size)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->type = type;
    plan->size = size;
    plan->owners = g_malloc0(size);
    plan->constants = g_array_new(FALSE, FALSE, sizeof(struct constant));
    plan->pointers = g_array_new(FALSE, FALSE, sizeof(struct reach));
    plan->gpu_addresses = g_array_new(FALSE, FALSE, sizeof(struct reach));

    plan->limits = g_array_new(FALSE, FALSE, sizeof(struct abi_field));
    plan->aliases = g_array_new(FALSE, FALSE, sizeof(struct abi_field));
    plan->twins = g_array_new(FALSE, FALSE, sizeof(struct bond));
    plan->register_twins = g_array_new(FALSE, FALSE, sizeof(struct bond));
    plan->copies = g_array_new(FALSE, FALSE, sizeof(struct mention));
    plan->sources = g_array_new(FALSE, FALSE, sizeof(struct mention));
    return plan;
}

static void add_fields(const struct chip *chip, struct plan *plan, const GPtrArray *fields)
{
    for (guint i = 0; i < fields->len; i++) {
        const struct abi_field *field = fields->pdata[i];
        plan->by_id[field->id] = field->id == F_NONE ? NULL : field;
    }
    for (guint i = 0; i < fields->len; i++) {
        add_field(chip, plan, fields->pdata[i]);
    }
}

static void free_name(gpointer row)
{
    g_free((char *)((struct abi_field *)row)->name);
}

/* The table's count is the reference's, and says how many of its rows every list has. */
static struct plan *plan_registers(const struct chip *chip, enum abi_type work)
{
    const uint32_t count = (uint32_t)abi_field(chip->structs, work, F_REGISTER_COUNT)->value;
    struct plan *plan = empty_plan(work, count * sizeof(uint64_t));
    g_autoptr(GPtrArray) fields = g_ptr_array_new();

    plan->rows = g_array_sized_new(FALSE, FALSE, sizeof(struct abi_field), count);
    g_array_set_clear_func(plan->rows, free_name);
    g_array_set_size(plan->rows, count);
    for (uint32_t i = 0; i < count; i++) {
        struct abi_field *row = &g_array_index(plan->rows, struct abi_field, i);
        *row = chip->structs[work].registers[i].value;
        row->name = g_strconcat("REGISTERS.", row->name, NULL);
        row->offset = i * sizeof(uint64_t);
        g_ptr_array_add(fields, row);
    }
    add_fields(chip, plan, fields);
    return plan;
}

struct plan *plan_new(const struct chip *chip, enum abi_type type)
{
    struct plan *plan = empty_plan(type, chip->structs[type].size);
    g_autoptr(GPtrArray) fields = abi_fields_in_order(chip->structs, type);

    plan->registers = chip->structs[type].register_count ? plan_registers(chip, type) : NULL;
    add_fields(chip, plan, fields);
    return plan;
}

static void free_lists(struct plan *plan)
{
    GArray *const lists[] = {plan->constants,      plan->limits, plan->pointers,
                             plan->gpu_addresses,  plan->twins,  plan->aliases,
                             plan->register_twins, plan->copies, plan->sources};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_array_unref(lists[i]);
    }
    g_clear_pointer(&plan->rows, g_array_unref);
    g_free(plan->owners);
    g_free(plan);
}

void plan_free(struct plan *plan)
{
    g_clear_pointer(&plan->registers, free_lists);
    free_lists(plan);
}

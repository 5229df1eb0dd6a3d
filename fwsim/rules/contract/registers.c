/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Work's register list: its size, and its values in the order of the table's rows. */
#include "rules/contract/contract.h"

#define ABSENT UINT8_MAX

static bool check_size(struct contract *c, const struct subject *work, uint64_t count)
{
    const uint32_t room = work->plan->by_id[F_REGISTER_LIST]->count;

    if (count > room) {
        core_report(c->core, RULE_REGISTER_LIST_SIZE,
                    place_in(work, work->plan->by_id[F_REGISTER_COUNT]),
                    "is %" PRIu64 ", but the list has room for %" PRIu32, count, room);
        return false;
    }
    check_equal(c, RULE_REGISTER_LIST_SIZE, work, F_REGISTER_BYTES,
                count * plan_of(c, ABI_REGISTER_ENTRY)->size, "the size of the counted entries");
    return true;
}

/* False if one of known meaning is missing. An opaque one is taken to have its usual value. */
static bool fill_gaps(struct contract *c, const struct subject *work, struct register_values *list)
{
    struct plan *plan = list->subject.plan;
    const struct abi_register *table = c->fw->structs[plan->type].registers;
    bool is_whole = true;

    for (guint row = 0; row < plan->rows->len; row++) {
        const struct abi_field *field = &g_array_index(plan->rows, struct abi_field, row);
        const struct place place = {work->facts->job, list->subject.address, plan->type, field};
        if (list->entries[row] != ABSENT) {
            continue;
        }
        if (field->expect != ABI_USUAL) {
            is_whole = false;
            core_report(c->core, RULE_REGISTER_MISSING, place,
                        "is not in the list, which must set register 0x%" PRIx32,
                        table[row].number);
        } else if (!plan->has_warned) {
            plan->has_warned = true;
            core_report(c->core, RULE_UNUSUAL_CONSTANT, place,
                        "is not in the list, where the reference driver has 0x%" PRIx64,
                        field->value);
        }
        list->values[row] = field->value;
        list->entries[row] = 0;
    }
    return is_whole;
}

bool registers_read(struct contract *c, const struct subject *work, struct register_values *list)
{
    const struct abi_struct *structs = c->fw->structs;
    const struct abi_field *field = work->plan->by_id[F_REGISTER_LIST];
    const uint64_t count = value_of(work, F_REGISTER_COUNT);
    struct plan *plan = work->plan->registers;

    if (!field || !check_size(c, work, count) || !plan) {
        return false;
    }
    const struct plan *entry = plan_of(c, ABI_REGISTER_ENTRY);
    const uint8_t *numbers = work->bytes + field->offset + entry->by_id[F_REGISTER_NUMBER]->offset;
    const uint8_t *values = work->bytes + field->offset + entry->by_id[F_VALUE]->offset;
    const struct abi_register *table = structs[plan->type].registers;
    const size_t rows = plan->rows->len;
    const size_t stride = entry->size;
    size_t found = 0;

    list->subject = (struct subject){plan, work->address + field->offset,
                                     (const uint8_t *)list->values, work->facts, list->entries};
    memset(list->entries, ABSENT, sizeof(list->entries));
    /* Most lists are in the table's order. */
    for (; found < MIN(count, rows) &&
           load_le(numbers + found * stride, sizeof(uint32_t)) == table[found].number;
         found++) {
        list->entries[found] = (uint8_t)found;
        list->values[found] = load_le(values + found * stride, sizeof(uint64_t));
    }
    for (size_t i = found; i < count; i++) {
        const uint32_t number = (uint32_t)load_le(numbers + i * stride, sizeof(uint32_t));
        const struct abi_register *known = i < rows && table[i].number == number
                                               ? &table[i]
                                               : abi_find_register(structs, plan->type, number);
        const size_t row = known ? (size_t)(known - table) : rows;
        if (row < rows) {
            found += list->entries[row] == ABSENT;
            list->entries[row] = (uint8_t)i;
            list->values[row] = load_le(values + i * stride, sizeof(uint64_t));
        }
    }
    return found == rows || fill_gaps(c, work, list);
}

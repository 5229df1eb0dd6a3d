/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "abi/abi.h"

const struct abi_field *abi_find_field(const struct abi_struct *structs, enum abi_type type,
                                       enum abi_field_id id)
{
    const struct abi_struct *layout = &structs[type];
    if (abi_has_field(structs, type, id)) {
        return &layout->fields[id];
    }
    for (uint32_t i = 0; id != F_NONE && i < layout->detail_count; i++) {
        if (layout->details[i].id == id) {
            return &layout->details[i];
        }
    }
    return NULL;
}

const struct abi_register *abi_find_register(const struct abi_struct *structs, enum abi_type work,
                                             uint32_t number)
{
    const struct abi_struct *layout = &structs[work];
    for (uint32_t i = 0; i < layout->register_count; i++) {
        if (abi_registers_are_one(layout->registers[i].number, number)) {
            return &layout->registers[i];
        }
    }
    return NULL;
}

static gint compare_offsets(gconstpointer a, gconstpointer b)
{
    const uint32_t left = (*(const struct abi_field *const *)a)->offset;
    const uint32_t right = (*(const struct abi_field *const *)b)->offset;
    return (left > right) - (left < right);
}

GPtrArray *abi_fields_in_order(const struct abi_struct *structs, enum abi_type type)
{
    const struct abi_struct *layout = &structs[type];
    GPtrArray *fields = g_ptr_array_new();

    for (uint32_t id = 0; id < layout->field_count; id++) {
        if (layout->fields[id].kind != ABI_ABSENT) {
            g_ptr_array_add(fields, (gpointer)&layout->fields[id]);
        }
    }
    for (uint32_t i = 0; i < layout->detail_count; i++) {
        g_ptr_array_add(fields, (gpointer)&layout->details[i]);
    }
    g_ptr_array_sort(fields, compare_offsets);
    return fields;
}

enum abi_type abi_type_named(const struct abi_struct *structs, const char *name)
{
    for (enum abi_type type = ABI_NONE; type < ABI_TYPE_COUNT; type++) {
        if (g_strcmp0(structs[type].name, name) == 0) {
            return type;
        }
    }
    return ABI_NONE;
}

uint64_t abi_field_extent(const struct abi_struct *structs, const struct abi_field *field)
{
    return (uint64_t)field->count * (field->size ? field->size : structs[field->target].size);
}

uint64_t abi_target_size(const struct abi_struct *structs, enum abi_type type,
                         const struct abi_field *field, const uint8_t *bytes)
{
    const struct abi_field *counter =
        field->relation == ABI_SIZED ? abi_find_field(structs, type, field->peer) : NULL;
    const uint64_t counted = counter ? (uint32_t)abi_load(counter, bytes, 0) : 0;
    return MAX(structs[field->target].size, counted * field->extent);
}

static const struct abi_field *field_holding(const struct abi_struct *structs,
                                             const struct abi_field *fields, uint32_t count,
                                             uint64_t offset)
{
    for (uint32_t i = 0; i < count; i++) {
        if (offset >= fields[i].offset &&
            offset - fields[i].offset < abi_field_extent(structs, &fields[i])) {
            return &fields[i];
        }
    }
    return NULL;
}

const struct abi_field *abi_field_at(const struct abi_struct *structs, enum abi_type type,
                                     uint64_t offset)
{
    const struct abi_struct *layout = &structs[type];
    const struct abi_field *used =
        field_holding(structs, layout->fields, layout->field_count, offset);
    return used ? used : field_holding(structs, layout->details, layout->detail_count, offset);
}

bool abi_byte_is_described(const struct abi_struct *structs, enum abi_type type, uint64_t offset)
{
    return field_holding(structs, structs[type].fields, structs[type].field_count, offset) != NULL;
}

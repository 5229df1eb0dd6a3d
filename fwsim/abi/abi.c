/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "abi/abi.h"

#include <glib.h>

const struct abi_field *abi_field(const struct abi_struct *structs, enum abi_type type,
                                  enum abi_field_id id)
{
    const struct abi_struct *layout = &structs[type];
    g_assert(id < layout->field_count && layout->fields[id].kind != ABI_ABSENT);
    return &layout->fields[id];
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

static uint64_t field_extent(const struct abi_struct *structs, const struct abi_field *field)
{
    const bool in_place = field->kind == ABI_STRUCTS || field->kind == ABI_ENTRIES;
    return in_place ? (uint64_t)field->count * structs[field->target].size : field->size;
}

bool abi_byte_is_described(const struct abi_struct *structs, enum abi_type type, uint64_t offset)
{
    const struct abi_struct *layout = &structs[type];
    for (uint32_t id = 0; id < layout->field_count; id++) {
        const struct abi_field *field = &layout->fields[id];
        if (offset >= field->offset && offset - field->offset < field_extent(structs, field)) {
            return true;
        }
    }
    return false;
}

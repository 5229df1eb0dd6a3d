/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/pieces.h"

#include <inttypes.h>

/* Every object that the host makes for the firmware lies in this window. */
#define HOST_WINDOW_MASK BITS(63, 36)
#define HOST_WINDOW UINT64_C(0xfffffc2000000000)

enum {
    WORD = sizeof(uint32_t)
};

struct cutter {
    const struct chip *chip;
    const struct abi_node *node;
    piece_fn *visit;
    void *context;
};

void decoder_clear(struct decoder *decoder)
{
    for (size_t type = 0; type < ABI_TYPE_COUNT; type++) {
        g_clear_pointer(&decoder->fields[type], g_ptr_array_unref);
    }
}

bool type_is_bare(const struct chip *chip, enum abi_type type)
{
    const struct abi_field *value = abi_find_field(chip->structs, type, F_VALUE);
    return value && value->size == chip->structs[type].size;
}

bool node_is_bare(const struct chip *chip, const struct abi_node *node)
{
    return type_is_bare(chip, node->object.type) &&
           node->size == chip->structs[node->object.type].size;
}

const struct abi_node *node_holder(const struct abi_node *node)
{
    while (node->in_place) {
        node = node->parent;
    }
    return node;
}

bool looks_like_firmware_address(uint64_t value)
{
    return (value & HOST_WINDOW_MASK) == HOST_WINDOW;
}

/* The first offset in [from, before) at which an address starts that ends by `end`; or `before`. */
static uint32_t find_address(const uint8_t *bytes, uint32_t from, uint32_t before, uint32_t end)
{
    for (uint32_t at = from; at < before && at + sizeof(uint64_t) <= end; at++) {
        if (looks_like_firmware_address(load_le(bytes + at, sizeof(uint64_t)))) {
            return at;
        }
    }
    return before;
}

static void cut_words(const struct cutter *cutter, struct piece piece, uint32_t end)
{
    const uint8_t *bytes = cutter->node->bytes;

    if (piece.offset >= end || bytes_are_zero(bytes + piece.offset, end - piece.offset)) {
        return;
    }
    for (; piece.offset < end; piece.offset += piece.size) {
        const uint32_t word_end = MIN(piece.offset / WORD * WORD + WORD, end);
        const uint32_t address = find_address(bytes, piece.offset, word_end, end);
        piece.size = address == piece.offset ? sizeof(uint64_t) : address - piece.offset;
        piece.value = load_le(bytes + piece.offset, piece.size);
        if (piece.value) {
            cutter->visit(cutter->context, &piece);
        }
    }
}

/* Entries past the count belong to the list while they name its registers. Returns its end. */
static uint32_t cut_registers(const struct cutter *cutter, const struct abi_field *list)
{
    const struct abi_struct *structs = cutter->chip->structs;
    const struct abi_node *node = cutter->node;
    const struct abi_field *counter = abi_find_field(structs, node->object.type, F_REGISTER_COUNT);
    const struct abi_field *number = abi_field(structs, list->target, F_REGISTER_NUMBER);
    const struct abi_field *value = abi_field(structs, list->target, F_VALUE);
    const uint64_t listed = counter ? abi_load(counter, node->bytes, 0) : list->count;
    const uint32_t stride = structs[list->target].size;
    uint32_t offset = list->offset;

    for (uint64_t i = 0; i < list->count; i++, offset += stride) {
        const uint32_t index = (uint32_t)abi_load(number, node->bytes + offset, 0);
        const struct abi_register *known = abi_find_register(structs, node->object.type, index);
        if (i >= listed && !known) {
            break;
        }
        cutter->visit(cutter->context, &(struct piece){PIECE_REGISTER, known ? &known->value : NULL,
                                                       offset, value->size, index,
                                                       abi_load(value, node->bytes + offset, 0)});
    }
    return offset;
}

/* Returns the end of the bytes that the field claims. */
static uint32_t cut_field(const struct cutter *cutter, const struct abi_field *field)
{
    const bool holds_structures = field->kind == ABI_STRUCTS || field->kind == ABI_ENTRIES;
    const uint32_t size = field->size ? field->size : cutter->chip->structs[field->target].size;

    if (field->kind == ABI_REGISTER_LIST) {
        return cut_registers(cutter, field);
    }
    if (field->kind == ABI_BYTES) {
        cut_words(cutter, (struct piece){PIECE_AREA, field, .offset = field->offset},
                  field->offset + field->count);
    } else if (!holds_structures || type_is_bare(cutter->chip, field->target)) {
        for (uint32_t i = 0, offset = field->offset; i < field->count; i++, offset += size) {
            cutter->visit(cutter->context,
                          &(struct piece){PIECE_VALUE, field, offset, size, i,
                                          load_le(cutter->node->bytes + offset, size)});
        }
    }
    return field->offset + field->count * size;
}

void decoder_visit(struct decoder *decoder, const struct abi_node *node, piece_fn *visit,
                   void *context)
{
    const struct abi_struct *structs = decoder->chip->structs;
    const struct cutter cutter = {decoder->chip, node, visit, context};
    const enum abi_type type = node->object.type;
    uint32_t claimed = 0;

    if (type == ABI_MICROSEQUENCE) {
        return;
    }
    if (type == ABI_ITEM_RING || node->size > structs[type].size) {
        cut_words(&cutter, (struct piece){.kind = PIECE_AREA}, (uint32_t)node->size);
        return;
    }
    if (!decoder->fields[type]) {
        decoder->fields[type] = abi_fields_in_order(structs, type);
    }
    for (guint i = 0; i < decoder->fields[type]->len; i++) {
        const struct abi_field *field = decoder->fields[type]->pdata[i];
        cut_words(&cutter, (struct piece){PIECE_UNCLAIMED, .offset = claimed}, field->offset);
        const uint32_t end = cut_field(&cutter, field);
        claimed = MAX(claimed, end);
    }
    cut_words(&cutter, (struct piece){PIECE_UNCLAIMED, .offset = claimed}, (uint32_t)node->size);
}

static void append_lower_case(GString *text, const char *name)
{
    for (; *name; name++) {
        g_string_append_c(text, g_ascii_tolower(*name));
    }
}

void piece_append_name(GString *text, const struct piece *piece)
{
    const struct abi_field *field = piece->field;

    if (piece->kind == PIECE_REGISTER) {
        g_string_append_printf(text, "register[0x%" PRIx32 "]", piece->index);
        if (field && !g_str_has_prefix(field->name, "OPAQUE_")) {
            append_lower_case(g_string_append_c(text, '.'), field->name);
        }
        return;
    }
    append_lower_case(text, field                       ? field->name
                            : piece->kind == PIECE_AREA ? "entries"
                                                        : "unclaimed");
    if (piece->kind != PIECE_VALUE) {
        g_string_append_printf(text, "+0x%" PRIx32, piece->offset - (field ? field->offset : 0));
    } else if (field && field->count > 1) {
        g_string_append_printf(text, "[%" PRIu32 "]", piece->index);
    }
}

void piece_append_value(GString *text, const struct piece *piece)
{
    g_string_append_printf(text, "0x%" PRIx64, piece->value);
    if (piece->field && piece->field->kind == ABI_FLOAT) {
        float real;
        memcpy(&real, &piece->value, sizeof(real));
        g_string_append_printf(text, " (%g)", real);
    }
}

void append_place_in_type(GString *text, const struct chip *chip, enum abi_type type,
                          uint64_t offset)
{
    g_string_append(text, chip->structs[type].name);
    for (const struct abi_field *field; (field = abi_field_at(chip->structs, type, offset));) {
        const uint64_t stride = field->size ? field->size : chip->structs[field->target].size;
        append_lower_case(g_string_append_c(text, '.'), field->name);
        offset -= field->offset;
        if (field->count > 1 && field->kind != ABI_BYTES) {
            g_string_append_printf(text, "[%" PRIu64 "]", offset / stride);
            offset %= stride;
        }
        type = field->size || type_is_bare(chip, field->target) ? ABI_NONE : field->target;
    }
    if (offset) {
        g_string_append_printf(text, "+0x%" PRIx64, offset);
    }
}

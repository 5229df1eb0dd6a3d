/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statements `buffer` and `memory`. */
#include "jobtext/data.h"

static void fill_buffer(struct loader *loader, const struct word *name, struct object *buffer)
{
    struct reader *reader = &loader->reader;
    const struct word *size = reader_option(reader, "size");
    const bool writable = word_switch(reader, reader_option(reader, "writable"), true);
    struct data data = data_read(loader);
    buffer->size = word_number(reader, size, MAX(data.bytes->len, 1), UINT64_MAX, data.bytes->len);
    if (buffer->size == 0) {
        reader_fail(reader, NULL, "'%s' needs data or a size", reader_keyword(reader)->text);
    }
    if (data.spans->len > 0) {
        buffer->element_bytes = g_array_index(data.spans, struct data_span, 0).type->bytes;
    }
    if (loader_locate(loader, name, buffer, ARENA_DATA) &&
        loader_write(loader, buffer->address, data.bytes->data, data.bytes->len) && !writable) {
        space_protect(loader->script->space, buffer->address, buffer->size);
    }
    data_clear(&data);
}

void statement_buffer(struct loader *loader)
{
    const struct word *name = reader_operand(&loader->reader, "a name");
    struct object *buffer = loader_define(loader, name, NAMED_BUFFER);
    if (buffer) {
        fill_buffer(loader, name, buffer);
    }
}

void statement_memory(struct loader *loader)
{
    struct object range = {
        .address = loader_address(loader, reader_operand(&loader->reader, "an address"), 0)};
    fill_buffer(loader, NULL, &range);
}

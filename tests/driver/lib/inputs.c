/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "encode.h"

GHashTable *inputs_parse(const char *text)
{
    GHashTable *inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) entries = g_strsplit_set(text, ";\n", -1);
    for (char **entry = entries; *entry; entry++) {
        char *equals = strchr(*entry, '=');
        if (equals) {
            *equals = '\0';
            g_hash_table_insert(inputs, g_strdup(g_strstrip(*entry)),
                                g_strdup(g_strstrip(equals + 1)));
        }
    }
    return inputs;
}

uint64_t inputs_number(GHashTable *inputs, const char *name)
{
    const char *text = g_hash_table_lookup(inputs, name);
    return text ? g_ascii_strtoull(text, NULL, 0) : 0;
}

GByteArray *zeroed_bytes(size_t size)
{
    GByteArray *bytes = g_byte_array_set_size(g_byte_array_sized_new(size + 1), size);
    memset(bytes->data, 0, size);
    return bytes;
}

GByteArray *layout_encode(const struct layout *layouts, const char *name, GHashTable *inputs)
{
    for (const struct layout *layout = layouts; layout->name; layout++) {
        if (g_str_equal(layout->name, name)) {
            GByteArray *bytes = zeroed_bytes(layout->encoded_size);
            layout->encode(bytes->data, inputs);
            g_byte_array_remove_range(bytes, 0, layout->offset);
            return g_byte_array_set_size(bytes, layout->size);
        }
    }
    return NULL;
}

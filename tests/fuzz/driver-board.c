/* SPDX-License-Identifier: GPL-2.0-or-later */

/*
 * The driver's board parser, and its encoders on whatever that accepts. For each property that the
 * parser asks for, the input says whether to keep the Mac mini's, drop it or replace it.
 */

#include <stdlib.h>

#include "encode.h"
#include "node.h"

enum {
    DROP = 0xfe,
    REPLACE = 0xff
};

struct source {
    struct node *node;
    struct agx_properties stored;
    GHashTable *decided;
    const uint8_t *data;
    size_t size;
};

static uint8_t next_byte(struct source *source)
{
    if (source->size == 0) {
        return 0;
    }
    source->size--;
    return *source->data++;
}

static const void *get_property(const void *context, const char *name, int *length)
{
    struct source *source = (struct source *)context;
    const uint8_t choice = g_hash_table_add(source->decided, (char *)name) ? next_byte(source) : 0;
    if (choice == DROP) {
        node_remove(source->node, name);
    } else if (choice == REPLACE) {
        uint8_t bytes[UINT8_MAX];
        const uint8_t count = next_byte(source);
        for (unsigned i = 0; i < count; i++) {
            bytes[i] = next_byte(source);
        }
        node_set_bytes(source->node, name, bytes, count);
    }
    return source->stored.get(source->stored.node, name, length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Node) node = node_new_mac_mini();
    g_autoptr(GHashTable) decided = g_hash_table_new(g_str_hash, g_str_equal);
    struct source source = {node, node->properties, decided, data, size};
    node->properties.get = get_property;
    node->properties.node = &source;

    const char *refusal = node_parse(node);
    if (!refusal) {
        g_byte_array_unref(boot_image_encode(boot_image_find("bundle"), &node->board));
    } else if (!g_str_has_prefix(refusal, "apple,")) {
        abort();
    }
    return 0;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/adt.h"

#include "util/bytes.h"

#define PROPERTY_SIZE BITS(30, 0) /* the bit above marks a template */

struct node_head {
    uint32_t properties, children;
};

struct property_head {
    char name[32];
    uint32_t size;
};

static size_t padded(size_t size)
{
    return (size + sizeof(uint32_t) - 1) & ~(sizeof(uint32_t) - 1);
}

static void count_in_open_node(struct adt_writer *writer, size_t counter_offset)
{
    uint8_t *counter = writer->bytes->data + writer->open_nodes[writer->depth - 1] + counter_offset;
    store_le(counter, sizeof(uint32_t), load_le(counter, sizeof(uint32_t)) + 1);
}

void adt_begin_node(struct adt_writer *writer, const char *name)
{
    g_assert(writer->depth < ADT_WRITER_DEPTH);
    if (writer->depth > 0) {
        count_in_open_node(writer, offsetof(struct node_head, children));
    }
    writer->open_nodes[writer->depth++] = writer->bytes->len;
    const struct node_head head = {0};
    g_byte_array_append(writer->bytes, (const uint8_t *)&head, sizeof(head));
    adt_add_text(writer, "name", name);
}

void adt_end_node(struct adt_writer *writer)
{
    writer->depth--;
}

void adt_add(struct adt_writer *writer, const char *name, const void *value, size_t size)
{
    static const uint8_t padding[sizeof(uint32_t)] = {0};
    struct property_head head = {.size = (uint32_t)size};
    g_strlcpy(head.name, name, sizeof(head.name));

    count_in_open_node(writer, offsetof(struct node_head, properties));
    g_byte_array_append(writer->bytes, (const uint8_t *)&head, sizeof(head));
    g_byte_array_append(writer->bytes, value, (guint)size);
    g_byte_array_append(writer->bytes, padding, (guint)(padded(size) - size));
}

void adt_add_text(struct adt_writer *writer, const char *name, const char *text)
{
    adt_add(writer, name, text, strlen(text) + 1);
}

void adt_add_u32(struct adt_writer *writer, const char *name, uint32_t value)
{
    adt_add(writer, name, &value, sizeof(value));
}

void adt_add_u64(struct adt_writer *writer, const char *name, uint64_t value)
{
    adt_add(writer, name, &value, sizeof(value));
}

/* NULL if there are fewer bytes than that. */
static const uint8_t *take(struct adt_span *rest, size_t size)
{
    const uint8_t *bytes = rest->bytes;
    if (!bytes || size > rest->size) {
        return NULL;
    }
    *rest = (struct adt_span){bytes + size, rest->size - size};
    return bytes;
}

/* Steps from a node to its first child, and notes the value of property `name` on the way. */
static bool take_properties(struct adt_span *rest, const char *name, struct adt_span *value,
                            uint64_t *children)
{
    struct node_head node;
    const uint8_t *bytes = take(rest, sizeof(node));
    if (!bytes) {
        return false;
    }
    memcpy(&node, bytes, sizeof(node));
    *children = node.children;
    *value = (struct adt_span){0};

    for (uint32_t i = 0; i < node.properties; i++) {
        struct property_head head;
        bytes = take(rest, sizeof(head));
        if (!bytes) {
            return false;
        }
        memcpy(&head, bytes, sizeof(head));
        const size_t size = bits_get(PROPERTY_SIZE, head.size);
        bytes = take(rest, padded(size));
        if (!bytes) {
            return false;
        }
        if (strncmp(head.name, name, sizeof(head.name)) == 0) {
            *value = (struct adt_span){bytes, size};
        }
    }
    return true;
}

static bool skip_nodes(struct adt_span *rest, uint64_t count)
{
    for (; count > 0; count--) {
        struct adt_span ignored;
        uint64_t children;
        if (!take_properties(rest, "", &ignored, &children)) {
            return false;
        }
        count += children;
    }
    return true;
}

static struct adt_span find_child(struct adt_span rest, const char *name, size_t length)
{
    struct adt_span value;
    uint64_t count;
    if (!take_properties(&rest, "", &value, &count)) {
        return (struct adt_span){0};
    }
    for (; count > 0; count--) {
        const struct adt_span child = rest;
        uint64_t grandchildren;
        if (!take_properties(&rest, "name", &value, &grandchildren)) {
            break;
        }
        if (value.size > length && memcmp(value.bytes, name, length) == 0 && !value.bytes[length]) {
            return child;
        }
        if (!skip_nodes(&rest, grandchildren)) {
            break;
        }
    }
    return (struct adt_span){0};
}

static struct adt_span find_node(struct adt_span tree, const char *path)
{
    for (path += strspn(path, "/"); *path && tree.bytes; path += strspn(path, "/")) {
        const size_t length = strcspn(path, "/");
        tree = find_child(tree, path, length);
        path += length;
    }
    return tree;
}

struct adt_span adt_find(struct adt_span tree, const char *path, const char *property)
{
    struct adt_span node = find_node(tree, path);
    struct adt_span value;
    uint64_t children;
    return take_properties(&node, property, &value, &children) ? value : (struct adt_span){0};
}

bool adt_find_number(struct adt_span tree, const char *path, const char *property, uint64_t *value)
{
    const struct adt_span found = adt_find(tree, path, property);
    if (found.size != sizeof(uint32_t) && found.size != sizeof(uint64_t)) {
        return false;
    }
    *value = load_le(found.bytes, found.size);
    return true;
}

char *adt_find_text(struct adt_span tree, const char *path, const char *property)
{
    const struct adt_span found = adt_find(tree, path, property);
    char *text = g_strndup((const char *)found.bytes, found.size);
    for (char *c = text; c && *c; c++) {
        *c = g_ascii_isprint(*c) ? *c : '?';
    }
    return text;
}

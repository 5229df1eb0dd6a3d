/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "encode.h"
#include "node.h"

const struct agx_boot_image *boot_image_find(const char *name)
{
    for (const struct agx_boot_image *image = agx_boot_images; image->name; image++) {
        if (strcmp(image->name, name) == 0) {
            return image;
        }
    }
    return NULL;
}

GByteArray *boot_image_encode(const struct agx_boot_image *image, const struct agx_board *board)
{
    /* Encoders get whole pages in the driver, and a pool's type is longer than its image. */
    GByteArray *bytes = zeroed_bytes(MAX(image->size, AGX_PAGE_SIZE));
    for (const struct agx_boot_image *earlier = agx_boot_images; earlier->name; earlier++) {
        const uint64_t offset = image->address - earlier->address;
        if (earlier->stage < image->stage && offset < earlier->size) {
            g_autofree uint8_t *under = g_malloc0(earlier->size);
            earlier->encode(under, board);
            memcpy(bytes->data, under + offset, image->size);
        }
    }
    image->encode(bytes->data, board);
    return g_byte_array_set_size(bytes, image->size);
}

static struct node *node_from_inputs(GHashTable *inputs)
{
    /* Only a bundle's inputs describe a whole board, in which an absent property matters. */
    struct node *node =
        g_hash_table_contains(inputs, "apple,m4-freq-a") ? node_new() : node_new_mac_mini();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, inputs);
    for (gpointer name, value; g_hash_table_iter_next(&iterator, &name, &value);) {
        if (g_str_has_prefix(name, "apple,")) {
            node_set(node, name, value);
        } else if (g_str_equal(name, "irq_reg")) {
            node_set_interrupt_register(node, inputs_number(inputs, name));
        } else if (g_str_equal(name, "sgx register base")) {
            node->board.sgx.base = inputs_number(inputs, name);
        }
    }
    node->board.seed = (uint32_t)inputs_number(inputs, "seed");
    return node;
}

GByteArray *boot_image_from_inputs(const struct agx_boot_image *image, GHashTable *inputs,
                                   bool first_revision, char **refusal)
{
    g_autoptr(Node) node = node_from_inputs(inputs);
    *refusal = g_strdup(node_parse(node));
    if (*refusal) {
        return NULL;
    }

    GByteArray *bytes = boot_image_encode(image, &node->board);
    if (first_revision && image->address == AGX_VA_BUNDLE) {
        ((union agx_fw_bundle *)bytes->data)->hardware.timestamp_base = 0;
    }
    return bytes;
}

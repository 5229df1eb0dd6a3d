/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "node.h"

static const void *get_property(const void *values, const char *name, int *length)
{
    GBytes *value = g_hash_table_lookup((GHashTable *)values, name);
    if (!value) {
        return NULL;
    }
    *length = (int)g_bytes_get_size(value);
    return *length ? g_bytes_get_data(value, NULL) : "";
}

struct node *node_new(void)
{
    static const char build[] = "mBoot-18000.161.10";
    struct node *node = g_new0(struct node, 1);
    node->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    node->properties = (struct agx_properties){.get = get_property, .node = node->values};
    node->board = (struct agx_board){
        .asc = {0x302600000, 0x88000},
        .sgx = {0x300000000, 0x4000000},
        .regions = {{0x103fffb8000, 0x4000},
                    {0x103fff78000, 0x40000},
                    {0x103fff74000, 0x4000},
                    {0x103fff70000, 0x4000},
                    {0x10001150000, 0x13c000}},
    };

    node_set_bytes(node, "apple,firmware-build", build, sizeof(build));
    node_set(node, "apple,rtkit-private-vm-region", "0xfffffc00 0 0x20 0");
    node_set(node, "apple,chip-revision", "0x11");
    node_set(node, "apple,m4-core-mask", "0x3ff");
    node_set(node, "apple,m4-max-power-mw", "37237");
    node_set(node, "apple,m4-freq-a", "0 338 618 796 928 1056 1170 1278 1338 1470 1578");
    node_set(node, "apple,m4-freq-b", "0 338 618 796 928 952 1053 1152 1204 1326 1578");
    node_set(node, "apple,m4-index-a", "0 1 2 3 4 6 8 10 12 14 15");
    node_set(node, "apple,m4-index-b", "0 1 2 3 4 5 7 9 11 13 15");
    node_set(node, "apple,m4-core-voltage", "125 615 640 690 735 790 835 875 905 980 1055");
    node_set(node, "apple,m4-memory-voltage", "780 780 780 780 780 790 835 875 905 980 1055");
    node_set(node, "apple,m4-relative-a", "0 8 14 21 27 36 44 54 60 79 100");
    node_set(node, "apple,m4-relative-b", "0 0 0 0 16 33 47 61 69 86 100");
    node_set_interrupt_register(node, 0x381014048);
    return node;
}

struct node *node_new_mac_mini(void)
{
    struct node *node = node_new();
    node_set(node, "apple,sgx-gpu-pwr-sample-period-aic-clks", "200000");
    node_set(node, "apple,sgx-gpu-power-sample-period", "8");
    node_set(node, "apple,sgx-gpu-perf-base-pstate", "3");
    node_set(node, "apple,sgx-gpu-turbo-controller-input", "1");
    return node;
}

void node_free(struct node *node)
{
    g_hash_table_unref(node->values);
    g_free(node);
}

void node_set_bytes(struct node *node, const char *name, const void *bytes, size_t size)
{
    g_hash_table_insert(node->values, g_strdup(name), g_bytes_new(bytes, size));
}

void node_set(struct node *node, const char *name, const char *numbers)
{
    const bool little_endian = g_str_has_prefix(name, "apple,sgx-");
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (char *end = NULL;; numbers = end) {
        const uint32_t number = (uint32_t)g_ascii_strtoull(numbers, &end, 0);
        if (end == numbers) {
            break;
        }
        const uint32_t word = little_endian ? GUINT32_TO_LE(number) : GUINT32_TO_BE(number);
        g_array_append_val(words, word);
    }
    node_set_bytes(node, name, words->data, words->len * sizeof(uint32_t));
}

void node_set_interrupt_register(struct node *node, uint64_t address)
{
    uint8_t record[20] = {0};
    memcpy(record, &address, sizeof(address));
    node_set_bytes(node, "apple,sgx-meta-sw-interrupt", record, sizeof(record));
}

void node_remove(struct node *node, const char *name)
{
    g_hash_table_remove(node->values, name);
}

const char *node_parse(struct node *node)
{
    return agx_board_parse(&node->board, &node->properties) == 0 ? NULL : node->properties.error;
}

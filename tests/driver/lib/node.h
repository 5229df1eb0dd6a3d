/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_DRIVER_NODE_H
#define TESTS_DRIVER_NODE_H

/* A GPU node of a device tree, for the driver's board parser. */

#include <glib.h>

#include "fw/board.h"

struct node {
    GHashTable *values;
    struct agx_properties properties;
    struct agx_board board;
};

/* A Mac mini's ranges and loader properties, with none of the passed-through tuning. */
struct node *node_new(void);
struct node *node_new_mac_mini(void);
void node_free(struct node *node);
typedef struct node Node;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

void node_set_bytes(struct node *node, const char *name, const void *bytes, size_t size);

/* Numbers between spaces become 32-bit words: little-endian in apple,sgx-*, else big-endian. */
void node_set(struct node *node, const char *name, const char *numbers);
void node_set_interrupt_register(struct node *node, uint64_t address);
void node_remove(struct node *node, const char *name);

/* Returns NULL, or why the board was refused. */
const char *node_parse(struct node *node);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The values that the boot loader of an M4 Mac mini gives the GPU's driver
 */

#ifndef HW_AGX_M4_BOARD_H
#define HW_AGX_M4_BOARD_H

#include "qapi/qapi-builtin-types.h"
#include "fwsim.h"

typedef struct AgxRegionNames {
    const char *name; /* in memory-region-names */
    const char *node; /* under /reserved-memory */
    const char *stem; /* of its properties in Apple's device tree */
} AgxRegionNames;

extern const AgxRegionNames agx_region_names[FWSIM_REGION_COUNT];

typedef struct AgxBoard {
    struct fwsim_board model;
    GHashTable *properties; /* of the GPU's node: name to GByteArray */
} AgxBoard;

/* Each of @overrides is NAME=VALUE; see docs/machine.md in agxsim. */
bool agx_m4_board_init(AgxBoard *board, uint64_t ram_size,
                       const strList *overrides, Error **errp);

#endif

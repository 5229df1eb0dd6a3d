/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Apple's device tree says about a Mac and its GPU: written by one end, read by the other. */
#ifndef FWSIM_M1N1_DEVICE_TREE_H
#define FWSIM_M1N1_DEVICE_TREE_H

#include "abi/chip.h"
#include "m1n1/adt.h"

#define TREE_GPU "/arm-io/sgx"
#define TREE_COPROCESSOR "/arm-io/gfx-asc"
#define TREE_SECONDARY_COPROCESSOR "/arm-io/gfx1-asc"

/* The A18 Pro's. The M4's tree gives the same, which is the simulator's choice. */
#define TREE_SPMI_BASE UINT64_C(0x308714000)
#define TREE_SPMI_SIZE 0x4000

struct machine_description {
    uint32_t chip_id;        /* as in T8132 */
    const struct chip *chip; /* NULL if the model has none with that id */
    char firmware_build[64];
    struct fwsim_board board; /* a tree gives only the regions */
    bool is_simulated;
};

uint32_t tree_chip_id(const struct chip *chip);

/* Such as "gpu-region". With "-base" and "-size", it names the region's properties. */
const char *tree_region_name(enum fwsim_region region);

bool tree_node_is_gpu(const struct chip *chip, const char *path);

/* The tree always says that it is a simulator's. */
GBytes *device_tree_make(const struct machine_description *machine);

/* For a chip that the model lacks, it reads no regions. */
bool device_tree_read(struct adt_span tree, struct machine_description *machine, GError **error);

#endif

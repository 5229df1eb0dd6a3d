/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Mac as m1n1 sees it: RAM, boot arguments, a device tree, and the model for its GPU. */
#ifndef FWSIM_M1N1_STAND_IN_H
#define FWSIM_M1N1_STAND_IN_H

#include "host/host.h"
#include "m1n1/device-tree.h"
#include "m1n1/spmi.h"

struct stand_in_config {
    struct fwsim_config model;
    const char *firmware_build; /* NULL for the chip's */
    uint64_t ram_size;
    uint64_t heap;             /* where m1n1's heap starts */
    uint64_t page_limit;       /* how many pages of RAM a client may fill */
    const GPtrArray *supplies; /* struct supply; or NULL */
};

struct stand_in {
    struct host host; /* the caller sets its `opaque` and `report` */
    struct machine_description description;
    struct fwsim_range ram;
    struct fwsim_range heap;
    uint64_t page_limit;
    const GPtrArray *supplies;
    uint64_t load_address;
    uint64_t boot_arguments;
    uint64_t cpu_features;

    uint64_t heap_used;
    uint64_t exceptions;
    struct spmi spmi;
};

bool stand_in_start(struct stand_in *mac, const struct stand_in_config *config, GError **error);

/* False if the recording was not written. */
bool stand_in_stop(struct stand_in *mac, GError **error);

void stand_in_reboot(struct stand_in *mac);

/* Reports a request that the stand-in cannot serve, as a finding. Returns false. */
bool stand_in_refuse(struct stand_in *mac, const char *format, ...) G_GNUC_PRINTF(2, 3);
void stand_in_warn(struct stand_in *mac, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These four take addresses in any of m1n1's mappings, and refuse what is not RAM. */
bool stand_in_check_ram(struct stand_in *mac, const char *action, uint64_t address, uint64_t size);
bool stand_in_read(struct stand_in *mac, uint64_t address, void *bytes, size_t size);
bool stand_in_write(struct stand_in *mac, uint64_t address, const void *bytes, size_t size);
void stand_in_clean_cache(struct stand_in *mac, uint64_t address, uint64_t size);

/* One access to RAM or a register. Where there is neither, it counts an exception. */
uint64_t stand_in_load(struct stand_in *mac, uint64_t address, unsigned size);
void stand_in_store(struct stand_in *mac, uint64_t address, unsigned size, uint64_t value);

/* False unless the tree's node is in the GPU's power domain. */
bool stand_in_set_power(struct stand_in *mac, const char *node, bool on);

#endif

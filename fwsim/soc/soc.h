/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The hardware around the firmware: power domain, coprocessor control, SGX registers. */
#ifndef FWSIM_SOC_SOC_H
#define FWSIM_SOC_SOC_H

#include "core/core.h"
#include "soc/mailbox.h"

/* What runs on the coprocessor. */
struct coprocessor {
    void *opaque;
    void (*start)(void *opaque);
    void (*stop)(void *opaque);
    void (*mailbox_changed)(void *opaque);
};

/* A coprocessor's hardware. If the chip lacks it, no address leads to it. */
struct asc {
    struct fwsim_range registers;
    struct fwsim_range mailbox_registers;
    struct coprocessor coprocessor;
    struct mailbox mailbox;
    uint64_t cpu_control;
    bool running;
};

struct soc {
    struct core *core;
    struct asc ascs[INSTANCE_COUNT];
    uint64_t power_state;
    uint64_t bus_bridges[2];
    uint64_t start_setting;
    uint64_t fault_bank;
    uint64_t fault_status;
    uint64_t fault_address;
    uint64_t busy_engines; /* a bit each; the firmware keeps it */
    uint8_t cursor_ram[2 * FWSIM_PAGE_SIZE];
};

void soc_init(struct soc *soc, struct core *core,
              const struct coprocessor coprocessors[INSTANCE_COUNT]);

uint64_t soc_read(struct soc *soc, uint64_t address, unsigned size);
void soc_write(struct soc *soc, uint64_t address, unsigned size, uint64_t value);

/* The byte at a physical address, in RAM or cursor RAM; or NULL. */
uint8_t *soc_memory(struct soc *soc, uint64_t address);

/* The same through the tables as they stand, if it is readable. The TLB learns nothing. */
const uint8_t *soc_look(struct soc *soc, unsigned space, uint64_t address);
/* A copy, made in that way. False unless every byte could be read. */
bool soc_look_at_bytes(struct soc *soc, unsigned space, uint64_t address, void *bytes, size_t size);

void soc_latch_fault(struct soc *soc, uint64_t context, uint64_t address);
void soc_qualify_fault(struct soc *soc, uint64_t unit, uint64_t reason);

/* As an earlier owner of the GPU would have left it. */
void soc_set_run_bit(struct soc *soc);

#endif

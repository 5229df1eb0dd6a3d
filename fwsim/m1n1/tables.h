/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Visits a whole tree of page tables, depth first and in the order of the indices. */
#ifndef FWSIM_M1N1_TABLES_H
#define FWSIM_M1N1_TABLES_H

#include "soc/mmu.h"

/* The first entries of a top table map the firmware's private memory. A host never edits them. */
#define FIRMWARE_ROOT_ENTRIES 2

struct table_visitor {
    void *opaque;
    /* False leaves the table out, with all below it. */
    bool (*table)(void *opaque, uint64_t physical, enum mmu_level level);
    void (*page)(void *opaque, uint64_t address, uint64_t entry); /* optional */
};

/* Addresses count from `base`, the start of the root's half. */
void tables_visit(const struct core *core, uint64_t root, uint64_t base,
                  const struct table_visitor *visitor);

/* The root table of one half of a context slot; 0 if it is not valid. */
uint64_t tables_context_root(const struct core *core, uint64_t slot, bool upper);

#endif

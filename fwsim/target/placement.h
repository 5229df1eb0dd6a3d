/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where a trace's pages lie on a Mac: a reserved region's in the Mac's own, registers where they
 * are, and the rest wherever m1n1's heap has room. Addresses given are the trace's physical ones.
 */
#ifndef FWSIM_TARGET_PLACEMENT_H
#define FWSIM_TARGET_PLACEMENT_H

#include "core/core.h"
#include "target/mac.h"

/* `recorded` has the trace's chip and board. */
struct placement *placement_new(struct mac *mac, const struct core *recorded);
void placement_free(struct placement *placement);

/* The Mac's physical address. A page gets its place when it is first asked for. */
uint64_t placement_locate(struct placement *placement, uint64_t address);

/* Such a page starts as zeros. */
bool placement_is_in_heap(const struct placement *placement, uint64_t address);

/* Within one page. Registers other than the cursors are not touched, and read as zeros. */
void placement_read(struct placement *placement, uint64_t address, void *bytes, size_t size);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which of the GPU's pages the CPUs have written
 */

#ifndef HW_AGX_DIRTY_LOG_H
#define HW_AGX_DIRTY_LOG_H

#include "fwsim.h"

void agx_dirty_log_start(MemoryRegion *ram);

/* Visits each page written since the last call. @ram is mapped at @base. */
void agx_dirty_log_collect(MemoryRegion *ram, hwaddr base,
                           fwsim_page_fn *visit, void *context);

#endif

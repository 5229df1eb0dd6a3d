/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which bytes a job read and wrote, and their values. */
#ifndef FWSIM_GPU_FOOTPRINT_H
#define FWSIM_GPU_FOOTPRINT_H

#include "gpu/gpu.h"

#include <glib.h>

#define FOOTPRINT_MAX_PAGES 65536

struct footprint;
struct footprint_page;

/* `idle_pages` holds records for reuse, so that a small job allocates none. */
struct footprint *footprint_new(GPtrArray *idle_pages);
void footprint_free(struct footprint *footprint);

/*
 * Call it, one thread at a time, before the first access of each kind in a step. `bytes` is the
 * page, or NULL. Returns NULL beyond FOOTPRINT_MAX_PAGES.
 */
struct footprint_page *footprint_open_page(struct footprint *footprint, uint64_t address,
                                           enum gpu_access access, const uint8_t *bytes);

/* These two may run on several threads at once. */
void footprint_read(struct footprint_page *page, const uint8_t *bytes, size_t offset, size_t size);
void footprint_write(struct footprint_page *page, size_t offset, size_t size);

/* Copies what the step wrote, while its pages are still mapped. False beyond the limit. */
bool footprint_end_step(struct footprint *footprint);

void footprint_visit(const struct footprint *footprint, enum gpu_use use, gpu_range_fn *visit,
                     void *context);

#endif

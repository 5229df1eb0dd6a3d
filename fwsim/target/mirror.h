/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps a Mac's memory in step with the host's stores in a trace. The page tables are rewritten to
 * match the pages' places there, so the GPU's addresses stay as they were.
 *
 * Addresses here are the trace's physical ones.
 */
#ifndef FWSIM_TARGET_MIRROR_H
#define FWSIM_TARGET_MIRROR_H

#include "target/placement.h"

/* `recorded` has the trace's memory. */
struct mirror *mirror_new(struct mac *mac, struct placement *placement,
                          const struct core *recorded);
void mirror_free(struct mirror *mirror);

/* Call these before the store goes into the image. The Mac's device makes its own stores. */
void mirror_host_will_store(struct mirror *mirror, uint64_t address);
void mirror_device_will_store(struct mirror *mirror, uint64_t address, const uint8_t *bytes,
                              size_t size);

/* Sends the bytes that the host has changed, and no others: the Mac may be ahead of the trace. */
void mirror_flush(struct mirror *mirror, bool gpu_is_idle);

/* From now on the trace's stores to this word are left out, and mirror_set_own_word() sets it. */
void mirror_claim_word(struct mirror *mirror, uint64_t address);
bool mirror_has_claimed(const struct mirror *mirror, uint64_t address);
void mirror_set_own_word(struct mirror *mirror, uint32_t value);

#endif

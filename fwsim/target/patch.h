/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Changes a page of a Mac's memory, around the CPU's cache, and records that. Addresses are the
 * Mac's physical ones.
 */
#ifndef FWSIM_TARGET_PATCH_H
#define FWSIM_TARGET_PATCH_H

#include "target/mac.h"

struct patch {
    uint64_t page;
    const uint8_t *before; /* the whole page, as the host left it */
    const uint8_t *after;
    size_t unit; /* bytes that change together */
};

/* What may be at work in the page, which decides how many other bytes can be written with it. */
enum page_use {
    PAGE_UNSEEN, /* the device has never had it */
    PAGE_IDLE,
    PAGE_BUSY,
    PAGE_WALKED, /* a table that loses entries: only they are written */
};

/* False if there is no difference. */
bool patch_page(struct mac *mac, const struct patch *patch, enum page_use use);

void patch_word(struct mac *mac, uint64_t address, uint32_t value);

#endif

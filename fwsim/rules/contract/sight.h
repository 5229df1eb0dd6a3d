/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks at guest memory through its page tables, quickly and with no effect on the firmware. */
#ifndef FWSIM_RULES_CONTRACT_SIGHT_H
#define FWSIM_RULES_CONTRACT_SIGHT_H

#include "firmware/state.h"
#include "soc/tlb.h"

struct sight {
    struct core *core;
    struct soc *soc;
    struct views *views;
    uint64_t budget_call;
    uint64_t pages_scanned; /* during that call */
};

/* Valid until the next look. */
static inline struct view *sight_page(struct sight *sight, unsigned space, uint64_t address)
{
    return view_of(sight->views, space, address);
}

static inline uint64_t sight_physical(struct sight *sight, unsigned space, uint64_t address)
{
    return view_physical(sight_page(sight, space, address), address);
}

/* The first address of the range whose page lacks something of `needs`; false if there is none. */
bool sight_find_lack(struct sight *sight, unsigned space, struct fwsim_range range, unsigned needs,
                     uint64_t *address);

/* Completes "the address is ...", for a page that lacks something of `needs`. */
const char *sight_lack_text(struct sight *sight, unsigned space, uint64_t address, unsigned needs);

/*
 * Counts work that guest memory can make long. False once one call from the host has done more
 * than any driver needs; the check is then left out.
 */
bool sight_afford(struct sight *sight, uint64_t pages);

/* The bytes of a range that is readable RAM and stays in its page, as nearly all do; or NULL. */
static inline const uint8_t *sight_bytes(struct sight *sight, unsigned space, uint64_t address,
                                         size_t size)
{
    return stays_in_page(address, size)
               ? view_byte(sight->views, sight_page(sight, space, address), address, MMU_READ)
               : NULL;
}

/* False unless every byte could be read. */
static inline bool sight_read(struct sight *sight, unsigned space, uint64_t address, void *bytes,
                              size_t size)
{
    const uint8_t *source = size ? sight_bytes(sight, space, address, size) : NULL;

    if (source) {
        memcpy(bytes, source, size);
    }
    return source || soc_look_at_bytes(sight->soc, space, address, bytes, size);
}

/* In the firmware's space. What cannot be read is 0. */
uint64_t sight_load(struct sight *sight, uint64_t address, size_t size);

#endif

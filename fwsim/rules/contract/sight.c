/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rules/contract/sight.h"

/* Eight times the pages of the largest pool and heap together. */
#define PAGES_PER_CALL (1 << 19)

/* Of a longer range, the rest is passed over but for its last page. */
#define RANGE_PAGES 1024

bool sight_afford(struct sight *sight, uint64_t pages)
{
    if (sight->budget_call != sight->core->calls) {
        sight->budget_call = sight->core->calls;
        sight->pages_scanned = 0;
    }
    sight->pages_scanned += pages;
    return sight->pages_scanned <= PAGES_PER_CALL;
}

bool sight_find_lack(struct sight *sight, unsigned space, struct fwsim_range range, unsigned needs,
                     uint64_t *address)
{
    const uint64_t pages = (PAGE_OFFSET(range.base) + range.size - 1) / FWSIM_PAGE_SIZE + 1;
    const uint64_t last = PAGE_BASE(range.base) + (pages - 1) * FWSIM_PAGE_SIZE;
    uint64_t left =
        pages > 2 && !sight_afford(sight, MIN(pages, RANGE_PAGES)) ? 2 : MIN(pages, RANGE_PAGES);

    for (uint64_t at = range.base; range.size && left > 0; left--) {
        if (needs & ~sight_page(sight, space, at)->offers) {
            *address = at;
            return true;
        }
        at = left == 2 ? last : PAGE_BASE(at) + FWSIM_PAGE_SIZE;
    }
    return false;
}

const char *sight_lack_text(struct sight *sight, unsigned space, uint64_t address, unsigned needs)
{
    const struct view *page = sight_page(sight, space, address);
    const unsigned lack = needs & ~page->offers;

    if (page->result != MMU_OK) {
        return mmu_result_text(page->result);
    }
    return lack & MMU_READ    ? "not readable"
           : lack & MMU_WRITE ? "read-only"
                              : "cached by the firmware";
}

uint64_t sight_load(struct sight *sight, uint64_t address, size_t size)
{
    const uint8_t *source = sight_bytes(sight, MMU_FIRMWARE_SPACE, address, sizeof(uint64_t));
    uint64_t value = 0;

    if (source) {
        return load_le(source, sizeof(uint64_t)) & BITS(8 * size - 1, 0);
    }
    return soc_look_at_bytes(sight->soc, MMU_FIRMWARE_SPACE, address, &value, size) ? value : 0;
}

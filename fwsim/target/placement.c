/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/placement.h"

struct place_on_mac {
    uint64_t address;
    uint64_t placed;
};

struct placement {
    struct mac *mac;
    const struct core *recorded;
    GHashTable *pages; /* struct place_on_mac */
};

struct placement *placement_new(struct mac *mac, const struct core *recorded)
{
    struct placement *placement = g_new(struct placement, 1);
    *placement = (struct placement){mac, recorded, address_set_new(g_free)};
    return placement;
}

void placement_free(struct placement *placement)
{
    g_hash_table_unref(placement->pages);
    g_free(placement);
}

bool placement_is_in_heap(const struct placement *placement, uint64_t address)
{
    return address >= placement->recorded->chip->map.ram_base &&
           core_region_of(placement->recorded, PAGE_BASE(address)) == FWSIM_REGION_COUNT;
}

static uint64_t choose_place(const struct placement *placement, uint64_t page)
{
    struct mac *mac = placement->mac;
    if (placement_is_in_heap(placement, page)) {
        const uint64_t placed = mac_take_page(mac);
        mac_record(mac, (struct event){EVENT_HOST_PAGE, .memory.address = placed}, zero_page,
                   FWSIM_PAGE_SIZE);
        return placed;
    }
    const enum fwsim_region id = core_region_of(placement->recorded, page);
    if (id == FWSIM_REGION_COUNT) {
        return page;
    }
    const struct fwsim_range region = mac->description.board.regions[id];
    const uint64_t placed = region.base + (page - placement->recorded->board.regions[id].base);
    if (!range_contains(region, placed)) {
        client_fail(&mac->client, "its region %s is smaller than the trace needs", region_name(id));
    }
    return placed;
}

uint64_t placement_locate(struct placement *placement, uint64_t address)
{
    struct place_on_mac *page =
        address_set_provide(placement->pages, PAGE_BASE(address), sizeof(*page));
    if (!page->placed) {
        page->placed = choose_place(placement, page->address);
    }
    return page->placed + PAGE_OFFSET(address);
}

void placement_read(struct placement *placement, uint64_t address, void *bytes, size_t size)
{
    const struct chip *chip = placement->recorded->chip;
    if (address >= chip->map.ram_base || chip_has_cursor_at(chip, address)) {
        mac_read(placement->mac, placement_locate(placement, address), bytes, size);
    } else {
        memset(bytes, 0, size);
    }
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/patch.h"

#include "core/core.h"
#include "util/bytes.h"

/* With more runs of changed bytes, their whole span is read, changed and written back. */
static const guint most_runs[] = {[PAGE_IDLE] = 2, [PAGE_BUSY] = 128, [PAGE_WALKED] = G_MAXUINT};

struct run {
    size_t offset, size;
};

static GArray *find_runs(const struct patch *patch)
{
    const size_t unit = patch->unit;
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct run));

    for (size_t offset = 0; offset < FWSIM_PAGE_SIZE; offset += unit) {
        const size_t first = offset;
        while (offset < FWSIM_PAGE_SIZE &&
               load_le(patch->before + offset, unit) != load_le(patch->after + offset, unit)) {
            offset += unit;
        }
        if (offset > first) {
            g_array_append_vals(runs, &(struct run){first, offset - first}, 1);
        }
    }
    return runs;
}

static void send_runs(struct mac *mac, const struct patch *patch, guint run_limit)
{
    g_autoptr(GArray) runs = find_runs(patch);
    const struct run *run = &g_array_index(runs, struct run, 0);
    const size_t first = run[0].offset;
    const size_t size = run[runs->len - 1].offset + run[runs->len - 1].size - first;
    const bool as_span = runs->len > run_limit;
    uint8_t present[FWSIM_PAGE_SIZE];

    if (as_span) {
        mac_read(mac, patch->page + first, present + first, size);
    } else {
        mac_sync_cache(mac, patch->page + first, size);
    }
    for (guint i = 0; i < runs->len; i++) {
        const uint64_t address = patch->page + run[i].offset;
        const uint8_t *bytes = patch->after + run[i].offset;
        mac_record(mac, (struct event){EVENT_HOST_WRITE, .memory.address = address}, bytes,
                   run[i].size);
        if (as_span) {
            memcpy(present + run[i].offset, bytes, run[i].size);
        } else {
            client_write(&mac->client, address, bytes, run[i].size);
        }
    }
    if (as_span) {
        client_write(&mac->client, patch->page + first, present + first, size);
    }
    mac_sync_cache(mac, patch->page + first, size);
}

static void send_whole(struct mac *mac, const struct patch *patch)
{
    mac_record(mac, (struct event){EVENT_HOST_PAGE, .memory.address = patch->page}, patch->after,
               FWSIM_PAGE_SIZE);
    client_write(&mac->client, patch->page, patch->after, FWSIM_PAGE_SIZE);
    mac_sync_cache(mac, patch->page, FWSIM_PAGE_SIZE);
}

static void send_cursors(struct mac *mac, const struct patch *patch)
{
    for (size_t at = 0; at < FWSIM_PAGE_SIZE; at += sizeof(uint32_t)) {
        const uint64_t value = load_le(patch->after + at, sizeof(uint32_t));
        if (value != load_le(patch->before + at, sizeof(uint32_t))) {
            mac_write_register(mac, patch->page + at, sizeof(uint32_t), value);
        }
    }
}

bool patch_page(struct mac *mac, const struct patch *patch, enum page_use use)
{
    if (memcmp(patch->before, patch->after, FWSIM_PAGE_SIZE) == 0) {
        return false;
    }
    if (chip_has_cursor_at(mac->description.chip, patch->page)) {
        send_cursors(mac, patch);
    } else if (use == PAGE_UNSEEN) {
        send_whole(mac, patch);
    } else {
        send_runs(mac, patch, most_runs[use]);
    }
    return true;
}

void patch_word(struct mac *mac, uint64_t address, uint32_t value)
{
    if (chip_has_cursor_at(mac->description.chip, address)) {
        mac_write_register(mac, address, sizeof(value), value);
        return;
    }
    mac_record(mac, (struct event){EVENT_HOST_WRITE, .memory.address = address},
               (const uint8_t *)&value, sizeof(value));
    client_operate(&mac->client, proxy_sized_opcode(PROXY_WRITE, sizeof(value)), address, value, 0);
    mac_sync_cache(mac, address, sizeof(value));
}

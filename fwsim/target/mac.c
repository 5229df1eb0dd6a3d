/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/mac.h"

#include <inttypes.h>

#include "abi/asc.h"
#include "core/core.h"
#include "m1n1/a64.h"
#include "util/ticks.h"

#define TREE_SIZE_LIMIT (UINT32_C(16) << 20)
#define HEAP_STEP (UINT64_C(4) << 20)

enum {
    FIRST_DELAY_US = 50,
    LONGEST_DELAY_US = 20000,
};

/* The first page that m1n1 gives. */
struct resident {
    uint32_t barrier[4];
    uint32_t invalidate_tlb[5];
    uint32_t read_frequency[2];
    char nodes[3][32];
};

static const struct resident resident = {
    .barrier = {A64_DSB_SY, A64_ISB, A64_READ_COUNTER, A64_RET},
    .invalidate_tlb = {A64_DSB_SY, A64_TLBI_EVERYTHING, A64_DSB_SY, A64_ISB, A64_RET},
    .read_frequency = {A64_READ_FREQUENCY, A64_RET},
    .nodes = {TREE_COPROCESSOR, TREE_SECONDARY_COPROCESSOR, TREE_GPU},
};

void mac_identify(struct mac *mac, const struct link *link)
{
    struct client *client = &mac->client;
    struct boot_arguments arguments;

    client_connect(client, link);
    client_read(client, client_operate(client, PROXY_BOOT_ARGUMENTS, 0, 0, 0), &arguments,
                sizeof(arguments));
    if (arguments.tree_size == 0 || arguments.tree_size > TREE_SIZE_LIMIT) {
        client_fail(client, "its boot arguments name a device tree of %" PRIu32 " bytes",
                    arguments.tree_size);
        return;
    }
    g_autofree uint8_t *tree = g_malloc(arguments.tree_size);
    client_read(client, arguments.tree - arguments.virtual_base + arguments.physical_base, tree,
                arguments.tree_size);
    if (!client->error) {
        device_tree_read((struct adt_span){tree, arguments.tree_size}, &mac->description,
                         &client->error);
    }
}

void mac_record(const struct mac *mac, struct event event, const uint8_t *bytes, size_t size)
{
    if (mac->recorder && !mac_has_failed(mac)) {
        event.time_ns = mac->now_ns;
        trace_write_bytes(mac->recorder, &event, bytes, size);
    }
}

static uint64_t call(struct mac *mac, size_t offset)
{
    return client_operate(&mac->client, PROXY_CALL, (mac->code + offset) | PROXY_CODE_ALIAS, 0, 0);
}

void mac_barrier(struct mac *mac)
{
    const uint64_t tick = call(mac, offsetof(struct resident, barrier));
    if (!mac_has_failed(mac)) {
        const uint64_t now_ns = ticks_to_ns(tick - mac->first_tick, mac->counter_hz);
        mac->now_ns = MAX(mac->now_ns, now_ns);
    }
}

void mac_invalidate_tlb(struct mac *mac)
{
    call(mac, offsetof(struct resident, invalidate_tlb));
    mac_record(mac, (struct event){EVENT_TLB_INVALIDATION, .tlbi = {FWSIM_TLBI_VMALLE1OS, 0}}, NULL,
               0);
}

void mac_delay(struct mac *mac, uint64_t microseconds)
{
    client_operate(&mac->client, PROXY_DELAY, microseconds, 0, 0);
}

bool mac_await(struct mac *mac, bool (*holds)(void *context), void *context, uint64_t patience_ns)
{
    uint64_t waited_us = 0;
    for (uint64_t delay_us = FIRST_DELAY_US; !holds(context);
         delay_us = MIN(2 * delay_us, LONGEST_DELAY_US)) {
        if (mac_has_failed(mac) || MICROSECONDS(waited_us) > patience_ns) {
            return false;
        }
        mac_delay(mac, delay_us);
        waited_us += delay_us;
    }
    mac_barrier(mac);
    return !mac_has_failed(mac);
}

void mac_sync_cache(struct mac *mac, uint64_t address, size_t size)
{
    const uint64_t first = address / CACHE_LINE * CACHE_LINE;
    client_operate(&mac->client, PROXY_CLEAN_INVALIDATE, first, address + size - first, 0);
}

static void take_more_heap(struct mac *mac)
{
    const struct fwsim_range *regions = mac->description.board.regions;
    const uint64_t block =
        client_operate(&mac->client, PROXY_TAKE_HEAP, HEAP_STEP + FWSIM_PAGE_SIZE, 0, 0);
    mac->spare = (struct fwsim_range){PAGE_BASE(block + FWSIM_PAGE_SIZE - 1), HEAP_STEP};

    bool is_free = block >= mac->description.chip->map.ram_base && block < BIT(41);
    for (enum fwsim_region id = 0; id < FWSIM_REGION_COUNT; id++) {
        is_free &= !range_contains(regions[id], mac->spare.base) &&
                   !range_contains(mac->spare, regions[id].base);
    }
    if (!is_free) {
        client_fail(&mac->client, "m1n1's heap, at 0x%" PRIx64 ", is not free RAM", block);
    }
    client_operate(&mac->client, proxy_sized_opcode(PROXY_FILL, sizeof(uint64_t)), mac->spare.base,
                   0, HEAP_STEP);
    mac_sync_cache(mac, mac->spare.base, HEAP_STEP);
}

uint64_t mac_take_page(struct mac *mac)
{
    if (mac->spare.size == 0) {
        take_more_heap(mac);
    }
    mac->pages_taken++;
    mac->spare.size -= FWSIM_PAGE_SIZE;
    mac->spare.base += FWSIM_PAGE_SIZE;
    return mac->spare.base - FWSIM_PAGE_SIZE;
}

static void upload_code(struct mac *mac)
{
    struct client *client = &mac->client;

    mac->code = mac_take_page(mac);
    client_write(client, mac->code, &resident, sizeof(resident));
    client_operate(client, PROXY_CLEAN_FOR_CODE, mac->code, sizeof(resident), 0);
    client_operate(client, PROXY_INVALIDATE_CODE, mac->code, sizeof(resident), 0);

    client_operate(client, PROXY_SET_GUARD, PROXY_GUARD_SKIP, 0, 0);
    mac->counter_hz = call(mac, offsetof(struct resident, read_frequency));
    mac->first_tick = call(mac, offsetof(struct resident, barrier));
    call(mac, offsetof(struct resident, invalidate_tlb));
    if (client_operate(client, PROXY_TAKE_EXCEPTIONS, 0, 0, 0) || mac->counter_hz == 0) {
        client_fail(client, "it cannot run the uploaded barriers");
    }
    client_operate(client, PROXY_SET_GUARD, 0, 0, 0);
}

void mac_prepare(struct mac *mac)
{
    const struct chip *chip = mac->description.chip;

    upload_code(mac);
    for (size_t i = 0; i < G_N_ELEMENTS(resident.nodes); i++) {
        const uint64_t path =
            mac->code + offsetof(struct resident, nodes) + i * sizeof(*resident.nodes);
        if (tree_node_is_gpu(chip, resident.nodes[i]) &&
            (uint32_t)client_operate(&mac->client, PROXY_POWER_ON, path, 0, 0) != 0) {
            client_fail(&mac->client, "m1n1 cannot power %s", resident.nodes[i]);
        }
    }
    mac_record(mac,
               (struct event){EVENT_REGISTER_WRITE,
                              .access = {chip->map.power_state, sizeof(uint32_t), DOMAIN_ON}},
               NULL, 0);
    if (mac_peek_register(mac, chip->map.asc.base + ASC_CONTROL, sizeof(uint32_t)) &
        ASC_CONTROL_RUN) {
        client_fail(&mac->client, "its GPU's firmware is running already; reboot it first");
    }
}

uint64_t mac_peek_register(struct mac *mac, uint64_t address, unsigned size)
{
    return client_operate(&mac->client, proxy_sized_opcode(PROXY_READ, size), address, 0, 0);
}

uint64_t mac_read_register(struct mac *mac, uint64_t address, unsigned size)
{
    const uint64_t value = mac_peek_register(mac, address, size);
    mac_record(mac, (struct event){EVENT_REGISTER_READ, .access = {address, size, value}}, NULL, 0);
    return value;
}

void mac_write_register(struct mac *mac, uint64_t address, unsigned size, uint64_t value)
{
    mac_record(mac, (struct event){EVENT_REGISTER_WRITE, .access = {address, size, value}}, NULL,
               0);
    client_operate(&mac->client, proxy_sized_opcode(PROXY_WRITE, size), address, value, 0);
}

void mac_read(struct mac *mac, uint64_t address, void *bytes, size_t size)
{
    if (!chip_has_cursor_at(mac->description.chip, address)) {
        mac_sync_cache(mac, address, size);
        client_read(&mac->client, address, bytes, size);
        return;
    }
    for (size_t done = 0, piece; done < size; done += piece) {
        const size_t skipped = (address + done) % sizeof(uint32_t);
        const uint64_t word = mac_peek_register(mac, address + done - skipped, sizeof(uint32_t));
        piece = MIN(size - done, sizeof(uint32_t) - skipped);
        memcpy((uint8_t *)bytes + done, (const uint8_t *)&word + skipped, piece);
    }
}

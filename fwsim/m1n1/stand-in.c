/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/stand-in.h"

#include <inttypes.h>

#include "abi/asc.h"
#include "core/core.h"
#include "m1n1/protocol.h"
#include "m1n1/supply.h"
#include "util/bytes.h"
#include "util/error.h"

#define KERNEL_VIRTUAL_BASE UINT64_C(0xfffffe0007000000)

/* m1n1's image, the boot arguments and the tree lie this far below the heap. */
#define IMAGE_SIZE UINT64_C(0x100000)

/* After a register write, timers are run while they are this close, and for this long in all. */
#define NEAR_WHEN_IDLE_NS MILLISECONDS(5)
#define NEAR_WHEN_BUSY_NS MILLISECONDS(250)
#define LONGEST_SETTLING_NS MILLISECONDS(2000)

enum {
    BOOT_ARGUMENTS_REVISION = 3,
    BOOT_ARGUMENTS_SIZE = 0x480,
};

static void report(struct stand_in *mac, enum fwsim_severity severity, const char *name,
                   const char *text)
{
    mac->host.report(mac->host.opaque, &(struct fwsim_report){.severity = severity,
                                                              .name = name,
                                                              .text = text,
                                                              .time_ns = mac->host.now_ns});
}

bool stand_in_refuse(struct stand_in *mac, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report(mac, FWSIM_FINDING, "proxy-refused", text);
    return false;
}

void stand_in_warn(struct stand_in *mac, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report(mac, FWSIM_WARNING, "proxy-link", text);
}

static void place_boot_data(struct stand_in *mac)
{
    g_autoptr(GBytes) tree = device_tree_make(&mac->description);
    const uint64_t tree_address = mac->cpu_features + FWSIM_PAGE_SIZE;
    const struct boot_arguments arguments = {
        .revision = BOOT_ARGUMENTS_REVISION,
        .version = 2,
        .virtual_base = KERNEL_VIRTUAL_BASE,
        .physical_base = mac->ram.base,
        .memory_size = mac->heap.base + mac->heap.size - mac->ram.base,
        .top_of_kernel_data = mac->heap.base,
        .tree = tree_address - mac->ram.base + KERNEL_VIRTUAL_BASE,
        .tree_size = (uint32_t)g_bytes_get_size(tree),
    };
    struct ram *ram = mac->host.ram;
    ram_write(ram, mac->boot_arguments, &arguments, sizeof(arguments));
    ram_write(ram, mac->boot_arguments + BOOT_ARGUMENTS_SIZE - sizeof(uint64_t), &mac->ram.size,
              sizeof(uint64_t));
    ram_write(ram, tree_address, g_bytes_get_data(tree, NULL), arguments.tree_size);
}

/* The heap reaches up to the next reserved region. */
static bool lay_out(struct stand_in *mac, uint64_t heap, GError **error)
{
    const struct fwsim_range *regions = mac->description.board.regions;
    uint64_t end = mac->ram.base + mac->ram.size;
    if (PAGE_OFFSET(heap) || heap < mac->ram.base + IMAGE_SIZE || heap >= end) {
        return FAIL(error,
                    "the heap must start on a page from 0x%" PRIx64 " up to 0x%" PRIx64
                    ", not at 0x%" PRIx64,
                    mac->ram.base + IMAGE_SIZE, end, heap);
    }
    mac->load_address = heap - IMAGE_SIZE;
    mac->boot_arguments = mac->load_address + FWSIM_PAGE_SIZE;
    mac->cpu_features = mac->boot_arguments + FWSIM_PAGE_SIZE;

    for (enum fwsim_region id = 0; id < FWSIM_REGION_COUNT; id++) {
        if (regions[id].base > heap) {
            end = MIN(end, regions[id].base);
        } else if (regions[id].base + regions[id].size > mac->load_address) {
            return FAIL(error, "m1n1 and its heap, from 0x%" PRIx64 ", overlap region %s",
                        mac->load_address, region_name(id));
        }
        for (enum fwsim_region other = 0; other < FWSIM_REGION_COUNT; other++) {
            if (other != id && range_contains(regions[other], regions[id].base)) {
                return FAIL(error, "regions %s and %s overlap", region_name(id),
                            region_name(other));
            }
        }
    }
    mac->heap = (struct fwsim_range){heap, end - heap};
    return true;
}

bool stand_in_start(struct stand_in *mac, const struct stand_in_config *config, GError **error)
{
    const struct chip *chip = chip_find(config->model.chip);
    mac->description = (struct machine_description){.chip = chip, .board = config->model.board};
    g_strlcpy(mac->description.firmware_build,
              config->firmware_build ? config->firmware_build : chip->firmware_build,
              sizeof(mac->description.firmware_build));
    mac->ram = (struct fwsim_range){chip->map.ram_base, config->ram_size};
    mac->page_limit = config->page_limit;
    mac->supplies = config->supplies;
    if (!lay_out(mac, config->heap, error)) {
        return false;
    }

    mac->host.ram = ram_new(mac->ram);
    mac->host.forwards = FWSIM_FORWARDS_TLB | FWSIM_FORWARDS_CACHE;
    if (!host_start(&mac->host, &config->model, error)) {
        g_clear_pointer(&mac->host.ram, ram_free);
        return false;
    }
    place_boot_data(mac);
    return true;
}

bool stand_in_stop(struct stand_in *mac, GError **error)
{
    const bool recorded = host_stop(&mac->host, error);
    g_clear_pointer(&mac->host.ram, ram_free);
    return recorded;
}

void stand_in_reboot(struct stand_in *mac)
{
    fwsim_reset(mac->host.sim);
    ram_clear(mac->host.ram);
    place_boot_data(mac);
    mac->heap_used = 0;
    mac->exceptions = 0;
    mac->spmi = (struct spmi){0};
}

static uint64_t physical(uint64_t address)
{
    return address & ~PROXY_ALIAS_BITS;
}

static bool is_ram(const struct stand_in *mac, uint64_t address, uint64_t size)
{
    const uint64_t offset = physical(address) - mac->ram.base;
    return offset <= mac->ram.size && size <= mac->ram.size - offset;
}

bool stand_in_check_ram(struct stand_in *mac, const char *action, uint64_t address, uint64_t size)
{
    return size == 0 || is_ram(mac, address, size) ||
           stand_in_refuse(mac,
                           "cannot %s 0x%" PRIx64 " bytes at 0x%" PRIx64 ": RAM is 0x%" PRIx64
                           " bytes at 0x%" PRIx64,
                           action, size, address, mac->ram.size, mac->ram.base);
}

bool stand_in_read(struct stand_in *mac, uint64_t address, void *bytes, size_t size)
{
    return stand_in_check_ram(mac, "read", address, size) &&
           ram_read(mac->host.ram, physical(address), bytes, size);
}

bool stand_in_write(struct stand_in *mac, uint64_t address, const void *bytes, size_t size)
{
    struct ram *ram = mac->host.ram;
    if (!stand_in_check_ram(mac, "write", address, size)) {
        return false;
    }
    for (size_t done = 0, piece; done < size; done += piece) {
        const uint64_t target = physical(address) + done;
        const uint8_t *source = (const uint8_t *)bytes + done;
        piece = size_within_page(target, size - done);
        if (!ram_touched_page(ram, target)) {
            /* Clients clear far more memory than they use. */
            if (bytes_are_zero(source, piece)) {
                continue;
            }
            if (ram_touched_count(ram) >= mac->page_limit) {
                return stand_in_refuse(mac, "the client has filled %" PRIu64 " pages, the limit",
                                       mac->page_limit);
            }
        }
        ram_write(ram, target, source, piece);
    }
    return true;
}

void stand_in_clean_cache(struct stand_in *mac, uint64_t address, uint64_t size)
{
    /* The GPU's cursor pages are registers, which no cache holds. */
    if (size == 0 || range_contains(mac->description.chip->map.sgx, address)) {
        return;
    }
    if (!stand_in_check_ram(mac, "clean", address, size)) {
        mac->exceptions++;
        return;
    }
    const uint64_t line = CACHE_LINE;
    const uint64_t first = physical(address) / line * line;
    const uint64_t end = (physical(address) + size + line - 1) / line * line;
    fwsim_clean_cache(mac->host.sim, first, end - first);
}

static uint8_t *touched_page(void *ram, uint64_t address)
{
    return ram_touched_page(ram, address);
}

/* As the client would have, in each context that holds only zeros there. */
static void store_supply(struct stand_in *mac, const struct supply *supply)
{
    const struct core tables = {
        .host = {.opaque = mac->host.ram, .map_page = touched_page},
        .chip = mac->description.chip,
        .board = mac->description.board,
    };
    size_t size;
    const uint8_t *code = g_bytes_get_data(supply->code, &size);

    for (uint64_t context = 0; context < MMU_CONTEXTS; context++) {
        uint64_t target;
        if (supply_is_wanted(supply, &tables, context, &target) &&
            range_contains(mac->ram, target) && stand_in_write(mac, target, code, size)) {
            stand_in_clean_cache(mac, target, size);
            g_autofree char *text = g_strdup_printf(
                "context %" PRIu64 " has only zeros at 0x%" PRIx64 ", and gets the code of %s",
                context, supply->address, supply->name);
            report(mac, FWSIM_WARNING, "proxy-supplied", text);
        }
    }
}

/* A client's time limits are on the wall clock, so its work is done before it gets the reply. */
static void settle(struct host *host)
{
    const uint64_t end_ns = host->now_ns + LONGEST_SETTLING_NS;
    uint64_t near_ns;
    do {
        near_ns = fwsim_stats(host->sim).jobs_unfinished ? NEAR_WHEN_BUSY_NS : NEAR_WHEN_IDLE_NS;
    } while (host_step(host, MIN(host->now_ns + near_ns, end_ns)));
}

static bool is_gpu_register(const struct stand_in *mac, uint64_t address)
{
    const struct fwsim_memory_map *map = &mac->description.chip->map;
    return range_contains(map->sgx, address) || range_contains(map->pmgr, address);
}

static bool is_spmi_register(uint64_t address, unsigned size)
{
    return address - TREE_SPMI_BASE < TREE_SPMI_SIZE && size == sizeof(uint32_t);
}

static void take_exception(struct stand_in *mac, const char *verb, uint64_t address, unsigned size)
{
    mac->exceptions++;
    stand_in_refuse(mac, "nothing here takes a %s of %u bytes at 0x%" PRIx64, verb, size, address);
}

uint64_t stand_in_load(struct stand_in *mac, uint64_t address, unsigned size)
{
    uint64_t value = 0;
    if (is_ram(mac, address, size)) {
        stand_in_read(mac, address, &value, size);
    } else if (is_gpu_register(mac, address)) {
        value = fwsim_read(mac->host.sim, address, size);
    } else if (!is_spmi_register(address, size) ||
               !spmi_read(&mac->spmi, address - TREE_SPMI_BASE, &value)) {
        take_exception(mac, "read", address, size);
        value = load_le(&(uint64_t){PROXY_FAULT_VALUE}, size);
    }
    return value;
}

void stand_in_store(struct stand_in *mac, uint64_t address, unsigned size, uint64_t value)
{
    if (is_ram(mac, address, size)) {
        mac->exceptions += !stand_in_write(mac, address, &value, size);
    } else if (is_gpu_register(mac, address)) {
        for (guint i = 0; mac->supplies && i < mac->supplies->len; i++) {
            store_supply(mac, g_ptr_array_index(mac->supplies, i));
        }
        fwsim_write(mac->host.sim, address, size, value);
        settle(&mac->host);
    } else if (!is_spmi_register(address, size) ||
               !spmi_write(&mac->spmi, address - TREE_SPMI_BASE, (uint32_t)value)) {
        take_exception(mac, "write", address, size);
    }
}

bool stand_in_set_power(struct stand_in *mac, const char *node, bool on)
{
    if (!tree_node_is_gpu(mac->description.chip, node)) {
        return false;
    }
    stand_in_store(mac, mac->description.chip->map.power_state, sizeof(uint32_t),
                   on ? DOMAIN_ON : 0);
    return true;
}

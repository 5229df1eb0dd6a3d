/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "soc/soc.h"

#include "soc/tlb.h"

#include <inttypes.h>

#include "abi/asc.h"

#define FAULT_VALID BIT(0)
#define FAULT_REASON BITS(3, 1)
#define FAULT_UNIT BITS(16, 9)
#define FAULT_CONTEXT BITS(22, 17)
#define FAULT_ADDRESS_SHIFT 6

/* Where a register's value is kept, if anywhere. */
struct sgx_register {
    uint32_t offset;
    unsigned size;
    uint64_t value;
    uint64_t *writable;
};

void soc_init(struct soc *soc, struct core *core,
              const struct coprocessor coprocessors[INSTANCE_COUNT])
{
    const struct chip *chip = core->chip;

    memset(soc, 0, sizeof(*soc));
    soc->core = core;
    soc->ascs[INSTANCE_PRIMARY] =
        (struct asc){chip->map.asc, .mailbox_registers = chip->map.mailbox};
    soc->ascs[INSTANCE_SECONDARY] =
        (struct asc){chip->map.secondary_asc, .mailbox_registers = chip->map.secondary_mailbox};
    for (enum instance instance = 0; instance < INSTANCE_COUNT; instance++) {
        soc->ascs[instance].coprocessor = coprocessors[instance];
        mailbox_init(&soc->ascs[instance].mailbox, core, instance);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(soc->bus_bridges); i++) {
        soc->bus_bridges[i] = chip->sgx.bus_bridge_bits[i];
    }
}

static bool is_powered(const struct soc *soc)
{
    return bits_get(DOMAIN_PRESENT, soc->power_state) == DOMAIN_ON;
}

static struct asc *find_asc(struct soc *soc, uint64_t address)
{
    for (size_t i = 0; i < INSTANCE_COUNT; i++) {
        if (range_contains(soc->ascs[i].registers, address)) {
            return &soc->ascs[i];
        }
    }
    return NULL;
}

static void start_or_stop(const struct soc *soc, struct asc *asc)
{
    const bool running = is_powered(soc) && (asc->cpu_control & ASC_CONTROL_RUN);
    if (running != asc->running) {
        asc->running = running;
        (running ? asc->coprocessor.start : asc->coprocessor.stop)(asc->coprocessor.opaque);
    }
}

static bool read_asc(struct asc *asc, uint64_t address, unsigned size, uint64_t *value)
{
    if (range_contains(asc->mailbox_registers, address)) {
        const bool known =
            mailbox_read(&asc->mailbox, address - asc->mailbox_registers.base, size, value);
        asc->coprocessor.mailbox_changed(asc->coprocessor.opaque);
        return known;
    }
    if (address == asc->registers.base + ASC_CONTROL && size == sizeof(uint32_t)) {
        *value = asc->cpu_control;
    } else if (address == asc->registers.base + ASC_STATUS && size == sizeof(uint32_t)) {
        *value = asc->running ? ASC_STATUS_RUNNING : ASC_STATUS_STOPPED;
    } else {
        return false;
    }
    return true;
}

static bool write_asc(struct asc *asc, uint64_t address, unsigned size, uint64_t value)
{
    if (range_contains(asc->mailbox_registers, address)) {
        const bool known =
            mailbox_write(&asc->mailbox, address - asc->mailbox_registers.base, size, value);
        asc->coprocessor.mailbox_changed(asc->coprocessor.opaque);
        return known;
    }
    if (address != asc->registers.base + ASC_CONTROL || size != sizeof(uint32_t)) {
        return false;
    }
    asc->cpu_control = value;
    return true;
}

static uint8_t *cursor_ram_byte(struct soc *soc, uint64_t address)
{
    const struct chip *chip = soc->core->chip;

    return chip_has_cursor_at(chip, address)
               ? soc->cursor_ram + (address - chip->map.sgx.base - chip->sgx.host_cursors)
               : NULL;
}

uint8_t *soc_memory(struct soc *soc, uint64_t address)
{
    uint8_t *byte = cursor_ram_byte(soc, address);
    if (byte) {
        return byte;
    }
    uint8_t *page = core_ram_page(soc->core, address);
    return page ? page + PAGE_OFFSET(address) : NULL;
}

const uint8_t *soc_look(struct soc *soc, unsigned space, uint64_t address)
{
    struct views *views = &soc->core->tlb->views;
    struct view *view = view_of(views, space, address);
    const uint8_t *byte = view_byte(views, view, address, MMU_READ);

    return byte || !(view->offers & MMU_READ) ? byte
                                              : cursor_ram_byte(soc, view_physical(view, address));
}

bool soc_look_at_bytes(struct soc *soc, unsigned space, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        const uint8_t *source = soc_look(soc, space, address + done);
        if (!source) {
            return false;
        }
        piece = size_within_page(address + done, size - done);
        memcpy((uint8_t *)bytes + done, source, piece);
    }
    return true;
}

void soc_latch_fault(struct soc *soc, uint64_t context, uint64_t address)
{
    soc->fault_status = FAULT_VALID | bits_put(FAULT_CONTEXT, context);
    soc->fault_address = address >> FAULT_ADDRESS_SHIFT;
}

void soc_qualify_fault(struct soc *soc, uint64_t unit, uint64_t reason)
{
    soc->fault_status |= bits_put(FAULT_UNIT, unit) | bits_put(FAULT_REASON, reason);
}

void soc_set_run_bit(struct soc *soc)
{
    soc->ascs[INSTANCE_PRIMARY].cpu_control |= ASC_CONTROL_RUN;
}

static bool find_sgx_register(struct soc *soc, uint64_t offset, unsigned size,
                              struct sgx_register *found)
{
    const struct sgx_registers *sgx = &soc->core->chip->sgx;
    const uint32_t *identity = soc->core->identity.registers;
    const bool first_bank = soc->fault_bank == 0;
    const struct sgx_register registers[] = {
        {sgx->identity[IDENTITY_VERSION], 4, identity[IDENTITY_VERSION], NULL},
        {sgx->identity[IDENTITY_COUNTS], 4, identity[IDENTITY_COUNTS], NULL},
        {sgx->identity[IDENTITY_MORE_COUNTS], 4, identity[IDENTITY_MORE_COUNTS], NULL},
        {sgx->identity[IDENTITY_CLUSTERS], 4, identity[IDENTITY_CLUSTERS], NULL},
        {sgx->identity[IDENTITY_CORE_MASK], 4, identity[IDENTITY_CORE_MASK], NULL},
        {sgx->performance_state, 4, soc->ascs[INSTANCE_PRIMARY].running, NULL},
        {sgx->bus_bridges[0], 4, soc->bus_bridges[0], &soc->bus_bridges[0]},
        {sgx->bus_bridges[1], 4, soc->bus_bridges[1], &soc->bus_bridges[1]},
        {sgx->start_setting, 4, soc->start_setting, &soc->start_setting},
        {sgx->engines_busy[0], 8, soc->busy_engines != 0, NULL},
        {sgx->engines_busy[1], 8, soc->busy_engines != 0, NULL},
        {sgx->fault_bank, 8, soc->fault_bank, &soc->fault_bank},
        {sgx->fault_status, 8, first_bank ? soc->fault_status : 0, NULL},
        {sgx->fault_address, 8, first_bank ? soc->fault_address : 0, NULL},
        {sgx->fault_detail, 8, 0, NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(registers); i++) {
        if (registers[i].offset && offset >= registers[i].offset &&
            offset + size <= registers[i].offset + registers[i].size) {
            *found = registers[i];
            return true;
        }
    }
    return false;
}

static bool read_gpu(struct soc *soc, uint64_t address, unsigned size, uint64_t *value)
{
    const struct fwsim_memory_map *map = &soc->core->chip->map;
    const uint8_t *cursor = cursor_ram_byte(soc, address);
    struct asc *asc = find_asc(soc, address);
    struct sgx_register found;

    if (cursor) {
        *value = load_le(cursor, size);
    } else if (asc) {
        return read_asc(asc, address, size, value);
    } else if (find_sgx_register(soc, address - map->sgx.base, size, &found)) {
        *value = load_le((uint8_t *)&found.value + (address - map->sgx.base - found.offset), size);
    } else {
        return false;
    }
    return true;
}

static bool write_gpu(struct soc *soc, uint64_t address, unsigned size, uint64_t value)
{
    const struct fwsim_memory_map *map = &soc->core->chip->map;
    uint8_t *cursor = cursor_ram_byte(soc, address);
    struct asc *asc = find_asc(soc, address);
    struct sgx_register found;

    if (cursor) {
        store_le(cursor, size, value);
    } else if (asc) {
        return write_asc(asc, address, size, value);
    } else if (find_sgx_register(soc, address - map->sgx.base, size, &found) && found.writable) {
        store_le((uint8_t *)found.writable + (address - map->sgx.base - found.offset), size, value);
    } else {
        return false;
    }
    return true;
}

static bool is_power_register(const struct soc *soc, uint64_t address, unsigned size)
{
    return address == soc->core->chip->map.power_state && size == sizeof(uint32_t);
}

static bool reaches_gpu(const struct soc *soc, const char *verb, uint64_t address, unsigned size)
{
    if ((size != sizeof(uint32_t) && size != sizeof(uint64_t)) || address % size != 0) {
        core_report(soc->core, RULE_BAD_REGISTER_ACCESS, place_of_job(0, address),
                    "%s of %u bytes at 0x%" PRIx64 "; registers take aligned accesses of 4 or 8",
                    verb, size, address);
        return false;
    }
    if (range_contains(soc->core->chip->map.sgx, address) && !is_powered(soc)) {
        core_report(soc->core, RULE_UNPOWERED_ACCESS, place_of_job(0, address),
                    "%s at 0x%" PRIx64 " while the GPU's power domain is off", verb, address);
        return false;
    }
    return true;
}

static void report_unknown(const struct soc *soc, const char *verb, uint64_t address, unsigned size)
{
    core_report(soc->core, RULE_UNKNOWN_REGISTER, place_of_job(0, address),
                "no known register takes a %s of %u bytes at 0x%" PRIx64, verb, size, address);
}

uint64_t soc_read(struct soc *soc, uint64_t address, unsigned size)
{
    uint64_t value = 0;
    if (is_power_register(soc, address, size)) {
        value = soc->power_state;
    } else if (reaches_gpu(soc, "read", address, size) && !read_gpu(soc, address, size, &value)) {
        report_unknown(soc, "read", address, size);
    }
    return value;
}

void soc_write(struct soc *soc, uint64_t address, unsigned size, uint64_t value)
{
    if (is_power_register(soc, address, size)) {
        soc->power_state = (value & ~(DOMAIN_PRESENT | DOMAIN_HISTORY)) |
                           bits_put(DOMAIN_PRESENT, bits_get(DOMAIN_WANTED, value));
    } else if (reaches_gpu(soc, "write", address, size) && !write_gpu(soc, address, size, value)) {
        report_unknown(soc, "write", address, size);
    }

    for (size_t i = 0; i < INSTANCE_COUNT; i++) {
        start_or_stop(soc, &soc->ascs[i]);
    }
}

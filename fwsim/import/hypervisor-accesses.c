/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Accesses to registers, the CPU's own included. */
#include "import/hypervisor.h"

#include "abi/asc.h"
#include "core/core.h"

#define OFFSET_IN_COPROCESSOR BITS(15, 0)

static void emit_access(struct reader *reader, bool is_write, uint64_t address, uint64_t size,
                        uint64_t value)
{
    log_emit(reader->pass,
             (struct event){is_write ? EVENT_REGISTER_WRITE : EVENT_REGISTER_READ,
                            .access = {address, size, value}},
             NULL);
}

static void tell_access(struct reader *reader, const char *device, bool is_write, uint64_t address,
                        uint64_t size, uint64_t value)
{
    const struct chip *chip;
    bool is_coprocessor = strchr(device, '@') || strcasestr(device, "asc");
    for (uint64_t id = 0; (chip = chip_find(id)); id++) {
        if (range_contains(chip->map.asc, address)) {
            device = "gfx-asc";
        } else if (range_contains(chip->map.secondary_asc, address)) {
            device = "gfx1-asc";
        } else {
            continue;
        }
        is_coprocessor = true;
        reader->pass->summary.chip = chip;
    }
    emit_access(reader, is_write, address, size, value);
    if (is_coprocessor && size == sizeof(uint64_t)) {
        hypervisor_follow_mailbox(reader, device, address & OFFSET_IN_COPROCESSOR, is_write, value);
    }
}

static void emit_named_access(struct reader *reader, const char *name, bool is_write, uint64_t size,
                              uint64_t value)
{
    const char *tracer = reader->line.tracer;
    g_autofree char *text = g_strconcat(tracer, *tracer ? " " : "", name, NULL);
    log_emit(reader->pass, (struct event){EVENT_LOGGED_ACCESS, .named = {is_write, size, value}},
             text);
}

/* 0 unless it is one of a coprocessor's registers. */
static uint64_t offset_of_register(const char *name)
{
    static const struct {
        const char *name;
        uint64_t offset;
    } registers[] = {
        {"CPU_CONTROL", ASC_CONTROL},
        {"CPU_STATUS", ASC_STATUS},
        {"INBOX_CTRL", ASC_MAILBOX + SEND_STATE},
        {"OUTBOX_CTRL", ASC_MAILBOX + RECV_STATE},
        {"INBOX0", ASC_MAILBOX + SEND_WORD},
        {"INBOX1", ASC_MAILBOX + SEND_ENDPOINT},
        {"OUTBOX0", ASC_MAILBOX + RECV_WORD},
        {"OUTBOX1", ASC_MAILBOX + RECV_ENDPOINT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(registers); i++) {
        if (g_ascii_strcasecmp(name, registers[i].name) == 0) {
            return registers[i].offset;
        }
    }
    return 0;
}

static void tell_named_access(struct reader *reader, const char *name, bool is_write, uint64_t size,
                              uint64_t value)
{
    const struct fwsim_memory_map *map = &reader->pass->chip->map;
    const enum owner owner = hypervisor_owner_of(reader->line.tracer);
    const uint64_t offset = offset_of_register(name);

    if (offset &&
        (owner == OWNER_PRIMARY || (owner == OWNER_SECONDARY && map->secondary_asc.size))) {
        const uint64_t base = owner == OWNER_PRIMARY ? map->asc.base : map->secondary_asc.base;
        emit_access(reader, is_write, base + offset, size, value);
    } else {
        emit_named_access(reader, name, is_write, size, value);
    }
    hypervisor_follow_mailbox(reader, reader->line.tracer, offset, is_write, value);
}

bool hypervisor_read_access(struct reader *reader, struct twin *twin)
{
    const char *rest = reader->line.body;
    struct captures found;
    const bool is_write = pattern_take(&rest, "MMIO: W.%d ", &found);
    if (!is_write && !pattern_take(&rest, "MMIO: R.%d ", &found)) {
        return false;
    }
    const uint64_t size = found.number[0];
    const uint64_t *number = found.number;
    pattern_take(&rest, "+ ", &found);

    if (pattern_matches(rest, "0x%x (%s, offset %n) = 0x%x", &found)) {
        twin->address = number[0];
        tell_access(reader, found.text, is_write, number[0], size, number[2]);
    } else if (pattern_matches(rest, "0x%x = 0x%x", &found)) {
        tell_access(reader, reader->line.tracer, is_write, number[0], size, number[1]);
    } else if (g_ascii_isalpha(*rest) && pattern_matches(rest, "%s = %n", &found)) {
        twin->named_offset = is_write ? offset_of_register(found.text) : 0;
        tell_named_access(reader, found.text, is_write, size, number[0]);
    } else {
        return false;
    }
    return true;
}

/* A read that stands alone gives no value, and is skipped. */
bool hypervisor_read_twin(struct reader *reader, struct twin before)
{
    const char *body = reader->line.body;
    struct captures found;
    const uint64_t *number = found.number;

    if (pattern_matches(body, "p.read%d(%n + %n)", &found)) {
        return number[1] + number[2] == before.address;
    }
    if (pattern_matches(body, "p.write%d(%n + %n, %n)", &found)) {
        if (number[1] + number[2] != before.address) {
            tell_access(reader, "", true, number[1] + number[2], number[0] / CHAR_BIT, number[3]);
        }
        return true;
    }
    if (!pattern_matches(body, "%s = 0x%x (", &found) || !offset_of_register(found.text)) {
        return false;
    }
    if (offset_of_register(found.text) != before.named_offset) {
        tell_named_access(reader, found.text, true, sizeof(uint32_t), number[0]);
    }
    return true;
}

static bool read_tlb_invalidation(struct reader *reader, const char *name, uint64_t operand)
{
    struct captures found;
    if (!pattern_take(&name, "TLBI", &found)) {
        return false;
    }
    name += strspn(name, " _");
    for (uint64_t kind = 0; tlbi_name(kind); kind++) {
        if (g_ascii_strcasecmp(name, tlbi_name(kind)) == 0) {
            log_emit(reader->pass, (struct event){EVENT_TLB_INVALIDATION, .tlbi = {kind, operand}},
                     NULL);
            return true;
        }
    }
    return false;
}

bool hypervisor_read_system_instruction(struct reader *reader)
{
    const char *rest = reader->line.body;
    struct captures found;
    const bool was_run = pattern_take(&rest, "Pass: ", &found);
    if (!was_run && !pattern_take(&rest, "Shadow: ", &found) &&
        !pattern_take(&rest, "Skip: ", &found)) {
        return false;
    }
    const bool is_write = pattern_matches(rest, "msr %s, x%d = %x", &found);
    if (!is_write && !pattern_matches(rest, "mrs x%d, %s = %x", &found) &&
        !pattern_matches(rest, "mrs %s, x%d = %x", &found)) {
        return false;
    }
    if (!was_run || !is_write || !read_tlb_invalidation(reader, found.text, found.number[1])) {
        emit_named_access(reader, found.text, is_write, sizeof(uint64_t), found.number[1]);
    }
    return true;
}

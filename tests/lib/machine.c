/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/machine.h"

#include "util/bytes.h"
#include "util/page.h"

#define ENTRY_ADDRESS UINT64_C(0x3ffffffc000)

/* The pages handed out lie between the firmware's segment and the regions at the top. */
#define FIRST_FREE_PAGE 0x1000
#define FREE_PAGES 0x2000

static void keep_report(void *opaque, const struct fwsim_report *report)
{
    static const char *const severities[] = {"warning", "finding", "fatal"};
    g_string_append_printf(((struct machine *)opaque)->reports, "%s %s: %s\n",
                           severities[report->severity], report->name, report->text);
}

static void keep_frame(void *opaque, const struct fwsim_frame *frame)
{
    g_ptr_array_add(((struct machine *)opaque)->frames,
                    g_bytes_new(frame->pixels, (size_t)frame->width * frame->height * 4));
}

static struct machine *try_new(const struct fwsim_config *config, uint32_t forwards,
                               struct fwsim_error *error)
{
    struct machine *machine = g_new0(struct machine, 1);
    struct fwsim_config complete = config ? *config : (struct fwsim_config){0};
    if (complete.board.core_mask == 0) {
        complete.board = fwsim_default_board(FWSIM_CHIP_M4, MACHINE_RAM_SIZE);
    }
    machine->board = complete.board;
    machine->reports = g_string_new(NULL);
    machine->frames = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    machine->page_stride = 1;
    machine->roots[FIRMWARE_SPACE] = machine->board.regions[FWSIM_REGION_PAGETABLES].base;

    machine->host = (struct host){
        .ram = ram_new((struct fwsim_range){MACHINE_RAM, MACHINE_RAM_SIZE}),
        .opaque = machine,
        .report = keep_report,
        .frame = keep_frame,
        .forwards = forwards,
        .pages_stay = true,
    };
    g_autoptr(GError) cause = NULL;
    if (!host_start(&machine->host, &complete, &cause)) {
        g_strlcpy(error->message, cause->message, sizeof(error->message));
        machine_free(machine);
        return NULL;
    }
    machine->sim = machine->host.sim;
    return machine;
}

struct machine *machine_try_new(const struct fwsim_config *config, struct fwsim_error *error)
{
    return try_new(config, 0, error);
}

struct machine *machine_new_forwarding(const struct fwsim_config *config, uint32_t forwards)
{
    struct fwsim_error error;
    struct machine *machine = try_new(config, forwards, &error);
    if (!machine) {
        g_error("%s", error.message);
    }
    return machine;
}

struct machine *machine_new(const struct fwsim_config *config)
{
    return machine_new_forwarding(config, 0);
}

void machine_free(struct machine *machine)
{
    g_autoptr(GError) error = NULL;
    if (!host_stop(&machine->host, &error)) {
        g_error("%s", error->message);
    }
    ram_free(machine->host.ram);
    g_string_free(machine->reports, TRUE);
    g_ptr_array_unref(machine->frames);
    g_free(machine);
}

void machine_advance(struct machine *machine, uint64_t duration_ns)
{
    host_advance(&machine->host, duration_ns);
}

uint32_t machine_read32(struct machine *machine, uint64_t address)
{
    return (uint32_t)fwsim_read(machine->sim, address, sizeof(uint32_t));
}

void machine_write32(struct machine *machine, uint64_t address, uint32_t value)
{
    fwsim_write(machine->sim, address, sizeof(value), value);
}

void machine_send(struct machine *machine, uint8_t endpoint, uint64_t word)
{
    for (int tries = 0; tries < 10 && (machine_read32(machine, MAILBOX_SEND_STATE) & MAILBOX_FULL);
         tries++) {
        machine_advance(machine, MACHINE_MICROSECOND);
    }
    fwsim_write(machine->sim, MAILBOX_SEND, sizeof(word), word);
    fwsim_write(machine->sim, MAILBOX_SEND + sizeof(word), sizeof(word), endpoint);
}

bool machine_has_message(struct machine *machine)
{
    const bool has_message = !(machine_read32(machine, MAILBOX_RECV_STATE) & MAILBOX_EMPTY);
    g_assert(machine->host.irq[FWSIM_IRQ_RECV_NOT_EMPTY] == has_message);
    g_assert(machine->host.irq[FWSIM_IRQ_RECV_EMPTY] != has_message);
    return has_message;
}

uint64_t machine_receive(struct machine *machine, uint8_t endpoint)
{
    const uint64_t end_ns = machine->host.now_ns + 1000 * MACHINE_MILLISECOND;
    while (!machine->host.irq[FWSIM_IRQ_RECV_NOT_EMPTY] && machine->host.deadline_ns < end_ns) {
        machine_advance(machine, machine->host.deadline_ns - machine->host.now_ns);
    }
    if (!machine_has_message(machine)) {
        g_error("no message for endpoint 0x%x. %s", endpoint, machine->reports->str);
    }
    const uint64_t word = fwsim_read(machine->sim, MAILBOX_RECV, sizeof(word));
    const uint64_t sender = fwsim_read(machine->sim, MAILBOX_RECV + sizeof(word), sizeof(word));
    if ((uint8_t)sender != endpoint) {
        g_error("a message for endpoint 0x%x, not 0x%x. %s", (uint8_t)sender, endpoint,
                machine->reports->str);
    }
    return word;
}

uint8_t *machine_physical(struct machine *machine, uint64_t address)
{
    uint8_t *page = ram_page(machine->host.ram, address);
    g_assert(page);
    ram_mark_dirty(machine->host.ram, address);
    return page + PAGE_OFFSET(address);
}

uint64_t machine_take_page(struct machine *machine)
{
    g_assert(machine->pages_taken < FREE_PAGES);
    const uint64_t index =
        FIRST_FREE_PAGE + machine->pages_taken++ * machine->page_stride % FREE_PAGES;
    return MACHINE_RAM + index * FWSIM_PAGE_SIZE;
}

static uint64_t load_entry(const uint8_t *entry)
{
    return load_le(entry, sizeof(uint64_t));
}

void machine_clean(struct machine *machine, uint64_t address, uint64_t size)
{
    if (machine->host.forwards & FWSIM_FORWARDS_CACHE) {
        fwsim_clean_cache(machine->sim, address, size);
    }
}

void machine_invalidate(struct machine *machine, unsigned space, uint64_t address)
{
    if (machine->host.forwards & FWSIM_FORWARDS_TLB) {
        fwsim_invalidate_tlb(
            machine->sim, space == FIRMWARE_SPACE ? FWSIM_TLBI_VAAE1OS : FWSIM_TLBI_VAE1OS,
            (uint64_t)(space % FIRMWARE_SPACE) << 48 | (address >> 12 & UINT64_C(0xffffffffffc)));
    }
}

void machine_set_entry(struct machine *machine, uint64_t place, uint64_t entry)
{
    memcpy(machine_physical(machine, place), &entry, sizeof(entry));
    machine_clean(machine, place, sizeof(entry));
}

uint64_t machine_new_table(struct machine *machine)
{
    const uint64_t table = machine_take_page(machine);
    machine_clean(machine, table, FWSIM_PAGE_SIZE);
    return table;
}

void machine_link_firmware_table(struct machine *machine)
{
    const uint64_t place = machine->roots[FIRMWARE_SPACE] + 2 * sizeof(uint64_t);
    store_le(machine_physical(machine, place), sizeof(uint64_t),
             machine->board.regions[FWSIM_REGION_L2].base | VALID_TABLE);
}

static uint64_t root_of(struct machine *machine, unsigned space)
{
    if (!machine->roots[space]) {
        const uint64_t tag = (uint64_t)space << 48 | 1;
        const uint64_t slot = machine->board.regions[FWSIM_REGION_TTBS].base + space * 16;
        const uint64_t lower = machine_new_table(machine);
        machine_set_entry(machine, slot, lower | tag);
        machine_set_entry(machine, slot + 8, machine_new_table(machine) | tag);
        machine->roots[space] = lower;
    }
    return machine->roots[space];
}

static uint64_t descend(struct machine *machine, uint64_t table, uint64_t index)
{
    uint8_t *entry = machine_physical(machine, table + index * sizeof(uint64_t));
    if (!load_entry(entry)) {
        machine_set_entry(machine, table + index * sizeof(uint64_t),
                          machine_new_table(machine) | VALID_TABLE);
    }
    return load_entry(entry) & ENTRY_ADDRESS;
}

uint64_t machine_link_place(struct machine *machine, unsigned space, uint64_t address)
{
    const uint64_t middle = descend(machine, root_of(machine, space), address >> 36 & 63);
    return middle + (address >> 25 & 2047) * sizeof(uint64_t);
}

uint64_t machine_leaf_place(struct machine *machine, unsigned space, uint64_t address)
{
    const uint64_t leaves = descend(machine, machine_link_place(machine, space, address), 0);
    return leaves + (address >> 14 & 2047) * sizeof(uint64_t);
}

uint8_t *machine_leaf(struct machine *machine, unsigned space, uint64_t address)
{
    return machine_physical(machine, machine_leaf_place(machine, space, address));
}

uint64_t machine_translate(struct machine *machine, unsigned space, uint64_t address)
{
    return (load_entry(machine_leaf(machine, space, address)) & ENTRY_ADDRESS) |
           PAGE_OFFSET(address);
}

void machine_set_leaf(struct machine *machine, unsigned space, uint64_t address, uint64_t entry)
{
    machine_set_entry(machine, machine_leaf_place(machine, space, address), entry);
    machine_invalidate(machine, space, address);
}

void machine_map(struct machine *machine, unsigned space, uint64_t address, uint64_t size,
                 uint64_t flags)
{
    for (uint64_t page = PAGE_BASE(address); page < address + size; page += FWSIM_PAGE_SIZE) {
        if (!load_entry(machine_leaf(machine, space, page))) {
            machine_set_leaf(machine, space, page, machine_take_page(machine) | flags);
        }
    }
}

void machine_store(struct machine *machine, unsigned space, uint64_t address, const void *bytes,
                   size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size_within_page(address + done, size - done);
        memcpy(machine_physical(machine, machine_translate(machine, space, address + done)),
               (const uint8_t *)bytes + done, piece);
    }
}

void machine_load(struct machine *machine, unsigned space, uint64_t address, void *bytes,
                  size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size_within_page(address + done, size - done);
        memcpy((uint8_t *)bytes + done,
               machine_physical(machine, machine_translate(machine, space, address + done)), piece);
    }
}

void machine_poke(struct machine *machine, uint64_t address, size_t size, uint64_t value)
{
    const uint64_t physical = machine_translate(machine, FIRMWARE_SPACE, address);
    if (physical >= SGX && physical < MACHINE_RAM) {
        fwsim_write(machine->sim, physical, (unsigned)size, value);
    } else {
        machine_store(machine, FIRMWARE_SPACE, address, &value, size);
    }
}

uint64_t machine_peek(struct machine *machine, uint64_t address, size_t size)
{
    const uint64_t physical = machine_translate(machine, FIRMWARE_SPACE, address);
    uint64_t value = 0;
    if (physical >= SGX && physical < MACHINE_RAM) {
        return fwsim_read(machine->sim, physical, (unsigned)size);
    }
    machine_load(machine, FIRMWARE_SPACE, address, &value, size);
    return value;
}

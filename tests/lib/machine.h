/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A machine for libfwsim with no QEMU: the in-process host, with page tables and the mailbox. It
 * spells addresses out itself, so that a wrong number in the model shows.
 */
#ifndef TESTS_MACHINE_H
#define TESTS_MACHINE_H

#include <glib.h>

#include "host/host.h"

#define MACHINE_RAM UINT64_C(0x10000000000)
#define MACHINE_RAM_SIZE UINT64_C(0x10000000)

#define SGX UINT64_C(0x300000000)
#define SGX_VERSION (SGX + 0xd04000)
#define SGX_HOST_CURSORS (SGX + 0xd60000)
#define SGX_FIRMWARE_CURSORS (SGX + 0xd64000)
#define SGX_FAULT_STATUS (SGX + 0xd8c0)
#define SGX_FAULT_ADDRESS (SGX + 0xd8c8)
#define ASC_CONTROL UINT64_C(0x302600044)
#define ASC_STATUS UINT64_C(0x302600048)
#define ASC_RUN 0x10
#define MAILBOX_SEND_STATE UINT64_C(0x302608110)
#define MAILBOX_RECV_STATE UINT64_C(0x302608114)
#define MAILBOX_SEND UINT64_C(0x302608800)
#define MAILBOX_RECV UINT64_C(0x302608830)
#define MAILBOX_FULL 0x10000
#define MAILBOX_EMPTY 0x20000
#define POWER_DOMAIN UINT64_C(0x380700250)

#define WAKE_UP UINT64_C(0x0042000000000000)
#define DOORBELL UINT64_C(0x0083000000000000)
#define CONTROL_DOORBELL UINT64_C(0x0084000000000011)

#define VALID_TABLE 3
#define FW_CACHED UINT64_C(0x00c0000000000443)
#define FW_SHARED UINT64_C(0x00c000000000044b)
#define FW_SHARED_RO UINT64_C(0x008000000000044b)
#define GPU_RW UINT64_C(0x00c0000000000c8b)
#define GPU_RO UINT64_C(0x0080000000000c8b)

/* An address space is a context slot, or this. */
#define FIRMWARE_SPACE 64

#define MACHINE_MICROSECOND UINT64_C(1000)
#define MACHINE_MILLISECOND UINT64_C(1000000)

struct machine {
    struct host host;
    struct fwsim *sim; /* the host's */
    struct fwsim_board board;
    GString *reports;  /* a line each: "SEVERITY NAME: TEXT" */
    GPtrArray *frames; /* a GBytes of pixels each */
    uint64_t pages_taken;
    uint64_t page_stride; /* odd; decides which physical pages are handed out */
    uint64_t roots[FIRMWARE_SPACE + 1];
};

/* `config` may be NULL, and its board is filled in. Returns NULL if libfwsim refuses. */
struct machine *machine_try_new(const struct fwsim_config *config, struct fwsim_error *error);
struct machine *machine_new(const struct fwsim_config *config);
/* One that promises to pass on these instructions; see enum fwsim_forwards. */
struct machine *machine_new_forwarding(const struct fwsim_config *config, uint32_t forwards);
void machine_free(struct machine *machine);

void machine_advance(struct machine *machine, uint64_t duration_ns);

uint32_t machine_read32(struct machine *machine, uint64_t address);
void machine_write32(struct machine *machine, uint64_t address, uint32_t value);
void machine_send(struct machine *machine, uint8_t endpoint, uint64_t word);
bool machine_has_message(struct machine *machine);
/* Waits up to a second for a message, which must be for that endpoint. */
uint64_t machine_receive(struct machine *machine, uint8_t endpoint);

/* The CPU's view of a physical byte. It counts as written. */
uint8_t *machine_physical(struct machine *machine, uint64_t address);

/* Each does nothing unless the machine forwards it. What changes tables below calls them. */
void machine_clean(struct machine *machine, uint64_t address, uint64_t size);
void machine_invalidate(struct machine *machine, unsigned space, uint64_t address);

uint64_t machine_take_page(struct machine *machine);
uint64_t machine_new_table(struct machine *machine);
/* Stores and cleans an entry at a physical address, and does not invalidate. */
void machine_set_entry(struct machine *machine, uint64_t place, uint64_t entry);
/* Links the loader's middle table, as a driver that maps before the firmware runs must. */
void machine_link_firmware_table(struct machine *machine);
/* The physical addresses of an address's middle and leaf entries. They make the tables. */
uint64_t machine_link_place(struct machine *machine, unsigned space, uint64_t address);
uint64_t machine_leaf_place(struct machine *machine, unsigned space, uint64_t address);

/* The leaf entry of an address; makes the tables above it. */
uint8_t *machine_leaf(struct machine *machine, unsigned space, uint64_t address);
uint64_t machine_translate(struct machine *machine, unsigned space, uint64_t address);
void machine_set_leaf(struct machine *machine, unsigned space, uint64_t address, uint64_t entry);
/* Backs with fresh pages those of the range that have none. */
void machine_map(struct machine *machine, unsigned space, uint64_t address, uint64_t size,
                 uint64_t flags);

void machine_store(struct machine *machine, unsigned space, uint64_t address, const void *bytes,
                   size_t size);
void machine_load(struct machine *machine, unsigned space, uint64_t address, void *bytes,
                  size_t size);
/* An integer in the firmware's space; cursor RAM is reached through its registers. */
void machine_poke(struct machine *machine, uint64_t address, size_t size, uint64_t value);
uint64_t machine_peek(struct machine *machine, uint64_t address, size_t size);

#define ck_assert_reported(machine, text) ck_assert_contains((machine)->reports->str, text)
#define ck_assert_no_reports(machine) ck_assert_str_eq((machine)->reports->str, "")

#endif

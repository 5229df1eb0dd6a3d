/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Mac under m1n1, from the host's end: what it is, its clock, memory and GPU registers. */
#ifndef FWSIM_TARGET_MAC_H
#define FWSIM_TARGET_MAC_H

#include "m1n1/client.h"
#include "m1n1/device-tree.h"
#include "trace/writer.h"

/* Failures go to `client.error`, after which no call does anything. */
struct mac {
    struct client client;
    struct machine_description description;
    struct trace_writer *recorder; /* or NULL; the caller's */

    uint64_t code;
    uint64_t counter_hz;
    uint64_t first_tick;
    uint64_t now_ns;          /* at the last barrier */
    struct fwsim_range spare; /* zeroed pages */
    uint64_t pages_taken;
};

/* Reads the device tree, and changes nothing. */
void mac_identify(struct mac *mac, const struct link *link);

/* Uploads the barriers and powers the GPU. Fails if its firmware has been started already. */
void mac_prepare(struct mac *mac);

static inline bool mac_has_failed(const struct mac *mac)
{
    return mac->client.error != NULL;
}

/* With the present time. Does nothing without a recorder. */
void mac_record(const struct mac *mac, struct event event, const uint8_t *bytes, size_t size);

/* Also reads the clock. */
void mac_barrier(struct mac *mac);
void mac_invalidate_tlb(struct mac *mac);

void mac_delay(struct mac *mac, uint64_t microseconds);

/* Polls, at growing intervals. False if `patience_ns` pass on the Mac's clock first. */
bool mac_await(struct mac *mac, bool (*holds)(void *context), void *context, uint64_t patience_ns);

/* A page of zeros from m1n1's heap. */
uint64_t mac_take_page(struct mac *mac);

/* Around the CPU's cache; or in the GPU's cursor pages, a word at a time. Within one page. */
void mac_read(struct mac *mac, uint64_t address, void *bytes, size_t size);
void mac_sync_cache(struct mac *mac, uint64_t address, size_t size);

/* A peek is not recorded. */
uint64_t mac_peek_register(struct mac *mac, uint64_t address, unsigned size);
uint64_t mac_read_register(struct mac *mac, uint64_t address, unsigned size);
void mac_write_register(struct mac *mac, uint64_t address, unsigned size, uint64_t value);

#endif

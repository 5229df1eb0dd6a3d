/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Work that runs ahead of its turn, on another thread. It reads memory as it stands, and its stores
 * go to a log. If it read nothing that it or earlier work wrote, committing the log has the same
 * effect as running the work in its turn; otherwise the log is thrown away.
 */
#ifndef FWSIM_GPU_SPECULATION_H
#define FWSIM_GPU_SPECULATION_H

#include "gpu/memory.h"

struct speculation *speculation_new(void);
void speculation_free(struct speculation *speculation);

/* `log_reads` is needed only for the footprint. */
void speculation_begin(struct speculation *speculation, bool log_reads);

/* It read its own stores or outgrew its tables, so it may as well stop. */
bool speculation_spoiled(const struct speculation *speculation);

bool speculation_depends_on(const struct speculation *speculation,
                            const struct speculation *earlier);

/* Repeats the accesses through a port that does not speculate. */
void speculation_commit(const struct speculation *speculation, struct gpu_port *port);

/* For the port. Pages go by host address, so that aliases meet. `page` is NULL if unmapped. */
struct speculation_page *speculation_open_page(struct speculation *speculation,
                                               const uint8_t *bytes);
void speculation_read(struct speculation *speculation, struct speculation_page *page,
                      uint64_t address, size_t size);
uint8_t *speculation_write(struct speculation *speculation, struct speculation_page *page,
                           uint64_t address, size_t size);

#endif

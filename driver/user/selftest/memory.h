/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Buffers outside the client's heap, and what a kernel finds at an address. */
#ifndef SELFTEST_MEMORY_H
#define SELFTEST_MEMORY_H

#include "selftest/job.h"

/* The start of 4 GiB that nothing else uses. */
#define FREE_ADDRESS UINT64_C(0x2000000000)

/* Not bound, and full of the fixture's random numbers. */
struct buffer random_buffer(struct fixture *fixture, size_t pages);

/* Binds in the client's VM. */
void fixture_bind(struct fixture *fixture, struct drm_asahi_gem_bind_op operation);

/* Has a kernel read a page, and compares it with `expected`. */
void expect_gpu_reads(struct fixture *fixture, const char *what, uint64_t address,
                      const void *expected);

/* Has a kernel fill a page with random numbers, and checks that they arrive at `cpu`. */
void expect_gpu_writes(struct fixture *fixture, const char *what, uint64_t address,
                       const void *cpu);

/* Has a kernel store to a page, and checks that `buffer` stays as it was. Needs soft faults. */
void expect_store_dropped(struct fixture *fixture, const char *what, uint64_t address,
                          const struct buffer *buffer);

/* Has a kernel read a page, and expects zeros. Needs soft faults. */
void expect_unmapped(struct fixture *fixture, const char *what, uint64_t address);

/* Skips the test without them, since a hard fault loses an M4's GPU until the next boot. */
void require_soft_faults(const struct fixture *fixture);

#endif

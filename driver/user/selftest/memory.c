/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/memory.h"

#include "selftest/expect.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_WORDS (GPU_PAGE / sizeof(uint32_t))

struct buffer random_buffer(struct fixture *fixture, size_t pages)
{
    struct buffer buffer =
        buffer_create(&fixture->device, pages * GPU_PAGE, DRM_ASAHI_GEM_WRITEBACK, 0);
    uint32_t *words = (uint32_t *)buffer.cpu;
    for (size_t i = 0; i < pages * PAGE_WORDS; i++) {
        words[i] = fixture_random(fixture);
    }
    return buffer;
}

void fixture_bind(struct fixture *fixture, struct drm_asahi_gem_bind_op operation)
{
    vm_bind(&fixture->device, fixture->client.vm, operation);
}

void expect_gpu_reads(struct fixture *fixture, const char *what, uint64_t address,
                      const void *expected)
{
    struct vector out = vector_poisoned(fixture, PAGE_WORDS);
    memcpy(out.expected, expected, GPU_PAGE);
    run_copy(fixture, out.address, address, GPU_PAGE);
    vector_check(what, &out);
}

void expect_gpu_writes(struct fixture *fixture, const char *what, uint64_t address, const void *cpu)
{
    struct vector in = vector_random(fixture, PAGE_WORDS);
    run_copy(fixture, address, in.address, GPU_PAGE);
    expect_bytes(what, cpu, in.expected, GPU_PAGE);
}

void expect_store_dropped(struct fixture *fixture, const char *what, uint64_t address,
                          const struct buffer *buffer)
{
    void *before = memcpy(allocate(1, buffer->size), buffer->cpu, buffer->size);
    run_copy(fixture, address, vector_random(fixture, PAGE_WORDS).address, GPU_PAGE);
    expect_bytes(what, buffer->cpu, before, buffer->size);
    free(before);
}

void expect_unmapped(struct fixture *fixture, const char *what, uint64_t address)
{
    static const uint8_t zeros[GPU_PAGE];
    expect_gpu_reads(fixture, what, address, zeros);
}

void require_soft_faults(const struct fixture *fixture)
{
    if (!(fixture->device.params.features & DRM_ASAHI_FEATURE_SOFT_FAULTS)) {
        tap_skip("soft faults are off");
    }
}

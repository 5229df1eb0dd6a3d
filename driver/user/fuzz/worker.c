/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What actions are made of: choices, mutations, pools and calls. */
#include "fuzz/fuzz.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ARRAY_ROOM GPU_PAGE
#define KERNEL_POINTER UINT64_C(0xffff800080000000)
#define NEVER_BOUND UINT64_C(0x1300000000)
#define MAX_COUNT 600

uint32_t below(struct worker *worker, uint32_t limit)
{
    return next_random(&worker->random) % limit;
}

bool one_in(struct worker *worker, uint32_t odds)
{
    return below(worker, odds) == 0;
}

bool mutates(struct worker *worker)
{
    if (worker->fields_ahead == 0 || --worker->fields_ahead > 0) {
        return false;
    }
    worker->fields_ahead = 1 + below(worker, 4 * worker->field_span);
    return true;
}

static uint64_t mutation(struct worker *worker, uint64_t value)
{
    const uint64_t low_bit = UINT64_C(1) << below(worker, 8);
    const uint64_t any_bit = UINT64_C(1) << below(worker, 64);
    const uint64_t choices[] = {
        0,
        value + 1,
        value - 1,
        value + 8,
        value * 2,
        value + GPU_PAGE,
        value - GPU_PAGE,
        value ^ low_bit,
        value ^ any_bit,
        any_bit,
        any_bit - 1,
        -any_bit,
        -GPU_PAGE,
        UINT64_MAX,
        next_random(&worker->random),
    };
    return choices[below(worker, ARRAY_SIZE(choices))];
}

uint64_t vary(struct worker *worker, uint64_t valid)
{
    const uint64_t value = mutates(worker) ? mutation(worker, valid) : valid;
    worker->digest = next_random(&worker->digest) ^ value;
    return value;
}

uint64_t vary_to(struct worker *worker, uint64_t valid, uint64_t refused)
{
    return mutates(worker) ? refused : valid;
}

uint64_t vary_gpu_address(struct worker *worker, uint64_t valid)
{
    const uint64_t refused[] = {NEVER_BOUND, valid | UINT64_C(1) << 42, valid | UINT64_C(1) << 63,
                                -UINT64_C(8)};
    return vary_to(worker, valid, refused[below(worker, ARRAY_SIZE(refused))]);
}

uint32_t vary_count(struct worker *worker, uint32_t valid)
{
    return vary(worker, valid) % MAX_COUNT;
}

static uint8_t *array_end(const struct worker *worker, size_t slot)
{
    return worker->array_pages + (2 * slot + 1) * ARRAY_ROOM;
}

void arrays_create(struct worker *worker)
{
    worker->array_pages = mmap(NULL, 2 * ARRAY_ROOM * ARRAY_SLOTS, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t slot = 0; slot < ARRAY_SLOTS; slot++) {
        if (worker->array_pages == MAP_FAILED ||
            mprotect(array_end(worker, slot), ARRAY_ROOM, PROT_NONE) < 0) {
            fatal("mapping the fuzzer's arrays failed with %s", errno_name(errno));
        }
    }
}

uint64_t vary_array(struct worker *worker, enum array_slot slot, const void *data, size_t size)
{
    uint8_t *end = array_end(worker, slot);
    const uint64_t bad[] = {0, KERNEL_POINTER, (uintptr_t)end, (uintptr_t)end - 1};
    memcpy(end - size, data, size);
    return mutates(worker) ? bad[below(worker, ARRAY_SIZE(bad))] : (uintptr_t)(end - size);
}

/* From a random start, the first slot that is as `full` as asked, or else the last one tried. */
static _Atomic uint64_t *find_slot(struct worker *worker, struct pool *pool, bool full)
{
    uint32_t index = below(worker, POOL_SLOTS);
    for (size_t tried = 1; tried < POOL_SLOTS && (pool->slots[index] != 0) != full; tried++) {
        index = (index + 1) % POOL_SLOTS;
    }
    return &pool->slots[index];
}

uint64_t pool_pick(struct worker *worker, struct pool *pool)
{
    return *find_slot(worker, pool, true);
}

uint64_t pool_take(struct worker *worker, struct pool *pool)
{
    return atomic_exchange(find_slot(worker, pool, true), 0);
}

uint64_t pool_add(struct worker *worker, struct pool *pool, uint64_t entry)
{
    return atomic_exchange(find_slot(worker, pool, false), entry);
}

uint32_t vary_handle(struct worker *worker, struct pool *pool)
{
    return vary(worker, (uint32_t)pool_pick(worker, pool));
}

/* The request to stop can itself be what fails. */
static void fail_allocation(const struct worker *worker, uint32_t number)
{
    char text[16];
    const int length = snprintf(text, sizeof(text), "%u", number);
    while (write(worker->fail_nth, text, length) < 0) {
        if (errno != EFAULT) {
            fatal("writing to fail-nth failed with %s", errno_name(errno));
        }
    }
}

int call(struct worker *worker, uint32_t request, void *argument)
{
    if (worker->allocation) {
        fail_allocation(worker, worker->allocation);
    }
    const int error = device_ioctl(&worker->session->device, request, argument);
    if (worker->allocation) {
        fail_allocation(worker, 0);
    }
    return error;
}

int keep(struct worker *worker, int error, struct pool *pool, const uint32_t *handle)
{
    if (!error) {
        pool_add(worker, pool, *handle);
    }
    return error;
}

uint64_t vary_file(struct worker *worker, struct pool *pool)
{
    struct session *session = worker->session;
    struct pool *any[] = {&session->dma_bufs, &session->sync_files, &session->syncobj_files};
    const uint64_t entry =
        pool_pick(worker, mutates(worker) ? any[below(worker, ARRAY_SIZE(any))] : pool);
    return entry ? entry : UINT32_MAX;
}

void keep_file(struct worker *worker, struct pool *pool, uint64_t entry)
{
    const uint64_t evicted = pool_add(worker, pool, entry);
    if (evicted) {
        close((int)evicted);
    }
}

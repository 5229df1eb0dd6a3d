/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The ioctl fuzzer. A session is a process with one open render node, whose threads take random
 * actions on the objects that they share. See docs/sanitizers.md.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include "fuzz/clock.h"
#include "fuzz/workload.h"

#include <pthread.h>
#include <stdatomic.h>

#define POOL_SLOTS 8
#define MAPPINGS_PER_WORKER 4

/* Handles, or 0. One may be stale, since a mutated call can destroy any object. */
struct pool {
    _Atomic uint64_t slots[POOL_SLOTS];
};

struct session {
    const struct workload *workload;
    struct clock *clock;
    struct device device;
    /* Actions hold it for reading. A writer may have handles that no action must guess. */
    pthread_rwlock_t lock;
    struct pool vms;
    struct pool queues;
    struct pool buffers; /* the handle, and above it the size in pages */
    struct pool timestamps;
    struct pool syncs;
    struct pool timelines;
    struct pool dma_bufs; /* the descriptor, and above it the size in pages */
    struct pool sync_files;
    struct pool syncobj_files;
    _Atomic uint64_t last_point;
};

/* The arrays that one ioctl can point at. */
enum array_slot {
    ARRAY_FIRST,
    ARRAY_SECOND,
    ARRAY_SLOTS
};

struct worker {
    struct session *session;
    uint64_t random;
    uint64_t digest;       /* of every value that has been varied */
    uint32_t fields_ahead; /* until the next mutation; 0 for never */
    uint32_t field_span;
    int fail_nth;         /* /proc/thread-self/fail-nth, or -1 */
    uint32_t allocation;  /* which of the next ioctl's is to fail; 0 for none */
    uint8_t *array_pages; /* each followed by one that cannot be accessed */
    struct buffer mappings[MAPPINGS_PER_WORKER];
};

/* The kernel lacks something that an action needs, apart from the driver. */
#define ACTION_UNAVAILABLE (-1)

/* Returns 0, the errno of its main call, or ACTION_UNAVAILABLE. */
typedef int action_function(struct worker *worker);

struct action {
    const char *name;
    action_function *take;
    uint32_t weight;
    uint32_t fields; /* about how many it varies */
};

/* Each ends with an action that has no name. */
extern const struct action object_actions[], memory_actions[], sync_actions[], submit_actions[];

/* A session starts with these. */
action_function create_vm, create_queue, create_buffer, create_timestamps, create_sync,
    create_timeline;

/* Choices and mutations */

uint32_t below(struct worker *worker, uint32_t limit);
bool one_in(struct worker *worker, uint32_t odds);

/* Counts a field, and says whether it is the one to mutate. */
bool mutates(struct worker *worker);

/* Each returns a valid value as it is, except in the field that is to be mutated. */
uint64_t vary(struct worker *worker, uint64_t valid);
/* For what the GPU acts on: the mutated value is one that the driver has to refuse. */
uint64_t vary_to(struct worker *worker, uint64_t valid, uint64_t refused);
uint64_t vary_gpu_address(struct worker *worker, uint64_t valid);
/* For counts that the DRM core passes to kmalloc() unchecked, which warns of large ones. */
uint32_t vary_count(struct worker *worker, uint32_t valid);

/* Copies the data to the very end of a page, so that a call that goes beyond it gets EFAULT. */
uint64_t vary_array(struct worker *worker, enum array_slot slot, const void *data, size_t size);
void arrays_create(struct worker *worker);

/* An entry, or 0 if the pool is empty. pool_take() also removes it. */
uint64_t pool_pick(struct worker *worker, struct pool *pool);
uint64_t pool_take(struct worker *worker, struct pool *pool);
/* Returns the entry that had to make room, or 0. */
uint64_t pool_add(struct worker *worker, struct pool *pool, uint64_t entry);

uint32_t vary_handle(struct worker *worker, struct pool *pool);

static inline uint64_t sized_entry(uint32_t handle, uint64_t size)
{
    return handle | align_up(size, GPU_PAGE) / GPU_PAGE << 32;
}

static inline uint32_t entry_pages(uint64_t entry)
{
    return entry >> 32 ? entry >> 32 : 1;
}

/* Calls */

/* The ioctl, with one of its allocations failing if the worker says so. */
int call(struct worker *worker, uint32_t request, void *argument);

/* Unless there is an `error`, adds the handle that the call wrote to the pool. Returns `error`. */
int keep(struct worker *worker, int error, struct pool *pool, const uint32_t *handle);

/* Descriptors are never mutated, lest the fuzzer close its own, but may be of the wrong kind. */
uint64_t vary_file(struct worker *worker, struct pool *pool);
void keep_file(struct worker *worker, struct pool *pool, uint64_t entry);

/* A binary sync object, or a point of a timeline that is `new` or has been used. */
struct drm_asahi_sync vary_sync(struct worker *worker, bool new);

#endif

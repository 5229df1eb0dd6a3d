/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sparse address space in which tests run kernels, through a stream and a launch program. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "gpu/job.h"

#define RIG_STREAM UINT64_C(0x10000200000)
#define RIG_LAUNCH UINT64_C(0x10000300000)
#define RIG_UNIFORMS UINT64_C(0x10000400000)
#define RIG_KERNEL UINT64_C(0x100000003c0)
#define RIG_BUFFER(slot) (UINT64_C(0x2000000000) + (slot)*UINT64_C(0x40000000))
#define RIG_UNMAPPED UINT64_C(0x7000000000)
#define RIG_SLOTS 4
/* By default, u8 holds the root of shared memory. */
#define RIG_UNIFORM_COUNT 64
#define RIG_STREAM_END 0x40000000

struct rig {
    struct gpu *gpu;
    GHashTable *pages;
    struct gpu_job_options options;
    uint32_t uniforms[RIG_UNIFORM_COUNT]; /* pointer slot n starts as RIG_BUFFER(n) */
    unsigned shared_bytes;
    struct gpu_job *job; /* the latest */
    GArray *slices;      /* uint64_t: its instruction count after each step */
};

struct rig *rig_new(unsigned threads);
void rig_free(struct rig *rig);
typedef struct rig Rig;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Both map the pages that they touch. `bytes` of NULL writes zeros. */
void rig_write(struct rig *rig, uint64_t address, const void *bytes, size_t size);
void rig_read(struct rig *rig, uint64_t address, void *bytes, size_t size);
uint32_t rig_word(struct rig *rig, uint64_t address);
#define RIG_WORDS(rig, address, ...)                         \
    rig_write(rig, address, (const uint32_t[]){__VA_ARGS__}, \
              sizeof((const uint32_t[]){__VA_ARGS__}))

void rig_protect(struct rig *rig, uint64_t address);
/* Maps the page of `address` at `alias` too. */
void rig_alias(struct rig *rig, uint64_t address, uint64_t alias);

/* Aborts on an error. Returns the size. */
size_t rig_assemble(struct rig *rig, uint64_t address, const char *text);

/* Writes a launch program that gives the kernel at RIG_KERNEL its uniforms and shared memory. */
void rig_write_launch_program(struct rig *rig);
/* Writes a direct launch of it, and the end of the stream. Returns the address of that end. */
uint64_t rig_write_launch(struct rig *rig, uint64_t address, const uint32_t grid[3],
                          const uint32_t group[3]);

/* Runs the stream at RIG_STREAM until it ends. */
enum gpu_job_state rig_run_stream(struct rig *rig);
/* All of the above for a kernel's text, to which it adds a stop. */
enum gpu_job_state rig_run_grid(struct rig *rig, const char *kernel, const uint32_t grid[3],
                                const uint32_t group[3]);
enum gpu_job_state rig_run(struct rig *rig, const char *kernel, uint32_t threads, uint32_t group);

/* The latest job's footprint, as "OFFSET+SIZE " in hexadecimal for each range in a span. */
char *rig_list_footprint(const struct rig *rig, enum gpu_use use, uint64_t from, uint64_t to);

/* A digest of all that the latest job left: memory, footprint, slices and error. */
char *rig_digest(const struct rig *rig);

#endif

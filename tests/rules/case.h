/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A rule's test: one function that plays either the mistake or its near miss. */
#ifndef TESTS_RULES_CASE_H
#define TESTS_RULES_CASE_H

#include "lib/mini-fill.h"
#include "lib/mini-scene.h"
#include "lib/suite.h"

#define CONTEXT 1
#define UNMAPPED UINT64_C(0xfffffc2e00000000)
#define FREE_GPU_PAGE UINT64_C(0x5000000000)
#define FREE_FIRMWARE_PAGE UINT64_C(0xfffffc2d00000000)
#define ALMOST_A_SECOND (900 * MACHINE_MILLISECOND)
#define LEAF_NOT_GLOBAL 0x800
#define TRIAL_RECORDING "jobs.agxtrace"

/* How far the driver has come when a case takes over. Each stage includes those before. */
enum stage {
    PREPARED, /* it has power and init data */
    GREETED,  /* RTKit runs */
    BOOTED,   /* it has a compute lane */
    /* And one of these: */
    COMPUTING, /* a kernel is loaded */
    REPLAYING, /* the same, and TRIAL_RECORDING answers it */
    RENDERING, /* a scene is loaded */
    OVERFILLING,
};

struct trial {
    bool trips;
    struct mini_driver *driver;
    struct machine *machine;
    struct mini_lane *lane;
    uint64_t stream;
    uint64_t input;
    uint64_t output;
    struct mini_renderer renderer;
    struct gpu_render pass;
};

struct rule_case {
    const char *rule;
    enum stage stage;
    void (*play)(struct trial *t);
    const char *says;   /* a pattern for the text of its first report */
    const char *beside; /* the one rule that the near miss may break, or NULL */
};

/* Each ends with an empty row. */
extern const struct rule_case protocol_cases[], structure_cases[], publication_cases[],
    ordering_cases[], render_cases[], memory_cases[], job_cases[];

/* Of a compute Work, and of its operations from the microsequence's start. */
enum {
    COMPUTE_NOTIFIER = 0x010,
    COMPUTE_REGISTER_LIST = 0x020,
    COMPUTE_REGISTERS = 0x720,
    COMPUTE_REGISTER_COUNT = 0x728,
    COMPUTE_REGISTER_BYTES = 0x72a,
    COMPUTE_JOB_STATE = 0x76c,
    COMPUTE_SAMPLER_HEAP = 0x7e8,
    COMPUTE_SAMPLER_COUNT = 0x7f0,
    COMPUTE_SAMPLER_LIMIT = 0x7f4,
    COMPUTE_HOST_STAMP = 0x800,
    COMPUTE_ORDINAL = 0x828,
    COMPUTE_POOL = 0x86a,
    COMPUTE_STAGE_RECORD = 0x883,
    COMPUTE_OPAQUE_ONE = 0x88b,
    COMPUTE_PREEMPTION_TIMES = 0x88c,
    STAGE_RECORD_SIZE = 0x40,
    START_CONTEXT = 0x02c,
    START_NOTIFIER_TAG = 0x034,
    START_ATTACHMENT_COUNT = 0x154,
    FIRST_TIMESTAMP_OP = 0x1bc,
    ENGINE_WAIT_OP = FIRST_TIMESTAMP_OP + TIMESTAMP_OP_SIZE,
    FINISH_RESTART = ENGINE_WAIT_OP + 4 + TIMESTAMP_OP_SIZE + 0x64,
};

static inline void poke32(const struct trial *t, uint64_t address, uint32_t value)
{
    machine_poke(t->machine, address, sizeof(value), value);
}

static inline void poke64(const struct trial *t, uint64_t address, uint64_t value)
{
    machine_poke(t->machine, address, sizeof(value), value);
}

static inline uint64_t peek64(const struct trial *t, uint64_t address)
{
    return machine_peek(t->machine, address, sizeof(uint64_t));
}

static inline void settle(const struct trial *t)
{
    machine_advance(t->machine, 10 * MACHINE_MILLISECOND);
}

/* Long enough for the firmware to fetch, and too short for a job to end. */
static inline void let_it_fetch(const struct trial *t)
{
    machine_advance(t->machine, 5 * MACHINE_MICROSECOND);
}

static inline struct mini_lane *another_lane(const struct trial *t)
{
    return mini_lane(t->driver, COMPUTE, 2, CONTEXT);
}

/* That of COMPUTING and REPLAYING. */
static inline void publish_kernel(const struct trial *t)
{
    mini_add_stream(t->lane, t->stream);
    mini_publish(t->lane);
}

static inline void run_kernel(const struct trial *t)
{
    publish_kernel(t);
    settle(t);
}

static inline uint64_t page_behind(const struct trial *t, unsigned space, uint64_t address)
{
    return PAGE_BASE(machine_translate(t->machine, space, address));
}

#endif

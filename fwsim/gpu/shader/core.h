/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of a SIMD group, for the files that execute micro-operations. */
#ifndef FWSIM_GPU_SHADER_CORE_H
#define FWSIM_GPU_SHADER_CORE_H

#include "gpu/shader/lanes.h"
#include "gpu/shader/program.h"

/* Lanes do not depend on each other, even if a result replaces an operand. */
#ifdef __clang__
/* Sanitizers keep these loops from becoming vector code, which is no error. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `lane` is declared here */
#define FOR_LANES(lane) INDEPENDENT for (size_t lane = 0; lane < SHADER_LANES; lane++)

/* A thread's private words. One that was never written reads as 0, without being cleared. */
struct frame {
    uint32_t used; /* no word from here on is written */
    uint64_t written[PROGRAM_FRAME_WORDS / 64];
    union lanes words[PROGRAM_FRAME_WORDS];
};

struct shader_core {
    struct shader_call call; /* `active` has the lanes whose depth is 0 */
    const struct shader_program *program;
    uint32_t next_op;
    uint32_t next_instruction;
    uint64_t lane_work;          /* lanes handled one at a time */
    uint64_t launch_serial;      /* of the uniforms and constants in the slots; 0 for none */
    struct shader_launch *setup; /* what a launch program fills in, or NULL */
    struct frame *frame;         /* allocated at first use */
    struct gpu_failure failure;  /* before the instruction is named */
    bool use_avx2;
    bool diverged; /* `depth` is in use */

    union lanes depth;  /* how many levels of control flow keep each lane inactive */
    union lanes enable; /* all ones in the active lanes */
    union lanes unmasked[PROGRAM_MAX_RESULTS];
    union lanes slots[SLOT_COUNT];
};

extern const union lanes shader_lane_numbers;
extern const union lanes shader_lane_bits;

bool shader_host_has_avx2(void);
void shader_core_free(void *core);

/* The two builds of interpreter.h. On failure, `next_instruction` is the one that failed. */
enum shader_status shader_interpret_portable(struct shader_core *core, int64_t *fuel);
enum shader_status shader_interpret_avx2(struct shader_core *core, int64_t *fuel);

/* Executes a micro-operation. On failure it has set core->failure. */
typedef bool shader_op_fn(struct shader_core *core, const struct micro_op *op, union lanes *out);

shader_op_fn op_fail, op_setup, op_set_uniform;
shader_op_fn op_fma_to_half, op_function, op_count_bits;
shader_op_fn op_reduce, op_shuffle, op_ballot, op_derivative;
shader_op_fn op_gather, op_scatter, op_atomic, op_shared, op_frame_load, op_frame_store;
shader_op_fn op_special, op_graphics;
bool op_undivided_lanes(struct shader_core *core, const struct micro_op *op, uint32_t *lanes);
uint32_t shader_combine(enum isa_reduction reduction, uint32_t a, uint32_t b);

static inline void count_lane_work(struct shader_core *core)
{
    core->lane_work += __builtin_popcount(core->call.active);
}

/* Of the first element, which like the others is aligned down to its size. */
static inline uint64_t device_address(const struct shader_core *core, const struct micro_op *op,
                                      unsigned lane)
{
    const uint64_t base = core->slots[op->a].u[lane] | (uint64_t)core->slots[op->a + 1].u[lane]
                                                           << 32;
    const uint64_t index = core->slots[op->b].u[lane];
    const uint64_t address = base + (index << op->shift) + (uint64_t)(int32_t)op->immediate;
    return address >> op->variant << op->variant;
}

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Device, shared and private memory, lane by lane. */
#include "gpu/shader/core.h"

#include "util/bytes.h"

#include <inttypes.h>

#define MAX_ACCESS (PROGRAM_MAX_RESULTS * sizeof(uint32_t))

/* An unmapped load gives 0 and an unmapped store is dropped, unless faults are hard. */
static bool tolerate_fault(struct shader_core *core, const char *access, uint64_t address)
{
    return !core->call.port->memory->hard_faults ||
           gpu_fail(&core->failure, GPU_JOB_FAULT, "%s of 0x%" PRIx64 " faults", access, address);
}

/* `size` is a constant in each caller. */
static inline bool gather(struct shader_core *core, const struct micro_op *op, size_t size,
                          union lanes *out)
{
    struct gpu_port *port = core->call.port;
    const size_t elements = op->elements;
    EACH_BIT (i, core->call.active) {
        const uint64_t address = device_address(core, op, i);
        uint8_t copy[MAX_ACCESS];
        const uint8_t *bytes = stays_in_page(address, size * elements)
                                   ? gpu_port_read(port, address, size * elements)
                                   : NULL;
        if (!bytes && !gpu_port_load(port, address, copy, size * elements) &&
            !tolerate_fault(core, "a load", address)) {
            return false;
        }
        for (size_t element = 0; element < elements; element++) {
            out[element].u[i] = load_le((bytes ? bytes : copy) + size * element, size);
        }
    }
    return true;
}

bool op_gather(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    count_lane_work(core);
    return op->variant == 2   ? gather(core, op, 4, out)
           : op->variant == 1 ? gather(core, op, 2, out)
                              : gather(core, op, 1, out);
}

static uint32_t storing_lanes(const struct shader_core *core)
{
    return core->call.active & ~core->call.group->helpers;
}

/* The highest lane goes first, so that the lowest one's value stays. */
static inline bool scatter(struct shader_core *core, const struct micro_op *op, size_t size)
{
    struct gpu_port *port = core->call.port;
    const size_t elements = op->elements;
    for (uint32_t left = storing_lanes(core); left;) {
        const unsigned i = SHADER_LANES - 1 - __builtin_clz(left);
        const uint64_t address = device_address(core, op, i);
        uint8_t copy[MAX_ACCESS];
        uint8_t *bytes = stays_in_page(address, size * elements)
                             ? gpu_port_write(port, address, size * elements)
                             : NULL;
        for (size_t element = 0; element < elements; element++) {
            store_le((bytes ? bytes : copy) + size * element, size,
                     core->slots[op->c + element].u[i]);
        }
        if (!bytes && !gpu_port_store(port, address, copy, size * elements) &&
            !tolerate_fault(core, "a store", address)) {
            return false;
        }
        left ^= UINT32_C(1) << i;
    }
    return true;
}

bool op_scatter(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    (void)out;
    count_lane_work(core);
    return op->variant == 2   ? scatter(core, op, 4)
           : op->variant == 1 ? scatter(core, op, 2)
                              : scatter(core, op, 1);
}

static uint32_t apply_atomic(const struct shader_core *core, const struct micro_op *op,
                             unsigned lane, uint32_t old)
{
    static const enum isa_reduction reductions[] = {
        [ISA_ATOMIC_ADD] = ISA_REDUCE_ADD,   [ISA_ATOMIC_AND] = ISA_REDUCE_AND,
        [ISA_ATOMIC_FADD] = ISA_REDUCE_FADD, [ISA_ATOMIC_SMAX] = ISA_REDUCE_SMAX,
        [ISA_ATOMIC_SMIN] = ISA_REDUCE_SMIN, [ISA_ATOMIC_OR] = ISA_REDUCE_OR,
        [ISA_ATOMIC_UMAX] = ISA_REDUCE_UMAX, [ISA_ATOMIC_UMIN] = ISA_REDUCE_UMIN,
        [ISA_ATOMIC_XOR] = ISA_REDUCE_XOR,
    };
    const uint32_t data = core->slots[op->c].u[lane];
    switch (op->variant) {
    case ISA_ATOMIC_COMPARE_EXCHANGE:
        return old == core->slots[op->immediate].u[lane] ? data : old;
    case ISA_ATOMIC_EXCHANGE:
        return data;
    case ISA_ATOMIC_SUB:
        return old - data;
    default:
        return shader_combine(reductions[op->variant], old, data);
    }
}

bool op_atomic(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const struct micro_op word_access = {.a = op->a, .b = op->b, .shift = 2, .variant = 2};
    const uint32_t storing = storing_lanes(core);
    EACH_BIT (i, core->call.active) {
        const uint64_t address = device_address(core, &word_access, i);
        uint32_t old = 0;
        if (storing >> i & 1) {
            const uint8_t *source = gpu_port_read(core->call.port, address, sizeof(old));
            old = source ? load_le(source, sizeof(old)) : 0;
            uint8_t *target = gpu_port_write(core->call.port, address, sizeof(old));
            if (target) {
                store_le(target, sizeof(old), apply_atomic(core, op, i, old));
            }
            if ((!source || !target) && !tolerate_fault(core, "an atomic", address)) {
                return false;
            }
        }
        out->u[i] = old;
    }
    return true;
}

static bool check_shared(struct shader_core *core, const struct micro_op *op)
{
    const struct shader_group *group = core->call.group;
    const uint32_t root = core->slots[op->a].u[0];
    const uint32_t size = group->shared ? group->launch->shared_bytes : 0;
    uint32_t highest = 0;
    for (size_t i = 0; i < SHADER_LANES; i++) {
        highest = MAX(highest, core->slots[op->b].u[i] & core->enable.u[i]);
    }
    if (root != SHADER_SHARED_ROOT) {
        return gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED,
                        "the shared-memory root is 0x%x; only 0x%x is known", root,
                        SHADER_SHARED_ROOT);
    }
    return highest < size / sizeof(uint32_t) ||
           gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED,
                    "word %u lies outside the %u bytes of shared memory", highest, size);
}

bool op_shared(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    if (!check_shared(core, op)) {
        return false;
    }
    uint8_t *shared = core->call.group->shared;
    const uint32_t *index = core->slots[op->b].u;
    if (op->code == OP_SHARED_STORE) {
        for (unsigned i = SHADER_LANES; i-- > 0;) {
            if (core->enable.u[i]) {
                store_le(shared + sizeof(uint32_t) * index[i], sizeof(uint32_t),
                         core->slots[op->c].u[i]);
            }
        }
        return true;
    }
    EACH_BIT (i, core->call.active) {
        uint8_t *word = shared + sizeof(uint32_t) * index[i];
        const uint32_t old = load_le(word, sizeof(old));
        if (op->code == OP_SHARED_ATOMIC) {
            store_le(word, sizeof(old), apply_atomic(core, op, i, old));
        }
        out->u[i] = old;
    }
    return true;
}

static bool find_frame_word(struct shader_core *core, const struct micro_op *op, unsigned lane,
                            uint32_t *word)
{
    *word = op->immediate + (op->variant ? core->slots[op->b].u[lane] : 0);
    return *word < PROGRAM_FRAME_WORDS ||
           gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED,
                    "word %u lies outside the largest private frame, of %d words", *word,
                    PROGRAM_FRAME_WORDS);
}

static bool is_written(const struct frame *frame, uint32_t word)
{
    return frame && (frame->written[word / 64] >> (word % 64) & 1);
}

bool op_frame_load(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    if (!op->variant && is_written(core->frame, op->immediate)) {
        *out = core->frame->words[op->immediate];
        return true;
    }
    EACH_BIT (i, core->call.active) {
        uint32_t word;
        if (!find_frame_word(core, op, i, &word)) {
            return false;
        }
        out->u[i] = is_written(core->frame, word) ? core->frame->words[word].u[i] : 0;
    }
    return true;
}

static union lanes *open_frame_word(struct shader_core *core, uint32_t word)
{
    if (!core->frame) {
        core->frame = g_aligned_alloc(1, sizeof(struct frame), _Alignof(struct frame));
        memset(core->frame, 0, offsetof(struct frame, words));
    }
    struct frame *frame = core->frame;
    if (!is_written(frame, word)) {
        frame->written[word / 64] |= BIT(word % 64);
        frame->used = MAX(frame->used, word + 1);
        memset(&frame->words[word], 0, sizeof(union lanes));
    }
    return &frame->words[word];
}

bool op_frame_store(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    (void)out;
    if (!op->variant && core->call.active == core->call.group->lanes) {
        *open_frame_word(core, op->immediate) = core->slots[op->c];
        return true;
    }
    EACH_BIT (i, core->call.active) {
        uint32_t word;
        if (!find_frame_word(core, op, i, &word)) {
            return false;
        }
        open_frame_word(core, word)->u[i] = core->slots[op->c].u[i];
    }
    return true;
}

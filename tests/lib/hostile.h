/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a hostile guest can do to any chip, as a fuzzer's input dictates. */
#ifndef TESTS_HOSTILE_H
#define TESTS_HOSTILE_H

#include "gpu/render/render.h"
#include "lib/machine.h"

struct hostile {
    const uint8_t *data;
    size_t size;
    struct machine *machine;
    GArray *objects; /* firmware addresses */
};

/* The steps that are the same on every chip. A target numbers its own from the count on. */
enum hostile_step {
    HOSTILE_OVERWRITE, /* an object, with a value */
    HOSTILE_PASS_TIME,
    HOSTILE_REDIRECT, /* an object, with another's address */
    HOSTILE_REMAP,
    HOSTILE_MAINTAIN, /* the TLB or the cache */
    HOSTILE_INJECT,
    HOSTILE_ASK_WHY,
    HOSTILE_RESET,
    HOSTILE_STEP_COUNT,
};

/* The next bytes of the input, and zeros after its end. */
uint64_t hostile_take(struct hostile *hostile, size_t size);
/* A seed, and a choice of rules. */
struct fwsim_config hostile_take_config(struct hostile *hostile);
uint64_t hostile_take_message(struct hostile *hostile, uint8_t *endpoint);

void hostile_run_step(struct hostile *hostile, enum hostile_step step);
/* Reads and writes just above one of the addresses. */
void hostile_poke_register(struct hostile *hostile, const uint64_t *bases, size_t count);
/* Any opcode, with the address of an object somewhere in it. */
void hostile_fill_control_record(struct hostile *hostile, uint8_t *record, size_t size);
/* A pass of one tile that runs to its end. Puts what it uses in the context. */
struct gpu_render hostile_load_pass(struct machine *machine, unsigned context);

#endif

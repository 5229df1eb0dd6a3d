/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Check assertions about the jobs of a rig. */
#ifndef TESTS_RIG_CHECKS_H
#define TESTS_RIG_CHECKS_H

#include "lib/rig.h"
#include "lib/suite.h"

#define ASSERT_DONE(rig, run) ck_assert_msg((run) == GPU_JOB_DONE, "%s", gpu_job_error((rig)->job))

#define ASSERT_FAILS(rig, run, state, pattern)                                          \
    do {                                                                                \
        ck_assert_int_eq(run, state);                                                   \
        ck_assert_msg(g_pattern_match_simple(pattern, gpu_job_error((rig)->job)), "%s", \
                      gpu_job_error((rig)->job));                                       \
    } while (0)

/* `expected` is an expression of the word's index, `i`. */
#define ASSERT_WORDS(rig, address, count, expected)                                        \
    for (uint32_t i = 0; i < (count); i++) {                                               \
        const uint32_t actual_word = rig_word(rig, (address) + sizeof(uint32_t) * i);      \
        if (actual_word != (uint32_t)(expected)) {                                         \
            ck_abort_msg("word %u is %#x, not %#x", i, actual_word, (uint32_t)(expected)); \
        }                                                                                  \
    }

#define FILL_WORDS(rig, address, count, value)                               \
    for (uint32_t i = 0; i < (count); i++) {                                 \
        RIG_WORDS(rig, (address) + sizeof(uint32_t) * i, (uint32_t)(value)); \
    }

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a Mac followed a trace. */
#ifndef FWSIM_TARGET_RESULT_H
#define FWSIM_TARGET_RESULT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    TARGET_DIFFERENCES = 10, /* more are only counted */
};

/* Of one job. The first byte that differs is given. */
struct target_difference {
    uint64_t job;
    uint64_t bytes;
    uint64_t address; /* the GPU's */
    uint8_t recorded;
    uint8_t returned;
};

struct target_result {
    bool firmware_ready;
    uint64_t jobs_same;
    uint64_t jobs_differ;
    uint64_t jobs_not_compared; /* the trace has no result, or a later job wrote over it */
    uint64_t jobs_unfinished;   /* in the trace, or when the replay stopped */
    uint64_t bytes_compared;
    struct target_difference differences[TARGET_DIFFERENCES];
    char setback[256];  /* why the Mac could not follow the trace; or empty */
    char identity[128]; /* an identity register that differs from the trace's; or empty */
    bool cut_short;     /* at the firmware's shutdown, though the trace has later jobs */
};

#endif

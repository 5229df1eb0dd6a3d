/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the GPU's model reports, read from the device's JSON lines. */
#ifndef FWSIM_CLI_RUN_GPU_REPORT_H
#define FWSIM_CLI_RUN_GPU_REPORT_H

#include "cli/json.h"
#include "cli/lines.h"
#include "cli/wait-chains.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    GPU_REPORT_MAX_KEPT = 100
};

struct gpu_report {
    struct lines lines;                            /* feed this */
    void (*show)(void *context, const char *text); /* for each report that is kept */
    void *context;

    JsonArray *kept;
    uint64_t dropped;
    char *first_finding; /* its name, or NULL */
    struct wait_chains waits;
    JsonArray *faults;

    JsonObject *stats; /* NULL until the device has finished */
    uint64_t time_ns;
    char *error; /* why the recording was not written, or NULL */
};

void gpu_report_init(struct gpu_report *report, void (*show)(void *context, const char *text),
                     void *context);
void gpu_report_clear(struct gpu_report *report);

/* A line for each injected fault. */
void gpu_report_show_faults(const struct gpu_report *report);

#endif

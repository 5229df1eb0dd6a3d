/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Judges a run that has ended. */
#ifndef FWSIM_CLI_RUN_VERDICT_H
#define FWSIM_CLI_RUN_VERDICT_H

#include "cli/cli.h"
#include "cli/run/gpu-report.h"
#include "cli/run/guest-link.h"
#include "cli/run/kernel-log.h"
#include "cli/run/options.h"
#include "cli/run/supervisor.h"
#include "cli/run/wrong-result.h"

/* All that is known about a run. */
struct evidence {
    const struct run_options *options;
    struct qemu_end qemu;
    GString *qemu_messages;
    struct guest_link link;
    struct kernel_log kernel;
    struct gpu_report gpu;
    struct wrong_result wrong_result; /* looked for only by an audit */
    GError *host_error;               /* the first output that could not be written */
    bool window_closed;               /* by the user */
    double wall_seconds;
};

struct verdict {
    enum cli_status status;
    const char *outcome; /* stable, such as "timeout" */
    char *message;       /* NULL if all is well */
    char *log;           /* the part of the kernel's log that explains it, or NULL */
};

struct verdict verdict_reach(const struct evidence *evidence);
void verdict_clear(struct verdict *verdict);

/* Whether what the GPU was waiting for at the end may explain the verdict. */
bool verdict_needs_waits(const struct evidence *evidence, const struct verdict *verdict);

#endif

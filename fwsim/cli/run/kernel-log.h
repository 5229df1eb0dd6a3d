/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Watches the kernel's console for trouble, and keeps the parts worth showing. */
#ifndef FWSIM_CLI_RUN_KERNEL_LOG_H
#define FWSIM_CLI_RUN_KERNEL_LOG_H

#include "cli/lines.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct kernel_log {
    char *trouble;    /* the line that names the first oops, warning or panic; or NULL */
    GString *excerpt; /* the lines around it */
    GString *module;  /* the lines since the module began to load */
    char *ignored;    /* the first line about a parameter that the module does not have */
    char *drm_error;  /* the first line that a DRM driver marked as an error */
    GQueue recent;
    FILE *copy;
    struct lines lines;
};

/* `copy` gets every line, and may be NULL. */
void kernel_log_init(struct kernel_log *log, FILE *copy);
void kernel_log_clear(struct kernel_log *log);

/* The last few lines. */
char *kernel_log_tail(const struct kernel_log *log);

#endif

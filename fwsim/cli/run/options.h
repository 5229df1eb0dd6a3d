/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `agxsim run`. */
#ifndef FWSIM_CLI_RUN_OPTIONS_H
#define FWSIM_CLI_RUN_OPTIONS_H

#include "cli/model-options.h"

#define RUN_SHELL "sh"

struct run_options {
    char **command; /* NULL for RUN_SHELL */
    struct model_options model;
    gboolean realtime;
    bool interactive; /* a shell on the user's terminal */
    gboolean view;
    const char *frames;
    gboolean sanitize;
    gboolean no_leak_scan;
    gboolean audit;
    const char *audit_module; /* NULL for a kernel of the user's, which it would not fit */
    const char *kernel;       /* the user's, or the bundled one */
    bool own_kernel;
    const char *initramfs;
    const char *append;
    char **modules;     /* the user's files and folders, or NULL */
    const char *module; /* the driver: the last of those files, or the bundled one */
    const char *module_args;
    gboolean no_module;
    uint64_t cpus;
    uint64_t memory_mib;
    char **board;
    char **add;
    const char *out;
    const char *kernel_log;
    const char *junit;
    const char *qmp;
    double timeout; /* in seconds; 0 for none */
    bool timeout_given;
    gboolean gdb;
    gboolean print_qemu;
    gboolean json;
};

/* Prints the error and returns false on bad usage. */
bool run_options_parse(struct run_options *options, int argc, char **argv);

/* The name in the bundle of the driver that fits the bundled kernel of these options. */
const char *run_bundled_driver(const struct run_options *options);

/* The HOST of a HOST:GUEST, to be freed; NULL if it has no such form. */
char *run_split_added(const char *pair, const char **target);

#endif

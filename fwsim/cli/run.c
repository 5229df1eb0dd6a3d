/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim run: boots the guest and runs a command in it. */
#include "cli/commands.h"
#include "cli/run/boot-files.h"
#include "cli/run/qemu-command.h"
#include "cli/run/session.h"
#include "cli/run/supervisor.h"
#include "cli/signals.h"

#include <stdio.h>

static enum cli_status print_qemu(const struct run_options *options, const struct boot_files *files)
{
    g_auto(GStrv) command = qemu_command_standalone(options, files);
    g_autofree char *line = cli_quote_for_shell(command);
    puts(line);
    return CLI_OK;
}

static enum cli_status run(const struct run_options *options, int *interrupted_by)
{
    g_autoptr(GError) error = NULL;
    struct boot_files files;
    enum cli_status status;

    supervisor_init();
    if (!boot_files_make(&files, options, &error) || !qemu_command_check(&error)) {
        status = cli_refuse(error);
    } else if (options->print_qemu) {
        status = print_qemu(options, &files);
    } else {
        status = session_run(options, &files, interrupted_by);
    }
    boot_files_clear(&files, options->print_qemu && status == CLI_OK);
    return status;
}

enum cli_status command_run(int argc, char **argv)
{
    struct run_options options;
    int interrupted_by = 0;
    const enum cli_status status =
        run_options_parse(&options, argc, argv) ? run(&options, &interrupted_by) : CLI_BAD_INPUT;
    signal_pass_on(interrupted_by);
    return status;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The signals that ask a command to end. */
#ifndef FWSIM_CLI_SIGNALS_H
#define FWSIM_CLI_SIGNALS_H

#include <stdbool.h>

/* As SIGHUP is under nohup. Such a signal is left alone. */
bool signal_is_ignored(int number);

/* Ends the process by that signal, unless it is 0, so that a shell's loop or a make stops too. */
void signal_pass_on(int number);

#endif

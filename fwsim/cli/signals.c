/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/signals.h"

#include <signal.h>
#include <stdio.h>

bool signal_is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void signal_pass_on(int number)
{
    if (number) {
        fflush(stdout);
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends the signal $SIGNAL_AT_RENAME at the last moment before an output would appear. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
__attribute__((visibility("default"))) int rename(const char *from, const char *to)
{
    const char *text = getenv("SIGNAL_AT_RENAME");
    const int number = text ? (int)strtol(text, NULL, 10) : 0;

    /* Twice, since `agxsim minimize` outlives the first. */
    raise(number);
    raise(number);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

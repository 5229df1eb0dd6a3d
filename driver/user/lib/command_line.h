/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the programs' command lines have in common. */
#ifndef USER_COMMAND_LINE_H
#define USER_COMMAND_LINE_H

#include "lib/base.h"

#include <getopt.h>

/* getopt_long(), except that the option 'h' and a bad option end the program. */
int next_option(int argc, char **argv, const char *letters, const struct option *known,
                void (*print_help)(void));

/* Points to --help, and exits with status 2. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1);

/* Exits with status 2. */
_Noreturn void bad_input(const char *format, ...) PRINTF_LIKE(1);

/* Decimal, or hexadecimal after 0x. Anything else is a usage error. */
uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most);

/* Exits with status 0 if `passed` and standard output could be written, else with 1. */
_Noreturn void finish(bool passed);

#endif

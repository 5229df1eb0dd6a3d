/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/command_line.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define EXIT_USAGE 2

void usage_error(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    bad_input("%s; see '%s --help'", message, program_invocation_short_name);
}

void bad_input(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

void finish(bool passed)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fatal("cannot write to standard output");
    }
    exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
}

int next_option(int argc, char **argv, const char *letters, const struct option *known,
                void (*print_help)(void))
{
    const int option = getopt_long(argc, argv, letters, known, NULL);
    if (option == 'h') {
        print_help();
        finish(true);
    }
    if (option == '?') {
        usage_error("bad options"); /* getopt_long() has said which */
    }
    return option;
}

uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || value < least || value > most) {
        usage_error("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least,
                    most, text);
    }
    return value;
}

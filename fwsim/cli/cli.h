/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of every subcommand: its options, its messages and its exit status. */
#ifndef FWSIM_CLI_CLI_H
#define FWSIM_CLI_CLI_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum cli_status {
    CLI_OK = 0,
    CLI_FAILED = 1, /* the guest's command failed, or a comparison differs */
    CLI_BAD_INPUT = 2,
    CLI_FINDING = 3,
    CLI_TIMED_OUT = 4,
};

/* Prints "agxsim COMMAND: message" on standard error. */
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same; it returns `status`. */
enum cli_status cli_fail(enum cli_status status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Both say what is wrong, and return CLI_BAD_INPUT. `operands` is as in "one trace". */
enum cli_status cli_refuse(const GError *error);
enum cli_status cli_expected(const char *operands);

/* As file names, values keep their bytes whatever the locale is. */
#define CLI_VALUE(name, target, operand, help)                   \
    {                                                            \
        name, 0, 0, G_OPTION_ARG_FILENAME, target, help, operand \
    }
#define CLI_OUTPUT(target, operand, help)                              \
    {                                                                  \
        "output", 'o', 0, G_OPTION_ARG_FILENAME, target, help, operand \
    }
#define CLI_LIST(name, target, operand, help)                                          \
    {                                                                                  \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help " (repeatable)", operand \
    }
#define CLI_FLAG(name, target, help)                      \
    {                                                     \
        name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL \
    }

/*
 * Takes the options out of argv, leaving the command's name, its operands and NULL. Handles --help.
 * Prints the error and returns false on bad usage. Like argv, the values are never freed.
 */
bool cli_parse(int *argc, char ***argv, const char *operands, const char *summary,
               const GOptionEntry *options);

/* An option's value, in decimal or after 0x. A NULL `text` leaves `number` as it is. */
bool cli_number(const char *option, const char *text, uint64_t min, uint64_t max, uint64_t *number,
                GError **error);

/* The value of --memory. A NULL `text` leaves `mib` as it is. */
bool cli_memory(const char *text, uint64_t *mib, GError **error);

struct chip;
bool cli_chip(const char *text, const struct chip **chip, GError **error);

/* One command line, to be freed. */
char *cli_quote_for_shell(char **words);

#endif

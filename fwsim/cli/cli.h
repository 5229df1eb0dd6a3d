/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the subcommands of agxsim share. */
#ifndef FWSIM_CLI_CLI_H
#define FWSIM_CLI_CLI_H

#include <glib.h>
#include <json-glib/json-glib.h>
#include <stdbool.h>

enum cli_status {
    CLI_OK = 0,
    CLI_FAILED = 1, /* the guest's command failed, or a comparison differs */
    CLI_BAD_INPUT = 2,
    CLI_FINDING = 3,
    CLI_TIMED_OUT = 4,
};

/* Prints "agxsim COMMAND: message" on standard error and returns `status`. */
enum cli_status cli_fail(enum cli_status status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Takes the options out of argv, leaving the command's name and its operands. Handles --help.
 * Prints the error and returns false on bad usage.
 */
bool cli_parse(int *argc, char ***argv, const char *operands, const char *summary,
               const GOptionEntry *options);

/* Adds a string member. Bytes that are not UTF-8 become U+FFFD. */
void cli_json_string(JsonBuilder *json, const char *name, const char *text);
void cli_json_number(JsonBuilder *json, const char *name, guint64 value);
void cli_json_bool(JsonBuilder *json, const char *name, bool value);
void cli_json_print(JsonBuilder *json);

#endif

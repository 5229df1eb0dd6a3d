/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Members of the JSON that commands print, and read from QEMU or from each other. */
#ifndef FWSIM_CLI_JSON_H
#define FWSIM_CLI_JSON_H

#include <json-glib/json-glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes that are not UTF-8 become U+FFFD. */
void cli_json_string(JsonBuilder *json, const char *name, const char *text);
void cli_json_number(JsonBuilder *json, const char *name, uint64_t value);
void cli_json_bool(JsonBuilder *json, const char *name, bool value);
/* As a string, "0x...", since most readers round a number of 64 bits. */
void cli_json_hex(JsonBuilder *json, const char *name, uint64_t value);
/* NULL is an empty array. */
void cli_json_array(JsonBuilder *json, const char *name, JsonArray *array);

/* The whole document: as one line, to be freed; and indented, on standard output. */
char *cli_json_line(JsonBuilder *json);
void cli_json_print(JsonBuilder *json);

/* A member that is absent is "" or 0. */
const char *cli_json_get_text(JsonObject *object, const char *name);
uint64_t cli_json_get_number(JsonObject *object, const char *name);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/json.h"

#include <inttypes.h>
#include <stdio.h>

void cli_json_string(JsonBuilder *json, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_builder_set_member_name(json, name);
    json_builder_add_string_value(json, valid);
}

void cli_json_number(JsonBuilder *json, const char *name, uint64_t value)
{
    json_builder_set_member_name(json, name);
    json_builder_add_int_value(json, (gint64)MIN(value, INT64_MAX));
}

void cli_json_bool(JsonBuilder *json, const char *name, bool value)
{
    json_builder_set_member_name(json, name);
    json_builder_add_boolean_value(json, value);
}

void cli_json_hex(JsonBuilder *json, const char *name, uint64_t value)
{
    g_autofree char *text = g_strdup_printf("0x%" PRIx64, value);
    cli_json_string(json, name, text);
}

void cli_json_array(JsonBuilder *json, const char *name, JsonArray *array)
{
    g_autoptr(JsonArray) elements = array ? json_array_ref(array) : json_array_new();
    json_builder_set_member_name(json, name);
    json_builder_add_value(json, json_node_init_array(json_node_alloc(), elements));
}

char *cli_json_line(JsonBuilder *json)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json);
    return json_to_string(root, FALSE);
}

void cli_json_print(JsonBuilder *json)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json);
    g_autofree char *text = json_to_string(root, TRUE);
    puts(text);
}

const char *cli_json_get_text(JsonObject *object, const char *name)
{
    return json_object_get_string_member_with_default(object, name, "");
}

uint64_t cli_json_get_number(JsonObject *object, const char *name)
{
    return (uint64_t)json_object_get_int_member_with_default(object, name, 0);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim faults: the catalogue of faults. */
#include "cli/commands.h"
#include "cli/json.h"
#include "faults/spec.h"
#include "util/bytes.h"

#include <stdio.h>

static char *default_as_text(const struct parameter_default *row)
{
    GString *text = g_string_new(row->value == FAULT_AUTOMATIC ? "automatic" : NULL);
    if (row->value != FAULT_AUTOMATIC) {
        value_append(text, parameter_info(row->id), row->value);
    }
    return g_string_free(text, FALSE);
}

static void print_boot_steps(unsigned steps)
{
    const char *separator = "=";
    for (enum boot_stage stage = 0; stage < BOOT_STAGE_COUNT; stage++) {
        if (steps & BIT(stage)) {
            printf("%s%s", separator, boot_stage_name(stage));
            separator = "|";
        }
    }
}

static void print_as_text(enum fault_kind kind, int width)
{
    const struct fault_info *info = fault_info(kind);
    const char *other_jobs = info->needs_compute ? "compute" : "any";
    printf("%-*s  %-11s  %-7s  %s.", width, info->name, fault_effect_name(info->effect),
           info->needs_render ? "render" : other_jobs, info->summary);
    for (const struct parameter_default *row = info->parameters; row->id; row++) {
        g_autofree char *value = default_as_text(row);
        printf("%s:%s=%s", row == info->parameters ? "  " : "", parameter_info(row->id)->name,
               value);
    }
    const char *separator = "  @";
    for (enum trigger_kind trigger = 0; trigger < TRIGGER_KIND_COUNT; trigger++) {
        if (fault_suits(kind, trigger)) {
            printf("%s%s", separator, trigger_name(trigger));
            print_boot_steps(trigger == TRIGGER_BOOT ? info->boot_steps : 0);
            separator = ",";
        }
    }
    putchar('\n');
}

static void add_as_json(JsonBuilder *json, enum fault_kind kind)
{
    const struct fault_info *info = fault_info(kind);
    json_builder_begin_object(json);
    cli_json_string(json, "name", info->name);
    cli_json_string(json, "effect", fault_effect_name(info->effect));
    cli_json_bool(json, "needs_render", info->needs_render);
    cli_json_bool(json, "needs_compute", info->needs_compute);

    json_builder_begin_array(json_builder_set_member_name(json, "triggers"));
    for (enum trigger_kind trigger = 0; trigger < TRIGGER_KIND_COUNT; trigger++) {
        if (fault_suits(kind, trigger)) {
            json_builder_add_string_value(json, trigger_name(trigger));
        }
    }
    json_builder_end_array(json);

    json_builder_begin_array(json_builder_set_member_name(json, "boot_steps"));
    for (enum boot_stage stage = 0; stage < BOOT_STAGE_COUNT; stage++) {
        if (info->boot_steps & BIT(stage)) {
            json_builder_add_string_value(json, boot_stage_name(stage));
        }
    }
    json_builder_end_array(json);

    json_builder_begin_object(json_builder_set_member_name(json, "parameters"));
    for (const struct parameter_default *row = info->parameters; row->id; row++) {
        g_autofree char *value = default_as_text(row);
        cli_json_string(json, parameter_info(row->id)->name, value);
    }
    json_builder_end_object(json);

    cli_json_string(json, "summary", info->summary);
    json_builder_end_object(json);
}

enum cli_status command_faults(int argc, char **argv)
{
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {CLI_FLAG("json", &as_json, "Print JSON"), G_OPTION_ENTRY_NULL};
    if (!cli_parse(&argc, &argv, "[KIND...]",
                   "Lists each fault's name, effect, the jobs that it takes, what it does, its\n"
                   "parameters with their defaults, and its triggers.",
                   entries)) {
        return CLI_BAD_INPUT;
    }

    bool named[FAULT_KIND_COUNT] = {false};
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        enum fault_kind kind;
        if (!fault_kind_parse(argv[i], &kind, &error)) {
            return cli_refuse(error);
        }
        named[kind] = true;
    }

    int width = 0;
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        named[kind] |= argc == 1;
        width = MAX(width, named[kind] ? (int)strlen(fault_info(kind)->name) : 0);
    }
    g_autoptr(JsonBuilder) json = json_builder_begin_array(json_builder_new());
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        if (named[kind] && as_json) {
            add_as_json(json, kind);
        } else if (named[kind]) {
            print_as_text(kind, width);
        }
    }
    if (as_json) {
        cli_json_print(json_builder_end_array(json));
    }
    return CLI_OK;
}

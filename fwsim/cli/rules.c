/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim rules: the catalogue of rules. */
#include "cli/commands.h"
#include "cli/json.h"
#include "core/rule.h"

#include <stdio.h>

static void print_as_text(const bool chosen[RULE_COUNT])
{
    int width = 0;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        width = MAX(width, chosen[rule] ? (int)strlen(rule_info(rule)->name) : 0);
    }
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        const struct rule_info *info = rule_info(rule);
        if (chosen[rule]) {
            printf("%-*s  %-7s  %-9s  %s\n", width, info->name, severity_name(info->severity),
                   standing_name(info->standing), info->summary);
        }
    }
}

static void print_as_json(const bool chosen[RULE_COUNT])
{
    g_autoptr(JsonBuilder) json = json_builder_begin_array(json_builder_new());
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        const struct rule_info *info = rule_info(rule);
        if (chosen[rule]) {
            json_builder_begin_object(json);
            cli_json_string(json, "name", info->name);
            cli_json_string(json, "severity", severity_name(info->severity));
            cli_json_string(json, "standing", standing_name(info->standing));
            cli_json_bool(json, "needs_tlb", info->needs & NEEDS_TLB);
            cli_json_bool(json, "needs_cache", info->needs & NEEDS_CACHE);
            cli_json_bool(json, "needs_registers", info->needs & NEEDS_REGISTERS);
            cli_json_string(json, "summary", info->summary);
            json_builder_end_object(json);
        }
    }
    cli_json_print(json_builder_end_array(json));
}

enum cli_status command_rules(int argc, char **argv)
{
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {CLI_FLAG("json", &as_json, "Print JSON"), G_OPTION_ENTRY_NULL};
    if (!cli_parse(&argc, &argv, "[RULE...]",
                   "Lists each rule's name, severity and standing, and what breaks it.", entries)) {
        return CLI_BAD_INPUT;
    }

    static const char *const all[] = {"all", NULL};
    bool chosen[RULE_COUNT] = {false};
    g_autoptr(GError) error = NULL;
    if (!rules_choose(argc > 1 ? (const char *const *)argv + 1 : all, chosen, &error)) {
        return cli_refuse(error);
    }
    (as_json ? print_as_json : print_as_text)(chosen);
    return CLI_OK;
}

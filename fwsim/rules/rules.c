/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rules/rules.h"

#include "rules/families.h"

struct rules {
    struct contract *contract;
    struct memory_rules *memory;
};

static void firmware_acts(void *opaque, const struct moment *moment)
{
    const struct rules *rules = opaque;

    contract_firmware_acts(rules->contract, moment);
    memory_firmware_acts(rules->memory, moment);
}

struct rules *rules_new(struct firmware *fw)
{
    struct rules *rules = g_new(struct rules, 1);

    rules->contract = contract_new(fw);
    rules->memory = memory_rules_new(fw);
    firmware_watch(fw, (struct firmware_watcher){rules, firmware_acts});
    return rules;
}

void rules_free(struct rules *rules)
{
    contract_free(rules->contract);
    memory_rules_free(rules->memory);
    g_free(rules);
}

void rules_host_acts(struct rules *rules, const struct event *event)
{
    contract_host_acts(rules->contract, event);
    memory_host_acts(rules->memory, event);
}

void rules_run_ends(struct rules *rules)
{
    contract_review(rules->contract);
    memory_run_ends(rules->memory);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The two families of rules. They look and report, and change nothing that the guest could see.
 * Their state lasts for one power cycle. A host acts by a register write, a TLB invalidation or a
 * cache clean.
 */
#ifndef FWSIM_RULES_FAMILIES_H
#define FWSIM_RULES_FAMILIES_H

#include "firmware/state.h"

struct contract *contract_new(struct firmware *fw);
void contract_free(struct contract *c);
void contract_firmware_acts(struct contract *c, const struct moment *moment);
void contract_host_acts(struct contract *c, const struct event *event);
/* For the mistakes that show only as time passes, and at the end of a run. */
void contract_review(struct contract *c);

struct memory_rules *memory_rules_new(struct firmware *fw);
void memory_rules_free(struct memory_rules *rules);
void memory_firmware_acts(struct memory_rules *rules, const struct moment *moment);
void memory_host_acts(struct memory_rules *rules, const struct event *event);
void memory_run_ends(struct memory_rules *rules);

#endif

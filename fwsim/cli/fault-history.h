/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What became of each injected fault, as the JSON object that summaries give. */
#ifndef FWSIM_CLI_FAULT_HISTORY_H
#define FWSIM_CLI_FAULT_HISTORY_H

#include "cli/json.h"
#include "fwsim.h"

JsonArray *fault_histories_of(const struct fwsim *sim);

/* One line, without its ending, to be freed. */
char *fault_history_as_text(JsonObject *history);

#endif

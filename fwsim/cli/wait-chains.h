/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Collects what fwsim_explain() says, and gives it as text or JSON. */
#ifndef FWSIM_CLI_WAIT_CHAINS_H
#define FWSIM_CLI_WAIT_CHAINS_H

#include <json-glib/json-glib.h>

#include "fwsim.h"

/* Starts as zeros. */
struct wait_chains {
    JsonArray *chains; /* of {"job": N, "chain": [TEXT...], "cause": TEXT}; NULL if empty */
};

/* An fwsim_wait_fn, whose context is a struct wait_chains. */
void wait_chains_add(void *context, const struct fwsim_wait *wait);
void wait_chains_clear(struct wait_chains *chains);

/* Lines, to be freed; "" if there are no chains. Past `job_limit` jobs it only counts them. */
char *wait_chains_as_text(const struct wait_chains *chains, unsigned job_limit);

#endif

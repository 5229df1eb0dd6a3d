/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shader code that the user gives, for places where a client maps memory and leaves it empty. */
#ifndef FWSIM_M1N1_SUPPLY_H
#define FWSIM_M1N1_SUPPLY_H

#include "soc/mmu.h"

struct supply {
    char *name;
    uint64_t address; /* the GPU's; the code lies within one page */
    GBytes *code;
};

/* Assembles the text for that address. NULL if it is wrong, empty or does not fit. */
struct supply *supply_new(const char *name, uint64_t address, GBytes *text, GError **error);
void supply_free(struct supply *supply);

/* Whether the context maps the code's place and has only zeros there, which the code would change.
 */
bool supply_is_wanted(const struct supply *supply, const struct core *core, uint64_t context,
                      uint64_t *physical);

#endif

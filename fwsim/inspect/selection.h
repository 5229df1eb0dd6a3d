/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The structures that a user names, and all that they lead to. */
#ifndef FWSIM_INSPECT_SELECTION_H
#define FWSIM_INSPECT_SELECTION_H

#include "inspect/standpoint.h"

struct selection {
    /*
     * A path from a root or from one of the job's items, a type, TYPE@ADDRESS, or "work" for all of
     * the job's items. NULL is "work" if a job was chosen, and otherwise every root.
     */
    const char *name;
    uint64_t depth;   /* how many pointers to follow from each */
    bool old_entries; /* enter entries of rings that are no longer pending */

    /* `is_chosen` is false for what a pointer leads to. Only nodes shown before lack bytes. */
    void (*visit)(void *context, const struct abi_node *node, bool is_chosen);
    void *context;
};

/* Fails, before any visit, if the name fits nothing; and after them if a limit cut the walk. */
bool selection_visit(const struct selection *selection, const struct standpoint *standpoint,
                     GError **error);

/* Lower case, with underscores for hyphens: names are compared in this form. To be freed. */
char *selection_fold(const char *name);

/* In hexadecimal, with or without 0x, from folded text. */
bool selection_parse_address(const char *text, uint64_t *address);

#endif

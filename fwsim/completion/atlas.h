/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where in physical memory the objects lie that the firmware may write to. */
#ifndef FWSIM_COMPLETION_ATLAS_H
#define FWSIM_COMPLETION_ATLAS_H

#include "trace/peek.h"

/* Part of an object, within one page. */
struct piece {
    uint64_t physical;
    uint64_t size;
    struct abi_object object;
    uint64_t object_size;
    uint64_t offset; /* in the object */
    enum anchor anchor;
};

struct atlas;

struct atlas *atlas_new(void);
void atlas_free(struct atlas *atlas);

/* Adds the object and all that it leads to, as they are now. */
void atlas_add(struct atlas *atlas, const struct trace_image *image, struct abi_object start,
               enum abi_reach reach, enum anchor anchor);

bool atlas_has_page(const struct atlas *atlas, uint64_t physical);

/* The smallest object that holds the byte, and of equals the last added; or NULL. */
const struct piece *atlas_find(const struct atlas *atlas, uint64_t physical);

/* The same for a firmware address, among the structures of that anchor. */
const struct piece *atlas_find_target(const struct atlas *atlas, uint64_t address,
                                      enum anchor anchor);

/* Whether a field that only the host writes holds the byte. */
bool piece_is_hosts(const struct chip *chip, const struct piece *piece, uint64_t physical);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A portrait's bytes: each structure's sitter, path and traits. They never leave the process. */
#ifndef FWSIM_INSPECT_DIFF_PORTRAIT_FORMAT_H
#define FWSIM_INSPECT_DIFF_PORTRAIT_FORMAT_H

#include "inspect/pieces.h"

/* Neither structure has padding, since their bytes are hashed. */
struct sitter {
    uint32_t path_size; /* with its NUL, and a multiple of 8 */
    uint32_t trait_count;
    uint32_t type;
    uint16_t is_readable;
    uint16_t is_pointed_to; /* so its pointer tells whether it is there */
};

/* In the order of the offsets. Those that are zero are left out, but for registers. */
struct trait {
    const struct abi_field *field;
    uint64_t value;
    uint32_t offset; /* 0 for a register, which may stand anywhere in its list */
    uint32_t index;
    uint32_t kind;       /* enum piece_kind */
    uint32_t is_address; /* and not null; `value` holds only its tag bits */
};

#endif

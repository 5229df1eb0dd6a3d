/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records of a CDM stream, which holds the launches of a compute job. */
#ifndef FWSIM_GPU_COMPUTE_CDM_H
#define FWSIM_GPU_COMPUTE_CDM_H

#include "util/bytes.h"

#define RECORD_KIND BITS(31, 29)
#define LINK_IS_CALL BIT(28)
#define LINK_ADDRESS_HIGH BITS(9, 0)
#define LAUNCH_MODE BITS(28, 27)
#define LAUNCH_PROGRAM_HIGH BITS(7, 0)
#define LAUNCH_PROGRAM_LOW_SHIFT 6
#define LAUNCH_PROGRAM_HIGH_SHIFT 40

enum record_kind {
    RECORD_LAUNCH,
    RECORD_LINK,
    RECORD_END,
    RECORD_BARRIER,
    RECORD_RETURN,
};

enum launch_mode {
    LAUNCH_DIRECT,
    LAUNCH_INDIRECT_COUNTS,
    LAUNCH_INDIRECT_SIZES,
};

enum launch_word {
    LAUNCH_PROGRAM_LOW_WORD = 2, /* address bits 6 to 37 */
    LAUNCH_PROGRAM_HIGH_WORD,    /* address bits 40 to 47 */
    LAUNCH_GRID_WORD,
    LAUNCH_POINTER_HIGH_WORD = LAUNCH_GRID_WORD,
    LAUNCH_POINTER_LOW_WORD,
    LAUNCH_INDIRECT_GROUP_WORD,
    LAUNCH_WORDS = 10,
};

static inline uint64_t cdm_link_target(const uint32_t words[2])
{
    return bits_get(LINK_ADDRESS_HIGH, words[0]) << 32 | words[1];
}

#endif

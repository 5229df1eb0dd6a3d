/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_RANDOM_CODE_H
#define TESTS_RANDOM_CODE_H

#include "gpu/isa/codec.h"

#include <glib.h>

/*
 * Writes an instance of the form in which each free bit differs from its default with a chance of
 * 1 in `rarity`. Its operands may make it another form, or none.
 */
void random_instance(GRand *random, const struct isa_form *form, int rarity,
                     uint8_t bytes[ISA_MAX_SIZE]);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/random_code.h"

void random_instance(GRand *random, const struct isa_form *form, int rarity,
                     uint8_t bytes[ISA_MAX_SIZE])
{
    isa_word flips = 0;
    for (unsigned bit = 0; bit < 8U * form->size; bit++) {
        flips |= (isa_word)(g_rand_int_range(random, 0, rarity) == 0) << bit;
    }
    const isa_word word = isa_form_word(form) ^ (flips & ~form->identity);
    memcpy(bytes, &word, ISA_MAX_SIZE);
}

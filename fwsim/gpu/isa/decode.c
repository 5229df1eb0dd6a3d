/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/isa/codec.h"

#include "gpu/floats.h"

#include <glib.h>

/* What launch programs use comes first, since they are decoded most often. */
const struct isa_form *const isa_tables[] = {
    isa_move_forms,
    isa_control_forms,
    isa_memory_forms,
    isa_integer_forms,
    isa_float_forms,
    isa_graphics_forms,
    NULL,
};

static uint64_t get_range(isa_word word, struct isa_range range)
{
    return (uint64_t)(word >> range.first) & ((UINT64_C(1) << range.count) - 1);
}

static uint64_t get_ranges(isa_word word, const struct isa_range ranges[ISA_MAX_RANGES])
{
    uint64_t value = 0;
    unsigned shift = 0;
    for (unsigned i = 0; i < ISA_MAX_RANGES && ranges[i].count; i++) {
        value |= get_range(word, ranges[i]) << shift;
        shift += ranges[i].count;
    }
    return value;
}

static bool choice_matches(const struct isa_choice *choice, isa_word word)
{
    for (unsigned i = 0; i < ISA_MAX_TERMS && choice->when[i].bits.count; i++) {
        const struct isa_term *term = &choice->when[i];
        if (!term->hint && get_range(word, term->bits) != term->value) {
            return false;
        }
    }
    return true;
}

uint32_t isa_minifloat(unsigned code)
{
    const unsigned exponent = (code >> 4) & 7;
    const unsigned mantissa = code & 15;
    const float magnitude =
        exponent ? (float)((16 + mantissa) << exponent) / 128 : (float)mantissa / 64;
    return float_to_bits(magnitude) | (code & 0x80 ? FLOAT_SIGN : 0);
}

static unsigned modifier_if(isa_word word, unsigned bit, enum isa_modifier modifier)
{
    return bit && ((word >> bit) & 1) ? modifier : 0;
}

static void decode_operand(const struct isa_field *field, const struct isa_choice *choice,
                           isa_word word, struct isa_operand *operand)
{
    int64_t number = (int64_t)get_ranges(word, choice->bits);
    if (isa_is_signed(choice)) {
        const int64_t sign = (INT64_C(1) << isa_width(choice->bits)) / 2;
        number = (number ^ sign) - sign;
    }
    number = number * MAX(choice->step, 1) + choice->bias;

    unsigned modifiers = modifier_if(word, field->negate, ISA_NEGATE) |
                         modifier_if(word, field->absolute, ISA_ABSOLUTE) |
                         modifier_if(word, field->sign_extend, ISA_SIGN_EXTEND);
    if (choice->file == ISA_REGISTER) {
        modifiers |= modifier_if(word, field->release, ISA_LAST_USE);
    } else if (choice->file == ISA_FLOAT) {
        const uint32_t cleared = modifiers & ISA_ABSOLUTE ? FLOAT_SIGN : 0;
        const uint32_t flipped = modifiers & ISA_NEGATE ? FLOAT_SIGN : 0;
        number = (isa_minifloat((unsigned)number) & ~cleared) ^ flipped;
        modifiers = 0;
    } else if (choice->file == ISA_INTEGER) {
        modifiers = 0;
    }
    *operand = (struct isa_operand){
        .number = number,
        .file = choice->file,
        .count = choice->file == ISA_ABSENT ? 0 : choice->extra + 1,
        .modifiers = modifiers,
        .half = choice->half,
    };
}

const struct isa_choice *isa_decode_field(const struct isa_field *field, isa_word word,
                                          struct isa_operand *operand)
{
    for (unsigned i = 0; i < field->choice_count; i++) {
        if (choice_matches(&field->choices[i], word)) {
            decode_operand(field, &field->choices[i], word, operand);
            return &field->choices[i];
        }
    }
    return NULL;
}

static bool decode_variant(const struct isa_form *form, isa_word word,
                           struct isa_instruction *instruction)
{
    instruction->suffix = "";
    instruction->variant = form->variant;
    if (!form->variants) {
        return true;
    }
    const uint64_t code = get_ranges(word, form->variant_bits);
    for (const struct isa_variant *variant = form->variants; variant->suffix; variant++) {
        if (variant->code == code) {
            instruction->suffix = variant->suffix;
            instruction->variant += variant->code;
            return true;
        }
    }
    return false;
}

static bool decode_form(const struct isa_form *form, isa_word word,
                        struct isa_instruction *instruction)
{
    if (!decode_variant(form, word, instruction)) {
        return false;
    }
    memset(instruction->operands, 0, sizeof(instruction->operands));
    for (const struct isa_field *const *field = form->fields; *field; field++) {
        /* Of a value that is written twice, the first copy counts. */
        struct isa_operand *operand = &instruction->operands[(*field)->role];
        if (operand->file == ISA_ABSENT && !isa_decode_field(*field, word, operand)) {
            return false;
        }
    }
    instruction->form = form;
    instruction->word = word;
    instruction->op = form->op;
    instruction->size = form->size;
    return true;
}

bool isa_decode(const uint8_t *bytes, size_t size, struct isa_instruction *instruction)
{
    isa_word word = 0;
    memcpy(&word, bytes, MIN(size, ISA_MAX_SIZE));
    for (const struct isa_form *const *table = isa_tables; *table; table++) {
        for (const struct isa_form *form = *table; form->size; form++) {
            if (((word ^ isa_form_word(form)) & form->identity) == 0 && form->size <= size &&
                decode_form(form, word & isa_size_mask(form->size), instruction)) {
                return true;
            }
        }
    }
    return false;
}

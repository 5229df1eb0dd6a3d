/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/isa/codec.h"

#include "gpu/floats.h"

#include <glib.h>

/* How close an operand came to fitting. */
enum fit {
    WRONG_KIND,
    WRONG_VALUE,
    WRONG_MODIFIER,
    FITS,
};

static const char *const misfits[] = {
    [WRONG_KIND] = "takes no such operand here",
    [WRONG_VALUE] = "cannot encode this value here",
    [WRONG_MODIFIER] = "allows no such modifier here",
};

struct attempt {
    const struct isa_statement *statement;
    const struct isa_form *form;
    isa_word word;
    /* What decoding must give back, for each field that the statement gave. */
    struct isa_operand expected[ISA_MAX_FIELDS];
    bool given[ISA_MAX_FIELDS];
    unsigned progress;
    struct isa_refusal refusal;
};

static void put_range(isa_word *word, struct isa_range range, uint64_t value)
{
    const isa_word mask = (((isa_word)1 << range.count) - 1) << range.first;
    *word = (*word & ~mask) | (((isa_word)value << range.first) & mask);
}

static void put_ranges(isa_word *word, const struct isa_range ranges[ISA_MAX_RANGES],
                       uint64_t value)
{
    for (unsigned i = 0; i < ISA_MAX_RANGES; i++) {
        put_range(word, ranges[i], value);
        value >>= ranges[i].count;
    }
}

/* Brings a number into the form in which the choice decodes it. */
static void convert(const struct isa_choice *choice, uint64_t address, struct isa_operand *operand)
{
    const int64_t number = operand->number;
    if (choice->format == ISA_RAW && operand->file == ISA_FLOAT) {
        operand->file = ISA_INTEGER;
    } else if (operand->file != ISA_INTEGER) {
        return;
    } else if (choice->format == ISA_RAW && number < 0 && number >= INT32_MIN) {
        operand->number = (uint32_t)number;
    } else if (choice->format == ISA_TARGET) {
        operand->number = (int64_t)((uint64_t)number - address);
    } else if (choice->file == ISA_FLOAT) {
        operand->file = ISA_FLOAT;
        operand->number = float_to_bits((float)number);
    } else if (choice->file == ISA_SET) {
        operand->file = ISA_SET;
        operand->number = number >= 1 && number < 63 ? INT64_C(1) << (number - 1) : -!!number;
    }
}

static bool find_code(const struct isa_choice *choice, int64_t number, uint64_t *code)
{
    const int64_t limit = INT64_C(1) << isa_width(choice->bits);
    if (choice->format == ISA_MINIFLOAT) {
        for (*code = 0; *code < (uint64_t)limit; ++*code) {
            if (isa_minifloat((unsigned)*code) == number) {
                return true;
            }
        }
        return false;
    }
    const int64_t step = MAX(choice->step, 1);
    const int64_t unbiased = (int64_t)((uint64_t)number - (uint64_t)choice->bias);
    const int64_t least = isa_is_signed(choice) ? -limit / 2 : 0;
    *code = (uint64_t)(unbiased / step);
    return unbiased % step == 0 && unbiased / step >= least && unbiased / step < least + limit;
}

static bool put_modifier(isa_word *word, unsigned bit, bool wanted)
{
    if (bit && wanted) {
        *word |= (isa_word)1 << bit;
    }
    return bit || !wanted;
}

static bool put_modifiers(isa_word *word, const struct isa_field *field,
                          const struct isa_operand *operand)
{
    const bool is_register = operand->file == ISA_REGISTER;
    const bool released = operand->modifiers & ISA_LAST_USE;
    put_modifier(word, field->keep, is_register && !released);
    return put_modifier(word, is_register ? field->release : 0, released) &&
           put_modifier(word, field->negate, operand->modifiers & ISA_NEGATE) &&
           put_modifier(word, field->absolute, operand->modifiers & ISA_ABSOLUTE) &&
           put_modifier(word, field->sign_extend, operand->modifiers & ISA_SIGN_EXTEND);
}

static enum fit put_choice(struct attempt *attempt, const struct isa_field *field,
                           const struct isa_choice *choice, struct isa_operand *operand)
{
    convert(choice, attempt->statement->address, operand);
    if (operand->file != choice->file || operand->half != choice->half ||
        (operand->file != ISA_ABSENT && operand->count != choice->extra + 1)) {
        return WRONG_KIND;
    }
    uint64_t code;
    if (!find_code(choice, operand->number, &code)) {
        return WRONG_VALUE;
    }
    isa_word word = attempt->word;
    for (unsigned i = 0; i < ISA_MAX_TERMS; i++) {
        put_range(&word, choice->when[i].bits, choice->when[i].value);
    }
    put_ranges(&word, choice->bits, code);
    const isa_word beyond = ~isa_size_mask(attempt->form->size);
    if (word & beyond) {
        return WRONG_VALUE;
    }
    if (!put_modifiers(&word, field, operand) || (word & beyond)) {
        return WRONG_MODIFIER;
    }
    attempt->word = word;
    return FITS;
}

static bool refuse(struct attempt *attempt, unsigned column, const char *reason)
{
    attempt->refusal = (struct isa_refusal){.reason = reason, .column = column};
    return false;
}

static bool put_field(struct attempt *attempt, unsigned index, const struct isa_argument *argument)
{
    const struct isa_field *field = attempt->form->fields[index];
    enum fit best = WRONG_KIND;
    if (argument->bracketed == (field->role == ISA_BASE)) {
        for (unsigned i = 0; i < field->choice_count && best != FITS; i++) {
            attempt->expected[index] = argument->operand;
            const enum fit fit =
                put_choice(attempt, field, &field->choices[i], &attempt->expected[index]);
            best = MAX(best, fit);
        }
    }
    attempt->given[index] = true;
    if (best == FITS) {
        attempt->progress += FITS;
        return true;
    }
    attempt->progress += best;
    return refuse(attempt, argument->column,
                  argument->column ? misfits[best] : "needs another operand");
}

static bool put_fields(struct attempt *attempt)
{
    static const struct isa_argument absent;
    const struct isa_statement *statement = attempt->statement;
    unsigned used = 0;
    for (unsigned i = 0; attempt->form->fields[i]; i++) {
        const struct isa_field *field = attempt->form->fields[i];
        const struct isa_argument *argument = &statement->named[field->role];
        if (field->role < ISA_INDEX) {
            argument = used < statement->count ? &statement->positional[used++] : &absent;
        } else if (!argument->column && field->required) {
            return refuse(attempt, 0, "needs another option");
        } else if (!argument->column && field->role != ISA_INDEX) {
            continue;
        }
        if (!put_field(attempt, i, argument)) {
            return false;
        }
    }
    return used == statement->count ||
           refuse(attempt, statement->positional[used].column, "takes fewer operands");
}

static bool has_field(const struct isa_form *form, enum isa_role role)
{
    for (const struct isa_field *const *field = form->fields; *field; field++) {
        if ((*field)->role == role) {
            return true;
        }
    }
    return false;
}

static bool check_named_arguments(struct attempt *attempt)
{
    for (enum isa_role role = ISA_INDEX; role < ISA_ROLES; role++) {
        const struct isa_argument *argument = &attempt->statement->named[role];
        const bool implied = (role == ISA_SCALE && argument->operand.number == 1) ||
                             (role == ISA_OFFSET && argument->operand.number == 0);
        if (argument->column && !implied && !has_field(attempt->form, role)) {
            return refuse(attempt, argument->column,
                          role < ISA_FIRST_OPTION ? "has no such part in its address"
                                                  : "has no such option with these operands");
        }
    }
    attempt->progress++;
    return true;
}

static bool same_operand(const struct isa_operand *a, const struct isa_operand *b)
{
    return a->number == b->number && a->file == b->file && a->count == b->count &&
           a->modifiers == b->modifiers && a->half == b->half;
}

/* Some bits serve several operands, which must then agree. */
static bool check_decoding(struct attempt *attempt)
{
    for (unsigned i = 0; attempt->form->fields[i]; i++) {
        struct isa_operand operand;
        const struct isa_operand *expected = &attempt->expected[i];
        const bool decoded = isa_decode_field(attempt->form->fields[i], attempt->word, &operand);
        /* An operand that is left out reads as 0. */
        const bool zero = expected->file == ISA_INTEGER && expected->number == 0;
        const bool is_true =
            expected->file == ISA_PREDICATE && expected->number == ISA_PREDICATE_TRUE;
        if (!decoded || (attempt->given[i] && !same_operand(&operand, expected) &&
                         !(operand.file == ISA_ABSENT && (zero || is_true)))) {
            return refuse(attempt, 0, "cannot combine these operands");
        }
    }
    attempt->progress++;
    return true;
}

/* NULL if the text does not start with the prefix. */
static const char *skip_prefix(const char *text, const char *prefix)
{
    while (*prefix && *prefix == *text) {
        prefix++;
        text++;
    }
    return *prefix ? NULL : text;
}

static bool put_mnemonic(struct attempt *attempt)
{
    const struct isa_form *form = attempt->form;
    const char *suffix = skip_prefix(attempt->statement->mnemonic, form->name);
    if (!suffix || !form->variants) {
        return suffix && *suffix == '\0';
    }
    for (const struct isa_variant *variant = form->variants; variant->suffix; variant++) {
        const char *rest = skip_prefix(suffix, variant->suffix);
        if (rest && *rest == '\0' && variant->code >> isa_width(form->variant_bits) == 0) {
            put_ranges(&attempt->word, form->variant_bits, variant->code);
            return true;
        }
    }
    return false;
}

static bool check_size(struct attempt *attempt)
{
    const unsigned size = attempt->statement->size;
    return size == 0 || size == attempt->form->size ||
           refuse(attempt, 0, "has no form of that size for these operands");
}

unsigned isa_encode(const struct isa_statement *statement, isa_word *word,
                    struct isa_refusal *refusal)
{
    *refusal = (struct isa_refusal){.reason = "is not an instruction"};
    unsigned furthest = 0;
    for (const struct isa_form *const *table = isa_tables; *table; table++) {
        for (const struct isa_form *form = *table; form->size; form++) {
            struct attempt attempt;
            attempt.statement = statement;
            attempt.form = form;
            attempt.word = isa_form_word(form);
            if (!put_mnemonic(&attempt)) {
                continue;
            }
            memset(attempt.given, 0, sizeof(attempt.given));
            memset(attempt.expected, 0, sizeof(attempt.expected));
            attempt.progress = 1;
            if (put_fields(&attempt) && check_named_arguments(&attempt) &&
                check_decoding(&attempt) && check_size(&attempt)) {
                *word = attempt.word;
                return form->size;
            }
            if (attempt.progress > furthest) {
                furthest = attempt.progress;
                *refusal = attempt.refusal;
            }
        }
    }
    return 0;
}

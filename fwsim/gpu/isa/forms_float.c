/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Float arithmetic, comparisons and selects: classes 0, 1 and 2. */
#include "gpu/isa/notation.h"

/* clang-format off */

#define OP (CLASS | M(16, 18))
#define EXT M(32, 33)

#define FLOAT_DEST(file, terms, ...) \
    WORD(file, WHEN(ON(3), terms), AT(__VA_ARGS__)), \
    HALF(file, WHEN(OFF(3), terms), AT(B(34), __VA_ARGS__))
static const struct isa_field short_dest = {.role = ISA_DEST,
    CHOICES(FLOAT_DEST(ISA_REGISTER, OFF(38), SHORT_DEST))};
static const struct isa_field export_dest = {.role = ISA_DEST,
    CHOICES(FLOAT_DEST(ISA_REGISTER, OFF(38), SHORT_DEST),
            FLOAT_DEST(ISA_EXPORT, ON(38), SHORT_DEST))};
static const struct isa_field fma_dest = {.role = ISA_DEST,
    CHOICES(FLOAT_DEST(ISA_REGISTER, HINT(21, 1), LONG_DEST))};
static const struct isa_field short_a = {.role = ISA_A, SHORT_A(ISA_FLOAT),
    .negate = 49, .absolute = 64};
static const struct isa_field short_b = {.role = ISA_B, SHORT_B(ISA_FLOAT),
    .negate = 43, .absolute = 65};

/* Negating A negates the product. */
static const struct isa_field fma_a = {.role = ISA_A, LONG_A(ISA_FLOAT),
    .negate = 59, .absolute = 80};
static const struct isa_field fma_b = {.role = ISA_B, LONG_B(ISA_FLOAT), .absolute = 81};
#define C_MODIFIERS .release = 39, .keep = 47, .negate = 36, .absolute = 35
static const struct isa_field fma_c = {.role = ISA_C, C_MODIFIERS,
    CHOICES(SOURCE_WORDS(41, 39, 38, 37, ON(49)), SOURCE_HALVES(41, 39, 38, 37, 40, OFF(49)),
            SOURCE_IMMEDIATE(ISA_FLOAT, 41, 39, 37, 40, HINT(49, 1)))};

/* Class 0 takes half registers only. */
#define HALF_SOURCE(for_role, n, rel, top, alt, ...) \
    {.role = (for_role), .release = (rel), .keep = (n) + 6, \
     CHOICES(REG16(WHEN(OFF(alt)), AT(R((n) - 1, (n) + 5), B(top)))), __VA_ARGS__}
static const struct isa_field half_dest = {.role = ISA_DEST,
    CHOICES(REG16(WHEN(OFF(38)), AT(B(3), SHORT_DEST)))};
static const struct isa_field half_a = HALF_SOURCE(ISA_A, 9, 19, 40, 39,
    .negate = 49, .absolute = 64);
static const struct isa_field half_b = HALF_SOURCE(ISA_B, 25, 20, 42, 41,
    .negate = 43, .absolute = 65);
static const struct isa_field half_fma_dest = {.role = ISA_DEST,
    CHOICES(REG16(AT(B(3), LONG_DEST)))};
static const struct isa_field half_fma_a = HALF_SOURCE(ISA_A, 9, 19, 56, 55,
    .negate = 59, .absolute = 80);
static const struct isa_field half_fma_b = HALF_SOURCE(ISA_B, 25, 20, 58, 57, .absolute = 81);
static const struct isa_field half_fma_c = {.role = ISA_C, C_MODIFIERS,
    CHOICES(SOURCE_HALVES(41, 39, 38, 37, 40, HINT(49, 0)),
            SOURCE_IMMEDIATE(ISA_FLOAT, 41, 39, 37, 40, HINT(49, 0)))};

/* One operation in its five sizes. `head` is bytes 0 to 2 of the longer ones. */
#define TWO_SOURCES(name, op, head, short_instance, ext_2_tail, dest, wide_dest, a, b) \
    FORM(name, op, head "\x00\x00\x00", OP | EXT, FIELDS(dest, a, b, WAIT_ONE(45))), \
    FORM(name, op, head "\x00\x01\x00\x00\x00", OP | EXT, WITH_OPTIONS(wide_dest, a, b)), \
    FORM(name, op, head "\x00\x02\x00\x00\x00" ext_2_tail, OP | EXT, \
         WITH_OPTIONS(wide_dest, a, b)), \
    FORM(name, op, head "\x00\x03\x00\x00\x00\x00\x00\x00\x00", OP | EXT, \
         WITH_OPTIONS(wide_dest, a, b)), \
    FORM(name, op, short_instance, OP, FIELDS(dest, a, b))
#define WITH_OPTIONS(...) \
    FIELDS(__VA_ARGS__, FLAG(ISA_SATURATE, 57), WAIT_SET(R(45, 47), R(61, 63)), SLOT(58))
#define ADD_AND_MULTIPLY(class, ...) \
    TWO_SOURCES("fadd", ISA_FADD, class "\x00\x24", class "\x00\x20\x00", "\x00\x00", \
                __VA_ARGS__), \
    TWO_SOURCES("fmul", ISA_FMUL, class "\x00\x25", class "\x00\x21\x00", "\x00\x00\x00\x00", \
                __VA_ARGS__)
#define FMA(class, ...) \
    FORM("fma", ISA_FMA, class "\x00\x26\x00\x01\x00\x00\x00", OP | EXT, \
         FIELDS(__VA_ARGS__, WAIT_ONE(61))), \
    FORM("fma", ISA_FMA, class "\x00\x26\x00\x02\x00\x00\x00\x00\x00", OP | EXT, \
         FMA_OPTIONS(__VA_ARGS__)), \
    FORM("fma", ISA_FMA, class "\x00\x26\x00\x03\x00\x00\x00\x00\x00\x00\x00", OP | EXT, \
         FMA_OPTIONS(__VA_ARGS__))
#define FMA_OPTIONS(...) \
    FIELDS(__VA_ARGS__, FLAG(ISA_SATURATE, 73), WAIT_SET(R(61, 63), R(77, 79)))

static const struct isa_variant float_extremes[] = {
    {"max", ISA_FLOAT_MAX}, {"min", ISA_FLOAT_MIN},
    {"max.gt", ISA_FLOAT_GT}, {"min.lt", ISA_FLOAT_LT}, {NULL, 0},
};
static const struct isa_variant integer_extremes[] = {
    {"umax", ISA_UNSIGNED_GT}, {"umin", ISA_UNSIGNED_LT},
    {"smax", ISA_SIGNED_GT}, {"smin", ISA_SIGNED_LT}, {NULL, 0},
};
static const struct isa_variant float_conditions[] = {
    {".gt", ISA_FLOAT_GT}, {".lt", ISA_FLOAT_LT}, {".eq", ISA_FLOAT_EQ},
    {".ge", ISA_FLOAT_GE}, {".le", ISA_FLOAT_LE}, {NULL, 0},
};
static const struct isa_variant integer_conditions[] = {
    {".ugt", ISA_UNSIGNED_GT}, {".ult", ISA_UNSIGNED_LT}, {".sgt", ISA_SIGNED_GT},
    {".slt", ISA_SIGNED_LT}, {".test", ISA_BITS_IN_COMMON}, {".eq", ISA_INTEGER_EQ}, {NULL, 0},
};

static const struct isa_field predicate = {.role = ISA_DEST, .negate = 4,
    CHOICES(WORD(ISA_PREDICATE, AT(R(5, 7))))};
#define RESULT(...) \
    CHOICES(REG(WHEN(ON(17), OFF(3)), AT(__VA_ARGS__)), REG16(WHEN(OFF(17)), AT(B(3), __VA_ARGS__)))
static const struct isa_field extreme_dest = {.role = ISA_DEST, RESULT(SHORT_DEST)};
static const struct isa_field select_dest = {.role = ISA_DEST, RESULT(LONG_DEST)};
static const struct isa_field short_float_a = {.role = ISA_A, SHORT_A(ISA_FLOAT)};
static const struct isa_field short_float_b = {.role = ISA_B, SHORT_B(ISA_FLOAT), .negate = 43};
static const struct isa_field short_integer_a = {.role = ISA_A, SHORT_A(ISA_INTEGER)};
static const struct isa_field short_integer_b = {.role = ISA_B, SHORT_B(ISA_INTEGER)};
static const struct isa_field long_float_a = {.role = ISA_A, LONG_A(ISA_FLOAT), .absolute = 96};
static const struct isa_field long_float_b = {.role = ISA_B, LONG_B(ISA_FLOAT),
    .negate = 59, .absolute = 97};
static const struct isa_field long_integer_a = {.role = ISA_A, LONG_A(ISA_INTEGER)};
static const struct isa_field long_integer_b = {.role = ISA_B, LONG_B(ISA_INTEGER)};

/* What a select yields has the width of its result. `n` starts the number, as in SOURCE. */
#define VALUE_FILES(n) \
    SOURCE_WORDS(n, (n) - 2, (n) - 3, (n) - 4, ON(17)), \
    SOURCE_HALVES(n, (n) - 2, (n) - 3, (n) - 4, (n) - 1, OFF(17))
#define RAW_VALUE(for_role, n) {.role = (for_role), .release = (n) - 2, .keep = (n) + 6, \
    CHOICES(VALUE_FILES(n), SOURCE_IMMEDIATE(ISA_INTEGER, n, (n) - 2, (n) - 4, (n) - 1, ON(18)))}
#define FLOAT_VALUE(for_role, n) {.role = (for_role), .release = (n) - 2, .keep = (n) + 6, \
    .negate = (n) - 5, .absolute = (n) - 6, CHOICES(VALUE_FILES(n))}
static const struct isa_field raw_c = RAW_VALUE(ISA_C, 41);
static const struct isa_field raw_d = RAW_VALUE(ISA_D, 73);
static const struct isa_field raw_c_as_d = RAW_VALUE(ISA_D, 41);
static const struct isa_field float_c = FLOAT_VALUE(ISA_C, 41);
static const struct isa_field float_d = FLOAT_VALUE(ISA_D, 73);
static const struct isa_field float_c_as_d = FLOAT_VALUE(ISA_D, 41);
static const struct isa_field dest_as_c = {.role = ISA_C, RESULT(LONG_DEST)};
static const struct isa_field dest_as_d = {.role = ISA_D, RESULT(LONG_DEST)};

#define EXT_0 "\x00\x00\x00\x00\x00"
#define EXT_1 "\x00\x01\x00\x00\x00"
#define EXT_2 "\x00\x02\x00\x00\x00\x00\x00"
#define EXT_3 "\x00\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"
#define LONG_CONDITION(type) VARIANTS(type##_conditions, R(48, 50), B(34))
#define COMPARISON (M(0, 3) | M(16, 17))
#define LONG_COMPARE(name, type, tail) \
    FORM(name, ISA_COMPARE, "\x0a\x00\x23" tail, COMPARISON | EXT, LONG_CONDITION(type), \
         FIELDS(&predicate, &long_##type##_a, &long_##type##_b, WAIT_ONE(61)))
#define COMPARES(name, type) \
    FORM(name, ISA_COMPARE, "\x0a\x00\x22\x00\x00\x00", COMPARISON, \
         VARIANTS(type##_conditions, R(32, 34)), \
         FIELDS(&predicate, &short_##type##_a, &short_##type##_b, WAIT_ONE(45))), \
    LONG_COMPARE(name, type, EXT_2), LONG_COMPARE(name, type, EXT_3), \
    LONG_COMPARE(name, type, EXT_0), LONG_COMPARE(name, type, EXT_1)
#define MIN_MAX(name, type) \
    FORM(name, ISA_MIN_MAX, "\x02\x00\x24\x00\x00\x00", CLASS | M1(16), \
         VARIANTS(type##_extremes, R(32, 34)), \
         FIELDS(&extreme_dest, &short_##type##_a, &short_##type##_b, WAIT_ONE(45)))
#define SELECT(name, type, instance, c, d, wait) \
    FORM(name, ISA_SELECT, instance, CLASS | M1(16) | M1(18) | EXT, LONG_CONDITION(type), \
         FIELDS(&select_dest, &long_##type##_a, &long_##type##_b, &(c), &(d), wait))
#define SELECTS(name, type, head, values) \
    SELECT(name, type, head EXT_2, values##_c, values##_d, WAIT_ONE(61)), \
    SELECT(name, type, head EXT_3, values##_c, values##_d, WAIT_SET(R(61, 63), R(93, 95))), \
    SELECT(name, type, head EXT_0, dest_as_c, values##_c_as_d, WAIT_ONE(61)), \
    SELECT(name, type, head EXT_1, values##_c, dest_as_d, WAIT_ONE(61))

const struct isa_form isa_float_forms[] = {
    ADD_AND_MULTIPLY("\x00", &half_dest, &half_dest, &half_a, &half_b),
    FMA("\x00", &half_fma_dest, &half_fma_a, &half_fma_b, &half_fma_c),
    FORM("fma", ISA_FMA, "\x00\x00\x26\x00\x00\x00", OP | EXT | M1(37),
         FIELDS(&half_fma_dest, &half_fma_a, &half_fma_b, &half_fma_c)),
    ADD_AND_MULTIPLY("\x01", &short_dest, &export_dest, &short_a, &short_b),
    FMA("\x01", &fma_dest, &fma_a, &fma_b, &fma_c),
    FORM("fma", ISA_FMA, "\x01\x00\x26\x00\x00\x00", OP | EXT,
         FIELDS(&fma_dest, &fma_a, FIELD(ISA_B, SOURCE(ISA_FLOAT, 25, 20, 58, 37, 52)),
                FIELD(ISA_C, C_MODIFIERS, CHOICES(REG(AT(R(41, 46), B(38))))))),

    COMPARES("icmp", integer),
    COMPARES("fcmp", float),
    MIN_MAX("", integer),
    MIN_MAX("f", float),
    SELECTS("isel", integer, "\x02\x00\x25", raw),
    SELECTS("fsel", float, "\x02\x00\x25", raw),
    SELECTS("isel", integer, "\x02\x00\x21", float),
    SELECTS("fsel", float, "\x02\x00\x21", float),
    END_OF_FORMS,
};

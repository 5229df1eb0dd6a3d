/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/isa/assembler.h"
#include "lib/random_code.h"
#include "lib/round-trip.h"
#include "lib/suite.h"

struct example {
    const char *text;
    const char *result; /* hexadecimal bytes, or the error */
};

static char *assemble(const char *text, GHashTable *symbols)
{
    const struct isa_source source = {"t.s", text, strlen(text), .origin = 0x1000,
                                      .symbols = symbols};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) program = isa_assemble(&source, &error);
    if (!program) {
        return g_strdup(error->message);
    }
    GString *hex = g_string_new(NULL);
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(program, &size);
    for (size_t i = 0; i < size; i++) {
        g_string_append_printf(hex, "%02x", bytes[i]);
    }
    return g_string_free(hex, FALSE);
}

static void check_example(const struct example *example)
{
    g_autofree char *result = assemble(example->text, NULL);
    ck_assert_msg(strcmp(result, example->result) == 0, "'%s' gives %s, not %s", example->text,
                  result, example->result);
}

/* Each is worked out from the published bit positions, not from the table. */
static const struct example encodings[] = {
    {"mov r2, 0x100000", "2c80020000008000"},
    {"mov r1, 7", "1c07"},
    {"mov r40, -1", "8cff82fe1e0cff0f"},
    {"mov r52, 1.0", "4c80c23e0000000c"},
    {"mov u0, r18.last, wait=2", "0b240944"},
    {"mov r1, u200", "1b102918"},
    {"mov r3.h, 0", "33000001"},
    {"mov r66, f70, slot=3, wait=1", "2c8c194502200010"},
    {"mov f200, r1", "8b832700221004000000"},
    {"getsr r40, instance", "8cd89006"},
    {"xor e4, r36, r5", "4bc9268b420800000000"},
    {"fmul r48, r20, r16", "09a9e5a10000"},
    {"fmul e1, r49, r52", "19e325e941000000"},
    {"fadd r0, -r1, -r2, sat", "0983248501080202"},
    {"fadd r0, abs(r1), 0.5", "098324a1020200000100"},
    {"fmul r0, r1, abs(r2)", "098325850200000002000000"},
    {"fadd r1.h, r2.l, r2.h", "188424850000"},
    {"fma r48, r24, r17, r48", "09b1e6a301e00200"},
    {"fma r0, r1, u2, r3, size=6", "098326052086"},
    {"fma r0, -abs(r1), r2, -r3, sat", "098326851386020800020100"},
    {"fcmp.lt !p2, r1, 1.0", "5a8322b10302"},
    {"fcmp.ge p1, r1, -r2", "2a832385060002080000"},
    {"fsel.gt r0, abs(r1), r2, r3, r4", "0283278503860200008800000100"},
    {"iadd u9, u4, 1", "9f015412001004281300"},
    {"imad r2..r3, sext(r1), sext(r4), 0", "9f00540402042204e0201e00"},
    {"shl r6, r4.last, 5", "2700540c02101400f0110100"},
    {"rcp r5, r4.last", "af00540a031010482000"},
    {"pack.unorm8 r6.h, r4, r1", "9704540d0210085044c2"},
    {"load r26..r29, [r2 + 32]", "6700543402000000570004402600"},
    {"load r6..r7, [u4 + r5*8 + 8]", "6700540c02052000590001404800"},
    {"store [u2 + r1.last*4], r0", "e700540001012100110000901100"},
    {"store [r4 + r1*1 - 2], r0", "e70054000401200011f0ff971800"},
    {"load.private r1, [f5 + r2.l]", "6f0054020400000005000000"},
    {"store.private [f5 + r2.l], r1", "ef005402040000400100"},
    {"atomic.xor [r2 + r1*4], r3", "6701540000828180006000007e03"},
    {"break !p1, levels=3", "8f0554030009"},
    {"if true, levels=2", "0f05541a"},
    {"back: stop\njump_any back", "0e0000000f0054fcffffffffff00"},
    {"wait {1, 2}", "060c"},
    {"setup.shared 1024", "77002a4180100000"},
    {"setup.tile 8", "77002a434b000000"},
    {"setup.tile.4x 16", "7700aa0443000000"},
    {"setup.entry 0x100_0000_03c0", "7701aa07000000028000"},
    {"setup.frame 64, exports=8", "f7002a00024000000000"},
    {"output 5, e5, wait=1", "5716540aa0400000"},
    {"project r19, r19, r5, 4", "39a7678b00040000"},
    {"tile.load r9, 0, samples=r7.l", "6706541200000e4e00000020"},
    {"block_store e4, image=3, contents=5, wait=1", "5710540800300080a8550100"},
    {"sample r8, e0, slot=2", "45800cb8b0240000000010000100"},
    {"output.depth e2, wait=1", "d71454040003"},
};

START_TEST(instructions_have_their_published_encodings)
{
    check_example(&encodings[_i]);
}
END_TEST

static const struct example texts[] = {
    {"", ""},
    {".zero 0", ""},
    {"\xff\xfes", "t.s:1:1: unexpected byte 0xff; assembly is UTF-8, and ASCII outside comments"},
    {".byte \xe2\x88\x92 1",
     "t.s:1:7: unexpected byte 0xe2; assembly is UTF-8, and ASCII outside comments"},
    {"jump_any missing, sat", "t.s:1:10: 'missing' is not defined"},
    {".byte 1, -1, 255\n.half 0x1234\n.word 0b101\n.quad -2", "01ffff341205000000feffffffffffffff"},
    {".float 1, -2.5, 1e-3, inf\n.word 0.5", "0000803f000020c06f12833a0000807f0000003f"},
    {".byte 1 + 2 * 3, (1 + 2) * 3, 1 << 2 + 1, 7 & 3 | 8, -7 / 2, 7 % 4, ~0 ^ 1",
     "0709080bfd03fe"},
    {".word lo(0x1122334455), hi(0x1122334455), 0x1e+1", "55443322110000001f000000"},
    {".byte 1\n.align 4\n.byte 2\n.org 0x1007\n.zero 1\n.half .", "01000000020000000810"},
    {"size = end - start\nstart: .byte size\nend:", "01"},
    {"mov r0, later\nlater = 1", "0c81020000000000"},
    {"iadd r0, r1, later, size=10\nlater = 3", "9f01540002040e281101"},
    {".default a = 1\n.default a = 2\n.byte a", "01"},
    {"\xef\xbb\xbfLoop:\r\n\r\n\tMOV\xc2\xa0R1 , 0X7 ; c\rJUMP_ANY lOOP // c\r\n# c",
     "1c070f0054feffffffffff00"},
    {"stop flip={8, 31}", "0e010080"},

    {"stop\n  fuse r0", "t.s:2:3: 'fuse' is not an instruction"},
    {"stop\r\n\r\nfadd r0, r1", "t.s:3:1: 'fadd' needs another operand"},
    {"fadd r0, r1, 0.3", "t.s:1:14: 'fadd' cannot encode this value here"},
    {"iadd r0, r1, 256", "t.s:1:14: 'iadd' cannot encode this value here"},
    {"iadd r0, r1, 1.0", "t.s:1:14: 'iadd' takes no such operand here"},
    {"iadd r0, -r1, 1", "t.s:1:10: 'iadd' allows no such modifier here"},
    {"iadd r0, r1, r2, r3", "t.s:1:18: 'iadd' takes fewer operands"},
    {"iadd r0, r1, r2, sat", "t.s:1:18: 'iadd' has no such option with these operands"},
    {"iadd r0, r1, r2, size=4", "t.s:1:1: 'iadd' has no form of that size for these operands"},
    {"iadd r0, r1, r2, fast=1", "t.s:1:18: 'fast' is not an option"},
    {"iadd r0, r1, r2, wait=1, wait=2", "t.s:1:26: 'wait' is given twice"},
    {"isel.eq r0, r1, r2, r3.l, r4", "t.s:1:1: 'isel.eq' cannot combine these operands"},
    {"load r0, [u1]", "t.s:1:11: 'load' cannot encode this value here"},
    {"load r0, [u0 + r1*3]", "t.s:1:19: 'load' cannot encode this value here"},
    {"load r0, u0", "t.s:1:10: 'load' takes no such operand here"},
    {"load r0, [u0", "t.s:1:13: expected ']'"},
    {"load r0..r4, [u0]", "t.s:1:10: a range is up to 4 registers of one kind, rising"},
    {"load.shared r0, [u8 + 4]", "t.s:1:21: 'load.shared' has no such part in its address"},
    {"mov r0 r1", "t.s:1:8: expected ',' or the end of the line"},
    {"mov r0, 0x100000000", "t.s:1:9: 'mov' cannot encode this value here"},
    {"jump_any Nowhere", "t.s:1:10: 'Nowhere' is not defined"},
    {"a:\nA: stop", "t.s:2:1: 'a' is already defined"},
    {"r1: stop", "t.s:1:1: 'r1' is a built-in name"},
    {".byte 256", "t.s:1:7: this value does not fit in 8 bits"},
    {".byte 1 / 0", "t.s:1:9: division by zero"},
    {".word 12ab", "t.s:1:7: '12ab' is not a 64-bit integer"},
    {".float 1e99", "t.s:1:8: '1e99' is not a 32-bit float"},
    {".zero later\nlater = 1", "t.s:1:7: this value must be defined before it is used"},
    {".zero 1 << 40", "t.s:1:7: the program is larger than 4 MiB"},
    {".org 0", "t.s:1:6: the address is already 0x1000"},
    {".text", "t.s:1:1: '.text' is not a directive"},
    {"stop flip={32}", "t.s:1:1: this 'stop' has only 32 bits to flip"},
    {"@", "t.s:1:1: expected an instruction, a directive or a label"},
};

START_TEST(text_gives_its_bytes_or_its_error)
{
    check_example(&texts[_i]);
}
END_TEST

START_TEST(deep_nesting_is_refused)
{
    g_autofree char *parentheses = g_strnfill(100000, '(');
    g_autofree char *text = g_strconcat(".byte ", parentheses, NULL);
    check_example(&(struct example){text, "t.s:1:71: nested more than 64 deep"});
}
END_TEST

START_TEST(given_symbols_override_defaults)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    ck_assert(isa_define(symbols, "Base=0x10", NULL));
    ck_assert(isa_define(symbols, "next = BASE + 1", NULL));
    ck_assert(!isa_define(symbols, "r0=1", NULL));
    ck_assert(!isa_define(symbols, "lonely", NULL));
    g_autofree char *result = assemble(".default base = 5\n.byte base, next", symbols);
    ck_assert_str_eq(result, "1011");
}
END_TEST

START_TEST(disassembly_reads_like_its_source)
{
    static const char *const lines[] = {
        "at_0000:",
        "load.16 r1.h..r2.l, [r4 + r0.last*2 - 6], slot=3, wait={1,6}",
        "fma r0, -abs(r1), 2.5, u7, sat",
        "icmp.slt !p1, r3.h, 200",
        "iadd r2..r3, sext(r1), r4.l, shift=3",
        "mov r0, 5, size=8",
        "atomic.cmpxchg f0, [u2], r4",
        "sample r4, e8, texture=3, channels=5, mode=0x100, offset_y=-2, gather",
        "getsr r1, local_y, flip={20}",
        "jump_none at_0000",
        "jump_any . + 0x1000",
        ".zero 6",
        ".byte 0xff, 0xff",
        NULL,
    };
    g_autofree char *text = g_strjoinv("\n", (char **)lines);
    g_autoptr(GBytes) program = isa_assemble(&(struct isa_source){"t", text, strlen(text)}, NULL);
    ck_assert_ptr_nonnull(program);
    g_autofree char *listing =
        isa_disassemble(g_bytes_get_data(program, NULL), g_bytes_get_size(program));
    g_auto(GStrv) listed = g_strsplit(listing, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        ck_assert_str_eq(g_strstrip(g_strdelimit(listed[i], "#", '\0')), lines[i]);
    }
}
END_TEST

/* The published rule for classes 0 to 6, or 0 for class 7. */
static unsigned published_size(const uint8_t *bytes)
{
    const unsigned op = bytes[2] & 7;
    const unsigned ext = bytes[4] & 3;
    const bool eight_byte_getsr = (op & 3) == 1;
    switch (bytes[0] & 7) {
    case 0:
    case 1:
        return op < 4 ? 4 : op == 7 ? 8 : op == 5 && ext == 2 ? 12 : 6 + 2 * ext;
    case 2:
        return op & 1 ? (const unsigned[]){8, 8, 10, 14}[ext] : 6;
    case 3:
        return op <= 4 ? 4 : 10;
    case 4:
        return !(bytes[1] & 0x80)                                         ? 2
               : (op & 3) == 2 || (op & bytes[3] & 1) || eight_byte_getsr ? 8
                                                                          : 4;
    case 5:
        return 14;
    case 6:
        return bytes[0] == 0x06 ? 2 : 4;
    default:
        return 0;
    }
}

/* Returns whether the bytes are that form. */
static bool check_instance(const struct isa_form *form, const uint8_t *bytes)
{
    struct isa_instruction instruction;
    const bool is_padding = bytes[0] == 0 && bytes[1] == 0;
    if (is_padding || !isa_decode(bytes, ISA_MAX_SIZE, &instruction)) {
        return false;
    }
    g_autofree char *problem = round_trip_problem(bytes, instruction.size);
    g_autofree char *text = isa_disassemble(bytes, instruction.size);
    const unsigned size = published_size(bytes);
    if (problem || strstr(text, ".byte") || (size && size != instruction.size)) {
        ck_abort_msg("%s", problem ? problem : text);
    }
    return instruction.form == form;
}

START_TEST(every_form_is_reachable_and_survives_the_round_trip)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const struct isa_form *const *table = isa_tables; *table; table++) {
        for (const struct isa_form *form = *table; form->size; form++) {
            unsigned found = 0;
            for (int i = 0; i < 20000 && found < 40; i++) {
                uint8_t bytes[ISA_MAX_SIZE];
                random_instance(random, form, i % 2 ? 2 : 8, bytes);
                found += check_instance(form, bytes);
            }
            ck_assert_msg(found, "'%s' of %u bytes never decodes", form->name, form->size);
        }
    }
}
END_TEST

START_TEST(any_bytes_survive_the_round_trip)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    uint8_t bytes[300];
    for (size_t size = 0; size < sizeof(bytes); size++) {
        for (size_t i = 0; i < size; i++) {
            bytes[i] = g_rand_int_range(random, 0, 4) ? g_rand_int(random) : 0;
        }
        g_autofree char *problem = round_trip_problem(bytes, size);
        ck_assert_pstr_eq(problem, NULL);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, instructions_have_their_published_encodings, 0,
                        G_N_ELEMENTS(encodings));
    tcase_add_loop_test(tests, text_gives_its_bytes_or_its_error, 0, G_N_ELEMENTS(texts));
    tcase_add_test(tests, deep_nesting_is_refused);
    tcase_add_test(tests, given_symbols_override_defaults);
    tcase_add_test(tests, disassembly_reads_like_its_source);
    tcase_add_test(tests, every_form_is_reachable_and_survives_the_round_trip);
    tcase_add_test(tests, any_bytes_survive_the_round_trip);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of jobs: data, expectations and errors. */
#include "lib/played.h"
#include "lib/suite.h"

#define IDLE "program idle {\nstop\n}\ndispatch idle grid=1\n"
#define PASS "image i rgba8 4x4\npass colour=i\n"

static const char *const data_cases[][2] = {
    {"u8 1 0xff, 3 u16 0x1234", "01ff033412"},
    {"i8 -128 127 i16 -2 i32 +1", "807ffeff01000000"},
    {"u64 18446744073709551615 i64 -9223372036854775808", "ffffffffffffffff0000000000000080"},
    {"f32 1 -0 inf 0x1p-1", "0000803f000000800000807f0000003f"},
    {"f16 1 -2.5 65504", "003c00c1ff7b"},
    {"u8 3*7 2*1..2 5..3 0..9:3 i8 1..-3:-2", "070707010201020504030003060901fffd"},
    {"f16 0..1:0.5 2..1", "00000038003c0040003c"},
    {"hex 00FFa1 2*beef", "00ffa1beefbeef"},
    {"u64 first first+0x10", "00400000000000001040000000000000"},
    {"{\n u8 1 # one\n\n 2 }", "0102"},
    {"size=4 u8 9", "09000000"},
};

START_TEST(data_becomes_these_bytes)
{
    g_autoptr(Played) played =
        play("buffer first at=0x4000 size=1\nbuffer b %s\n" IDLE, data_cases[_i][0]);
    uint8_t bytes[32];
    g_autoptr(GString) digits = g_string_new(NULL);
    space_read(played->script->space, script_address(played->script, "b"), bytes, sizeof(bytes));
    for (size_t i = 0; i < strlen(data_cases[_i][1]) / 2; i++) {
        g_string_append_printf(digits, "%02x", bytes[i]);
    }
    ck_assert_str_eq(digits->str, data_cases[_i][1]);
}
END_TEST

static const char *const expectations[][2] = {
    {"expect b f32 1..4", ""},
    {"expect b f32 1 2 9 9", "test:3:18: b[2] at 0x4008 is 3, expected 9"},
    {"expect b tolerance=0.25 f32 1.25 2.5", "test:3:34: b[1] at 0x4004 is 2, expected 2.5"},
    {"expect b+4 i8 0 0 0 -1", "test:3:21: b+4[3] at 0x4007 is 64, expected -1"},
    {"expect 0x4002 hex 803e", "test:3:19: 0x4002[1] at 0x4003 is 0x3f, expected 0x3e"},
    {"expect b+16 f32 -0", "test:3:17: b+16[0] at 0x4010 is 0, expected -0"},
    {"expect 0x8000 u8 0", "test:3:8: not all 1 bytes of 0x8000 are mapped"},
    {"expect covered=1", "test:3:16: 0 pixels are covered, expected 1"},
    {"expect b size=1 sha256=6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d", ""},
};

START_TEST(the_first_difference_is_named)
{
    g_autoptr(Played) played = play("buffer b at=0x4000 f32 1..4\n%s\n" IDLE, expectations[_i][0]);
    g_autofree char *problem = played_problem(played);
    ck_assert_str_eq(problem, expectations[_i][1]);
}
END_TEST

START_TEST(errors_give_line_column_and_cause)
{
    /* Line 1 is the version. */
    static const char *const cases[][2] = {
        {"", "2:1: there is no job"},
        {"\n  bufer a", "3:3: 'bufer' is not one of: buffer, memory"},
        {"buffer", "2:1: 'buffer' needs a name"},
        {"buffer a", "2:1: 'buffer' needs data or a size"},
        {"buffer 1a u8 0", "2:8: a name is"},
        {"buffer a u8 0\nimage A rgba8 1x1", "3:7: 'a' is already defined"},
        {"buffer a 1", "2:10: data starts with its type"},
        {"buffer a u8 256", "2:13: as u8, '256' is out of range"},
        {"buffer a u8 -1", "2:13: as u8, '-1' is out of range"},
        {"buffer a i32 1.5", "2:14: as i32, '1.5' is not a whole number"},
        {"buffer a f32 1 two", "2:16: as f32, 'two' is not a number"},
        {"buffer a f32 1e99", "2:14: as f32, '1e99' is out of range"},
        {"buffer a f32 0..1:0.3", "2:14: as f32, '0..1:0.3' does not reach its end"},
        {"buffer a u8 0..9:0", "2:13: as u8, '0..9:0' does not reach its end"},
        {"buffer a hex abc", "2:14: expected pairs"},
        {"buffer a u8 x*1", "2:13: expected a count"},
        {"buffer a u64 b", "2:14: 'b' is not a number, a name defined above"},
        {"buffer a u64 99999999999*0..99999999999",
         "2:14: the data is larger than the limit of 1024 MiB"},
        {"buffer a size=0x40000001", "2:1: a job has at most 1024 MiB"},
        {"memory 0xffffffffffffffff u8 1 2", "2:1: a job has at most"},
        {"buffer a size=1 u16 0", "2:15: expected a whole number from 2 to"},
        {"buffer a size=1 size=2", "2:17: 'size' is given twice"},
        {"buffer a size=1,2", "2:10: 'size' takes 1 value"},
        {"buffer a size=", "2:15: expected a value"},
        {"buffer a size=1 colour=red", "2:17: this 'buffer' takes no option 'colour'"},
        {"buffer a {\nu8 1", "2:10: this '{' is never closed"},
        {"buffer a u8 1 }", "2:15: unexpected '}'"},
        {"buffer \xc3\xa9", "2:8: unexpected byte 0xc3"},
        {"program p {\nstop", "2:11: this '{' is never closed"},
        {"program p { stop }", "2:13: a program starts on the line after"},
        {"program p", "2:1: 'program' needs its assembly"},
        {"program p {\n  stop\n  fadd r0, r1, r999\n}", "4:16: "},
        {"dispatch p grid=1", "2:10: 'p' is not defined above"},
        {"buffer p u8 0\ndispatch p grid=1", "3:10: 'p' is a buffer, not a program"},
        {"program p at=0x800000000000 {\nstop\n}\ndispatch p grid=1", "5:1: generated code:"},
        {IDLE "dispatch idle", "6:1: 'dispatch' needs grid="},
        {IDLE "dispatch idle grid=1 more", "6:22: unexpected 'more'"},
        {IDLE PASS, "7:1: a job is either compute or render"},
        {IDLE "compute stream=0x4000", "6:1: a job has 'dispatch' or 'compute'"},
        {"compute stream=0x4000\n" IDLE, "6:1: a job has 'dispatch' or 'compute'"},
        {"image i rgba9 1x1", "2:9: 'rgba9' is not one of: rgba8"},
        {"image i rgba8 0x1", "2:15: expected WIDTHxHEIGHT"},
        {"image i rgba8 2x2 u8 1", "2:1: level 0 needs 16 bytes"},
        {"image i r8 1x1 u8 1 2", "2:1: the image holds 1 bytes"},
        {"image i r8 1x1\npass colour=i", "3:13: the format of 'i' is for textures only"},
        {"image i rgba8 1x1\npass depth=i", "3:12: 'i' is not a tiled depth32"},
        {"image z depth32 1x1\nimage i rgba8 2x2\npass colour=i depth=z",
         "4:21: attachments must agree"},
        {"set cull=back", "2:1: 'set' needs a 'pass' before it"},
        {PASS "set cull=rear", "4:10: 'rear' is not one of: none, front, back, both"},
        {PASS "draw points count=1", "4:1: 'draw' needs a 'vertex' and a 'fragment'"},
        {PASS "pass colour=i", "4:1: a job has one 'pass'"},
        {PASS "expect i pixel=4,0 u8 0", "4:16: expected a whole number from 0 to 3"},
        {PASS "expect i pixel=0,0 u8 5*0", "4:8: i pixel 0,0 has 4 bytes"},
        {PASS "expect i sha256=ab", "4:17: a SHA-256 hash has 64"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *start = g_strconcat("test:", cases[i][1], NULL);
        g_autoptr(Played) played = played_load(cases[i][0], 1, &error);
        ck_assert_msg(!played && g_str_has_prefix(error->message, start), "'%s' gave '%s'", start,
                      error ? error->message : "no error");
    }
}
END_TEST

START_TEST(uniforms_pointers_and_frames_reach_the_program)
{
    g_autoptr(Played) played = play(
        "buffer constants u32 100..323\nbuffer out size=64\nbuffer counts u32 2 1 1\n"
        "program copy {\ngetsr r0, thread_x\nmov r4, u32\nmov r5, u255\nmov f3, r0\nmov r6, f3\n"
        "mov r7, lo(out)\nisub r7, r7, u2\nstore [u2 + r0*16], r4..r7\nstop\n}\n"
        "dispatch copy indirect=counts group=1 buffers=0,out uniforms=constants frame=16\n"
        "expect out u32 100 323 0 0  100 323 1 0  8*0");
    g_autofree char *problem = played_problem(played);
    ck_assert_str_eq(problem, "");
}
END_TEST

START_TEST(a_name_does_not_hide_a_special_register_from_getsr)
{
    g_autoptr(Played) played =
        play("buffer lane at=0x4000 size=8\n"
             "program p {\ngetsr r0, lane\nmov r1, lane\niadd r1, r1, r0\n"
             "store [u0 + r0*4], r1\nstop\n}\n"
             "dispatch p grid=2 buffers=lane\nexpect lane u32 0x4000 0x4001");
    g_autofree char *problem = played_problem(played);
    ck_assert_str_eq(problem, "");
}
END_TEST

START_TEST(an_overrun_meets_an_unmapped_page)
{
    g_autoptr(Played) played = play("buffer a size=16384\nbuffer b size=4\noptions hard-faults=%s\n"
                                    "program past {\nmov r0, 1\nstore [u0 + 16384], r0\nstop\n}\n"
                                    "dispatch past grid=1 buffers=a",
                                    _i ? "on" : "off");
    ck_assert_int_eq(played->state, _i ? GPU_JOB_FAULT : GPU_JOB_DONE);
    ck_assert_uint_eq(played_word(played, script_address(played->script, "b")), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, data_becomes_these_bytes, 0, G_N_ELEMENTS(data_cases));
    tcase_add_loop_test(tests, the_first_difference_is_named, 0, G_N_ELEMENTS(expectations));
    tcase_add_test(tests, errors_give_line_column_and_cause);
    tcase_add_test(tests, uniforms_pointers_and_frames_reach_the_program);
    tcase_add_test(tests, a_name_does_not_hide_a_special_register_from_getsr);
    tcase_add_loop_test(tests, an_overrun_meets_an_unmapped_page, 0, 2);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */

/* What the driver accepts of a device tree, and how it refuses the rest. */

#include "encode.h"
#include "lib/suite.h"
#include "node.h"

#define SGX "apple,sgx-gpu-"

/* A change to the Mac mini's node. No value removes the property; no message means accepted. */
static const struct change {
    const char *property;
    const char *value;
    const char *message;
} changes[] = {
    {"apple,firmware-build", NULL, "is missing"},
    {"apple,firmware-build", "0x69426f6f", "is \"iBoo\"; only mBoot-18000.161.10 is supported"},
    {"apple,rtkit-private-vm-region", "0xfffffc00 0 0x10 0", "not 0xfffffc0000000000 0x2000000000"},
    {"apple,rtkit-private-vm-region", "0xfffffc00 0", "has 2 cells, not 4"},
    {"apple,chip-revision", NULL, "is missing"},
    {"apple,m4-core-mask", "0", "is 0, outside 1 to 1023"},
    {"apple,m4-core-mask", "0x400", "outside 1 to 1023"},
    {"apple,m4-core-mask", "0x3bd", NULL},
    {"apple,m4-max-power-mw", NULL, "is missing"},
    {"apple,m4-max-power-mw", "0", "outside 1 to 2147483647"},
    {"apple,m4-max-power-mw", "0x80000000", "outside 1 to 2147483647"},
    {"apple,m4-max-power-mw", "0x7fffffff", NULL},
    {"apple,m4-freq-a", "0", "has 1 cells, not 2 to 16"},
    {"apple,m4-freq-a", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16", "not 2 to 16"},
    {"apple,m4-freq-a", "1 2 3 4 5 6 7 8 9 10 11", "starts at 1, not 0"},
    {"apple,m4-freq-b", "0 1 2 3 4 5 5 7 8 9 10", "does not rise at state 6"},
    {"apple,m4-relative-b", "0 1 2", "has 3 cells, not 11"},
    {"apple,sgx-meta-sw-interrupt", NULL, "is missing"},
    {"apple,sgx-meta-sw-interrupt", "1 2 3 4", "has 16 bytes, not 20 or 40"},
    {"apple,sgx-meta-sw-interrupt", "0x3fff 0 0 0 0", "impossible address 0x3fff"},
    {"apple,sgx-meta-sw-interrupt", "0 0x400 0 0 0", "impossible address"},
    {"apple,sgx-meta-sw-interrupt", "0 0 0 0 0 0x4000 0 0 0 0", NULL},
    {"apple,sgx-active-mcc-bit-vector", "0", "is 0, outside"},
    {SGX "pwr-sample-period-aic-clks", "23999", "outside 24000 to"},
    {SGX "pwr-sample-period-aic-clks", "24000", NULL},
    {SGX "pwr-sample-period-aic-clks", "200000 0", "has 8 bytes, not 4"},
    {SGX "pwr-sample-period-aic-clks", NULL, NULL},
    {SGX "pwr-min-duty-cycle", "1001", "outside 0 to 1000"},
    {SGX "pwr-min-duty-cycle", "1000", NULL},
    {SGX "avg-power-min-duty-cycle", "1001", "outside 0 to 1000"},
    {SGX "pwr-integral-min-clamp", "37238", "outside 0 to 37237"},
    {SGX "pwr-filter-time-constant", "0", "is 0, outside"},
    {SGX "ppm-filter-time-constant-ms", "7", "outside 8 to"},
    {SGX "perf-base-pstate", "0", "outside 1 to 10"},
    {SGX "perf-base-pstate", "11", "outside 1 to 10"},
    {SGX "perf-tgt-utilization", "101", "outside 0 to 100"},
    {SGX "perf-boost-min-util", "101", "outside 0 to 100"},
    {SGX "perf-dz", "86", "outside 0 to 85"},
    {SGX "perf-integral-min-clamp", "96", "outside 0 to 95"},
    {SGX "perf-filter-time-constant2", "0", "is 0, outside"},
    {SGX "se-filter-time-constant", "22370", "outside 1 to 22369"},
    {SGX "se-filter-time-constant", "22369", NULL},
    {SGX "avg-power-filter-tc-ms", "7", "outside 8 to"},
    {SGX "avg-power-input-filter-tc", "0", "is 0, outside"},
    {SGX "fast-die0-release-temp", "42949673", "outside 0 to 42949672"},
    {SGX "ppm-kp", "0x7fc00000", "is not a finite number"},
    {SGX "avg-power-ki", "0xff800000", "is not a finite number"},
};

static void expect_refusal(struct node *node, const char *subject, const char *words)
{
    const char *refusal = node_parse(node);
    ck_assert_msg(refusal && strstr(refusal, subject) && strstr(refusal, words), "%s: got \"%s\"",
                  subject, refusal);
}

START_TEST(changed_property)
{
    const struct change *change = &changes[_i];
    g_autoptr(Node) node = node_new_mac_mini();
    if (change->value) {
        node_set(node, change->property, change->value);
    } else {
        node_remove(node, change->property);
    }

    if (change->message) {
        expect_refusal(node, change->property, change->message);
    } else {
        ck_assert_pstr_eq(node_parse(node), NULL);
    }
}
END_TEST

START_TEST(bad_region)
{
    static const struct {
        struct agx_range range;
        const char *message;
    } cases[] = {
        {{0, 0x4000}, "null or not 16 KiB aligned"},
        {{0x103fff01000, 0x4000}, "null or not 16 KiB aligned"},
        {{0x103fff00000, 0x5000}, "null or not 16 KiB aligned"},
        {{0x103fff00000, 0}, "fewer than 0x4000"},
        {{0x3ffffffc000, 0x8000}, "beyond 42 address bits"},
        {{0x103fffb4000, 0x4000}, "pagetables and handoff overlap"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Node) node = node_new_mac_mini();
        node->board.regions[AGX_REGION_HANDOFF] = cases[i].range;
        expect_refusal(node, "handoff", cases[i].message);
    }
}
END_TEST

START_TEST(registers_must_hold_every_window)
{
    g_autoptr(Node) node = node_new_mac_mini();
    node->board.sgx.size = 0x1008000;
    ck_assert_pstr_eq(node_parse(node), NULL);
    node->board.sgx.size = 0x1004000;
    expect_refusal(node, "reg sgx", "fewer than 0x1008000");
}
END_TEST

START_TEST(a_sample_period_is_needed)
{
    g_autoptr(Node) node = node_new();
    expect_refusal(node, "sample-period", "both missing");
}
END_TEST

START_TEST(a_gain_must_not_overflow)
{
    g_autoptr(Node) node = node_new_mac_mini();
    node_set(node, SGX "pwr-sample-period-aic-clks", "48000000");
    node_set(node, SGX "ppm-filter-time-constant-ms", "2000");
    node_set(node, SGX "ppm-ki", "0x7f7fffff");
    expect_refusal(node, "ppm-ki", "overflows");
}
END_TEST

START_TEST(power_limit_from_an_older_loader)
{
    g_autoptr(Node) node = node_new_mac_mini();
    node_set(node, "apple,m4-power-mw", "0 5 5 6 7 8 9 10 11 12 30000");
    ck_assert_pstr_eq(node_parse(node), NULL);
    ck_assert_uint_eq(node->board.max_power_mw, 37237);

    node_remove(node, "apple,m4-max-power-mw");
    ck_assert_pstr_eq(node_parse(node), NULL);
    ck_assert_uint_eq(node->board.max_power_mw, 30000);

    node_set(node, "apple,m4-power-mw", "0 5 4 6 7 8 9 10 11 12 30000");
    expect_refusal(node, "apple,m4-power-mw", "does not rise at state 2");
}
END_TEST

START_TEST(fewer_states)
{
    static const char *const ladders[] = {"freq-a",     "freq-b",       "index-a",
                                          "index-b",    "core-voltage", "memory-voltage",
                                          "relative-a", "relative-b"};
    g_autoptr(Node) node = node_new_mac_mini();
    for (size_t i = 0; i < G_N_ELEMENTS(ladders); i++) {
        g_autofree char *name = g_strconcat("apple,m4-", ladders[i], NULL);
        node_set(node, name, "0 10 20 30");
    }
    ck_assert_pstr_eq(node_parse(node), NULL);

    g_autoptr(GByteArray) bytes = boot_image_encode(boot_image_find("bundle"), &node->board);
    const union agx_fw_bundle *bundle = (const union agx_fw_bundle *)bytes->data;
    ck_assert_uint_eq(bundle->hardware.table_a.top_state, 3);
    ck_assert_uint_eq(bundle->hardware.table_a.mhz[4], 0);
    ck_assert_uint_eq(bundle->power.output_max, 300);
    ck_assert_uint_eq(bundle->power.output_max_mhz, 30);

    node_set(node, SGX "perf-base-pstate", "4");
    expect_refusal(node, "base-pstate", "outside 1 to 3");
}
END_TEST

START_TEST(pages_behind_the_windows)
{
    g_autoptr(Node) node = node_new_mac_mini();
    node_set(node, "apple,sgx-active-mcc-bit-vector", "0xa");
    ck_assert_pstr_eq(node_parse(node), NULL);
    union agx_fw_window windows[AGX_WINDOW_SLOTS];
    memset(windows, 0, sizeof(windows));
    agx_windows_encode(windows, &node->board);

    ck_assert_uint_eq(agx_window_pages(&windows[1]), 0);
    ck_assert_uint_eq(agx_window_pages(&windows[3]), 12);
    ck_assert_uint_eq(agx_window_page(&windows[3], &node->board, 5), 0x2221d8000);
    ck_assert_uint_eq(agx_window_page(&windows[3], &node->board, 6), 0x2261c4000);
    ck_assert_uint_eq(agx_window_pages(&windows[41]), 2);
    ck_assert_uint_eq(agx_window_page(&windows[41], &node->board, 1), 0x300e20000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, changed_property, 0, G_N_ELEMENTS(changes));
    tcase_add_test(tests, bad_region);
    tcase_add_test(tests, registers_must_hold_every_window);
    tcase_add_test(tests, a_sample_period_is_needed);
    tcase_add_test(tests, a_gain_must_not_overflow);
    tcase_add_test(tests, power_limit_from_an_older_loader);
    tcase_add_test(tests, fewer_states);
    tcase_add_test(tests, pages_behind_the_windows);
}

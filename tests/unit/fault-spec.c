/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of a fault. */
#include "faults/spec.h"
#include "fwsim.h"
#include "lib/suite.h"

static const char *const readings[][2] = {
    {"hang@job=3", "hang@job=3"},
    {"\xef\xbb\xbf HANG @ Job = 0x10 \r\n", "hang@job=16"},
    {"hang@job=3 - 9", "hang@job=3-9"},
    {"hang@job=4-4", "hang@job=4"},
    {"crash@boot=Init-Data", "crash@boot=init-data"},
    {"crash@time=1.5s", "crash@time=1500ms"},
    {"crash@time=.25 ms", "crash@time=250us"},
    {"crash@time=7µs", "crash@time=7us"},
    {"crash@time=1.0000000019s", "crash@time=1000000001ns"},
    {"crash@time=0", "crash@time=0s"},
    {"lost-wakeup@p=12.5%", "lost-wakeup@probability=0.125"},
    {"lost-wakeup@probability=1.0", "lost-wakeup@probability=1"},
    {"lost-wakeup:seed=5@p=0.000000001", "lost-wakeup:seed=5@probability=0.000000001"},
    {"crash@after=mmu-fault + 2ms", "crash@after=mmu-fault+2ms"},
    {"timeout:count=2,delay=1s@now", "timeout:delay=1s:count=2@now"},
    {"garbage-cursor:ring=LANE:value=1280@now", "garbage-cursor:value=0x500:ring=lane@now"},
};

START_TEST(a_fault_reads_as_its_plain_form)
{
    struct fault_spec spec;
    g_autoptr(GError) error = NULL;
    ck_assert_msg(fault_spec_parse(readings[_i][0], &spec, &error), "%s", error->message);
    g_autofree char *text = fault_spec_text(&spec);
    ck_assert_str_eq(text, readings[_i][1]);
}
END_TEST

static const char *const mistakes[][2] = {
    {"", "there is no fault ''"},
    {"hng@job=1", "The kinds are hang, starve"},
    {"hang", "it has no @TRIGGER"},
    {"hang@", "hang has no trigger ''"},
    {"hang@job", "job is '', not a number from 1"},
    {"hang@job=0", "job is '0'"},
    {"hang@job=-1", "job is '-1'"},
    {"hang@job=3-", "job is ''"},
    {"hang@job=9-3", "the jobs run backwards"},
    {"hang@job=18446744073709551616", "not a number"},
    {"hang@job=3@job=4", "job is '3@job=4'"},
    {"hang@boot=hello", "it takes job, time, probability, after, now"},
    {"wrong-version@job=1", "it takes boot."},
    {"crash@boot=power", "crash has no boot step 'power'; it takes hello, endpoints"},
    {"crash@time=5", "in ns, us, ms or s"},
    {"crash@time=.s", "time is '.s'"},
    {"crash@time=1.2.3s", "time is '1.2.3s'"},
    {"crash@time=99999999999s", "not a time"},
    {"crash@p=1.01", "not from 0 to 1"},
    {"crash@p=nan", "not from 0 to 1"},
    {"crash@after=nothing", "there is no fault 'nothing'"},
    {"crash@now=1", "now takes no value"},
    {"hang:delay=1ms@now", "hang has no parameter 'delay'; it takes seed"},
    {"slow-job:delay=0@now", "not a time from 1ns to 3600s"},
    {"slow-job:delay=1s:delay=2s@now", "delay is given twice"},
    {"slow-job:@now", "no parameter ''"},
    {"garbage-cursor:ring=bell@now", "not one of event, log"},
    {"h\xffng@now", "there is no fault"},
};

START_TEST(a_mistake_is_named_with_the_valid_forms)
{
    struct fault_spec spec;
    g_autoptr(GError) error = NULL;
    ck_assert_msg(!fault_spec_parse(mistakes[_i][0], &spec, &error), "%s", mistakes[_i][0]);
    ck_assert_contains(error->message, mistakes[_i][1]);
    ck_assert_contains(error->message, "KIND[:NAME=VALUE...]@TRIGGER");
    ck_assert(g_utf8_validate(error->message, -1, NULL));
    ck_assert_uint_lt(strlen(error->message), sizeof(struct fwsim_error));
}
END_TEST

static bool is_accepted(const char *const *texts, bool is_complete)
{
    g_autoptr(GArray) specs = fault_specs_parse(texts, is_complete, NULL);
    return specs != NULL;
}

START_TEST(a_chain_needs_a_beginning)
{
    const char *texts[] = {"crash@after=freeze", "freeze@after=hang", "hang@job=1", NULL};
    ck_assert(is_accepted(texts, true));
    texts[2] = "hang@after=crash";
    ck_assert(!is_accepted(texts, true));
    ck_assert(is_accepted(texts, false));
}
END_TEST

START_TEST(size_and_number_are_limited)
{
    const char *texts[FAULT_LIMIT + 2] = {NULL};
    for (size_t i = 0; i < FAULT_LIMIT; i++) {
        texts[i] = "hang@now";
    }
    ck_assert(is_accepted(texts, true));
    texts[FAULT_LIMIT] = "hang@now";
    ck_assert(!is_accepted(texts, true));

    g_autofree char *fits = g_strdup_printf("%*s", FAULT_SPEC_MAX_BYTES, "hang@now");
    g_autofree char *too_long = g_strconcat(" ", fits, NULL);
    ck_assert(is_accepted((const char *const[]){fits, NULL}, true));
    ck_assert(!is_accepted((const char *const[]){too_long, NULL}, true));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_reads_as_its_plain_form, 0, G_N_ELEMENTS(readings));
    tcase_add_loop_test(tests, a_mistake_is_named_with_the_valid_forms, 0, G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, a_chain_needs_a_beginning);
    tcase_add_test(tests, size_and_number_are_limited);
}

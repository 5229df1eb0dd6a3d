/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The host's end of the proxy, over a link that can be damaged; and outputs that are overwritten.
 */
#include "abi/asc.h"
#include "lib/suite.h"
#include "m1n1/server.h"
#include "target/mac.h"
#include "target/overwrites.h"
#include "util/error.h"

#define RAM_SIZE (UINT64_C(8) << 30)

struct wire {
    struct server server;
    GByteArray *answers;
    size_t taken;
    size_t flipped; /* the answers' byte that is damaged, from 1; or 0 */
    size_t cut;     /* the first that is lost; the same */
    char console[64];
};

static struct wire wire;
static struct mac mac;

static bool collect(G_GNUC_UNUSED void *opaque, const uint8_t *bytes, size_t size)
{
    g_byte_array_append(wire.answers, bytes, (guint)size);
    return true;
}

static void refuse_report(G_GNUC_UNUSED void *opaque, const struct fwsim_report *report)
{
    ck_abort_msg("%s: %s", report->name, report->text);
}

static bool pass_on(G_GNUC_UNUSED void *opaque, const void *bytes, size_t size,
                    G_GNUC_UNUSED GError **error)
{
    server_receive(&wire.server, bytes, size);
    return true;
}

static bool take(G_GNUC_UNUSED void *opaque, void *bytes, size_t size,
                 G_GNUC_UNUSED int patience_ms, GError **error)
{
    for (uint8_t *byte = bytes; size-- > 0; byte++) {
        if (wire.taken == wire.answers->len || ++wire.taken == wire.cut) {
            return FAIL(error, "silence");
        }
        *byte = wire.answers->data[wire.taken - 1] ^ (wire.taken == wire.flipped);
    }
    return true;
}

static void keep_line(G_GNUC_UNUSED void *opaque, const char *line)
{
    g_strlcpy(wire.console, line, sizeof(wire.console));
}

static void identify(void)
{
    mac_identify(&mac, &(struct link){NULL, pass_on, take, keep_line});
}

static void set_up(void)
{
    const struct stand_in_config config = {
        .model = {FWSIM_CHIP_M4, fwsim_default_board(FWSIM_CHIP_M4, RAM_SIZE)},
        .ram_size = RAM_SIZE,
        .heap = 0x10010000000,
        .page_limit = 64,
    };
    wire = (struct wire){{.send = collect, .report = refuse_report}, .answers = g_byte_array_new()};
    mac = (struct mac){0};
    ck_assert(server_start(&wire.server, &config, NULL));
    server_connect(&wire.server);
}

static void tear_down(void)
{
    g_clear_error(&mac.client.error);
    server_stop(&wire.server, NULL);
    g_byte_array_unref(wire.answers);
}

static void expect_failure(const char *text)
{
    ck_assert(mac_has_failed(&mac));
    ck_assert_contains(mac.client.error->message, text);
}

START_TEST(console_text_and_a_boot_notice_may_come_first)
{
    struct proxy_reply notice = {.header.kind = PROXY_FRAME_BOOT};
    const char text[] = "m1n1 \x1b"
                        "v1\r\n";
    proxy_seal(&notice, sizeof(notice));
    collect(NULL, (const uint8_t *)text, strlen(text));
    collect(NULL, (const uint8_t *)&notice, sizeof(notice));

    identify();
    ck_assert(!mac_has_failed(&mac));
    ck_assert_str_eq(wire.console, "m1n1 v1");
    ck_assert_uint_eq(mac.description.chip_id, 0x8132);
}
END_TEST

/* Three replies of 36 bytes come before the boot arguments. */
static const struct {
    size_t flipped, cut;
    const char *error;
} damages[] = {
    {20, 0, "a reply has a wrong checksum"},
    {60, 0, "a reply has a wrong checksum"},
    {120, 0, "the data from 0x1000ff04000 has a wrong checksum"},
    {0, 1, "silence"},
    {0, 50, "silence"},
    {0, 1000, "silence"},
};

START_TEST(a_damaged_link_ends_all_requests)
{
    wire.flipped = damages[_i].flipped;
    wire.cut = damages[_i].cut;
    identify();
    const uint64_t requests = wire.server.requests;
    client_operate(&mac.client, PROXY_NOTHING, 0, 0, 0);
    expect_failure(damages[_i].error);
    ck_assert_uint_eq(wire.server.requests, requests);
}
END_TEST

START_TEST(a_running_firmware_is_left_alone)
{
    identify();
    mac_prepare(&mac);
    ck_assert(!mac_has_failed(&mac));
    mac_write_register(&mac, m4_chip.map.asc.base + ASC_CONTROL, 4, ASC_CONTROL_RUN);
    mac_prepare(&mac);
    expect_failure("running already; reboot it first");
}
END_TEST

START_TEST(only_a_tree_without_the_mark_passes_for_hardware)
{
    struct machine_description machine = {.chip = &m4_chip, .board = m4_chip.reference_board};
    size_t size;
    g_autofree uint8_t *tree = g_bytes_unref_to_data(device_tree_make(&machine), &size);
    ck_assert(device_tree_read((struct adt_span){tree, size}, &machine, NULL));
    ck_assert(machine.is_simulated);

    *(char *)memmem(tree, size, "agxsim", 6) = 'x';
    ck_assert(device_tree_read((struct adt_span){tree, size}, &machine, NULL));
    ck_assert(!machine.is_simulated);
}
END_TEST

START_TEST(an_output_is_threatened_once_its_overwriter_is_published)
{
    static const struct {
        uint64_t event, job, published, offset, size;
    } outputs[] = {
        {10, 1, 5, 0, 64},   {11, 1, 5, 64, 64}, {12, 1, 5, 100, 8},
        {40, 2, 30, 32, 32}, {50, 3, 7, 0, 1},
    };
    g_autoptr(Overwrites) overwrites = overwrites_new();
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        struct tour_job job = {.number = outputs[i].job, .begin_event = outputs[i].published};
        const struct tour tour = {
            .event = {EVENT_JOB_OUTPUT, .output.physical = 0x10000000000 + outputs[i].offset},
            .bytes.size = outputs[i].size,
            .number = outputs[i].event,
            .job = &job,
        };
        overwrites_note_event(overwrites, &tour);
    }
    ck_assert(!overwrites_threaten(overwrites, 10, 7));
    ck_assert(overwrites_threaten(overwrites, 10, 8));
    ck_assert(!overwrites_threaten(overwrites, 11, 100));
    ck_assert(!overwrites_threaten(overwrites, 40, 100));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, console_text_and_a_boot_notice_may_come_first);
    tcase_add_loop_test(tests, a_damaged_link_ends_all_requests, 0, G_N_ELEMENTS(damages));
    tcase_add_test(tests, a_running_firmware_is_left_alone);
    tcase_add_test(tests, only_a_tree_without_the_mark_passes_for_hardware);
    tcase_add_test(tests, an_output_is_threatened_once_its_overwriter_is_published);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The target's end of m1n1's proxy protocol. The frames are spelt out here, not taken from it. */
#include <zlib.h>

#include "lib/suite.h"
#include "m1n1/server.h"
#include "util/bytes.h"

#define RAM UINT64_C(0x10000000000)
#define RAM_SIZE (UINT64_C(8) << 30)
#define HEAP (RAM + 0x10000000)
#define ASC UINT64_C(0x482600000)
#define RET UINT32_C(0xd65f03c0)

enum {
    HELLO,
    OPERATION,
    READ,
    WRITE,
    BOOT,
};

enum {
    REQUEST_SIZE = 64,
    REPLY_SIZE = 36,
    PAGE_LIMIT = 64,
};

struct request {
    uint8_t bytes[REQUEST_SIZE];
};

struct reply {
    int32_t status;
    uint64_t words[3];
};

static struct server server;
static GByteArray *answers;
static GString *reports;
static size_t room; /* how much more the client takes before it is gone */

static bool collect(G_GNUC_UNUSED void *opaque, const uint8_t *bytes, size_t size)
{
    const size_t taken = MIN(size, room);
    room -= taken;
    g_byte_array_append(answers, bytes, (guint)taken);
    return taken == size;
}

static void note_report(G_GNUC_UNUSED void *opaque, const struct fwsim_report *report)
{
    g_string_append_printf(reports, "%s: %s\n", report->name, report->text);
}

static void connect_again(void)
{
    server_connect(&server);
    g_byte_array_set_size(answers, 0);
    room = SIZE_MAX;
}

static void set_up(void)
{
    const struct stand_in_config config = {
        .model = {FWSIM_CHIP_A18PRO, fwsim_default_board(FWSIM_CHIP_A18PRO, RAM_SIZE)},
        .ram_size = RAM_SIZE,
        .heap = HEAP,
        .page_limit = PAGE_LIMIT,
    };
    answers = g_byte_array_new();
    reports = g_string_new(NULL);
    server = (struct server){.send = collect, .report = note_report};
    ck_assert(server_start(&server, &config, NULL));
    connect_again();
}

/* A test takes each report that it causes. */
static void tear_down(void)
{
    ck_assert_str_eq(reports->str, "");
    ck_assert(server_stop(&server, NULL));
    g_byte_array_unref(answers);
    g_string_free(reports, TRUE);
}

static void expect_report(const char *text)
{
    ck_assert_contains(reports->str, text);
    g_string_truncate(reports, 0);
}

static uint32_t checksum(const void *bytes, size_t size)
{
    uint32_t state = 0xdeadbeef;
    for (size_t i = 0; i < size; i++) {
        state = state * 31337 + (((const uint8_t *)bytes)[i] ^ 0x5aU);
    }
    return state ^ 0xaddedbad;
}

#define REQUEST(kind, ...) make_request(kind, (const uint64_t[7]){__VA_ARGS__})

static struct request make_request(uint8_t kind, const uint64_t words[7])
{
    struct request request = {{0xff, 0x55, 0xaa, kind}};
    memcpy(request.bytes + 4, words, 7 * sizeof(*words));
    store_le(request.bytes + 60, 4, checksum(request.bytes, 60));
    return request;
}

static void send_bytes(const void *bytes, size_t size)
{
    server_receive(&server, bytes, size);
}

static void send_request(struct request request)
{
    send_bytes(request.bytes, REQUEST_SIZE);
}

static void receive(void *bytes, size_t size)
{
    ck_assert_uint_ge(answers->len, size);
    memcpy(bytes, answers->data, size);
    g_byte_array_remove_range(answers, 0, (guint)size);
}

/* Passes over console text. */
static struct reply receive_reply(uint8_t kind)
{
    uint8_t frame[REPLY_SIZE];
    do {
        receive(frame, 1);
    } while (frame[0] < 0x80);
    receive(frame + 1, REPLY_SIZE - 1);
    ck_assert_uint_eq(load_le(frame, 4), 0xaa55ff | (uint32_t)kind << 24);
    ck_assert_uint_eq(load_le(frame + 32, 4), checksum(frame, 32));

    struct reply reply = {.status = (int32_t)load_le(frame + 4, 4)};
    memcpy(reply.words, frame + 8, sizeof(reply.words));
    return reply;
}

static struct reply ask(struct request request)
{
    send_request(request);
    return receive_reply(request.bytes[3]);
}

#define OPERATE(...) operate(REQUEST(OPERATION, __VA_ARGS__))

static uint64_t operate(struct request request)
{
    const struct reply reply = ask(request);
    ck_assert_int_eq(reply.status, 0);
    ck_assert_uint_eq(reply.words[0], load_le(request.bytes + 4, 8));
    ck_assert_uint_eq(reply.words[1], 0);
    return reply.words[2];
}

static void expect_refusal(struct request request, const char *report)
{
    ck_assert_int_eq((int64_t)ask(request).words[1], -1);
    expect_report(report);
}

static int32_t write_memory(uint64_t address, const void *bytes, size_t size)
{
    send_request(REQUEST(WRITE, address, size, checksum(bytes, size)));
    send_bytes(bytes, size);
    return receive_reply(WRITE).status;
}

static void read_memory(uint64_t address, void *bytes, size_t size)
{
    const struct reply reply = ask(REQUEST(READ, address, size));
    ck_assert_int_eq(reply.status, 0);
    receive(bytes, size);
    ck_assert_uint_eq((uint32_t)reply.words[0], checksum(bytes, size));
}

static void expect_service(void)
{
    ck_assert_uint_eq(OPERATE(0x013), 0x8140);
    ck_assert_uint_eq(answers->len, 0);
}

static void power_the_gpu(void)
{
    write_memory(HEAP, "/arm-io/gfx-asc", 16);
    OPERATE(0x802, HEAP);
}

START_TEST(frames_are_those_that_the_public_client_exchanges)
{
    const uint8_t hello[REQUEST_SIZE] = {0xff, 0x55, 0xaa, 0, 1, [60] = 0xf3, 0xd9, 0x03, 0x1c};
    const uint8_t granted[REPLY_SIZE] = {0xff, 0x55, 0xaa, [8] = 1, [32] = 0x2b, 0x2b, 0xec, 0x34};
    const struct request port = {{0xff, 0x55, 0xaa, 1, 5, 9, [60] = 0x01, 0x73, 0xff, 0x71}};
    uint8_t reply[REPLY_SIZE];

    send_bytes(hello, sizeof(hello));
    receive(reply, sizeof(reply));
    ck_assert_mem_eq(reply, granted, sizeof(reply));
    ck_assert_uint_eq(operate(port), 4);
}
END_TEST

START_TEST(a_request_with_any_byte_damaged_is_not_done)
{
    for (size_t i = 3; i < REQUEST_SIZE; i++) {
        struct request request = REQUEST(OPERATION, 0x100, HEAP, 7);
        request.bytes[i] ^= 0x10;
        ck_assert_int_eq(ask(request).status, -4);
        expect_report("proxy-link: a request has a wrong checksum");
    }
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0);
}
END_TEST

START_TEST(data_with_a_wrong_checksum_fails)
{
    send_request(REQUEST(WRITE, HEAP, 4, checksum("abcd", 4)));
    send_bytes("abcD", 4);
    ck_assert_int_eq(receive_reply(WRITE).status, -3);
    expect_report("wrong checksum or end mark");
    expect_service();
}
END_TEST

START_TEST(plain_data_has_an_end_mark_in_place_of_a_checksum)
{
    uint8_t bytes[6];
    ck_assert_uint_eq(ask(REQUEST(HELLO, UINT64_MAX)).words[0], 1);
    send_request(REQUEST(WRITE, HEAP, 2, 0xd0decade));
    send_bytes("hi\x10\xcc\xca\xb0", 6);
    ck_assert_int_eq(receive_reply(WRITE).status, 0);
    ck_assert_uint_eq(ask(REQUEST(READ, HEAP, 2)).words[0], 0xd0decade);
    receive(bytes, sizeof(bytes));
    ck_assert_mem_eq(bytes, "hi\x10\xcc\xca\xb0", sizeof(bytes));

    send_request(REQUEST(WRITE, HEAP, 2, 0xd0decade));
    send_bytes("hi\x10\xcc\xca\xb1", 6);
    ck_assert_int_eq(receive_reply(WRITE).status, -3);
    expect_report("wrong checksum or end mark");
}
END_TEST

static const char *const strays[] = {"hello\r\n", "\xff", "\xff\x55", "\xff\xff\x55\xff", "\xaa"};

START_TEST(stray_bytes_are_skipped_and_counted)
{
    g_autofree char *report = g_strdup_printf("skipped %zu bytes", strlen(strays[_i]));
    send_bytes(strays[_i], strlen(strays[_i]));
    expect_service();
    expect_report(report);
}
END_TEST

START_TEST(a_stream_may_be_divided_anywhere)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GByteArray) stream = g_byte_array_new();
    uint8_t data[3 * FWSIM_PAGE_SIZE];
    uint8_t back[sizeof(data)];
    const size_t size = (size_t)g_rand_int_range(random, REQUEST_SIZE, sizeof(data));
    const uint64_t address = HEAP + (uint64_t)g_rand_int_range(random, 0, FWSIM_PAGE_SIZE);
    for (size_t i = 0; i < size; i++) {
        data[i] = (uint8_t)g_rand_int(random);
    }
    /* Within data, even a whole request is only data. */
    memcpy(data, REQUEST(OPERATION, 0x010).bytes, REQUEST_SIZE);

    const struct request request = REQUEST(WRITE, address, size, checksum(data, size));
    g_byte_array_append(g_byte_array_append(stream, request.bytes, REQUEST_SIZE), data, size);
    g_byte_array_append(stream, REQUEST(HELLO, 0).bytes, REQUEST_SIZE);
    for (size_t done = 0, piece; done < stream->len; done += piece) {
        piece = (size_t)g_rand_int_range(random, 1, 2 << _i);
        piece = MIN(piece, stream->len - done);
        send_bytes(stream->data + done, piece);
    }
    ck_assert_int_eq(receive_reply(WRITE).status, 0);
    ck_assert_int_eq(receive_reply(HELLO).status, 0);
    read_memory(address, back, size);
    ck_assert_mem_eq(back, data, size);
}
END_TEST

START_TEST(a_client_may_leave_within_a_request)
{
    send_bytes(REQUEST(HELLO, 0).bytes, 20);
    server_disconnect(&server);
    expect_report("the client left 20 bytes into a request");
    connect_again();
    expect_service();
}
END_TEST

START_TEST(a_client_may_leave_within_a_write)
{
    send_request(REQUEST(WRITE, HEAP, 1000));
    send_bytes("abcdefgh", 8);
    connect_again();
    expect_report("the client left 8 bytes into a write of 1000");
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0);
}
END_TEST

START_TEST(a_client_may_leave_within_a_read)
{
    ask(REQUEST(HELLO, 1));
    room = 100;
    ck_assert_int_eq(ask(REQUEST(READ, RAM, 1 << 30)).status, 0);
    ck_assert(!server.connected);
    connect_again();
    expect_service();
}
END_TEST

/* Whether a server hears of the hang-up before its own end is a matter of the host's timing. */
START_TEST(a_client_leaves_only_once)
{
    server_disconnect(&server);
    const uint64_t left_ns = server.mac.host.now_ns;
    ck_assert_uint_gt(left_ns, 0);
    server_disconnect(&server);
    ck_assert_uint_eq(server.mac.host.now_ns, left_ns);

    connect_again();
    const uint64_t connected_ns = server.mac.host.now_ns;
    server_disconnect(&server);
    ck_assert_uint_gt(server.mac.host.now_ns, connected_ns);
}
END_TEST

static const struct {
    uint64_t address, size;
    const char *report;
} bad_reads[] = {
    {RAM, (1 << 30) + 1, "0x40000001 bytes is over the limit of 0x40000000"},
    {RAM, UINT64_MAX, "over the limit"},
    {RAM + RAM_SIZE - 4, 5, "cannot read 0x5 bytes at 0x101fffffffc"},
    {RAM - 1, 2, "RAM is 0x200000000 bytes at 0x10000000000"},
    {UINT64_MAX, 2, "cannot read"},
    {ASC, 4, "cannot read"},
};

START_TEST(a_read_beyond_the_limits_sends_no_data)
{
    ck_assert_int_eq(ask(REQUEST(READ, bad_reads[_i].address, bad_reads[_i].size)).status, -3);
    expect_report(bad_reads[_i].report);
    expect_service();
}
END_TEST

START_TEST(an_oversized_write_is_refused_before_its_data)
{
    ck_assert_int_eq(ask(REQUEST(WRITE, RAM, UINT64_MAX)).status, -3);
    expect_report("over the limit");
    expect_service();
}
END_TEST

START_TEST(the_data_of_a_refused_write_is_not_obeyed)
{
    ck_assert_int_eq(write_memory(0, REQUEST(OPERATION, 0x100, HEAP, 7).bytes, REQUEST_SIZE), -3);
    expect_report("cannot write 0x40 bytes at 0x0");
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0);
}
END_TEST

START_TEST(only_pages_with_content_count_against_the_limit)
{
    OPERATE(0x204, HEAP, 0, 1 << 24);
    expect_refusal(REQUEST(OPERATION, 0x204, HEAP, 1, 1 << 24), "has filled 64 pages, the limit");
    expect_refusal(REQUEST(OPERATION, 0x204, HEAP, 0, UINT64_MAX), "cannot fill");
    expect_refusal(REQUEST(OPERATION, 0x200, HEAP, RAM, UINT64_MAX), "is too long");
    expect_refusal(REQUEST(OPERATION, 0x600, RAM_SIZE), "see --heap and --memory");
}
END_TEST

START_TEST(what_is_unknown_fails_loudly)
{
    send_request(REQUEST(9, 0));
    ck_assert_mem_eq(answers->data, "agxsim: ", 8);
    ck_assert_int_eq(receive_reply(9).status, -1);
    expect_report("proxy-refused: a request is of the unknown kind 9");
    expect_refusal(REQUEST(OPERATION, 0xc00), "operation 0xc00 is not one");

    write_memory(HEAP, "/arm-io/\nusb", 13);
    expect_refusal(REQUEST(OPERATION, 0x802, HEAP),
                   "no power domain for the node '/arm-io/\\nusb'");

    ck_assert_uint_eq(OPERATE(0x105, 0x200000000), 0xabad1dea);
    expect_report("nothing here takes a read of 4 bytes at 0x200000000");
    ck_assert_uint_eq(OPERATE(0x008), 1);
    ck_assert_uint_eq(OPERATE(0x008), 0);
}
END_TEST

START_TEST(words_are_accessed_at_each_width)
{
    OPERATE(0x100, HEAP, 0x1122334455667788);
    ck_assert_uint_eq(OPERATE(0x106, HEAP + 2), 0x5566);
    ck_assert_uint_eq(OPERATE(0x10b, HEAP, 0x101), 0x89);
    ck_assert_uint_eq(OPERATE(0x10d, HEAP + 4, 0xff), 0x11223300);
    ck_assert_uint_eq(OPERATE(0x112, HEAP + 2, 0xff00, 0xa00), 0x0a66);
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0x112233000a667789);

    OPERATE(0x206, HEAP, 0xabcd, 7);
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0x1122abcdabcdabcd);
    OPERATE(0x203, HEAP + 1, HEAP, 3);
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0x1122abcdcdcdcdcd);
}
END_TEST

START_TEST(a_gzip_member_is_inflated_if_it_fits)
{
    static uint8_t text[5 * FWSIM_PAGE_SIZE];
    static uint8_t back[sizeof(text)];
    uint8_t packed[1024];
    memset(text, 'x', sizeof(text));
    z_stream stream = {
        .next_in = text, .avail_in = sizeof(text), .next_out = packed, .avail_out = sizeof(packed)};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    const uint64_t size = stream.total_out;
    const uint64_t target = HEAP + sizeof(packed);

    write_memory(HEAP, packed, size);
    ck_assert_uint_eq(OPERATE(0x401, HEAP, size, target, sizeof(text)), sizeof(text));
    read_memory(target, back, sizeof(back));
    ck_assert_mem_eq(back, text, sizeof(text));
    expect_refusal(REQUEST(OPERATION, 0x401, HEAP, size, target, sizeof(text) - 1), "no gzip");
    expect_refusal(REQUEST(OPERATION, 0x401, HEAP, size - 1, target, sizeof(text)), "no gzip");
}
END_TEST

START_TEST(tlb_and_cache_operations_reach_the_model)
{
    /* DSB SY; TLBI ASIDE1OS; TLBI VMALLE1, which the GPU does not hear; MRS CNTFRQ_EL0. */
    const uint32_t code[] = {0xd5033f9f, 0xd5088140, 0xd508871f, 0xd53be000, RET};
    power_the_gpu();
    write_memory(HEAP, code, sizeof(code));
    ck_assert_uint_eq(OPERATE(0x002, HEAP | BITS(43, 42), BIT(48)), 1000000000);
    ck_assert_uint_eq(OPERATE(0x008), 0);
    OPERATE(0x30a, HEAP + 60, 8);
    OPERATE(0x303, HEAP, 4096);

    const struct fwsim_stats stats = fwsim_stats(server.mac.host.sim);
    ck_assert_uint_eq(stats.tlb_invalidations, 1);
    ck_assert_uint_eq(stats.cleaned_bytes, 128);
}
END_TEST

START_TEST(other_code_is_an_exception)
{
    write_memory(HEAP, (const uint32_t[]){0xf9400000, RET}, 8);
    OPERATE(0x002, HEAP);
    expect_report("uploaded code has the instruction 0xf9400000");
    OPERATE(0x205, HEAP, 0xd503201f, 4096);
    OPERATE(0x002, HEAP);
    expect_report("has no RET in 256 instructions");
    ck_assert_uint_eq(OPERATE(0x008), 2);
}
END_TEST

START_TEST(the_boot_arguments_lead_to_the_tree)
{
    uint8_t arguments[0x6c];
    read_memory(OPERATE(0x003), arguments, sizeof(arguments));
    const size_t size = load_le(arguments + 0x68, 4);
    g_autofree uint8_t *bytes = g_malloc(size);
    read_memory(load_le(arguments + 0x60, 8) - load_le(arguments + 8, 8) +
                    load_le(arguments + 0x10, 8),
                bytes, size);

    const struct adt_span tree = {bytes, size};
    uint64_t base;
    ck_assert(adt_find_number(tree, "/arm-io/sgx", "gfx1-data-base", &base));
    ck_assert_uint_eq(base, 0x10001eb0000);
    ck_assert_uint_eq(load_le(adt_find(tree, "/arm-io/gfx1-asc", "reg").bytes, 8), 0x272e00000);

    struct machine_description machine;
    ck_assert(device_tree_read(tree, &machine, NULL));
    ck_assert(machine.is_simulated && machine.chip == &a18pro_chip);
    ck_assert_str_eq(machine.firmware_build, "mBoot-18000.161.9");
    ck_assert_mem_eq(machine.board.regions, a18pro_chip.reference_board.regions,
                     sizeof(machine.board.regions));
}
END_TEST

START_TEST(a_reboot_or_a_new_client_gets_a_cold_machine)
{
    ck_assert_uint_eq(OPERATE(0x600, 1), HEAP);
    ck_assert_uint_eq(OPERATE(0x600, 1), HEAP + 64);
    power_the_gpu();
    OPERATE(0x101, ASC + 0x44, 0x10);
    ck_assert_uint_eq(OPERATE(0x104, ASC + 0x8830), 0x00100000000c000c);
    ask(REQUEST(HELLO, 1));

    if (_i == 0) {
        send_request(REQUEST(OPERATION, 0x010));
        ck_assert_uint_eq(receive_reply(BOOT).words[0], 0);
    } else {
        connect_again();
    }
    ck_assert_uint_eq(OPERATE(0x104, HEAP), 0);
    ck_assert_uint_eq(OPERATE(0x600, 1), HEAP);
    power_the_gpu();
    ck_assert_uint_eq(OPERATE(0x105, ASC + 0x44), 0);
    ck_assert(OPERATE(0x105, ASC + 0x8114) & BIT(17));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, frames_are_those_that_the_public_client_exchanges);
    tcase_add_test(tests, a_request_with_any_byte_damaged_is_not_done);
    tcase_add_test(tests, data_with_a_wrong_checksum_fails);
    tcase_add_test(tests, plain_data_has_an_end_mark_in_place_of_a_checksum);
    tcase_add_loop_test(tests, stray_bytes_are_skipped_and_counted, 0, G_N_ELEMENTS(strays));
    tcase_add_loop_test(tests, a_stream_may_be_divided_anywhere, 0, 12);
    tcase_add_test(tests, a_client_may_leave_within_a_request);
    tcase_add_test(tests, a_client_may_leave_within_a_write);
    tcase_add_test(tests, a_client_may_leave_within_a_read);
    tcase_add_test(tests, a_client_leaves_only_once);
    tcase_add_loop_test(tests, a_read_beyond_the_limits_sends_no_data, 0, G_N_ELEMENTS(bad_reads));
    tcase_add_test(tests, an_oversized_write_is_refused_before_its_data);
    tcase_add_test(tests, the_data_of_a_refused_write_is_not_obeyed);
    tcase_add_test(tests, only_pages_with_content_count_against_the_limit);
    tcase_add_test(tests, what_is_unknown_fails_loudly);
    tcase_add_test(tests, words_are_accessed_at_each_width);
    tcase_add_test(tests, a_gzip_member_is_inflated_if_it_fits);
    tcase_add_test(tests, tlb_and_cache_operations_reach_the_model);
    tcase_add_test(tests, other_code_is_an_exception);
    tcase_add_test(tests, the_boot_arguments_lead_to_the_tree);
    tcase_add_loop_test(tests, a_reboot_or_a_new_client_gets_a_cold_machine, 0, 2);
}

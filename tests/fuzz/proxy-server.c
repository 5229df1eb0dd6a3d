/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The stand-in's frame parser, and the operations behind it. The first byte picks the chip and how
 * the stream is divided. Checksums would stop nearly every mutation, so it can have them put in.
 */
#include "m1n1/server.h"
#include "util/bytes.h"

#define MODE_CHIP BIT(0)
#define MODE_SEALS BIT(1)
#define MODE_PIECE BITS(7, 2)

/* Small, so that one request cannot be slow. */
#define RAM_SIZE (UINT64_C(8) << 20)
#define HEAP_OFFSET (UINT64_C(2) << 20)
#define FIRMWARE_OFFSET (UINT64_C(3) << 20)

enum {
    PAGE_LIMIT = 64,
    PATIENCE = 1 << 16, /* the client leaves after so many bytes */
};

static bool collect(void *answers, const uint8_t *bytes, size_t size)
{
    return g_byte_array_append(answers, bytes, (guint)size)->len < PATIENCE;
}

static void check_report(G_GNUC_UNUSED void *opaque, const struct fwsim_report *report)
{
    g_assert(g_utf8_validate(report->text, -1, NULL) && !strchr(report->text, '\n'));
}

static void send_sealed(struct server *server, const uint8_t *bytes, size_t size)
{
    const size_t covered = offsetof(struct proxy_request, checksum);
    for (size_t i = 0; i < size; i++) {
        server_receive(server, bytes + i, 1);
        if (server->talk.received == covered) {
            const uint32_t checksum = proxy_checksum(&server->talk.request, covered);
            server_receive(server, (const uint8_t *)&checksum, sizeof(checksum));
        }
    }
}

/* Whatever one client has sent, the next is served. */
static void expect_greeting(struct server *server, GByteArray *answers)
{
    struct proxy_request hello;
    memset(&hello, 0, sizeof(hello));
    proxy_seal(&hello, sizeof(hello));

    server_connect(server);
    g_byte_array_set_size(answers, 0);
    server_receive(server, (const uint8_t *)&hello, sizeof(hello));
    g_assert(answers->len == sizeof(struct proxy_reply) &&
             proxy_is_sealed(answers->data, answers->len) &&
             ((const struct proxy_reply *)answers->data)->status == PROXY_GOOD);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0) {
        return 0;
    }
    const enum fwsim_chip chip = data[0] & MODE_CHIP ? FWSIM_CHIP_A18PRO : FWSIM_CHIP_M4;
    const uint64_t ram_base = fwsim_memory_map(chip)->ram_base;
    struct stand_in_config config = {
        .model = {.chip = chip, .board = fwsim_default_board(chip, RAM_SIZE)},
        .ram_size = RAM_SIZE,
        .heap = ram_base + HEAP_OFFSET,
        .page_limit = PAGE_LIMIT,
    };
    config.model.board.regions[FWSIM_REGION_FIRMWARE].base = ram_base + FIRMWARE_OFFSET;
    g_autoptr(GByteArray) answers = g_byte_array_new();
    struct server server = {.opaque = answers, .send = collect, .report = check_report};
    if (!server_start(&server, &config, NULL)) {
        g_assert_not_reached();
    }

    server_connect(&server);
    const size_t piece = 1 + 3 * bits_get(MODE_PIECE, data[0]);
    for (size_t done = 1; done < size; done += piece) {
        (data[0] & MODE_SEALS ? send_sealed : server_receive)(&server, data + done,
                                                              MIN(piece, size - done));
    }
    expect_greeting(&server, answers);
    server_stop(&server, NULL);
    return 0;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/server.h"

#include <inttypes.h>

#include "core/core.h"
#include "m1n1/operations.h"
#include "util/bytes.h"

/* What a request costs on the virtual clock, so that time passes for a client that polls. */
#define ROUND_TRIP_NS MICROSECONDS(100)

/* Long enough for the recorder's checkpoint. */
#define LINGER_NS MILLISECONDS(100)

/* Of one read or write. */
#define TRANSFER_LIMIT (UINT64_C(1) << 30)

enum {
    MOST_REPORTS_SENT = 100,
};

static void send_bytes(struct server *server, const void *bytes, size_t size)
{
    server->connected = server->connected && server->send(server->opaque, bytes, size);
}

/* Clients print what comes between frames, as they do with m1n1's console. */
static void pass_report(void *opaque, const struct fwsim_report *report)
{
    struct server *server = opaque;
    server->report(server->opaque, report);
    if (server->reports_sent++ < MOST_REPORTS_SENT) {
        g_autofree char *line = g_strdup_printf(
            "agxsim: %s: %s: %s\n", severity_name(report->severity), report->name, report->text);
        g_autofree char *ascii = g_str_to_ascii(line, "C");
        send_bytes(server, ascii, strlen(ascii));
    }
}

static void send_reply(struct server *server, uint8_t kind, struct proxy_reply reply)
{
    reply.header.kind = kind;
    proxy_seal(&reply, sizeof(reply));
    send_bytes(server, &reply, sizeof(reply));
}

static void send_status(struct server *server, enum proxy_status status)
{
    send_reply(server, server->talk.request.header.kind, (struct proxy_reply){.status = status});
}

static bool has_plain_data(const struct server *server)
{
    return server->talk.features & PROXY_FEATURE_PLAIN_DATA;
}

static void serve_operation(struct server *server)
{
    const uint64_t opcode = server->talk.request.operation.opcode;
    if (opcode == PROXY_REBOOT) {
        stand_in_reboot(&server->mac);
        server->talk = (struct conversation){0};
        send_reply(server, PROXY_FRAME_BOOT, (struct proxy_reply){0});
        return;
    }
    uint64_t arguments[PROXY_ARGUMENTS];
    uint64_t result;
    memcpy(arguments, server->talk.request.operation.arguments, sizeof(arguments));
    const bool done = operation_run(&server->mac, opcode, arguments, &result);
    send_reply(
        server, PROXY_FRAME_OPERATION,
        (struct proxy_reply){.operation = {opcode, done ? PROXY_GOOD : PROXY_UNKNOWN, result}});
}

static bool transfer_is_within_limit(struct server *server)
{
    const uint64_t size = server->talk.request.transfer.size;
    return size <= TRANSFER_LIMIT ||
           stand_in_refuse(&server->mac,
                           "a transfer of 0x%" PRIx64 " bytes is over the limit of 0x%" PRIx64,
                           size, TRANSFER_LIMIT);
}

static void serve_read(struct server *server)
{
    const uint64_t address = server->talk.request.transfer.address;
    const uint64_t size = server->talk.request.transfer.size;
    if (!transfer_is_within_limit(server) ||
        !stand_in_check_ram(&server->mac, "read", address, size)) {
        send_status(server, PROXY_TRANSFER_FAILED);
        return;
    }

    uint8_t bytes[FWSIM_PAGE_SIZE];
    uint32_t state = PROXY_CHECKSUM_START;
    for (uint64_t done = 0; done < size && !has_plain_data(server); done += sizeof(bytes)) {
        const size_t piece = MIN(sizeof(bytes), size - done);
        stand_in_read(&server->mac, address + done, bytes, piece);
        state = proxy_checksum_add(state, bytes, piece);
    }
    const uint32_t checksum =
        has_plain_data(server) ? PROXY_PLAIN_CHECKSUM : proxy_checksum_finish(state);
    send_reply(server, PROXY_FRAME_READ, (struct proxy_reply){.data_checksum = checksum});

    for (uint64_t done = 0; done < size && server->connected; done += sizeof(bytes)) {
        const size_t piece = MIN(sizeof(bytes), size - done);
        stand_in_read(&server->mac, address + done, bytes, piece);
        send_bytes(server, bytes, piece);
    }
    if (has_plain_data(server)) {
        send_bytes(server, &(uint32_t){PROXY_DATA_END}, sizeof(uint32_t));
    }
}

static uint64_t transfer_length(const struct server *server)
{
    return server->talk.request.transfer.size + (has_plain_data(server) ? sizeof(uint32_t) : 0);
}

static void finish_write(struct server *server)
{
    struct conversation *talk = &server->talk;
    const bool plain = has_plain_data(server);
    const uint32_t checksum =
        plain ? PROXY_PLAIN_CHECKSUM : proxy_checksum_finish(talk->checksum_state);
    const bool intact = checksum == talk->request.transfer.checksum &&
                        (!plain || load_le(talk->end_mark, sizeof(uint32_t)) == PROXY_DATA_END);

    talk->in_transfer = false;
    if (!intact) {
        stand_in_warn(&server->mac, "the data for 0x%" PRIx64 " has a wrong checksum or end mark",
                      talk->request.transfer.address);
    }
    send_reply(server, PROXY_FRAME_WRITE,
               (struct proxy_reply){
                   .status = intact && !talk->transfer_failed ? PROXY_GOOD : PROXY_TRANSFER_FAILED,
                   .data_checksum = checksum,
               });
}

/* Data for a bad address is taken and dropped, so that nothing in it passes for a request. */
static void begin_write(struct server *server)
{
    struct conversation *talk = &server->talk;
    if (!transfer_is_within_limit(server)) {
        send_status(server, PROXY_TRANSFER_FAILED);
        return;
    }
    talk->in_transfer = true;
    talk->transferred = 0;
    talk->checksum_state = PROXY_CHECKSUM_START;
    talk->transfer_failed = !stand_in_check_ram(
        &server->mac, "write", talk->request.transfer.address, talk->request.transfer.size);
    if (transfer_length(server) == 0) {
        finish_write(server);
    }
}

/* Returns how many of the bytes it took. */
static size_t take_data(struct server *server, const uint8_t *bytes, size_t size)
{
    struct conversation *talk = &server->talk;
    const uint64_t data_size = talk->request.transfer.size;

    if (talk->transferred < data_size) {
        size = MIN(size, data_size - talk->transferred);
        talk->transfer_failed =
            talk->transfer_failed ||
            !stand_in_write(&server->mac, talk->request.transfer.address + talk->transferred, bytes,
                            size);
        if (!has_plain_data(server)) {
            talk->checksum_state = proxy_checksum_add(talk->checksum_state, bytes, size);
        }
    } else {
        size = 1;
        talk->end_mark[talk->transferred - data_size] = *bytes;
    }
    talk->transferred += size;
    if (talk->transferred == transfer_length(server)) {
        finish_write(server);
    }
    return size;
}

static void serve_request(struct server *server)
{
    struct conversation *talk = &server->talk;
    server->requests++;
    host_advance(&server->mac.host, ROUND_TRIP_NS);

    if (!proxy_is_sealed(&talk->request, sizeof(talk->request))) {
        stand_in_warn(&server->mac, "a request has a wrong checksum");
        send_status(server, PROXY_BAD_CHECKSUM);
        return;
    }
    switch (talk->request.header.kind) {
    case PROXY_FRAME_HELLO:
        talk->features = talk->request.features & PROXY_FEATURE_PLAIN_DATA;
        send_reply(server, PROXY_FRAME_HELLO, (struct proxy_reply){.features = talk->features});
        break;
    case PROXY_FRAME_OPERATION:
        serve_operation(server);
        break;
    case PROXY_FRAME_READ:
        serve_read(server);
        break;
    case PROXY_FRAME_WRITE:
        begin_write(server);
        break;
    default:
        stand_in_refuse(&server->mac, "a request is of the unknown kind %u",
                        talk->request.header.kind);
        send_status(server, PROXY_UNKNOWN);
    }
}

static void report_stray_bytes(struct server *server)
{
    if (server->talk.stray > 0) {
        stand_in_warn(&server->mac, "skipped %" PRIu64 " bytes that are in no frame",
                      server->talk.stray);
        server->talk.stray = 0;
    }
}

static void take_request_byte(struct server *server, uint8_t byte)
{
    struct conversation *talk = &server->talk;
    const size_t before = talk->received;

    talk->received =
        before < sizeof(talk->request.header.sync) ? proxy_sync(before, byte) : before + 1;
    talk->stray += before + 1 - talk->received;
    if (talk->received > 0) {
        ((uint8_t *)&talk->request)[talk->received - 1] = byte;
    }
    if (talk->received == sizeof(talk->request)) {
        talk->received = 0;
        report_stray_bytes(server);
        serve_request(server);
    }
}

void server_receive(struct server *server, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (server->talk.in_transfer) {
            done += take_data(server, bytes + done, size - done);
        } else {
            take_request_byte(server, bytes[done++]);
        }
    }
}

void server_disconnect(struct server *server)
{
    const struct conversation *talk = &server->talk;
    server->connected = false;
    report_stray_bytes(server);
    if (talk->in_transfer) {
        stand_in_warn(&server->mac, "the client left %" PRIu64 " bytes into a write of %" PRIu64,
                      talk->transferred, talk->request.transfer.size);
    } else if (talk->received > 0) {
        stand_in_warn(&server->mac, "the client left %zu bytes into a request", talk->received);
    }
    server->talk = (struct conversation){0};
    if (!server->has_lingered) {
        host_advance(&server->mac.host, LINGER_NS);
        server->has_lingered = true;
    }
}

void server_connect(struct server *server)
{
    if (server->connections++ > 0) {
        server_disconnect(server);
        stand_in_reboot(&server->mac);
    }
    server->connected = true;
    server->has_lingered = false;
    server->reports_sent = 0;
}

bool server_start(struct server *server, const struct stand_in_config *config, GError **error)
{
    server->mac.host.opaque = server;
    server->mac.host.report = pass_report;
    return stand_in_start(&server->mac, config, error);
}

bool server_stop(struct server *server, GError **error)
{
    server->connected = false;
    return stand_in_stop(&server->mac, error);
}

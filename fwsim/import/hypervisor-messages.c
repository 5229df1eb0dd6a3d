/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Mailbox messages, in each of the ways in which the hypervisor logs them. */
#include "import/hypervisor.h"

#include "abi/asc.h"
#include "abi/rtkit.h"

enum {
    ENDPOINT_NAME_LIMIT = 4096,
};

/* A line that names no tracer is taken to be the GPU's. */
enum owner hypervisor_owner_of(const char *device)
{
    if (strcasestr(device, "gfx1-asc")) {
        return OWNER_SECONDARY;
    }
    const bool is_gpu =
        !*device || strcasestr(device, "gfx-asc") || strcasestr(device, "AGXTracer");
    return is_gpu ? OWNER_PRIMARY : OWNER_FOREIGN;
}

static char *endpoint_key(const struct reader *reader, const char *name)
{
    g_autofree char *key = g_strconcat(reader->line.tracer, " ", name, NULL);
    return g_ascii_strdown(key, -1);
}

static void learn_endpoint(struct reader *reader, const char *name, uint64_t number)
{
    if (g_hash_table_size(reader->endpoints) < ENDPOINT_NAME_LIMIT) {
        g_hash_table_insert(reader->endpoints, endpoint_key(reader, name),
                            GUINT_TO_POINTER((uint8_t)number));
    }
}

/* The secure enclave has no second word, and keeps the endpoint in a field of the first. */
static uint64_t endpoint_of_line(const struct reader *reader)
{
    g_autofree char *key = endpoint_key(reader, reader->line.tag);
    const char *field = strcasestr(reader->line.body, "(EP=");
    const uint64_t known = log_endpoint_named(reader->line.tag);
    struct captures found;
    gpointer learnt;

    if (g_hash_table_lookup_extended(reader->endpoints, key, NULL, &learnt)) {
        return GPOINTER_TO_UINT(learnt);
    }
    if (known == LOG_UNKNOWN_ENDPOINT && field && pattern_matches(field, "(EP=%n", &found)) {
        return (uint8_t)found.number[0];
    }
    return known;
}

static void tell_message(struct reader *reader, const char *device, struct told_message message)
{
    const struct told_message last = reader->last_message;
    reader->last_message = message;
    if (message.telling > last.telling && message.is_sent == last.is_sent &&
        message.word == last.word) {
        reader->last_message.endpoint = last.endpoint;
        return;
    }

    const enum owner owner = hypervisor_owner_of(device);
    struct event event = {.message = {(uint8_t)message.endpoint, message.word}};
    if (owner == OWNER_SECONDARY) {
        event.kind = message.is_sent ? EVENT_MESSAGE_TO_SECONDARY : EVENT_MESSAGE_FROM_SECONDARY;
    } else {
        event.kind = message.is_sent ? EVENT_MESSAGE_TO_FIRMWARE : EVENT_MESSAGE_TO_HOST;
    }
    const char *node = strchr(device, '@') ? strchr(device, '@') + 1 : device;
    const bool has_name =
        message.telling == TOLD_BY_ENDPOINT && strcmp(reader->line.tag, device) != 0;
    g_autofree char *source = g_strjoin(" ", node, has_name ? reader->line.tag : NULL, NULL);
    log_emit(reader->pass, event, owner == OWNER_FOREIGN ? source : NULL);
}

/* Each direction has a register for the word, and then one for the endpoint. */
void hypervisor_follow_mailbox(struct reader *reader, const char *device, uint64_t offset,
                               bool is_write, uint64_t value)
{
    if (offset == (uint64_t)ASC_MAILBOX + (is_write ? SEND_WORD : RECV_WORD)) {
        reader->payloads[is_write] = value;
    } else if (offset == (uint64_t)ASC_MAILBOX + (is_write ? SEND_ENDPOINT : RECV_ENDPOINT) &&
               reader->payloads[is_write]) {
        tell_message(
            reader, device,
            (struct told_message){TOLD_BY_REGISTERS, is_write, value, reader->payloads[is_write]});
        reader->payloads[is_write] = 0;
    }
}

bool hypervisor_read_message(struct reader *reader)
{
    const char *body = reader->line.body;
    const bool has_direction = *body == '>' || *body == '<';
    struct told_message message = {TOLD_BY_ENDPOINT, *body != '<', ENDPOINT_DOORBELL, 0};
    struct captures found;
    const uint64_t *number = found.number;

    if (pattern_matches(body, "SEND: %w:%w", &found) ||
        pattern_matches(body, "RECV: %w:%w", &found)) {
        message = (struct told_message){TOLD_BY_MAILBOX, g_ascii_toupper(*body) == 'S', number[1],
                                        number[0]};
    } else if (has_direction && pattern_matches(body + 1, "ep:%x %w", &found)) {
        message.endpoint = number[0];
        message.word = number[1];
    } else if (has_direction && pattern_matches(body + 1, "0x%x(%*) %w", &found)) {
        message.endpoint = endpoint_of_line(reader);
        message.word = number[1];
    } else if (pattern_matches(body, "Kick 0x%x (", &found) ||
               pattern_matches(body, "FWRing Kick 0x%x (", &found)) {
        message.word = number[0];
    } else if (pattern_matches(body, "Pong 0x%x (", &found)) {
        message = (struct told_message){TOLD_BY_ENDPOINT, false, ENDPOINT_FIRMWARE, number[0]};
    } else if (log_endpoint_named(reader->line.tag) == ENDPOINT_FIRMWARE &&
               pattern_matches(body, "Init %x", &found)) {
        message.endpoint = ENDPOINT_FIRMWARE;
        message.word = bits_put(GPU_MESSAGE_TYPE, GPU_MESSAGE_INIT) | (number[0] & DOORBELL_TARGET);
    } else if (pattern_matches(body, "%d ep %x type %x %*0x%w", &found)) {
        /* A row of mailbox_window.txt. */
        message = (struct told_message){TOLD_BY_REGISTERS, true, number[1], number[3]};
    } else {
        return false;
    }
    tell_message(reader, reader->line.tracer, message);
    if (message.telling == TOLD_BY_ENDPOINT &&
        reader->last_message.endpoint != LOG_UNKNOWN_ENDPOINT) {
        learn_endpoint(reader, reader->line.tag, reader->last_message.endpoint);
    }
    return true;
}

bool hypervisor_read_endpoint_note(struct reader *reader)
{
    const char *rest = reader->line.body;
    struct captures found;
    if (!pattern_take(&rest, "Starting endpoint #%n", &found) &&
        !pattern_take(&rest, "Adding endpoint #%n", &found)) {
        return false;
    }
    if (pattern_matches(rest, " (%s)", &found)) {
        learn_endpoint(reader, found.text, found.number[0]);
    }
    return true;
}

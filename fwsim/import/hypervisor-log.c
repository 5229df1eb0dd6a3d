/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The log of m1n1's hypervisor and its tracers: goes through its lines. */
#include "import/hypervisor.h"

#define COUNTER_HZ 1000000000

enum {
    RING_TEXT_LIMIT = 65536,
};

static bool read_page_table(struct reader *reader)
{
    const char *rest = reader->line.body;
    struct captures found;
    const uint64_t *n = found.number;
    struct event event;

    if (!pattern_take(&rest, "UAT ", &found)) {
        return false;
    }
    pattern_take(&rest, "<%*> ", &found);
    if (pattern_matches(rest, "map %d:%x -> %x (%x", &found)) {
        event = (struct event){EVENT_LOGGED_MAPPING, .mapping = {n[0], n[1], n[2], n[3]}};
    } else if (pattern_matches(rest, "unmap %d:%x (%x", &found)) {
        event = (struct event){EVENT_LOGGED_MAPPING, .mapping = {n[0], n[1], 0, n[2]}};
    } else if (pattern_take(&rest, "write ", &found)) {
        pattern_take(&rest, "<%*> ", &found);
        if (pattern_matches(rest, "L%d at %d:%x (#%x) -> %n", &found)) {
            event =
                (struct event){EVENT_LOGGED_TABLE_WRITE, .table = {n[1], n[0], n[2], n[3], n[4]}};
        } else if (pattern_matches(rest, "L%d at None:%x (#%x) -> %n", &found)) {
            /* In the context table, whose slots have two entries each. */
            event = (struct event){EVENT_LOGGED_TABLE_WRITE,
                                   .table = {n[2] / 2, n[0], n[1], n[2], n[3]}};
        } else {
            return false;
        }
    } else {
        return false;
    }
    log_emit(reader->pass, event, NULL);
    return true;
}

static bool read_ring_message(struct reader *reader)
{
    const char *name = reader->line.tag;
    struct captures channel;
    struct captures found;
    if (!pattern_matches(reader->line.body, "Message @%d.%d:", &found) ||
        !pattern_take(&name, "%n:", &channel)) {
        return false;
    }
    reader->ring_message = (struct event){
        EVENT_LOGGED_RING_MESSAGE, .ring = {channel.number[0], found.number[0], found.number[1]}};
    g_string_assign(reader->ring_text, *name ? name : "channel");
    return true;
}

static void end_ring_message(struct reader *reader)
{
    if (reader->ring_text->len > 0) {
        log_emit(reader->pass, reader->ring_message, reader->ring_text->str);
        g_string_truncate(reader->ring_text, 0);
    }
}

static bool is_wanted(const struct reader *reader, const char *text)
{
    const char *wanted = reader->pass->options->tracer;
    return !wanted || strcasestr(reader->line.tracer[0] ? reader->line.tracer : text, wanted);
}

static bool read_line(struct reader *reader, const char *text, struct twin *twin)
{
    struct hypervisor_line *line = &reader->line;
    const struct twin before = *twin;
    *twin = (struct twin){0};
    hypervisor_line_split(text, line);

    if (!line->has_prefix && reader->ring_text->len > 0) {
        const bool fits = reader->ring_text->len + strlen(text) < RING_TEXT_LIMIT;
        if (fits) {
            g_string_append_printf(reader->ring_text, "\n%s", text);
        }
        return fits;
    }
    end_ring_message(reader);
    const bool may_be_twin = before.address && !line->has_prefix;
    if (!may_be_twin && !is_wanted(reader, text)) {
        return false;
    }
    log_set_time(reader->pass, line->tick, COUNTER_HZ);
    if (hypervisor_owner_of(line->tracer) == OWNER_SECONDARY) {
        reader->pass->summary.chip = &a18pro_chip;
    }
    return hypervisor_read_access(reader, twin) || hypervisor_read_twin(reader, before) ||
           hypervisor_read_message(reader) || hypervisor_read_endpoint_note(reader) ||
           read_page_table(reader) || hypervisor_read_system_instruction(reader) ||
           read_ring_message(reader);
}

void hypervisor_log_read(struct log_pass *pass)
{
    g_autoptr(GHashTable) endpoints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) ring_text = g_string_new(NULL);
    struct reader reader = {
        .pass = pass,
        .endpoints = endpoints,
        .last_message.telling = TOLD_BY_ENDPOINT,
        .ring_text = ring_text,
    };
    struct twin twin = {0};

    for (const char *text; (text = log_next_line(pass));) {
        if (!read_line(&reader, text, &twin)) {
            log_skip_line(pass);
        }
    }
    end_ring_message(&reader);
}

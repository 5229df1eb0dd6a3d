/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The mailbox histories in a macOS panic report. Each is a ring, so its rows are sorted by time. */
#include "abi/rtkit.h"
#include "import/log-pass.h"
#include "util/address-set.h"

#define COUNTER_HZ 24000000

/* The history does not say which coprocessor it is of. */
#define SOURCE "panic report"

struct row {
    uint64_t tick; /* first, for sorting */
    uint64_t kind;
    uint64_t endpoint;
    uint64_t word;
};

static const char *skip_quoting(const char *line)
{
    return line + strspn(line, " >#|`\"");
}

static bool read_direction(const char *text, bool *is_sent)
{
    *is_sent = g_ascii_strcasecmp(text, "TX") == 0;
    return *is_sent || g_ascii_strcasecmp(text, "RX") == 0;
}

static bool read_host_row(const char *line, struct row *row)
{
    struct captures found;
    bool is_sent;
    if (!pattern_take(&line, "%w | [%s] | ", &found) || !read_direction(found.text, &is_sent)) {
        return false;
    }
    *row = (struct row){.tick = found.number[0], .kind = EVENT_LOGGED_INTERRUPT};
    if (pattern_matches(line, "%w %w", &found)) {
        row->kind = is_sent ? EVENT_MESSAGE_TO_FIRMWARE : EVENT_MESSAGE_TO_HOST;
        row->word = found.number[0];
        row->endpoint = (uint8_t)found.number[1];
        return true;
    }
    return pattern_matches(line, "Interrupt", &found);
}

/* A crashed firmware lists the same messages from its own side, with names for the endpoints. */
static bool read_firmware_row(const char *line, struct row *row)
{
    struct captures found;
    bool is_sent;
    if (!pattern_take(&line, "[%s] ", &found) || !read_direction(found.text, &is_sent)) {
        return false;
    }
    g_autofree char *name = g_strndup(line, strcspn(line, " "));
    row->kind = is_sent ? EVENT_MESSAGE_TO_HOST : EVENT_MESSAGE_TO_FIRMWARE;
    row->endpoint = pattern_matches(name, "user%d", &found)
                        ? (uint8_t)(ENDPOINT_FIRMWARE - 1 + found.number[0])
                        : log_endpoint_named(name);
    if (!pattern_matches(line + strlen(name), " %w %w", &found)) {
        return false;
    }
    row->tick = found.number[0];
    row->word = found.number[1];
    return true;
}

static bool read_status(struct log_pass *pass, const char *line)
{
    struct captures found;
    if (!pattern_matches(line, "%s: 0x%x", &found) || found.number[0] > UINT32_MAX ||
        !(pattern_matches(found.text, "IDLE_STATUS", &found) ||
          pattern_matches(found.text, "INBOX%*_CTRL", &found) ||
          pattern_matches(found.text, "OUTBOX%*_CTRL", &found))) {
        return false;
    }
    g_autofree char *name = g_ascii_strup(found.text, -1);
    log_emit(
        pass,
        (struct event){EVENT_LOGGED_ACCESS, .named = {false, sizeof(uint32_t), found.number[0]}},
        name);
    return true;
}

static bool has_host_rows(struct log_pass pass)
{
    struct row row;
    const char *line;
    while ((line = log_next_line(&pass)) && !read_host_row(skip_quoting(line), &row)) {
    }
    return line;
}

void panic_log_read(struct log_pass *pass)
{
    pass->may_be_json = true;
    bool (*read_row)(const char *, struct row *) =
        has_host_rows(*pass) ? read_host_row : read_firmware_row;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));

    for (const char *line; (line = log_next_line(pass));) {
        struct row row;
        if (read_row(skip_quoting(line), &row)) {
            g_array_append_val(rows, row);
        } else if (!read_status(pass, skip_quoting(line))) {
            log_skip_line(pass);
        }
    }

    g_array_sort(rows, compare_u64);
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = &g_array_index(rows, struct row, i);
        log_set_time(pass, row->tick, COUNTER_HZ);
        log_emit(pass, (struct event){row->kind, .message = {row->endpoint, row->word}},
                 row->kind == EVENT_LOGGED_INTERRUPT ? NULL : SOURCE);
    }
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "import/log-pass.h"

#include "abi/rtkit.h"
#include "util/text.h"
#include "util/ticks.h"

#define ESCAPE "\033"

static bool take(struct log_pass *pass, const char *text)
{
    const size_t length = strlen(text);
    const bool found =
        (size_t)(pass->end - pass->next) >= length && memcmp(pass->next, text, length) == 0;
    pass->next += found ? length : 0;
    return found;
}

static void skip_bytes_between(struct log_pass *pass, char lowest, char highest, size_t most)
{
    for (; most > 0 && pass->next < pass->end && *pass->next >= lowest && *pass->next <= highest;
         most--) {
        pass->next++;
    }
}

/* ECMA-48: a control sequence, a command string, or a plain escape sequence. */
static void skip_escape_sequence(struct log_pass *pass)
{
    if (take(pass, "]")) {
        skip_bytes_between(pass, ' ', '~', SIZE_MAX);
    } else {
        skip_bytes_between(pass, ' ', take(pass, "[") ? '?' : '/', SIZE_MAX);
        skip_bytes_between(pass, '0', '~', 1);
    }
}

static bool take_line_end(struct log_pass *pass)
{
    return take(pass, "\r\r\n") || take(pass, "\r\n") || take(pass, "\n") || take(pass, "\r") ||
           (pass->may_be_json && take(pass, "\\n"));
}

static void read_line(struct log_pass *pass)
{
    size_t length = 0;
    while (pass->next < pass->end) {
        char c = *pass->next;
        if (g_ascii_isprint(c) && c != '\\') {
            pass->next++;
        } else if (take_line_end(pass)) {
            break;
        } else if (take(pass, "\t") || take(pass, NO_BREAK_SPACE) ||
                   (pass->may_be_json && take(pass, "\\t"))) {
            c = ' ';
        } else if (take(pass, ESCAPE)) {
            skip_escape_sequence(pass);
            continue;
        } else if (take(pass, BYTE_ORDER_MARK) || g_ascii_iscntrl(*pass->next++)) {
            continue;
        }
        if (length + 1 < sizeof(pass->line)) {
            pass->line[length++] = g_ascii_isprint(c) ? c : '?';
        }
    }
    pass->line[length] = '\0';
    g_strchomp(pass->line);
}

const char *log_next_line(struct log_pass *pass)
{
    while (pass->next < pass->end) {
        pass->line_number++;
        read_line(pass);
        if (pass->line[0]) {
            pass->summary.lines++;
            return pass->line;
        }
    }
    return NULL;
}

void log_skip_line(struct log_pass *pass)
{
    if (pass->summary.skipped++ == 0) {
        pass->summary.first_skipped = pass->line_number;
    }
}

void log_set_time(struct log_pass *pass, uint64_t tick, uint64_t default_hz)
{
    const uint64_t hz = pass->options->counter_hz ? pass->options->counter_hz : default_hz;
    pass->first_tick = pass->first_tick ? pass->first_tick : tick;
    if (tick > pass->first_tick) {
        const uint64_t time_ns = ticks_to_ns(tick - pass->first_tick, hz);
        pass->now_ns = MAX(pass->now_ns, time_ns);
    }
}

void log_emit(struct log_pass *pass, struct event event, const char *text)
{
    struct log_summary *summary = &pass->summary;
    switch (event.kind) {
    case EVENT_MESSAGE_TO_FIRMWARE:
    case EVENT_MESSAGE_TO_HOST:
    case EVENT_MESSAGE_TO_SECONDARY:
    case EVENT_MESSAGE_FROM_SECONDARY:
        summary->sees |= TRACE_SEES_MESSAGES;
        summary->messages++;
        summary->foreign_messages += text != NULL;
        break;
    case EVENT_REGISTER_READ:
    case EVENT_REGISTER_WRITE:
        summary->sees |= TRACE_SEES_REGISTERS;
        break;
    case EVENT_TLB_INVALIDATION:
        summary->sees |= TRACE_SEES_TLB;
        break;
    default:
        break;
    }
    summary->events++;
    if (pass->writer) {
        event.time_ns = pass->now_ns;
        event.data = (const uint8_t *)text;
        event.size = text ? strlen(text) : 0;
        trace_write(pass->writer, &event);
    }
}

uint64_t log_endpoint_named(const char *name)
{
    static const struct {
        const char *name;
        uint8_t number;
    } endpoints[] = {
        {"management", ENDPOINT_MANAGEMENT},
        {"mgmt", ENDPOINT_MANAGEMENT},
        {"crashlog", ENDPOINT_CRASH_LOG},
        {"syslog", 2},
        {"kdebug", 3},
        {"ioreporting", 4},
        {"oslog", 8},
        {"pongep", ENDPOINT_FIRMWARE},
        {"kickep", ENDPOINT_DOORBELL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(endpoints); i++) {
        if (g_ascii_strcasecmp(name, endpoints[i].name) == 0) {
            return endpoints[i].number;
        }
    }
    return LOG_UNKNOWN_ENDPOINT;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/event-text.h"

#include <inttypes.h>

#include "inspect/message.h"
#include "inspect/registers.h"
#include "inspect/text.h"

enum {
    BYTES_SHOWN = 16
};

#define NAME_AMONG(names, index) \
    ((index) < G_N_ELEMENTS(names) && (names)[index] ? (names)[index] : "unknown")

static void append_bytes(GString *text, const uint8_t *bytes, size_t size)
{
    if (size <= sizeof(uint64_t)) {
        g_string_append_printf(text, " = 0x%0*" PRIx64, (int)size * 2, load_le(bytes, size));
        return;
    }
    g_string_append_printf(text, ", %zu bytes: ", size);
    append_hex(text, bytes, MIN(size, BYTES_SHOWN), "");
    g_string_append(text, size > BYTES_SHOWN ? "..." : "");
}

/* Appends the text that starts the data, and steps over it. */
static void append_taken(GString *text, const uint8_t **data, size_t *size)
{
    const char *taken = trace_take_text(data, size);
    append_printable(text, (const uint8_t *)taken, taken ? strlen(taken) : 0);
}

static void append_report(GString *text, const struct event *event)
{
    const uint8_t *data = event->data;
    size_t size = event->size;

    g_string_append_printf(
        text, "%s: ", severity_name((enum fwsim_severity)MIN(event->report.severity, INT_MAX)));
    append_taken(text, &data, &size);
    append_printable(g_string_append(text, ": "), data, size);
}

static void append_unexplained(GString *text, const struct event *event)
{
    const uint8_t *data = event->data;
    size_t size = event->size;

    append_taken(text, &data, &size);
    g_string_append_printf(text, "+0x%" PRIx64, event->unexplained.offset);
    if (size > 0 && *data) {
        append_taken(g_string_append(text, " = the address of "), &data, &size);
        g_string_append_printf(text, "+0x%" PRIx64, event->unexplained.target_offset);
    } else if (size > 0) {
        append_bytes(text, data + 1, size - 1);
    }
}

static void append_image(GString *text, const struct event *event)
{
    struct image image;
    if (event->size >= IMAGE_DESCRIPTOR_SIZE) {
        image_decode(DESCRIPTOR_PBE, event->data, &image);
        g_string_append_printf(text, "0x%" PRIx64 ", %" PRIu32 "x%" PRIu32, image.address,
                               image.width, image.height);
    }
}

static void append_job_event(GString *text, struct tour *tour)
{
    static const char *const heap_steps[] = {
        [HEAP_GROWN] = "grown",
        [HEAP_REFUSED] = "growth refused",
        [HEAP_PARTIAL_RENDER] = "partial render",
        [HEAP_LIMIT] = "memory limit",
    };
    const struct event *event = &tour->event;

    g_string_append_printf(text, "job %" PRIu64 ": ", event_job(event));
    if (event->kind == EVENT_JOB_BEGIN) {
        append_job_kind(text, &tour->job->parameters);
        g_string_append_printf(text, ", context %" PRIu64 ", Work 0x%" PRIx64 ", stream 0x%" PRIx64,
                               event->begin.context, event->begin.work,
                               event->begin.command.stream);
    } else if (event->kind == EVENT_JOB_INPUT) {
        g_string_append_printf(text, "0x%" PRIx64 ", %" PRIu64 " bytes%s", event->input.address,
                               event->input.size, event->input.physical ? "" : ", not mapped");
    } else if (event->kind == EVENT_JOB_OUTPUT) {
        g_string_append_printf(text, "0x%" PRIx64, event->output.address);
        append_bytes(text, tour_bytes(tour), tour->bytes.size);
    } else if (event->kind == EVENT_JOB_DROPPED) {
        g_string_append_printf(text, "the page at 0x%" PRIx64, event->dropped.address);
    } else if (event->kind == EVENT_JOB_END) {
        g_string_append_printf(text, "%s after ",
                               job_result_name(event->end.source, event->end.outcome));
        append_duration(text, event->end.duration_ns);
        g_string_append(text, event->end.coarse ? ", coarse" : "");
    } else if (event->kind == EVENT_JOB_IMAGE) {
        append_image(text, event);
    } else {
        g_string_append_printf(text, "%s, %" PRIu64 " blocks",
                               NAME_AMONG(heap_steps, event->heap.step), event->heap.blocks);
    }
}

static void append_message(GString *text, const struct chip *chip,
                           const struct message_view *message)
{
    g_string_append_printf(text, "endpoint 0x%02" PRIx64 " 0x%016" PRIx64 "  ", message->endpoint,
                           message->word);
    const size_t length = text->len;
    message_append_meaning(text, chip, message);
    g_string_truncate(text, text->len == length ? length - 2 : text->len);
}

/* For a kind that needs no more than the names of its words. Its data is text. */
static void append_words(GString *text, const struct event *event)
{
    const char *const *names = event_style(event->kind)->words;

    for (size_t i = 0; i < EVENT_WORDS && names[i]; i++) {
        g_string_append_printf(text, *names[i] == '*' ? "%s%s 0x%" PRIx64 : "%s%s %" PRIu64,
                               i ? ", " : "", names[i] + (*names[i] == '*'), event->words[i]);
    }
    g_autofree char *data = event->size ? g_strndup((const char *)event->data, event->size) : NULL;
    g_auto(GStrv) lines = g_strsplit(data ? data : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_strstrip(*line);
        append_printable(g_string_append(text, line == lines ? ": " : "; "), (const uint8_t *)*line,
                         strlen(*line));
    }
}

static void append_unknown(GString *text, const struct event *event)
{
    size_t count = EVENT_WORDS;
    while (count > 0 && event->words[count - 1] == 0) {
        count--;
    }
    g_string_append_printf(text, "kind %" PRIu64, event->kind);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(text, " 0x%" PRIx64, event->words[i]);
    }
    if (event->size > 0) {
        append_bytes(text, event->data, event->size);
    }
}

void event_append_text(GString *text, struct tour *tour)
{
    static const char *const boot_steps[] = {
        [ANCHOR_STARTED] = "the firmware has started",
        [ANCHOR_READY] = "the firmware is ready",
        [ANCHOR_OPENED] = "the control ring is open",
    };
    const struct event *event = &tour->event;
    struct message_view message;

    switch (event->kind) {
    case EVENT_REGISTER_READ:
    case EVENT_REGISTER_WRITE:
        append_register_name(text, tour->chip, event->access.address);
        g_string_append_printf(text, " = 0x%0*" PRIx64, (int)MIN(event->access.size, 8) * 2,
                               event->access.value);
        break;
    case EVENT_LOGGED_ACCESS:
        append_printable(g_string_append(text, event->named.is_write ? "write " : "read "),
                         event->data, event->size);
        g_string_append_printf(text, " = 0x%" PRIx64, event->named.value);
        break;
    case EVENT_TLB_INVALIDATION:
        g_string_append_printf(text, "%s 0x%" PRIx64,
                               tlbi_name(event->tlbi.kind) ? tlbi_name(event->tlbi.kind)
                                                           : "unknown",
                               event->tlbi.operand);
        break;
    case EVENT_CACHE_CLEAN:
        g_string_append_printf(text, "0x%" PRIx64 ", %" PRIu64 " bytes", event->clean.address,
                               event->clean.size);
        break;
    case EVENT_RESET:
        break;
    case EVENT_BOOT_STEP:
        g_string_append(text, NAME_AMONG(boot_steps, event->boot.anchor));
        break;
    case EVENT_REPORT:
        append_report(text, event);
        break;
    case EVENT_FAULT_ARMED:
    case EVENT_FAULT_FIRED:
        append_printable(text, event->data, event->size);
        break;
    case EVENT_PAGE_CONTENT:
        g_string_append_printf(text, "content %" PRIu64, event->content.id);
        break;
    case EVENT_HOST_PAGE:
        g_string_append_printf(text, "0x%" PRIx64 " = content %" PRIu64, event->memory.address,
                               event->memory.content);
        break;
    case EVENT_HOST_WRITE:
    case EVENT_FIRMWARE_WRITE:
        g_string_append_printf(text, "0x%" PRIx64, event->memory.address);
        append_bytes(text, event->data, event->size);
        break;
    case EVENT_UNEXPLAINED_WRITE:
        append_unexplained(text, event);
        break;
    default:
        if (message_of_event(event, &message)) {
            append_message(text, tour->chip, &message);
            append_printable(g_string_append(text, message.is_foreign ? ", of " : ""), event->data,
                             event->size);
        } else if (event->kind >= EVENT_JOB_BEGIN && event->kind <= EVENT_HEAP) {
            append_job_event(text, tour);
        } else if (event_style(event->kind)->group != GROUP_OTHER) {
            append_words(text, event);
        } else {
            append_unknown(text, event);
        }
    }
}

void publication_append_text(GString *text, const struct tour *tour,
                             const struct publication *publication)
{
    const struct abi_struct *structs = tour->chip->structs;
    const struct abi_object subject = publication->subject;

    g_string_append_printf(text, "%s@0x%" PRIx64, structs[subject.type].name, subject.address);
    if (subject.type == ABI_CONTROL_RECORD || subject.type == ABI_ITEM) {
        g_string_append_printf(text, ", type 0x%" PRIx64, peek_field(tour->image, subject, F_TYPE));
    }
    if (publication->slot.type != ABI_NONE) {
        g_string_append_printf(text, ", channel %u", publication->channel);
    }
    for (unsigned i = 0; i < publication->item_count; i++) {
        if (publication->items[i].address != subject.address) {
            g_string_append_printf(text, ", with %s", structs[publication->items[i].type].name);
        }
    }
}

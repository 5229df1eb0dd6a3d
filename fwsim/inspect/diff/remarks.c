/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/remarks.h"

#include <inttypes.h>

#include "inspect/event-style.h"
#include "inspect/message.h"
#include "inspect/pieces.h"
#include "inspect/registers.h"
#include "inspect/text.h"
#include "util/error.h"

/* What a wording or a thread takes besides its text. */
enum {
    WORDING_COST = 96,
    THREAD_COST = 512,
};

struct remarks {
    const struct comparison *comparison;
    bool keeps_every_event; /* polls and doorbells too, and all in order */
    GPtrArray *threads;
    GHashTable *threads_by_name;
    GHashTable *wordings;
    GStringChunk *texts;
    uint64_t text_bytes;
    uint64_t counts[SIDES];

    /* Of the event at hand. */
    unsigned side;
    struct diff_place place;
    GString *field;
    GString *value;
};

static void free_thread(gpointer data)
{
    struct thread *thread = data;
    for (unsigned side = 0; side < SIDES; side++) {
        g_ptr_array_unref(thread->wordings[side]);
        g_array_unref(thread->places[side]);
    }
    g_free(thread);
}

struct remarks *remarks_new(const struct comparison *comparison)
{
    struct remarks *remarks = g_new0(struct remarks, 1);
    const uint64_t sights = side_header(comparison, 0)->sees | side_header(comparison, 1)->sees;

    remarks->comparison = comparison;
    /* In a log, no structure stands for the doorbells and cursors. */
    remarks->keeps_every_event = comparison->options.strict || !(sights & TRACE_SEES_HOST_WRITES);
    remarks->threads = g_ptr_array_new_with_free_func(free_thread);
    remarks->threads_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    remarks->wordings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    remarks->texts = g_string_chunk_new(FWSIM_PAGE_SIZE);
    remarks->field = g_string_new(NULL);
    remarks->value = g_string_new(NULL);
    return remarks;
}

void remarks_free(struct remarks *remarks)
{
    g_ptr_array_unref(remarks->threads);
    g_hash_table_unref(remarks->threads_by_name);
    g_hash_table_unref(remarks->wordings);
    g_string_chunk_free(remarks->texts);
    g_string_free(remarks->field, TRUE);
    g_string_free(remarks->value, TRUE);
    g_free(remarks);
}

const GPtrArray *remarks_threads(const struct remarks *remarks)
{
    return remarks->threads;
}

static struct thread *find_thread(struct remarks *remarks, enum aspect aspect,
                                  const char *structure, const char *topic)
{
    g_autofree char *name = g_strjoin("\n", aspect_name(aspect), structure, topic, NULL);
    struct thread *thread = g_hash_table_lookup(remarks->threads_by_name, name);

    if (!thread) {
        thread = g_new(struct thread, 1);
        thread->aspect = aspect;
        for (unsigned side = 0; side < SIDES; side++) {
            thread->wordings[side] = g_ptr_array_new();
            thread->places[side] = g_array_new(FALSE, FALSE, sizeof(struct diff_place));
        }
        remarks->text_bytes += strlen(name) + THREAD_COST;
        g_ptr_array_add(remarks->threads, thread);
        g_hash_table_insert(remarks->threads_by_name, g_steal_pointer(&name), thread);
    }
    return thread;
}

static struct wording *find_wording(struct remarks *remarks, const char *structure)
{
    g_autofree char *key =
        g_strjoin("\n", structure, remarks->field->str, remarks->value->str, NULL);
    struct wording *wording = g_hash_table_lookup(remarks->wordings, key);

    if (!wording) {
        wording = g_new(struct wording, 1);
        wording->structure = g_string_chunk_insert_const(remarks->texts, structure);
        wording->field = g_string_chunk_insert_const(remarks->texts, remarks->field->str);
        wording->value = g_string_chunk_insert_const(remarks->texts, remarks->value->str);
        remarks->text_bytes += 2 * strlen(key) + WORDING_COST;
        g_hash_table_insert(remarks->wordings, g_steal_pointer(&key), wording);
    }
    return wording;
}

/* With `replaces_repeat`, only the last of a run of remarks on one field is kept. */
static void add(struct remarks *remarks, struct thread *thread, const char *structure,
                bool replaces_repeat)
{
    GPtrArray *wordings = thread->wordings[remarks->side];
    struct wording *wording = find_wording(remarks, structure);
    const struct wording *last = wordings->len ? wordings->pdata[wordings->len - 1] : NULL;

    if (replaces_repeat && last && last->structure == wording->structure &&
        last->field == wording->field) {
        wordings->pdata[wordings->len - 1] = wording;
        return;
    }
    g_ptr_array_add(wordings, wording);
    g_array_append_val(thread->places[remarks->side], remarks->place);
    remarks->counts[remarks->side]++;
}

static void take_access(struct remarks *remarks, const struct tour *tour)
{
    const struct event *event = &tour->event;
    const bool is_named = event->kind == EVENT_LOGGED_ACCESS;
    const bool is_write = is_named ? event->named.is_write : event->kind == EVENT_REGISTER_WRITE;
    const enum register_role role =
        is_named ? REGISTER_SETTING : register_role(tour->chip, event->access.address);

    if (!remarks->keeps_every_event && role != REGISTER_SETTING && role != REGISTER_POWER) {
        return;
    }
    if (is_named) {
        append_printable(remarks->field, event->data, event->size);
    } else {
        append_register_name(remarks->field, tour->chip, event->access.address);
    }
    g_string_printf(remarks->value, "0x%0*" PRIx64,
                    (int)MIN(is_named ? event->named.size : event->access.size, 8) * 2,
                    is_named ? event->named.value : event->access.value);
    add(remarks, find_thread(remarks, ASPECT_REGISTERS, "", ""), is_write ? "write" : "read",
        !is_write && !remarks->keeps_every_event);
}

static void take_message(struct remarks *remarks, const struct tour *tour,
                         const struct message_view *message)
{
    const char *direction = event_style(tour->event.kind)->name;
    const bool is_strict = remarks->comparison->options.strict;
    const bool is_hint = !remarks->keeps_every_event && message_is_hint(tour->chip, message);
    g_autoptr(GString) meaning = g_string_new(NULL);

    g_string_printf(remarks->field, "endpoint 0x%02" PRIx64, message->endpoint);
    append_printable(g_string_append(remarks->field, message->is_foreign ? " of " : ""),
                     tour->event.data, tour->event.size);
    g_string_printf(remarks->value, "0x%016" PRIx64,
                    is_strict ? message->word : message_without_address(message));
    message_append_meaning(meaning, tour->chip, message);
    if (meaning->len > 0) {
        g_string_append_printf(remarks->value, " (%s)", meaning->str);
    }
    const char *topic = is_hint ? remarks->value->str : is_strict ? "" : remarks->field->str;
    add(remarks, find_thread(remarks, ASPECT_MESSAGES, direction, topic), direction, is_hint);
}

/* The channel's name comes first, and then lines such as "field = value". */
static void take_ring_message(struct remarks *remarks, const struct event *event)
{
    g_autofree char *text = g_strndup((const char *)event->data, event->size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) channel = g_string_new(NULL);

    for (char **line = lines; *line; line++) {
        const size_t name_size = strcspn(g_strstrip(*line), "=");
        const char *value = *line + name_size + strspn(*line + name_size, "= ");
        if (line == lines) {
            append_printable(channel, (const uint8_t *)*line, strlen(*line));
            g_string_assign(remarks->field, "message");
        } else {
            append_printable(g_string_truncate(remarks->field, 0), (const uint8_t *)*line,
                             name_size);
            g_strchomp(remarks->field->str);
            append_printable(g_string_truncate(remarks->value, 0), (const uint8_t *)value,
                             strlen(value));
        }
        add(remarks, find_thread(remarks, ASPECT_MESSAGES, channel->str, ""), channel->str, false);
    }
}

static void take_mapping(struct remarks *remarks, const struct event *event)
{
    const uint64_t kept = remarks->comparison->options.strict ? UINT64_MAX : ~MMU_ENTRY_ADDRESS;
    const bool is_mapping = event->kind == EVENT_LOGGED_MAPPING;

    g_string_printf(remarks->field, "0x%" PRIx64 " in context %" PRIu64,
                    is_mapping ? event->mapping.address : event->table.address, event->words[0]);
    if (!is_mapping) {
        g_string_append_printf(remarks->field, ", level %" PRIu64 " entry %" PRIu64,
                               event->table.level, event->table.index);
    }
    g_string_printf(remarks->value, "0x%" PRIx64,
                    (is_mapping ? event->mapping.entry : event->table.entry) & kept);
    add(remarks, find_thread(remarks, ASPECT_MAPPINGS, "", ""), event_style(event->kind)->name,
        false);
}

static void take_unexplained(struct remarks *remarks, const struct tour *tour)
{
    const struct abi_struct *structs = tour->chip->structs;
    const struct event *event = &tour->event;
    struct unexplained_parts parts;
    const enum abi_type type =
        event_unexplained_parts(event, &parts) ? abi_type_named(structs, parts.object) : ABI_NONE;
    const struct abi_field *field = abi_field_at(structs, type, event->unexplained.offset);

    if (type == ABI_NONE ||
        (field && (field->varies || (field->chosen && !remarks->comparison->options.strict)))) {
        return;
    }
    append_place_in_type(remarks->field, tour->chip, type, event->unexplained.offset);
    if (*parts.target) {
        append_printable(remarks->value, (const uint8_t *)parts.target, strlen(parts.target));
        g_string_append_printf(remarks->value, "+0x%" PRIx64, event->unexplained.target_offset);
    } else {
        append_hex(remarks->value, parts.bytes, parts.size, "");
    }
    add(remarks, find_thread(remarks, ASPECT_UNEXPLAINED, "", remarks->field->str),
        "firmware-write", false);
}

/* A report's text holds addresses, so only its rule counts. A warning would repeat its cause. */
static void take_report(struct remarks *remarks, const struct event *event)
{
    const char *structure = event_style(event->kind)->name;

    if (event->kind == EVENT_REPORT && event->report.severity == FWSIM_WARNING) {
        return;
    }
    append_printable(remarks->field, event->data, strnlen((const char *)event->data, event->size));
    add(remarks, find_thread(remarks, ASPECT_REPORTS, structure, remarks->field->str), structure,
        false);
}

static void take_event(struct remarks *remarks, const struct tour *tour)
{
    const struct comparison *comparison = remarks->comparison;
    const struct event *event = &tour->event;
    struct message_view message;

    if (event_style(event->kind)->group == GROUP_REGISTER &&
        comparison_covers(comparison, ASPECT_REGISTERS)) {
        take_access(remarks, tour);
    } else if (message_of_event(event, &message) &&
               comparison_covers(comparison, ASPECT_MESSAGES)) {
        take_message(remarks, tour, &message);
    } else if (event->kind == EVENT_LOGGED_RING_MESSAGE && event->size > 0 &&
               comparison_covers(comparison, ASPECT_MESSAGES)) {
        take_ring_message(remarks, event);
    } else if (event_style(event->kind)->group == GROUP_MAPPING &&
               comparison_covers(comparison, ASPECT_MAPPINGS)) {
        take_mapping(remarks, event);
    } else if (event->kind == EVENT_UNEXPLAINED_WRITE &&
               comparison_covers(comparison, ASPECT_UNEXPLAINED)) {
        take_unexplained(remarks, tour);
    } else if ((event->kind == EVENT_REPORT || event->kind == EVENT_FAULT_FIRED) &&
               event->size > 0 && comparison_covers(comparison, ASPECT_REPORTS)) {
        take_report(remarks, event);
    }
}

bool remarks_take(struct remarks *remarks, unsigned side, struct tour *tour, GError **error)
{
    remarks->side = side;
    remarks->place = (struct diff_place){event_job(&tour->event), tour->number};
    g_string_truncate(remarks->field, 0);
    g_string_truncate(remarks->value, 0);
    take_event(remarks, tour);
    return (remarks->counts[side] <= REMARK_LIMIT &&
            remarks->text_bytes >> 20 < REMARK_TEXT_LIMIT_MIB) ||
           FAIL(error,
                "%s: its accesses, messages and reports pass the limit of %d, or of %d MiB of "
                "distinct ones; leave some out with --ignore",
                trace_path(tour->trace), REMARK_LIMIT, REMARK_TEXT_LIMIT_MIB);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/extract.h"

#include <inttypes.h>

#include "abi/asc.h"
#include "abi/rtkit.h"
#include "inspect/message.h"
#include "inspect/registers.h"
#include "play/image-delta.h"
#include "play/player.h"
#include "play/restage.h"
#include "util/error.h"

/* Between the boot and the job: time for the firmware to finish what it was given. */
#define PAUSE_NS MILLISECONDS(10)

/* Where the boot lies, in the numbers of events. It is that of the job's own power cycle. */
struct boot {
    uint64_t start;      /* the power cycle, or 0 */
    uint64_t last_act;   /* the host's last message before it published any Work */
    uint64_t first_work; /* where it did */
    uint64_t first_job;
    bool has_staged_work; /* published before the init data was sent */
};

struct extractor {
    struct trace_reader *trace;
    uint64_t job;
    struct trace_writer *writer;
    struct tour *tour;
    struct boot boot;
    GHashTable *bindings; /* struct heap_binding, by heap */
    struct trace_image *booted;
    uint64_t now_ns;
    uint64_t heap_steps[HEAP_LIMIT + 1];
};

struct trace_header extract_header(const struct trace_reader *trace)
{
    struct trace_header header = *trace_header(trace);
    header.sees &=
        TRACE_SEES_REGISTERS | TRACE_SEES_MESSAGES | TRACE_SEES_HOST_WRITES | TRACE_SEES_JOB_READS;
    return header;
}

static void free_binding(gpointer binding)
{
    g_bytes_unref(((struct heap_binding *)binding)->bytes);
    g_free(binding);
}

/* True if it holds a Work. */
static bool note_publication(struct extractor *extractor, const struct publication *publication)
{
    const struct trace_image *image = extractor->tour->image;

    for (unsigned i = 0; i < publication->item_count; i++) {
        const struct abi_object item = publication->items[i];
        if (item.type == ABI_HEAP_ITEM) {
            const struct heap_binding binding = {peek_field(image, item, F_HEAP), item,
                                                 restage_copy_object(image, item)};
            g_hash_table_add(extractor->bindings, g_memdup2(&binding, sizeof(binding)));
        }
    }
    return work_engine(publication->subject.type) != ENGINE_COUNT;
}

static void note_event(struct extractor *extractor)
{
    const struct tour *tour = extractor->tour;
    struct boot *boot = &extractor->boot;
    struct message_view message;
    const bool from_host = message_of_event(&tour->event, &message) && message.to_firmware;

    if (tour->event.kind == EVENT_RESET) {
        *boot = (struct boot){.start = tour->number};
    }
    for (guint i = 0; i < tour->published->len; i++) {
        if (note_publication(extractor, &g_array_index(tour->published, struct publication, i)) &&
            !boot->first_work) {
            boot->first_work = tour->number;
        }
    }
    if (from_host && !boot->first_work) {
        boot->last_act = tour->number;
    }
    boot->has_staged_work |= from_host && boot->first_work && message_is_init(&message);
    if (tour->event.kind == EVENT_JOB_BEGIN && !boot->first_job) {
        boot->first_job = tour->number;
    }
}

/* Stops where the job begins; or if its heap grows, where it has grown for the last time. */
static bool tour_to_job(struct extractor *extractor, void (*progress)(double part), GError **error)
{
    struct tour *tour = extractor->tour;
    uint64_t growths = 0;

    while (tour_next(tour)) {
        note_event(extractor);
        if (tour->job && tour->job->number == extractor->job) {
            growths += tour->event.kind == EVENT_HEAP && tour->event.heap.step == HEAP_GROWN;
            if (growths == extractor->heap_steps[HEAP_GROWN]) {
                return true;
            }
        }
        if (progress && tour->event.kind == EVENT_JOB_BEGIN) {
            progress((double)tour->bytes.chunk / (double)trace_file_size(extractor->trace));
        }
    }
    return tour_check(tour, error) &&
           FAIL(error, "%s: corrupt: its index has a job that its events lack",
                trace_path(extractor->trace));
}

static void write_event(struct extractor *extractor, struct event event)
{
    event.time_ns = extractor->now_ns;
    trace_write(extractor->writer, &event);
}

static bool copy_event(struct extractor *extractor, const struct event *event,
                       struct trace_extent bytes, GError **error)
{
    const uint8_t *data = trace_fetch(extractor->trace, bytes, error);
    if (data) {
        trace_write_bytes(extractor->writer, event, data, bytes.size);
        extractor->now_ns = event->time_ns;
    }
    return data != NULL;
}

static void move_cursor(struct extractor *extractor, struct cursor_move move)
{
    const uint8_t *bytes = (const uint8_t *)&move.value;

    if (chip_has_cursor_at(extractor->tour->chip, move.physical)) {
        write_event(extractor,
                    (struct event){EVENT_REGISTER_WRITE,
                                   .access = {move.physical, sizeof(move.value), move.value}});
    } else if (stays_in_page(move.physical, sizeof(move.value))) {
        write_event(extractor, (struct event){EVENT_HOST_WRITE, .memory.address = move.physical,
                                              .data = bytes, .size = sizeof(move.value)});
    }
    ram_write(trace_image_ram(extractor->booted), move.physical, bytes, sizeof(move.value));
}

static void withdraw_staged_work(struct extractor *extractor)
{
    const struct abi_object root = extractor->tour->roots[INSTANCE_PRIMARY];
    struct cursor_move move;

    for (unsigned i = 0; restage_empty_channel(extractor->booted, root, i, &move); i++) {
        move_cursor(extractor, move);
    }
}

static bool belongs_to_boot(const struct extractor *extractor, const struct event *event,
                            uint64_t number)
{
    const struct boot *boot = &extractor->boot;
    const bool host_may_act = boot->has_staged_work || number <= boot->last_act;
    struct message_view message;

    switch (event->kind) {
    case EVENT_HOST_PAGE:
    case EVENT_HOST_WRITE:
    case EVENT_REGISTER_WRITE:
        return host_may_act;
    case EVENT_REGISTER_READ:
        return host_may_act ||
               register_role(extractor->tour->chip, event->access.address) == REGISTER_MAILBOX;
    case EVENT_FIRMWARE_WRITE:
        return number < boot->first_work;
    case EVENT_BOOT_STEP:
    case EVENT_UNEXPLAINED_WRITE:
        return true;
    default:
        return message_of_event(event, &message);
    }
}

static bool write_boot(struct extractor *extractor, GError **error)
{
    const struct boot *boot = &extractor->boot;
    const uint64_t end = boot->has_staged_work ? boot->first_job : boot->first_work;
    g_autoptr(TraceCursor) cursor = trace_cursor_new(extractor->trace);
    struct event event;
    struct trace_extent bytes;
    struct message_view message;

    for (uint64_t number = 1; number < end && trace_next(cursor, &event, &bytes); number++) {
        const bool is_earlier = number <= boot->start;
        if (!is_earlier && !belongs_to_boot(extractor, &event, number)) {
            continue;
        }
        trace_image_apply(extractor->booted, &event, bytes);
        trace_image_trim(extractor->booted);
        if (number == boot->start) {
            write_image_delta(extractor->writer, event.time_ns, NULL, extractor->booted);
        }
        if (number >= boot->first_work && message_of_event(&event, &message) &&
            message.to_firmware) {
            withdraw_staged_work(extractor);
        }
        if (!is_earlier && !copy_event(extractor, &event, bytes, error)) {
            return false;
        }
    }
    return trace_cursor_check(cursor, error);
}

static void write_kick(struct extractor *extractor, const struct restaging *restaging)
{
    const uint64_t mailbox = extractor->tour->chip->map.mailbox.base;
    const uint64_t size = sizeof(uint64_t);

    extractor->now_ns += PAUSE_NS;
    write_image_delta(extractor->writer, extractor->now_ns, extractor->booted, restaging->image);
    for (unsigned i = 0; i < restaging->move_count; i++) {
        extractor->now_ns++;
        move_cursor(extractor, restaging->moves[i]);
    }
    extractor->now_ns++;
    write_event(extractor,
                (struct event){EVENT_REGISTER_WRITE,
                               .access = {mailbox + SEND_WORD, size, restaging->doorbell}});
    write_event(extractor,
                (struct event){EVENT_REGISTER_WRITE,
                               .access = {mailbox + SEND_ENDPOINT, size, ENDPOINT_DOORBELL}});
    write_event(extractor, (struct event){EVENT_MESSAGE_TO_FIRMWARE,
                                          .message = {ENDPOINT_DOORBELL, restaging->doorbell}});
}

/* False once the job has ended. */
static bool next_of_job(struct trace_cursor *cursor, uint64_t job, struct event *event,
                        struct trace_extent *bytes)
{
    while (event->kind != EVENT_JOB_END || event->end.job != job) {
        if (!trace_next(cursor, event, bytes) || event->kind == EVENT_RESET) {
            break;
        }
        if (event->kind != EVENT_REPORT && event_job(event) == job) {
            return true;
        }
    }
    return false;
}

static bool count_heap_steps(struct extractor *extractor, const struct trace_cursor *start,
                             GError **error)
{
    g_autoptr(TraceCursor) cursor = trace_cursor_copy(start);
    struct event event = {0};
    struct trace_extent bytes;

    while (next_of_job(cursor, extractor->job, &event, &bytes)) {
        if (event.kind == EVENT_HEAP && event.heap.step <= HEAP_LIMIT) {
            extractor->heap_steps[event.heap.step]++;
        }
    }
    return trace_cursor_check(cursor, error);
}

static void renumber_as_first(struct event *event)
{
    if (event->kind == EVENT_UNEXPLAINED_WRITE) {
        event->unexplained.job = 1;
    } else {
        event->words[0] = 1;
    }
}

static bool write_job(struct extractor *extractor, struct trace_cursor *cursor, GError **error)
{
    const uint64_t shift_ns = extractor->now_ns + 1 - extractor->tour->job->begin_ns;
    struct event event = {0};
    struct trace_extent bytes;

    while (next_of_job(cursor, extractor->job, &event, &bytes)) {
        struct event copy = event;
        copy.time_ns += shift_ns;
        renumber_as_first(&copy);
        /* The heap has its final size from the start. */
        const bool stays = (event.kind >= EVENT_JOB_BEGIN && event.kind < EVENT_HEAP) ||
                           event.kind == EVENT_UNEXPLAINED_WRITE ||
                           (event.kind == EVENT_HEAP && event.heap.step == HEAP_PARTIAL_RENDER);
        if (stays && !copy_event(extractor, &copy, bytes, error)) {
            return false;
        }
    }
    return trace_cursor_check(cursor, error);
}

static bool stage_and_kick(struct extractor *extractor, GError **error)
{
    const struct tour *tour = extractor->tour;
    const uint64_t heap = peek_field(tour->image, tour->job->works[ENGINE_TILER].subject, F_HEAP);
    struct restaging restaging = {
        .image = tour->image,
        .booted = extractor->booted,
        .roots = tour->roots,
        .job = tour->job,
        .binding = g_hash_table_lookup(extractor->bindings, &heap),
        .forbids_growth = extractor->heap_steps[HEAP_REFUSED] > 0,
    };
    const bool staged =
        (extractor->heap_steps[HEAP_LIMIT] == 0 ||
         FAIL(error, "it meets the memory limit, which takes a reply from its driver")) &&
        restage_job(&restaging, error);
    if (staged) {
        write_kick(extractor, &restaging);
    } else {
        g_prefix_error(error,
                       "%s: job %" PRIu64 " cannot stand alone: ", trace_path(extractor->trace),
                       extractor->job);
    }
    return staged;
}

bool extract_job(struct trace_reader *trace, uint64_t job, struct trace_writer *writer,
                 void (*progress)(double part), GError **error)
{
    g_autoptr(TraceCursor) cursor =
        trace_can_be_played(trace, error) ? trace_seek_job(trace, job, error) : NULL;
    if (!cursor) {
        return false;
    }
    g_autoptr(Tour) tour = tour_new(trace, true);
    g_autoptr(TraceImage) booted = trace_image_new(trace);
    g_autoptr(GHashTable) bindings = address_set_new(free_binding);
    struct extractor extractor = {trace, job, writer, tour, .bindings = bindings, .booted = booted};

    return count_heap_steps(&extractor, cursor, error) &&
           tour_to_job(&extractor, progress, error) && write_boot(&extractor, error) &&
           stage_and_kick(&extractor, error) && write_job(&extractor, cursor, error) &&
           tour_check(tour, error) && trace_image_check(booted, error);
}

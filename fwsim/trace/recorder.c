/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/recorder.h"

#include "trace/events.h"
#include "trace/memory-watch.h"
#include "trace/writer.h"

/* A longer clean is recorded whole, after all memory, and not page by page. */
#define LONGEST_SPLIT_CLEAN (UINT64_C(64) * FWSIM_PAGE_SIZE)

struct recorder {
    struct core *core;
    struct trace_writer *writer;
    struct memory_watch *watch;
    struct event clean; /* held back, to merge its page's next lines; size 0 if none */
    uint8_t cleaned[FWSIM_PAGE_SIZE]; /* its lines, as they were cleaned */
    bool sees_tables;
};

static void write_held_clean(struct recorder *recorder)
{
    struct event *held = &recorder->clean;
    if (held->clean.size == 0) {
        return;
    }
    if (recorder->sees_tables && core_ram_page(recorder->core, held->clean.address)) {
        memory_watch_note_clean(recorder->watch, held->time_ns, PAGE_BASE(held->clean.address),
                                recorder->cleaned,
                                cache_lines_of(held->clean.address, held->clean.size));
    }
    trace_write(recorder->writer, held);
    held->clean.size = 0;
}

/* It lies within one page. */
static void hold_clean(struct recorder *recorder, uint64_t time_ns, uint64_t address, uint64_t size)
{
    struct event *held = &recorder->clean;
    const struct page_part lines = cache_lines_of(address, size);
    const uint8_t *page = core_ram_page(recorder->core, address);

    if (held->clean.size == 0 || held->clean.address + held->clean.size != address ||
        PAGE_OFFSET(address) == 0) {
        write_held_clean(recorder);
        *held = (struct event){EVENT_CACHE_CLEAN, time_ns, .clean = {address, 0}};
    }
    held->clean.size += size;
    if (page) {
        memcpy(recorder->cleaned + lines.start, page + lines.start, lines.end - lines.start);
    }
}

static void record_clean(struct recorder *recorder, const struct event *event)
{
    for (uint64_t done = 0, piece; done < event->clean.size; done += piece) {
        piece = size_within_page(event->clean.address + done, event->clean.size - done);
        hold_clean(recorder, event->time_ns, event->clean.address + done, piece);
    }
}

/* Whether firmware or the GPU may look at the host's memory because of this event. */
static bool publishes_memory(const struct chip *chip, const struct event *event)
{
    if (event->kind == EVENT_REGISTER_WRITE) {
        return PAGE_BASE(event->access.address) == chip->map.sgx.base + chip->sgx.host_cursors;
    }
    return event->kind == EVENT_CACHE_CLEAN || event->kind == EVENT_MESSAGE_TO_FIRMWARE ||
           event->kind == EVENT_MESSAGE_TO_SECONDARY || event->kind == EVENT_BOOT_STEP ||
           event->kind == EVENT_JOB_BEGIN;
}

static void record(void *opaque, const struct event *event)
{
    struct recorder *recorder = opaque;
    uint64_t physical;

    if (event->kind == EVENT_CACHE_CLEAN && event->clean.size <= LONGEST_SPLIT_CLEAN) {
        record_clean(recorder, event);
        return;
    }
    write_held_clean(recorder);
    /* A report may rest on any memory, and playing the trace must give it again. */
    if (publishes_memory(recorder->core->chip, event) || event->kind == EVENT_REPORT) {
        memory_watch_sync(recorder->watch);
    } else if (event->kind == EVENT_TLB_INVALIDATION && recorder->sees_tables) {
        memory_watch_sync_tables(recorder->watch);
    }

    if (event->kind == EVENT_JOB_OUTPUT) {
        trace_write_bytes(recorder->writer, event, event->data, event->size);
    } else {
        trace_write(recorder->writer, event);
    }
    if (trace_event_stores(event, &physical)) {
        memory_watch_note(recorder->watch, physical, event->data, event->size);
    }
}

struct recorder *recorder_new(struct core *core, const char *path, uint64_t seed, GError **error)
{
    const uint32_t forwarded = FWSIM_FORWARDS_TLB | FWSIM_FORWARDS_CACHE;
    const bool sees_tables = (core->host.forwards & forwarded) == forwarded;
    struct trace_header header = {
        .provenance = TRACE_FROM_MODEL,
        .chip = core->chip,
        .sees = TRACE_SEES_ALL | (sees_tables ? TRACE_SEES_TABLES : 0),
        .seed = seed,
        .board = core->board,
    };
    g_strlcpy(header.firmware_build, core->chip->firmware_build, sizeof(header.firmware_build));
    struct trace_writer *writer = trace_writer_new(path, &header, error);
    if (!writer) {
        return NULL;
    }

    struct recorder *recorder = g_new0(struct recorder, 1);
    recorder->core = core;
    recorder->writer = writer;
    recorder->sees_tables = sees_tables;
    recorder->watch = memory_watch_new(core, writer);
    core->observer = (struct observer){recorder, record};
    return recorder;
}

void recorder_flush(struct recorder *recorder)
{
    write_held_clean(recorder);
    trace_writer_flush(recorder->writer);
}

bool recorder_close(struct recorder *recorder, GError **error)
{
    write_held_clean(recorder);
    recorder->core->observer = (struct observer){0};
    memory_watch_free(recorder->watch);
    const bool written = trace_writer_close(recorder->writer, error);
    g_free(recorder);
    return written;
}

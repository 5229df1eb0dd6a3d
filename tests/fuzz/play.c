/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Playing, extracting from and cutting a trace that is well formed but untrue. The input is a list
 * of changes to the events of a recording, since mutated bytes would seldom get past the boot.
 */
#include <unistd.h>

#include "lib/hostile.h"
#include "lib/job-recording.h"
#include "lib/memory-trace.h"
#include "lib/played.h"
#include "lib/scratch.h"
#include "play/cut.h"
#include "play/extract.h"
#include "play/player.h"

enum change {
    CHANGE_DROP,
    CHANGE_KIND,
    CHANGE_TIME,
    CHANGE_WORD,
    CHANGE_DATA,
    CHANGE_REPEAT,
    CHANGE_COUNT,
};

enum {
    CHANGE_LIMIT = 16,
};

struct sample {
    struct trace_reader *trace;
    GArray *events;  /* each with its own copy of its bytes as its data */
    GPtrArray *data; /* those copies */
};

static bool keep_event(void *context, const struct event *event, struct trace_extent bytes)
{
    struct sample *sample = context;
    struct event copy = *event;

    if (event->kind != EVENT_PAGE_CONTENT) {
        uint8_t *data = g_memdup2(trace_fetch(sample->trace, bytes, NULL), bytes.size);
        copy.data = data;
        copy.size = bytes.size;
        g_ptr_array_add(sample->data, data);
        g_array_append_val(sample->events, copy);
    }
    return true;
}

static const struct sample *sample_of(enum fwsim_chip chip)
{
    static struct sample samples[2];
    struct sample *sample = &samples[chip];

    if (!sample->trace) {
        g_autofree char *path = scratch_path("trace");
        g_autofree char *compute = played_read("tests/data/format-1-compute.job");
        g_autofree char *triangle = played_read("examples/triangle.job");
        g_autoptr(GString) render = g_string_new(triangle);
        g_string_replace(render, "256x256", "32x32", 1);
        g_string_truncate(render, (gsize)(strstr(render->str, "\nexpect") - render->str));
        record_jobs(&(struct fwsim_config){.chip = chip, .record_path = path},
                    (const char *const[]){compute, render->str, NULL});
        *sample =
            (struct sample){trace_open(path, NULL), g_array_new(FALSE, FALSE, sizeof(struct event)),
                            g_ptr_array_new()};
        unlink(path);
        trace_scan(sample->trace, keep_event, sample, NULL);
    }
    return sample;
}

static void change_word(struct hostile *input, struct event *event)
{
    const size_t word = hostile_take(input, 1) % MAX(event_word_count(event->kind), 1);
    const uint64_t shift = hostile_take(input, 1) % 64;
    event->words[word] ^= hostile_take(input, 2) << shift;
}

/* The choice falls on the bytes that are not zero, and their neighbours. */
static void change_data(struct hostile *input, struct event *event, GPtrArray *copies)
{
    size_t offset = hostile_take(input, 2) % event->size;
    while (offset > 0 && event->data[offset] == 0) {
        offset--;
    }
    uint8_t *data = g_memdup2(event->data, event->size);
    data[(offset + hostile_take(input, 1) % 8) % event->size] ^= (uint8_t)hostile_take(input, 1);
    event->data = data;
    g_ptr_array_add(copies, data);
}

static void change_event(struct hostile *input, GArray *events, GPtrArray *copies)
{
    const guint index = (guint)(hostile_take(input, 2) % events->len);
    struct event *event = &g_array_index(events, struct event, index);
    const struct event original = *event;

    switch (hostile_take(input, 1) % CHANGE_COUNT) {
    case CHANGE_DROP:
        g_array_remove_index(events, index);
        break;
    case CHANGE_KIND:
        event->kind = hostile_take(input, 1) % EVENT_ORIGIN;
        break;
    case CHANGE_TIME:
        event->time_ns += hostile_take(input, 8);
        break;
    case CHANGE_WORD:
        change_word(input, event);
        break;
    case CHANGE_DATA:
        if (event->size > 0) {
            change_data(input, event, copies);
        }
        break;
    default:
        g_array_insert_vals(events, (guint)(hostile_take(input, 2) % events->len), &original, 1);
    }
}

static struct trace_reader *spoil(struct hostile *input, const struct sample *sample)
{
    g_autoptr(GArray) events = g_array_copy(sample->events);
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    struct trace_header header = *trace_header(sample->trace);

    header.sees ^= hostile_take(input, 1);
    for (unsigned i = 0; i < CHANGE_LIMIT && input->size > 0; i++) {
        change_event(input, events, copies);
    }
    const struct memory_trace spoilt = memory_trace_begin(&header);
    for (guint i = 0; i < events->len; i++) {
        const struct event *event = &g_array_index(events, struct event, i);
        if (event->kind != EVENT_HOST_PAGE || event->size == FWSIM_PAGE_SIZE) {
            trace_write_bytes(spoilt.writer, event, event->data, event->size);
        }
    }
    return memory_trace_open(spoilt);
}

/* Whatever is made of a trace must be one that can be read. */
static void derive(struct trace_reader *trace, uint64_t job, enum grain grain)
{
    g_autoptr(GByteArray) dropped =
        g_byte_array_append(g_byte_array_new(), (uint8_t[]){1, 0, 1}, 3);
    const struct memory_trace derived = memory_trace_begin(trace_header(trace));
    const bool made =
        job ? extract_job(trace, job, derived.writer, NULL, NULL)
            : cut_copy(trace, &(struct cut){grain, 64, .dropped = dropped}, derived.writer, NULL);
    g_autoptr(TraceReader) result = memory_trace_open(derived);

    if (made) {
        memory_trace_count(result);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct hostile input = {.data = data, .size = size};
    const uint64_t choice = hostile_take(&input, 1);
    g_autoptr(TraceReader) trace = spoil(&input, sample_of((enum fwsim_chip)(choice & 1)));

    if (choice & 2) {
        derive(trace, (choice >> 2) % 3, (enum grain)((choice >> 4) % (GRAIN_BLOCKS + 1)));
    } else {
        g_auto(PlayResult) result = {0};
        g_autoptr(GError) error = NULL;
        const bool played = trace_play(trace, &(struct play_options){0}, &result, &error);
        g_assert(played == !error);
    }
    return 0;
}

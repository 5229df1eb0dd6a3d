/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/outputs.h"

/* With more jobs waiting to be read, the oldest counts as unfinished. */
#define OPEN_JOB_LIMIT 8192

struct output {
    struct event event;
    uint64_t number; /* of the event */
    struct trace_extent recorded;
    uint8_t *live;       /* NULL unless it was read, and differs */
    bool is_overwritten; /* it differs, and another job may be the cause */
};

enum stage {
    STAGE_RUNNING,
    STAGE_ENDED,
    STAGE_RETIRED, /* its lane has moved on */
    STAGE_READ,
};

struct job {
    uint64_t number;
    enum stage stage;
    uint64_t done_cursor;
    uint64_t kicked_ns;
    struct event end;
    GArray *outputs;
    GByteArray *images;
};

struct outputs {
    struct tour *tour;
    struct mac *mac;
    struct placement *placement;
    const struct pace *pace;
    const struct overwrites *overwrites;
    struct target_result *result;
    GQueue jobs;
};

struct outputs *outputs_new(struct tour *tour, struct mac *mac, struct placement *placement,
                            const struct pace *pace, const struct overwrites *overwrites,
                            struct target_result *result)
{
    struct outputs *outputs = g_new(struct outputs, 1);
    *outputs = (struct outputs){tour, mac, placement, pace, overwrites, result, G_QUEUE_INIT};
    return outputs;
}

static struct output *output_at(const struct job *job, guint index)
{
    return &g_array_index(job->outputs, struct output, index);
}

static const uint8_t *recorded_bytes(const struct outputs *outputs, const struct output *output)
{
    GError **error = &outputs->mac->client.error;
    const uint8_t *bytes =
        *error ? NULL : trace_fetch(outputs->tour->trace, output->recorded, error);
    return bytes ? bytes : zero_page;
}

/* A job whose result is not wholly known is recorded without one. */
static void record_result(const struct outputs *outputs, const struct job *job, bool is_known)
{
    struct event end = job->end;

    for (guint i = 0; is_known && i < job->outputs->len; i++) {
        const struct output *output = output_at(job, i);
        struct event event = output->event;
        event.output.physical = placement_locate(outputs->placement, event.output.physical);
        event.output.content = 0;
        mac_record(outputs->mac, event,
                   output->live ? output->live : recorded_bytes(outputs, output),
                   output->recorded.size);
    }
    for (guint at = 0; is_known && at < job->images->len; at += IMAGE_DESCRIPTOR_SIZE) {
        mac_record(outputs->mac, (struct event){EVENT_JOB_IMAGE, .image.job = job->number},
                   job->images->data + at, IMAGE_DESCRIPTOR_SIZE);
    }
    end.end.source = is_known ? JOB_EXECUTED : JOB_RETIRED;
    end.end.duration_ns = outputs->mac->now_ns - job->kicked_ns;
    end.end.tiler.duration_ns = MIN(end.end.tiler.duration_ns, end.end.duration_ns);
    mac_record(outputs->mac, end, NULL, 0);
}

static void note_difference(const struct outputs *outputs, const struct output *output,
                            struct target_difference *difference)
{
    const uint8_t *recorded = recorded_bytes(outputs, output);
    for (size_t i = 0; i < output->recorded.size; i++) {
        if (recorded[i] != output->live[i] && difference->bytes++ == 0) {
            difference->address = output->event.output.address + i;
            difference->recorded = recorded[i];
            difference->returned = output->live[i];
        }
    }
}

static void judge(const struct outputs *outputs, const struct job *job)
{
    struct target_result *result = outputs->result;
    struct target_difference difference = {.job = job->number};
    bool is_whole = job->end.end.source != JOB_RETIRED;

    for (guint i = 0; i < job->outputs->len; i++) {
        const struct output *output = output_at(job, i);
        is_whole &= !output->is_overwritten;
        result->bytes_compared += output->is_overwritten ? 0 : output->recorded.size;
        if (output->live) {
            note_difference(outputs, output, &difference);
        }
    }
    if (difference.bytes > 0) {
        if (result->jobs_differ < TARGET_DIFFERENCES) {
            result->differences[result->jobs_differ] = difference;
        }
        result->jobs_differ++;
    } else if (is_whole) {
        result->jobs_same++;
    } else {
        result->jobs_not_compared++;
    }
    if (outputs->mac->recorder) {
        record_result(outputs, job, is_whole);
    }
}

static void close_job(struct outputs *outputs, GList *link)
{
    struct job *job = link->data;
    if (job->stage == STAGE_READ) {
        judge(outputs, job);
    } else {
        outputs->result->jobs_unfinished++;
    }
    for (guint i = 0; i < job->outputs->len; i++) {
        g_free(output_at(job, i)->live);
    }
    g_array_unref(job->outputs);
    g_byte_array_unref(job->images);
    g_free(job);
    g_queue_delete_link(&outputs->jobs, link);
}

void outputs_free(struct outputs *outputs)
{
    while (outputs->jobs.head) {
        close_job(outputs, outputs->jobs.head);
    }
    g_free(outputs);
}

static void begin_job(struct outputs *outputs)
{
    const struct tour_job *begun = outputs->tour->job;
    const enum engine last = tour_job_is_render(begun) ? ENGINE_FRAGMENT : ENGINE_COMPUTE;
    struct job *job = g_new(struct job, 1);

    *job = (struct job){
        .number = begun->number,
        .done_cursor = pace_done_cursor(outputs->pace, &begun->works[last]),
        .kicked_ns = outputs->mac->now_ns,
        .outputs = g_array_new(FALSE, FALSE, sizeof(struct output)),
        .images = g_byte_array_new(),
    };
    g_queue_push_tail(&outputs->jobs, job);
    if (outputs->jobs.length > OPEN_JOB_LIMIT) {
        close_job(outputs, outputs->jobs.head);
    }
}

static void note_job_event(struct outputs *outputs, struct job *job)
{
    const struct tour *tour = outputs->tour;
    struct event event = tour->event;

    if (event.kind == EVENT_JOB_OUTPUT && event.output.physical) {
        const struct output output = {event, tour->number, .recorded = tour->bytes};
        g_array_append_val(job->outputs, output);
    } else if (event.kind == EVENT_JOB_IMAGE && event.size == IMAGE_DESCRIPTOR_SIZE) {
        g_byte_array_append(job->images, event.data, IMAGE_DESCRIPTOR_SIZE);
    } else if (event.kind == EVENT_JOB_END && event.end.outcome == JOB_FINISHED) {
        job->stage = STAGE_ENDED;
        job->end = event;
    } else if (event.kind == EVENT_JOB_BEGIN || event.kind == EVENT_JOB_INPUT) {
        if (event.kind == EVENT_JOB_INPUT && event.input.physical) {
            event.input.physical = placement_locate(outputs->placement, event.input.physical);
        }
        mac_record(outputs->mac, event, event.data, event.size);
    }
}

void outputs_note_event(struct outputs *outputs)
{
    const struct tour *tour = outputs->tour;
    const struct event *event = &tour->event;

    if (event->kind == EVENT_JOB_BEGIN) {
        begin_job(outputs);
    } else if (!tour->job && event->kind != EVENT_FIRMWARE_WRITE) {
        return;
    }
    for (const GList *link = outputs->jobs.head; link; link = link->next) {
        struct job *job = link->data;
        if (tour->job && tour->job->number == job->number && job->stage == STAGE_RUNNING) {
            note_job_event(outputs, job);
        } else if (event->kind == EVENT_FIRMWARE_WRITE && job->stage == STAGE_ENDED &&
                   event->memory.address < job->done_cursor + sizeof(uint32_t) &&
                   job->done_cursor < event->memory.address + event->size) {
            job->stage = STAGE_RETIRED;
        }
    }
}

bool outputs_are_at_risk(const struct outputs *outputs)
{
    const struct tour *tour = outputs->tour;
    const struct fwsim_range store = {tour->event.memory.address, tour->bytes.size};
    for (const GList *link = outputs->jobs.head; link; link = link->next) {
        const struct job *job = link->data;
        for (guint i = 0; job->stage == STAGE_ENDED && i < job->outputs->len; i++) {
            const struct output *output = output_at(job, i);
            if (ranges_overlap(
                    (struct fwsim_range){output->event.output.physical, output->recorded.size},
                    store)) {
                return true;
            }
        }
    }
    return false;
}

static void read_job(const struct outputs *outputs, struct job *job)
{
    for (guint i = 0; i < job->outputs->len; i++) {
        struct output *output = output_at(job, i);
        const size_t size = output->recorded.size;
        uint8_t live[FWSIM_PAGE_SIZE];
        placement_read(outputs->placement, output->event.output.physical, live, size);
        if (memcmp(live, recorded_bytes(outputs, output), size) != 0) {
            output->is_overwritten =
                overwrites_threaten(outputs->overwrites, output->number, outputs->tour->number);
            output->live = output->is_overwritten ? NULL : g_memdup2(live, size);
        }
    }
    if (!mac_has_failed(outputs->mac)) {
        job->stage = STAGE_READ;
    }
}

void outputs_read(struct outputs *outputs, bool all_ended)
{
    for (GList *link = outputs->jobs.head, *next; link; link = next) {
        struct job *job = link->data;
        next = link->next;
        if (job->stage == STAGE_RETIRED || (job->stage == STAGE_ENDED && all_ended)) {
            read_job(outputs, job);
            close_job(outputs, link);
        }
    }
}

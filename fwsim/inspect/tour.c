/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/tour.h"

#include "inspect/message.h"
#include "util/error.h"

/* Each is far above what a GPU holds. */
enum {
    WAITING_LIMIT = 4096, /* Works of one engine that have not begun; the oldest are forgotten */
    RUNNING_LIMIT = 4096,
};

struct waiting_work {
    struct publication publication;
    uint64_t scene;
};

struct tour_state {
    struct trace_cursor *cursor;
    struct ring_follower *follower; /* NULL without memory */
    GQueue waiting[ENGINE_COUNT];
    GHashTable *running; /* by number */
    uint64_t publications;
    bool holds_event;
    GError *error;
};

struct tour *tour_new(struct trace_reader *trace, bool with_memory)
{
    struct tour *tour = g_new0(struct tour, 1);
    tour->trace = trace;
    tour->chip = trace_header(trace)->chip;
    tour->image = trace_image_new(trace);
    tour->published = g_array_new(FALSE, FALSE, sizeof(struct publication));
    tour->state = g_new0(struct tour_state, 1);
    tour->state->cursor = trace_cursor_new(trace);
    tour->state->follower = with_memory ? ring_follower_new(tour->image) : NULL;
    tour->state->running = address_set_new(NULL);
    return tour;
}

static void forget_waiting(struct tour_state *state)
{
    for (unsigned engine = 0; engine < ENGINE_COUNT; engine++) {
        g_queue_clear_full(&state->waiting[engine], g_free);
    }
}

static void let_go_of_ended_job(struct tour *tour)
{
    if (tour->job && tour->job->end_event) {
        g_free(tour->job);
    }
    tour->job = NULL;
}

void tour_free(struct tour *tour)
{
    struct tour_state *state = tour->state;

    let_go_of_ended_job(tour);
    forget_waiting(state);
    g_clear_pointer(&state->follower, ring_follower_free);
    g_clear_error(&state->error);
    g_hash_table_unref(state->running);
    trace_cursor_free(state->cursor);
    g_free(state);
    g_queue_clear_full(&tour->running, g_free);
    g_array_unref(tour->published);
    trace_image_free(tour->image);
    g_free(tour);
}

static void poll_rings(struct tour *tour)
{
    struct tour_state *state = tour->state;

    ring_follower_poll(state->follower, tour->published);
    for (guint i = 0; i < tour->published->len; i++) {
        struct publication *publication = &g_array_index(tour->published, struct publication, i);
        const enum engine engine = work_engine(publication->subject.type);
        publication->serial = ++state->publications;
        publication->event = tour->number;
        publication->time_ns = tour->event.time_ns;
        if (engine == ENGINE_COUNT) {
            continue;
        }
        const struct waiting_work work = {*publication,
                                          peek_field(tour->image, publication->subject, F_SCENE)};
        g_queue_push_tail(&state->waiting[engine], g_memdup2(&work, sizeof(work)));
        if (state->waiting[engine].length > WAITING_LIMIT) {
            g_free(g_queue_pop_head(&state->waiting[engine]));
        }
    }
}

/* The oldest Work at that address or, on the fragment engine, of that scene. */
static bool take_waiting(struct tour_state *state, enum engine engine, uint64_t key,
                         struct waiting_work *found)
{
    for (GList *link = state->waiting[engine].head; link; link = link->next) {
        struct waiting_work *work = link->data;
        if ((engine == ENGINE_FRAGMENT ? work->scene : work->publication.subject.address) == key) {
            *found = *work;
            g_free(work);
            g_queue_delete_link(&state->waiting[engine], link);
            return true;
        }
    }
    return false;
}

static void begin_job(struct tour *tour)
{
    struct tour_state *state = tour->state;
    const struct event *event = &tour->event;
    struct tour_job *job = g_new0(struct tour_job, 1);

    job->number = event->begin.job;
    job->context = event->begin.context;
    job->parameters = event_job_parameters(event);
    job->begin_event = tour->number;
    job->begin_ns = job->end_ns = event->time_ns;

    const bool renders = tour_job_is_render(job);
    const enum engine first = renders ? ENGINE_TILER : ENGINE_COMPUTE;
    const struct abi_object subject = {renders ? ABI_TILER_WORK : ABI_COMPUTE_WORK,
                                       event->begin.work};
    struct waiting_work work = {{.subject = subject, .item_count = 1, .items = {subject}}, 0};
    const bool seen = take_waiting(state, first, subject.address, &work);
    job->works[first] = work.publication;
    if (seen && renders && take_waiting(state, ENGINE_FRAGMENT, work.scene, &work)) {
        job->works[ENGINE_FRAGMENT] = work.publication;
    }

    g_queue_push_tail(&tour->running, job);
    g_hash_table_replace(state->running, &job->number, job);
    tour->job = job;
    if (tour->running.length > RUNNING_LIMIT) {
        error_set(&state->error, "%s: more than %d jobs run at once, which is the limit",
                  trace_path(tour->trace), RUNNING_LIMIT);
    }
}

static void continue_job(struct tour *tour, struct tour_job *job)
{
    const struct event *event = &tour->event;

    if (event->kind == EVENT_JOB_INPUT) {
        job->bytes_read += event->input.size;
    } else if (event->kind == EVENT_JOB_OUTPUT) {
        job->bytes_written += tour->bytes.size;
    } else if (event->kind == EVENT_JOB_IMAGE && !job->has_image &&
               event->size >= sizeof(job->image)) {
        job->has_image = true;
        memcpy(job->image, event->data, sizeof(job->image));
    } else if (event->kind == EVENT_JOB_END) {
        job->end_event = tour->number;
        job->end_ns = MAX(event->time_ns, job->begin_ns);
        job->source = (enum job_source)event->end.source;
        job->outcome = (enum job_outcome)event->end.outcome;
        job->duration_ns = event->end.duration_ns;
        job->tiler = event->end.tiler;
        job->is_coarse = event->end.coarse;
        g_hash_table_remove(tour->state->running, &job->number);
        g_queue_remove(&tour->running, job);
    }
}

/* The driver's recorder names the init data itself, for a trace that lacks the init message. */
static void join_running_firmware(struct tour *tour)
{
    const struct trace_header *header = trace_header(tour->trace);
    struct abi_object *root = &tour->roots[INSTANCE_PRIMARY];

    if (root->type == ABI_NONE && header->init_data && !trace_shows_boot(header)) {
        *root = (struct abi_object){ABI_ROOT, header->init_data};
        if (tour->state->follower) {
            ring_follower_join(tour->state->follower, *root);
        }
    }
}

static void take_event(struct tour *tour)
{
    struct tour_state *state = tour->state;
    const struct event *event = &tour->event;
    struct message_view message;
    const bool from_host = message_of_event(event, &message) && message.to_firmware;

    if (from_host && message_is_init(&message)) {
        struct abi_object *root = &tour->roots[message.instance];
        *root = (struct abi_object){tour->chip->instances[message.instance].root,
                                    message_init_address(&message)};
        if (state->follower) {
            ring_follower_attach(state->follower, message.instance, *root);
        }
    } else if (event->kind == EVENT_RESET && state->follower) {
        forget_waiting(state);
        ring_follower_free(state->follower);
        state->follower = ring_follower_new(tour->image);
    } else if (event->kind == EVENT_WORK && state->follower) {
        ring_follower_expect(state->follower, event->work.queue_record);
    } else if (from_host || event->kind == EVENT_JOB_BEGIN) {
        join_running_firmware(tour);
    }
    if (state->follower && (from_host || event->kind == EVENT_JOB_BEGIN)) {
        poll_rings(tour);
    }

    const uint64_t job = event_job(event);
    if (event->kind == EVENT_JOB_BEGIN) {
        begin_job(tour);
    } else if (job && (tour->job = g_hash_table_lookup(state->running, &job))) {
        continue_job(tour, tour->job);
    }
}

bool tour_next(struct tour *tour)
{
    struct tour_state *state = tour->state;
    struct event event;

    if (state->holds_event && state->follower) {
        trace_image_apply(tour->image, &tour->event, tour->bytes);
        trace_image_trim(tour->image);
    }
    let_go_of_ended_job(tour);
    g_array_set_size(tour->published, 0);
    state->holds_event = !state->error && trace_next(state->cursor, &event, &tour->bytes);
    if (state->holds_event) {
        tour->event = event;
        tour->number++;
        take_event(tour);
        return true;
    }
    tour->event = (struct event){.time_ns = tour->event.time_ns};
    for (GList *link = tour->running.head; link; link = link->next) {
        struct tour_job *job = link->data;
        job->end_ns = MAX(tour->event.time_ns, job->begin_ns);
    }
    return false;
}

bool tour_check(const struct tour *tour, GError **error)
{
    const struct tour_state *state = tour->state;
    return trace_cursor_check(state->cursor, error) && trace_image_check(tour->image, error) &&
           (!state->error || FAIL(error, "%s", state->error->message));
}

const uint8_t *tour_bytes(struct tour *tour)
{
    GError **error = &tour->state->error;
    const uint8_t *bytes = *error ? NULL : trace_fetch(tour->trace, tour->bytes, error);
    return bytes ? bytes : zero_page;
}

bool trace_needs_memory(const struct trace_reader *trace, const char *purpose, GError **error)
{
    return trace_header(trace)->sees & TRACE_SEES_HOST_WRITES ||
           FAIL(error, "%s: it is a log with no memory image, so it has no %s", trace_path(trace),
                purpose);
}

bool trace_shows_boot(const struct trace_header *header)
{
    return !(header->recorder & TRACE_BY_DRIVER) ||
           (header->recorder & TRACE_COVERS_BOOT && header->sees & TRACE_SEES_MESSAGES);
}

bool tour_job_span(const struct tour_job *job, enum engine engine, struct time_span *span)
{
    const uint64_t whole_ns = job->end_ns - job->begin_ns;
    const uint64_t tiler_ns = MIN(job->tiler.duration_ns, whole_ns);

    *span = (struct time_span){job->begin_ns, job->end_ns};
    if (tour_job_is_render(job) == (engine == ENGINE_COMPUTE)) {
        return false;
    }
    if (engine == ENGINE_TILER && tiler_ns) {
        span->end_ns = job->begin_ns + tiler_ns;
    } else if (engine == ENGINE_FRAGMENT) {
        /* It may have waited since the tiler ended, so its start is counted back from its end. */
        span->start_ns = job->end_ns - (CLAMP(job->duration_ns, tiler_ns, whole_ns) - tiler_ns);
        return tiler_ns > 0;
    }
    return true;
}

const struct publication *tour_job_publication(const struct tour_job *job)
{
    const struct publication *latest = &job->works[0];
    for (unsigned engine = 1; engine < ENGINE_COUNT; engine++) {
        latest = job->works[engine].serial > latest->serial ? &job->works[engine] : latest;
    }
    return latest->serial ? latest : NULL;
}

const char *job_result_name(uint64_t source, uint64_t outcome)
{
    if (outcome != JOB_FINISHED) {
        return outcome == JOB_HUNG ? "hung" : "faulted";
    }
    return source == JOB_EXECUTED ? "executed" : source == JOB_REPLAYED ? "replayed" : "retired";
}

const char *tour_job_result(const struct tour_job *job)
{
    return job->end_event ? job_result_name(job->source, job->outcome) : "unfinished";
}

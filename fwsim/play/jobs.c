/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairs jobs by the address of their Work, and compares how they ended and what they wrote. */
#include "play/state.h"

#include "inspect/tour.h"

struct span {
    uint64_t address; /* the GPU's */
    uint64_t physical;
    uint64_t size;
};

struct open_job {
    uint64_t number;
    uint64_t work;
    struct answer_place place;
    struct open_job *twin; /* on the other side, once both have begun */
    uint64_t shape;        /* a digest of where it wrote */

    /* The model's. */
    bool ended;
    struct event end;
    GArray *spans;
    uint64_t digest;

    /* The trace's. */
    bool has_output;
    uint64_t wrong_bytes;
    uint64_t first_wrong_address;
    uint8_t recorded_byte;
    uint8_t model_byte;
};

static uint64_t chain(uint64_t digest, uint64_t first, uint64_t second)
{
    const uint64_t words[] = {digest, first, second};
    return trace_hash(words, sizeof(words));
}

static void drop(GQueue *jobs, struct open_job *job)
{
    g_queue_remove(jobs, job);
    g_clear_pointer(&job->spans, g_array_unref);
    g_free(job);
}

static void close_job(struct player *player, struct open_job *made, struct open_job *recorded)
{
    if (made) {
        drop(&player->jobs.made, made);
    }
    if (recorded) {
        drop(&player->jobs.recorded, recorded);
    }
}

/* The trace has not ended it. */
static void settle(struct player *player, struct open_job *made, struct open_job *recorded)
{
    const bool has_answers = recorded || player->sees & SEES_JOBS;

    if (has_answers && made && made->ended && made->end.end.outcome == JOB_FINISHED) {
        const struct open_job *named = recorded ? recorded : made;
        if (recorded && player->result->unended_job == 0) {
            player->result->unended_job = recorded->number;
        }
        score_differ(player->score, ANSWER_OUTCOME, named->place,
                     recorded ? "the model finishes it, and the trace never does"
                              : "only the model has this job");
    } else if (recorded) {
        player->score->agreed[ANSWER_OUTCOME]++;
    }
    close_job(player, made, recorded);
}

static void begin(struct player *player, GQueue *own, const GQueue *others,
                  const struct event *event)
{
    struct open_job *job = g_new0(struct open_job, 1);
    job->number = event->begin.job;
    job->work = event->begin.work;
    job->place = player->place;
    job->place.job = job->number;
    g_queue_push_tail(own, job);

    for (const GList *link = others->head; link && !job->twin; link = link->next) {
        struct open_job *other = link->data;
        if (!other->twin && other->work == job->work) {
            job->twin = other;
            other->twin = job;
        }
    }
}

/* Only between events, when nothing waits for a job. */
static void bound_open_jobs(struct player *player)
{
    while (player->jobs.recorded.length > OPEN_ANSWER_LIMIT) {
        struct open_job *oldest = g_queue_peek_head(&player->jobs.recorded);
        settle(player, oldest->twin, oldest);
    }
    while (player->jobs.made.length > OPEN_ANSWER_LIMIT) {
        struct open_job *oldest = g_queue_peek_head(&player->jobs.made);
        settle(player, oldest, oldest->twin);
    }
}

static struct open_job *find(const GQueue *jobs, uint64_t number)
{
    for (const GList *link = jobs->tail; link; link = link->prev) {
        if (((struct open_job *)link->data)->number == number) {
            return link->data;
        }
    }
    return NULL;
}

void jobs_take_made(struct player *player, const struct event *event)
{
    if (event->kind == EVENT_JOB_BEGIN) {
        begin(player, &player->jobs.made, &player->jobs.recorded, event);
        return;
    }
    struct open_job *job = event->kind == EVENT_JOB_OUTPUT || event->kind == EVENT_JOB_END
                               ? find(&player->jobs.made, event_job(event))
                               : NULL;
    if (job && event->kind == EVENT_JOB_OUTPUT) {
        const struct span span = {event->output.address, event->output.physical, event->size};
        job->spans = job->spans ? job->spans : g_array_new(FALSE, FALSE, sizeof(span));
        g_array_append_val(job->spans, span);
        job->shape = chain(job->shape, span.physical, span.size);
        job->digest = chain(job->digest, span.address, trace_hash(event->data, event->size));
    } else if (job && !job->ended) {
        job->ended = true;
        job->end = *event;
        player->result->jobs_ended++;
        /* A sum, so that the order in which jobs end does not count. */
        player->result->output_digest += chain(job->digest, event->end.source, event->end.outcome);
    }
}

static bool twin_has_ended(G_GNUC_UNUSED struct player *player, const void *recorded)
{
    const struct open_job *twin = ((const struct open_job *)recorded)->twin;
    return twin && twin->ended;
}

/* The executor gives all of it at once, which is some time before the job ends. */
static bool twin_has_output(struct player *player, const void *recorded)
{
    const struct open_job *twin = ((const struct open_job *)recorded)->twin;
    return (twin && twin->spans) || twin_has_ended(player, recorded);
}

bool jobs_model_is_ahead(const struct player *player)
{
    for (const GList *link = player->jobs.recorded.head; link; link = link->next) {
        const struct open_job *job = link->data;
        if (job->twin && job->twin->ended) {
            return true;
        }
    }
    return false;
}

/* True if the model's memory holds them. */
static bool compare(struct player *player, struct open_job *job, struct span span,
                    const uint8_t *recorded)
{
    const uint8_t *made = model_bytes(player, span.physical);
    if (memcmp(made, recorded, span.size) == 0) {
        return true;
    }
    for (size_t i = 0; i < span.size; i++) {
        if (made[i] != recorded[i] && job->wrong_bytes++ == 0) {
            job->first_wrong_address = span.address + i;
            job->recorded_byte = recorded[i];
            job->model_byte = made[i];
        }
    }
    return false;
}

static void take_output(struct player *player, struct open_job *job, const struct event *event,
                        struct trace_extent bytes)
{
    const struct span span = {event->output.address, event->output.physical, bytes.size};
    const uint8_t *fetched =
        span.physical ? trace_fetch(player->trace, bytes, &player->error) : NULL;
    if (!fetched) {
        return;
    }
    /* Looking at the model's memory may fetch again. */
    uint8_t recorded[FWSIM_PAGE_SIZE];
    memcpy(recorded, fetched, span.size);
    job->shape = chain(job->shape, span.physical, span.size);

    /* Later jobs start from the recorded bytes; and a whole page then takes no room. */
    if (!compare(player, job, span, recorded) || span.size == FWSIM_PAGE_SIZE) {
        trace_image_apply(player->memory, event, bytes);
    }
}

/* A recorder on a Mac gives only the bytes that changed, and leaves some pages out. */
static void compare_other_spans(struct player *player, struct open_job *job)
{
    const GArray *spans = job->twin->spans;
    for (guint i = 0; spans && job->shape != job->twin->shape && i < spans->len; i++) {
        const struct span span = g_array_index(spans, struct span, i);
        if (trace_image_has_page(player->truth, span.physical)) {
            compare(player, job, span, trace_image_bytes(player->truth, span.physical));
        }
    }
}

static void judge(struct player *player, struct open_job *job, const struct event *end)
{
    struct score *score = player->score;
    const struct answer_place place = {player->place.event, player->place.time_ns, job->number};
    const char *result = job_result_name(end->end.source, end->end.outcome);

    if (!twin_has_ended(player, job)) {
        score_differ(score, ANSWER_OUTCOME, place, "recorded as %s; the model never %s it", result,
                     job->twin ? "ends" : "starts");
        return;
    }
    const struct event *made = &job->twin->end;
    if (made->end.outcome != end->end.outcome) {
        score_differ(score, ANSWER_OUTCOME, place, "recorded as %s, model %s", result,
                     job_result_name(made->end.source, made->end.outcome));
    } else {
        score->agreed[ANSWER_OUTCOME]++;
    }
    /* A job that did not run has no output to hold the model to. */
    if (end->end.source == JOB_RETIRED || end->end.outcome != JOB_FINISHED) {
        return;
    }
    score->recorded_job_ns += end->end.duration_ns;
    score->model_job_ns += made->end.duration_ns;
    compare_other_spans(player, job);
    if (job->wrong_bytes == 0) {
        score->agreed[ANSWER_OUTPUT]++;
    } else {
        score_differ(score, ANSWER_OUTPUT, place,
                     "the output byte at 0x%" PRIx64
                     " is recorded as 0x%02x, model 0x%02x; %" PRIu64 " in all differ",
                     job->first_wrong_address, job->recorded_byte, job->model_byte,
                     job->wrong_bytes);
    }
}

void jobs_take_recorded(struct player *player, const struct event *event, struct trace_extent bytes)
{
    bound_open_jobs(player);
    if (event->kind == EVENT_JOB_BEGIN) {
        begin(player, &player->jobs.recorded, &player->jobs.made, event);
        return;
    }
    const uint64_t number =
        event->kind == EVENT_JOB_OUTPUT || event->kind == EVENT_JOB_END ? event_job(event) : 0;
    struct open_job *job = number ? find(&player->jobs.recorded, number) : NULL;
    if (!job) {
        return;
    }
    if (event->kind == EVENT_JOB_OUTPUT) {
        if (!job->has_output) {
            job->has_output = true;
            clock_await_job(player, twin_has_output, job);
        }
        take_output(player, job, event, bytes);
    } else {
        clock_await_job(player, twin_has_ended, job);
        judge(player, job, event);
        close_job(player, job->twin, job);
    }
}

void jobs_settle(struct player *player)
{
    struct open_job *job;
    while ((job = g_queue_peek_head(&player->jobs.recorded))) {
        settle(player, job->twin, job);
    }
    while ((job = g_queue_peek_head(&player->jobs.made))) {
        settle(player, job, NULL);
    }
}

void jobs_clear(struct open_jobs *jobs)
{
    while (jobs->made.length > 0) {
        drop(&jobs->made, g_queue_peek_head(&jobs->made));
    }
    g_queue_clear_full(&jobs->recorded, g_free);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/survey.h"

#include "inspect/diff/portrait.h"
#include "inspect/message.h"
#include "util/error.h"

struct running_job {
    uint64_t begin_event;
    struct surveyed_job *job;
    GArray *inputs; /* struct job_range */
    GArray *outputs;
};

struct surveyor {
    struct comparison *comparison;
    unsigned side;
    struct spool *spool;
    struct tour *tour;
    struct trace_survey *survey;
    struct portraitist portraitist;
    bool has_seen_work;
    GPtrArray *publications; /* struct surveyed_object, by serial less 1 */
    GArray *page_hashes;     /* uint64_t, by content id; saves fetching each page of output */
    GHashTable *running;
    uint64_t held_ranges;
};

static void free_running_job(gpointer data)
{
    struct running_job *running = data;
    g_array_unref(running->inputs);
    g_array_unref(running->outputs);
    g_free(running);
}

/* Takes the portrait. */
static struct surveyed_object *add_object(struct surveyor *surveyor, enum abi_type type,
                                          GByteArray *portrait)
{
    struct surveyed_object *object = g_new0(struct surveyed_object, 1);

    object->type = type;
    object->event = surveyor->tour->number;
    object->portrait = spool_put(surveyor->spool, portrait->data, portrait->len);
    for (unsigned level = 0; level < LIKENESSES; level++) {
        object->pairable.likeness[level] = level == ALL_THE_SAME ? object->portrait : type;
    }
    g_ptr_array_add(surveyor->survey->objects, object);
    g_byte_array_unref(portrait);
    return object;
}

static struct surveyed_object *add_init_data(struct surveyor *surveyor, enum instance instance,
                                             bool is_fresh)
{
    const struct abi_object root = surveyor->tour->roots[instance];
    return add_object(surveyor, root.type,
                      portray_init_data(&surveyor->portraitist, surveyor->tour, root, is_fresh));
}

static void take_objects(struct surveyor *surveyor)
{
    const struct tour *tour = surveyor->tour;
    struct message_view message;

    if (message_of_event(&tour->event, &message) && message_is_init(&message) &&
        trace_shows_boot(side_header(surveyor->comparison, !surveyor->side)) &&
        tour->roots[message.instance].type != ABI_NONE) {
        add_init_data(surveyor, message.instance, true);
    }
    for (guint i = 0; i < tour->published->len; i++) {
        const struct publication *publication =
            &g_array_index(tour->published, struct publication, i);
        /* A host goes on setting the init data up after it has handed it over. */
        if (!surveyor->has_seen_work && publication->lane.type != ABI_NONE &&
            tour->roots[INSTANCE_PRIMARY].type != ABI_NONE) {
            surveyor->has_seen_work = true;
            add_init_data(surveyor, INSTANCE_PRIMARY, false)->is_second_look = true;
        }
        g_ptr_array_add(surveyor->publications,
                        add_object(surveyor, publication->subject.type,
                                   portray_publication(&surveyor->portraitist, tour, publication)));
    }
}

static void begin_job(struct surveyor *surveyor, const struct tour_job *begun)
{
    struct running_job *running =
        address_set_provide(surveyor->running, begun->begin_event, sizeof(*running));
    struct surveyed_job *job = running->job = g_new0(struct surveyed_job, 1);

    running->inputs = g_array_new(FALSE, FALSE, sizeof(struct job_range));
    running->outputs = g_array_new(FALSE, FALSE, sizeof(struct job_range));
    job->place = (struct diff_place){begun->number, begun->begin_event};
    job->parameters = spool_put(surveyor->spool, &begun->parameters, sizeof(begun->parameters));
    for (unsigned engine = 0; engine < ENGINE_COUNT; engine++) {
        if (begun->works[engine].serial) {
            struct surveyed_object *work =
                surveyor->publications->pdata[begun->works[engine].serial - 1];
            work->has_job = true;
            job->works[engine] = work;
        }
    }
    g_ptr_array_add(surveyor->survey->jobs, job);
}

static struct footprint_part spool_ranges(struct surveyor *surveyor, GArray *ranges)
{
    g_array_sort(ranges, compare_u64);
    struct footprint_part part = {
        .ranges = spool_put(surveyor->spool, ranges->data, ranges->len * sizeof(struct job_range))};

    for (guint i = 0; i < ranges->len; i++) {
        part.digest =
            trace_hash_chain(part.digest, trace_hash(&g_array_index(ranges, struct job_range, i),
                                                     offsetof(struct job_range, event)));
    }
    surveyor->held_ranges -= ranges->len;
    return part;
}

static void end_job(struct surveyor *surveyor, const struct tour_job *ended)
{
    const struct running_job *running = g_hash_table_lookup(surveyor->running, &ended->begin_event);
    struct surveyed_job *job = running->job;
    const bool by_driver = trace_header(surveyor->tour->trace)->recorder & TRACE_BY_DRIVER;

    job->has_ended = ended->end_event;
    job->has_footprint = job->has_ended && ended->source != JOB_RETIRED;
    job->is_coarse = ended->is_coarse;
    job->duration_ns = ended->duration_ns;
    /* Executed or replayed is all one, and a driver sees only that it ended. */
    job->result =
        job->has_ended && ended->outcome == JOB_FINISHED && (job->has_footprint || by_driver)
            ? "finished"
            : tour_job_result(ended);
    job->inputs = spool_ranges(surveyor, running->inputs);
    job->outputs = spool_ranges(surveyor, running->outputs);

    uint64_t *likeness = job->pairable.likeness;
    likeness[SAME_KIND] = tour_job_is_render(ended);
    likeness[SAME_PARAMETERS] = job->parameters;
    likeness[SAME_INPUTS] = trace_hash_chain(likeness[SAME_PARAMETERS], job->inputs.digest);
    likeness[ALL_THE_SAME] = trace_hash_chain(
        trace_hash_chain(likeness[SAME_INPUTS], job->outputs.digest), g_str_hash(job->result));
    for (unsigned engine = 0; engine < ENGINE_COUNT; engine++) {
        likeness[ALL_THE_SAME] = trace_hash_chain(
            likeness[ALL_THE_SAME], job->works[engine] ? job->works[engine]->portrait : 0);
    }
    g_hash_table_remove(surveyor->running, &ended->begin_event);
}

static uint64_t hash_output(const struct surveyor *surveyor)
{
    struct tour *tour = surveyor->tour;
    const uint64_t content = tour->event.output.content;

    return tour->event.size == 0 && content - 1 < surveyor->page_hashes->len
               ? g_array_index(surveyor->page_hashes, uint64_t, content - 1)
               : trace_hash(tour->event.size ? tour->event.data : tour_bytes(tour),
                            tour->bytes.size);
}

static void continue_job(struct surveyor *surveyor)
{
    const struct tour *tour = surveyor->tour;
    const struct event *event = &tour->event;
    const struct running_job *running =
        g_hash_table_lookup(surveyor->running, &tour->job->begin_event);

    if (event->kind == EVENT_JOB_INPUT && event->input.size > 0) {
        const struct job_range input = {event->input.address, event->input.size, event->input.hash,
                                        tour->number, .physical = event->input.physical};
        g_array_append_val(running->inputs, input);
        surveyor->held_ranges++;
    } else if (event->kind == EVENT_JOB_OUTPUT && tour->bytes.size > 0) {
        const struct job_range output = {event->output.address, tour->bytes.size,
                                         hash_output(surveyor), tour->number, .bytes = tour->bytes};
        g_array_append_val(running->outputs, output);
        surveyor->held_ranges++;
    } else if (event->kind == EVENT_HEAP && event->heap.step <= HEAP_LIMIT) {
        running->job->heap_steps[event->heap.step]++;
    } else if (event->kind == EVENT_JOB_END) {
        end_job(surveyor, tour->job);
    }
}

static bool take_event(struct surveyor *surveyor, GError **error)
{
    const struct tour *tour = surveyor->tour;
    const struct event *event = &tour->event;

    if (comparison_covers(surveyor->comparison, ASPECT_STRUCTURES)) {
        take_objects(surveyor);
    }
    if (event->kind == EVENT_PAGE_CONTENT) {
        const uint64_t hash = trace_hash(event->data, event->size);
        g_array_append_val(surveyor->page_hashes, hash);
    } else if (event->kind == EVENT_LOSS) {
        surveyor->comparison->lost_records[surveyor->side] += event->loss.records;
    } else if (event->kind == EVENT_JOB_BEGIN) {
        begin_job(surveyor, tour->job);
    } else if (tour->job) {
        continue_job(surveyor);
    }
    return (surveyor->survey->jobs->len + surveyor->survey->objects->len <= SURVEY_ENTRY_LIMIT ||
            FAIL(error, "%s: it has more than %d jobs and publications, which is the limit",
                 trace_path(tour->trace), SURVEY_ENTRY_LIMIT)) &&
           (surveyor->held_ranges <= SURVEY_RANGE_LIMIT ||
            FAIL(error, "%s: running jobs have more than %d inputs and outputs, which is the limit",
                 trace_path(tour->trace), SURVEY_RANGE_LIMIT)) &&
           spool_check(surveyor->spool, error);
}

struct trace_survey *trace_survey(struct comparison *comparison, unsigned side,
                                  struct remarks *remarks, struct spool *spool, GError **error)
{
    g_autoptr(Tour) tour =
        tour_new(comparison->traces[side], comparison_covers(comparison, ASPECT_STRUCTURES));
    struct trace_survey *survey = g_new(struct trace_survey, 1);
    g_autoptr(GPtrArray) publications = g_ptr_array_new();
    g_autoptr(GArray) page_hashes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GHashTable) running = address_set_new(free_running_job);
    struct surveyor surveyor = {comparison,
                                side,
                                spool,
                                tour,
                                survey,
                                {{.chip = tour->chip}, comparison->options.strict},
                                .publications = publications,
                                .page_hashes = page_hashes,
                                .running = running};
    bool goes_on = true;

    survey->jobs = g_ptr_array_new_with_free_func(g_free);
    survey->objects = g_ptr_array_new_with_free_func(g_free);
    while (goes_on && tour_next(tour)) {
        goes_on = take_event(&surveyor, error) && remarks_take(remarks, side, tour, error);
    }
    for (const GList *link = tour->running.head; goes_on && link; link = link->next) {
        end_job(&surveyor, link->data);
    }
    decoder_clear(&surveyor.portraitist.decoder);
    if (!goes_on || !tour_check(tour, error)) {
        trace_survey_free(survey);
        return NULL;
    }
    return survey;
}

void trace_survey_free(struct trace_survey *survey)
{
    g_ptr_array_unref(survey->jobs);
    g_ptr_array_unref(survey->objects);
    g_free(survey);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/diff.h"

#include <inttypes.h>

#include "inspect/diff/alignment.h"
#include "inspect/diff/inputs.h"
#include "inspect/diff/outputs.h"
#include "inspect/diff/portrait.h"
#include "inspect/standpoint.h"
#include "inspect/text.h"
#include "jobs/parameters.h"
#include "util/error.h"

struct differ {
    struct comparison *comparison;
    struct spool *spool;
    struct trace_survey *surveys[SIDES];
    GPtrArray *doubts;
};

/* Counts the pair under that aspect, and returns whether it is to be compared. */
static bool admit(const struct differ *differ, enum aspect aspect, bool is_in_both)
{
    struct aspect_result *result = &differ->comparison->aspects[aspect];

    result->compared += !result->obstacle && is_in_both;
    result->passed_over += !result->obstacle && !is_in_both;
    return !result->obstacle && is_in_both;
}

static void compare_objects(const struct differ *differ, const struct surveyed_object *a,
                            const struct surveyed_object *b, uint64_t first_job,
                            uint64_t second_job)
{
    if ((a || b) && admit(differ, ASPECT_STRUCTURES, a && b) && a && b &&
        a->portrait != b->portrait) {
        g_autoptr(GByteArray) first = spool_get(differ->spool, a->portrait);
        g_autoptr(GByteArray) second = spool_get(differ->spool, b->portrait);
        compare_portraits(differ->comparison, (GByteArray *[]){first, second},
                          (struct diff_place[]){{first_job, a->event}, {second_job, b->event}});
    }
}

static void report_job(const struct differ *differ, const struct surveyed_job *const jobs[SIDES],
                       const char *field, const char *first, const char *second)
{
    const struct diff_place nowhere = {0};
    comparison_add(differ->comparison, ASPECT_JOBS,
                   &(struct difference){"job",
                                        field,
                                        {first, second},
                                        .places = {jobs[0] ? jobs[0]->place : nowhere,
                                                   jobs[1] ? jobs[1]->place : nowhere}});
}

static void compare_numbers(const struct differ *differ,
                            const struct surveyed_job *const jobs[SIDES], const char *field,
                            uint64_t a, uint64_t b)
{
    if (a != b) {
        g_autofree char *first = g_strdup_printf("0x%" PRIx64, a);
        g_autofree char *second = g_strdup_printf("0x%" PRIx64, b);
        report_job(differ, jobs, field, first, second);
    }
}

static struct job_parameters parameters_of(const struct differ *differ,
                                           const struct surveyed_job *job)
{
    g_autoptr(GByteArray) bytes = spool_get(differ->spool, job->parameters);
    struct job_parameters parameters = {0};

    if (bytes->len == sizeof(parameters)) {
        memcpy(&parameters, bytes->data, sizeof(parameters));
    }
    return parameters;
}

static void compare_parameters(const struct differ *differ,
                               const struct surveyed_job *const jobs[SIDES])
{
    const struct job_parameters a = parameters_of(differ, jobs[0]);
    const struct job_parameters b = parameters_of(differ, jobs[1]);

    for (size_t i = 0; i < JOB_PARAMETER_COUNT; i++) {
        compare_numbers(differ, jobs, job_parameter_name(i), job_parameter(&a, i),
                        job_parameter(&b, i));
    }
}

static void compare_endings(const struct differ *differ,
                            const struct surveyed_job *const jobs[SIDES])
{
    /* A driver's recorder cannot see partial renders, which follow from refusals anyway. */
    static const char *const steps[] = {[HEAP_GROWN] = "heap growths",
                                        [HEAP_REFUSED] = "heap refusals",
                                        [HEAP_LIMIT] = "memory limits"};

    if (strcmp(jobs[0]->result, jobs[1]->result) != 0) {
        report_job(differ, jobs, "result", jobs[0]->result, jobs[1]->result);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        if (steps[i]) {
            compare_numbers(differ, jobs, steps[i], jobs[0]->heap_steps[i], jobs[1]->heap_steps[i]);
        }
    }
}

static bool compare_jobs(const struct differ *differ, const struct surveyed_job *a,
                         const struct surveyed_job *b, GError **error)
{
    struct comparison *comparison = differ->comparison;
    const struct surveyed_job *const jobs[SIDES] = {a, b};
    const uint64_t earlier = comparison->aspects[ASPECT_STRUCTURES].occurrences;
    const bool have_footprints = a->has_footprint && b->has_footprint;

    for (unsigned engine = 0; engine < ENGINE_COUNT; engine++) {
        compare_objects(differ, a->works[engine], b->works[engine], a->place.job, b->place.job);
    }
    if (admit(differ, ASPECT_JOBS, true)) {
        /* The parameters are read from the Works, and would only repeat a difference in those. */
        if (a->parameters != b->parameters &&
            comparison->aspects[ASPECT_STRUCTURES].occurrences == earlier) {
            compare_parameters(differ, jobs);
        }
        compare_endings(differ, jobs);
    }
    if (a->has_ended && b->has_ended) {
        comparison_time_jobs(comparison, (uint64_t[]){a->place.job, b->place.job},
                             (uint64_t[]){a->duration_ns, b->duration_ns});
    }
    if (admit(differ, ASPECT_INPUTS, have_footprints && !a->is_coarse && !b->is_coarse)) {
        compare_inputs(comparison, differ->spool, jobs, differ->doubts);
    }
    return !admit(differ, ASPECT_OUTPUTS, have_footprints) ||
           compare_outputs(comparison, differ->spool, jobs, error);
}

static void report_lone_job(const struct differ *differ, unsigned side,
                            const struct surveyed_job *job)
{
    const struct job_parameters parameters = parameters_of(differ, job);
    const struct surveyed_job *jobs[SIDES] = {NULL};
    g_autoptr(GString) kind = g_string_new(NULL);

    jobs[side] = job;
    append_job_kind(kind, &parameters);
    report_job(differ, jobs, "", side == 0 ? kind->str : NULL, side == 1 ? kind->str : NULL);
}

static bool compare_all_jobs(const struct differ *differ, GError **error)
{
    for (unsigned side = 0; side < SIDES; side++) {
        const GPtrArray *jobs = differ->surveys[side]->jobs;
        for (guint i = 0; i < jobs->len; i++) {
            const struct surveyed_job *job = jobs->pdata[i];
            const struct surveyed_job *partner = (const void *)job->pairable.partner;
            if (partner && side == 0 && !compare_jobs(differ, job, partner, error)) {
                return false;
            }
            if (!partner &&
                admit(differ, ASPECT_JOBS, !side_starts_earlier(differ->comparison, side))) {
                report_lone_job(differ, side, job);
            }
        }
    }
    return true;
}

static const struct surveyed_job *find_job(const struct differ *differ, unsigned side,
                                           GError **error)
{
    const uint64_t number = differ->comparison->options.jobs[side];
    const GPtrArray *jobs = differ->surveys[side]->jobs;

    for (guint i = 0; i < jobs->len; i++) {
        const struct surveyed_job *job = jobs->pdata[i];
        if (job->place.job == number) {
            return job;
        }
    }
    fail_for_missing_job(differ->comparison->traces[side], number, error);
    return NULL;
}

static bool compare_chosen_jobs(const struct differ *differ, GError **error)
{
    const struct surveyed_job *a = find_job(differ, 0, error);

    if (a && differ->comparison->options.jobs[1]) {
        const struct surveyed_job *b = find_job(differ, 1, error);
        return b && compare_jobs(differ, a, b, error);
    }
    if (a && a->pairable.partner) {
        return compare_jobs(differ, a, (const void *)a->pairable.partner, error);
    }
    if (a && admit(differ, ASPECT_JOBS, true)) {
        report_lone_job(differ, 0, a);
    }
    return a;
}

static GPtrArray *objects_without_job(const struct trace_survey *survey)
{
    GPtrArray *objects = g_ptr_array_new();
    for (guint i = 0; i < survey->objects->len; i++) {
        if (!((const struct surveyed_object *)survey->objects->pdata[i])->has_job) {
            g_ptr_array_add(objects, survey->objects->pdata[i]);
        }
    }
    return objects;
}

static void report_lone_object(const struct differ *differ, unsigned side,
                               const struct surveyed_object *object)
{
    struct comparison *comparison = differ->comparison;
    const GPtrArray *jobs = differ->surveys[side]->jobs;
    const struct surveyed_job *last = jobs->len ? jobs->pdata[jobs->len - 1] : NULL;
    const bool is_record = work_engine(object->type) == ENGINE_COUNT;
    /* A driver releases a context when it needs the room, which depends on timing. */
    const bool is_incidental = object->is_second_look ||
                               (object->type == ABI_RELEASE_CONTEXT && !comparison->options.strict);
    /* Control records are found through cursors, which are registers. */
    const bool was_missed =
        side_starts_earlier(comparison, side) ||
        (is_record && !(side_header(comparison, !side)->sees & TRACE_SEES_REGISTERS)) ||
        (is_record && side_ends_later(comparison, side) &&
         (!last || object->event > last->place.event));
    struct difference difference = {side_header(comparison, side)->chip->structs[object->type].name,
                                    .field = ""};

    difference.values[side] = is_record ? "published" : "published, and never begun";
    difference.places[side].event = object->event;
    if (!is_incidental && admit(differ, ASPECT_STRUCTURES, !was_missed)) {
        comparison_add(comparison, ASPECT_STRUCTURES, &difference);
    }
}

static void compare_objects_without_job(const struct differ *differ)
{
    g_autoptr(GPtrArray) first = objects_without_job(differ->surveys[0]);
    g_autoptr(GPtrArray) second = objects_without_job(differ->surveys[1]);
    GPtrArray *const lists[SIDES] = {first, second};

    pair_lists(lists);
    for (unsigned side = 0; side < SIDES; side++) {
        for (guint i = 0; i < lists[side]->len; i++) {
            const struct surveyed_object *object = lists[side]->pdata[i];
            if (!object->pairable.partner) {
                report_lone_object(differ, side, object);
            } else if (side == 0) {
                compare_objects(differ, object, (const void *)object->pairable.partner, 0, 0);
            }
        }
    }
}

static bool compare_surveys(const struct differ *differ, GError **error)
{
    pair_lists((GPtrArray *[]){differ->surveys[0]->jobs, differ->surveys[1]->jobs});
    if (differ->comparison->options.jobs[0]) {
        return compare_chosen_jobs(differ, error);
    }
    compare_objects_without_job(differ);
    return compare_all_jobs(differ, error);
}

static bool has_common_ground(const struct comparison *comparison, GError **error)
{
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        if (comparison_covers(comparison, aspect)) {
            return true;
        }
    }
    return FAIL(error, "%s and %s record nothing in common that was asked for",
                trace_path(comparison->traces[0]), trace_path(comparison->traces[1]));
}

struct comparison *diff_traces(struct trace_reader *const traces[SIDES],
                               const struct diff_options *options, GError **error)
{
    g_autoptr(Comparison) comparison = comparison_new(traces, options);
    g_autoptr(Remarks) remarks = remarks_new(comparison);
    g_autoptr(GPtrArray) doubts = input_doubts_new();
    g_autoptr(Spool) spool = has_common_ground(comparison, error) ? spool_new(error) : NULL;
    g_autoptr(TraceSurvey) first =
        spool ? trace_survey(comparison, 0, remarks, spool, error) : NULL;
    g_autoptr(TraceSurvey) second =
        first ? trace_survey(comparison, 1, remarks, spool, error) : NULL;
    const struct differ differ = {comparison, spool, {first, second}, doubts};

    if (!second) {
        return NULL;
    }
    for (guint i = 0; i < remarks_threads(remarks)->len; i++) {
        compare_thread(comparison, remarks_threads(remarks)->pdata[i]);
    }
    return compare_surveys(&differ, error) && input_doubts_settle(comparison, doubts, error) &&
                   spool_check(spool, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

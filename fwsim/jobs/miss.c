/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobs/miss.h"

#include <inttypes.h>

#include "jobs/parameters.h"
#include "soc/mmu.h"
#include "trace/image.h"
#include "util/difference.h"

/* Bounds the bytes hashed in looking for the nearest job of a huge recording. */
#define COMPARISON_BUDGET (UINT64_C(1) << 30)

/* Smaller is nearer, compared in this order. */
struct distance {
    uint64_t parameters;
    uint64_t inputs;
    uint64_t position;
};

static uint64_t count_other_parameters(const struct live_job *live, const struct recorded_job *job)
{
    uint64_t count = 0;
    for (size_t i = 0; i < JOB_PARAMETER_COUNT; i++) {
        count += job_parameter(&live->parameters, i) != job_parameter(&job->parameters, i);
    }
    return count;
}

static bool input_differs(const struct core *core, const struct live_job *live,
                          const struct recorded_input *input)
{
    return live_input_hash(core, live, input) != input->hash;
}

static bool is_nearer(struct distance a, struct distance b)
{
    if (a.parameters != b.parameters) {
        return a.parameters < b.parameters;
    }
    return a.inputs != b.inputs ? a.inputs < b.inputs : a.position < b.position;
}

static const struct recorded_job *find_nearest(const struct core *core,
                                               const struct recording *recording,
                                               const struct live_job *live)
{
    const struct recorded_job *nearest = NULL;
    struct distance least = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t hashed = 0;

    for (guint i = 0; i < recording->jobs->len; i++) {
        const struct recorded_job *job = recording->jobs->pdata[i];
        struct distance distance = {
            .parameters = count_other_parameters(live, job),
            .position = MAX(job->number, live->number) - MIN(job->number, live->number),
        };
        if (distance.parameters > least.parameters ||
            (distance.parameters == least.parameters && hashed > COMPARISON_BUDGET)) {
            continue;
        }
        for (guint j = 0; j < job->inputs->len; j++) {
            const struct recorded_input *input =
                &g_array_index(job->inputs, struct recorded_input, j);
            distance.inputs += input_differs(core, live, input);
            hashed += input->size;
        }
        if (is_nearer(distance, least)) {
            least = distance;
            nearest = job;
        }
    }
    return nearest;
}

static bool is_start_of(const void *job, const struct event *event)
{
    return event->kind == EVENT_JOB_BEGIN &&
           event->begin.job == ((const struct recorded_job *)job)->number;
}

/* The job holds only a hash, so the bytes come from the trace's picture of memory. */
static bool describe_changed_byte(GString *text, const struct recorded_job *job,
                                  const struct recorded_input *input, const uint8_t *now)
{
    g_autoptr(TraceImage) image = trace_image_at(job->trace, is_start_of, job, NULL);
    const uint8_t *then = image ? trace_image_bytes(image, input->physical) : NULL;
    size_t at, end = 0;

    if (!then || trace_hash(then, input->size) != input->hash ||
        !next_difference(now, then, input->size, 1, &at, &end)) {
        return false;
    }
    g_string_append_printf(text, "the input byte at 0x%" PRIx64 " is 0x%02x, recorded 0x%02x",
                           input->address + at, now[at], then[at]);
    return true;
}

static void describe_input(GString *text, const struct core *core, const struct live_job *live,
                           const struct recorded_job *job, const struct recorded_input *input)
{
    uint64_t physical;
    const enum mmu_result mapping =
        mmu_translate_gpu(core, live->context, input->address, MMU_READ, &physical);

    if (mapping != MMU_OK) {
        g_string_append_printf(text, "the input at 0x%" PRIx64 " is %s", input->address,
                               mmu_result_text(mapping));
    } else if (!describe_changed_byte(text, job, input, live_input(core, live, input))) {
        g_string_append_printf(text, "the %" PRIu64 " input bytes at 0x%" PRIx64 " have changed",
                               input->size, input->address);
    }
}

static void describe_difference(GString *text, const struct core *core, const struct live_job *live,
                                const struct recorded_job *job)
{
    for (size_t i = 0; i < JOB_PARAMETER_COUNT; i++) {
        const uint64_t now = job_parameter(&live->parameters, i);
        const uint64_t then = job_parameter(&job->parameters, i);
        if (now != then) {
            g_string_append_printf(text, "the %s is 0x%" PRIx64 ", recorded 0x%" PRIx64,
                                   job_parameter_name(i), now, then);
            return;
        }
    }
    for (guint i = 0; i < job->inputs->len; i++) {
        const struct recorded_input *input = &g_array_index(job->inputs, struct recorded_input, i);
        if (input_differs(core, live, input)) {
            describe_input(text, core, live, job, input);
            return;
        }
    }
    uint64_t page;
    if (find_newly_writable_page(core, live, job, &page)) {
        g_string_append_printf(text, "the page at 0x%" PRIx64 " is writable, and was not", page);
    }
}

char *explain_miss(const struct core *core, const struct recording *recording,
                   const struct live_job *live)
{
    const struct recorded_job *nearest = find_nearest(core, recording, live);
    if (!nearest) {
        return g_strdup("the recording holds no job that ran");
    }
    /* Not the whole path: this text goes into a new recording, which must repeat anywhere. */
    g_autofree char *name = g_path_get_basename(trace_path(nearest->trace));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "nearest is job %" PRIu64 " of %s%s; first difference: ", nearest->number,
                    name, nearest->coarse ? ", which is coarse" : "");
    describe_difference(text, core, live, nearest);
    return g_string_free(text, FALSE);
}

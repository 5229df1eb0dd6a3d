/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job whose results come from a recording. */
#include "jobs/job-state.h"

#include <inttypes.h>

/* The inputs and the refusing pages are in rising order, so each report names the lowest. */
static void access_inputs(const struct job *job)
{
    const struct recorded_job *recorded = job->recorded;
    bool may_report = recorded->outcome == JOB_FINISHED;

    for (guint i = 0; i < recorded->inputs->len; i++) {
        const uint64_t address = g_array_index(recorded->inputs, struct recorded_input, i).address;
        if (!job_access(job, address, MMU_READ) && may_report) {
            job_report_soft_fault(job, PAGE_BASE(address), MMU_READ);
            may_report = false;
        }
    }
    if (recorded->outcome == JOB_FINISHED && recorded->dropped && recorded->dropped->len > 0) {
        job_report_soft_fault(job, g_array_index(recorded->dropped, uint64_t, 0), MMU_WRITE);
    }
}

static bool write_output(const struct job *job, const struct recorded_output *output)
{
    g_autoptr(GError) error = NULL;
    const uint8_t *bytes = trace_fetch(job->recorded->trace, output->bytes, &error);
    uint64_t physical;

    job_access(job, output->address, MMU_WRITE);
    uint8_t *destination = job_byte(job, output->address, MMU_WRITE, &physical);

    if (!bytes) {
        core_report(job->core, RULE_REPLAY_UNREADABLE, place_of_job(job->live.number, 0), "%s",
                    error->message);
    } else if (destination) {
        memcpy(destination, bytes, output->bytes.size);
        job_announce_output(job, output->address, output->bytes.size, bytes);
    } else {
        core_report(job->core, RULE_OUTPUT_DROPPED, place_of_job(job->live.number, output->address),
                    "job %" PRIu64 ": the recorded output at 0x%" PRIx64
                    " is dropped: the page is not mapped writable",
                    job->live.number, output->address);
        job_announce_dropped(job, PAGE_BASE(output->address));
    }
    return bytes != NULL;
}

static void end(struct job *job)
{
    const GArray *outputs = job->recorded->outputs;

    job->ended = true;
    for (guint i = 0; i < outputs->len; i++) {
        if (!write_output(job, &g_array_index(outputs, struct recorded_output, i))) {
            job->outcome = JOB_HUNG;
            return;
        }
    }
    job_report_outcome(job, "it did so in the recording");
}

static void step(struct job *job)
{
    const struct recorded_job *recorded = job->recorded;

    if (job_is_tiling(job) && recorded->tiler.duration_ns > 0) {
        /* The heap is the live driver's, so its events follow from the recorded demand. */
        const bool fits =
            job->truncated || (job->unbinned_bytes <= job->heap_bytes && !job->must_overflow);
        job->duration_ns = recorded->tiler.duration_ns;
        job->pause = fits ? JOB_STATE_TILED : JOB_STATE_HEAP_FULL;
    } else if (job->duration_ns < recorded->duration_ns) {
        job->duration_ns = recorded->duration_ns;
    } else {
        end(job);
    }
}

static void render_partially(struct job *job)
{
    job->unbinned_bytes -= MIN(job->unbinned_bytes, job->heap_bytes);
    job->must_overflow = false;
}

void playback_start(struct job *job, const struct recorded_job *recorded)
{
    static const struct job_origin origin = {step, .render_partially = render_partially};

    job->origin = &origin;
    job->source = JOB_REPLAYED;
    job->recorded = recorded;
    job->outcome = recorded->outcome;
    job->tiler.heap_bytes = job->unbinned_bytes = recorded->tiler.heap_bytes;
    job->tiler.memoryless = recorded->tiler.memoryless;
    job->must_overflow = job->live.meddling.overflows && !recorded->tiler.memoryless;
    job->images = recorded->images ? g_byte_array_ref(recorded->images) : NULL;
    /* A coarse job lists all that it could have read. */
    if (!recorded->coarse) {
        access_inputs(job);
    }
    if (!core_is_observed(job->core)) {
        return;
    }
    for (guint i = 0; i < recorded->inputs->len; i++) {
        const struct recorded_input *input =
            &g_array_index(recorded->inputs, struct recorded_input, i);
        job_announce_input(job, input->address, input->size, input->hash);
    }
    for (guint i = 0; recorded->dropped && i < recorded->dropped->len; i++) {
        job_announce_dropped(job, g_array_index(recorded->dropped, uint64_t, i));
    }
}

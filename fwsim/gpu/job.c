/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/job.h"

#include "gpu/footprint.h"

#include <inttypes.h>

#define MAX_BYTES_SHOWN 40

void *gpu_job_new(struct gpu *gpu, const struct gpu_job_options *options,
                  const struct gpu_job_kind *kind, size_t size)
{
    /* Not calloc(), which passes the thread's cache by. */
    struct gpu_job *job = memset(g_malloc(size), 0, size);
    job->gpu = gpu;
    job->kind = kind;
    job->memory.space = options->memory;
    job->memory.hard_faults = options->hard_faults;
    job->memory.footprint =
        options->track_footprint ? footprint_new(gpu->idle_footprint_pages) : NULL;
    g_mutex_init(&job->memory.lock);
    job->budget = options->instruction_budget ? options->instruction_budget : GPU_JOB_BUDGET;
    job->group_budget = options->instruction_budget ? job->budget : GPU_GROUP_BUDGET;
    job->lane_budget = options->instruction_budget ? UINT64_MAX : GPU_GROUP_LANE_BUDGET;
    return job;
}

void gpu_job_free(struct gpu_job *job)
{
    if (!job) {
        return;
    }
    job->kind->clear(job);
    if (job->memory.footprint) {
        footprint_free(job->memory.footprint);
    }
    g_mutex_clear(&job->memory.lock);
    g_free(job);
}

static void run_slice(struct gpu_job *job)
{
    gpu_port_attach(&job->gpu->ports[0], &job->memory, NULL);
    job->pause = GPU_JOB_RUNNING;
    job->done = job->kind->step(job);
    if (job->memory.footprint && !footprint_end_step(job->memory.footprint)) {
        gpu_fail(&job->failure, GPU_JOB_UNSUPPORTED,
                 "the job touches more than %d pages, the most that can be recorded",
                 FOOTPRINT_MAX_PAGES);
    }
    if (job->instructions > job->budget) {
        gpu_fail(&job->failure, GPU_JOB_HUNG,
                 "the job is past its budget of %" PRIu64 " instructions", job->budget);
    }
}

enum gpu_job_state gpu_job_step(struct gpu_job *job)
{
    if (!job->done && !gpu_failed(&job->failure)) {
        run_slice(job);
    }
    if (gpu_failed(&job->failure)) {
        return job->failure.state;
    }
    return job->done ? GPU_JOB_DONE : job->pause;
}

uint64_t gpu_job_instructions(const struct gpu_job *job)
{
    return job->instructions;
}

const char *gpu_job_error(const struct gpu_job *job)
{
    return gpu_failed(&job->failure) ? job->failure.message : NULL;
}

bool gpu_job_first_refused_page(const struct gpu_job *job, enum gpu_access access, uint64_t *page)
{
    *page = PAGE_BASE(job->memory.first_refused[access]);
    return job->memory.first_refused[access] != 0;
}

void gpu_job_visit_footprint(const struct gpu_job *job, enum gpu_use use, gpu_range_fn *visit,
                             void *context)
{
    if (job->memory.footprint) {
        footprint_visit(job->memory.footprint, use, visit, context);
    }
}

bool gpu_fail(struct gpu_failure *failure, enum gpu_job_state state, const char *format, ...)
{
    if (!gpu_failed(failure)) {
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(failure->message, sizeof(failure->message), format, arguments);
        va_end(arguments);
        failure->state = state;
    }
    return false;
}

bool gpu_fail_at(struct gpu_failure *failure, enum gpu_job_state state, const char *what,
                 uint64_t address, const void *bytes, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) shown = g_string_new(NULL);
    for (size_t i = 0; i < MIN(size, MAX_BYTES_SHOWN); i++) {
        g_string_append_printf(shown, "%s%02x", i ? " " : " (", ((const uint8_t *)bytes)[i]);
    }
    return gpu_fail(failure, state, "%s at 0x%" PRIx64 "%s%s: %s", what, address, shown->str,
                    size ? ")" : "", cause);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobs/job.h"

#include <inttypes.h>

#include "gpu/gpu.h"
#include "jobs/miss.h"
#include "soc/mmu.h"

/* The timing model. The first is the published figure for a small job on the A18 Pro. */
#define JOB_BASE_NS MICROSECONDS(13)
#define INSTRUCTIONS_PER_NS 16

struct job_runner {
    struct core *core;
    const struct recording *recording;
    struct matcher *matcher;
    enum fwsim_on_miss on_miss;
    struct gpu *gpu; /* made when first needed, so a replay has none */
};

struct job {
    struct core *core;
    struct live_job live;
    enum job_source source;
    enum job_outcome outcome;
    const struct recorded_job *recorded;
    struct gpu_job *execution; /* until it has run to its end */
    uint64_t start_ns;
    uint64_t duration_ns; /* so far, while it executes */
};

struct job_runner *job_runner_new(struct core *core, const struct recording *recording,
                                  enum fwsim_on_miss on_miss)
{
    struct job_runner *runner = g_new(struct job_runner, 1);
    *runner = (struct job_runner){core, recording, recording ? matcher_new(core, recording) : NULL,
                                  on_miss, NULL};
    return runner;
}

void job_runner_free(struct job_runner *runner)
{
    g_clear_pointer(&runner->matcher, matcher_free);
    g_clear_pointer(&runner->gpu, gpu_free);
    g_free(runner);
}

static uint8_t *map_byte(const struct job *job, uint64_t address, enum mmu_access access,
                         uint64_t *physical)
{
    return mmu_gpu_byte(job->core, job->live.context, address, access, physical);
}

static uint8_t *map_page(void *job, uint64_t address, enum gpu_access access)
{
    uint64_t physical;
    return map_byte(job, address, access == GPU_WRITE ? MMU_WRITE : MMU_READ, &physical);
}

static void announce_input(const struct job *job, uint64_t address, size_t size, uint64_t hash)
{
    uint64_t physical;
    map_byte(job, address, MMU_READ, &physical);
    core_emit(job->core, &(struct event){EVENT_JOB_INPUT, .input = {job->live.number, address,
                                                                    physical, size, hash}});
}

static void announce_read(void *job, uint64_t address, size_t size, const uint8_t *bytes)
{
    announce_input(job, address, size, trace_hash(bytes, size));
}

static void announce_output(void *context, uint64_t address, size_t size, const uint8_t *bytes)
{
    const struct job *job = context;
    uint64_t physical;
    map_byte(job, address, MMU_WRITE, &physical);
    core_emit(job->core,
              &(struct event){EVENT_JOB_OUTPUT, .output = {job->live.number, address, physical},
                              .data = bytes, .size = size});
}

static void announce_dropped(void *context, uint64_t address, G_GNUC_UNUSED size_t size,
                             G_GNUC_UNUSED const uint8_t *bytes)
{
    const struct job *job = context;
    core_emit(job->core,
              &(struct event){EVENT_JOB_DROPPED, .dropped = {job->live.number, address}});
}

static void start_execution(struct job_runner *runner, struct job *job)
{
    const struct job_parameters *parameters = &job->live.parameters;
    const struct gpu_job_options options = {
        .memory = {job, map_page},
        .hard_faults = job->live.hard_faults,
        .track_footprint = job->core->observer.event != NULL,
    };
    const struct gpu_compute compute = {parameters->stream, parameters->sampler_heap,
                                        (uint32_t)parameters->sampler_count};
    if (!runner->gpu) {
        runner->gpu = gpu_new(0);
    }
    job->source = JOB_EXECUTED;
    job->execution = gpu_job_new_compute(runner->gpu, &options, &compute);
}

static void report_failure(struct job *job, enum fwsim_severity severity, const char *name,
                           const char *what)
{
    core_report(job->core, severity, name, "job %" PRIu64 " %s: %s", job->live.number, what,
                job->execution ? gpu_job_error(job->execution) : "it did so in the recording");
}

static void report_outcome(struct job *job)
{
    if (job->outcome == JOB_HUNG) {
        report_failure(job, FWSIM_WARNING, "job-hung", "will never finish");
    } else if (job->outcome == JOB_FAULTED) {
        report_failure(job, FWSIM_FINDING, "gpu-fault", "faults");
    }
}

static void continue_execution(struct job *job)
{
    const enum gpu_job_state state = gpu_job_step(job->execution);
    job->duration_ns = JOB_BASE_NS + gpu_job_instructions(job->execution) / INSTRUCTIONS_PER_NS;
    if (state == GPU_JOB_RUNNING) {
        return;
    }

    if (state == GPU_JOB_UNSUPPORTED) {
        report_failure(job, FWSIM_FINDING, "executor-unsupported", "cannot be executed");
        job->source = JOB_RETIRED;
    } else if (state != GPU_JOB_DONE) {
        job->outcome = state == GPU_JOB_HUNG ? JOB_HUNG : JOB_FAULTED;
        report_outcome(job);
    }
    if (job->core->observer.event) {
        gpu_job_visit_footprint(job->execution, GPU_USE_INPUT, announce_read, job);
        gpu_job_visit_footprint(job->execution, GPU_USE_DROPPED, announce_dropped, job);
        gpu_job_visit_footprint(job->execution, GPU_USE_OUTPUT, announce_output, job);
    }
    g_clear_pointer(&job->execution, gpu_job_free);
}

static void start_replay(struct job *job, const struct recorded_job *recorded)
{
    job->source = JOB_REPLAYED;
    job->recorded = recorded;
    job->outcome = recorded->outcome;
    job->duration_ns = recorded->duration_ns;
    if (!job->core->observer.event) {
        return;
    }
    for (guint i = 0; i < recorded->inputs->len; i++) {
        const struct recorded_input *input =
            &g_array_index(recorded->inputs, struct recorded_input, i);
        announce_input(job, input->address, input->size, input->hash);
    }
    for (guint i = 0; recorded->dropped && i < recorded->dropped->len; i++) {
        announce_dropped(job, g_array_index(recorded->dropped, uint64_t, i), 0, NULL);
    }
}

static void finish_replay(struct job *job)
{
    const struct recorded_job *recorded = job->recorded;
    for (guint i = 0; i < recorded->outputs->len; i++) {
        const struct recorded_output *output =
            &g_array_index(recorded->outputs, struct recorded_output, i);
        g_autoptr(GError) error = NULL;
        const uint8_t *bytes = trace_fetch(recorded->trace, output->bytes, &error);
        uint64_t physical;
        uint8_t *destination = map_byte(job, output->address, MMU_WRITE, &physical);

        if (!bytes) {
            core_report(job->core, FWSIM_FATAL, "replay-unreadable", "%s", error->message);
            job->outcome = JOB_HUNG;
            return;
        }
        if (destination) {
            memcpy(destination, bytes, output->bytes.size);
            announce_output(job, output->address, output->bytes.size, bytes);
        } else {
            core_report(job->core, FWSIM_WARNING, "output-dropped",
                        "job %" PRIu64 ": the recorded output at 0x%" PRIx64
                        " is dropped: the page is not mapped writable",
                        job->live.number, output->address);
            announce_dropped(job, PAGE_BASE(output->address), 0, NULL);
        }
    }
    report_outcome(job);
}

static void handle_miss(struct job_runner *runner, struct job *job)
{
    struct core *core = runner->core;
    const bool fatal = runner->on_miss == FWSIM_ON_MISS_FAIL;
    g_autofree char *explanation = core_would_show_report(core, "replay-miss")
                                       ? explain_miss(core, runner->recording, &job->live)
                                       : NULL;

    core->stats.replay_misses++;
    core_report(core, fatal ? FWSIM_FATAL : FWSIM_WARNING, "replay-miss",
                "job %" PRIu64 " matches no recorded job; %s", job->live.number,
                explanation ? explanation : "");
    if (fatal) {
        job->outcome = JOB_HUNG;
    } else if (runner->on_miss == FWSIM_ON_MISS_EXECUTE) {
        start_execution(runner, job);
    }
}

struct job *job_start(struct job_runner *runner, const struct live_job *live)
{
    struct job *job = g_new(struct job, 1);
    *job = (struct job){
        .core = runner->core,
        .live = *live,
        .source = JOB_RETIRED,
        .start_ns = runner->core->now_ns,
        .duration_ns = JOB_BASE_NS,
    };

    struct job_parameters *parameters = &job->live.parameters;
    const bool is_compute = parameters->engine == ENGINE_COMPUTE;
    if (is_compute) {
        const struct gpu_address_space memory = {job, map_page};
        parameters->stream = gpu_compute_skip_prologue(&memory, parameters->stream);
    }
    core_emit(job->core, &(struct event){EVENT_JOB_BEGIN, .begin = {live->number, live->context,
                                                                    live->work, *parameters}});

    const struct recorded_job *recorded = NULL;
    if (!is_compute) {
        core_report(job->core, FWSIM_WARNING, "render-not-run",
                    "job %" PRIu64 " is a %s Work, which the model retires without running",
                    live->number, engine_name((enum engine)parameters->engine));
    } else if (!runner->matcher) {
        start_execution(runner, job);
    } else if ((recorded = matcher_take(runner->matcher, &job->live))) {
        start_replay(job, recorded);
    } else {
        handle_miss(runner, job);
    }
    return job;
}

void job_free(struct job *job)
{
    g_clear_pointer(&job->execution, gpu_job_free);
    g_free(job);
}

enum job_state job_advance(struct job *job, uint64_t *delay_ns)
{
    if (job->execution) {
        continue_execution(job);
    }
    const uint64_t elapsed_ns = job->core->now_ns - job->start_ns;
    if (job->execution || elapsed_ns < job->duration_ns) {
        *delay_ns = job->duration_ns - MIN(elapsed_ns, job->duration_ns);
        return JOB_STATE_BUSY;
    }

    if (job->recorded) {
        finish_replay(job);
    }
    static const enum job_state states[] = {
        [JOB_FINISHED] = JOB_STATE_DONE,
        [JOB_HUNG] = JOB_STATE_STUCK,
        [JOB_FAULTED] = JOB_STATE_FAULTED,
    };
    return states[job->outcome];
}

void job_announce_end(const struct job *job)
{
    core_emit(job->core, &(struct event){EVENT_JOB_END, .end = {job->live.number, job->source,
                                                                job->outcome, job->duration_ns}});
}

enum job_source job_source(const struct job *job)
{
    return job->source;
}

const GArray *job_unexplained_writes(const struct job *job)
{
    return job->recorded ? job->recorded->unexplained : NULL;
}

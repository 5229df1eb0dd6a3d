/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/compute/wave.h"

#include "gpu/speculation.h"

/* More chunks than threads even out the threads' shares. */
#define CHUNKS_PER_WORKER 4
#define MIN_WAVE_INSTRUCTIONS 8192

/* Consecutive workgroups that one thread runs ahead of their turn. */
struct chunk {
    struct speculation *speculation;
    uint64_t first;
    uint64_t end;
    uint64_t instructions;
    bool complete;
};

struct wave {
    struct gpu_job *job;
    const struct dispatch *dispatch;
    uint64_t quota;
    struct runner *runners; /* one for each worker */
    struct chunk *chunks;
};

static unsigned max_chunks(const struct gpu *gpu)
{
    return gpu->worker_count * CHUNKS_PER_WORKER;
}

struct wave *wave_new(struct gpu_job *job)
{
    struct wave *wave = g_new0(struct wave, 1);
    wave->job = job;
    wave->runners = g_new0(struct runner, job->gpu->worker_count);
    wave->chunks = g_new0(struct chunk, max_chunks(job->gpu));
    return wave;
}

void wave_free(struct wave *wave)
{
    const struct gpu *gpu = wave->job->gpu;
    for (unsigned i = 0; i < gpu->worker_count; i++) {
        runner_clear(&wave->runners[i]);
    }
    for (unsigned i = 0; i < max_chunks(gpu); i++) {
        speculation_free(wave->chunks[i].speculation);
    }
    g_free(wave->runners);
    g_free(wave->chunks);
    g_free(wave);
}

bool wave_is_worthwhile(const struct gpu *gpu, uint64_t groups, uint64_t group_cost)
{
    return gpu->worker_count > 1 && groups > 1 && groups * group_cost >= MIN_WAVE_INSTRUCTIONS;
}

static void run_chunk(void *context, unsigned worker, unsigned task)
{
    struct wave *wave = context;
    struct gpu_job *job = wave->job;
    struct chunk *chunk = &wave->chunks[task];
    struct runner *runner = &wave->runners[worker];
    struct gpu_port *port = &job->gpu->ports[worker];
    struct gpu_failure failure = {.state = GPU_JOB_RUNNING};

    if (!chunk->speculation) {
        chunk->speculation = speculation_new();
    }
    speculation_begin(chunk->speculation, job->memory.footprint);
    gpu_port_attach(port, &job->memory, chunk->speculation);
    runner_seek(runner, job->gpu, wave->dispatch, chunk->first);
    chunk->instructions = runner_run(runner, port, chunk->end, wave->quota, &failure);
    chunk->complete = runner->group == chunk->end && !speculation_spoiled(chunk->speculation);
    gpu_port_attach(port, &job->memory, NULL);
}

static bool is_valid(const struct wave *wave, unsigned index)
{
    const struct chunk *chunk = &wave->chunks[index];
    for (unsigned earlier = 0; chunk->complete && earlier < index; earlier++) {
        if (speculation_depends_on(chunk->speculation, wave->chunks[earlier].speculation)) {
            return false;
        }
    }
    return chunk->complete;
}

uint64_t wave_run(struct wave *wave, const struct dispatch *dispatch, uint64_t *next,
                  uint64_t groups, uint64_t quota)
{
    struct gpu *gpu = wave->job->gpu;
    const unsigned count = MIN(groups, max_chunks(gpu));
    for (unsigned i = 0; i < count; i++) {
        wave->chunks[i].first = *next + groups * i / count;
        wave->chunks[i].end = *next + groups * (i + 1) / count;
    }
    wave->dispatch = dispatch;
    wave->quota = quota;
    workers_run(gpu->workers, count, run_chunk, wave);

    uint64_t total = 0;
    for (unsigned i = 0; i < count; i++) {
        const struct chunk *chunk = &wave->chunks[i];
        if (!is_valid(wave, i) || total + chunk->instructions >= quota) {
            break;
        }
        speculation_commit(chunk->speculation, &gpu->ports[0]);
        total += chunk->instructions;
        *next = chunk->end;
    }
    return total;
}

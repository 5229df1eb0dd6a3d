/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobs/job-state.h"

uint8_t *job_byte(const struct job *job, uint64_t address, enum mmu_access access,
                  uint64_t *physical)
{
    return mmu_gpu_byte(job->core, job->live.context, address, access, physical);
}

static uint8_t *map_page(void *job, uint64_t address, enum gpu_access access)
{
    uint64_t physical;
    return job_byte(job, address, access == GPU_WRITE ? MMU_WRITE : MMU_READ, &physical);
}

struct gpu_address_space job_memory(struct job *job)
{
    return (struct gpu_address_space){job, map_page};
}

void job_announce_input(const struct job *job, uint64_t address, size_t size, uint64_t hash)
{
    uint64_t physical;
    job_byte(job, address, MMU_READ, &physical);
    core_emit(job->core, &(struct event){EVENT_JOB_INPUT, .input = {job->live.number, address,
                                                                    physical, size, hash}});
}

void job_announce_output(const struct job *job, uint64_t address, size_t size, const uint8_t *bytes)
{
    uint64_t physical;
    job_byte(job, address, MMU_WRITE, &physical);
    core_emit(job->core,
              &(struct event){EVENT_JOB_OUTPUT, .output = {job->live.number, address, physical, 0},
                              .data = bytes, .size = size});
}

void job_announce_dropped(const struct job *job, uint64_t address)
{
    core_emit(job->core,
              &(struct event){EVENT_JOB_DROPPED, .dropped = {job->live.number, address}});
}

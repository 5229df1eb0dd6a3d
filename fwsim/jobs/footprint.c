/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobs/job-state.h"

#include <inttypes.h>

#include "soc/tlb.h"

uint8_t *job_byte(const struct job *job, uint64_t address, enum mmu_access access,
                  uint64_t *physical)
{
    const unsigned space = mmu_context_space(job->live.context);
    const bool refused = access == MMU_WRITE && job->live.meddling.drops_stores;
    uint8_t *page = !refused && tlb_look(job->core->tlb, space, address, access, physical) == MMU_OK
                        ? core_ram_page(job->core, *physical)
                        : NULL;
    if (!page) {
        *physical = 0;
        return NULL;
    }
    return page + PAGE_OFFSET(address);
}

static uint8_t *map_page(void *opaque, uint64_t address, enum gpu_access access)
{
    struct job *job = opaque;
    struct tlb *tlb = job->core->tlb;
    struct view *view = tlb_held(tlb, mmu_context_space(job->live.context), address);
    uint64_t physical;

    return view && access == GPU_READ && view->bytes
               ? view_byte(&tlb->views, view, address, MMU_READ)
               : job_byte(job, address, access == GPU_WRITE ? MMU_WRITE : MMU_READ, &physical);
}

struct gpu_address_space job_memory(struct job *job)
{
    return (struct gpu_address_space){job, map_page};
}

static uint8_t *use_page(void *opaque, uint64_t address, enum gpu_access access)
{
    struct job *job = opaque;
    struct tlb *tlb = job->core->tlb;
    const unsigned space = mmu_context_space(job->live.context);
    uint8_t *byte =
        access == GPU_READ ? tlb_hit_for_reading(tlb, space, address, job->live.number) : NULL;

    if (byte) {
        return byte;
    }
    tlb_defer(tlb, address);
    return map_page(job, address, access);
}

struct gpu_address_space job_engine_memory(struct job *job)
{
    return (struct gpu_address_space){job, use_page};
}

void job_settle_accesses(const struct job *job)
{
    tlb_settle(job->core->tlb, mmu_context_space(job->live.context), job->live.number);
}

bool job_access(const struct job *job, uint64_t address, enum mmu_access access)
{
    uint64_t physical;
    return tlb_translate(job->core->tlb, mmu_context_space(job->live.context), address, access,
                         job->live.number, &physical) == MMU_OK;
}

void job_report_soft_fault(const struct job *job, uint64_t page, enum mmu_access access)
{
    uint64_t physical;
    const enum mmu_result result =
        tlb_look(job->core->tlb, mmu_context_space(job->live.context), page, access, &physical);
    const char *state = result == MMU_OK && job->live.meddling.drops_stores
                            ? "hidden by an injected fault"
                            : mmu_result_text(result == MMU_OK ? MMU_NO_MEMORY : result);

    core_report(job->core, RULE_SOFT_FAULT, place_of_job(job->live.number, page),
                "job %" PRIu64 " %s the page at 0x%" PRIx64 ", which is %s, so %s",
                job->live.number, access == MMU_READ ? "read" : "wrote", page, state,
                access == MMU_READ ? "it got zeros" : "the stores were dropped");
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

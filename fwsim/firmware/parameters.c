/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fetches a job's setup from its Works. */
#include "firmware/state.h"

#include "jobs/setup.h"
#include "soc/tlb.h"

/* The engine fetches the list itself, through context 0, where the tables have that alias. */
static bool fetch_list(struct firmware *fw, const struct item *work, struct register_list *list)
{
    const uint64_t count = fw_get(fw, work->object, F_REGISTER_COUNT);

    list->size = count * fw->structs[ABI_REGISTER_ENTRY].size;
    if (list->size > sizeof(list->bytes)) {
        fw_crash(fw, "job %" PRIu64 " lists %" PRIu64 " registers, more than a Work has room for",
                 work->number, count);
    }
    if (!fw_is_running(fw)) {
        return false;
    }
    if (!fw_has(fw, work->object.type, F_REGISTERS)) {
        fw_get_bytes(fw, work->object, F_REGISTER_LIST, list->bytes, list->size);
        return fw_is_running(fw);
    }

    const uint64_t address = fw_get(fw, work->object, F_REGISTERS);
    const enum mmu_result result =
        tlb_read(fw->tlb, REGISTER_LIST_CONTEXT, address, work->number, list->bytes, list->size);
    if (result != MMU_OK) {
        core_report(
            fw->core, RULE_GPU_FAULT, place_of_job(work->number, address),
            "job %" PRIu64 " faults: its %s register list at 0x%" PRIx64 " is %s in context 0",
            work->number, engine_name(work->opcode->engine), address, mmu_result_text(result));
        engine_halt_on_fault(fw, REGISTER_LIST_CONTEXT, address);
    }
    return result == MMU_OK;
}

static uint64_t get_field(void *fw, struct abi_object object, enum abi_field_id field)
{
    return fw_get(fw, object, field);
}

static void choose_context(const struct firmware *fw, const struct job_setup *setup,
                           struct live_job *live)
{
    const struct register_field *spare = &fw->chip->spare_context;
    uint64_t physical;

    if (spare->mask && spare->list == live->parameters.command.engine &&
        mmu_translate_gpu(fw->core, live->context, live->parameters.command.stream, MMU_READ,
                          &physical) == MMU_NO_CONTEXT) {
        live->context = setup_register(setup, spare);
    }
}

bool parameters_read(struct firmware *fw, const struct item *work, struct live_job *live)
{
    const enum engine engine = work->opcode->engine;
    struct job_setup setup; /* not zeroed, since it is large and every job has one */

    setup.chip = fw->chip;
    setup.work = work->fragment ? work->fragment->object : work->object;
    setup.opaque = fw;
    setup.get = get_field;
    if (!fetch_list(fw, work, &setup.lists[engine]) ||
        (work->fragment && !fetch_list(fw, work->fragment, &setup.lists[ENGINE_FRAGMENT]))) {
        return false;
    }
    live->parameters = setup_parameters(&setup, engine);
    choose_context(fw, &setup, live);
    return fw_is_running(fw);
}

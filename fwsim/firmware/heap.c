/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tiler heap: binding, growth, partial renders and the memory limit. */
#include "firmware/state.h"

#include "soc/tlb.h"

#define BLOCK_LIMIT (TILER_WINDOW_SIZE / HEAP_BLOCK_SIZE)

static struct item *tiling_work(const struct firmware *fw)
{
    return fw->engines[ENGINE_TILER].work;
}

static uint64_t slot_of(const struct firmware *fw, const struct heap *heap)
{
    return (uint64_t)(heap - fw->heaps);
}

static void announce(const struct firmware *fw, const struct item *work, enum heap_step step)
{
    core_emit(fw->core,
              &(struct event){EVENT_HEAP, .heap = {work->number, step, work->heap->blocks}});
}

static bool lists_can_hold(struct firmware *fw, struct abi_object descriptor, uint64_t blocks)
{
    const uint64_t listed_pages = fw_get(fw, descriptor, F_PAGE_LIST_SIZE) / sizeof(uint32_t);
    const uint64_t declared = fw_get(fw, descriptor, F_BLOCK_LIMIT);
    const uint64_t room = MIN(MIN(declared, listed_pages / HEAP_PAGES_PER_BLOCK), BLOCK_LIMIT);

    if (blocks > room) {
        fw_crash(fw,
                 "the heap at 0x%" PRIx64 " is given %" PRIu64 " blocks, but has room for %" PRIu64,
                 descriptor.address, blocks, room);
    }
    return fw_is_running(fw);
}

void heap_bind(struct firmware *fw, struct abi_object item)
{
    const uint64_t slot = fw_get(fw, item, F_HEAP_SLOT);
    const uint64_t blocks = fw_get(fw, item, F_BLOCKS);
    const struct abi_object descriptor = fw_follow(fw, item, F_HEAP);

    if (slot >= HEAP_SLOT_COUNT || fw->heaps[slot].in_use) {
        fw_crash(fw, "the item at 0x%" PRIx64 " binds heap slot %" PRIu64 ", which %s",
                 item.address, slot, slot >= HEAP_SLOT_COUNT ? "does not exist" : "is in use");
    } else if (lists_can_hold(fw, descriptor, blocks)) {
        fw->heaps[slot] = (struct heap){descriptor, .blocks = (uint32_t)blocks};
    }
}

bool heaps_are_modelled(const struct firmware *fw)
{
    return chip_has(fw->chip, ABI_HEAP_ITEM);
}

struct heap *heap_find(struct firmware *fw, struct abi_object work)
{
    if (!heaps_are_modelled(fw)) {
        return &fw->heaps[0];
    }
    const uint64_t slot = fw_get(fw, work, F_HEAP_SLOT);
    const uint64_t descriptor = fw_follow(fw, work, F_HEAP).address;
    return slot < HEAP_SLOT_COUNT && descriptor && fw->heaps[slot].descriptor.address == descriptor
               ? &fw->heaps[slot]
               : NULL;
}

static uint64_t first_page_of(struct firmware *fw, const struct heap *heap, uint32_t block)
{
    struct abi_object entry = fw_follow(fw, heap->descriptor, F_BLOCK_LIST);
    entry.address += block * sizeof(uint64_t);
    return (uint32_t)fw_get(fw, entry, F_VALUE);
}

/* The executor keeps its geometry elsewhere, so nothing else would notice a missing block. */
static bool block_is_mapped(struct firmware *fw, const struct item *work, uint32_t block)
{
    const uint64_t context = fw_get(fw, work->object, F_CONTEXT);
    const uint64_t start =
        fw->chip->window_base + first_page_of(fw, work->heap, block) * HEAP_PAGE_SIZE;

    for (uint64_t address = start; address < start + HEAP_BLOCK_SIZE && fw_is_running(fw);
         address += FWSIM_PAGE_SIZE) {
        uint64_t physical;
        const enum mmu_result result = tlb_translate(fw->tlb, mmu_context_space(context), address,
                                                     MMU_WRITE, work->number, &physical);
        if (result != MMU_OK) {
            core_report(fw->core, RULE_GPU_FAULT, place_of_job(work->number, address),
                        "job %" PRIu64 " faults: block %" PRIu32 " of its heap, at 0x%" PRIx64
                        ", is %s",
                        work->number, block, address, mmu_result_text(result));
            engine_halt_on_fault(fw, context, address);
            return false;
        }
    }
    return fw_is_running(fw);
}

static bool give_blocks_to_job(struct firmware *fw)
{
    const struct item *work = tiling_work(fw);
    struct heap *heap = work->heap;

    for (; heap->checked_blocks < heap->blocks; heap->checked_blocks++) {
        if (!block_is_mapped(fw, work, heap->checked_blocks)) {
            return false;
        }
    }
    if (work->job) {
        job_set_heap(work->job, heap->blocks * HEAP_BLOCK_SIZE);
    }
    return true;
}

bool heap_attach(struct firmware *fw)
{
    const struct item *work = tiling_work(fw);
    if (!heaps_are_modelled(fw)) {
        job_set_heap(work->job, BLOCK_LIMIT * HEAP_BLOCK_SIZE);
        return true;
    }
    fw_follow(fw, work->heap->descriptor, F_USE_COUNT);
    work->heap->refused = !fw_get(fw, work->object, F_MAY_GROW);
    return give_blocks_to_job(fw);
}

/* The reply must repeat every field. The last two are opaque to the host. */
static void ask_to_grow(struct firmware *fw, struct item *work)
{
    struct field_value *fields = fw->growth_request;
    fields[0] = (struct field_value){F_CONTEXT, fw_get(fw, work->object, F_CONTEXT)};
    fields[1] = (struct field_value){F_HEAP_SLOT, slot_of(fw, work->heap)};
    fields[2] = (struct field_value){F_REQUEST_NUMBER, work->heap->request_number};
    fields[3] = (struct field_value){F_SUBPIPE, work->lane->priority_class};
    fields[4] = (struct field_value){F_HALT_COUNT, work->number + fw->halt_count_offset};

    fw->heap_question = HEAP_ASKED_TO_GROW;
    fw->asker = work;
    events_post(fw, ABI_GROW_EVENT, fw->chip->grow_event, fields, GROWTH_FIELDS);
}

bool heap_ask_early(struct firmware *fw, struct item *work)
{
    work->heap = heap_find(fw, work->object);
    if (work->heap && !fw->asker) {
        ask_to_grow(fw, work);
    }
    return fw->asker == work;
}

static void report_limit(struct firmware *fw)
{
    const struct abi_object fragment = tiling_work(fw)->fragment->object;
    const struct field_value fields[] = {
        {F_ENGINE, ENGINE_FRAGMENT},
        {F_EVENT_NUMBER, fw_get(fw, fragment, F_EVENT_NUMBER)},
        {F_STAMP_VALUE, fw_get(fw, fragment, F_STAMP_VALUE)},
    };
    fw->core->stats.memory_limits++;
    announce(fw, tiling_work(fw), HEAP_LIMIT);
    fw->heap_question = HEAP_REPORTED_LIMIT;
    fw->asker = tiling_work(fw);
    events_post(fw, ABI_LIMIT_EVENT, fw->chip->limit_event, fields, G_N_ELEMENTS(fields));
}

static bool fields_agree(struct firmware *fw, enum rule rule, uint64_t job,
                         struct abi_object object, const struct field_value *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t value = fw_get(fw, object, expected[i].id);
        if (value != expected[i].value && fw_is_running(fw)) {
            core_report(fw->core, rule, place_of_field(fw->core, object, expected[i].id, job),
                        "is 0x%" PRIx64 ", not 0x%" PRIx64 ", so the render stalls", value,
                        expected[i].value);
            return false;
        }
    }
    return fw_is_running(fw);
}

static bool render_partially(struct firmware *fw)
{
    const struct item *work = tiling_work(fw);
    /* Only these lead real firmware to the fragment Work. */
    const struct field_value link[] = {
        {F_FRAGMENT_EVENT, fw_get(fw, work->fragment->object, F_EVENT_NUMBER)},
        {F_FRAGMENT_STAMP, fw_get(fw, work->fragment->object, F_STAMP_VALUE)},
    };
    if (!fields_agree(fw, RULE_PARTIAL_RENDER_LINK, work->number, work->object, link,
                      G_N_ELEMENTS(link))) {
        return false;
    }

    const struct abi_object scene = fw_follow(fw, work->object, F_SCENE);
    fw_set(fw, scene, F_OVERFLOWS, fw_get(fw, scene, F_OVERFLOWS) + 1);
    fw->core->stats.partial_renders++;
    announce(fw, work, HEAP_PARTIAL_RENDER);
    job_render_partially(work->job);
    return true;
}

bool heap_make_room(struct firmware *fw)
{
    struct item *work = tiling_work(fw);
    const bool forced = work->meddling.overflows && job_can_render_partially(work->job);

    work->meddling.overflows = false;
    if (!heaps_are_modelled(fw)) {
        fw_crash(fw, "job %" PRIu64 " needs a larger heap than the tiler can address",
                 work->number);
    } else if (forced || (work->heap->refused && job_can_render_partially(work->job))) {
        return render_partially(fw);
    } else if (!fw->asker && !work->heap->refused) {
        ask_to_grow(fw, work);
    } else if (!fw->asker) {
        report_limit(fw);
    }
    return false;
}

bool heap_feign_shortage(struct firmware *fw)
{
    struct item *work = tiling_work(fw);
    struct feigned_shortage *shortage = &work->shortage;

    if (shortage->requests == 0 && !shortage->to_the_limit) {
        return false;
    }
    if (fw->asker) {
        return true;
    }
    if (shortage->requests > 0 || !work->heap->refused) {
        shortage->requests -= shortage->requests > 0;
        ask_to_grow(fw, work);
    } else {
        *shortage = (struct feigned_shortage){.at_the_limit = true};
        report_limit(fw);
    }
    return true;
}

static bool answers(struct firmware *fw, struct abi_object reply, enum heap_question question)
{
    if (fw->heap_question != question) {
        core_report(fw->core, RULE_REPLY_MISMATCH, place_of_object(reply, 0), "answers no event");
    }
    return fw->heap_question == question;
}

static void resume_tiling(struct firmware *fw)
{
    fw->heap_question = HEAP_ASKED_NOTHING;
    fw->asker = NULL;
    engine_resume(&fw->engines[ENGINE_TILER]);
}

/* In one store, because a trace would otherwise hold thousands. */
static void extend_page_list(struct firmware *fw, const struct heap *heap, uint32_t pages)
{
    const uint32_t listed = heap->blocks * HEAP_PAGES_PER_BLOCK;
    uint32_t *added = g_new(uint32_t, pages - listed);
    const uint64_t end =
        fw_follow(fw, heap->descriptor, F_PAGE_LIST).address + listed * sizeof(*added);

    for (uint32_t page = listed; page < pages; page++) {
        added[page - listed] = (uint32_t)first_page_of(fw, heap, page / HEAP_PAGES_PER_BLOCK) +
                               page % HEAP_PAGES_PER_BLOCK;
    }
    const enum mmu_result result = fw_try_write(fw, end, added, (pages - listed) * sizeof(*added));
    g_free(added);
    if (result != MMU_OK) {
        g_autofree char *text =
            g_strdup_printf("cannot extend the heap's page list at 0x%" PRIx64 ": it is %s", end,
                            mmu_result_text(result));
        fw_data_abort(fw, end, text);
    }
}

static void take_in_blocks(struct firmware *fw, struct heap *heap, uint32_t total)
{
    const struct abi_object table = fw_boot_object(fw, ABI_TILER_TABLE);
    const uint32_t pages = total * HEAP_PAGES_PER_BLOCK;

    extend_page_list(fw, heap, pages);
    heap->blocks = total;
    fw_set(fw, heap->descriptor, F_BLOCKS, total);
    fw_set(fw, heap->descriptor, F_PAGES, pages);
    fw_set(fw, heap->descriptor, F_LAST_PAGE, pages - 1);
    fw_set(fw, fw_element(fw, table, F_ENTRIES, (unsigned)slot_of(fw, heap)), F_PAGES, pages);
}

/* False if the heap is no larger than before. */
static bool grow(struct firmware *fw, struct heap *heap)
{
    const uint64_t total = fw_get(fw, fw_follow(fw, heap->descriptor, F_HEAP_CONTROL), F_BLOCKS);
    if (!lists_can_hold(fw, heap->descriptor, total)) {
        return false;
    }
    if (total <= heap->blocks) {
        core_report(fw->core, RULE_REPLY_MISMATCH, place_of_job(fw->asker->number, 0),
                    "job %" PRIu64 " is granted growth, but heap-control.blocks is %" PRIu64
                    " and the heap has %" PRIu32,
                    fw->asker->number, total, heap->blocks);
        return false;
    }
    take_in_blocks(fw, heap, (uint32_t)total);
    fw->core->stats.heap_growths++;
    return true;
}

void heap_take_growth_reply(struct firmware *fw, struct abi_object reply)
{
    const struct item *work = fw->asker;
    if (!answers(fw, reply, HEAP_ASKED_TO_GROW) ||
        !fields_agree(fw, RULE_REPLY_MISMATCH, work->number, reply, fw->growth_request,
                      GROWTH_FIELDS)) {
        return;
    }

    work->heap->request_number++;
    const bool refused = !fw_get(fw, reply, F_GRANTED) || !grow(fw, work->heap);
    announce(fw, work, refused ? HEAP_REFUSED : HEAP_GROWN);
    if (work != tiling_work(fw)) {
        resume_tiling(fw);
        return;
    }
    work->heap->refused = refused;
    if (give_blocks_to_job(fw)) {
        resume_tiling(fw);
    }
}

void heap_take_limit_reply(struct firmware *fw, struct abi_object reply)
{
    if (!answers(fw, reply, HEAP_REPORTED_LIMIT)) {
        return;
    }
    struct item *work = fw->asker;
    const struct field_value expected[] = {
        {F_ENGINE, ENGINE_FRAGMENT},
        {F_QUEUE_RECORD, work->fragment->lane->record},
        {F_STAMP_VALUE, fw_get(fw, work->fragment->object, F_STAMP_VALUE)},
    };
    if (fields_agree(fw, RULE_REPLY_MISMATCH, work->number, reply, expected,
                     G_N_ELEMENTS(expected))) {
        if (!work->shortage.at_the_limit) {
            job_truncate(work->job);
        }
        work->shortage.at_the_limit = false;
        resume_tiling(fw);
    }
}

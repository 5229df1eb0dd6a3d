/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Passes the waits that are satisfied, and gives each idle engine its next Work.
 *
 * A render is matched and executed as one job, so its tiler Work starts only when its fragment
 * Work could follow it, or could follow the Work that is shading now. In the second case it is
 * "early", and does not end before that Work.
 */
#include "core/chance.h"
#include "firmware/state.h"

/* With a seed that varies the order. */
#define OVERTAKING_ODDS 2
#define NO_OVERLAP_ODDS 4

static bool wait_is_over(struct firmware *fw, struct abi_object wait)
{
    const struct abi_object stamp = fw_follow(fw, wait, F_LANE_STAMP);
    const uint32_t value = (uint32_t)fw_get(fw, wait, F_STAMP_VALUE);

    return stamp_reached((uint32_t)fw_get(fw, stamp, F_VALUE), value) &&
           !(fw_get(fw, wait, F_STRENGTH) && completion_owes_timestamps(fw, stamp.address, value));
}

static bool holds_back(struct firmware *fw, const struct item *item)
{
    return item->opcode->action == ACTION_WAIT_FOR_STAMP && !wait_is_over(fw, item->object);
}

/* The Work that is next on the lane and has no wait before it, or NULL. */
static struct item *next_work(struct firmware *fw, struct lane *lane)
{
    struct item *item;
    while ((item = items_peek(&lane->items)) && !item_is_work(item)) {
        if (holds_back(fw, item)) {
            return NULL;
        }
        if (item->opcode->action == ACTION_WAIT_FOR_STAMP &&
            lane->awaited_stamp != fw->last_render_stamp) {
            lane->awaited_stamp = fw_get(fw, item->object, F_LANE_STAMP);
        }
        item_free(fw, items_pop(&lane->items));
    }
    return item;
}

static bool is_fragment_of(struct firmware *fw, const struct item *item, uint64_t scene)
{
    return item_is_work(item) && item->opcode->engine == ENGINE_FRAGMENT && !item->job &&
           fw_get(fw, item->object, F_SCENE) == scene;
}

static bool awaits_work(struct firmware *fw, const struct item *wait, const struct item *work)
{
    return fw_get(fw, wait->object, F_LANE_STAMP) == fw_get(fw, work->object, F_LANE_STAMP) &&
           stamp_reached((uint32_t)fw_get(fw, work->object, F_STAMP_VALUE),
                         (uint32_t)fw_get(fw, wait->object, F_STAMP_VALUE));
}

/* The lane's next Work, if it is `tiler`'s and waits for nothing but that and `shading`. */
static struct item *fragment_on_lane(struct firmware *fw, const struct lane *lane,
                                     const struct item *tiler, uint64_t scene,
                                     const struct item *shading)
{
    const GList *first = lane->items.head;
    const GList *work = first;
    while (work && !item_is_work(work->data)) {
        work = work->next;
    }
    if (!work || !is_fragment_of(fw, work->data, scene)) {
        return NULL;
    }
    while (first != work && (!holds_back(fw, first->data) || awaits_work(fw, first->data, tiler) ||
                             (shading && awaits_work(fw, first->data, shading)))) {
        first = first->next;
    }
    return first == work ? work->data : NULL;
}

static struct item *ready_fragment(struct firmware *fw, const struct item *tiler,
                                   const struct item *shading)
{
    const uint64_t scene = fw_follow(fw, tiler->object, F_SCENE).address;
    struct item *fragment = NULL;

    for (const GList *lane = fw->waiting.head; lane && !fragment; lane = lane->next) {
        fragment = fragment_on_lane(fw, lane->data, tiler, scene, NULL);
    }
    return fragment || !shading ? fragment
                                : fragment_on_lane(fw, shading->lane, tiler, scene, shading);
}

/* The Work that a tiler Work may overlap, or NULL. Without waits, a host could not forbid that. */
static const struct item *work_to_overlap(const struct firmware *fw)
{
    const struct item *shading = fw->engines[ENGINE_FRAGMENT].work;
    return shading && chip_has(fw->chip, ABI_WAIT_ITEM) &&
                   !chance_one_in(fw->core, NO_OVERLAP_ODDS, CHANCE_NO_OVERLAP, shading->number)
               ? shading
               : NULL;
}

static bool can_start_tiling(struct firmware *fw, struct item *work)
{
    const struct item *shading = work_to_overlap(fw);
    struct heap *heap = heap_find(fw, work->object);
    const bool heap_serves = heap && (!heap->in_use || (shading && shading->heap == heap));

    work->heap = heap;
    work->fragment = heap_serves ? ready_fragment(fw, work, shading) : NULL;
    if (!work->fragment) {
        fw_arm(fw, &fw->timers[TIMER_HELD_RENDER], HOST_PATIENCE_NS);
        return false;
    }
    work->number = work->fragment->number;
    work->early = heap->in_use || work->fragment->lane->running;
    return true;
}

static bool can_start(struct firmware *fw, struct item *work)
{
    if (work->lane->held_by_fault || work == fw->asker) {
        return false;
    }
    /* With no wait items, the firmware itself holds a fragment Work back for its tiler Work. */
    if (work->opcode->engine == ENGINE_FRAGMENT && !chip_has(fw->chip, ABI_WAIT_ITEM)) {
        return work->job && !work->claimed;
    }
    return work->opcode->engine == ENGINE_TILER ? can_start_tiling(fw, work) : !work->claimed;
}

static void keep_gap_after_render(const struct firmware *fw, struct item *work)
{
    if (work->opcode->engine == ENGINE_COMPUTE && fw->last_render_stamp &&
        work->lane->awaited_stamp == fw->last_render_stamp) {
        const uint64_t gap_ns = chance_time(fw->core, fw->chip->timing.render_to_compute,
                                            CHANCE_RENDER_TO_COMPUTE, work->number);
        work->not_before_ns = MAX(work->not_before_ns, fw->last_render_end_ns + gap_ns);
    }
    work->lane->awaited_stamp = 0;
}

static void start(struct firmware *fw, struct lane *lane)
{
    struct item *work = items_peek(&lane->items);

    fw_cue(fw, (struct cue){CUE_START, .work = work});
    if (lane->held_by_fault || !fw_is_running(fw)) {
        return;
    }
    items_pop(&lane->items);
    if (work->fragment) {
        work->fragment->claimed = true;
        work->heap->in_use = true;
    }
    keep_gap_after_render(fw, work);
    lane->running = true;
    lane_update(fw, lane);
    engine_begin(&fw->engines[work->opcode->engine], work);
}

/* Within a class, the lane that has waited longest goes first, unless the seed says otherwise. */
static bool goes_before(const struct firmware *fw, const struct lane *lane, const struct lane *best,
                        enum engine engine)
{
    if (!best || lane->priority_class != best->priority_class) {
        return !best || lane->priority_class < best->priority_class;
    }
    return chance_one_in(fw->core, OVERTAKING_ODDS, CHANCE_OVERTAKING,
                         chance_mix(fw->core->stats.engine_works[engine], lane->record));
}

static struct lane *choose_lane(struct firmware *fw, enum engine engine)
{
    struct lane *best = NULL;
    for (const GList *link = fw->waiting.head; link; link = link->next) {
        struct lane *lane = link->data;
        struct item *work = items_peek(&lane->items);
        if (item_is_work(work) && work->opcode->engine == engine &&
            goes_before(fw, lane, best, engine) && can_start(fw, work)) {
            best = lane;
        }
    }
    return best;
}

/* Returns a bit for each engine that a Work now waits for. */
static unsigned pass_waits(struct firmware *fw)
{
    unsigned wanted = 0;

    for (const GList *link = fw->waiting.head; link;) {
        struct lane *lane = link->data;
        const struct item *work = next_work(fw, lane);

        link = link->next;
        if (work) {
            wanted |= BIT(work->opcode->engine);
        } else {
            lane_update(fw, lane);
        }
    }
    return wanted;
}

void schedule(struct firmware *fw)
{
    /* The tiler last, so that a fragment Work with no barrier runs first and is found out. */
    static const enum engine order[] = {ENGINE_COMPUTE, ENGINE_FRAGMENT, ENGINE_TILER};
    const unsigned wanted = pass_waits(fw);

    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        struct lane *lane;
        while (wanted & BIT(order[i]) && fw_is_running(fw) && !fw->halted &&
               !fw->engines[order[i]].work && (lane = choose_lane(fw, order[i]))) {
            start(fw, lane);
        }
    }
}

static bool fault_holds_a_lane(const struct firmware *fw)
{
    const GList *link = fw->waiting.head;
    while (link && !((const struct lane *)link->data)->held_by_fault) {
        link = link->next;
    }
    return link != NULL;
}

static bool any_engine_works(const struct firmware *fw)
{
    return fw->engines[ENGINE_TILER].work || fw->engines[ENGINE_FRAGMENT].work ||
           fw->engines[ENGINE_COMPUTE].work || fw->completing.length > 0;
}

void scheduler_report_held_renders(void *opaque)
{
    struct firmware *fw = opaque;
    if (any_engine_works(fw) || fw->halted || fw->asker || fault_holds_a_lane(fw)) {
        return;
    }
    for (const GList *link = fw->waiting.head; link; link = link->next) {
        const struct item *work = items_peek(&((struct lane *)link->data)->items);
        if (item_is_work(work) && work->opcode->engine == ENGINE_TILER) {
            core_report(
                fw->core, RULE_RENDER_HELD, place_of_object(work->object, 0), "cannot start: %s",
                heap_find(fw, work->object) ? "no fragment Work of its scene is ready to follow it"
                                            : "no item has bound its heap to its heap slot");
        }
    }
}

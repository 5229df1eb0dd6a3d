/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one Work is waiting for: another Work, or a cause. */
#include "why/survey.h"

static char *name_of(const struct held_work *work)
{
    const enum engine engine = work->item->opcode->engine;
    if (!work->job) {
        return g_strdup_printf("the tiler Work at 0x%" PRIx64, work->item->object.address);
    }
    return engine == ENGINE_COMPUTE
               ? g_strdup_printf("job %" PRIu64, work->job)
               : g_strdup_printf("the %s Work of job %" PRIu64, engine_name(engine), work->job);
}

/* The text opens with the Work's name, and ends with the blocker's. Returns true. */
static bool G_GNUC_PRINTF(3, 4)
    conclude(struct held_work *work, const struct held_work *blocker, const char *format, ...)
{
    g_autofree char *name = name_of(work);
    g_autofree char *other = blocker ? name_of(blocker) : g_strdup("");
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *predicate = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    work->text = g_strdup_printf("%s %s%s", name, predicate, other);
    work->blocker = blocker;
    return true;
}

static bool blame_report(const struct survey *survey, struct held_work *work, const char *state)
{
    const struct shown_report *report = survey_report_on_job(survey, work->job);
    return report ? conclude(work, NULL, "%s (%s: %s)", state, rule_info(report->rule)->name,
                             report->text)
                  : conclude(work, NULL, "%s", state);
}

static bool blame_standstill(const struct survey *survey, struct held_work *work, const char *state)
{
    g_autofree char *standstill = describe_standstill(survey);
    return standstill && conclude(work, NULL, "%s, but %s", state, standstill);
}

static void explain_running(const struct survey *survey, struct held_work *work)
{
    const struct firmware *fw = survey->fw;
    const enum engine id = work->item->opcode->engine;
    const struct engine_state *engine = &fw->engines[id];
    g_autofree char *running = g_strdup_printf("has been on the %s engine since %.6f s",
                                               engine_name(id), (double)engine->begin_ns / 1e9);

    if (work->item->held_by_fault) {
        conclude(work, NULL, "%s, and is held by %s", running, work->item->held_by_fault);
    } else if (engine->parked && work->item->early) {
        conclude(work, g_hash_table_lookup(survey->by_item, fw->engines[ENGINE_FRAGMENT].work),
                 "began early, and cannot end before ");
    } else if (engine->parked && fw->asker && fw->asker != work->item) {
        conclude(work, g_hash_table_lookup(survey->by_item, fw->asker),
                 "is short of heap, and waits for the answer to ");
    } else if (fw->asker == work->item) {
        blame_report(survey, work,
                     fw->heap_question == HEAP_ASKED_TO_GROW
                         ? "has filled its heap, and the host has not answered the growth event"
                         : "has hit the memory limit, and the host has not answered that event");
    } else if (engine->started && !work->item->job && !fw->halted &&
               engine->timer.deadline_ns == FWSIM_NEVER &&
               (fw_is_running(fw) || survey_report_on_job(survey, work->job))) {
        g_autofree char *hung = g_strconcat(running, ", and hangs", NULL);
        blame_report(survey, work, hung);
    } else if (!blame_standstill(survey, work, running)) {
        if (engine->timer.deadline_ns == FWSIM_NEVER) {
            blame_report(survey, work, "has stalled on its engine");
        } else {
            conclude(work, NULL, "%s, and is still running", running);
        }
    }
}

/* The first Work whose end takes that stamp to `value`, or NULL. `highest` is the last one. */
static const struct held_work *find_producer(const struct survey *survey, uint64_t stamp,
                                             uint32_t value, const struct held_work **highest)
{
    const GPtrArray *works = g_hash_table_lookup(survey->by_stamp, &stamp);
    for (guint i = 0; works && i < works->len; i++) {
        *highest = works->pdata[i];
        if (stamp_reached((*highest)->stamp_value, value)) {
            return *highest;
        }
    }
    return NULL;
}

/* Blames `wait` if it holds the Work back for a Work other than `excused`. */
static bool blame_wait(const struct survey *survey, struct held_work *work, const struct item *wait,
                       const struct held_work *excused)
{
    struct firmware *fw = survey->fw;
    const uint64_t stamp = fw_peek(fw, wait->object, F_LANE_STAMP);
    const uint32_t wanted = (uint32_t)fw_peek(fw, wait->object, F_STAMP_VALUE);
    const uint32_t now = (uint32_t)fw_peek(fw, (struct abi_object){ABI_U32, stamp}, F_VALUE);
    const struct held_work *highest = NULL;
    const struct held_work *producer = find_producer(survey, stamp, wanted, &highest);

    if (stamp_reached(now, wanted)) {
        return producer && producer->stage == STAGE_COMPLETING &&
               fw_peek(fw, wait->object, F_STRENGTH) &&
               conclude(work, producer, "has a strong wait for the completion of ");
    }
    if (producer && producer == excused) {
        return false;
    }
    g_autofree char *waits = g_strdup_printf(
        "%s for the stamp at 0x%" PRIx64 " to go from 0x%" PRIx32 " to 0x%" PRIx32,
        excused ? "needs its fragment Work, which waits" : "waits", stamp, now, wanted);
    if (producer) {
        return conclude(work, producer, "%s, at the end of ", waits);
    }
    return highest ? conclude(work, NULL, "%s, but the published Works take it only to 0x%" PRIx32,
                              waits, highest->stamp_value)
                   : conclude(work, NULL, "%s, but no published Work writes it", waits);
}

/* Of those before the next Work of `lane`. */
static bool blame_waits(const struct survey *survey, struct held_work *work,
                        const struct lane *lane, const struct held_work *excused)
{
    for (const GList *link = lane->items.head; link; link = link->next) {
        const struct item *item = link->data;
        if (item->opcode->action == ACTION_RUN_WORK) {
            break;
        }
        if (item->opcode->action == ACTION_WAIT_FOR_STAMP &&
            blame_wait(survey, work, item, excused)) {
            return true;
        }
    }
    return false;
}

static const struct held_work *user_of_heap(const struct survey *survey, const struct heap *heap)
{
    for (guint i = 0; i < survey->works->len; i++) {
        const struct held_work *work = survey->works->pdata[i];
        /* A Work that hangs has lost its job. */
        if (work->item->heap == heap && (work->item->job || work->stage == STAGE_RUNNING)) {
            return work;
        }
    }
    return NULL;
}

static bool is_next_to_start(const struct held_work *work)
{
    const GList *link = work->item->lane->items.head;
    while (((const struct item *)link->data)->opcode->action != ACTION_RUN_WORK) {
        link = link->next;
    }
    return link->data == work->item;
}

static bool blame_render(const struct survey *survey, struct held_work *work)
{
    struct firmware *fw = survey->fw;
    const uint64_t slot = heaps_are_modelled(fw) ? fw_peek(fw, work->item->object, F_HEAP_SLOT) : 0;
    const struct held_work *fragment = work->partner;

    if (heaps_are_modelled(fw) &&
        (slot >= HEAP_SLOT_COUNT ||
         fw->heaps[slot].descriptor.address != fw_peek(fw, work->item->object, F_HEAP))) {
        return conclude(work, NULL, "names heap slot %" PRIu64 ", to which its heap is not bound",
                        slot);
    }
    if (!fragment) {
        return conclude(work, NULL, "has no fragment Work of its scene, 0x%" PRIx64, work->scene);
    }
    /* First, because it could have overlapped the Work that is shading. */
    if (is_next_to_start(fragment) && blame_waits(survey, work, fragment->item->lane, work)) {
        return true;
    }
    const struct held_work *user = user_of_heap(survey, &fw->heaps[slot]);
    if (user) {
        return conclude(work, user, "waits for its heap, which is in use by ");
    }
    return fragment->first != fragment &&
           conclude(work, fragment->first, "needs its fragment Work, which is queued behind ");
}

static void explain_queued(const struct survey *survey, struct held_work *work)
{
    const struct lane *lane = work->item->lane;
    const enum engine engine = work->item->opcode->engine;
    const struct item *running = survey->fw->engines[engine].work;

    if (work->first != work) {
        conclude(work, work->first, "is queued on the lane at 0x%" PRIx64 " behind ", lane->record);
    } else if (lane->held_by_fault) {
        conclude(work, NULL, "is ready, but is held by %s", lane->held_by_fault);
    } else if (survey->fw->asker == work->item) {
        blame_report(survey, work, "is queued, and the host has not answered its growth event");
    } else if (lane->stalled) {
        conclude(work, NULL,
                 "is on the lane at 0x%" PRIx64
                 ", which stalled when it held more Works than the firmware tracks",
                 lane->record);
    } else if (blame_waits(survey, work, lane, NULL) ||
               (engine == ENGINE_TILER && blame_render(survey, work))) {
        return;
    } else if (running) {
        conclude(work, g_hash_table_lookup(survey->by_item, running),
                 "waits for the %s engine, which is held by ", engine_name(engine));
    } else if (engine == ENGINE_FRAGMENT && work->partner) {
        conclude(work, work->partner, "waits for ");
    } else if (!blame_standstill(survey, work, "is ready")) {
        conclude(work, NULL, "is ready, and about to start");
    }
}

static void explain_completing(const struct survey *survey, struct held_work *work)
{
    const struct item *oldest = items_peek(&survey->fw->completing);

    g_assert(oldest);
    if (blame_standstill(survey, work, "has run")) {
        return;
    }
    if (oldest != work->item) {
        conclude(work, g_hash_table_lookup(survey->by_item, oldest),
                 "has run, and completes after ");
    } else if (work->item->held_by_fault) {
        conclude(work, NULL, "has run, but its completion is held by %s",
                 work->item->held_by_fault);
    } else {
        conclude(work, NULL, "has run, and its completion is being written");
    }
}

void find_blocker(const struct survey *survey, struct held_work *work)
{
    if (work->stage == STAGE_QUEUED) {
        explain_queued(survey, work);
    } else if (work->stage == STAGE_RUNNING) {
        explain_running(survey, work);
    } else {
        explain_completing(survey, work);
    }
}

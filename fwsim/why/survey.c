/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "why/survey.h"

static void free_work(gpointer work)
{
    g_free(((struct held_work *)work)->text);
    g_free(work);
}

static void add_work(struct survey *survey, const struct item *item, enum work_stage stage)
{
    struct firmware *fw = survey->fw;
    const enum engine engine = item->opcode->engine;
    struct held_work *work = g_new(struct held_work, 1);

    *work = (struct held_work){
        .item = item,
        .stage = stage,
        .job = engine != ENGINE_TILER || stage != STAGE_QUEUED ? item->number : 0,
        .lane_stamp = fw_peek(fw, item->object, F_LANE_STAMP),
        .stamp_value = (uint32_t)fw_peek(fw, item->object, F_STAMP_VALUE),
        .scene = engine == ENGINE_COMPUTE ? 0 : fw_peek(fw, item->object, F_SCENE),
    };
    g_ptr_array_add(survey->works, work);
    g_hash_table_insert(survey->by_item, (gpointer)item, work);

    GPtrArray *peers = g_hash_table_lookup(survey->by_stamp, &work->lane_stamp);
    if (!peers) {
        peers = g_ptr_array_new();
        g_hash_table_insert(survey->by_stamp, &work->lane_stamp, peers);
    }
    g_ptr_array_add(peers, work);
}

static void add_lanes(struct survey *survey, GHashTable *lanes)
{
    GHashTableIter iterator;
    gpointer lane;
    for (g_hash_table_iter_init(&iterator, lanes);
         g_hash_table_iter_next(&iterator, NULL, &lane);) {
        g_ptr_array_add(survey->lanes, lane);
    }
}

static gint compare_lanes(gconstpointer a, gconstpointer b)
{
    const struct lane *left = *(struct lane *const *)a;
    const struct lane *right = *(struct lane *const *)b;
    return compare_u64(&left->record, &right->record);
}

static void find_first_of_each_lane(const struct survey *survey)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < survey->works->len; i++) {
        struct held_work *work = survey->works->pdata[i];
        work->first = g_hash_table_lookup(firsts, work->item->lane);
        if (!work->first) {
            work->first = work;
        }
        if (work->first == work && work->stage != STAGE_COMPLETING) {
            g_hash_table_insert(firsts, work->item->lane, work);
        }
    }
}

static bool lacks_tiling(const struct held_work *work)
{
    return work->item->opcode->engine == ENGINE_FRAGMENT && work->stage == STAGE_QUEUED &&
           !work->item->job;
}

/* The n-th tiler Work of a scene goes with its n-th fragment Work. */
static void pair_renders(const struct survey *survey)
{
    g_autoptr(GHashTable) unpaired =
        g_hash_table_new_full(address_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);

    for (guint i = 0; i < survey->works->len; i++) {
        struct held_work *work = survey->works->pdata[i];
        if (lacks_tiling(work)) {
            if (!g_hash_table_contains(unpaired, &work->scene)) {
                g_hash_table_insert(unpaired, &work->scene, g_queue_new());
            }
            g_queue_push_tail(g_hash_table_lookup(unpaired, &work->scene), work);
        }
    }
    for (guint i = 0; i < survey->works->len; i++) {
        struct held_work *work = survey->works->pdata[i];
        GQueue *fragments = g_hash_table_lookup(unpaired, &work->scene);
        if (work->item->opcode->engine == ENGINE_TILER && work->stage != STAGE_COMPLETING &&
            fragments && fragments->length > 0) {
            struct held_work *fragment = g_queue_pop_head(fragments);
            work->partner = fragment;
            work->job = fragment->job;
            fragment->partner = work;
        }
    }
}

void survey_take(struct survey *survey, struct firmware *fw)
{
    *survey = (struct survey){
        .fw = fw,
        .lanes = g_ptr_array_new(),
        .works = g_ptr_array_new_with_free_func(free_work),
        .by_item = g_hash_table_new(NULL, NULL),
        .by_stamp = g_hash_table_new_full(address_hash, g_int64_equal, NULL,
                                          (GDestroyNotify)g_ptr_array_unref),
    };
    add_lanes(survey, fw->forgotten_lanes);
    add_lanes(survey, fw->lanes);
    g_ptr_array_sort(survey->lanes, compare_lanes);

    for (const GList *link = fw->completing.head; link; link = link->next) {
        add_work(survey, link->data, STAGE_COMPLETING);
    }
    for (unsigned i = 0; i < ENGINE_COUNT; i++) {
        if (fw->engines[i].work) {
            add_work(survey, fw->engines[i].work, STAGE_RUNNING);
        }
    }
    for (guint i = 0; i < survey->lanes->len; i++) {
        const struct lane *lane = survey->lanes->pdata[i];
        for (const GList *link = lane->items.head; link; link = link->next) {
            const struct item *item = link->data;
            if (item->opcode->action == ACTION_RUN_WORK) {
                add_work(survey, item, STAGE_QUEUED);
            }
        }
    }
    find_first_of_each_lane(survey);
    pair_renders(survey);
}

void survey_clear(struct survey *survey)
{
    g_hash_table_unref(survey->by_stamp);
    g_hash_table_unref(survey->by_item);
    g_ptr_array_unref(survey->works);
    g_ptr_array_unref(survey->lanes);
}

/* By its job if `job` is not 0, and else by its rule. */
static const struct shown_report *last_report(const struct survey *survey, uint64_t job,
                                              enum rule rule)
{
    const GPtrArray *reports = survey->fw->core->shown_reports;
    for (guint i = reports ? reports->len : 0; i-- > 0;) {
        const struct shown_report *report = reports->pdata[i];
        if (job ? report->job == job : report->rule == rule) {
            return report;
        }
    }
    return NULL;
}

const struct shown_report *survey_report_on_job(const struct survey *survey, uint64_t job)
{
    return job ? last_report(survey, job, RULE_COUNT) : NULL;
}

const struct shown_report *survey_report_of_rule(const struct survey *survey, enum rule rule)
{
    return last_report(survey, 0, rule);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "why/explain.h"

#include "why/survey.h"

/* A longer chain leaves out its middle. */
#define LINKS_SHOWN 12

struct visitor {
    fwsim_wait_fn *visit;
    void *context;
};

struct chain_end {
    const struct held_work *last; /* its text is the cause, unless the chain is a circle */
    uint64_t links;               /* up to and including `last`, which a circle passes once */
};

/* Each Work is followed once, so that all chains together take linear time. */
static struct chain_end find_end(const struct survey *survey, struct held_work *start,
                                 GHashTable *ends)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GHashTable) on_path = g_hash_table_new(NULL, NULL);
    struct chain_end end = {.last = start};
    struct held_work *work = start;

    while (!g_hash_table_contains(ends, work) && g_hash_table_add(on_path, work)) {
        find_blocker(survey, work);
        g_ptr_array_add(path, work);
        end.last = work;
        work = work->blocker ? (struct held_work *)work->blocker : work;
    }
    if (g_hash_table_contains(ends, work)) {
        end = *(const struct chain_end *)g_hash_table_lookup(ends, work);
    }
    for (guint i = path->len; i-- > 0;) {
        end.links++;
        g_hash_table_insert(ends, path->pdata[i], g_memdup2(&end, sizeof(end)));
    }
    return end;
}

static void tell_chain(const struct visitor *visitor, const struct held_work *work,
                       struct chain_end end)
{
    struct fwsim_wait wait = {.job = work->job};
    g_autofree char *gap =
        g_strdup_printf("and so on, through %" PRIu64 " more Works", end.links - LINKS_SHOWN);

    for (; work != end.last; work = work->blocker, wait.depth++) {
        const bool skips = wait.depth == LINKS_SHOWN - 1;
        wait.text = skips ? gap : work->text;
        visitor->visit(visitor->context, &wait);
        if (skips) {
            wait.depth++;
            break;
        }
    }
    wait.text = end.last->text;
    wait.is_cause = !end.last->blocker;
    visitor->visit(visitor->context, &wait);
    if (!wait.is_cause) {
        visitor->visit(visitor->context,
                       &(struct fwsim_wait){wait.job, wait.depth + 1, true,
                                            "these Works wait for each other: a deadlock"});
    }
}

static gint compare_jobs(gconstpointer a, gconstpointer b)
{
    /* 0 sorts last. */
    const uint64_t left = (*(struct held_work *const *)a)->job - 1;
    const uint64_t right = (*(struct held_work *const *)b)->job - 1;
    return compare_u64(&left, &right);
}

void explain_firmware(struct firmware *fw, fwsim_wait_fn *visit, void *context)
{
    const struct visitor visitor = {visit, context};
    g_autoptr(GHashTable) ends = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_autoptr(GPtrArray) handovers = g_ptr_array_new_with_free_func(g_free);
    struct survey survey;

    survey_take(&survey, fw);
    for (guint i = 0; i < survey.works->len; i++) {
        struct held_work *work = survey.works->pdata[i];
        /* A render's chain starts from its fragment Work. */
        if (work->item->opcode->engine != ENGINE_TILER || !work->job) {
            g_ptr_array_add(jobs, work);
        }
    }
    g_ptr_array_sort(jobs, compare_jobs);
    for (guint i = 0; i < jobs->len; i++) {
        tell_chain(&visitor, jobs->pdata[i], find_end(&survey, jobs->pdata[i], ends));
    }

    list_handovers(&survey, handovers);
    for (guint i = 0; i < handovers->len; i++) {
        visit(context, &(struct fwsim_wait){.is_cause = true, .text = handovers->pdata[i]});
    }
    survey_clear(&survey);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobs/matcher.h"

#include "soc/mmu.h"

/*
 * Jobs that read the same ranges have one shape. Memory is hashed once for a shape, and that picks
 * the job, so a loop that ran one kernel on many inputs costs no more than a single job.
 */
struct shape {
    uint64_t key;
    const struct recorded_job *example;
    GHashTable *runs; /* struct run, by the digest of its inputs */
};

/* Recorded jobs with equal parameters and inputs. */
struct run {
    uint64_t digest;
    GQueue jobs;
};

/* The shapes of the jobs with one set of parameters. */
struct family {
    uint64_t key;
    GQueue shapes;
};

struct matcher {
    const struct core *core;
    GHashTable *families;
    GHashTable *shapes;
};

const uint8_t *live_input(const struct core *core, const struct live_job *live,
                          const struct recorded_input *input)
{
    uint64_t physical;
    const uint8_t *bytes = mmu_gpu_byte(core, live->context, input->address, MMU_READ, &physical);
    return bytes ? bytes : zero_page;
}

uint64_t live_input_hash(const struct core *core, const struct live_job *live,
                         const struct recorded_input *input)
{
    return trace_hash(live_input(core, live, input), input->size);
}

bool find_newly_writable_page(const struct core *core, const struct live_job *live,
                              const struct recorded_job *recorded, uint64_t *address)
{
    for (guint i = 0;
         !live->meddling.drops_stores && recorded->dropped && i < recorded->dropped->len; i++) {
        uint64_t physical;
        *address = g_array_index(recorded->dropped, uint64_t, i);
        if (mmu_gpu_byte(core, live->context, *address, MMU_WRITE, &physical)) {
            return true;
        }
    }
    return false;
}

static uint64_t family_key(const struct job_parameters *parameters)
{
    return trace_hash(parameters, sizeof(*parameters));
}

static uint64_t shape_key(const struct recorded_job *job)
{
    uint64_t key = trace_hash_chain(family_key(&job->parameters), job->inputs->len);
    for (guint i = 0; i < job->inputs->len; i++) {
        const struct recorded_input *input = &g_array_index(job->inputs, struct recorded_input, i);
        key = trace_hash_chain(trace_hash_chain(key, input->address), input->size);
    }
    for (guint i = 0; job->dropped && i < job->dropped->len; i++) {
        key = trace_hash_chain(key, g_array_index(job->dropped, uint64_t, i));
    }
    return key;
}

/* Of the job's inputs as recorded, or with `live`, of the same ranges now. */
static uint64_t input_digest(const struct matcher *matcher, const struct recorded_job *job,
                             const struct live_job *live)
{
    uint64_t digest = 0;
    for (guint i = 0; i < job->inputs->len; i++) {
        const struct recorded_input *input = &g_array_index(job->inputs, struct recorded_input, i);
        digest = trace_hash_chain(digest,
                                  live ? live_input_hash(matcher->core, live, input) : input->hash);
    }
    return digest;
}

static void free_run(gpointer run)
{
    g_queue_clear(&((struct run *)run)->jobs);
    g_free(run);
}

static void free_shape(gpointer shape)
{
    g_hash_table_unref(((struct shape *)shape)->runs);
    g_free(shape);
}

static void free_family(gpointer family)
{
    g_queue_clear(&((struct family *)family)->shapes);
    g_free(family);
}

struct matcher *matcher_new(const struct core *core, const struct recording *recording)
{
    struct matcher *matcher = g_new(struct matcher, 1);
    *matcher = (struct matcher){core, address_set_new(free_family), address_set_new(free_shape)};

    for (guint i = 0; i < recording->jobs->len; i++) {
        struct recorded_job *job = recording->jobs->pdata[i];
        struct shape *shape = address_set_provide(matcher->shapes, shape_key(job), sizeof(*shape));
        if (!shape->example) {
            struct family *family = address_set_provide(
                matcher->families, family_key(&job->parameters), sizeof(*family));
            g_queue_push_tail(&family->shapes, shape);
            shape->example = job;
            shape->runs = address_set_new(free_run);
        }
        struct run *run =
            address_set_provide(shape->runs, input_digest(matcher, job, NULL), sizeof(*run));
        g_queue_push_tail(&run->jobs, job);
    }
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    g_hash_table_unref(matcher->families);
    g_hash_table_unref(matcher->shapes);
    g_free(matcher);
}

const struct recorded_job *matcher_take(struct matcher *matcher, const struct live_job *live)
{
    const uint64_t key = family_key(&live->parameters);
    struct family *family = g_hash_table_lookup(matcher->families, &key);

    for (GList *link = family ? family->shapes.head : NULL; link; link = link->next) {
        const struct shape *shape = link->data;
        const uint64_t digest = input_digest(matcher, shape->example, live);
        struct run *run = g_hash_table_lookup(shape->runs, &digest);
        uint64_t page;
        if (run && !find_newly_writable_page(matcher->core, live, shape->example, &page)) {
            /* To the back: the shapes that are still unused are then met in recorded order. */
            g_queue_unlink(&family->shapes, link);
            g_queue_push_tail_link(&family->shapes, link);
            return run->jobs.length > 1 ? g_queue_pop_head(&run->jobs)
                                        : g_queue_peek_head(&run->jobs);
        }
    }
    return NULL;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/wait-chains.h"

static guint count_of(const struct wait_chains *chains)
{
    return chains->chains ? json_array_get_length(chains->chains) : 0;
}

void wait_chains_add(void *context, const struct fwsim_wait *wait)
{
    struct wait_chains *chains = context;
    if (!chains->chains) {
        chains->chains = json_array_new();
    }
    if (wait->depth == 0 || count_of(chains) == 0) {
        JsonObject *chain = json_object_new();
        json_object_set_int_member(chain, "job", (gint64)wait->job);
        json_object_set_array_member(chain, "chain", json_array_new());
        json_array_add_object_element(chains->chains, chain);
    }
    JsonObject *chain = json_array_get_object_element(chains->chains, count_of(chains) - 1);
    json_array_add_string_element(json_object_get_array_member(chain, "chain"), wait->text);
    if (wait->is_cause) {
        json_object_set_string_member(chain, "cause", wait->text);
    }
}

void wait_chains_clear(struct wait_chains *chains)
{
    g_clear_pointer(&chains->chains, json_array_unref);
}

static void append_chain(GString *text, gint64 job, JsonArray *links)
{
    const guint length = json_array_get_length(links);
    if (job) {
        g_string_append_printf(text, "job %" G_GINT64_FORMAT " is unfinished:\n", job);
    } else {
        g_string_append(text, "the GPU:\n");
    }
    for (guint i = 0; i < length; i++) {
        g_string_append_printf(text, "  %s%s\n", i + 1 == length ? "cause: " : "",
                               json_array_get_string_element(links, i));
    }
}

char *wait_chains_as_text(const struct wait_chains *chains, unsigned job_limit)
{
    GString *text = g_string_new(NULL);
    unsigned jobs = 0;

    for (guint i = 0; i < count_of(chains); i++) {
        JsonObject *chain = json_array_get_object_element(chains->chains, i);
        const gint64 job = json_object_get_int_member(chain, "job");
        jobs += job != 0;
        if (job == 0 || jobs <= job_limit) {
            append_chain(text, job, json_object_get_array_member(chain, "chain"));
        }
    }
    if (jobs > job_limit) {
        g_string_append_printf(text, "further unfinished jobs, not shown: %u\n", jobs - job_limit);
    }
    return g_string_free(text, FALSE);
}

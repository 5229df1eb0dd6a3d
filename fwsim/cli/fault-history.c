/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/fault-history.h"

JsonArray *fault_histories_of(const struct fwsim *sim)
{
    JsonArray *histories = json_array_new();
    struct fwsim_fault fault;

    for (size_t i = 0; fwsim_fault(sim, i, &fault); i++) {
        JsonObject *history = json_object_new();
        json_object_set_int_member(history, "time_ns", (gint64)fault.time_ns);
        json_object_set_string_member(history, "spec", fault.spec);
        json_object_set_boolean_member(history, "recorded", fault.recorded);
        json_object_set_int_member(history, "fired", (gint64)fault.fired);
        json_object_set_int_member(history, "job", (gint64)fault.job);
        json_array_add_object_element(histories, history);
    }
    return histories;
}

char *fault_history_as_text(JsonObject *history)
{
    const uint64_t fired = cli_json_get_number(history, "fired");
    const uint64_t job = cli_json_get_number(history, "job");
    const uint64_t time_ns = cli_json_get_number(history, "time_ns");
    const bool recorded = json_object_get_boolean_member_with_default(history, "recorded", FALSE);
    GString *text = g_string_new(NULL);

    g_string_printf(text, "fault %s%s %s", cli_json_get_text(history, "spec"),
                    recorded ? ", from the recording," : "", fired ? "fired" : "never fired");
    if (fired > 1) {
        g_string_append_printf(text, " %" G_GUINT64_FORMAT " times, first", fired);
    }
    if (job) {
        g_string_append_printf(text, " on job %" G_GUINT64_FORMAT, job);
    }
    if (fired) {
        g_string_append_printf(text, " at %.6f s", (double)time_ns / 1e9);
    }
    return g_string_free(text, FALSE);
}

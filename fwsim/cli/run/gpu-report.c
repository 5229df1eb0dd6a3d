/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/gpu-report.h"

#include "cli/fault-history.h"

static void take_report(struct gpu_report *report, JsonObject *event)
{
    const char *severity = cli_json_get_text(event, "severity");
    const bool is_first_finding = !report->first_finding && strcmp(severity, "warning") != 0;
    if (is_first_finding) {
        report->first_finding = g_strdup(cli_json_get_text(event, "name"));
    }
    /* The reports that decide the run's fate show even after a flood of others. */
    if (json_array_get_length(report->kept) >= GPU_REPORT_MAX_KEPT && !is_first_finding &&
        strcmp(severity, "fatal") != 0) {
        report->dropped++;
        return;
    }
    g_autofree char *text = g_strdup_printf(
        "%s: %s: %s", severity, cli_json_get_text(event, "name"), cli_json_get_text(event, "text"));
    report->show(report->context, text);
    json_object_remove_member(event, "event");
    json_array_add_object_element(report->kept, json_object_ref(event));
}

static void take_wait(struct gpu_report *report, JsonObject *event)
{
    const struct fwsim_wait wait = {
        .job = cli_json_get_number(event, "job"),
        .depth = (unsigned)cli_json_get_number(event, "depth"),
        .is_cause = json_object_get_boolean_member_with_default(event, "is_cause", FALSE),
        .text = cli_json_get_text(event, "text"),
    };
    wait_chains_add(&report->waits, &wait);
}

static void take_summary(struct gpu_report *report, JsonObject *event)
{
    report->stats = json_object_ref(json_object_get_object_member(event, "stats"));
    report->time_ns = json_object_get_int_member(event, "time_ns");
    if (json_object_has_member(event, "error")) {
        report->error = g_strdup(cli_json_get_text(event, "error"));
    }
}

static void take_line(void *context, const char *line)
{
    struct gpu_report *report = context;
    g_autoptr(JsonNode) node = json_from_string(line, NULL);
    if (!node || !JSON_NODE_HOLDS_OBJECT(node)) {
        report->dropped++;
        return;
    }
    JsonObject *event = json_node_get_object(node);
    const char *kind = cli_json_get_text(event, "event");
    if (strcmp(kind, "report") == 0) {
        take_report(report, event);
    } else if (strcmp(kind, "wait") == 0) {
        take_wait(report, event);
    } else if (strcmp(kind, "fault") == 0) {
        json_object_remove_member(event, "event");
        json_array_add_object_element(report->faults, json_object_ref(event));
    } else if (strcmp(kind, "summary") == 0) {
        take_summary(report, event);
    }
}

void gpu_report_show_faults(const struct gpu_report *report)
{
    for (guint i = 0; i < json_array_get_length(report->faults); i++) {
        g_autofree char *text =
            fault_history_as_text(json_array_get_object_element(report->faults, i));
        report->show(report->context, text);
    }
}

void gpu_report_init(struct gpu_report *report, void (*show)(void *context, const char *text),
                     void *context)
{
    *report = (struct gpu_report){
        .lines = {.take = take_line, .context = report},
        .show = show,
        .context = context,
        .kept = json_array_new(),
        .faults = json_array_new(),
    };
}

void gpu_report_clear(struct gpu_report *report)
{
    json_array_unref(report->kept);
    json_array_unref(report->faults);
    wait_chains_clear(&report->waits);
    g_clear_pointer(&report->stats, json_object_unref);
    g_free(report->first_finding);
    g_free(report->error);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/summary.h"

#include <inttypes.h>

/* The guest's own figure repeats exactly; the clock runs on for a while as QEMU shuts down. */
static uint64_t virtual_ns(const struct evidence *evidence)
{
    return evidence->link.end.outcome ? evidence->link.end.time_ns : evidence->gpu.time_ns;
}

/* Empty for a run that has had nothing to do with rendering. */
static char *describe_renders(JsonObject *stats)
{
    const uint64_t frames = cli_json_get_number(stats, "frames");
    const uint64_t growths = cli_json_get_number(stats, "heap_growths");
    const uint64_t partial = cli_json_get_number(stats, "partial_renders");
    const uint64_t limits = cli_json_get_number(stats, "memory_limits");
    if (!frames && !growths && !partial && !limits) {
        return g_strdup("");
    }
    return g_strdup_printf("; frames: %" PRIu64 "; heap growths: %" PRIu64
                           "; partial renders: %" PRIu64 "; memory limits: %" PRIu64,
                           frames, growths, partial, limits);
}

char *summary_as_text(const struct evidence *evidence)
{
    JsonObject *stats = evidence->gpu.stats;
    if (!stats) {
        return NULL;
    }
    g_autofree char *renders = describe_renders(stats);
    return g_strdup_printf(
        "jobs: %" PRIu64 " replayed, %" PRIu64 " executed, %" PRIu64
        " retired without running, %" PRIu64 " unfinished; misses: %" PRIu64
        "%s; time: %.3f s virtual, %.2f s wall",
        cli_json_get_number(stats, "jobs_replayed"), cli_json_get_number(stats, "jobs_executed"),
        cli_json_get_number(stats, "jobs_retired"), cli_json_get_number(stats, "jobs_unfinished"),
        cli_json_get_number(stats, "replay_misses"), renders, (double)virtual_ns(evidence) / 1e9,
        evidence->wall_seconds);
}

char *summary_of_costs(const struct evidence *evidence)
{
    JsonObject *stats = evidence->gpu.stats;
    if (!stats || !json_object_has_member(stats, "per_job")) {
        return NULL;
    }
    JsonObject *costs = json_object_get_object_member(stats, "per_job");
    return g_strdup_printf("for each job, boot apart: %.2f doorbells, %.1f register accesses, "
                           "%.2f wake-ups, %.2f TLB invalidations, %.1f cleaned lines",
                           json_object_get_double_member(costs, "doorbells"),
                           json_object_get_double_member(costs, "register_accesses"),
                           json_object_get_double_member(costs, "wakeups"),
                           json_object_get_double_member(costs, "tlb_invalidations"),
                           json_object_get_double_member(costs, "cleaned_lines"));
}

static void add_counter(JsonObject *stats G_GNUC_UNUSED, const char *name, JsonNode *value,
                        void *json)
{
    json_builder_set_member_name(json, name);
    json_builder_add_value(json, json_node_copy(value));
}

char *summary_as_json(const struct evidence *evidence, const struct verdict *verdict)
{
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_object(json);
    cli_json_number(json, "status", verdict->status);
    cli_json_string(json, "outcome", verdict->outcome);
    if (verdict->message) {
        cli_json_string(json, "message", verdict->message);
    }
    if (evidence->link.end.outcome == GUEST_EXITED) {
        cli_json_number(json, "command_status", evidence->link.end.detail);
    }
    if (evidence->kernel.drm_error) {
        cli_json_string(json, "driver_error", evidence->kernel.drm_error);
    }
    if (evidence->gpu.stats) {
        json_object_foreach_member(evidence->gpu.stats, add_counter, json);
        cli_json_number(json, "virtual_ns", virtual_ns(evidence));
    }
    if (evidence->link.end.command_end_ns) {
        cli_json_number(json, "command_start_ns", evidence->link.end.command_start_ns);
        cli_json_number(json, "command_end_ns", evidence->link.end.command_end_ns);
    }
    if (evidence->options->audit_module && evidence->link.end.outcome) {
        cli_json_number(json, "fences_succeeded", evidence->link.end.fences_succeeded);
        cli_json_number(json, "fences_failed", evidence->link.end.fences_failed);
    }
    cli_json_number(json, "wall_ns", (guint64)(evidence->wall_seconds * 1e9));
    cli_json_array(json, "reports", evidence->gpu.kept);
    cli_json_number(json, "reports_dropped", evidence->gpu.dropped);
    cli_json_array(json, "faults", evidence->gpu.faults);
    cli_json_array(json, "waits",
                   verdict_needs_waits(evidence, verdict) ? evidence->gpu.waits.chains : NULL);
    return cli_json_line(json_builder_end_object(json));
}

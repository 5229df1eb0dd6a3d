/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the GPU tells the user
 */

#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu/timer.h"
#include "qobject/json-writer.h"
#include "report.h"

#define MAX_WAIT_CHAINS 100
#define CACHE_LINE_BYTES 64

static JSONWriter *agx_report_begin(const char *event, uint64_t time_ns)
{
    JSONWriter *json = json_writer_new(false);

    json_writer_start_object(json, NULL);
    json_writer_str(json, "event", event);
    json_writer_uint64(json, "time_ns", time_ns);
    return json;
}

static void agx_report_send(CharBackend *chr, JSONWriter *json)
{
    g_autoptr(GString) line = NULL;

    json_writer_end_object(json);
    line = g_string_append_c(json_writer_get_and_free(json), '\n');
    qemu_chr_fe_write_all(chr, (const uint8_t *)line->str, line->len);
}

void agx_report_finding(CharBackend *chr, const struct fwsim_report *report)
{
    static const char *const severities[] = {
        [FWSIM_WARNING] = "warning",
        [FWSIM_FINDING] = "finding",
        [FWSIM_FATAL] = "fatal",
    };
    JSONWriter *json;

    if (!qemu_chr_fe_backend_connected(chr)) {
        error_report("%s: %s: %s", severities[report->severity], report->name,
                     report->text);
        return;
    }
    json = agx_report_begin("report", report->time_ns);
    json_writer_str(json, "severity", severities[report->severity]);
    json_writer_str(json, "name", report->name);
    json_writer_str(json, "text", report->text);
    if (report->structure) {
        json_writer_str(json, "structure", report->structure);
    }
    if (report->field) {
        json_writer_str(json, "field", report->field);
    }
    if (report->address) {
        /* As text, because many JSON readers keep only 53 bits of a number */
        g_autofree char *text = g_strdup_printf("0x%" PRIx64, report->address);

        json_writer_str(json, "address", text);
    }
    if (report->job) {
        json_writer_uint64(json, "job", report->job);
    }
    agx_report_send(chr, json);
}

typedef struct AgxWaitReporter {
    CharBackend *chr;
    unsigned job_chains;
    unsigned other_chains;
} AgxWaitReporter;

static void agx_report_wait(void *context, const struct fwsim_wait *wait)
{
    AgxWaitReporter *r = context;
    unsigned *chains = wait->job ? &r->job_chains : &r->other_chains;
    JSONWriter *json;

    *chains += wait->depth == 0;
    if (*chains > MAX_WAIT_CHAINS) {
        return;
    }
    json = agx_report_begin("wait", qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL));
    json_writer_uint64(json, "job", wait->job);
    json_writer_uint64(json, "depth", wait->depth);
    json_writer_bool(json, "is_cause", wait->is_cause);
    json_writer_str(json, "text", wait->text);
    agx_report_send(r->chr, json);
}

void agx_report_waits(CharBackend *chr, struct fwsim *sim)
{
    if (qemu_chr_fe_backend_connected(chr)) {
        fwsim_explain(sim, agx_report_wait, &(AgxWaitReporter) { chr });
    }
}

void agx_report_faults(CharBackend *chr, const struct fwsim *sim)
{
    struct fwsim_fault fault;

    for (size_t i = 0; fwsim_fault(sim, i, &fault); i++) {
        JSONWriter *json;

        if (!qemu_chr_fe_backend_connected(chr)) {
            info_report("fault %s: firings: %" PRIu64, fault.spec, fault.fired);
            continue;
        }
        json = agx_report_begin("fault", fault.time_ns);
        json_writer_str(json, "spec", fault.spec);
        json_writer_bool(json, "recorded", fault.recorded);
        json_writer_uint64(json, "fired", fault.fired);
        json_writer_uint64(json, "job", fault.job);
        agx_report_send(chr, json);
    }
}

/* What takes time on hardware. */
static void agx_report_costs(JSONWriter *json, const struct fwsim_stats *stats,
                             const struct fwsim_stats *boot)
{
    const double jobs = agx_jobs_fetched(stats);

    if (!jobs) {
        return;
    }
    json_writer_start_object(json, "per_job");
#define EACH(name) ((stats->name - boot->name) / jobs)
    json_writer_double(json, "doorbells", EACH(doorbells));
    json_writer_double(json, "register_accesses",
                       EACH(register_reads) + EACH(register_writes));
    json_writer_double(json, "wakeups", EACH(wakeups));
    json_writer_double(json, "tlb_invalidations", EACH(tlb_invalidations));
    json_writer_double(json, "cleaned_lines",
                       EACH(cleaned_bytes) / CACHE_LINE_BYTES);
#undef EACH
    json_writer_end_object(json);
}

void agx_report_summary(CharBackend *chr, const struct fwsim_stats *stats,
                        const struct fwsim_stats *boot, const char *error)
{
    JSONWriter *json;

    if (!qemu_chr_fe_backend_connected(chr)) {
        if (error) {
            error_report("%s", error);
        }
        return;
    }
    json = agx_report_begin("summary", qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL));
    if (error) {
        json_writer_str(json, "error", error);
    }
    json_writer_start_object(json, "stats");
    json_writer_bool(json, "firmware_ready", stats->firmware_ready);
#define COUNTER(name) json_writer_uint64(json, #name, stats->name)
    COUNTER(jobs_replayed);
    COUNTER(jobs_executed);
    COUNTER(jobs_retired);
    COUNTER(jobs_unfinished);
    COUNTER(replay_misses);
    COUNTER(findings);
    COUNTER(register_reads);
    COUNTER(register_writes);
    COUNTER(doorbells);
    COUNTER(wakeups);
    COUNTER(tlb_invalidations);
    COUNTER(cleaned_bytes);
    COUNTER(frames);
    COUNTER(heap_growths);
    COUNTER(partial_renders);
    COUNTER(memory_limits);
    COUNTER(faults_fired);
#undef COUNTER
    agx_report_costs(json, stats, boot);
    json_writer_end_object(json);
    agx_report_send(chr, json);
}

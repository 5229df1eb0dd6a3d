/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim info: where a trace came from and what it holds. */
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/json.h"
#include "trace/reader.h"
#include "util/bytes.h"

/* A smaller file is read through in no time. */
#define ALWAYS_VERIFIED_SIZE (UINT64_C(1) << 20)

static const char *const sight_names[] = {
    "registers",   "messages",        "tlb",       "cache",
    "host-writes", "firmware-writes", "job-reads", "tables",
};

static bool count_event(void *context, const struct event *event,
                        G_GNUC_UNUSED struct trace_extent bytes)
{
    trace_summary_add(context, event);
    return true;
}

static uint64_t unfinished_jobs(const uint64_t *count)
{
    const uint64_t *ended = &count[TALLY_FINISHED_JOBS];
    return count[EVENT_JOB_BEGIN] - ended[JOB_REPLAYED] - ended[JOB_EXECUTED] - ended[JOB_RETIRED];
}

static void print_json(const struct trace_reader *trace, const uint64_t *count, bool verified)
{
    const struct trace_header *header = trace_header(trace);
    g_autoptr(JsonBuilder) json = json_builder_new();

    json_builder_begin_object(json);
    cli_json_string(json, "path", trace_path(trace));
    cli_json_number(json, "format_version", header->version);
    cli_json_number(json, "size", trace_file_size(trace));
    cli_json_bool(json, "complete", trace_is_complete(trace));
    cli_json_bool(json, "verified", verified);
    cli_json_string(json, "provenance", trace_provenance_name(header));
    cli_json_string(json, "chip", header->chip->name);
    cli_json_string(json, "firmware_build", header->firmware_build);
    cli_json_number(json, "seed", header->seed);
    json_builder_begin_array(json_builder_set_member_name(json, "sees"));
    for (size_t i = 0; i < G_N_ELEMENTS(sight_names); i++) {
        if (header->sees & BIT(i)) {
            json_builder_add_string_value(json, sight_names[i]);
        }
    }
    json_builder_end_array(json);
    cli_json_string(json, "recorder", header->recorder & TRACE_BY_DRIVER ? "driver" : "other");
    if (header->recorder & TRACE_BY_DRIVER) {
        cli_json_bool(json, "serial", header->recorder & TRACE_SERIAL);
        cli_json_bool(json, "covers_boot", header->recorder & TRACE_COVERS_BOOT);
    }
    cli_json_number(json, "lost_records", count[TALLY_LOST_RECORDS]);
    cli_json_number(json, "duration_ns", count[TALLY_DURATION_NS]);
    cli_json_bool(json, "firmware_ready", count[TALLY_BOOTS] > 0);

    json_builder_begin_object(json_builder_set_member_name(json, "jobs"));
    cli_json_number(json, "total", count[EVENT_JOB_BEGIN]);
    cli_json_number(json, "replayed", count[TALLY_FINISHED_JOBS + JOB_REPLAYED]);
    cli_json_number(json, "executed", count[TALLY_FINISHED_JOBS + JOB_EXECUTED]);
    cli_json_number(json, "retired", count[TALLY_FINISHED_JOBS + JOB_RETIRED]);
    cli_json_number(json, "unfinished", unfinished_jobs(count));
    json_builder_end_object(json);

    cli_json_number(json, "renders", count[TALLY_RENDERS]);
    cli_json_number(json, "heap_growths", count[TALLY_HEAP_STEPS + HEAP_GROWN]);
    cli_json_number(json, "heap_refusals", count[TALLY_HEAP_STEPS + HEAP_REFUSED]);
    cli_json_number(json, "partial_renders", count[TALLY_HEAP_STEPS + HEAP_PARTIAL_RENDER]);
    cli_json_number(json, "memory_limits", count[TALLY_HEAP_STEPS + HEAP_LIMIT]);
    cli_json_number(json, "events", count[TALLY_EVENTS]);
    cli_json_number(json, "register_reads", count[EVENT_REGISTER_READ]);
    cli_json_number(json, "register_writes", count[EVENT_REGISTER_WRITE]);
    cli_json_number(json, "doorbells", count[TALLY_DOORBELLS]);
    cli_json_number(json, "wakeups", count[TALLY_WAKEUPS]);
    cli_json_number(json, "tlb_invalidations", count[EVENT_TLB_INVALIDATION]);
    cli_json_number(json, "cache_cleans", count[EVENT_CACHE_CLEAN]);
    cli_json_number(json, "distinct_pages", count[EVENT_PAGE_CONTENT]);
    cli_json_number(json, "firmware_writes", count[EVENT_FIRMWARE_WRITE]);
    cli_json_number(json, "unexplained_writes", count[EVENT_UNEXPLAINED_WRITE]);
    cli_json_number(json, "findings", count[TALLY_FINDINGS]);
    json_builder_end_object(json);
    cli_json_print(json);
}

static void print_text(const struct trace_reader *trace, const uint64_t *count, bool verified)
{
    const struct trace_header *header = trace_header(trace);
    g_autofree char *size = g_format_size(trace_file_size(trace));

    printf("trace       %s: format %u, %s, %s\n", trace_path(trace), header->version, size,
           trace_is_complete(trace) ? "complete" : "cut short; read up to its last whole chunk");
    if (!verified) {
        printf("            summarised from its index; --verify checks every chunk\n");
    }
    printf("provenance  %s, chip %s, firmware %s, seed %" PRIu64 "\n",
           trace_provenance_name(header), header->chip->name, header->firmware_build, header->seed);
    if (header->recorder & TRACE_BY_DRIVER) {
        printf("recorder    the driver's, %s, %s; %" PRIu64 " records lost\n",
               header->recorder & TRACE_SERIAL ? "one command at a time" : "commands overlapping",
               header->recorder & TRACE_COVERS_BOOT ? "from boot" : "after boot",
               count[TALLY_LOST_RECORDS]);
    }
    printf("sees       ");
    for (size_t i = 0; i < G_N_ELEMENTS(sight_names); i++) {
        if (header->sees & BIT(i)) {
            printf(" %s", sight_names[i]);
        }
    }
    printf("\ntime        %.6f s %s, %" PRIu64 " events; the firmware %s\n",
           (double)count[TALLY_DURATION_NS] / 1e9,
           header->provenance == TRACE_FROM_MODEL ? "virtual" : "on the machine's clock",
           count[TALLY_EVENTS], count[TALLY_BOOTS] > 0 ? "booted" : "did not boot");
    printf("jobs        %" PRIu64 ": %" PRIu64 " replayed, %" PRIu64 " executed, %" PRIu64
           " retired without running, %" PRIu64 " unfinished\n",
           count[EVENT_JOB_BEGIN], count[TALLY_FINISHED_JOBS + JOB_REPLAYED],
           count[TALLY_FINISHED_JOBS + JOB_EXECUTED], count[TALLY_FINISHED_JOBS + JOB_RETIRED],
           unfinished_jobs(count));
    printf("renders     %" PRIu64 ": %" PRIu64 " heap growths, %" PRIu64 " refusals, %" PRIu64
           " partial renders, %" PRIu64 " at the memory limit\n",
           count[TALLY_RENDERS], count[TALLY_HEAP_STEPS + HEAP_GROWN],
           count[TALLY_HEAP_STEPS + HEAP_REFUSED], count[TALLY_HEAP_STEPS + HEAP_PARTIAL_RENDER],
           count[TALLY_HEAP_STEPS + HEAP_LIMIT]);
    printf("host        %" PRIu64 " register reads, %" PRIu64 " writes, %" PRIu64
           " doorbells, %" PRIu64 " TLB invalidations, %" PRIu64 " cache cleans\n",
           count[EVENT_REGISTER_READ], count[EVENT_REGISTER_WRITE], count[TALLY_DOORBELLS],
           count[EVENT_TLB_INVALIDATION], count[EVENT_CACHE_CLEAN]);
    printf("firmware    %" PRIu64 " wake-ups, %" PRIu64 " writes, %" PRIu64 " unexplained\n",
           count[TALLY_WAKEUPS], count[EVENT_FIRMWARE_WRITE], count[EVENT_UNEXPLAINED_WRITE]);
    printf("memory      %" PRIu64 " distinct pages\n", count[EVENT_PAGE_CONTENT]);
    printf("findings    %" PRIu64 "\n", count[TALLY_FINDINGS]);
}

enum cli_status command_info(int argc, char **argv)
{
    gboolean as_json = FALSE;
    gboolean verify = FALSE;
    const GOptionEntry options[] = {
        CLI_FLAG("json", &as_json, "Print JSON"),
        CLI_FLAG("verify", &verify, "Check every chunk, also of a file over 1 MiB"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "TRACE", "Checks a trace and summarises it.", options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one trace");
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) trace = trace_open(argv[1], &error);
    if (!trace) {
        return cli_refuse(error);
    }
    const struct trace_summary *stored = verify || trace_file_size(trace) <= ALWAYS_VERIFIED_SIZE
                                             ? NULL
                                             : trace_stored_summary(trace);
    struct trace_summary counted = {0};
    if (!stored && !trace_scan(trace, count_event, &counted, &error)) {
        return cli_refuse(error);
    }
    (as_json ? print_json : print_text)(trace, stored ? stored->tallies : counted.tallies, !stored);
    return CLI_OK;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim info: where a trace came from and what it holds. */
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

#include "abi/rtkit.h"
#include "trace/reader.h"

struct totals {
    uint64_t duration_ns;
    uint64_t events;
    uint64_t by_kind[EVENT_JOB_END + 1];
    uint64_t heap_steps[HEAP_LIMIT + 1];
    uint64_t renders;
    uint64_t jobs_by_source[JOB_REPLAYED + 1]; /* of those that finished */
    uint64_t doorbells;
    uint64_t wakeups;
    uint64_t findings;
    bool firmware_ready;
};

static const char *const sight_names[] = {
    "registers", "messages", "tlb", "cache", "host-writes", "firmware-writes", "job-reads",
};

static bool count_event(void *context, const struct event *event,
                        G_GNUC_UNUSED struct trace_extent bytes)
{
    struct totals *totals = context;
    totals->duration_ns = MAX(totals->duration_ns, event->time_ns);
    totals->events++;
    if (event->kind < G_N_ELEMENTS(totals->by_kind)) {
        totals->by_kind[event->kind]++;
    }

    if (event->kind == EVENT_JOB_END && event->end.outcome == JOB_FINISHED) {
        totals->jobs_by_source[event->end.source]++;
    } else if (event->kind == EVENT_MESSAGE_TO_FIRMWARE) {
        totals->doorbells += event->message.endpoint == ENDPOINT_DOORBELL;
    } else if (event->kind == EVENT_MESSAGE_TO_HOST) {
        totals->wakeups += event->message.endpoint == ENDPOINT_FIRMWARE;
    } else if (event->kind == EVENT_JOB_BEGIN) {
        totals->renders += event->begin.command.engine != ENGINE_COMPUTE;
    } else if (event->kind == EVENT_HEAP && event->heap.step <= HEAP_LIMIT) {
        totals->heap_steps[event->heap.step]++;
    } else if (event->kind == EVENT_REPORT) {
        totals->findings += event->report.severity >= FWSIM_FINDING;
    } else if (event->kind == EVENT_BOOT_STEP) {
        totals->firmware_ready |= event->boot.anchor == ANCHOR_READY;
    }
    return true;
}

static uint64_t unfinished_jobs(const struct totals *totals)
{
    const uint64_t *ended = totals->jobs_by_source;
    return totals->by_kind[EVENT_JOB_BEGIN] - ended[JOB_REPLAYED] - ended[JOB_EXECUTED] -
           ended[JOB_RETIRED];
}

static const char *provenance_name(const struct trace_header *header)
{
    return header->provenance == TRACE_FROM_HARDWARE ? "hardware" : "model";
}

static void print_json(const struct trace_reader *trace, const struct totals *totals)
{
    const struct trace_header *header = trace_header(trace);
    const uint64_t *count = totals->by_kind;
    g_autoptr(JsonBuilder) json = json_builder_new();

    json_builder_begin_object(json);
    cli_json_string(json, "path", trace_path(trace));
    cli_json_number(json, "format_version", header->version);
    cli_json_number(json, "size", trace_file_size(trace));
    cli_json_bool(json, "complete", trace_is_complete(trace));
    cli_json_string(json, "provenance", provenance_name(header));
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
    cli_json_number(json, "duration_ns", totals->duration_ns);
    cli_json_bool(json, "firmware_ready", totals->firmware_ready);

    json_builder_begin_object(json_builder_set_member_name(json, "jobs"));
    cli_json_number(json, "total", count[EVENT_JOB_BEGIN]);
    cli_json_number(json, "replayed", totals->jobs_by_source[JOB_REPLAYED]);
    cli_json_number(json, "executed", totals->jobs_by_source[JOB_EXECUTED]);
    cli_json_number(json, "retired", totals->jobs_by_source[JOB_RETIRED]);
    cli_json_number(json, "unfinished", unfinished_jobs(totals));
    json_builder_end_object(json);

    cli_json_number(json, "renders", totals->renders);
    cli_json_number(json, "heap_growths", totals->heap_steps[HEAP_GROWN]);
    cli_json_number(json, "heap_refusals", totals->heap_steps[HEAP_REFUSED]);
    cli_json_number(json, "partial_renders", totals->heap_steps[HEAP_PARTIAL_RENDER]);
    cli_json_number(json, "memory_limits", totals->heap_steps[HEAP_LIMIT]);
    cli_json_number(json, "events", totals->events);
    cli_json_number(json, "register_reads", count[EVENT_REGISTER_READ]);
    cli_json_number(json, "register_writes", count[EVENT_REGISTER_WRITE]);
    cli_json_number(json, "doorbells", totals->doorbells);
    cli_json_number(json, "wakeups", totals->wakeups);
    cli_json_number(json, "tlb_invalidations", count[EVENT_TLB_INVALIDATION]);
    cli_json_number(json, "cache_cleans", count[EVENT_CACHE_CLEAN]);
    cli_json_number(json, "distinct_pages", count[EVENT_PAGE_CONTENT]);
    cli_json_number(json, "firmware_writes", count[EVENT_FIRMWARE_WRITE]);
    cli_json_number(json, "unexplained_writes", count[EVENT_UNEXPLAINED_WRITE]);
    cli_json_number(json, "findings", totals->findings);
    json_builder_end_object(json);
    cli_json_print(json);
}

static void print_text(const struct trace_reader *trace, const struct totals *totals)
{
    const struct trace_header *header = trace_header(trace);
    const uint64_t *count = totals->by_kind;
    g_autofree char *size = g_format_size(trace_file_size(trace));

    printf("trace       %s: format %u, %s, %s\n", trace_path(trace), header->version, size,
           trace_is_complete(trace) ? "complete" : "cut short; read up to its last whole chunk");
    printf("provenance  %s, chip %s, firmware %s, seed %" PRIu64 "\n", provenance_name(header),
           header->chip->name, header->firmware_build, header->seed);
    printf("sees       ");
    for (size_t i = 0; i < G_N_ELEMENTS(sight_names); i++) {
        if (header->sees & BIT(i)) {
            printf(" %s", sight_names[i]);
        }
    }
    printf("\ntime        %.6f s %s, %" PRIu64 " events; the firmware %s\n",
           (double)totals->duration_ns / 1e9,
           header->provenance == TRACE_FROM_MODEL ? "virtual" : "on the machine's clock",
           totals->events, totals->firmware_ready ? "booted" : "did not boot");
    printf("jobs        %" PRIu64 ": %" PRIu64 " replayed, %" PRIu64 " executed, %" PRIu64
           " retired without running, %" PRIu64 " unfinished\n",
           count[EVENT_JOB_BEGIN], totals->jobs_by_source[JOB_REPLAYED],
           totals->jobs_by_source[JOB_EXECUTED], totals->jobs_by_source[JOB_RETIRED],
           unfinished_jobs(totals));
    printf("renders     %" PRIu64 ": %" PRIu64 " heap growths, %" PRIu64 " refusals, %" PRIu64
           " partial renders, %" PRIu64 " at the memory limit\n",
           totals->renders, totals->heap_steps[HEAP_GROWN], totals->heap_steps[HEAP_REFUSED],
           totals->heap_steps[HEAP_PARTIAL_RENDER], totals->heap_steps[HEAP_LIMIT]);
    printf("host        %" PRIu64 " register reads, %" PRIu64 " writes, %" PRIu64
           " doorbells, %" PRIu64 " TLB invalidations, %" PRIu64 " cache cleans\n",
           count[EVENT_REGISTER_READ], count[EVENT_REGISTER_WRITE], totals->doorbells,
           count[EVENT_TLB_INVALIDATION], count[EVENT_CACHE_CLEAN]);
    printf("firmware    %" PRIu64 " wake-ups, %" PRIu64 " writes, %" PRIu64 " unexplained\n",
           totals->wakeups, count[EVENT_FIRMWARE_WRITE], count[EVENT_UNEXPLAINED_WRITE]);
    printf("memory      %" PRIu64 " distinct pages\n", count[EVENT_PAGE_CONTENT]);
    printf("findings    %" PRIu64 "\n", totals->findings);
}

enum cli_status command_info(int argc, char **argv)
{
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "TRACE", "Checks a trace and summarises it.", options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_fail(CLI_BAD_INPUT, "expected one trace; see 'agxsim info --help'");
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) trace = trace_open(argv[1], &error);
    struct totals totals = {0};
    if (!trace || !trace_scan(trace, count_event, &totals, &error)) {
        return cli_fail(CLI_BAD_INPUT, "%s", error->message);
    }
    if (as_json) {
        print_json(trace, &totals);
    } else {
        print_text(trace, &totals);
    }
    return CLI_OK;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/report.h"

#include <inttypes.h>

#include "inspect/text.h"
#include "inspect/tour.h"
#include "util/json-stream.h"

#define LABEL "%-13s"

static const char *const side_keys[SIDES] = {"a", "b"};

static bool timing_differs(const struct diff_report *report)
{
    return report->comparison->timing.farthest_percent > report->tolerated_percent;
}

bool diff_report_is_equal(const struct diff_report *report)
{
    return comparison_count(report->comparison) == 0 && !timing_differs(report);
}

static uint64_t count_listed(const struct diff_report *report, const struct aspect_result *result)
{
    return MIN(result->differences->len, report->limit);
}

static void print_side(const struct diff_report *report, unsigned side)
{
    const struct comparison *comparison = report->comparison;
    const struct trace_header *header = side_header(comparison, side);

    fprintf(report->file, LABEL "%s: %s, %s", side ? "B" : "A",
            trace_path(comparison->traces[side]), trace_provenance_name(header),
            header->chip->name);
    if (header->recorder & TRACE_BY_DRIVER) {
        fprintf(report->file, ", by the driver's recorder%s",
                trace_shows_boot(header) ? "" : ", without the boot");
    }
    if (comparison->lost_records[side]) {
        fprintf(report->file, ", which lost %" PRIu64 " records", comparison->lost_records[side]);
    }
    fputs(trace_is_complete(comparison->traces[side]) ? "\n" : ", cut short\n", report->file);
}

/* As "job 3", or "job 3 in A and 4 in B". */
static void append_numbers(GString *text, const char *noun, uint64_t first, uint64_t second)
{
    if (first && second && first != second) {
        g_string_append_printf(text, "%s %" PRIu64 " in A and %" PRIu64 " in B", noun, first,
                               second);
    } else {
        g_string_append_printf(text, "%s %" PRIu64, noun, first ? first : second);
    }
}

static void print_difference(FILE *file, enum aspect aspect, const struct difference *difference)
{
    const struct diff_place *places = difference->places;
    const char *const *values = difference->values;
    const char *joint = !*difference->field ? "" : aspect == ASPECT_STRUCTURES ? "." : " ";
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "  %s%s%s: ", difference->structure, joint, difference->field);
    if (values[0] && values[1]) {
        g_string_append_printf(text, "%s -> %s", values[0], values[1]);
    } else {
        const char *value = values[!values[0]];
        g_string_append_printf(text, "%s%sonly in %s", value, *value ? ", " : "",
                               values[0] ? "A" : "B");
    }
    g_string_append(text, "  [");
    if (difference->count > 1) {
        g_string_append_printf(text, "%" PRIu64 " times, from ", difference->count);
    }
    if (places[0].job || places[1].job) {
        append_numbers(text, "job", places[0].job, places[1].job);
    } else {
        append_numbers(text, "event", places[0].event, places[1].event);
    }
    fprintf(file, "%s%s%s]\n", text->str, difference->detail ? "; " : "",
            difference->detail ? difference->detail : "");
}

static void print_aspect(const struct diff_report *report, enum aspect aspect)
{
    const struct aspect_result *result = &report->comparison->aspects[aspect];
    const uint64_t count = aspect_count(result);

    fprintf(report->file, LABEL, aspect_name(aspect));
    if (result->obstacle) {
        fprintf(report->file, "not compared: %s\n", result->obstacle);
        return;
    }
    if (count > 0) {
        fprintf(report->file, "%" PRIu64 " difference%s in %" PRIu64, count, count == 1 ? "" : "s",
                result->compared);
    } else if (result->compared > 0) {
        fprintf(report->file, "equal in all %" PRIu64, result->compared);
    } else {
        fputs("none to compare", report->file);
    }
    if (result->passed_over) {
        fprintf(report->file, "; %" PRIu64 " more that one recorder could not see",
                result->passed_over);
    }
    fputc('\n', report->file);
    for (guint i = 0; i < count_listed(report, result); i++) {
        print_difference(report->file, aspect, result->differences->pdata[i]);
    }
    if (count > count_listed(report, result)) {
        fprintf(report->file, "  and %" PRIu64 " more; --limit lists up to %d\n",
                count - count_listed(report, result), DISTINCT_DIFFERENCE_LIMIT);
    }
}

static void append_durations(GString *text, const uint64_t durations_ns[SIDES])
{
    append_duration(text, durations_ns[0]);
    append_duration(g_string_append(text, " -> "), durations_ns[1]);
    if (durations_ns[0]) {
        g_string_append_printf(text, " (%+.1f%%)",
                               100.0 * (double)durations_ns[1] / (double)durations_ns[0] - 100);
    }
}

static void print_timing(const struct diff_report *report)
{
    const struct job_timing *timing = &report->comparison->timing;
    g_autoptr(GString) text = g_string_new(NULL);

    if (timing->jobs == 0) {
        g_string_assign(text, "none to compare");
    } else if (timing->farthest_percent == 0) {
        g_string_printf(text, "equal in all %" PRIu64, timing->jobs);
    } else {
        append_durations(text, timing->total_ns);
        g_string_append_printf(text, " for %" PRIu64 " job%s\n  farthest apart: ", timing->jobs,
                               timing->jobs == 1 ? "" : "s");
        append_durations(text, timing->farthest_ns);
        append_numbers(g_string_append(text, "  ["), "job", timing->farthest_jobs[0],
                       timing->farthest_jobs[1]);
        g_string_append_c(text, ']');
    }
    fprintf(report->file, LABEL "%s\n", "timing", text->str);
}

void diff_report_print(const struct diff_report *report)
{
    const uint64_t count = comparison_count(report->comparison);

    for (unsigned side = 0; side < SIDES; side++) {
        print_side(report, side);
    }
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        print_aspect(report, aspect);
    }
    print_timing(report);
    if (count > 0) {
        fprintf(report->file, "%" PRIu64 " difference%s", count, count == 1 ? "" : "s");
    } else {
        fputs("no differences", report->file);
    }
    if (timing_differs(report)) {
        fprintf(report->file, "; timing differs by more than %g%%", report->tolerated_percent);
    }
    fputc('\n', report->file);
}

static void put_difference(struct json_stream *json, enum aspect aspect,
                           const struct difference *difference)
{
    json_open_object(json, NULL);
    json_put_text(json, "aspect", aspect_name(aspect));
    json_put_text(json, "structure", difference->structure);
    json_put_text(json, "field", difference->field);
    json_put_number(json, "count", difference->count);
    if (difference->detail) {
        json_put_text(json, "detail", difference->detail);
    }
    for (unsigned side = 0; side < SIDES; side++) {
        json_open_object(json, side_keys[side]);
        json_put_text(json, "value", difference->values[side]);
        json_put_number(json, "job", difference->places[side].job);
        json_put_number(json, "event", difference->places[side].event);
        json_close_object(json);
    }
    json_close_object(json);
}

static void put_side(struct json_stream *json, const struct comparison *comparison, unsigned side)
{
    json_open_object(json, side_keys[side]);
    json_put_text(json, "path", trace_path(comparison->traces[side]));
    json_put_text(json, "provenance", trace_provenance_name(side_header(comparison, side)));
    json_put_text(json, "chip", side_header(comparison, side)->chip->name);
    json_put_bool(json, "complete", trace_is_complete(comparison->traces[side]));
    json_put_number(json, "lost_records", comparison->lost_records[side]);
    json_close_object(json);
}

static void put_timing(struct json_stream *json, const struct diff_report *report)
{
    const struct job_timing *timing = &report->comparison->timing;

    json_open_object(json, "timing");
    json_put_bool(json, "differs", timing_differs(report));
    json_put_number(json, "jobs", timing->jobs);
    for (unsigned side = 0; side < SIDES; side++) {
        json_open_object(json, side_keys[side]);
        json_put_number(json, "total_ns", timing->total_ns[side]);
        json_put_number(json, "farthest_job", timing->farthest_jobs[side]);
        json_put_number(json, "farthest_ns", timing->farthest_ns[side]);
        json_close_object(json);
    }
    json_close_object(json);
}

void diff_report_put_json(const struct diff_report *report)
{
    const struct comparison *comparison = report->comparison;
    struct json_stream json = {.file = report->file};

    json_open_object(&json, NULL);
    json_put_bool(&json, "equal", diff_report_is_equal(report));
    for (unsigned side = 0; side < SIDES; side++) {
        put_side(&json, comparison, side);
    }
    json_open_object(&json, "aspects");
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const struct aspect_result *result = &comparison->aspects[aspect];
        json_open_object(&json, aspect_name(aspect));
        json_put_text(&json, "not_compared", result->obstacle);
        json_put_number(&json, "compared", result->compared);
        json_put_number(&json, "unseen", result->passed_over);
        json_put_number(&json, "differences", aspect_count(result));
        json_close_object(&json);
    }
    json_close_object(&json);
    json_open_array(&json, "differences");
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        for (guint i = 0; i < count_listed(report, &comparison->aspects[aspect]); i++) {
            put_difference(&json, aspect, comparison->aspects[aspect].differences->pdata[i]);
        }
    }
    json_close_array(&json);
    put_timing(&json, report);
    json_close_object(&json);
}

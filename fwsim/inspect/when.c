/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/when.h"

#include <inttypes.h>
#include <math.h>

#include "util/error.h"

static bool parse_time(const char *text, uint64_t *time_ns)
{
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"s", 1e9}, {"ms", 1e6}, {"us", 1e3}, {"ns", 1}};
    char *unit;
    const double number = g_ascii_strtod(text, &unit);

    for (size_t i = 0; g_ascii_isdigit(*text) && i < G_N_ELEMENTS(units); i++) {
        if (strcmp(unit, units[i].name) == 0 && number * units[i].nanoseconds < 0x1p63) {
            *time_ns = (uint64_t)llround(number * units[i].nanoseconds);
            return true;
        }
    }
    return false;
}

static bool parse_count(const char *text, uint64_t *count)
{
    return g_ascii_string_to_unsigned(text, 10, 1, UINT64_MAX, count, NULL);
}

static bool parse_lower_case(char *text, struct when *when)
{
    static const char *const names[] = {
        [WHEN_END] = "end", [WHEN_INIT] = "init", [WHEN_READY] = "ready"};

    for (when->kind = 0; when->kind < G_N_ELEMENTS(names); when->kind++) {
        if (g_strcmp0(text, names[when->kind]) == 0) {
            return true;
        }
    }
    if (g_str_has_prefix(text, "job=")) {
        when->kind = g_str_has_suffix(text, ":end") ? WHEN_JOB_ENDS : WHEN_JOB_BEGINS;
        if (when->kind == WHEN_JOB_ENDS) {
            *strrchr(text, ':') = '\0';
        }
        return parse_count(strchr(text, '=') + 1, &when->value);
    }
    when->kind = parse_time(text, &when->value) ? WHEN_TIME : WHEN_EVENT;
    return when->kind == WHEN_TIME ||
           parse_count(g_str_has_prefix(text, "event=") ? strchr(text, '=') + 1 : text,
                       &when->value);
}

bool when_parse(const char *option, const char *text, struct when *when, GError **error)
{
    g_autofree char *lower = text ? g_strstrip(g_ascii_strdown(text, -1)) : NULL;

    *when = (struct when){WHEN_DEFAULT, 0};
    return !text || parse_lower_case(lower, when) ||
           FAIL(error,
                "%s: '%s' is not a moment; give an event's number, a time such as 1.5ms, init, "
                "ready, job=N, job=N:end or end",
                option, text);
}

bool fail_for_missing_job(const struct trace_reader *trace, uint64_t job, GError **error)
{
    return FAIL(error, "%s: it has no job %" PRIu64 "; 'agxsim show --jobs' lists its jobs",
                trace_path(trace), job);
}

/* A boot step lasts for its nanosecond. */
bool when_has_passed(struct when *when, const struct tour *tour)
{
    const struct event *event = &tour->event;
    const bool is_edge_of_job = (when->kind == WHEN_JOB_BEGINS && event->kind == EVENT_JOB_BEGIN) ||
                                (when->kind == WHEN_JOB_ENDS && event->kind == EVENT_JOB_END);

    if (when->kind == WHEN_READY && event->kind == EVENT_BOOT_STEP &&
        event->boot.anchor == ANCHOR_READY) {
        *when = (struct when){WHEN_TIME, event->time_ns};
    } else if ((when->kind == WHEN_INIT && tour->roots[INSTANCE_PRIMARY].type != ABI_NONE) ||
               (is_edge_of_job && event_job(event) == when->value)) {
        *when = (struct when){WHEN_EVENT, tour->number};
    }
    return (when->kind == WHEN_EVENT && tour->number > when->value) ||
           (when->kind == WHEN_TIME && event->time_ns > when->value);
}

bool when_check_at_end(struct when when, const struct tour *tour, GError **error)
{
    const char *path = trace_path(tour->trace);

    switch (when.kind) {
    case WHEN_EVENT:
        return when.value == tour->number ||
               FAIL(error, "%s: it has no event %" PRIu64 "; the last is %" PRIu64, path,
                    when.value, tour->number);
    case WHEN_INIT:
        return FAIL(error, "%s: it has no init message", path);
    case WHEN_READY:
        return FAIL(error, "%s: it does not show the firmware becoming ready", path);
    case WHEN_JOB_BEGINS:
        return fail_for_missing_job(tour->trace, when.value, error);
    case WHEN_JOB_ENDS:
        return FAIL(error, "%s: no job %" PRIu64 " ends in it", path, when.value);
    default:
        return true;
    }
}

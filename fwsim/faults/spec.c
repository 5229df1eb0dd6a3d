/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "faults/spec.h"

#include <inttypes.h>

#include "util/bytes.h"
#include "util/error.h"
#include "util/text.h"

#define SHOWN_BYTES 80

static const char valid_forms[] =
    "A fault is KIND[:NAME=VALUE...]@TRIGGER, as in hang@job=3 or late-wakeup:delay=2ms@job=1-9.\n"
    "TRIGGER is job=N, job=N-M, boot=STEP, time=T, probability=P, after=KIND[+T] or now.\n"
    "'agxsim faults' lists the kinds, with their triggers and parameters.";

static const struct parameter_info job_number = {"job", VALUE_DECIMAL, 1, UINT64_MAX, NULL};
static const struct parameter_info virtual_time = {"time", VALUE_TIME, 0, INT64_MAX, NULL};

/* Ends `text` at its first `separator`, and returns the rest, or NULL. Trims both. */
static char *split(char *text, char separator)
{
    char *rest = strchr(text, separator);
    if (rest) {
        *rest = '\0';
        rest = g_strstrip(rest + 1);
    }
    g_strstrip(text);
    return rest;
}

static void list_name(GString *list, const char *name)
{
    g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", name);
}

bool fault_kind_parse(const char *name, enum fault_kind *kind, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (*kind = 0; *kind < FAULT_KIND_COUNT; ++*kind) {
        if (g_ascii_strcasecmp(fault_info(*kind)->name, name) == 0) {
            return true;
        }
        list_name(names, fault_info(*kind)->name);
    }
    return FAIL(error, "there is no fault '%s'. The kinds are %s", name, names->str);
}

static bool takes_parameter(enum fault_kind kind, enum fault_parameter id)
{
    const struct parameter_default *row = fault_info(kind)->parameters;
    while (row->id && row->id != id) {
        row++;
    }
    return row->id || id >= PARAMETER_SEED;
}

static bool find_parameter(enum fault_kind kind, const char *name, enum fault_parameter *id,
                           GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (*id = PARAMETER_NONE + 1; *id < PARAMETER_LIMIT; ++*id) {
        if (!takes_parameter(kind, *id)) {
            continue;
        }
        if (strcmp(parameter_info(*id)->name, name) == 0) {
            return true;
        }
        list_name(names, parameter_info(*id)->name);
    }
    return FAIL(error, "%s has no parameter '%s'; it takes %s", fault_info(kind)->name, name,
                names->str);
}

static bool parse_parameter(char *name, struct fault_spec *spec, GError **error)
{
    const char *value = split(name, '=');
    enum fault_parameter id;
    if (!find_parameter(spec->kind, name, &id, error)) {
        return false;
    }
    if (spec->given[id]) {
        return FAIL(error, "%s is given twice", name);
    }
    spec->given[id] = true;
    return value_parse(parameter_info(id), value ? value : "", &spec->values[id], error);
}

static bool parse_kind(char *text, struct fault_spec *spec, GError **error)
{
    char *rest = split(g_strdelimit(text, ",", ':'), ':');
    if (!fault_kind_parse(text, &spec->kind, error)) {
        return false;
    }
    for (const struct parameter_default *row = fault_info(spec->kind)->parameters; row->id; row++) {
        spec->values[row->id] = row->value;
    }
    while (rest) {
        char *parameter = rest;
        rest = split(parameter, ':');
        if (!parse_parameter(parameter, spec, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_jobs(char *first, struct trigger *trigger, GError **error)
{
    const char *last = *first == '-' ? NULL : split(first, '-');
    return value_parse(&job_number, first, &trigger->first_job, error) &&
           value_parse(&job_number, last ? last : first, &trigger->last_job, error) &&
           (trigger->first_job <= trigger->last_job || FAIL(error, "the jobs run backwards"));
}

static bool parse_stage(const char *name, struct fault_spec *spec, GError **error)
{
    const struct fault_info *info = fault_info(spec->kind);
    g_autoptr(GString) names = g_string_new(NULL);
    for (enum boot_stage stage = 0; stage < BOOT_STAGE_COUNT; stage++) {
        if (!(info->boot_steps & BIT(stage))) {
            continue;
        }
        if (strcmp(boot_stage_name(stage), name) == 0) {
            spec->trigger.stage = stage;
            return true;
        }
        list_name(names, boot_stage_name(stage));
    }
    return FAIL(error, "%s has no boot step '%s'; it takes %s", info->name, name, names->str);
}

static bool parse_earlier(char *kind, struct trigger *trigger, GError **error)
{
    const char *delay = split(kind, '+');
    return fault_kind_parse(kind, &trigger->earlier, error) &&
           (!delay || value_parse(&virtual_time, delay, &trigger->time_ns, error));
}

static bool find_trigger(const char *name, struct fault_spec *spec, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    if (strcmp(name, "p") == 0) {
        name = trigger_name(TRIGGER_PROBABILITY);
    }
    for (enum trigger_kind kind = 0; kind < TRIGGER_KIND_COUNT; kind++) {
        if (!fault_suits(spec->kind, kind)) {
            continue;
        }
        if (strcmp(trigger_name(kind), name) == 0) {
            spec->trigger.kind = kind;
            return true;
        }
        list_name(names, trigger_name(kind));
    }
    return FAIL(error, "%s has no trigger '%s'; it takes %s", fault_info(spec->kind)->name, name,
                names->str);
}

static bool parse_trigger(char *name, struct fault_spec *spec, GError **error)
{
    struct trigger *trigger = &spec->trigger;
    char *value = split(name, '=');
    if (!find_trigger(name, spec, error)) {
        return false;
    }
    if (trigger->kind == TRIGGER_NOW) {
        return !value || FAIL(error, "now takes no value");
    }
    value = value ? value : strchr(name, '\0');

    switch (trigger->kind) {
    case TRIGGER_JOB:
        return parse_jobs(value, trigger, error);
    case TRIGGER_BOOT:
        return parse_stage(value, spec, error);
    case TRIGGER_TIME:
        return value_parse(&virtual_time, value, &trigger->time_ns, error);
    case TRIGGER_PROBABILITY:
        return probability_parse(value, &trigger->billionths, error);
    default:
        return parse_earlier(value, trigger, error);
    }
}

static bool parse(const char *text, struct fault_spec *spec, GError **error)
{
    if (strlen(text) > FAULT_SPEC_MAX_BYTES) {
        return FAIL(error, "it is longer than %d bytes", FAULT_SPEC_MAX_BYTES);
    }
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *kind = g_ascii_strdown(valid, -1);
    char *trigger = split(kind, '@');
    return parse_kind(kind, spec, error) &&
           (trigger ? parse_trigger(trigger, spec, error) : FAIL(error, "it has no @TRIGGER"));
}

static bool refuse(const char *text, const char *reason, GError **error)
{
    g_autofree char *shown = g_utf8_make_valid(text, (gssize)strnlen(text, SHOWN_BYTES));
    return FAIL(error, "fault '%s%s': %s.\n%s", shown, strlen(text) > SHOWN_BYTES ? "..." : "",
                reason, valid_forms);
}

bool fault_spec_parse(const char *text, struct fault_spec *spec, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *spec = (struct fault_spec){0};
    return parse(text, spec, &cause) || refuse(text, cause->message, error);
}

static void append_trigger(GString *text, const struct trigger *trigger)
{
    g_string_append_printf(text, "@%s%s", trigger_name(trigger->kind),
                           trigger->kind == TRIGGER_NOW ? "" : "=");
    if (trigger->kind == TRIGGER_JOB) {
        value_append(text, &job_number, trigger->first_job);
        if (trigger->last_job != trigger->first_job) {
            value_append(g_string_append_c(text, '-'), &job_number, trigger->last_job);
        }
    } else if (trigger->kind == TRIGGER_BOOT) {
        g_string_append(text, boot_stage_name(trigger->stage));
    } else if (trigger->kind == TRIGGER_TIME) {
        value_append(text, &virtual_time, trigger->time_ns);
    } else if (trigger->kind == TRIGGER_PROBABILITY) {
        probability_append(text, trigger->billionths);
    } else if (trigger->kind == TRIGGER_AFTER) {
        g_string_append(text, fault_info(trigger->earlier)->name);
        if (trigger->time_ns > 0) {
            value_append(g_string_append_c(text, '+'), &virtual_time, trigger->time_ns);
        }
    }
}

char *fault_spec_text(const struct fault_spec *spec)
{
    GString *text = g_string_new(fault_info(spec->kind)->name);
    for (enum fault_parameter id = 0; id < PARAMETER_LIMIT; id++) {
        if (spec->given[id]) {
            g_string_append_printf(text, ":%s=", parameter_info(id)->name);
            value_append(text, parameter_info(id), spec->values[id]);
        }
    }
    append_trigger(text, &spec->trigger);
    return g_string_free(text, FALSE);
}

static bool check_chains(const GArray *specs, const char *const *texts, GError **error)
{
    bool can_fire[FAULT_KIND_COUNT] = {false};
    for (unsigned round = 0; round < FAULT_KIND_COUNT; round++) {
        for (guint i = 0; i < specs->len; i++) {
            const struct fault_spec *spec = &g_array_index(specs, struct fault_spec, i);
            can_fire[spec->kind] |=
                spec->trigger.kind != TRIGGER_AFTER || can_fire[spec->trigger.earlier];
        }
    }
    for (guint i = 0; i < specs->len; i++) {
        const struct trigger *trigger = &g_array_index(specs, struct fault_spec, i).trigger;
        if (trigger->kind == TRIGGER_AFTER && !can_fire[trigger->earlier]) {
            return refuse(texts[i], "nothing sets off the fault that it waits for", error);
        }
    }
    return true;
}

GArray *fault_specs_parse(const char *const *texts, bool is_complete, GError **error)
{
    g_autoptr(GArray) specs = g_array_new(FALSE, FALSE, sizeof(struct fault_spec));
    for (size_t i = 0; texts && texts[i]; i++) {
        struct fault_spec spec;
        if (i == FAULT_LIMIT) {
            error_set(error, "a run takes at most %d faults", FAULT_LIMIT);
            return NULL;
        }
        if (!fault_spec_parse(texts[i], &spec, error)) {
            return NULL;
        }
        g_array_append_val(specs, spec);
    }
    return !is_complete || check_chains(specs, texts, error) ? g_steal_pointer(&specs) : NULL;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/core.h"

/* A broken driver repeats its mistake for every job. */
enum {
    REPORTS_SHOWN_PER_NAME = 10
};

const uint8_t zero_page[FWSIM_PAGE_SIZE] = {0};

void core_init(struct core *core, const struct chip *chip, const struct fwsim_board *board,
               const struct fwsim_host *host)
{
    *core = (struct core){
        .host = *host,
        .chip = chip,
        .board = *board,
        .identity = chip_identity(chip, board),
        .requested_deadline_ns = FWSIM_NEVER,
        .timers = g_ptr_array_new(),
        .report_counts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
    };
}

void core_clear(struct core *core)
{
    g_ptr_array_unref(core->timers);
    g_hash_table_unref(core->report_counts);
}

static struct timer *earliest_timer(const struct core *core)
{
    struct timer *earliest = NULL;
    for (guint i = 0; i < core->timers->len; i++) {
        struct timer *timer = core->timers->pdata[i];
        if (timer->deadline_ns < (earliest ? earliest->deadline_ns : FWSIM_NEVER)) {
            earliest = timer;
        }
    }
    return earliest;
}

void core_enter(struct core *core)
{
    const uint64_t now_ns = core->host.now_ns(core->host.opaque);
    core->now_ns = MAX(core->now_ns, now_ns);
}

void core_leave(struct core *core)
{
    const struct timer *next = earliest_timer(core);
    const uint64_t deadline_ns = next ? next->deadline_ns : FWSIM_NEVER;
    if (deadline_ns != core->requested_deadline_ns) {
        core->requested_deadline_ns = deadline_ns;
        core->host.set_timer(core->host.opaque, deadline_ns);
    }
}

void timer_add(struct core *core, struct timer *timer, void (*expire)(void *opaque), void *opaque)
{
    *timer = (struct timer){FWSIM_NEVER, expire, opaque};
    g_ptr_array_add(core->timers, timer);
}

void timer_remove(struct core *core, struct timer *timer)
{
    g_ptr_array_remove(core->timers, timer);
}

void timer_arm(const struct core *core, struct timer *timer, uint64_t delay_ns)
{
    /* Never now, so that one fwsim_run() cannot go on for ever. */
    uint64_t deadline_ns;
    if (g_uint64_checked_add(&deadline_ns, core->now_ns, MAX(delay_ns, 1))) {
        timer->deadline_ns = MIN(timer->deadline_ns, deadline_ns);
    }
}

void timer_cancel(struct timer *timer)
{
    timer->deadline_ns = FWSIM_NEVER;
}

void core_run_timers(struct core *core)
{
    /* The host's timer has fired, so it needs setting again whatever the next deadline is. */
    core->requested_deadline_ns = FWSIM_NEVER;

    struct timer *timer;
    while ((timer = earliest_timer(core)) && timer->deadline_ns <= core->now_ns) {
        timer_cancel(timer);
        timer->expire(timer->opaque);
    }
}

bool core_would_show_report(const struct core *core, const char *name)
{
    const unsigned *shown = g_hash_table_lookup(core->report_counts, name);
    return !shown || *shown < REPORTS_SHOWN_PER_NAME;
}

static unsigned count_report(struct core *core, const char *name)
{
    unsigned *shown = g_hash_table_lookup(core->report_counts, name);
    if (!shown) {
        shown = g_new0(unsigned, 1);
        g_hash_table_insert(core->report_counts, (gpointer)name, shown);
    }
    return ++*shown;
}

void core_report(struct core *core, enum fwsim_severity severity, const char *name,
                 const char *format, ...)
{
    core->stats.findings += severity >= FWSIM_FINDING;
    if (!core_would_show_report(core, name)) {
        return;
    }

    g_autoptr(GString) line = g_string_new(name);
    g_string_append_c(line, '\0');
    const size_t text_offset = line->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);
    if (count_report(core, name) == REPORTS_SHOWN_PER_NAME) {
        g_string_append(line, " (no more of this kind are shown)");
    }

    core_emit(core, &(struct event){EVENT_REPORT, .report = {severity},
                                    .data = (const uint8_t *)line->str, .size = line->len});
    if (core->host.report) {
        const struct fwsim_report report = {severity, name, line->str + text_offset, core->now_ns};
        core->host.report(core->host.opaque, &report);
    }
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/core.h"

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
        .calls = 1,
    };
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        const struct rule_info *info = rule_info(rule);
        core->rules[rule] =
            (struct rule_state){.severity = info->severity,
                                .on = (info->needs & NEEDS_TLB_AND_CACHE & ~host->forwards) == 0 &&
                                      rule_holds_on(rule, chip->id)};
    }
}

void core_clear(struct core *core)
{
    g_clear_pointer(&core->shown_reports, g_ptr_array_unref);
}

void core_enter(struct core *core)
{
    const uint64_t now_ns = core->host.now_ns(core->host.opaque);
    core->now_ns = MAX(core->now_ns, now_ns);
    core_note_host_ran(core);
}

void core_leave(struct core *core)
{
    const struct timer *next = core->armed_timers;
    const uint64_t deadline_ns = next ? next->deadline_ns : FWSIM_NEVER;
    if (deadline_ns != core->requested_deadline_ns) {
        core->requested_deadline_ns = deadline_ns;
        core->host.set_timer(core->host.opaque, deadline_ns);
    }
}

void timer_add(struct core *core, struct timer *timer, void (*expire)(void *opaque), void *opaque)
{
    *timer = (struct timer){FWSIM_NEVER, expire, opaque, .rank = core->timers_added++};
}

static bool is_before(const struct timer *a, const struct timer *b)
{
    return a->deadline_ns != b->deadline_ns ? a->deadline_ns < b->deadline_ns : a->rank < b->rank;
}

void timer_arm(struct core *core, struct timer *timer, uint64_t delay_ns)
{
    /* Never now, so that one fwsim_run() cannot go on for ever. */
    uint64_t deadline_ns;

    if (g_uint64_checked_add(&deadline_ns, core->now_ns, MAX(delay_ns, 1))) {
        timer_arm_at(core, timer, deadline_ns);
    }
}

void timer_arm_at(struct core *core, struct timer *timer, uint64_t deadline_ns)
{
    if (deadline_ns >= timer->deadline_ns) {
        return;
    }
    timer_cancel(timer);
    timer->deadline_ns = deadline_ns;
    timer->back = &core->armed_timers;
    while (*timer->back && is_before(*timer->back, timer)) {
        timer->back = &(*timer->back)->next;
    }
    timer->next = *timer->back;
    *timer->back = timer;
    if (timer->next) {
        timer->next->back = &timer->next;
    }
}

void timer_cancel(struct timer *timer)
{
    if (timer->back) {
        *timer->back = timer->next;
        if (timer->next) {
            timer->next->back = timer->back;
        }
    }
    timer->back = NULL;
    timer->deadline_ns = FWSIM_NEVER;
}

void core_run_timers(struct core *core)
{
    /* The host's timer has fired, so it needs setting again whatever the next deadline is. */
    core->requested_deadline_ns = FWSIM_NEVER;

    struct timer *timer;
    while ((timer = core->armed_timers) && timer->deadline_ns <= core->now_ns) {
        timer_cancel(timer);
        timer->expire(timer->opaque);
    }
}

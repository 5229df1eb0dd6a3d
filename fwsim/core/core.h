/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every layer of one simulated GPU shares: its host, clock, counters and observer. */
#ifndef FWSIM_CORE_CORE_H
#define FWSIM_CORE_CORE_H

#include <glib.h>

#include "abi/chip.h"
#include "core/event.h"
#include "core/rule.h"
#include "fwsim.h"
#include "util/address-set.h"
#include "util/page.h"

#define MICROSECONDS(n) (UINT64_C(1000) * (n))
#define MILLISECONDS(n) (UINT64_C(1000000) * (n))

extern const uint8_t zero_page[FWSIM_PAGE_SIZE];

struct timer {
    uint64_t deadline_ns;
    void (*expire)(void *opaque);
    void *opaque;
    uint64_t rank;      /* of two that are due together, the one that was added first goes first */
    struct timer *next; /* these two while it is armed */
    struct timer **back;
};

struct observer {
    void *opaque;
    void (*event)(void *opaque, const struct event *event);
};

struct rule_state {
    enum fwsim_severity severity;
    bool on;
    bool made_fatal;
    unsigned shown;
};

/* Where a rule was broken. Zero stands for "none" in each member. */
struct place {
    uint64_t job;
    uint64_t address; /* of the field, or else of the structure, or else whatever the text gives */
    enum abi_type type;
    const struct abi_field *field;
};

#define NOWHERE ((struct place){0})

/* A report that was passed on. */
struct shown_report {
    enum rule rule;
    uint64_t job;
    char text[];
};

struct core {
    struct fwsim_host host;
    const struct chip *chip;
    struct fwsim_board board;
    struct identity identity;
    uint64_t seed;
    bool pools_are_unseen; /* memory comes from a trace that lacks what they hold */
    struct fwsim_stats stats;
    struct observer observer;
    uint64_t now_ns; /* stands still during one call from the host */
    uint64_t calls;  /* from the host, so far, plus 1 */
    uint64_t requested_deadline_ns;
    struct tlb *tlb;            /* the SoC's, for all that make accesses */
    struct timer *armed_timers; /* earliest first */
    uint64_t timers_added;
    struct rule_state rules[RULE_COUNT];
    GPtrArray *shown_reports;
};

void core_init(struct core *core, const struct chip *chip, const struct fwsim_board *board,
               const struct fwsim_host *host);
void core_clear(struct core *core);

/* Brackets each call from the host: reads its clock, and then sets its timer. */
void core_enter(struct core *core);
void core_leave(struct core *core);

/* For a call that does not move the clock: memory may have changed since the last. */
static inline void core_note_host_ran(struct core *core)
{
    core->calls++;
}

static inline bool core_is_observed(const struct core *core)
{
    return core->observer.event != NULL;
}

/* Stamps the event with the time and shows it to the observer, if there is one. */
static inline void core_emit(const struct core *core, struct event *event)
{
    if (core_is_observed(core)) {
        event->time_ns = core->now_ns;
        core->observer.event(core->observer.opaque, event);
    }
}

/* report.c. The lists are those of struct fwsim_config. */
bool core_configure_rules(struct core *core, const char *const *silenced, const char *const *fatal,
                          GError **error);

/* False if it is silenced, or if the host does not forward what it needs. */
static inline bool core_rule_is_on(const struct core *core, enum rule rule)
{
    return core->rules[rule].on;
}

/*
 * A place that has a type opens the text, as in "job 3: compute-work.stamp_value at 0x...: ". Only
 * the first few reports of each rule are passed on.
 */
void core_report(struct core *core, enum rule rule, struct place place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool core_would_show_report(const struct core *core, enum rule rule);

/* Makes it a warning, unless the user has made it fatal. */
void core_relax_rule(struct core *core, enum rule rule);

struct place place_of_field(const struct core *core, struct abi_object object,
                            enum abi_field_id field, uint64_t job);

static inline struct place place_of_object(struct abi_object object, uint64_t job)
{
    return (struct place){.job = job, .address = object.address, .type = object.type};
}

static inline struct place place_of_job(uint64_t job, uint64_t address)
{
    return (struct place){.job = job, .address = address};
}

/* The page of RAM that holds `address`, or NULL. */
static inline uint8_t *core_ram_page(const struct core *core, uint64_t address)
{
    return core->host.map_page(core->host.opaque, PAGE_BASE(address));
}

static inline bool range_contains(struct fwsim_range range, uint64_t address)
{
    return address >= range.base && address - range.base < range.size;
}

static inline bool ranges_overlap(struct fwsim_range a, struct fwsim_range b)
{
    return range_contains(a, b.base) || range_contains(b, a.base);
}

/* The reserved region that holds the address, or FWSIM_REGION_COUNT. */
static inline enum fwsim_region core_region_of(const struct core *core, uint64_t address)
{
    enum fwsim_region region = 0;
    while (region < FWSIM_REGION_COUNT && !range_contains(core->board.regions[region], address)) {
        region++;
    }
    return region;
}

void timer_add(struct core *core, struct timer *timer, void (*expire)(void *opaque), void *opaque);

/* Leaves an earlier deadline in place. */
void timer_arm(struct core *core, struct timer *timer, uint64_t delay_ns);
/* The same. If the deadline has come, it expires in this very fwsim_run(). */
void timer_arm_at(struct core *core, struct timer *timer, uint64_t deadline_ns);

static inline bool timer_is_armed(const struct timer *timer)
{
    return timer->deadline_ns != FWSIM_NEVER;
}

/* Also needed before its memory goes. */
void timer_cancel(struct timer *timer);

/* Expires each due timer once, earliest first. */
void core_run_timers(struct core *core);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The failures that can be injected, as data. */
#ifndef FWSIM_FAULTS_CATALOGUE_H
#define FWSIM_FAULTS_CATALOGUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "firmware/boot-stage.h"

enum fault_kind {
    FAULT_HANG,
    FAULT_STARVE,
    FAULT_STALL,
    FAULT_WITHHOLD_FRAGMENT,
    FAULT_SLOW_JOB,
    FAULT_LATE_COMPLETION,
    FAULT_STRAY_WRITES,
    FAULT_SOFT_FAULT,

    FAULT_LATE_WAKEUP,
    FAULT_MERGED_WAKEUPS,
    FAULT_LOST_WAKEUP,
    FAULT_SPURIOUS_WAKEUP,

    FAULT_LATE_TIMESTAMPS,
    FAULT_LATE_NOTIFIER,
    FAULT_LATE_HOST_STAMP,
    FAULT_LATE_DONE_INDEX,
    FAULT_LATE_UNLINK,
    FAULT_LATE_CURSORS,

    FAULT_MMU_FAULT,
    FAULT_TIMEOUT,
    FAULT_FAULT_AS_TIMEOUT,
    FAULT_CRASH,
    FAULT_FREEZE,

    FAULT_ALREADY_STARTED,
    FAULT_WRONG_IDENTITY,
    FAULT_WRONG_VERSION,
    FAULT_MISSING_ENDPOINT,
    FAULT_BAD_CRASH_BUFFER,

    FAULT_SLOW_MAILBOX,
    FAULT_MAILBOX_JAM,
    FAULT_MAILBOX_FLOOD,
    FAULT_GARBAGE_MESSAGE,

    FAULT_HEAP_GROWTH,
    FAULT_QUEUED_GROWTH,
    FAULT_CONTROL_RING_FULL,
    FAULT_PARTIAL_RENDER,
    FAULT_MEMORY_LIMIT,

    FAULT_GARBAGE_EVENT,
    FAULT_GARBAGE_CURSOR,
    FAULT_DIRTY_EVENTS,
    FAULT_COUNTER_WRAP,

    FAULT_KIND_COUNT
};

/* What a correct driver can make of it, with the parameters at their defaults. */
enum fault_effect {
    EFFECT_HARMLESS,    /* all work finishes, without error */
    EFFECT_DESTRUCTIVE, /* work or the probe may fail, with an error */
    EFFECT_CORRUPTING,  /* results are wrong, and no driver can tell */
};

/* When it takes hold, once its trigger has come. The last four take a job. */
enum fault_timing {
    WHEN_POWERED_ON,
    WHEN_RUNNING,
    WHEN_READY,
    WHEN_FETCHED,
    WHEN_STARTING,
    WHEN_SHADING,
    WHEN_ENDED,
};

enum trigger_kind {
    TRIGGER_JOB,
    TRIGGER_BOOT,
    TRIGGER_TIME,
    TRIGGER_PROBABILITY,
    TRIGGER_AFTER,
    TRIGGER_NOW,
    TRIGGER_KIND_COUNT
};

enum fault_parameter {
    PARAMETER_NONE,
    PARAMETER_DELAY,
    PARAMETER_COUNT,
    PARAMETER_ADDRESS,
    PARAMETER_CONTEXT,
    PARAMETER_UNIT,
    PARAMETER_REASON,
    PARAMETER_VALUE,
    PARAMETER_VERSION,
    PARAMETER_ENDPOINT,
    PARAMETER_TYPE,
    PARAMETER_RING,
    PARAMETER_SEED, /* every kind takes it, and those after it */
    PARAMETER_FIRST_JOB,
    PARAMETER_LIMIT
};

enum garbled_ring {
    RING_EVENT,
    RING_LOG,
    RING_TRACE,
    RING_STATISTICS,
    RING_CHANNEL,
    RING_CONTROL,
    RING_LANE,
};

enum value_form {
    VALUE_DECIMAL,
    VALUE_HEX,
    VALUE_TIME,
    VALUE_CHOICE,
};

struct parameter_info {
    const char *name;
    enum value_form form;
    uint64_t least;
    uint64_t most;
    const char *const *choices;
};

/* As a default: the value depends on the job or on the seed. */
#define FAULT_AUTOMATIC UINT64_MAX
#define FAULT_MAX_PARAMETERS 6

struct parameter_default {
    enum fault_parameter id;
    uint64_t value;
};

struct fault_info {
    const char *name; /* stable: traces store it */
    enum fault_effect effect;
    enum fault_timing timing;
    const char *summary;
    struct parameter_default parameters[FAULT_MAX_PARAMETERS + 1]; /* up to PARAMETER_NONE */
    unsigned boot_steps; /* a bit for each enum boot_stage that suits it */
    bool needs_render;
    bool needs_compute;
};

const struct fault_info *fault_info(enum fault_kind kind);
const struct parameter_info *parameter_info(enum fault_parameter id);
bool fault_suits(enum fault_kind kind, enum trigger_kind trigger);

const char *fault_effect_name(enum fault_effect effect);
const char *trigger_name(enum trigger_kind trigger);
const char *boot_stage_name(enum boot_stage stage);

#endif

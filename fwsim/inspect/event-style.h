/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of the kinds of events and of their words, and the groups that they form. */
#ifndef FWSIM_INSPECT_EVENT_STYLE_H
#define FWSIM_INSPECT_EVENT_STYLE_H

#include "abi/chip.h"
#include "core/event.h"

/* What `agxsim show --kind` chooses among. */
enum event_group {
    GROUP_REGISTER,
    GROUP_MAILBOX,
    GROUP_CURSOR,
    GROUP_MESSAGE,
    GROUP_BOOT,
    GROUP_PUBLICATION,
    GROUP_JOB,
    GROUP_FOOTPRINT,
    GROUP_REPORT,
    GROUP_FAULT,
    GROUP_HOST_WRITE,
    GROUP_FIRMWARE_WRITE,
    GROUP_MAPPING,
    GROUP_TLB,
    GROUP_CACHE,
    GROUP_CONTENT,
    GROUP_OTHER,
    GROUP_COUNT,
};

struct event_style {
    const char *name;
    enum event_group group;
    /* Its words' names, in order. Those that start with '*' are addresses or bits. */
    const char *words[EVENT_WORDS];
};

const char *event_group_name(enum event_group group);
const struct event_style *event_style(uint64_t kind);
enum event_group event_group(const struct chip *chip, const struct event *event);

#endif

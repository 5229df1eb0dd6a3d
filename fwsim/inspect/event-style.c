/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/event-style.h"

#include "inspect/registers.h"

/* clang-format off */
#define ACCESS_WORDS {"*address", "size", "*value"}
#define MESSAGE_WORDS {"*endpoint", "*word"}

static const struct event_style styles[] = {
    [EVENT_REGISTER_READ] = {"register-read", GROUP_REGISTER, ACCESS_WORDS},
    [EVENT_REGISTER_WRITE] = {"register-write", GROUP_REGISTER, ACCESS_WORDS},
    [EVENT_MESSAGE_TO_FIRMWARE] = {"to-firmware", GROUP_MESSAGE, MESSAGE_WORDS},
    [EVENT_MESSAGE_TO_HOST] = {"to-host", GROUP_MESSAGE, MESSAGE_WORDS},
    [EVENT_MESSAGE_TO_SECONDARY] = {"to-secondary", GROUP_MESSAGE, MESSAGE_WORDS},
    [EVENT_MESSAGE_FROM_SECONDARY] = {"from-secondary", GROUP_MESSAGE, MESSAGE_WORDS},
    [EVENT_TLB_INVALIDATION] = {"tlb", GROUP_TLB, {"instruction", "*operand"}},
    [EVENT_CACHE_CLEAN] = {"cache-clean", GROUP_CACHE, {"*address", "size"}},
    [EVENT_RESET] = {"power-cycle", GROUP_BOOT, {NULL}},
    [EVENT_BOOT_STEP] = {"boot-step", GROUP_BOOT, {"anchor"}},
    [EVENT_REPORT] = {"report", GROUP_REPORT, {"severity", "job", "*address"}},
    [EVENT_FAULT_ARMED] = {"fault-armed", GROUP_FAULT, {"fault"}},
    [EVENT_FAULT_FIRED] = {"fault-fired", GROUP_FAULT, {"fault", "job"}},
    [EVENT_PAGE_CONTENT] = {"page-content", GROUP_CONTENT, {"content"}},
    [EVENT_HOST_PAGE] = {"host-page", GROUP_HOST_WRITE, {"*address", "content"}},
    [EVENT_HOST_WRITE] = {"host-write", GROUP_HOST_WRITE, {"*address"}},
    [EVENT_FIRMWARE_WRITE] = {"firmware-write", GROUP_FIRMWARE_WRITE, {"*address"}},
    [EVENT_UNEXPLAINED_WRITE] = {"unexplained", GROUP_FIRMWARE_WRITE,
                                 {"anchor", "job", "*offset", "*target_offset"}},
    [EVENT_WORK] = {"work", GROUP_FOOTPRINT,
                    {"job", "engine", "*address", "*queue_record", "heap_blocks"}},
    [EVENT_LOSS] = {"records-lost", GROUP_REPORT, {"records"}},
    [EVENT_JOB_BEGIN] = {"job-begins", GROUP_JOB,
                         {"job", "context", "*work", "engine", "*stream", "*stream_last_word",
                          "*sampler_heap", "sampler_count"}},
    [EVENT_JOB_INPUT] = {"job-input", GROUP_FOOTPRINT,
                         {"job", "*address", "*physical", "size", "*hash"}},
    [EVENT_JOB_OUTPUT] = {"job-output", GROUP_FOOTPRINT,
                          {"job", "*address", "*physical", "content"}},
    [EVENT_JOB_DROPPED] = {"store-refused", GROUP_JOB, {"job", "*address"}},
    [EVENT_JOB_END] = {"job-ends", GROUP_JOB,
                       {"job", "source", "outcome", "duration_ns", "tiler_ns", "*heap_bytes",
                        "memoryless", "coarse"}},
    [EVENT_JOB_IMAGE] = {"job-image", GROUP_FOOTPRINT, {"job"}},
    [EVENT_HEAP] = {"heap", GROUP_JOB, {"job", "step", "blocks"}},
    [EVENT_LOGGED_ACCESS] = {"named-register", GROUP_REGISTER, {"is_write", "size", "*value"}},
    [EVENT_LOGGED_MAPPING] = {"mapping", GROUP_MAPPING,
                              {"context", "*address", "*physical", "*entry"}},
    [EVENT_LOGGED_TABLE_WRITE] = {"table-write", GROUP_MAPPING,
                                  {"context", "level", "*address", "index", "*entry"}},
    [EVENT_LOGGED_RING_MESSAGE] = {"ring-message", GROUP_PUBLICATION, {"channel", "ring", "slot"}},
    [EVENT_LOGGED_INTERRUPT] = {"interrupt", GROUP_MESSAGE, {NULL}},
};
/* clang-format on */

const char *event_group_name(enum event_group group)
{
    static const char *const names[GROUP_COUNT] = {
        [GROUP_REGISTER] = "register",
        [GROUP_MAILBOX] = "mailbox",
        [GROUP_CURSOR] = "cursor",
        [GROUP_MESSAGE] = "message",
        [GROUP_BOOT] = "boot",
        [GROUP_PUBLICATION] = "publication",
        [GROUP_JOB] = "job",
        [GROUP_FOOTPRINT] = "footprint",
        [GROUP_REPORT] = "report",
        [GROUP_FAULT] = "fault",
        [GROUP_HOST_WRITE] = "host-write",
        [GROUP_FIRMWARE_WRITE] = "firmware-write",
        [GROUP_MAPPING] = "mapping",
        [GROUP_TLB] = "tlb",
        [GROUP_CACHE] = "cache",
        [GROUP_CONTENT] = "content",
        [GROUP_OTHER] = "other",
    };
    return names[group];
}

const struct event_style *event_style(uint64_t kind)
{
    static const struct event_style unknown = {"unknown", GROUP_OTHER, {NULL}};
    return kind < G_N_ELEMENTS(styles) && styles[kind].name ? &styles[kind] : &unknown;
}

enum event_group event_group(const struct chip *chip, const struct event *event)
{
    const enum event_group group = event_style(event->kind)->group;

    if (group != GROUP_REGISTER || event->kind == EVENT_LOGGED_ACCESS) {
        return group;
    }
    const enum register_role role = register_role(chip, event->access.address);
    return role == REGISTER_MAILBOX  ? GROUP_MAILBOX
           : role == REGISTER_CURSOR ? GROUP_CURSOR
                                     : group;
}

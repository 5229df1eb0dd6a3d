/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/page-history.h"

#include "core/core.h"

struct search {
    struct trace_reader *reader;
    uint64_t base;
    bool (*is_moment)(const void *context, const struct event *event);
    const void *context;
    uint8_t *page;
    GError *error;
};

bool trace_event_stores(const struct event *event, uint64_t *physical)
{
    switch (event->kind) {
    case EVENT_HOST_PAGE:
    case EVENT_HOST_WRITE:
    case EVENT_FIRMWARE_WRITE:
        *physical = event->memory.address;
        return true;
    case EVENT_JOB_OUTPUT:
        *physical = event->output.physical;
        return *physical != 0;
    default:
        return false;
    }
}

static bool apply_event(void *context, const struct event *event, struct trace_extent bytes)
{
    struct search *search = context;
    uint64_t physical;

    if (search->is_moment(search->context, event)) {
        return false;
    }
    if (trace_event_stores(event, &physical) && PAGE_BASE(physical) == search->base) {
        const uint8_t *data = trace_fetch(search->reader, bytes, &search->error);
        if (!data) {
            return false;
        }
        memcpy(search->page + PAGE_OFFSET(physical), data, bytes.size);
    }
    return true;
}

bool trace_page_at(struct trace_reader *reader, uint64_t physical,
                   bool (*is_moment)(const void *context, const struct event *event),
                   const void *context, uint8_t *page, GError **error)
{
    struct search search = {reader, PAGE_BASE(physical), is_moment, context, page, NULL};
    memset(page, 0, FWSIM_PAGE_SIZE);
    if (!trace_scan(reader, apply_event, &search, error)) {
        return false;
    }
    if (search.error) {
        g_propagate_error(error, search.error);
        return false;
    }
    return true;
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/show/show.h"

#include "inspect/event-style.h"
#include "inspect/show/event-line.h"
#include "inspect/show/location.h"

#define USUAL_GROUPS                                                                       \
    (BIT(GROUP_REGISTER) | BIT(GROUP_MESSAGE) | BIT(GROUP_BOOT) | BIT(GROUP_PUBLICATION) | \
     BIT(GROUP_JOB) | BIT(GROUP_REPORT) | BIT(GROUP_FAULT) | BIT(GROUP_OTHER))
#define LABELLED_GROUPS (BIT(GROUP_CURSOR) | BIT(GROUP_HOST_WRITE) | BIT(GROUP_FIRMWARE_WRITE))

struct timeline {
    const struct show_request *request;
    struct json_stream json;
    uint64_t groups;
    struct tour_job job; /* its number is 0 if none was chosen */
    struct location location;
    struct labels *labels;
    uint64_t lines;
    bool job_is_announced;
};

static bool touches_location(const struct timeline *timeline, const struct tour *tour)
{
    const struct event *event = &tour->event;
    const uint64_t size = MAX(timeline->request->size, 1);
    struct fwsim_range range = {0, tour->bytes.size};
    uint64_t physical;

    if (event->kind == EVENT_REGISTER_READ || event->kind == EVENT_REGISTER_WRITE) {
        range = (struct fwsim_range){event->access.address, event->access.size};
    } else if (event->kind == EVENT_CACHE_CLEAN) {
        range = (struct fwsim_range){event->clean.address, event->clean.size};
    } else if (event->kind == EVENT_JOB_INPUT) {
        range = (struct fwsim_range){event->input.physical, event->input.size};
    } else if (!trace_event_stores(event, &range.base)) {
        return false;
    }
    struct location part = timeline->location;
    for (uint64_t done = 0, piece; done < size; done += piece, part.address += piece) {
        piece = part.space == SPACE_PHYSICAL ? size : size_within_page(part.address, size - done);
        if (location_translate(tour->image, part, &physical) == MMU_OK &&
            ranges_overlap((struct fwsim_range){physical, piece}, range)) {
            return true;
        }
    }
    return false;
}

static bool is_of_job(const struct tour_job *job, const struct publication *publication)
{
    for (unsigned engine = 0; engine < ENGINE_COUNT; engine++) {
        if (job->works[engine].serial == publication->serial) {
            return true;
        }
    }
    return false;
}

/* A job's stretch runs from its publication to the first message to the host after its end. */
static bool is_in_stretch_of_job(struct timeline *timeline, const struct tour *tour)
{
    const struct tour_job *job = &timeline->job;
    const struct publication *publication = tour_job_publication(job);
    const uint64_t owner = event_job(&tour->event);
    const bool was_announced = timeline->job_is_announced;

    timeline->job_is_announced |= job->end_event && tour->number > job->end_event &&
                                  tour->event.kind == EVENT_MESSAGE_TO_HOST;
    return owner ? owner == job->number
                 : !was_announced &&
                       tour->number >= (publication ? publication->event : job->begin_event);
}

static bool take_line(struct timeline *timeline)
{
    return ++timeline->lines <= timeline->request->limit || timeline->request->limit == 0;
}

static void print_event(struct timeline *timeline, struct tour *tour)
{
    const struct show_request *request = timeline->request;
    const bool with_publications = timeline->groups & BIT(GROUP_PUBLICATION) && !request->address;

    for (guint i = 0; with_publications && i < tour->published->len; i++) {
        const struct publication *publication =
            &g_array_index(tour->published, struct publication, i);
        if ((request->job && !is_of_job(&timeline->job, publication)) || !take_line(timeline)) {
            continue;
        }
        if (request->as_json) {
            publication_put_json(&timeline->json, tour, publication);
        } else {
            publication_print_line(request->file, tour, publication);
        }
    }
    if ((request->job && !is_in_stretch_of_job(timeline, tour)) ||
        !(timeline->groups & BIT(event_group(tour->chip, &tour->event))) ||
        (request->address && !touches_location(timeline, tour)) || !take_line(timeline)) {
        return;
    }
    if (request->as_json) {
        event_put_json(&timeline->json, NULL, tour, timeline->labels);
    } else {
        event_print_line(request->file, tour, timeline->labels);
    }
}

static bool print_events(struct timeline *timeline, GError **error)
{
    const struct show_request *request = timeline->request;
    g_autoptr(Tour) tour = tour_new(request->trace, true);
    struct when from = request->from;
    struct when to = request->to;
    bool has_begun = from.kind == WHEN_DEFAULT;

    while (tour_next(tour)) {
        has_begun = has_begun || when_has_passed(&from, tour) ||
                    (from.kind == WHEN_EVENT && from.value == tour->number) ||
                    (from.kind == WHEN_TIME && from.value == tour->event.time_ns);
        if (when_has_passed(&to, tour) || ferror(request->file) ||
            (request->limit && timeline->lines >= request->limit)) {
            return tour_check(tour, error);
        }
        if (timeline->labels) {
            labels_follow(timeline->labels, tour);
        }
        if (has_begun) {
            print_event(timeline, tour);
        }
    }
    return tour_check(tour, error) && (has_begun || when_check_at_end(from, tour, error)) &&
           (to.kind == WHEN_EVENT || when_check_at_end(to, tour, error));
}

bool show_timeline(const struct show_request *request, GError **error)
{
    struct timeline timeline = {request, {.file = request->file}, .groups = request->groups};

    if ((request->job && !trace_find_job(request->trace, request->job, &timeline.job, error)) ||
        (request->address &&
         !location_parse(request->address, &timeline.job, &timeline.location, error))) {
        return false;
    }
    if (!timeline.groups) {
        timeline.groups = request->all || request->address ? UINT64_MAX : USUAL_GROUPS;
    }
    timeline.labels = timeline.groups & LABELLED_GROUPS ? labels_new() : NULL;
    if (request->as_json) {
        json_open_object(&timeline.json, NULL);
        json_open_array(&timeline.json, "events");
    } else {
        timeline_print_heading(request->file);
    }
    const bool whole = print_events(&timeline, error);
    if (request->as_json) {
        json_close_array(&timeline.json);
        json_close_object(&timeline.json);
    }
    g_clear_pointer(&timeline.labels, labels_free);
    return whole;
}

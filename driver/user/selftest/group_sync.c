/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/gate.h"
#include "selftest/refusal.h"

#include <poll.h>

static void several_outputs(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct job job = job_slow(fixture);
    struct drm_asahi_sync outputs[3];
    struct submit submit = {0};
    submit_job(&submit, &job);
    for (size_t i = 0; i < ARRAY_SIZE(outputs); i++) {
        outputs[i] = sync_create(device);
        submit_signals(&submit, outputs[i]);
    }
    /* A fence that is already there must be replaced. */
    sync_signal(device, outputs[0]);
    submit_send(&submit, device, fixture->client.queue);
    for (size_t i = 0; i < ARRAY_SIZE(outputs); i++) {
        job_finish(fixture, &job, outputs[i]);
    }
}

static void send_between(struct fixture *fixture, const struct job *job, uint32_t queue,
                         struct drm_asahi_sync input, struct drm_asahi_sync output)
{
    struct submit submit = {0};
    submit_job(&submit, job);
    submit_waits_for(&submit, input);
    submit_signals(&submit, output);
    submit_send(&submit, &fixture->device, queue);
}

/* Passes a chain of jobs between two queues. Job n waits for links[n] and signals the next. */
#define RELAY_JOBS 6
static void relay(struct fixture *fixture, const struct drm_asahi_sync links[RELAY_JOBS + 1])
{
    const uint32_t queues[] = {fixture->client.queue, another_queue(fixture)};
    struct job jobs[RELAY_JOBS];
    sync_signal(&fixture->device, links[0]);
    for (size_t i = 0; i < RELAY_JOBS; i++) {
        jobs[i] = i == 0 ? job_slow(fixture) : job_after(fixture, &jobs[i - 1]);
        send_between(fixture, &jobs[i], queues[i % 2], links[i], links[i + 1]);
    }
    for (size_t i = 0; i < RELAY_JOBS; i++) {
        job_finish(fixture, &jobs[i], links[i + 1]);
    }
}

static void binary_relay(struct fixture *fixture)
{
    struct drm_asahi_sync links[RELAY_JOBS + 1];
    links[0] = sync_create(&fixture->device);
    for (size_t i = 1; i < ARRAY_SIZE(links); i++) {
        links[i] = links[0];
    }
    relay(fixture, links);
}

static void timeline_relay(struct fixture *fixture)
{
    struct drm_asahi_sync timeline = sync_create(&fixture->device);
    struct drm_asahi_sync links[RELAY_JOBS + 1];
    for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
        /* The points cross 2^32. */
        links[i] = sync_point(timeline, UINT32_MAX - 25 + 10 * i);
    }
    relay(fixture, links);
    expect_equal("the timeline's value", sync_reached(&fixture->device, timeline.handle),
                 links[RELAY_JOBS].timeline_value);
}

static void every_input_holds(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct job job = job_small(fixture);
    struct gate gates[3];
    struct submit submit = {0};
    submit_job(&submit, &job);
    for (size_t i = 0; i < ARRAY_SIZE(gates); i++) {
        gates[i] = gate_create(device);
        submit_waits_for(&submit, gates[i].sync);
    }
    struct drm_asahi_sync done = submit_start(&submit, device, fixture->client.queue);
    job_check_held(fixture, &job, done);
    gate_open(&gates[0]);
    gate_open(&gates[2]);
    job_check_held(fixture, &job, done);
    gate_open(&gates[1]);
    job_finish(fixture, &job, done);
}

static void holds_only_its_queue(struct fixture *fixture)
{
    uint32_t queue = fixture->client.queue;
    struct gate gate = gate_create(&fixture->device);
    struct job first = job_small(fixture);
    struct job second = job_small(fixture);
    struct drm_asahi_sync first_done = job_start_after(fixture, &first, queue, gate.sync);
    struct drm_asahi_sync second_done = job_start(fixture, &second, queue);
    expect_queue_works(fixture, another_queue(fixture));
    job_check_held(fixture, &second, second_done);
    gate_open(&gate);
    job_finish(fixture, &first, first_done);
    job_finish(fixture, &second, second_done);
}

static void point_holds_another_queue(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct gate gate = gate_create(device);
    struct drm_asahi_sync timeline = sync_create(device);
    struct job producer = job_small(fixture);
    struct job consumer = job_after(fixture, &producer);
    struct job early = job_small(fixture);
    sync_signal(device, sync_point(timeline, 1));
    send_between(fixture, &producer, fixture->client.queue, gate.sync, sync_point(timeline, 2));
    struct drm_asahi_sync done =
        job_start_after(fixture, &consumer, another_queue(fixture), sync_point(timeline, 2));
    /* An earlier point does not wait for the later one. */
    job_finish(fixture, &early,
               job_start_after(fixture, &early, another_queue(fixture), sync_point(timeline, 1)));
    job_check_held(fixture, &consumer, done);
    gate_open(&gate);
    job_finish(fixture, &consumer, done);
}

static void sync_file_holds_another_client(struct fixture *fixture)
{
    struct gate gate = gate_create(&fixture->device);
    struct job first = job_small(fixture);
    struct drm_asahi_sync first_done =
        job_start_after(fixture, &first, fixture->client.queue, gate.sync);

    struct fixture peer;
    fixture_open_peer(&peer, fixture, 0);
    struct job second = job_small(&peer);
    struct drm_asahi_sync input =
        sync_import(&peer.device, sync_export(&fixture->device, first_done));
    struct drm_asahi_sync second_done = job_start_after(&peer, &second, peer.client.queue, input);
    job_check_held(&peer, &second, second_done);
    gate_open(&gate);
    job_finish(&peer, &second, second_done);
    vector_check("the first client's output", &first.out);
}

static void poll_a_sync_file(struct fixture *fixture)
{
    struct job job = job_slow(fixture);
    struct drm_asahi_sync done = job_put_in_flight(fixture, &job);
    struct pollfd file = {.fd = sync_export(&fixture->device, done), .events = POLLIN};
    expect_equal("files that poll() found ready", poll(&file, 1, SYNC_TIMEOUT_SECONDS * 1000), 1);
    vector_check("output", &job.out);
}

static int try_sync(const struct refusal *refusal, struct drm_asahi_sync sync,
                    void (*add)(struct submit *submit, struct drm_asahi_sync sync))
{
    struct submit submit = refusal->sound;
    add(&submit, sync);
    return refusal_try(refusal, &submit);
}

static void refusals(struct fixture *fixture)
{
    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    struct drm_asahi_sync binary = sync_create(&fixture->device);
    struct drm_asahi_sync point = sync_point(sync_create(&fixture->device), 1);
    sync_signal(&fixture->device, binary);
    sync_signal(&fixture->device, point);
#define REFUSED(add, sync, change, error) \
    EXPECT_CHANGED(#add " " #sync, sync, change, try_sync(&refusal, changed, add), error)
    REFUSED(submit_waits_for, binary, sync_type = 2, EINVAL);
    REFUSED(submit_waits_for, binary, handle = UNKNOWN_ID, ENOENT);
    REFUSED(submit_waits_for, binary, handle = refusal.empty.handle, EINVAL);
    REFUSED(submit_waits_for, binary, timeline_value = 1, EINVAL);
    REFUSED(submit_waits_for, point, timeline_value = 2, EINVAL);
    REFUSED(submit_signals, binary, sync_type = 2, EINVAL);
    REFUSED(submit_signals, binary, handle = UNKNOWN_ID, ENOENT);
    REFUSED(submit_signals, binary, timeline_value = 1, EINVAL);
    REFUSED(submit_signals, point, handle = UNKNOWN_ID, ENOENT);
#undef REFUSED
    submit_waits_for(&refusal.sound, binary);
    submit_waits_for(&refusal.sound, point);
    refusal_end(&refusal);
}

const struct group sync_group = {
    .name = "sync",
    .summary = "Binary and timeline sync objects, and sync files",
    .tests =
        (const struct test[]){
            {"every output is signalled", several_outputs},
            {"one binary object orders two queues", binary_relay},
            {"a timeline orders two queues", timeline_relay},
            {"a sync file can be polled", poll_a_sync_file},
            {"every input holds the job back", every_input_holds},
            {"a held submit holds its own queue and no other", holds_only_its_queue},
            {"a timeline point holds another queue back", point_holds_another_queue},
            {"a sync file holds another client back", sync_file_holds_another_client},
            {"refusals", refusals},
            {0},
        },
};

/* SPDX-License-Identifier: GPL-2.0-or-later */

/* Usage: scenario NAME. Drives the module to its limits, and through its ways of ending. */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client.h"

static uint32_t medium_queue(const struct client *client)
{
    return client_queue(client, DRM_ASAHI_PRIORITY_MEDIUM);
}

static int submit_counts(const struct client *client, uint32_t queue, unsigned commands, int after)
{
    return client_submit(client,
                         (struct submit){.queue = queue, .commands = commands, .after = after});
}

/* More queues than event groups, and more commands than the device takes, are ready at once. */
static void crowd(void)
{
    enum {
        CLIENTS = 6,
        QUEUES = 48,
        ROUNDS = 5
    };
    struct client clients[CLIENTS];
    int fences[QUEUES][ROUNDS];
    int timeline;
    const int gate = gate_new(&timeline);
    for (int i = 0; i < CLIENTS; i++) {
        clients[i] = client_open();
    }
    for (int i = 0; i < QUEUES; i++) {
        const struct client *client = &clients[i % CLIENTS];
        const uint32_t queue = client_queue(client, i / CLIENTS % 2);
        for (int round = 0; round < ROUNDS; round++) {
            fences[i][round] = submit_counts(client, queue, round ? MOST_COMMANDS : 1, gate);
        }
    }
    EXPECT(*clients[0].counter, 0);

    close(timeline);
    for (int i = 0; i < QUEUES * ROUNDS; i++) {
        EXPECT(fence_result(fences[i / ROUNDS][i % ROUNDS]), 0);
    }
    for (int i = 0; i < CLIENTS; i++) {
        EXPECT(*clients[i].counter, QUEUES / CLIENTS * (1 + (ROUNDS - 1) * MOST_COMMANDS));
    }
}

/* Enough queues come and go to wrap the control ring. */
static void recycle(void)
{
    const struct client client = client_open();
    for (int i = 1; i <= 600; i++) {
        const uint32_t queue = medium_queue(&client);
        const int fence = submit_counts(&client, queue, 2, 0);
        client_destroy_queue(&client, queue);
        EXPECT(fence_result(fence), 0);
        EXPECT(*client.counter, 2 * i);
    }
}

/* Each command waits for the times of the one before, so the lane fills with wait items. */
static void timestamps(void)
{
    const struct client client = client_open();
    struct drm_asahi_gem_bind_object object = {.op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND};
    const uint64_t *times = client_timestamps(&client, &object.object_handle);

    const struct submit submit = {.queue = medium_queue(&client),
                                  .commands = MOST_COMMANDS,
                                  .timestamps = object.object_handle};
    int fence = 0;
    for (int i = 0; i < 30; i++) {
        fence = client_submit(&client, submit);
    }
    EXPECT(client_ioctl(&client, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &object), 0);

    EXPECT(fence_result(fence), 0);
    EXPECT(times[0] > 0, 1);
    for (int i = 1; i < 2 * MOST_COMMANDS; i++) {
        EXPECT(times[i] >= times[i - 1], 1);
    }
}

static void pools(void)
{
    struct client clients[POOLS + 1];
    for (int i = 0; i < POOLS; i++) {
        clients[i] = client_open();
        EXPECT(fence_result(submit_counts(&clients[i], medium_queue(&clients[i]), 1, 0)), 0);
    }
    const struct client last = client_open();
    const uint32_t queue = medium_queue(&last);
    EXPECT(submit_counts(&last, queue, 1, 0), -ENOSPC);

    client_close(&clients[7]);
    EXPECT(fence_result(submit_counts(&last, queue, 1, 0)), 0);
    EXPECT(*last.counter, 1);
}

static void hang(void)
{
    const struct client client = client_open();
    const struct client bystander = client_open();
    const uint32_t queue = medium_queue(&client);
    const uint32_t other_queue = medium_queue(&bystander);
    int timeline;
    const int gated = submit_counts(&bystander, other_queue, 1, gate_new(&timeline));

    const int before = submit_counts(&client, queue, 1, 0);
    const int endless = client_submit(
        &client, (struct submit){.queue = queue, .stream = STREAM_SPIN, .commands = 1});
    const int behind = submit_counts(&client, queue, MOST_COMMANDS, 0);
    EXPECT(fence_result(before), 0);
    EXPECT(fence_result(endless), -ETIMEDOUT);
    EXPECT(fence_result(behind), -ETIMEDOUT);
    EXPECT(*client.counter, 1);

    close(timeline);
    EXPECT(fence_result(gated), -ETIMEDOUT);
    EXPECT(submit_counts(&bystander, other_queue, 1, 0), -EIO);
}

/* The file is closed while its work has not even started. */
static void close_early(void)
{
    const struct client client = client_open();
    int timeline;
    const int fence =
        submit_counts(&client, medium_queue(&client), MOST_COMMANDS, gate_new(&timeline));
    client_close(&client);
    close(timeline);
    EXPECT(fence_result(fence), 0);
}

/* The child is the last to have the file open, and leaves the fence and the gate to its parent. */
static void killed(void)
{
    const struct client client = client_open();
    int timeline;
    const int fence =
        submit_counts(&client, medium_queue(&client), MOST_COMMANDS, gate_new(&timeline));
    const pid_t child = fork();
    if (child == 0) {
        pause();
    }
    EXPECT(child > 0, 1);
    client_close(&client);
    kill(child, SIGKILL);
    EXPECT(waitpid(child, NULL, 0), child);
    close(timeline);
    EXPECT(fence_result(fence), -ECANCELED);
}

static void unbind(void)
{
    enum {
        SUBMITS = 40
    };
    static const char device[] = "302600000.gpu";
    const struct client client = client_open();
    const uint32_t queue = medium_queue(&client);
    const int control = open("/sys/bus/platform/drivers/agx/unbind", O_WRONLY);
    int fences[SUBMITS];
    for (int i = 0; i < SUBMITS; i++) {
        fences[i] = submit_counts(&client, queue, MOST_COMMANDS, 0);
    }
    EXPECT(fence_result(dup(fences[0])), 0);
    EXPECT(write(control, device, strlen(device)), strlen(device));

    /* The submit at which the driver stopped may have run in part. */
    unsigned whole = 0;
    for (int i = 0; i < SUBMITS; i++) {
        whole += MOST_COMMANDS;
        EXPECT(fence_result(fences[i]), whole <= *client.counter ? 0 : -ENODEV);
    }
    EXPECT(*client.counter < whole, 1);
    EXPECT(client_ioctl(&client, DRM_IOCTL_ASAHI_GET_TIME, &(struct drm_asahi_get_time){0}),
           -ENODEV);
}

static void run_from(const struct scenario *scenarios, const char *name)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++) {
        if (strcmp(name, scenario->name) == 0) {
            scenario->run();
            exit(EXIT_SUCCESS);
        }
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"crowd", crowd}, {"recycle", recycle},         {"timestamps", timestamps},
        {"pools", pools}, {"close-early", close_early}, {"killed", killed},
        {"hang", hang},   {"unbind", unbind},           {0},
    };
    if (argc == 2) {
        run_from(scenarios, argv[1]);
        run_from(render_scenarios, argv[1]);
    }
    fputs("usage: scenario NAME\n", stderr);
    return 2;
}

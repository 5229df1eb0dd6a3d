/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/selftest.h"

#include <stdlib.h>
#include <unistd.h>

uint32_t fixture_random(struct fixture *fixture)
{
    return next_random(&fixture->random) >> 32;
}

void fixture_seed(struct fixture *fixture, uint64_t number)
{
    uint64_t seed = fixture->options->seed;
    fixture->random = next_random(&seed) ^ (number << 32 | fixture->layout);
}

static void open_numbered(struct fixture *fixture, uint64_t number)
{
    fixture_seed(fixture, number);
    device_open(&fixture->device);
    client_create(&fixture->client, &fixture->device, fixture->layout);
}

void fixture_open(struct fixture *fixture)
{
    open_numbered(fixture, 0);
}

void fixture_open_peer(struct fixture *peer, const struct fixture *fixture, uint32_t number)
{
    *peer = (struct fixture){.options = fixture->options, .layout = fixture->layout};
    open_numbered(peer, number + 1);
}

void fixture_move_kernel_range(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    const uint64_t size = device->params.vm_kernel_min_size;
    const uint32_t vm = vm_create_with_range(device, device->params.vm_end - size, size);
    client_create_in(&fixture->client, device, vm, fixture->layout);
}

/* Returns once every process has closed the pipe's writing end, or has died. */
static void meet(const int pipe_ends[2])
{
    char byte;
    close(pipe_ends[1]);
    require("reading a pipe", read(pipe_ends[0], &byte, 1));
    close(pipe_ends[0]);
}

void fixture_in_processes(const struct fixture *fixture, uint32_t count,
                          void (*work)(struct fixture *peer, uint32_t number))
{
    int start[2];
    require("pipe", pipe(start));
    pid_t *children = allocate(count, sizeof(*children));
    for (uint32_t number = 0; number < count; number++) {
        children[number] = tap_fork();
        if (children[number] == 0) {
            struct fixture peer;
            fixture_open_peer(&peer, fixture, number);
            meet(start);
            work(&peer, number);
            exit(EXIT_SUCCESS);
        }
    }
    meet(start);
    for (uint32_t number = 0; number < count; number++) {
        tap_join(children[number]);
    }
    free(children);
}

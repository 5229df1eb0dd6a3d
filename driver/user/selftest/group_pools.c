/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What VMs cost. These tests need the GPU to themselves. */
#include "selftest/canvas.h"
#include "selftest/expect.h"
#include "selftest/refusal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define POOLS 57
#define IDLE_VMS 100
#define MIB INT64_C(0x100000)
#define POOL_BYTES (32 * MIB)

/* Caches, and counters that lag, move the free memory of a quiet system by less than this. */
#define MEMORY_NOISE (8 * MIB)

/* A driver may free what a client leaves some time after it has gone. */
#define PATIENCE_TRIES 50
#define PATIENCE_STEP_NS (10 * NS_PER_MS)

static bool wait_a_little(int *tries)
{
    nanosleep(&(struct timespec){.tv_nsec = PATIENCE_STEP_NS}, NULL);
    return ++*tries < PATIENCE_TRIES;
}

/* The number after `key` if the line starts with it, and else 0. */
static int64_t value_after(const char *line, const char *key)
{
    line += strspn(line, " ");
    return strncmp(line, key, strlen(key)) == 0 ? strtoll(line + strlen(key), NULL, 10) : 0;
}

/* /proc/meminfo leaves out each CPU's own list of free pages, which can hold a whole client. */
static int64_t free_bytes(void)
{
    FILE *file = fopen("/proc/zoneinfo", "re");
    if (!file) {
        fatal("opening /proc/zoneinfo failed with %s", errno_name(errno));
    }
    char line[256];
    int64_t pages = 0;
    while (fgets(line, sizeof(line), file)) {
        pages += value_after(line, "pages free") + value_after(line, "count:");
    }
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

static int64_t settled_free_bytes(void)
{
    int tries = 0;
    while (wait_a_little(&tries)) {
    }
    return free_bytes();
}

static void idle_vms(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct buffer buffer = buffer_create(device, GPU_PAGE, 0, 0);
    uint32_t vms[IDLE_VMS];
    for (size_t i = 0; i < IDLE_VMS; i++) {
        vms[i] = vm_create(device);
        queue_create(device, vms[i], DRM_ASAHI_PRIORITY_MEDIUM);
        vm_bind(device, vms[i], bind_whole(&buffer, USC_BASE, DRM_ASAHI_BIND_READ));
    }
    expect_queue_works(fixture, fixture->client.queue);
    expect_queue_renders(fixture, fixture->client.queue);
    /* An identifier that was given out twice fails here. */
    for (size_t i = 0; i < IDLE_VMS; i++) {
        vm_destroy(device, vms[i]);
    }
    expect_queue_works(fixture, fixture->client.queue);
}

/* Sends the VM's first submit as soon as a pool is free, and returns its fence. */
static struct drm_asahi_sync start_when_free(struct fixture *fixture, struct submit *submit,
                                             uint32_t taken)
{
    struct drm_asahi_sync done = sync_create(&fixture->device);
    submit_signals(submit, done);
    int tries = 0;
    int error;
    do {
        error = submit_try(submit, &fixture->device, fixture->client.queue);
    } while (error == ENOSPC && wait_a_little(&tries));
    if (error) {
        fatal("with %u pools taken, a VM's first submit failed with %s", taken, errno_name(error));
    }
    return done;
}

static void take_pool(struct fixture *fixture, uint32_t taken)
{
    struct job job = job_small(fixture);
    struct submit submit = {0};
    submit_job(&submit, &job);
    job_finish(fixture, &job, start_when_free(fixture, &submit, taken));
    tap_progress();
}

/* Returns a stopped process that holds a pool. */
static pid_t fork_holder(const struct fixture *fixture, uint32_t taken)
{
    pid_t child = tap_fork();
    if (child == 0) {
        struct fixture peer;
        fixture_open_peer(&peer, fixture, taken);
        take_pool(&peer, taken);
        raise(SIGSTOP);
        exit(EXIT_SUCCESS);
    }
    int status;
    if (waitpid(child, &status, WUNTRACED) < 0 || !WIFSTOPPED(status)) {
        fatal("a process did not get its pool");
    }
    return child;
}

static void pools_run_out(struct fixture *fixture)
{
    if (settled_free_bytes() < (POOLS + 4) * POOL_BYTES) {
        tap_skip("needs 2 GiB of free memory");
    }
    pid_t holder = fork_holder(fixture, 0);
    struct fixture peer;
    for (uint32_t taken = 1; taken < POOLS; taken++) {
        fixture_open_peer(&peer, fixture, taken);
        take_pool(&peer, taken);
    }

    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    expect_errno("compute with no pool left", refusal_try(&refusal, &refusal.sound), ENOSPC);
    struct canvas canvas;
    struct submit render = {0};
    struct drm_asahi_cmd_render command = canvas_sketch(&canvas, fixture);
    submit_render(&render, &command, 0, 0);
    expect_errno("a render with no pool left", refusal_try(&refusal, &render), ENOSPC);
    expect_queue_works(&peer, peer.client.queue);

    kill(holder, SIGCONT);
    tap_join(holder);
    take_pool(fixture, POOLS - 1);
    refusal_end(&refusal);

    client_destroy(&peer.client);
    canvas_finish(&canvas, start_when_free(fixture, &render, POOLS - 1));
}

/* Exits without freeing anything. */
static void use_memory(struct fixture *peer, uint32_t number)
{
    (void)number;
    int64_t before = settled_free_bytes();
    client_map(&peer->client, POOL_BYTES);
    take_pool(peer, 0);
    expect_queue_renders(peer, peer->client.queue);
    int64_t taken = before - free_bytes();
    tap_check(taken > POOL_BYTES, "a client's memory does not show: %" PRId64 " MiB", taken / MIB);
}

/* With this many clients, a leak of 1 MiB by each is above the noise. */
static void memory_comes_back(struct fixture *fixture)
{
    const uint32_t clients = 8;
    /* The first may make the driver allocate what it then keeps for everyone. */
    fixture_in_processes(fixture, 1, use_memory);
    int64_t before = settled_free_bytes();
    for (uint32_t i = 0; i < clients; i++) {
        fixture_in_processes(fixture, 1, use_memory);
    }
    int64_t lost = before - settled_free_bytes();
    tap_note("free memory fell by %" PRId64 " KiB", lost / 1024);
    tap_check(lost < MEMORY_NOISE, "%u clients left %" PRId64 " MiB behind", clients, lost / MIB);
}

const struct group pools_group = {
    .name = "pools",
    .summary = "Many VMs, the 57 pools of shader memory, and leaks",
    .tests =
        (const struct test[]){
            {"100 idle VMs coexist", idle_vms},
            {"an exiting client's memory comes back", memory_comes_back},
            {"the 58th pool is refused until a VM has gone", pools_run_out},
            {0},
        },
};

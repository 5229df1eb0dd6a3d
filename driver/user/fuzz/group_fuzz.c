/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fuzz/session.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* An action counts as reached if at least one call in this many is accepted. */
#define ACCEPTED_ONE_IN 5

#define FAULTS "/sys/kernel/debug/"

static struct campaign *create_campaign(struct fixture *fixture, uint32_t threads)
{
    static const struct action *const lists[] = {object_actions, memory_actions, sync_actions,
                                                 submit_actions};
    struct campaign *campaign = allocate_shared(sizeof(*campaign));
    size_t count = 0;
    for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
        for (const struct action *action = lists[i]; action->name; action++) {
            if (count == MAX_ACTIONS - 1) {
                fatal("the fuzzer has more than %zu actions", count);
            }
            campaign->tallies[count++].action = action;
            campaign->total_weight += action->weight;
        }
    }
    campaign->threads = threads;
    workload_create(&campaign->workload, fixture);
    return campaign;
}

static void check_depth(const struct campaign *campaign)
{
    for (const struct tally *tally = campaign->tallies; tally->action; tally++) {
        const uint64_t taken = tally->taken;
        const uint64_t accepted = tally->accepted;
        tap_note("%-30s %6" PRIu64 " of %6" PRIu64 " accepted", tally->action->name, accepted,
                 taken);
        tap_check(accepted * ACCEPTED_ONE_IN >= taken, "that is too few");
    }
    tap_note("digest of the calls: %016" PRIx64, (uint64_t)campaign->digest);
}

static void run_campaign(struct campaign *campaign, struct fixture *fixture, uint32_t processes)
{
    const uint64_t sessions =
        align_up(fixture->options->calls, CALLS_PER_SESSION) / CALLS_PER_SESSION;
    clock_start(&campaign->clock);
    pid_t *children = allocate(processes, sizeof(*children));
    for (uint32_t number = 0; number < processes; number++) {
        uint64_t seed = next_random(&fixture->random);
        children[number] = tap_fork();
        if (children[number] == 0) {
            for (uint64_t session = number; session < sessions; session += processes) {
                session_run(campaign, next_random(&seed));
                tap_progress();
            }
            exit(EXIT_SUCCESS);
        }
    }
    for (uint32_t number = 0; number < processes; number++) {
        tap_join(children[number]);
    }
    free(children);
    clock_stop(&campaign->clock);
    check_depth(campaign);
    workload_check(&campaign->workload, fixture);
}

static void one_thread(struct fixture *fixture)
{
    run_campaign(create_campaign(fixture, 1), fixture, 1);
}

static void many_threads(struct fixture *fixture)
{
    run_campaign(create_campaign(fixture, MAX_THREADS), fixture, fixture->options->processes);
}

/* These only widen what a thread's own fail-nth can hit, and keep it out of the kernel's log. */
static void allow_failures(void)
{
    static const char *const settings[] = {
        FAULTS "failslab/ignore-gfp-wait",        FAULTS "failslab/verbose",
        FAULTS "fail_page_alloc/ignore-gfp-wait", FAULTS "fail_page_alloc/ignore-gfp-highmem",
        FAULTS "fail_page_alloc/min-order",       FAULTS "fail_page_alloc/verbose",
        FAULTS "fail_usercopy/verbose",
    };
    for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
        const int file = open(settings[i], O_WRONLY);
        if (file < 0) {
            tap_skip("needs root and a kernel with fault injection");
        }
        if (write(file, "0", 1) < 0) {
            fatal("writing to %s failed with %s", settings[i], errno_name(errno));
        }
        close(file);
    }
}

static void failing_allocations(struct fixture *fixture)
{
    allow_failures();
    struct campaign *campaign = create_campaign(fixture, MAX_THREADS);
    campaign->fail_allocations = true;
    run_campaign(campaign, fixture, fixture->options->processes);
    tap_note("%" PRIu64 " calls ran out of memory", (uint64_t)campaign->out_of_memory);
    tap_check(campaign->out_of_memory > 0, "no allocation failed");
}

const struct group fuzz_group = {
    .name = "fuzz",
    .summary = "Random calls, some with bad fields; only when named",
    .needs_no_client = true,
    .only_when_named = true,
    .tests =
        (const struct test[]){
            {"one thread", one_thread},
            {"threads that share objects, in several processes", many_threads},
            {"allocations that fail", failing_allocations},
            {0},
        },
};

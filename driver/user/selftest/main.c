/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agx-selftest: tests an M4 GPU driver through the Asahi UAPI alone. See docs/selftest.md. */
#include "selftest/selftest.h"

#include "lib/command_line.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* With fewer, chance decides whether every ioctl is reached. */
#define MIN_CALLS 3000
/* Each busy VM takes one of the GPU's 57 private-memory pools. */
#define MAX_PROCESSES 48

static const struct group *const groups[] = {
    &params_group, &compute_group, &vm_group,         &gem_group,     &bind_group,   &queue_group,
    &submit_group, &sync_group,    &timestamps_group, &clients_group, &render_group, &heap_group,
    &prime_group,  &pools_group,   &limit_group,      &stress_group,  &fuzz_group,
};

static const struct options defaults = {.seed = 1, .jobs = 100000, .calls = 6000, .processes = 4};

struct test_run {
    const struct options *options;
    const struct group *group;
    uint32_t index;
};

static void print_groups(const char *indent)
{
    for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
        printf("%s%-12s%s\n", indent, groups[i]->name, groups[i]->summary);
    }
}

static void print_help(void)
{
    printf("Usage: agx-selftest [OPTION...] [GROUP...]\n"
           "\n"
           "Tests the GPU driver through its render node and prints TAP.\n"
           "With no GROUP, runs all but limit, stress and fuzz.\n"
           "\n"
           "  --seed N       Chooses the input data (%" PRIu64 ")\n"
           "  --order ORDER  clients: which of two goes first, forward or reverse (forward)\n"
           "  --jobs N       stress: jobs in all (%" PRIu64 ")\n"
           "  --calls N      fuzz: calls in each test (%" PRIu64 ")\n"
           "  --processes N  stress, fuzz: processes that share them, up to %d (%" PRIu64 ")\n"
           "  --list         Lists the groups\n"
           "  -h, --help     Shows this text\n"
           "\n"
           "Groups:\n",
           defaults.seed, defaults.jobs, defaults.calls, MAX_PROCESSES, defaults.processes);
    print_groups("  ");
    puts("\nExit status: 0 if no test failed, 1 if one did or there is no GPU, 2 for bad usage.");
}

static bool parse_reverse(const char *text)
{
    bool reverse = strcasecmp(text, "reverse") == 0;
    if (!reverse && strcasecmp(text, "forward") != 0) {
        usage_error("--order takes forward or reverse, not '%s'", text);
    }
    return reverse;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"seed", required_argument, NULL, 's'},
        {"order", required_argument, NULL, 'o'},
        {"jobs", required_argument, NULL, 'j'},
        {"calls", required_argument, NULL, 'c'},
        {"processes", required_argument, NULL, 'p'},
        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = defaults;
    for (int option; (option = next_option(argc, argv, "h", known, print_help)) != -1;) {
        switch (option) {
        case 's':
            options.seed = parse_number("--seed", optarg, 0, UINT64_MAX);
            break;
        case 'o':
            options.reverse = parse_reverse(optarg);
            break;
        case 'j':
            options.jobs = parse_number("--jobs", optarg, 1, UINT32_MAX);
            break;
        case 'c':
            options.calls = parse_number("--calls", optarg, MIN_CALLS, UINT32_MAX);
            break;
        case 'p':
            options.processes = parse_number("--processes", optarg, 1, MAX_PROCESSES);
            break;
        case 'l':
            print_groups("");
            finish(true);
        }
    }
    return options;
}

static const struct group *find_group(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
        if (strcasecmp(groups[i]->name, name) == 0) {
            return groups[i];
        }
    }
    usage_error("there is no group '%s'", name);
}

/* Returns a list that ends with NULL. */
static const struct group **choose_groups(char **names, size_t name_count)
{
    const struct group **chosen = allocate(name_count + ARRAY_SIZE(groups) + 1, sizeof(*chosen));
    size_t count = 0;
    for (size_t i = 0; i < name_count; i++) {
        chosen[count++] = find_group(names[i]);
    }
    for (size_t i = 0; name_count == 0 && i < ARRAY_SIZE(groups); i++) {
        if (!groups[i]->only_when_named) {
            chosen[count++] = groups[i];
        }
    }
    return chosen;
}

static size_t count_tests(const struct group *const *chosen)
{
    size_t count = 0;
    for (; *chosen; chosen++) {
        for (const struct test *test = (*chosen)->tests; test->name; test++) {
            count++;
        }
    }
    return count;
}

static void run_test(const void *data)
{
    const struct test_run *run = data;
    /* With a layout for each test, a replay that misses has only that test's jobs to compare. */
    struct fixture fixture = {.options = run->options, .layout = run->index};
    if (run->group->needs_no_client) {
        device_open(&fixture.device);
    } else {
        fixture_open(&fixture);
    }
    run->group->tests[run->index].run(&fixture);
}

static bool run_group(const struct group *group, const struct options *options)
{
    bool passed = true;
    for (uint32_t i = 0; group->tests[i].name; i++) {
        struct test_run run = {.options = options, .group = group, .index = i};
        passed &= tap_run(group->name, group->tests[i].name, run_test, &run);
    }
    return passed;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    const struct group **chosen = choose_groups(argv + optind, argc - optind);

    /* Says once that there is no GPU, where each test would say it again. */
    struct device device;
    device_open(&device);

    bool passed = true;
    tap_plan(count_tests(chosen));
    for (size_t i = 0; chosen[i]; i++) {
        passed &= run_group(chosen[i], &options);
    }
    free(chosen);
    finish(passed);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agx-bench: what submits, jobs, binds and frames cost through the Asahi UAPI. */
#include "bench/measures.h"
#include "bench/series.h"
#include "lib/command_line.h"

#include <stdio.h>
#include <strings.h>

#define DEFAULT_SAMPLES 100
#define MAX_SAMPLES 1000000
#define MAX_BATCH 64
/* Each busy VM takes one of the GPU's 57 private-memory pools. */
#define MAX_CLIENTS 48
#define MAX_MAPPED_MIB 65536
/* The first pays for pools, tables and Work memory. */
#define WARM_UP_SAMPLES 1

struct options {
    size_t samples;
    struct load load;
    bool json;
    bool chosen[MEASURE_COUNT];
};

static void print_help(void)
{
    printf("Usage: agx-bench [OPTION...] [MEASURE...]\n"
           "\n"
           "Takes each of these measures, or those named:\n");
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        printf("  %-18s %s\n", measures[i].name, measures[i].summary);
    }
    printf(
        "\n"
        "  --samples N   Of each, 1 to %d (default %d)\n"
        "  --batch N     Storms: commands in a submit, up to %d (the default)\n"
        "  --clients N   Storms: clients, up to %d, each with two submits in flight (default 1)\n"
        "  --mapped MIB  Storms: idle memory that the first client binds (default 0)\n"
        "  --json        Prints JSON\n"
        "  -h, --help    Shows this text\n"
        "\n"
        "The clock 'cpu' is CLOCK_MONOTONIC, and 'gpu' is the firmware's timestamps.\n"
        "Exit status: 0 if every job gave its result, 1 if not, 2 for bad usage.\n",
        MAX_SAMPLES, DEFAULT_SAMPLES, MAX_BATCH, MAX_CLIENTS);
}

static size_t find_measure(const char *name)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (strcasecmp(measures[i].name, name) == 0) {
            return i;
        }
    }
    usage_error("there is no measure '%s'", name);
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"samples", required_argument, NULL, 'n'},
        {"batch", required_argument, NULL, 'b'},
        {"clients", required_argument, NULL, 'c'},
        {"mapped", required_argument, NULL, 'm'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = {DEFAULT_SAMPLES, .load = {.clients = 1, .batch = MAX_BATCH}};
    for (int option; (option = next_option(argc, argv, "h", known, print_help)) != -1;) {
        switch (option) {
        case 'n':
            options.samples = parse_number("--samples", optarg, 1, MAX_SAMPLES);
            break;
        case 'b':
            options.load.batch = parse_number("--batch", optarg, 1, MAX_BATCH);
            break;
        case 'c':
            options.load.clients = parse_number("--clients", optarg, 1, MAX_CLIENTS);
            break;
        case 'm':
            options.load.mapped_mib = parse_number("--mapped", optarg, 0, MAX_MAPPED_MIB);
            break;
        case 'j':
            options.json = true;
            break;
        }
    }
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        options.chosen[i] = optind == argc;
    }
    for (int i = optind; i < argc; i++) {
        options.chosen[find_measure(argv[i])] = true;
    }
    return options;
}

int main(int argc, char **argv)
{
    const struct options options = parse_options(argc, argv);
    struct series results[MEASURE_COUNT];
    struct device device;
    size_t count = 0;

    device_open(&device);
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        const struct measure *measure = &measures[i];
        if (options.chosen[i]) {
            double *samples = allocate(WARM_UP_SAMPLES + options.samples, sizeof(*samples));
            measure->run(&(struct sampling){&device, options.load, samples,
                                            WARM_UP_SAMPLES + options.samples});
            results[count++] = (struct series){measure->name, measure->unit, measure->clock,
                                               samples + WARM_UP_SAMPLES, options.samples};
        }
    }
    (options.json ? series_print_json : series_print_table)(results, count);
    finish(true);
}

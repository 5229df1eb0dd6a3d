/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agx-demo: draws through the Asahi UAPI alone. See docs/selftest.md. */
#include "demo/cube.h"
#include "lib/command_line.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define MIN_SIDE 16
#define MAX_SIDE 8192
#define MAX_FPS 1000

struct options {
    uint64_t frames;
    uint32_t width;
    uint32_t height;
    uint32_t fps; /* or 0 */
};

static const struct options defaults = {.frames = 300, .width = 512, .height = 384};

static void print_help(void)
{
    printf("Usage: agx-demo cube [OPTION...]\n"
           "\n"
           "Draws a spinning cube, one turn in %d frames, and prints the frame rate.\n"
           "\n"
           "  --frames N  Frames to draw (%" PRIu64 ")\n"
           "  --size WxH  In pixels, each from %d to %d (%ux%u)\n"
           "  --fps N     Sleeps so as to draw N frames a second, up to %d (no sleeping)\n"
           "  -h, --help  Shows this text\n"
           "\n"
           "Exit status: 0 if every frame was drawn, 1 if not, 2 for bad usage.\n",
           CUBE_FRAMES_PER_TURN, defaults.frames, MIN_SIDE, MAX_SIDE, defaults.width,
           defaults.height, MAX_FPS);
}

static void parse_size(struct options *options, char *text)
{
    char *cross = strpbrk(text, "xX");
    if (!cross) {
        usage_error("--size takes WIDTHxHEIGHT, such as 640x480, not '%s'", text);
    }
    *cross = '\0';
    options->width = parse_number("the width in --size", text, MIN_SIDE, MAX_SIDE);
    options->height = parse_number("the height in --size", cross + 1, MIN_SIDE, MAX_SIDE);
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"frames", required_argument, NULL, 'n'},
        {"size", required_argument, NULL, 's'},
        {"fps", required_argument, NULL, 'f'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = defaults;
    for (int option; (option = next_option(argc, argv, "h", known, print_help)) != -1;) {
        switch (option) {
        case 'n':
            options.frames = parse_number("--frames", optarg, 1, UINT32_MAX);
            break;
        case 's':
            parse_size(&options, optarg);
            break;
        case 'f':
            options.fps = parse_number("--fps", optarg, 1, MAX_FPS);
            break;
        }
    }
    return options;
}

static void check_scene(char *const *words, int count)
{
    if (count == 0) {
        usage_error("name the scene, as in 'agx-demo cube'");
    }
    if (strcasecmp(words[0], "cube") != 0) {
        usage_error("there is no scene '%s'", words[0]);
    }
    if (count > 1) {
        usage_error("unexpected '%s' after the scene", words[1]);
    }
}

static void sleep_until(int64_t ns)
{
    struct timespec time = {ns / NS_PER_SECOND, ns % NS_PER_SECOND};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR) {
    }
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    check_scene(argv + optind, argc - optind);

    struct device device;
    struct cube cube;
    device_open(&device);
    cube_create(&cube, &device, options.width, options.height);

    int64_t start = monotonic_ns();
    for (uint64_t number = 0; number < options.frames; number++) {
        cube_draw(&cube, number);
        if (options.fps) {
            sleep_until(start + (number + 1) * NS_PER_SECOND / options.fps);
        }
    }
    double seconds = (double)(monotonic_ns() - start) / NS_PER_SECOND;
    printf("cube: %" PRIu64 " frame%s of %ux%u in %.3f s: %.1f frames a second by this system's "
           "CLOCK_MONOTONIC\n",
           options.frames, options.frames == 1 ? "" : "s", options.width, options.height, seconds,
           options.frames / seconds);
    finish(true);
}

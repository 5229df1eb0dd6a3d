/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times the executor beside Mesa's software renderers and beside plain C. See docs/performance.md.
 */
#include "bench/bench.h"

#include "gpu/image/picture.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Renderers differ in how they choose a texture's level, and in single pixels along edges. */
#define MOST_DIFFERING_PIXELS 0.005

enum {
    SAME_COLOUR_LEVELS = 8,
    LEAST_RUNS = 5,
    MOST_THREADS = 16, /* that llvmpipe takes */
    VECTOR_LENGTH = 1 << 20,
};

struct options {
    double seconds;
    char *only;
    char *frames;
    gboolean no_peers;
};

struct vectors {
    float *a, *b, *sum;
    size_t length;
};

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct timing measure(void (*work)(void *context), void *context, double seconds)
{
    struct timing best = {G_MAXDOUBLE, G_MAXDOUBLE};
    work(context);
    const double end = now(CLOCK_MONOTONIC) + seconds;
    for (unsigned run = 0; run < LEAST_RUNS || now(CLOCK_MONOTONIC) < end; run++) {
        const struct timing start = {now(CLOCK_MONOTONIC), now(CLOCK_PROCESS_CPUTIME_ID)};
        work(context);
        const struct timing stop = {now(CLOCK_MONOTONIC), now(CLOCK_PROCESS_CPUTIME_ID)};
        best.wall = MIN(best.wall, stop.wall - start.wall);
        best.cpu = MIN(best.cpu, stop.cpu - start.cpu);
    }
    return best;
}

static void run_job(void *played)
{
    played_run(played);
}

/* Threads end before the next fork. */
static bool measure_job(Played *job, unsigned threads, double seconds, struct timing *timing)
{
    struct gpu *idle = job->gpu;
    job->gpu = gpu_new(threads);
    *timing = measure(run_job, job, seconds);
    g_autofree char *problem = played_problem(job);
    g_clear_pointer(&job->job, gpu_job_free);
    gpu_free(job->gpu);
    job->gpu = idle;
    if (*problem) {
        fprintf(stderr, "bench: %s\n", problem);
    }
    return !*problem;
}

static void print_row(const char *work, const char *peer, unsigned threads, struct timing ours,
                      struct timing theirs, double goal)
{
    const double speed = theirs.wall / ours.wall;
    printf("%-10s %-9s %7u %9.2f %9.2f %7.2f %7.2f  %4.2f %s", work, peer, threads, ours.wall * 1e3,
           theirs.wall * 1e3, speed, theirs.cpu / ours.cpu, goal, speed >= goal ? "met" : "MISSED");
}

static double differing_share(const struct picture *ours, const uint8_t *theirs)
{
    unsigned differing = 0;
    for (size_t pixel = 0; pixel < FRAME_BYTES / FORMAT_CHANNELS; pixel++) {
        bool differs = false;
        for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
            differs |= abs(ours->pixels[pixel][channel] - *theirs++) > SAME_COLOUR_LEVELS;
        }
        differing += differs;
    }
    return (double)differing / (FRAME_WIDTH * FRAME_HEIGHT);
}

static bool compare_with(const struct bench_scene *scene, const Played *job,
                         const struct picture *picture, struct timing ours, const char *driver,
                         unsigned threads, double goal, const struct options *options)
{
    struct measurement *theirs =
        mmap(NULL, sizeof(*theirs), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(theirs != MAP_FAILED);
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        _exit(!mesa_measure(scene, job, driver, threads, options->seconds, theirs));
    }
    int status = 1;
    bool good = child > 0 && waitpid(child, &status, 0) == child && status == 0;
    if (good) {
        const double share = differing_share(picture, theirs->pixels);
        good = share <= MOST_DIFFERING_PIXELS;
        print_row(scene->name, driver, threads, ours, theirs->timing, goal);
        printf("  %.3f%% of pixels differ%s\n", 100 * share, good ? "" : ": TOO MANY");
    } else {
        fprintf(stderr, "bench: Mesa's %s could not draw the scene\n", driver);
    }
    munmap(theirs, sizeof(*theirs));
    return good;
}

static bool bench_scene(const struct bench_scene *scene, Played *job, unsigned threads,
                        const struct options *options)
{
    struct timing ours;
    if (!measure_job(job, threads, options->seconds, &ours)) {
        return false;
    }
    struct picture picture;
    picture_read(&picture, &job->script->options.memory, played_image(job, "frame"), 0);
    bool good = true;
    if (options->frames) {
        g_autofree char *path = g_strdup_printf("%s/%s.png", options->frames, scene->name);
        g_mkdir_with_parents(options->frames, 0777);
        good = picture_write_png(&picture, path, NULL);
    }
    if (options->no_peers) {
        printf("%-10s %-9s %7u %9.2f  (CPU %.2f)\n", scene->name, "", threads, ours.wall * 1e3,
               ours.cpu * 1e3);
    } else {
        good &= threads > 1 || compare_with(scene, job, &picture, ours, "softpipe", 1, 3, options);
        good &= compare_with(scene, job, &picture, ours, "llvmpipe", threads, 0.25, options);
    }
    picture_clear(&picture);
    return good;
}

__attribute__((noinline)) static void add_vectors(void *context)
{
    const struct vectors *vectors = context;
    for (size_t i = 0; i < vectors->length; i++) {
        vectors->sum[i] = vectors->a[i] + vectors->b[i];
    }
}

static bool bench_vector_add(const struct options *options)
{
    g_autofree char *text = read_text("examples/vector-add.job");
    g_autofree char *data = g_strdup_printf("buffer a f32 1..%1$d\nbuffer b f32 %1$d*0.5\nbuffer "
                                            "sum size=%2$zu\nexpect sum f32 1.5..%1$d.5",
                                            VECTOR_LENGTH, VECTOR_LENGTH * sizeof(float));
    g_autofree char *grid = g_strdup_printf("grid=%d group=256", VECTOR_LENGTH);
    replace_text(&text, "^(buffer|expect) .*", "");
    replace_text(&text, "^agxsim-job .*", data);
    replace_text(&text, "grid=\\d+ group=\\d+", grid);
    g_autoptr(Played) job = played_new(text);

    g_autofree float *memory = g_new(float, 3 * VECTOR_LENGTH);
    struct vectors vectors = {memory, memory + VECTOR_LENGTH, memory + 2 * VECTOR_LENGTH,
                              VECTOR_LENGTH};
    for (size_t i = 0; i < vectors.length; i++) {
        vectors.a[i] = (float)(i + 1);
        vectors.b[i] = 0.5F;
    }
    struct timing ours;
    if (!measure_job(job, 1, options->seconds, &ours)) {
        return false;
    }
    print_row("vector-add", "C -O2", 1, ours, measure(add_vectors, &vectors, options->seconds),
              0.1);
    putchar('\n');
    return vectors.sum[VECTOR_LENGTH - 1] == VECTOR_LENGTH + 0.5F;
}

static bool is_wanted(const struct options *options, const char *name)
{
    return !options->only || strcmp(options->only, name) == 0;
}

static bool wants_any(const struct options *options)
{
    bool any = is_wanted(options, "vector-add");
    for (size_t i = 0; i < G_N_ELEMENTS(bench_scenes); i++) {
        any |= is_wanted(options, bench_scenes[i].name);
    }
    return any;
}

int main(int argc, char **argv)
{
    struct options options = {.seconds = 2};
    const GOptionEntry entries[] = {
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds, "For each measurement (2)", "S"},
        {"only", 0, 0, G_OPTION_ARG_STRING, &options.only, "cube, triangles or vector-add", "NAME"},
        {"frames", 0, 0, G_OPTION_ARG_FILENAME, &options.frames, "Write the pictures", "DIR"},
        {"no-peers", 0, 0, G_OPTION_ARG_NONE, &options.no_peers, "Leave Mesa out, to profile",
         NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        fprintf(stderr, "bench: %s\n", error->message);
        return 2;
    }
    if (!wants_any(&options)) {
        fprintf(stderr, "bench: --only: there is no work '%s'; see --help\n", options.only);
        return 2;
    }
    puts("Speed is the peer's time over ours, by the wall clock and by CPU time.\n\n"
         "work       peer      threads   ours ms   peer ms   speed  by CPU  goal");
    const unsigned cores = MIN(g_get_num_processors(), MOST_THREADS);
    bool good = true;
    for (size_t i = 0; i < G_N_ELEMENTS(bench_scenes); i++) {
        if (is_wanted(&options, bench_scenes[i].name)) {
            g_autofree char *text = bench_scenes[i].make_job();
            g_autoptr(Played) job = played_new(text);
            good &= bench_scene(&bench_scenes[i], job, 1, &options);
            good &= cores == 1 || bench_scene(&bench_scenes[i], job, cores, &options);
        }
    }
    good &= !is_wanted(&options, "vector-add") || bench_vector_add(&options);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

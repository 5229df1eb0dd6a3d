/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The device's feed, and what `agxsim run` makes of it. */
#include "cli/run/feed.h"
#include "cli/run/frame-folder.h"
#include "cli/run/meter.h"
#include "lib/feed-writer.h"
#include "lib/scratch.h"
#include "lib/suite.h"

#include <png.h>
#include <stdlib.h>

#define MS UINT64_C(1000000)

static void log_frame(void *log, struct fwsim_frame *frame)
{
    const uint8_t *last = frame->pixels + 4 * ((size_t)frame->width * frame->height - 1);
    g_string_append_printf(log, "<job %d at %d: %ux%u ends %d %d %d %d>", (int)frame->job,
                           (int)(frame->time_ns / MS), frame->width, frame->height, last[0],
                           last[1], last[2], last[3]);
}

static void log_activity(void *log, uint64_t time_ns, const struct fwsim_stats *stats)
{
    g_string_append_printf(log, "<at %d: %d>", (int)(time_ns / MS), (int)stats->jobs_replayed);
}

START_TEST(messages_survive_any_division_of_the_stream)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    feed_write_frame(stream, 1, 5, 3);
    feed_write_activity(stream, 50 * MS, &(struct fwsim_stats){.jobs_replayed = 7});
    feed_write_frame(stream, 2, 1, 1);
    feed_write_frame(stream, 3, 2, 2);
    fclose(stream);
    size--; /* so the last frame never completes */

    for (size_t step = 1; step <= size; step++) {
        g_autoptr(GString) log = g_string_new(NULL);
        struct feed feed = {.frame = log_frame, .activity = log_activity, .context = log};
        for (size_t at = 0; at < size; at += step) {
            ck_assert(feed_read(&feed, bytes + at, MIN(step, size - at), NULL));
        }
        feed_clear(&feed);
        ck_assert_str_eq(log->str, "<job 1 at 40: 5x3 ends 4 2 1 255><at 50: 7>"
                                   "<job 2 at 80: 1x1 ends 0 0 2 255>");
    }
}
END_TEST

static const struct {
    struct agx_feed_header header;
    const char *complaint; /* or NULL */
} headers[] = {
    {{AGX_FEED_FRAME, 1 << 30, .width = 16384, .height = 16384}, NULL},
    {{AGX_FEED_FRAME, 4 * 16385, .width = 16385, .height = 1}, "16385 by 1 pixels"},
    {{AGX_FEED_FRAME, 4 * 16385, .width = 1, .height = 16385}, "1 by 16385 pixels"},
    {{AGX_FEED_FRAME, 0, .width = 1 << 16, .height = 1 << 16}, "65536 by 65536 pixels"},
    {{AGX_FEED_FRAME, 0, .width = 0, .height = 4}, "0 by 4 pixels"},
    {{AGX_FEED_FRAME, 15, .width = 2, .height = 2}, "15 bytes, not 16"},
    {{AGX_FEED_ACTIVITY, 8}, "8 bytes, not"},
    {{0}, "unknown kind 0"},
};

START_TEST(a_header_is_checked_before_its_payload_comes)
{
    g_autoptr(GError) error = NULL;
    struct feed feed = {0};
    const char *complaint = headers[_i].complaint;
    const bool accepted =
        feed_read(&feed, (const char *)&headers[_i].header, sizeof(feed.header), &error);
    feed_clear(&feed);
    ck_assert_int_eq(accepted, !complaint);
    ck_assert(!complaint || strstr(error->message, complaint));
}
END_TEST

static void add_to_folder(void *folder, struct fwsim_frame *frame)
{
    ck_assert(frame_folder_add(folder, frame, NULL));
}

static void assert_picture(unsigned number, uint32_t width, uint32_t height)
{
    g_autofree char *path = g_strdup_printf("frame-%06u.png", number);
    png_image png = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&png, path));
    ck_assert(png.width == width && png.height == height && png.format == PNG_FORMAT_RGBA);
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)width * height);
    ck_assert(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    unsigned wrong = 0;
    for (uint32_t i = 0; i < width * height; i++) {
        wrong += pixels[i] != (0xffU << 24 | (number & 0xff) << 16 | i / width << 8 | i % width);
    }
    ck_assert_uint_eq(wrong, 0);
}

/* More than may wait for the writer. */
START_TEST(a_flood_of_frames_is_written_whole_and_in_order)
{
    const unsigned count = 1500;
    g_autofree char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    for (unsigned job = 1; job <= count; job++) {
        feed_write_frame(stream, job, 7, 5);
    }
    fclose(stream);

    scratch_enter();
    struct frame_folder *folder = frame_folder_open(".", NULL);
    struct feed feed = {.frame = add_to_folder, .context = folder};
    ck_assert(feed_read(&feed, bytes, size, NULL));
    ck_assert(frame_folder_finish(folder, NULL));
    g_autofree char *description = frame_folder_describe(folder);
    frame_folder_free(folder);
    ck_assert_str_eq(description, "wrote ./frame-000001.png to ./frame-001500.png");
    for (unsigned number = 1; number <= count; number++) {
        assert_picture(number, 7, 5);
    }
    scratch_leave();
}
END_TEST

static const struct {
    unsigned frames, interval_ms, idle_ms;
    double rate;
} rates[] = {
    {0, 40, 10, 0}, {1, 40, 10, 0},   {2, 40, 10, 25},      {300, 40, 10, 25}, {300, 1, 1, 1000},
    {5, 0, 10, 0},  {9, 40, 900, 25}, {3, 4000, 5000, .25}, {9, 40, 1100, 0},  {3, 4000, 9000, 0},
};

START_TEST(the_frame_rate_follows_the_frames)
{
    struct meter meter = {0};
    uint64_t now_ns = 5000 * MS;
    for (unsigned frame = 0; frame < rates[_i].frames; frame++) {
        now_ns += rates[_i].interval_ms * MS;
        meter_count_frame(&meter, now_ns);
    }
    meter_take_activity(&meter, now_ns + rates[_i].idle_ms * MS, &(struct fwsim_stats){0});
    ck_assert_uint_eq(meter.scene.frame_number, rates[_i].frames);
    ck_assert_double_eq_tol(meter.scene.frame_rate, rates[_i].rate, 1e-9);
}
END_TEST

START_TEST(the_frame_rate_forgets_all_but_the_last_second)
{
    struct meter meter = {0};
    for (uint64_t ms = 0; ms <= 2000; ms += ms < 1000 ? 20 : 100) {
        meter_count_frame(&meter, ms * MS);
    }
    meter_take_activity(&meter, 2000 * MS, &(struct fwsim_stats){0});
    ck_assert_double_eq_tol(meter.scene.frame_rate, 10, 1e-9);
}
END_TEST

static void report_busy(struct meter *meter, unsigned now_ms, unsigned total_ms)
{
    const struct fwsim_stats stats = {.engine_busy_ns[FWSIM_ENGINE_FRAGMENT] = total_ms * MS};
    meter_take_activity(meter, now_ms * MS, &stats);
}

START_TEST(load_is_the_busy_part_of_each_slice)
{
    static const float expected[] = {0, 0.5F, 0.75F, 1, 1, 0};
    struct meter meter = {0};
    report_busy(&meter, 100, 50);
    report_busy(&meter, 300, 100); /* late */
    report_busy(&meter, 300, 100); /* the clock has stopped */
    report_busy(&meter, 400, 325); /* a long job has ended */
    report_busy(&meter, 500, 0);   /* the totals start again */
    const float *load = meter.scene.load[FWSIM_ENGINE_FRAGMENT];
    ck_assert_mem_eq(load + VIEW_HISTORY - G_N_ELEMENTS(expected), expected, sizeof(expected));
    ck_assert_float_eq(meter.scene.load[FWSIM_ENGINE_TILER][VIEW_HISTORY - 2], 0);

    report_busy(&meter, 60500, 30000);
    ck_assert_float_eq(load[0], 0.5F);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, messages_survive_any_division_of_the_stream);
    tcase_add_loop_test(tests, a_header_is_checked_before_its_payload_comes, 0,
                        G_N_ELEMENTS(headers));
    tcase_add_test(tests, a_flood_of_frames_is_written_whole_and_in_order);
    tcase_add_loop_test(tests, the_frame_rate_follows_the_frames, 0, G_N_ELEMENTS(rates));
    tcase_add_test(tests, the_frame_rate_forgets_all_but_the_last_second);
    tcase_add_test(tests, load_is_the_busy_part_of_each_slice);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim replay: plays a trace's host at the model, and scores the answers. */
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/replay-target.h"

static void print_json(const struct playing *playing, enum cli_status status)
{
    const struct score *score = &playing->result.score;
    g_autoptr(JsonBuilder) json = playing_begin_json(playing, status);

    json_builder_add_double_value(json_builder_set_member_name(json, "score"),
                                  score_percentage(score));
    cli_json_number(json, "agreed", score_agreed(score));
    cli_json_number(json, "differed", score_differed(score));
    json_builder_begin_object(json_builder_set_member_name(json, "answers"));
    for (enum answer_class i = 0; i < ANSWER_CLASS_COUNT; i++) {
        json_builder_begin_object(json_builder_set_member_name(json, answer_class_name(i)));
        cli_json_number(json, "agreed", score->agreed[i]);
        cli_json_number(json, "differed", score->differed[i]);
        json_builder_end_object(json);
    }
    json_builder_end_object(json);

    json_builder_begin_array(json_builder_set_member_name(json, "differences"));
    for (size_t i = 0; i < score->difference_count; i++) {
        const struct difference *difference = &score->differences[i];
        json_builder_begin_object(json);
        cli_json_string(json, "class", answer_class_name(difference->answer_class));
        cli_json_number(json, "event", difference->place.event);
        cli_json_number(json, "time_ns", difference->place.time_ns);
        cli_json_number(json, "job", difference->place.job);
        cli_json_string(json, "text", difference->text);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);

    json_builder_begin_object(json_builder_set_member_name(json, "timing"));
    cli_json_number(json, "recorded_job_ns", score->recorded_job_ns);
    cli_json_number(json, "model_job_ns", score->model_job_ns);
    cli_json_number(json, "recorded_wakeups", score->recorded_wakeups);
    cli_json_number(json, "model_wakeups", score->model_wakeups);
    json_builder_end_object(json);

    g_autofree char *digest = g_strdup_printf("%016" PRIx64, playing->result.output_digest);
    cli_json_string(json, "output_digest", digest);
    cli_json_number(json, "model_jobs", playing->result.jobs_ended);
    cli_json_print(json_builder_end_object(json));
}

static void print_text(const struct playing *playing)
{
    const struct score *score = &playing->result.score;
    const uint64_t differed = score_differed(score);

    for (size_t i = 0; i < score->difference_count; i++) {
        const struct difference *difference = &score->differences[i];
        printf("differs: event %" PRIu64 ": ", difference->place.event);
        if (difference->place.job) {
            printf("job %" PRIu64 ": ", difference->place.job);
        }
        puts(difference->text);
    }
    if (differed > score->difference_count) {
        printf("differs: %" PRIu64 " more\n", differed - score->difference_count);
    }
    for (enum answer_class i = 0; i < ANSWER_CLASS_COUNT; i++) {
        printf("%-16s %" PRIu64 " of %" PRIu64 " agree\n", answer_class_name(i), score->agreed[i],
               score->agreed[i] + score->differed[i]);
    }
    printf("%-16s jobs took %.3f ms, in the model %.3f ms; %" PRIu64
           " wake-ups, from the model %" PRIu64 "\n",
           "timing", (double)score->recorded_job_ns / 1e6, (double)score->model_job_ns / 1e6,
           score->recorded_wakeups, score->model_wakeups);
    printf("%-16s %016" PRIx64 ", of %" PRIu64 " job%s in the model\n", "output-digest",
           playing->result.output_digest, playing->result.jobs_ended,
           playing->result.jobs_ended == 1 ? "" : "s");
    if (score_agreed(score) + differed == 0) {
        printf("%-16s none: the trace holds no answers\n", "score");
        return;
    }
    printf("%-16s %.2f%%: %" PRIu64 " of %" PRIu64 " answers agree with a %s trace\n", "score",
           score_percentage(score), score_agreed(score), score_agreed(score) + differed,
           trace_provenance_name(trace_header(playing->trace)));
}

enum cli_status command_replay(int argc, char **argv)
{
    g_auto(Playing) playing = {0};
    const char *target = NULL;
    const GOptionEntry options[] = {
        CLI_VALUE("target", &target, "m1n1:DEVICE",
                  "Play at a Mac that runs m1n1, and compare outputs"),
        CLI_VALUE("record", &playing.model.record, "TRACE", "Record the answers that come back"),
        PLAYING_OPTIONS(&playing),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "TRACE",
                   "Plays the host's side of a trace at the model, and compares every answer.",
                   options) ||
        !playing_open(&playing, argc, argv)) {
        return CLI_BAD_INPUT;
    }
    if (target) {
        return replay_on_target(&playing, target);
    }
    if (!playing_run(&playing)) {
        return CLI_BAD_INPUT;
    }

    const enum cli_status status = score_differed(&playing.result.score) > 0 ? CLI_FAILED
                                   : playing.result.stats.findings > 0       ? CLI_FINDING
                                                                             : CLI_OK;
    if (playing.as_json) {
        print_json(&playing, status);
    } else {
        print_text(&playing);
    }
    return status;
}

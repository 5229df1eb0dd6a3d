/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What replay, check and why share: opening a trace, playing it and showing its reports. */
#ifndef FWSIM_CLI_PLAYING_H
#define FWSIM_CLI_PLAYING_H

#include "cli/json.h"
#include "cli/model-options.h"
#include "play/player.h"

/* Starts as zeros. A command parses its options into the first two. */
typedef struct playing {
    struct model_options model;
    gboolean as_json;

    /* Optional; as in struct play_options. */
    void *opaque;
    void (*host_acts)(void *opaque, struct fwsim *sim, const struct event *event);
    void (*ends)(void *opaque, struct fwsim *sim);

    struct trace_reader *trace;
    struct play_result result;
    JsonArray *reports; /* with --json they are kept here, and else printed as they come */
    unsigned percent_shown;
} Playing;

#define PLAYING_OPTIONS(playing)                                                    \
    MODEL_REPLAY_OPTIONS(&(playing)->model), MODEL_RULE_OPTIONS(&(playing)->model), \
        CLI_FLAG("json", &(playing)->as_json, "Print JSON")

/* Both print the error and return false on bad usage or bad input. */
bool playing_open(struct playing *playing, int argc, char **argv);
bool playing_run(struct playing *playing);

/* Opens an object, with the trace's path and provenance, the status and the reports. */
JsonBuilder *playing_begin_json(const struct playing *playing, enum cli_status status);

void playing_clear(struct playing *playing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Playing, playing_clear)

#endif

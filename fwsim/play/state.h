/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The player's state, and what its parts ask of each other. */
#ifndef FWSIM_PLAY_STATE_H
#define FWSIM_PLAY_STATE_H

#include <inttypes.h>

#include "host/host.h"
#include "inside.h"
#include "inspect/message.h"
#include "play/player.h"

/* Answers that one side has given and the other not yet. Past this, the oldest is judged. */
#define OPEN_ANSWER_LIMIT 4096

/* A snapshot has neither: it ends before the firmware has done anything. */
#define SEES_JOBS (TRACE_SEES_FIRMWARE_WRITES | TRACE_SEES_JOB_READS)

struct open_signals {
    GQueue made;     /* by the model */
    GQueue promised; /* heap steps, which a driver records before it sends its reply */
    uint64_t wakeups;
};

struct open_writes {
    GQueue made;
    GQueue recorded;
    GHashTable *times; /* the physical addresses of words in which the model left a time */
};

struct open_jobs {
    GQueue made;
    GQueue recorded;
};

struct player {
    struct trace_reader *trace;
    const struct chip *chip;
    uint64_t sees;
    bool by_driver;
    const struct play_options *options;
    struct play_result *result;
    struct score *score;
    GError *error;

    struct trace_cursor *cursor;
    struct answer_place place; /* of the event in hand */
    uint64_t applied_until;    /* the host's stores up to this event are in memory already */
    uint64_t lag_ns;           /* of the model's clock behind the trace's */

    struct host host;
    struct soc *soc;
    struct observer recorder;   /* if the play is itself recorded */
    struct trace_image *memory; /* the host's stores and the model's */
    struct trace_image *truth;  /* all that the trace stores */
    struct abi_object root;     /* of the init data, once it is known */

    struct open_signals signals;
    struct open_writes writes;
    struct open_jobs jobs;
};

/* From there to the end of its page; zeros where the model has no memory. */
static inline const uint8_t *model_bytes(const struct player *player, uint64_t address)
{
    const uint8_t *bytes = soc_memory(player->soc, address);
    return bytes ? bytes : zero_page;
}

typedef bool player_condition_fn(struct player *player, const void *context);

/* clock.c */
/* Runs the model up to the event in hand; for an answer, also what is due at that very time. */
void clock_catch_up(struct player *player, bool for_answer);
/* Lets the model run on until the condition holds. False if that is not soon. */
bool clock_await(struct player *player, player_condition_fn *holds, const void *context);
/* The same, for as long as a job may take, and past the ends of other jobs. */
bool clock_await_job(struct player *player, player_condition_fn *holds, const void *context);

/*
 * Each of these three files takes the model's events and the trace's, and pairs them. To settle
 * is to judge what is still open, as at the end.
 */

/* signals.c: messages, boot steps, heap steps and injected faults. */
void signals_take_made(struct player *player, const struct event *event);
void signals_take_recorded(struct player *player, const struct event *event);
void signals_settle(struct player *player);

/* writes.c: the firmware's stores. */
void writes_take_made(struct player *player, const struct event *event);
void writes_take_recorded(struct player *player, uint64_t address, const uint8_t *bytes,
                          size_t size);
/* Stores for the host, but leaves what the model wrote early where the host changed nothing. */
void writes_store_for_host(struct player *player, const struct event *event,
                           struct trace_extent bytes);
void writes_settle(struct player *player);

/* jobs.c */
void jobs_take_made(struct player *player, const struct event *event);
void jobs_take_recorded(struct player *player, const struct event *event,
                        struct trace_extent bytes);
/* Whether it has ended a job that is still running in the trace. */
bool jobs_model_is_ahead(const struct player *player);
void jobs_settle(struct player *player);
void jobs_clear(struct open_jobs *jobs);

/* registers.c */
void registers_take_read(struct player *player, const struct event *event);

/* live-boot.c. Powers up and greets the firmware if need be, sends, and takes the replies. */
void live_boot_send(struct player *player, const struct message_view *message);

#endif

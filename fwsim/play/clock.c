/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * When the model runs. Once it has ended a job that the trace has yet to end, it stands still, so
 * that the output is still there to be compared and the host's next act meets a job in flight.
 */
#include "play/state.h"

#define PATIENCE_NS MILLISECONDS(20)
#define JOB_PATIENCE_NS MILLISECONDS(60000)

/* A timer that repeats, and a leap in a trace's time, must not add up to a hang. */
#define STEP_LIMIT 100000

/* Leaves room for any patience. */
#define LATEST_NS (FWSIM_NEVER / 2)

static uint64_t model_time(const struct player *player)
{
    return MIN(player->place.time_ns, LATEST_NS / 2) + MIN(player->lag_ns, LATEST_NS / 2);
}

static bool step(struct player *player, uint64_t limit_ns)
{
    return !player->result->stopped_by_report && host_step(&player->host, limit_ns);
}

void clock_catch_up(struct player *player, bool for_answer)
{
    const uint64_t now_ns = model_time(player);
    const uint64_t limit_ns = for_answer || now_ns == 0 ? now_ns : now_ns - 1;

    for (unsigned i = 0; i < STEP_LIMIT && !jobs_model_is_ahead(player) && step(player, limit_ns);
         i++) {
    }
    player->host.now_ns = MAX(player->host.now_ns, now_ns);
}

static bool await(struct player *player, bool for_job, player_condition_fn *holds,
                  const void *context)
{
    const uint64_t start_ns = player->host.now_ns;
    const uint64_t limit_ns = MIN(start_ns, LATEST_NS) + (for_job ? JOB_PATIENCE_NS : PATIENCE_NS);
    /* A driver's trace has a job's completion, and what the host made of it, before its end. */
    const bool passes_ends = for_job || player->by_driver;
    bool held = holds(player, context);

    for (unsigned i = 0; !held && i < STEP_LIMIT && (passes_ends || !jobs_model_is_ahead(player)) &&
                         step(player, limit_ns);
         i++) {
        held = holds(player, context);
    }
    player->lag_ns += player->host.now_ns - start_ns;
    return held;
}

bool clock_await(struct player *player, player_condition_fn *holds, const void *context)
{
    return await(player, false, holds, context);
}

bool clock_await_job(struct player *player, player_condition_fn *holds, const void *context)
{
    return await(player, true, holds, context);
}

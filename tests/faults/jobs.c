/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for jobs that stick, lag or stray. */
#include "faults/scenario.h"
#include "lib/played.h"

struct victims {
    bool started, other_compute, render;
};

static bool first_job_is_stuck(struct trial *t, struct victims expected)
{
    boot_for_renders(t, SCENE_FITS, 1);
    const struct mini_work first = submit_on(t, t->lane, MS);
    const bool silent = !machine_has_message(t->machine);
    const struct mini_work other = submit_on(t, mini_lane(t->driver, COMPUTE, 2, 4), MS);
    const struct mini_render render = render_for(t, 20000 * MS);
    return silent && !has_ended(t, &first) && is_linked(t, &first) == expected.started &&
           mini_is_retired(&other) != expected.other_compute &&
           mini_is_retired(&render.shading) != expected.render && fault_is_blamed(t);
}

static bool sees_hang(struct trial *t)
{
    return first_job_is_stuck(t, (struct victims){.started = true, .other_compute = true});
}

static bool sees_starvation(struct trial *t)
{
    return first_job_is_stuck(t, (struct victims){true, true, true});
}

static bool sees_stall(struct trial *t)
{
    return first_job_is_stuck(t, (struct victims){0});
}

static bool sees_withheld_fragment(struct trial *t)
{
    boot_for_renders(t, SCENE_FITS, 1);
    const struct mini_render first = render_for(t, MS);
    render_for(t, 20000 * MS);
    return has_ended(t, &first.tiling) && word_at(t, t->renderer.fragment->stamp) == 0 &&
           mini_take_event(t->driver, &t->event) == MINI_NO_EVENT && fault_is_blamed(t);
}

static bool sees_slow_job(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, 19 * MS);
    return !has_ended(t, &work) && retires_within(t, &work, 2 * MS);
}

static bool sees_late_completion(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, 10500 * MS);
    return !has_ended(t, &work) && fault_is_blamed(t) && retires_within(t, &work, 1000 * MS);
}

static bool sees_stray_writes(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, 15000 * MS);
    const uint32_t zero = 0;
    /* As a new owner of the page would. */
    memcpy(machine_physical(t->machine, machine_translate(t->machine, FIRMWARE_SPACE,
                                                          work.notifier + NOTIFIER_LINKED)),
           &zero, sizeof(zero));
    machine_advance(t->machine, 100 * MS);
    return is_linked(t, &work);
}

static bool sees_soft_fault(struct trial *t)
{
    boot(t);
    g_autoptr(Played) played = played_new("buffer out size=4\nprogram put {\n mov r0, 0\n"
                                          "mov r1, 7\n store [u0 + r0*4], r1\n stop\n}\n"
                                          "dispatch put grid=1 group=1 buffers=out\n");
    const uint64_t stream = played->script->compute.stream;
    uint32_t out;

    played_run_into(played, t->machine, COMPUTE_CONTEXT);
    const struct mini_work work = mini_add_stream(t->lane, stream);
    mini_publish(t->lane);
    ck_assert(retires_within(t, &work, MS));
    machine_load(t->machine, COMPUTE_CONTEXT, script_address(played->script, "out"), &out,
                 sizeof(out));
    return out != 7;
}

/* clang-format off */
const struct scenario job_scenarios[] = {
    {"hang@job=1", sees_hang},
    {"starve@job=1", sees_starvation},
    {"stall@job=1", sees_stall},
    {"withhold-fragment@job=1", sees_withheld_fragment},
    {"slow-job@job=1", sees_slow_job},
    {"late-completion@job=1", sees_late_completion},
    {"stray-writes@job=1", sees_stray_writes},
    {"soft-fault@job=1", sees_soft_fault},
    {0},
};

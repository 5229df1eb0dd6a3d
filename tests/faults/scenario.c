/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "faults/scenario.h"

uint64_t word_at(struct trial *t, uint64_t address)
{
    return machine_peek(t->machine, address, 4);
}

void boot(struct trial *t)
{
    mini_start_rtkit(t->driver);
    mini_send_init(t->driver);
    mini_open(t->driver);
    machine_map(t->machine, FIRMWARE_SPACE, TIMESTAMP_WINDOW, FWSIM_PAGE_SIZE, FW_SHARED);
    t->lane = mini_lane(t->driver, COMPUTE, 2, COMPUTE_CONTEXT);
}

void boot_for_renders(struct trial *t, enum mini_scene scene, uint32_t blocks)
{
    boot(t);
    t->renderer = mini_renderer(t->driver, RENDER_CONTEXT, blocks);
    t->pass = mini_load_scene(&t->renderer, scene);
}

struct mini_work submit_on(struct trial *t, struct mini_lane *chosen, uint64_t wait_ns)
{
    const struct mini_work work = mini_add_empty_work(chosen);
    machine_poke(t->machine, work.user_times + 8, 8, TIMESTAMP_WINDOW);
    mini_publish(chosen);
    machine_advance(t->machine, wait_ns);
    return work;
}

struct mini_work boot_and_submit(struct trial *t, uint64_t wait_ns)
{
    boot(t);
    return submit_on(t, t->lane, wait_ns);
}

struct mini_render render_for(struct trial *t, uint64_t wait_ns)
{
    const struct mini_render render = mini_add_render(&t->renderer, &t->pass, true);
    mini_publish_render(&t->renderer);
    machine_advance(t->machine, wait_ns);
    return render;
}

unsigned take_wake_ups(struct trial *t)
{
    unsigned count = 0;
    for (; machine_has_message(t->machine); count++) {
        ck_assert_uint_eq(machine_receive(t->machine, 0x20), WAKE_UP);
        machine_advance(t->machine, 1);
    }
    return count;
}

bool retires_within(struct trial *t, const struct mini_work *work, uint64_t duration_ns)
{
    machine_advance(t->machine, duration_ns);
    return mini_is_retired(work);
}

bool has_ended(struct trial *t, const struct mini_work *work)
{
    return word_at(t, work->lane->stamp) == work->stamp_value;
}

bool is_linked(struct trial *t, const struct mini_work *work)
{
    return word_at(t, work->notifier + NOTIFIER_LINKED) != 0;
}

static void append_wait(void *text, const struct fwsim_wait *wait)
{
    g_string_append(text, wait->is_cause ? wait->text : "");
}

bool fault_is_blamed(struct trial *t)
{
    g_autoptr(GString) causes = g_string_new(NULL);
    fwsim_explain(t->machine->sim, append_wait, causes);
    return strstr(causes->str, "by the injected fault ") != NULL;
}

int next_event(struct trial *t)
{
    machine_advance(t->machine, MS);
    take_wake_ups(t);
    return mini_take_event(t->driver, &t->event);
}

void grant_growth(struct trial *t)
{
    mini_supply_blocks(&t->renderer, t->renderer.blocks + 1);
    mini_answer_growth(t->driver, &t->event, true);
}

bool ends_well(struct trial *t, const struct mini_render *render)
{
    return next_event(t) == COMPLETION_EVENT && mini_is_retired(&render->shading) &&
           mini_frame_is_whole(t->machine);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/mini-scene.h"

#include "lib/played.h"
#include "lib/scratch.h"

#define CLEAR_COLOUR 0xffff0000

enum {
    SIDE = 256,
    MANY_TRIANGLES = 2400, /* of 120 bytes each */
    FEW_TRIANGLES = 1,
};

static char *programs;

void mini_scene_set_up(void)
{
    const bool found = g_file_get_contents("examples/triangle.job", &programs, NULL, NULL);
    g_assert_true(found);
    *strstr(programs, "\npass ") = '\0';
    scratch_enter();
}

void mini_scene_tear_down(void)
{
    scratch_leave();
    g_free(programs);
}

/* The big triangle comes first, so that only a right reload keeps it. */
static char *scene_text(enum mini_scene scene)
{
    return g_strdup_printf("%s\nbuffer corner f32 {\n-1 -1 0 1  -0.9 -1 0 1  -1 -0.9 0 1\n}\n"
                           "pass colour=frame clear=0,0,1,1\n%s"
                           "vertex place buffers=positions,colours varyings=3\n"
                           "fragment paint inputs=3*linear\ndraw triangles count=3\n"
                           "vertex place buffers=corner,colours varyings=3\n"
                           "draw triangles count=3 instances=%d\n",
                           strstr(programs, "image frame"),
                           scene == SCENE_OVERFILLS_MEMORYLESS ? "set depth=always depth-write=on\n"
                                                               : "",
                           scene == SCENE_FITS ? FEW_TRIANGLES : MANY_TRIANGLES);
}

struct gpu_render mini_load_scene(const struct mini_renderer *renderer, enum mini_scene scene)
{
    g_autofree char *text = scene_text(scene);
    g_autoptr(Played) played = played_new(text);

    /* So that the programs of a partial render are copied too. */
    played->script->heap_bytes = scene == SCENE_OVERFILLS ? 100000 : 0;
    played_run_into(played, renderer->driver->machine, renderer->tiler->context);
    g_assert_cmpint(played->state, ==, GPU_JOB_DONE);
    return played->script->render;
}

uint32_t mini_frame_pixel(const struct machine *machine, unsigned x, unsigned y)
{
    g_assert_cmpuint(machine->frames->len, >, 0);
    const uint32_t *pixels =
        g_bytes_get_data(machine->frames->pdata[machine->frames->len - 1], NULL);
    return pixels[y * SIDE + x];
}

bool mini_frame_is_whole(const struct machine *machine)
{
    return mini_frame_pixel(machine, 128, 160) == 0xff565554 &&
           mini_frame_pixel(machine, 255, 0) == CLEAR_COLOUR &&
           mini_frame_pixel(machine, 1, 254) != CLEAR_COLOUR;
}

int mini_take_event(const struct mini_driver *driver, struct mini_event *event)
{
    struct machine *machine = driver->machine;
    const uint64_t position = machine_peek(machine, driver->event_cursors + REPORT_READ_CURSOR, 4);
    if (position == machine_peek(machine, driver->event_cursors + REPORT_WRITE_CURSOR, 4)) {
        return MINI_NO_EVENT;
    }
    machine_load(machine, FIRMWARE_SPACE, driver->event_ring + position * REPORT_SIZE, event,
                 sizeof(*event));
    machine_poke(machine, driver->event_cursors + REPORT_READ_CURSOR, 4,
                 (position + 1) % REPORT_ENTRIES);
    return (int)event->words[0];
}

void mini_answer_growth(struct mini_driver *driver, const struct mini_event *request, bool granted)
{
    const uint32_t *words = request->words;
    const uint32_t reply[CONTROL_RECORD_SIZE / 4] = {GROW_REPLY, granted,  words[2], words[1],
                                                     words[3],   words[4], words[5], words[6]};
    mini_control(driver, reply, sizeof(reply));
}

void mini_answer_limit(const struct mini_renderer *renderer, const struct mini_event *limit)
{
    const uint64_t record = renderer->fragment->record;
    const uint32_t reply[CONTROL_RECORD_SIZE / 4] = {LIMIT_REPLY, 1, (uint32_t)record,
                                                     (uint32_t)(record >> 32), limit->words[4]};
    mini_control(renderer->driver, reply, sizeof(reply));
}

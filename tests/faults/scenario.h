/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A fault's test: one function that drives the model, and says whether it saw the effect. */
#ifndef TESTS_FAULTS_SCENARIO_H
#define TESTS_FAULTS_SCENARIO_H

#include "lib/mini-scene.h"
#include "lib/suite.h"

#define US MACHINE_MICROSECOND
#define MS MACHINE_MILLISECOND

enum {
    COMPUTE_CONTEXT = 3,
    RENDER_CONTEXT = 9,
};

/* A scenario begins with a driver that has its init data, and a coprocessor that is stopped. */
struct trial {
    struct mini_driver *driver;
    struct machine *machine;
    struct mini_lane *lane;
    struct mini_renderer renderer;
    struct gpu_render pass;
    struct mini_event event;
};

struct scenario {
    const char *spec;
    bool (*sees_effect)(struct trial *t);
};

/* Each ends with an empty row. */
extern const struct scenario job_scenarios[], completion_scenarios[], halt_scenarios[],
    start_up_scenarios[], mailbox_scenarios[], heap_scenarios[], garbage_scenarios[];

uint64_t word_at(struct trial *t, uint64_t address);

/* Each leaves a compute lane; the second also a renderer and its pass. */
void boot(struct trial *t);
void boot_for_renders(struct trial *t, enum mini_scene scene, uint32_t blocks);

/* Each submits a job, and lets that long pass. */
struct mini_work submit_on(struct trial *t, struct mini_lane *chosen, uint64_t wait_ns);
struct mini_work boot_and_submit(struct trial *t, uint64_t wait_ns);
struct mini_render render_for(struct trial *t, uint64_t wait_ns);

/* Returns how many there were. */
unsigned take_wake_ups(struct trial *t);
bool retires_within(struct trial *t, const struct mini_work *work, uint64_t duration_ns);
bool has_ended(struct trial *t, const struct mini_work *work);
bool is_linked(struct trial *t, const struct mini_work *work);
/* Whether `agxsim why` would name it. */
bool fault_is_blamed(struct trial *t);

/* After a millisecond. Returns its type, and leaves it in `event`. */
int next_event(struct trial *t);
void grant_growth(struct trial *t);
bool ends_well(struct trial *t, const struct mini_render *render);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tests of group_render.c that have files of their own. */
#ifndef SELFTEST_RENDER_TESTS_H
#define SELFTEST_RENDER_TESTS_H

#include "selftest/canvas.h"

/* render_order.c */
void compute_waits_for_render(struct fixture *fixture);
void render_waits_for_compute(struct fixture *fixture);
void render_waits_for_render(struct fixture *fixture);
void fragments_wait_for_render(struct fixture *fixture);
void render_timestamps(struct fixture *fixture);
void render_priorities(struct fixture *fixture);
void renders_outlive_queue_and_vm(struct fixture *fixture);
void client_ends_while_rendering(struct fixture *fixture);

/* render_refusals.c */
void render_field_refusals(struct fixture *fixture);
void render_address_refusals(struct fixture *fixture);
void render_program_refusals(struct fixture *fixture);
void render_depth_refusals(struct fixture *fixture);
void render_timestamp_refusals(struct fixture *fixture);
void render_header_refusals(struct fixture *fixture);
void render_range_refusal(struct fixture *fixture);

#endif

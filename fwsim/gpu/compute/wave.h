/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs workgroups on all cores, with exactly the effect of running them in order. */
#ifndef FWSIM_GPU_COMPUTE_WAVE_H
#define FWSIM_GPU_COMPUTE_WAVE_H

#include "gpu/compute/workgroup.h"

struct wave;

struct wave *wave_new(struct gpu_job *job);
void wave_free(struct wave *wave);

/* Whether that many groups, of about `group_cost` instructions each, repay waking other threads. */
bool wave_is_worthwhile(const struct gpu *gpu, uint64_t groups, uint64_t group_cost);

/*
 * Tries `groups` workgroups from `*next` on, and moves `*next` past those that took effect. It
 * stops short of any that fails, depends on an earlier one, or would bring the total to `quota`
 * instructions. Returns that total.
 */
uint64_t wave_run(struct wave *wave, const struct dispatch *dispatch, uint64_t *next,
                  uint64_t groups, uint64_t quota);

#endif

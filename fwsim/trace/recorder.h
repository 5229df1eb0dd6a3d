/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Observes a simulated GPU and writes all that happens to it as a trace. */
#ifndef FWSIM_TRACE_RECORDER_H
#define FWSIM_TRACE_RECORDER_H

#include "core/core.h"

struct recorder;

/* Becomes the core's observer. */
struct recorder *recorder_new(struct core *core, const char *path, uint64_t seed, GError **error);

/* Puts everything so far on disk. */
void recorder_flush(struct recorder *recorder);

/* Frees the recorder either way. */
bool recorder_close(struct recorder *recorder, GError **error);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_OVERFLOW_H
#define AGX_OVERFLOW_H

#include "fw/control.h"

struct agx_device;

void agx_answer_grow(struct agx_device *agx, const union agx_fw_event_grow *request);
void agx_answer_limit(struct agx_device *agx, const union agx_fw_event_memory_limit *report);

#endif

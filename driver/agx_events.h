/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_EVENTS_H
#define AGX_EVENTS_H

struct agx_device;

void agx_events_drain(struct agx_device *agx);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_STATE_H
#define AGX_STATE_H

struct agx_device;
struct drm_printer;

void agx_state_print(struct agx_device *agx, struct drm_printer *p);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_PUBLISH_H
#define AGX_PUBLISH_H

struct agx_device;

void agx_publish(struct agx_device *agx);

#endif

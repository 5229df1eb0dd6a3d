/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_OF_H
#define AGX_OF_H

struct agx_device;

int agx_of_init(struct agx_device *agx);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_BOOT_H
#define AGX_BOOT_H

struct agx_device;

int agx_boot(struct agx_device *agx);

#endif

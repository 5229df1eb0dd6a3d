/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_DEBUGFS_H
#define AGX_DEBUGFS_H

struct agx_device;

void agx_debugfs_init(struct agx_device *agx);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_SUBMIT_H
#define AGX_SUBMIT_H

struct drm_device;
struct drm_file;

#define AGX_MAX_COMMANDS	64
#define AGX_MAX_ATTACHMENTS	16

int agx_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file);

#endif

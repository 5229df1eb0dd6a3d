/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_BIND_H
#define AGX_BIND_H

#include <linux/types.h>

struct agx_vm;
struct drm_device;
struct drm_file;
struct drm_gpuva_op;

bool agx_bind_covers(struct agx_vm *vm, u64 address, u64 size, u32 access);
int agx_bind_step_remap(struct drm_gpuva_op *op, void *priv);
int agx_bind_step_unmap(struct drm_gpuva_op *op, void *priv);
void agx_bind_release_all(struct agx_vm *vm);
int agx_ioctl_vm_bind(struct drm_device *drm, void *data, struct drm_file *file);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_HANDLE_H
#define AGX_HANDLE_H

#include <linux/kref.h>
#include <linux/xarray.h>

/*
 * A client's VMs, queues and timestamp objects are each kept in an xarray of
 * pointers to their reference counts. The handle holds one reference.
 */

int agx_handle_create(struct xarray *handles, struct kref *ref, u32 *handle);
struct kref *agx_handle_get(struct xarray *handles, u32 handle);
int agx_handle_destroy(struct xarray *handles, u32 handle, void (*release)(struct kref *ref));
void agx_handles_destroy(struct xarray *handles, void (*release)(struct kref *ref));

#endif

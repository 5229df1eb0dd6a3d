// SPDX-License-Identifier: GPL-2.0-or-later

#include "agx_handle.h"

#define MAX_HANDLES	4096

/* On success the handle has taken over the caller's reference. */
int agx_handle_create(struct xarray *handles, struct kref *ref, u32 *handle)
{
	int err = xa_alloc(handles, handle, ref, XA_LIMIT(1, MAX_HANDLES), GFP_KERNEL);

	return err == -EBUSY ? -ENOSPC : err;
}

/* Returns a new reference, or NULL. */
struct kref *agx_handle_get(struct xarray *handles, u32 handle)
{
	struct kref *ref;

	xa_lock(handles);
	ref = xa_load(handles, handle);
	if (ref)
		kref_get(ref);
	xa_unlock(handles);
	return ref;
}

int agx_handle_destroy(struct xarray *handles, u32 handle, void (*release)(struct kref *ref))
{
	/* Erasing index 0 would make it available. */
	struct kref *ref = handle ? xa_erase(handles, handle) : NULL;

	if (!ref)
		return -ENOENT;

	kref_put(ref, release);
	return 0;
}

void agx_handles_destroy(struct xarray *handles, void (*release)(struct kref *ref))
{
	unsigned long handle;
	struct kref *ref;

	xa_for_each(handles, handle, ref)
		kref_put(ref, release);
	xa_destroy(handles);
}

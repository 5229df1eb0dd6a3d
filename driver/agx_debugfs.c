// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/debugfs.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "agx_debugfs.h"
#include "agx_device.h"
#include "agx_state.h"

static int state_show(struct seq_file *file, void *unused)
{
	struct drm_printer p = drm_seq_file_printer(file);
	struct agx_device *agx = file->private;

	guard(mutex)(&agx->runtime.lock);
	agx_state_print(agx, &p);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(state);

/* firmware/NAME is the live memory of a boot object, with whatever the firmware wrote there. */
void agx_debugfs_init(struct agx_device *agx)
{
	struct dentry *dir = debugfs_create_dir("firmware", agx->drm.debugfs_root);

	debugfs_create_file("state", 0400, agx->drm.debugfs_root, agx, &state_fops);
	for (const struct agx_boot_image *image = agx_boot_images; image->name; image++) {
		struct debugfs_blob_wrapper *blob;

		blob = drmm_kzalloc(&agx->drm, sizeof(*blob), GFP_KERNEL);
		if (!blob)
			return;

		blob->data = agx_bootmem_image(agx, image);
		blob->size = image->size;
		debugfs_create_blob(image->name, 0400, dir, blob);
	}
}

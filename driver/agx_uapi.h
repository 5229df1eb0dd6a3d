/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_UAPI_H
#define AGX_UAPI_H

/*
 * What Gravity Linux adds to the Asahi UAPI for the M4, and its Mesa uses. The
 * mainline header lacks these. User space can include this file.
 */

/* Bits of drm_asahi_params_global::features: the render flag of that name is accepted. */
#define AGX_FEATURE_FRAGMENT_BARRIER	0x20000000U
#define AGX_FEATURE_FEW_PRIMITIVES	0x40000000U

/* The command's vdm_barrier holds back its fragment stage only, not its tiling. */
#define AGX_RENDER_FRAGMENT_BARRIER	0x20000000U
/* Dispatches tiles faster. With more than four primitives it can hang the GPU. */
#define AGX_RENDER_FEW_PRIMITIVES	0x40000000U

#endif

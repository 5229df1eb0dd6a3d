/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_KERNEL_H
#define AGX_KERNEL_H

/*
 * All that the encoders in fw/ use of the kernel. Their host tests supply a
 * header of the same name.
 */

#include <linux/array_size.h>
#include <linux/bitops.h>
#include <linux/build_bug.h>
#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/sprintf.h>
#include <linux/stdarg.h>
#include <linux/stddef.h>
#include <linux/string.h>
#include <linux/types.h>
#include <linux/unaligned.h>

#include <asm/barrier.h>
#include <asm/rwonce.h>

#endif

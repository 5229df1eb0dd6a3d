# SPDX-License-Identifier: GPL-2.0-or-later
#
# The guest's kernel and the tools that build for it. See docs/setup.md.
#
# The scripts run at every make, since only they can tell whether the cache still has what the
# inputs ask for. They touch their target only when it changes.

CROSS_COMPILE ?= aarch64-linux-gnu-
SETUP = JOBS=$(JOBS) CROSS_COMPILE=$(CROSS_COMPILE) scripts/setup

KERNEL_READY := build/kernel/ready
KERNEL_BUILD := build/kernel/build
KERNEL_SOURCE := build/kernel/source
KERNEL_HEADERS := build/kernel/headers

SPARSE_READY := build/tools/sparse
SPARSE := $(abspath $(SPARSE_READY))

.PHONY: kernel
kernel: $(KERNEL_READY)

$(KERNEL_READY): host-packages
	@$(SETUP)/kernel $(@D) qemu-agx/guest/kernel.config

$(SPARSE_READY): host-packages
	@$(SETUP)/sparse $@

PRODUCTS += $(KERNEL_READY)

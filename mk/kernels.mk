# SPDX-License-Identifier: GPL-2.0-or-later
#
# Other people's kernels: Debian's, and the previous series with modules. See docs/kernels.md.

PREVIOUS_SERIES := 7.2
PREVIOUS_KERNEL_READY := build/previous/kernel/ready

.PHONY: kernels
kernels: all build/previous/agx.ko build/debian/Image
	@scripts/setup/host-packages tests/kernels/packages.txt
	@$(RUN_TAP) $(sort $(wildcard tests/kernels/*.sh))

build/debian/Image: host-packages
	@$(SETUP)/debian-kernel $@

$(PREVIOUS_KERNEL_READY): host-packages
	@KERNEL_SRC= KERNEL_SERIES=$(PREVIOUS_SERIES) $(SETUP)/kernel $(@D) \
		qemu-agx/guest/kernel.config tests/kernels/modular.config

build/previous/agx.ko: private KERNEL_BUILD := build/previous/kernel/build
build/previous/agx.ko: driver/Kbuild $(MODULE_SOURCES) $(PREVIOUS_KERNEL_READY)
	$(call say,KBUILD,$@)
	+$(Q)$(call kbuild,driver,build/driver/previous,$(if $(V),,-s))
	$(call publish_module,build/driver/previous)

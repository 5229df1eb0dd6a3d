# SPDX-License-Identifier: GPL-2.0-or-later
#
# QEMU with the agx-m4 machine, the guest's own files, and `make demo`. See docs/machine.md.

QEMU := build/bin/qemu-agx
QEMU_READY := build/qemu/ready
QEMU_SOURCE := build/qemu/source

.PHONY: qemu
qemu: $(QEMU_READY)

$(QEMU_READY): host-packages | $(LIBFWSIM)
	@$(SETUP)/qemu $(QEMU) $(@D) qemu-agx/hw fwsim/include/fwsim.h $(LIBFWSIM)

build/guest/busybox: host-packages
	@$(SETUP)/busybox $@

INIT_SOURCES := $(sort $(wildcard qemu-agx/guest/*.c))
INIT_CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -Ifwsim -Iqemu-agx/hw

build/guest/init: $(INIT_SOURCES) qemu-agx/guest/init.h qemu-agx/hw/host-link-regs.h \
		fwsim/cli/run/protocol.h | host-packages
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CROSS_COMPILE)gcc $(INIT_CPPFLAGS) $(WARNINGS) -O2 -static -s \
		-o $@ $(INIT_SOURCES)

MACHINE := $(AGXSIM) $(LIBFWSIM) $(QEMU_READY) $(KERNEL_READY) build/guest/busybox build/guest/init
PRODUCTS += $(MACHINE)

.PHONY: machine demo
machine: $(MACHINE)

# The recording holds one turn of the cube, in 60 frames. A window gets five turns, at a calm pace.
DEMO_FRAMES := build/demo
DEMO_PICTURE = $(abspath $(DEMO_FRAMES))/frame-000001.png
has_display = $(DISPLAY)$(WAYLAND_DISPLAY)

demo: all
	$(AGXSIM) run --replay traces/compute.agxtrace -- agx-selftest compute
	$(AGXSIM) run --replay traces/cube.agxtrace --frames $(DEMO_FRAMES) $(if $(has_display),--view \
		-- agx-demo cube --frames 300 --fps 30,-- agx-demo cube --frames 60)
	@test ! -e "$(DEMO_PICTURE)" || echo "A picture of the cube: $(DEMO_PICTURE)"

# Tests

PROBE_MODULE := build/tests/probe/agx_probe.ko
check-guest test: $(PROBE_MODULE) build/tests/preload/no-dirty-log.so

build/tests/preload/%.so: build/obj/plain/tests/preload/%.o
	$(call link,plain,-shared)

$(PROBE_MODULE): $(wildcard qemu-agx/test-module/*) $(KERNEL_READY)
	$(call say,KBUILD,$@)
	+$(Q)$(call kbuild,qemu-agx/test-module,$(@D),$(if $(V),,-s))
	@touch $@

# Lint

.PHONY: lint-qemu
LINTS += lint-qemu $(patsubst %.c,build/lint/%.guest-tidy,$(INIT_SOURCES)) \
	$(patsubst %,build/lint/%.checkpatch,$(wildcard qemu-agx/test-module/*.c))

# The script wants to be run in a tree, so the paths are absolute.
lint-qemu: $(QEMU_READY)
	$(call say,CHECK,qemu-agx)
	$(Q)cd $(QEMU_SOURCE) && scripts/checkpatch.pl --terse --no-summary --strict --file \
		$(abspath $(wildcard qemu-agx/hw/*.[ch] qemu-agx/guest/*.[ch]))

build/lint/%.guest-tidy: %.c build/guest/init .clang-tidy
	$(call tidy,--target=aarch64-linux-gnu $(INIT_CPPFLAGS))

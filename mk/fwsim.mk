# SPDX-License-Identifier: GPL-2.0-or-later
#
# libfwsim and the agxsim command.

CLI_SOURCES := $(sort $(shell find fwsim/cli -name '*.c'))
VIEW_SOURCES := $(sort $(wildcard fwsim/view/*.c))
FWSIM_SOURCES := $(filter-out $(CLI_SOURCES) $(VIEW_SOURCES),$(sort $(shell find fwsim -name '*.c')))

AGXSIM := build/bin/agxsim
LIBFWSIM := build/lib/libfwsim.so.0

$(foreach flavour,$(FLAVOURS),$(eval \
	build/obj/$(flavour)/libfwsim.a: $(call objects,$(flavour),$(FWSIM_SOURCES))))
build/obj/%/libfwsim.a:
	$(archive)

$(LIBFWSIM): $(call objects,plain,$(FWSIM_SOURCES))
	$(call link,plain,-shared -Xlinker -soname=$(@F) -Xlinker --no-undefined)
	$(Q)ln -sf $(@F) $(@D)/libfwsim.so

$(AGXSIM): $(call objects,plain,$(CLI_SOURCES)) build/obj/plain/libfwsim.a
	$(call link,plain)

PRODUCTS += $(AGXSIM) $(LIBFWSIM)

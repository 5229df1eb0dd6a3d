# SPDX-License-Identifier: GPL-2.0-or-later
#
# The renderer's loops over 32 lanes, which the compiler turns into vector code.

RENDER_LANE_LOOPS := $(wildcard fwsim/gpu/render/*.c fwsim/gpu/image/*.c)
$(call objects,plain,$(RENDER_LANE_LOOPS)): EXTRA_CFLAGS += -O3 $(VECTORISE)
$(call objects,plain,$(RENDER_LANE_LOOPS)): mk/render.mk

# SPDX-License-Identifier: GPL-2.0-or-later
#
# The loops over 32 lanes in the shader core and the renderer, for the compiler to vectorise.

# Nothing reads errno or the float exception flags, and keeping them would stop that.
VECTORISE := -fno-math-errno -fno-trapping-math
GPU_LANE_LOOPS := $(wildcard fwsim/gpu/shader/interpret_*.c fwsim/gpu/shader/ops_*.c) \
	fwsim/gpu/shader/core.c fwsim/gpu/compute/workgroup.c \
	$(wildcard fwsim/gpu/render/*.c fwsim/gpu/image/*.c)
$(call objects,plain,$(GPU_LANE_LOOPS)): EXTRA_CFLAGS += -O3 $(VECTORISE)
$(call objects,plain,$(GPU_LANE_LOOPS)): mk/gpu.mk

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m | sed 's/$$/-/')),)
build/obj/%/fwsim/gpu/shader/interpret_avx2.o: EXTRA_CFLAGS += -mavx2 -mfma
endif

# SPDX-License-Identifier: GPL-2.0-or-later
#
# The entry points. Each file in mk/ builds one part and adds to these lists:
#   PRODUCTS      what `make` builds
#   HOST_TESTS    TAP programs that need no guest
#   GUEST_TESTS   TAP programs that boot one
#   VECTOR_TESTS  TAP programs that take a folder of vectors
#   LINTS         targets of `make lint`

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory
JOBS ?= $(shell nproc)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif

include mk/common.mk
include mk/fwsim.mk
include mk/toolchain.mk
include $(filter-out $(MAKEFILE_LIST) mk/lint.mk,$(sort $(wildcard mk/*.mk)))
include mk/lint.mk

# Not part of the repository; `make test` counts the vectors as skipped when it is absent.
VECTORS ?= ../shared/vectors
RUN_TAP = scripts/run-tap --vectors '$(VECTORS)'

.PHONY: all check check-guest vectors test lint clean

all: $(PRODUCTS)

check: $(AGXSIM) $(HOST_TESTS)
	@$(RUN_TAP) $(HOST_TESTS)

check-guest: all $(GUEST_TESTS)
	@$(RUN_TAP) $(GUEST_TESTS)

vectors: $(AGXSIM) $(VECTOR_TESTS)
	@test -d '$(VECTORS)' || { echo 'make vectors: $(VECTORS) is not a folder' >&2; exit 2; }
	@$(RUN_TAP) $(VECTOR_TESTS)

test: all lint $(HOST_TESTS) $(VECTOR_TESTS) $(GUEST_TESTS)
	@$(RUN_TAP) $(HOST_TESTS) $(VECTOR_TESTS) $(GUEST_TESTS)

lint: $(LINTS)

clean:
	rm -rf build

# SPDX-License-Identifier: GPL-2.0-or-later
#
# The kernel module, and the host tests of its encoders. See docs/driver.md.

# The encoders on the host. Nothing of libfwsim is linked in.

ENCODER_SOURCES := $(sort $(wildcard driver/fw/*.c tests/driver/lib/*.c))
# tests/driver/lib comes first, for its stand-in for the kernel's headers.
ENCODER_CFLAGS := -iquote tests/driver/lib -iquote driver -fno-strict-aliasing
ENCODER_USERS := tests/driver/% tests/fuzz/driver-%

$(foreach folder,$(addprefix obj/,$(FLAVOURS)) lint,$(foreach pattern,$(ENCODER_USERS),$(eval \
	build/$(folder)/$(pattern): EXTRA_CFLAGS := $(ENCODER_CFLAGS))))
$(foreach flavour,$(FLAVOURS),$(eval \
	build/obj/$(flavour)/driver/fw/%: EXTRA_CFLAGS := $(ENCODER_CFLAGS) -Wno-unused-parameter))

$(foreach flavour,$(FLAVOURS),$(eval \
	build/obj/$(flavour)/libencoders.a: $(call objects,$(flavour),$(ENCODER_SOURCES))))
build/obj/%/libencoders.a:
	$(archive)

encoder_test = build/obj/$(1)/tests/driver/$(2).o build/obj/$(1)/tests/lib/$(3).o \
	build/obj/$(1)/libencoders.a

build/tests/driver/unit/%: $(call encoder_test,plain,unit/%,suite)
	$(call link,plain,$(CHECK_LIBS))

build/tests/driver/unit-asan/%: $(call encoder_test,asan,unit/%,suite)
	$(call link,asan,$(CHECK_LIBS))

build/tests/driver/vectors: $(call encoder_test,plain,vectors,tap)
	$(call link,plain)

build/tests/fuzz/driver-board: build/obj/fuzz/tests/fuzz/driver-board.o build/obj/fuzz/libencoders.a
	$(call link,fuzz,-fsanitize=fuzzer)

ENCODER_UNITS := $(basename $(notdir $(sort $(wildcard tests/driver/unit/*.c))))
HOST_TESTS += $(foreach kind,unit unit-asan,$(addprefix build/tests/driver/$(kind)/,$(ENCODER_UNITS)))
VECTOR_TESTS += build/tests/driver/vectors

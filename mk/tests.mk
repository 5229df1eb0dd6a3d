# SPDX-License-Identifier: GPL-2.0-or-later
#
# Test programs, found by their place under tests/. See docs/testing.md.

TEST_LIB_SOURCES := $(sort $(wildcard tests/lib/*.c))
$(foreach flavour,$(FLAVOURS),$(eval \
	build/obj/$(flavour)/libtest.a: $(call objects,$(flavour),$(TEST_LIB_SOURCES))))
build/obj/%/libtest.a:
	$(archive)

test_libraries = build/obj/$(1)/libtest.a build/obj/$(1)/libfwsim.a
programs_in = $(patsubst tests/$(1)/%.c,build/tests/$(2)/%,$(sort $(wildcard tests/$(1)/*.c)))
CHECK_LIBS = $(shell pkg-config --libs check)

build/tests/unit/%: build/obj/plain/tests/unit/%.o $(call test_libraries,plain)
	$(call link,plain,$(CHECK_LIBS))

build/tests/unit-asan/%: build/obj/asan/tests/unit/%.o $(call test_libraries,asan)
	$(call link,asan,$(CHECK_LIBS))

build/tests/vectors/%: build/obj/plain/tests/vectors/%.o $(call test_libraries,plain)
	$(call link,plain,$(CHECK_LIBS))

build/tests/tools/%: build/obj/plain/tests/tools/%.o $(call test_libraries,plain)
	$(call link,plain,$(CHECK_LIBS))

build/tests/fuzz/%: build/obj/fuzz/tests/fuzz/%.o $(call test_libraries,fuzz)
	$(call link,fuzz,-fsanitize=fuzzer $(CHECK_LIBS))

# Their cases lie in a folder each, a file for each family.
cases_in = $(call objects,$(1),$(sort $(wildcard tests/$(2)/*.c)))
build/tests/unit/rules: $(call cases_in,plain,rules)
build/tests/unit-asan/rules: $(call cases_in,asan,rules)
build/tests/unit/fault-effects: $(call cases_in,plain,faults)
build/tests/unit-asan/fault-effects: $(call cases_in,asan,faults)

# It boots the model from what the driver's encoders make.
build/tests/unit/boot-images: build/obj/plain/libencoders.a
build/tests/unit-asan/boot-images: build/obj/asan/libencoders.a
vectors: build/tests/unit/boot-images

TEST_TOOLS := $(call programs_in,tools,tools)
FUZZERS := $(call programs_in,fuzz,fuzz)
CLI_TESTS := $(sort $(wildcard tests/cli/*.sh))

HOST_TESTS += $(call programs_in,unit,unit) $(call programs_in,unit,unit-asan) $(CLI_TESTS) \
	tests/fuzz/smoke.sh
VECTOR_TESTS += $(call programs_in,vectors,vectors) $(sort $(wildcard tests/vectors/*.sh))
GUEST_TESTS += $(sort $(wildcard tests/guest/*.sh))

check check-guest test: $(TEST_TOOLS)
check test: $(FUZZERS)

FUZZ_SECONDS ?= 600
.PHONY: fuzz
fuzz: $(if $(FUZZ),build/tests/fuzz/$(FUZZ),$(FUZZERS)) | $(AGXSIM) $(TEST_TOOLS)
	@for fuzzer in $(notdir $^); do \
		tests/fuzz/run $$fuzzer -max_total_time=$(FUZZ_SECONDS) || exit; done

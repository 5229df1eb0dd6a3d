# SPDX-License-Identifier: GPL-2.0-or-later
#
# `make bench`; its part on traces is in workloads.mk. See docs/performance.md.

# The executor's. Mesa is installed only when this is built, linted or run.
BENCH := build/tests/bench/bench
BENCH_OBJECTS := $(call objects,plain,$(wildcard tests/bench/*.c))

.PHONY: bench-executor bench-packages
bench-packages: host-packages
	@scripts/setup/host-packages tests/bench/packages.txt

$(BENCH_OBJECTS): | bench-packages
$(BENCH): $(BENCH_OBJECTS) build/obj/plain/libtest.a build/obj/plain/libfwsim.a
	$(call link,plain,$(shell pkg-config --libs egl glesv2))

bench-executor: $(BENCH)
	@$(BENCH) $(BENCH_ARGS)

# That of the model, the device and the driver.
LAP := build/tests/bench/lap
STORM_METER := build/tests/preload/storm-meter.so

$(LAP): build/obj/plain/tests/bench/loop/lap.o build/obj/plain/libtest.a build/obj/plain/libfwsim.a
	$(call link,plain,$(CHECK_LIBS))

.PHONY: bench bench-loop
bench-loop: all $(LAP) $(STORM_METER)
	@tests/bench/loop/run $(LOOP_ARGS)

# One after another, so that each has the machine to itself.
bench:
	@$(MAKE) bench-executor
	@$(MAKE) bench-traces
	@$(MAKE) bench-loop

# SPDX-License-Identifier: GPL-2.0-or-later
#
# The noisy workload's recordings, and the benchmark of traces. See docs/performance.md.

DESKTOP_PROGRAM := build/tests/guest/agx-desktop

$(DESKTOP_PROGRAM): $(call user_objects,desktop) $(call objects,user,driver/user/demo/cube.c) \
	$(call user_objects,lib) $(USER_SHADERS)
	$(link_user)

check-guest test: $(DESKTOP_PROGRAM)

NOISY_TRACES := build/noisy.agxtrace build/noisy-x10.agxtrace
build/noisy.agxtrace: NOISY_FRAMES := 3000
build/noisy-x10.agxtrace: NOISY_FRAMES := 30000

# Under another name until it is whole, because even a run that is killed leaves a trace.
$(NOISY_TRACES): $(DESKTOP_PROGRAM) | all
	$(call say,RECORD,$@)
	$(Q)$(AGXSIM) run --timeout 0 --record $@.new --add $<:/bin/ -- $(<F) $(NOISY_FRAMES)
	@mv $@.new $@

TRACE_BENCH := build/tests/bench/traces

$(TRACE_BENCH): $(call objects,plain,$(wildcard tests/bench/traces/*.c)) build/obj/plain/libfwsim.a
	$(call link,plain)

.PHONY: noisy-trace bench-traces
noisy-trace: build/noisy.agxtrace

bench-traces: $(TRACE_BENCH) $(AGXSIM) $(NOISY_TRACES) | bench-packages
	@$(TRACE_BENCH) $(AGXSIM) $(NOISY_TRACES)

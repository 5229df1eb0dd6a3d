# SPDX-License-Identifier: GPL-2.0-or-later
#
# Linters for host code and scripts. A stamp per file keeps a second run short.

FORMATTED += $(shell find fwsim tests -name '*.[ch]')
TIDIED += $(shell find fwsim tests -name '*.c')
SCRIPTS := $(shell grep -rlE '^\#!/bin/(ba)?sh|^\# shellcheck shell' \
	--exclude-dir=build --exclude-dir=.git .)

.PHONY: lint-format lint-tidy lint-shell format
LINTS += lint-format lint-tidy lint-shell

lint-format: | host-packages
	$(call say,FORMAT,$(words $(FORMATTED)) files)
	$(Q)clang-format --dry-run --Werror $(FORMATTED)

format: | host-packages
	$(Q)clang-format -i $(FORMATTED)

lint-tidy: $(patsubst %.c,build/lint/%.tidy,$(TIDIED))

# $(call tidy,COMPILER_FLAGS[,OPTIONS]), as a recipe.
define tidy
	$(call say,TIDY,$<)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $(2) $< -- $(1) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@
endef

# The object stands for the headers that the file includes.
build/lint/%.tidy: %.c build/obj/plain/%.o .clang-tidy
	$(call tidy,$(HOST_CPPFLAGS) $(TEST_CPPFLAGS) $(EXTRA_CFLAGS))

lint-shell: | host-packages
	$(call say,SHCHECK,$(words $(SCRIPTS)) files)
	$(Q)shellcheck --external-sources $(SCRIPTS)

# SPDX-License-Identifier: GPL-2.0-or-later
#
# Compilers, flags and the three flavours in which host code is built.

ifeq ($(origin CC),default)
CC := gcc
endif
CLANG ?= clang
CFLAGS ?= -O2 -g

Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-7s %s\n' '$(1)' '$(2)')

# Asked for at first use, because a fresh machine has the libraries only after host-packages.
HOST_LIBRARIES := glib-2.0 json-glib-1.0 libzstd libxxhash libpng zlib liblzma
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(HOST_LIBRARIES))))$(LIBRARY_CFLAGS)
LIBRARY_LIBS = $(eval LIBRARY_LIBS := \
	-Xlinker --as-needed $(shell pkg-config --libs $(HOST_LIBRARIES)) -lm -pthread)$(LIBRARY_LIBS)

WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wwrite-strings -Wformat=2 -Wundef
HOST_CPPFLAGS = -std=c11 -D_GNU_SOURCE -Ifwsim/include -Ifwsim $(LIBRARY_CFLAGS)
TEST_CPPFLAGS := -Itests
HOST_CFLAGS := -fPIC -fvisibility=hidden -ffp-contract=off -MMD -MP

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# On x86, GCC clears and copies a structure with instructions that are slow to start.
TUNING = $(eval TUNING := -fno-plt $(shell $(CC) -mstringop-strategy=libcall -E -x c /dev/null \
	>/dev/null 2>&1 && echo -mstringop-strategy=libcall))$(TUNING)
COMPILE.plain = $(CC) $(TUNING) $(CFLAGS)
COMPILE.asan = $(CC) $(SANITIZE)
COMPILE.fuzz = $(CLANG) $(SANITIZE) -fsanitize=fuzzer-no-link
FLAVOURS := plain asan fuzz

# $(call objects,FLAVOUR,SOURCES)
objects = $(patsubst %.c,build/obj/$(1)/%.o,$(2))

define flavour_rules
build/obj/$(1)/%.o: %.c mk/common.mk | host-packages
	$$(call say,CC,$$< ($(1)))
	@mkdir -p $$(@D)
	$$(Q)$$(COMPILE.$(1)) $$(HOST_CPPFLAGS) $$(HOST_CFLAGS) \
		$$(if $$(filter tests/%,$$<),$$(TEST_CPPFLAGS) -Wall,$$(WARNINGS)) $$(EXTRA_CFLAGS) \
		-c $$< -o $$@
endef
$(foreach flavour,$(FLAVOURS),$(eval $(call flavour_rules,$(flavour))))

# $(call link,FLAVOUR,EXTRA_FLAGS), as a recipe.
define link
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(COMPILE.$(1)) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(2) $(LIBRARY_LIBS)
endef

# As a recipe.
define archive
	$(call say,AR,$@)
	@mkdir -p $(@D)
	$(Q)rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)
endef

-include $(shell find build/obj -name '*.d' 2>/dev/null)

.PHONY: host-packages
host-packages:
	@scripts/setup/host-packages $(sort $(wildcard scripts/packages/*.txt))

# SPDX-License-Identifier: GPL-2.0-or-later
#
# The driver's user-space programs, for the guest and for a Mac. See docs/selftest.md.

USER_SOURCES := $(sort $(wildcard driver/user/*/*.c))
USER_LIBRARIES := build/guest-libraries
USER_CPPFLAGS := -std=c11 -D_GNU_SOURCE -iquote driver/user -iquote driver \
	-isystem $(KERNEL_HEADERS) -isystem $(USER_LIBRARIES)
USER_CC = $(CROSS_COMPILE)gcc -O2 -ffp-contract=off

# $(call user_objects,FOLDER)
user_objects = $(call objects,user,$(filter driver/user/$(1)/%,$(USER_SOURCES)))
USER_SHADERS := $(patsubst %.s,build/obj/user/%.o,$(sort $(wildcard driver/user/shaders/*.s)))

build/obj/user/%.o: %.c mk/user.mk $(KERNEL_READY)
	$(call say,CC,$< (arm64))
	@mkdir -p $(@D)
	$(Q)$(USER_CC) $(USER_CPPFLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

build/obj/user/%.bin: %.s $(AGXSIM)
	$(call say,ASM,$<)
	@mkdir -p $(@D)
	$(Q)$(AGXSIM) asm $< -o $@

$(USER_SHADERS): %.o: %.bin driver/user/shaders/embed.S
	$(Q)$(USER_CC) -DSYMBOL=shader_$(*F) -DCODE='"$<"' -c $(word 2,$^) -o $@

$(USER_LIBRARIES)/ready: host-packages
	@$(SETUP)/guest-libraries $(@D)

$(call user_objects,record): $(USER_LIBRARIES)/ready

# As a recipe.
define link_user
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(USER_CC) -static -s -o $@ $^ $(USER_LIBS) -lm
endef

USER_PROGRAMS := $(addprefix build/guest/bin/agx-,selftest demo record bench)

build/guest/bin/agx-selftest: $(call user_objects,selftest) $(call user_objects,fuzz) \
	$(call objects,user,driver/user/demo/cube.c)
build/guest/bin/agx-demo: $(call user_objects,demo)
build/guest/bin/agx-bench: $(call user_objects,bench) $(call objects,user,driver/user/demo/cube.c)
build/guest/bin/agx-record: $(call user_objects,record)
build/guest/bin/agx-record: USER_LIBS := -L$(USER_LIBRARIES) -lzstd -lxxhash
$(USER_PROGRAMS): $(call user_objects,lib) $(USER_SHADERS)
	$(link_user)

PRODUCTS += $(USER_PROGRAMS)
FORMATTED += $(USER_SOURCES) $(wildcard driver/user/*/*.h)

.PHONY: lint-user
LINTS += lint-user
lint-user: $(patsubst %.c,build/lint/%.arm64-tidy,$(USER_SOURCES))

build/lint/%.arm64-tidy: %.c build/obj/user/%.o .clang-tidy
	$(call tidy,--target=aarch64-linux-gnu $(USER_CPPFLAGS),--header-filter=driver/user/)

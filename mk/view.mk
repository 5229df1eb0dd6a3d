# SPDX-License-Identifier: GPL-2.0-or-later
#
# The window, which is a module of agxsim, and the test of its painting. See docs/view.md.

VIEW_MODULE := build/lib/agxsim-view.so
VIEW_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags sdl2 cairo x11))
VIEW_LIBS = $(shell pkg-config --libs sdl2 cairo x11)

# For the layout of the device's feed.
HOST_CPPFLAGS += -Iqemu-agx

$(foreach folder,$(addprefix obj/,$(FLAVOURS)) lint,$(foreach pattern,fwsim/view/% tests/unit/paint.%, \
	$(eval build/$(folder)/$(pattern): EXTRA_CFLAGS = $$(VIEW_CFLAGS))))

$(VIEW_MODULE): $(call objects,plain,$(VIEW_SOURCES) fwsim/util/error.c)
	$(call link,plain,-shared -Xlinker --no-undefined $(VIEW_LIBS))

PRODUCTS += $(VIEW_MODULE)
check machine: $(VIEW_MODULE)

# Tests

PAINT_SOURCES := $(filter-out %/window.c,$(VIEW_SOURCES))
build/tests/unit/paint: $(call objects,plain,$(PAINT_SOURCES))
build/tests/unit-asan/paint: $(call objects,asan,$(PAINT_SOURCES))
build/tests/unit/paint build/tests/unit-asan/paint: CHECK_LIBS += $(shell pkg-config --libs cairo)

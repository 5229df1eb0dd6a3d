# SPDX-License-Identifier: GPL-2.0-or-later
#
# What the tests of the agxsim command need: the parts that they link to, and a library.

# $(call cli_objects,FLAVOUR,NAMES)
cli_objects = $(call objects,$(1),$(patsubst %,fwsim/cli/%.c,$(2)))
OUTPUT_PARTS := output staged-file temporary

RUN_PARTS := $(OUTPUT_PARTS) fault-history json junit lines tap-reader wait-chains \
	$(addprefix run/,gpu-report guest-link kernel-log)
build/tests/unit/run: $(call cli_objects,plain,$(RUN_PARTS))
build/tests/unit-asan/run: $(call cli_objects,asan,$(RUN_PARTS))
build/tests/fuzz/run-streams: $(call cli_objects,fuzz,$(RUN_PARTS))

FEED_PARTS := $(OUTPUT_PARTS) frame-files whole-file \
	$(addprefix run/,feed frame-folder meter thread)
build/tests/unit/feed: $(call cli_objects,plain,$(FEED_PARTS))
build/tests/unit-asan/feed: $(call cli_objects,asan,$(FEED_PARTS))
build/tests/fuzz/feed: $(call cli_objects,fuzz,$(FEED_PARTS))

BOOT_FILE_PARTS := $(addprefix run/,cpio cpio-reader decompress kernel-image module-file)
build/tests/fuzz/boot-files: $(call cli_objects,fuzz,$(BOOT_FILE_PARTS))

ARCHIVE_PARTS := lines tap-reader report/archive report/results
build/tests/fuzz/kit-archive: $(call cli_objects,fuzz,$(ARCHIVE_PARTS))

check test: build/tests/preload/signal-at-rename.so

# SPDX-License-Identifier: GPL-2.0-or-later
#
# The files for a Mac. See docs/mac.md.

KIT ?= build/kit

.PHONY: kit
kit: all
	@scripts/make-kit '$(KIT)' $(KIT_ARGS)

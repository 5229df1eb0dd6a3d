# SPDX-License-Identifier: GPL-2.0-or-later
#
# Other people's programs against the driver. See docs/clients.md.

.PHONY: clients client-files
clients: sanitize client-files
	@IGT_TESTS='$(IGT_TESTS)' $(RUN_TAP) $(sort $(wildcard tests/clients/*.sh))

client-files: host-packages
	@$(SETUP)/clients build/clients

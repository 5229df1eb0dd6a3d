# SPDX-License-Identifier: GPL-2.0-or-later
#
# The guest program that submits the graphics vectors' jobs, for tests/vectors/guest-renders.sh.

CASE_PROGRAM := build/tests/guest/agx-case

$(CASE_PROGRAM): $(call user_objects,case) $(call user_objects,lib) $(USER_SHADERS)
	$(link_user)

vectors test: all $(CASE_PROGRAM)

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Launch programs, which fill the uniforms from a table and name the program to run. */
#ifndef USER_LAUNCH_PROGRAM_H
#define USER_LAUNCH_PROGRAM_H

#include "lib/client.h"

#define ALLOCATION_BYTES 8

/*
 * Uploads a filled-in copy of a template such as shaders/launch.s, and returns its address.
 * `allocation`, unless NULL, replaces the instruction that sets aside shared or tile memory.
 */
uint64_t launch_program_upload(struct client *client, const struct shader *template, uint64_t table,
                               const struct shader *kernel, const uint8_t *allocation);

#endif

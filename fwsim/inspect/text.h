/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pieces of text that several reports use. */
#ifndef FWSIM_INSPECT_TEXT_H
#define FWSIM_INSPECT_TEXT_H

#include <glib.h>

#include "core/event.h"

/* Text from a trace, with all that could steer a terminal made harmless. */
void append_printable(GString *text, const uint8_t *bytes, size_t size);

/* `separator` goes before each byte. */
void append_hex(GString *text, const uint8_t *bytes, size_t size, const char *separator);

/* As "13.200 us". */
void append_duration(GString *text, uint64_t duration_ns);

/* As "render 512x384" or "compute". */
void append_job_kind(GString *text, const struct job_parameters *parameters);

#endif

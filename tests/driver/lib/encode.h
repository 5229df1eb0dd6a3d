/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_DRIVER_ENCODE_H
#define TESTS_DRIVER_ENCODE_H

/* The driver's encoders, called by name with inputs given as text. */

#include <glib.h>
#include <stdbool.h>

#include "fw/images.h"

/* The inputs in `text`, which are "NAME = VALUE" and end in a semicolon or newline. */
GHashTable *inputs_parse(const char *text);

/* The number that an input holds; 0 if it is absent. */
uint64_t inputs_number(GHashTable *inputs, const char *name);

/* NULL if the driver writes no such boot image. */
const struct agx_boot_image *boot_image_find(const char *name);

/* The image as it stands after its stage of boot, earlier stages' writes included. */
GByteArray *boot_image_encode(const struct agx_boot_image *image, const struct agx_board *board);

/*
 * The same for the board that `inputs` describe; NULL and `*refusal` if the driver refuses it.
 * The first revision of the bundle differs from ours only in having no timestamp window.
 */
GByteArray *boot_image_from_inputs(const struct agx_boot_image *image, GHashTable *inputs,
                                   bool first_revision, char **refusal);

/* NULL if the driver has no encoder for `layout`. */
GByteArray *work_image_encode(const char *layout, GHashTable *inputs);

GByteArray *zeroed_bytes(size_t size);

#endif

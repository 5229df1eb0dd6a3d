/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_DRIVER_ENCODE_H
#define TESTS_DRIVER_ENCODE_H

/* The driver's encoders, called by name with inputs given as text. */

#include <glib.h>
#include <stdbool.h>

#include "fw/command.h"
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

/* An image is `size` bytes at `offset` of the `encoded_size` that `encode` is given. */
struct layout {
    const char *name;
    void (*encode)(void *image, GHashTable *inputs);
    size_t encoded_size;
    size_t offset;
    size_t size;
};

#define WHOLE(type) sizeof(type), 0, sizeof(type)
#define PART(type, field) sizeof(type), offsetof(type, field), sizeof_field(type, field)

/* These return NULL if there is no encoder of that name. `layouts` ends with a nameless one. */
GByteArray *layout_encode(const struct layout *layouts, const char *name, GHashTable *inputs);
GByteArray *work_image_encode(const char *layout, GHashTable *inputs);
GByteArray *render_image_encode(const char *object, GHashTable *inputs);

/* The inputs have the names of the UAPI's fields, with "_" for ".". */
struct agx_render_command render_command_from_inputs(GHashTable *inputs);

GByteArray *zeroed_bytes(size_t size);

#endif

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/show/location.h"

#include <inttypes.h>

#include "inspect/selection.h"
#include "util/error.h"

#define UPPER_HALF BIT(63)

bool location_parse(const char *text, const struct tour_job *job, struct location *location,
                    GError **error)
{
    g_autofree char *folded = selection_fold(text);
    g_auto(GStrv) parts = g_strsplit(folded, ":", -1);
    const guint count = g_strv_length(parts);
    bool parsed = count > 0 && selection_parse_address(parts[count - 1], &location->address);

    location->size = 0;
    location->context = job->context;
    if (parsed && count == 1) {
        location->space = location->address & UPPER_HALF ? SPACE_FIRMWARE
                          : job->number                  ? SPACE_GPU
                                                         : SPACE_PHYSICAL;
    } else if (parsed && count == 2) {
        location->space = SPACE_PHYSICAL;
        parsed = strcmp(parts[0], "pa") == 0;
    } else {
        location->space = SPACE_GPU;
        parsed =
            parsed && count == 3 && strcmp(parts[0], "gpu") == 0 &&
            g_ascii_string_to_unsigned(parts[1], 10, 0, MMU_CONTEXTS - 1, &location->context, NULL);
    }
    return parsed ||
           FAIL(error, "'%s' is not ADDRESS, pa:ADDRESS or gpu:CONTEXT:ADDRESS, in hexadecimal",
                text);
}

static void take_first(void *context, const struct abi_node *node, G_GNUC_UNUSED bool is_chosen)
{
    struct abi_node *first = context;
    if (first->object.type == ABI_NONE) {
        *first = (struct abi_node){.object = node->object, .size = node->size};
    }
}

static bool find_structure(const char *name, const struct standpoint *standpoint,
                           struct abi_node *node, GError **error)
{
    return selection_visit(&(struct selection){name, 0, false, take_first, node}, standpoint,
                           error);
}

static bool find_field(const char *text, const struct standpoint *standpoint,
                       struct location *location)
{
    const struct abi_struct *structs = standpoint->tour->chip->structs;
    g_autofree char *path = selection_fold(text);
    char *name = strrchr(path, '.');
    struct abi_node holder = {0};

    if (!name) {
        return false;
    }
    *name++ = '\0';
    if (!find_structure(path, standpoint, &holder, NULL)) {
        return false;
    }
    g_autoptr(GPtrArray) fields = abi_fields_in_order(structs, holder.object.type);
    for (guint i = 0; i < fields->len; i++) {
        const struct abi_field *field = fields->pdata[i];
        if (g_ascii_strcasecmp(field->name, name) == 0) {
            *location = (struct location){SPACE_FIRMWARE, 0, holder.object.address + field->offset,
                                          abi_field_extent(structs, field)};
            return true;
        }
    }
    return false;
}

bool location_find(const char *text, const struct standpoint *standpoint, struct location *location,
                   GError **error)
{
    struct abi_node node = {0};

    if (g_ascii_isdigit(*text) || strchr(text, ':') ||
        location_parse(text, &standpoint->job, location, NULL)) {
        return location_parse(text, &standpoint->job, location, error);
    }
    if (find_field(text, standpoint, location)) {
        return true;
    }
    const bool found = find_structure(text, standpoint, &node, error);
    *location = (struct location){SPACE_FIRMWARE, 0, node.object.address, node.size};
    return found;
}

enum mmu_result location_translate(const struct trace_image *image, struct location location,
                                   uint64_t *physical)
{
    *physical = location.address;
    return location.space == SPACE_PHYSICAL
               ? MMU_OK
               : trace_image_translate(
                     image, location.space == SPACE_GPU ? location.context : IMAGE_FIRMWARE_SPACE,
                     location.address, physical);
}

void location_append_text(GString *text, struct location location)
{
    static const char *const spaces[] = {"physical", "firmware", "GPU"};

    g_string_append_printf(text, "%s address 0x%" PRIx64, spaces[location.space], location.address);
    if (location.space == SPACE_GPU) {
        g_string_append_printf(text, " of context %" PRIu64, location.context);
    }
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/isa/codec.h"

#include <glib.h>

static const char *const option_names[ISA_ROLES] = {
    [ISA_SATURATE] = "sat",
    [ISA_WAIT] = "wait",
    [ISA_SLOT] = "slot",
    [ISA_SHIFT] = "shift",
    [ISA_WIDTH] = "width",
    [ISA_LEVELS] = "levels",
    [ISA_EXPORT_WORDS] = "exports",
    [ISA_SECOND_SIZE] = "second",
    [ISA_SAMPLES] = "samples",
    [ISA_PIXEL] = "pixel",
    [ISA_IMAGE] = "image",
    [ISA_CONTENTS] = "contents",
    [ISA_MODE] = "mode",
    [ISA_TEXTURE] = "texture",
    [ISA_SAMPLER] = "sampler",
    [ISA_CHANNELS] = "channels",
    [ISA_OFFSET_X] = "offset_x",
    [ISA_OFFSET_Y] = "offset_y",
    [ISA_OFFSET_Z] = "offset_z",
    [ISA_GATHER] = "gather",
    [ISA_FILTER] = "filter",
    [ISA_QUERY_LEVEL] = "query_level",
};

/* Of two names for one number, the first is printed. */
static const struct {
    const char *name;
    unsigned number;
} specials[] = {
    {"call_index", ISA_SPECIAL_CALL_INDEX},
    {"lane", ISA_SPECIAL_LANE},
    {"simd_group", ISA_SPECIAL_SIMD_GROUP},
    {"active_below", ISA_SPECIAL_ACTIVE_BELOW},
    {"active_count", ISA_SPECIAL_ACTIVE_COUNT},
    {"group_size_x", ISA_SPECIAL_GROUP_SIZE},
    {"group_size_y", ISA_SPECIAL_GROUP_SIZE + 1},
    {"group_size_z", ISA_SPECIAL_GROUP_SIZE + 2},
    {"group_x", ISA_SPECIAL_GROUP},
    {"group_y", ISA_SPECIAL_GROUP + 1},
    {"group_z", ISA_SPECIAL_GROUP + 2},
    {"thread_x", ISA_SPECIAL_THREAD},
    {"thread_y", ISA_SPECIAL_THREAD + 1},
    {"thread_z", ISA_SPECIAL_THREAD + 2},
    {"local_x", ISA_SPECIAL_LOCAL},
    {"local_y", ISA_SPECIAL_LOCAL + 1},
    {"local_z", ISA_SPECIAL_LOCAL + 2},
    {"local_index", ISA_SPECIAL_LOCAL_INDEX},
    {"coverage", ISA_SPECIAL_COVERAGE},
    {"layer", ISA_SPECIAL_LAYER},
    {"facing", ISA_SPECIAL_FACING},
    {"instance", ISA_SPECIAL_INSTANCE},
    {"vertex", ISA_SPECIAL_VERTEX},
    {"pixel_x", ISA_SPECIAL_THREAD},
    {"pixel_y", ISA_SPECIAL_THREAD + 1},
    {"tile_x", ISA_SPECIAL_GROUP},
    {"tile_y", ISA_SPECIAL_GROUP + 1},
};

const char *isa_option_name(enum isa_role role)
{
    return option_names[role];
}

const char *isa_special_name(unsigned number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
        if (specials[i].number == number) {
            return specials[i].name;
        }
    }
    return NULL;
}

int isa_special_number(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
        if (strcmp(specials[i].name, name) == 0) {
            return (int)specials[i].number;
        }
    }
    return -1;
}

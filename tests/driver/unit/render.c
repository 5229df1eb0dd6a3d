/* SPDX-License-Identifier: GPL-2.0-or-later */

/* What the three renders with digests do not show: other branches, reuse, and the checks. */

#include "fw/render.h"

#include "cases.h"
#include "encode.h"
#include "fw/pool.h"
#include "lib/suite.h"

#define DEEP "depth-stencil-1920x1080"
#define LAYERED "msaa4-layered-512x384"

static GHashTable *changed_inputs(const char *set, const char *changes)
{
    GHashTable *inputs = load_render_inputs(set);
    g_autoptr(GHashTable) changed = inputs_parse(changes);
    GHashTableIter iter;
    void *name = NULL;
    void *value = NULL;
    for (g_hash_table_iter_init(&iter, changed); g_hash_table_iter_next(&iter, &name, &value);) {
        g_hash_table_insert(inputs, g_strdup(name), g_strdup(value));
    }
    return inputs;
}

#define TILEBUFFER "utile_width_px = 32; utile_height_px = 32;"

static const struct field {
    const char *object;
    const char *changes;
    size_t offset;
    uint64_t value;
} fields[] = {
    /* The tilebuffer word at 32, 33, 64, 65 and 128 units, and with one sample. */
    {"fragment_work", TILEBUFFER "samples = 2; sample_size_B = 32", 0x9b8, 0x20020},
    {"fragment_work", TILEBUFFER "samples = 2; sample_size_B = 33", 0x9b8, 0x40021},
    {"fragment_work", TILEBUFFER "samples = 4; sample_size_B = 32", 0x9b8, 0x80000},
    {"fragment_work", TILEBUFFER "samples = 2; sample_size_B = 65", 0x9b8, 0x80001},
    {"fragment_work", TILEBUFFER "samples = 4; sample_size_B = 64", 0x9b8, 0x100000},
    {"fragment_work", TILEBUFFER "samples = 1; sample_size_B = 130", 0x9b8, 0x1},
    {"fragment_work", "flags = 0x40000000", 0x9c0, 0xc001},
    {"fragment_work", "bg_usc = 0; bg_rsrc_spec = 0", 0x8f8, 0},
    {"fragment_work", "bg_usc = 0; bg_rsrc_spec = 0", 0x900, 0},
    /* The tile dispatch register of the largest framebuffer, in the smallest utiles. */
    {"fragment_work", "width_px = 16384; height_px = 16384; utile_width_px = 16", 0x384,
     0x3ffff5210003717f},
    {"ta_work", "ordinal = 0x100000000", 0x004, 0x200000001},
    {"ta_work", "layers = 2048", 0x218, 0xe7ff},
    {"ta_microsequence", "ts_vtx_end = 8; work_base = 0", 0x1f0, 0x2940 + 0x8d8},
    {"spill_header", "spill_buffers = 9", 0x1c, 0x2800},
};

START_TEST(field_has_its_value)
{
    const struct field *field = &fields[_i];
    g_autoptr(GHashTable) inputs = changed_inputs(LAYERED, field->changes);
    g_autoptr(GByteArray) bytes = render_image_encode(field->object, inputs);
    ck_assert_uint_eq(get_unaligned_le64(bytes->data + field->offset), field->value);
}
END_TEST

START_TEST(default_merge_limit_is_the_proven_drivers)
{
    static const uint32_t one_low[] = {2861,  3467,  5722,  6934,  8015,  9025,
                                       11444, 13868, 15135, 15975, 16030, 0};
    const uint32_t *next = one_low;
    for (uint32_t pixels = 1; pixels <= 16384; pixels++) {
        const float quotient = 1.732051F / (float)pixels;
        const bool low = pixels == *next;
        next += low;
        if (agx_default_merge_limit(pixels) != get_unaligned_le32(&quotient) - low) {
            ck_abort_msg("wrong for %u pixels", pixels);
        }
    }
}
END_TEST

START_TEST(reuse_rewrites_the_hosts_parts_only)
{
    g_autoptr(GHashTable) inputs = load_render_inputs(DEEP);
    const struct agx_render_command command = render_command_from_inputs(inputs);
    const struct agx_render_params params = {
        .command = &command,
        .stages = {{.waits = {2, {{1, 2, 3}, {4, 5, 6}}}}, {.waits = {1, {{7, 8, 9}}}}},
        .binds_heap = true,
    };
    g_autofree union agx_fw_render_slot *fresh = g_new0(union agx_fw_render_slot, 1);
    g_autofree union agx_fw_render_slot *used = g_new(union agx_fw_render_slot, 1);
    memset(used, 0xa5, sizeof(*used));
    agx_render_encode(fresh, &params);
    agx_render_encode(used, &params);

    ck_assert_mem_eq(&used->tiler, &fresh->tiler, 0x940);
    ck_assert_mem_eq(&used->fragment, &fresh->fragment, 0xcc0);
    ck_assert_mem_eq(&used->tiler_microseq, &fresh->tiler_microseq, 0x300);
    ck_assert_mem_eq(&used->fragment_microseq, &fresh->fragment_microseq, 0x380);
    ck_assert_mem_eq(&used->heap_bind, &fresh->heap_bind, 0xc0);
    ck_assert_mem_eq(&used->stage_barrier, &fresh->stage_barrier, 0x80);
    ck_assert_uint_eq(used->notifier.linked, 0xa5a5a5a5);
    ck_assert_uint_eq(used->fragment_records.records[0][0], 0xa5);

    ck_assert_uint_eq(used->tiler_waits[1].value, 5);
    ck_assert_uint_eq(used->tiler_waits[1].own_stamp, 0xc00);
    ck_assert_uint_eq(used->tiler_waits[1].strength, 1);
    ck_assert_uint_eq(used->fragment_waits[0].event, 9);
    ck_assert_uint_eq(used->fragment_waits[0].work_id, 0x0900a6ba);
}
END_TEST

START_TEST(a_heap_is_intact_until_the_firmware_oversteps)
{
    g_autofree union agx_fw_heap *heap = g_new0(union agx_fw_heap, 1);
    agx_heap_encode(heap, AGX_QUEUE_BASE, 7);
    agx_heap_add_blocks(heap, 11, 0x10ffc90000, 22);
    agx_heap_add_blocks(heap, 33, 0x10ff000000, 1);
    ck_assert_uint_eq(heap->block_list[33], 0x1fe00);

    heap->descriptor.blocks = 34;
    ck_assert(agx_heap_is_intact(heap, AGX_QUEUE_BASE, 34));
    heap->descriptor.blocks = 35;
    ck_assert(!agx_heap_is_intact(heap, AGX_QUEUE_BASE, 34));
    ck_assert(!agx_heap_is_intact(heap, AGX_QUEUE_BASE, 35));
}
END_TEST

/* Everything is bound, except that the byte at `hole` lacks the access `lacks`. */
static bool cover(void *inputs, u64 address, u64 size, unsigned int access)
{
    return !(access & inputs_number(inputs, "lacks")) ||
           inputs_number(inputs, "hole") - address >= size;
}

#define UNREADABLE(address) "lacks = 1; hole = " #address ";"
#define UNWRITABLE(address) "lacks = 2; hole = " #address ";"
#define NO_STENCIL "stencil_base = 0; stencil_stride = 0;"
#define NO_BACKGROUND "bg_usc = 0; bg_rsrc_spec = 0;"

/* `refusal` is a word of the reason, or NULL for a command that passes. */
static const struct check {
    const char *changes;
    const char *refusal;
} checks[] = {
    {"", NULL},
    {"vdm_ctrl_stream_base = 0x1000000000", NULL},
    {"vdm_ctrl_stream_base = 0x10fffffffc", NULL},
    {"vdm_ctrl_stream_base = 0xffffffffc", "stream"},
    {"vdm_ctrl_stream_base = 0x1100000000", "stream"},
    {"vdm_ctrl_stream_base = 0x1000000002", "stream"},
    {UNREADABLE(0x10a0000007), "stream"},
    {UNREADABLE(0x10a0000008), NULL},
    {"isp_scissor_base = 0", "scissors"},
    {"isp_scissor_base = 0x4004", "scissors"},
    {UNREADABLE(0x300000000f), "scissors"},
    {UNWRITABLE(0x300000000f), NULL},
    {"isp_dbias_base = 0", NULL},
    {"isp_dbias_base = 0x4004", "biases"},
    {UNREADABLE(0x3000004007), "biases"},
    {"isp_oclqry_base = 0x4004", "occlusion"},
    {UNWRITABLE(0x4007) "isp_oclqry_base = 0x4000", "occlusion"},
    {UNREADABLE(0x4007) "isp_oclqry_base = 0x4000", NULL},
    {"sampler_heap = 0x4000; sampler_count = 1024", NULL},
    {"sampler_heap = 0x4000; sampler_count = 1025", "samplers"},
    {"sampler_heap = 0x4004; sampler_count = 1", "samplers"},
    {"sampler_heap = 0x4000", "samplers"},
    {"sampler_count = 1", "samplers"},
    {UNREADABLE(0x400f) "sampler_heap = 0x4000; sampler_count = 2", "samplers"},
    {"width_px = 16384; height_px = 16384; layers = 2048", NULL},
    {"width_px = 0", "width"},
    {"width_px = 16385", "width"},
    {"height_px = 0", "height"},
    {"height_px = 16385", "height"},
    {"layers = 0", "layers"},
    {"layers = 2049", "layers"},
    {"utile_width_px = 16", NULL},
    {"utile_width_px = 16; utile_height_px = 32", "utiles"},
    {"utile_width_px = 0", "utiles"},
    {"utile_height_px = 0", "utiles"},
    {"utile_width_px = 8; utile_height_px = 8", "utiles"},
    {"samples = 0", "samples"},
    {"samples = 3", "samples"},
    {"samples = 8", "samples"},
    {"sample_size_B = 0", NULL},
    {"sample_size_B = 128", NULL},
    {"sample_size_B = 129", "tilebuffer"},
    {NO_BACKGROUND, NULL},
    {NO_BACKGROUND "partial_bg_usc = 0; partial_bg_rsrc_spec = 0", NULL},
    {"bg_usc = 0", "missing"},
    {"partial_bg_usc = 0; partial_bg_rsrc_spec = 0", "missing"},
    {"eot_usc = 0; eot_rsrc_spec = 0", "missing"},
    {"partial_eot_usc = 0; partial_eot_rsrc_spec = 0", "missing"},
    {UNREADABLE(0x1007fff0000), "program"},
    {UNREADABLE(0x1007fff0004), NULL},
    {UNREADABLE(0x1007fff0103), "program"},
    {UNREADABLE(0x1007fff0200), "program"},
    {UNREADABLE(0x1007fff0300), "program"},
    {NO_STENCIL, NULL},
    {"stencil_base = 0", "no address"},
    {NO_STENCIL "stencil_comp_base = 0x4000", "no address"},
    {"stencil_comp_stride = 0x4000", "no address"},
    {"stencil_stride = 0", "no stride"},
    {"stencil_stride = 0; layers = 1", NULL},
    {"depth_stride = 0x4000", "register value"},
    {"depth_comp_stride = 0x4001", "register value"},
    /* The first byte of the sixth layer counts, and the next does not. */
    {UNWRITABLE(0x3100f00000), "readable and writable"},
    {UNREADABLE(0x3100f00000), "readable and writable"},
    {UNWRITABLE(0x3100f00001), NULL},
    {UNWRITABLE(0x310201e000), "readable and writable"},
    {UNWRITABLE(0x310201e001), NULL},
    {UNWRITABLE(0x31043c0000), "readable and writable"},
};

START_TEST(command_is_checked)
{
    const struct check *check = &checks[_i];
    g_autoptr(GHashTable) inputs = changed_inputs(LAYERED, check->changes);
    const struct agx_render_command command = render_command_from_inputs(inputs);
    const char *refusal = agx_render_check(&command, &(struct agx_bindings){cover, inputs});

    ck_assert_msg(check->refusal ? refusal && strstr(refusal, check->refusal) : !refusal, "%s: %s",
                  check->changes, refusal ? refusal : "passed");
}
END_TEST

static struct agx_framebuffer random_framebuffer(GRand *random)
{
    const int utile = g_rand_int_range(random, 0, 3);
    return (struct agx_framebuffer){
        .width = g_rand_int_range(random, 1, 16385),
        .height = g_rand_int_range(random, 1, 16385),
        .layers = g_rand_int_range(random, 1, 2049),
        .utile_width = utile < 2 ? 32 : 16,
        .utile_height = utile < 1 ? 32 : 16,
        .samples = 1,
    };
}

START_TEST(scratch_has_room_for_every_utile)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 10000; i++) {
        const struct agx_framebuffer fb = random_framebuffer(random);
        const struct agx_geometry g = agx_geometry_of(&fb);
        const uint64_t utiles = (uint64_t)((fb.width - 1) / fb.utile_width + 1) *
                                ((fb.height - 1) / fb.utile_height + 1) * fb.layers;
        if (g.tails_offset < 5 * utiles || g.state_offset - g.tails_offset < 8 * utiles ||
            (g.tails_offset | g.state_offset | g.scratch_size) % AGX_PAGE_SIZE) {
            ck_abort_msg("%u x %u x %u", fb.width, fb.height, fb.layers);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, field_has_its_value, 0, G_N_ELEMENTS(fields));
    tcase_add_test(tests, default_merge_limit_is_the_proven_drivers);
    tcase_add_test(tests, reuse_rewrites_the_hosts_parts_only);
    tcase_add_test(tests, a_heap_is_intact_until_the_firmware_oversteps);
    tcase_add_loop_test(tests, command_is_checked, 0, G_N_ELEMENTS(checks));
    tcase_add_test(tests, scratch_has_room_for_every_utile);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fw/render.h"

#include "encode.h"
#include "fw/control.h"
#include "fw/pool.h"

#define IN(name) inputs_number(inputs, name)
#define PROGRAM(name)                          \
    {                                          \
        IN(name "_usc"), IN(name "_rsrc_spec") \
    }
#define ZLS(name)                                                                            \
    {                                                                                        \
        IN(name "_base"), IN(name "_comp_base"), IN(name "_stride"), IN(name "_comp_stride") \
    }

enum {
    FLAG_EMPTY_TILES = 1 << 1,
    FLAG_INTEGER_DEPTH_BIAS = 1 << 18,
    FLAG_FEW_PRIMITIVES = 1 << 30,
    FIRST_EVENT = 32,
};

struct agx_render_command render_command_from_inputs(GHashTable *inputs)
{
    return (struct agx_render_command){
        .fb = {IN("width_px"), IN("height_px"), IN("layers"), IN("utile_width_px"),
               IN("utile_height_px"), IN("samples"), IN("sample_size_B")},
        .process_empty_tiles = IN("flags") & FLAG_EMPTY_TILES,
        .integer_depth_bias = IN("flags") & FLAG_INTEGER_DEPTH_BIAS,
        .few_primitives = IN("flags") & FLAG_FEW_PRIMITIVES,
        .stream = IN("vdm_ctrl_stream_base"),
        .scissors = IN("isp_scissor_base"),
        .depth_biases = IN("isp_dbias_base"),
        .occlusion_results = IN("isp_oclqry_base"),
        .sampler_heap = IN("sampler_heap"),
        .sampler_count = IN("sampler_count"),
        .depth = ZLS("depth"),
        .stencil = ZLS("stencil"),
        .zls_control = IN("zls_ctrl"),
        .zls_pixels = IN("isp_zls_pixels"),
        .depth_clear = IN("isp_bgobjdepth"),
        .stencil_clear = IN("isp_bgobjvals"),
        .ppp_control = IN("ppp_ctrl"),
        .sample_positions = IN("ppp_multisamplectl"),
        .merge_limit_x = IN("isp_merge_upper_x"),
        .merge_limit_y = IN("isp_merge_upper_y"),
        .background = PROGRAM("bg"),
        .end_of_tile = PROGRAM("eot"),
        .partial_background = PROGRAM("partial_bg"),
        .partial_end_of_tile = PROGRAM("partial_eot"),
        .tiler_times = {IN("ts_vtx_start"), IN("ts_vtx_end")},
        .fragment_times = {IN("ts_frag_start"), IN("ts_frag_end")},
    };
}

static struct agx_stage_params stage(GHashTable *inputs, enum agx_engine engine)
{
    return (struct agx_stage_params){
        .lane = IN("queue_base") + engine * sizeof(union agx_fw_lane),
        .event = FIRST_EVENT + AGX_ENGINE_COUNT * IN("event_group") + engine,
    };
}

static u32 heap_slot(GHashTable *inputs)
{
    return AGX_FIRST_HEAP_SLOT + IN("vm_index");
}

static void slot(void *image, GHashTable *inputs)
{
    const struct agx_render_command command = render_command_from_inputs(inputs);
    const struct agx_render_params params = {
        .command = &command,
        .stages = {stage(inputs, AGX_ENGINE_TILER), stage(inputs, AGX_ENGINE_FRAGMENT)},
        .slot = IN("work_base"),
        .heap = IN("tvb_base"),
        .pool = agx_leased_pool(IN("vm_index")).descriptor,
        .alias = AGX_RENDER_ALIAS_BASE + (IN("work_base") - AGX_WORK_BASE),
        .scratch = IN("scratch"),
        .ordinal = IN("ordinal"),
        .context = IN("context"),
        .heap_slot = heap_slot(inputs),
        .scene = IN("scene"),
        .binds_heap = true,
    };
    agx_render_encode(image, &params);
}

static void heap(void *image, GHashTable *inputs)
{
    agx_heap_encode(image, IN("tvb_base"), heap_slot(inputs));
}

static void grown_heap(void *image, GHashTable *inputs)
{
    heap(image, inputs);
    agx_heap_add_blocks(image, AGX_HEAP_FIRST_BLOCKS, IN("grow_base"),
                        MIN(IN("grow_blocks"), AGX_HEAP_MAX_BLOCKS - AGX_HEAP_FIRST_BLOCKS));
}

static void heap_entry(void *image, GHashTable *inputs G_GNUC_UNUSED)
{
    agx_heap_entry_encode(image);
}

static struct agx_pool_memory pool_memory(GHashTable *inputs)
{
    return agx_render_pool_memory(IN("kernel_start"),
                                  MIN(IN("spill_buffers"), AGX_RENDER_MAX_BLOCKS));
}

static void pool(void *image, GHashTable *inputs)
{
    const struct agx_pool_memory memory = pool_memory(inputs);
    const struct agx_pool_lease lease = agx_leased_pool(IN("vm_index"));
    agx_pool_encode(image, lease.id, lease.use_count, &memory);
}

static void block_table(void *image, GHashTable *inputs)
{
    const struct agx_pool_memory memory = pool_memory(inputs);
    agx_block_table_encode(image, memory.first_block, memory.blocks);
}

static void growth_reply(void *image, GHashTable *inputs)
{
    union agx_fw_event_grow request = {.bytes = {0}};
    request.context = IN("context");
    request.heap_slot = heap_slot(inputs);
    request.number = IN("grow_serial");
    request.subpipe = IN("grow_pipe");
    request.halts = IN("grow_halts");
    agx_control_grow_reply_encode(image, &request, IN("grow_granted"));
}

static void limit_reply(void *image, GHashTable *inputs)
{
    agx_control_limit_reply_encode(image, stage(inputs, AGX_ENGINE_FRAGMENT).lane,
                                   agx_stamp_value(AGX_ENGINE_FRAGMENT, IN("ordinal")));
}

#define SLOT_PART(field) PART(union agx_fw_render_slot, field)
#define HEAP_PART(field) PART(union agx_fw_heap, field)
#define HEAP_PAGE(field) \
    sizeof(union agx_fw_heap), offsetof(union agx_fw_heap, field), AGX_PAGE_SIZE

static const struct layout layouts[] = {
    {"ta_work", slot, SLOT_PART(tiler)},
    {"ta_microsequence", slot, SLOT_PART(tiler_microseq)},
    {"fragment_work", slot, SLOT_PART(fragment)},
    {"fragment_microsequence", slot, SLOT_PART(fragment_microseq)},
    {"stage_barrier", slot, SLOT_PART(stage_barrier)},
    {"render_notifier", slot, SLOT_PART(notifier)},
    {"render_done_page", slot, SLOT_PART(done)},
    {"tvb_bind_item", slot, SLOT_PART(heap_bind)},
    {"tvb_descriptor", heap, HEAP_PART(descriptor)},
    {"tvb_scenes", heap, HEAP_PAGE(scenes)},
    {"tvb_control", heap, HEAP_PART(control)},
    {"tvb_render_count", heap, HEAP_PAGE(render_count)},
    {"tvb_block_list", heap, HEAP_PART(block_list)},
    {"tvb_page_list", heap, HEAP_PART(page_list)},
    {"tvb_control_grown", grown_heap, HEAP_PART(control)},
    {"tvb_block_list_grown", grown_heap, HEAP_PART(block_list)},
    {"tvb_slot_entry", heap_entry, WHOLE(union agx_fw_heap_entry)},
    {"spill_header", pool, WHOLE(union agx_fw_pool)},
    {"spill_table", block_table, AGX_POOL_TABLE_SIZE, 0, AGX_POOL_TABLE_SIZE},
    {"growth_reply", growth_reply, WHOLE(union agx_fw_control)},
    {"limit_reply", limit_reply, WHOLE(union agx_fw_control)},
    {0},
};

static GByteArray *page_list(GHashTable *inputs)
{
    const struct agx_pool_memory memory = pool_memory(inputs);
    GByteArray *bytes = zeroed_bytes(memory.list_size);
    agx_page_list_encode((void *)bytes->data, memory.first_block, memory.blocks);
    return bytes;
}

static GByteArray *scratch(GHashTable *inputs)
{
    const struct agx_render_command command = render_command_from_inputs(inputs);
    const struct agx_geometry geometry = agx_geometry_of(&command.fb);
    GByteArray *bytes = zeroed_bytes(geometry.scratch_size);
    agx_render_state_encode((void *)(bytes->data + geometry.state_offset));
    return bytes;
}

GByteArray *render_image_encode(const char *object, GHashTable *inputs)
{
    if (g_str_equal(object, "spill_ring")) {
        return page_list(inputs);
    }
    if (g_str_equal(object, "render_scratch")) {
        return scratch(inputs);
    }
    return layout_encode(layouts, object, inputs);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/mini-render.h"

#include "lib/mini-fill.h"

#define WINDOW UINT64_C(0x1000000000)

enum {
    BLOCK_LIMIT = 256,
    TILER_UTILE_REGISTER = 0x10149,
};

static struct mini_scene_lease new_scene(const struct mini_renderer *renderer)
{
    struct mini_driver *driver = renderer->driver;
    const struct mini_scene_lease scene = {
        mini_allocate(driver, 0x80, FW_CACHED),
        mini_allocate_scratch(driver, renderer->tiler->context, FWSIM_PAGE_SIZE)};

    machine_poke(driver->machine, scene.record + SCENE_CURSOR, 8, scene.scratch);
    machine_poke(driver->machine, scene.record + SCENE_WORD, 8, renderer->tiler->spare);
    machine_poke(driver->machine, scene.record + SCENE_BUFFER, 8, scene.scratch - WINDOW);
    machine_poke(driver->machine, scene.record + SCENE_STATISTICS, 8, renderer->tiler->spare);
    return scene;
}

static struct mini_scene_lease *lease_scene(struct mini_renderer *renderer)
{
    struct mini_scene_lease *scene = renderer->scenes;
    while (scene->user.lane && !mini_is_retired(&scene->user) &&
           scene < &renderer->scenes[MINI_SLOTS - 1]) {
        scene++;
    }
    if (!scene->record) {
        *scene = new_scene(renderer);
    }
    return scene;
}

static void add_page_list(const struct mini_renderer *renderer, uint32_t size)
{
    struct mini_driver *driver = renderer->driver;
    const uint64_t list = PAGE_BASE(mini_allocate(driver, 1, FW_CACHED));
    const uint64_t alias =
        mini_alias(driver->machine, list, size, renderer->tiler->context, driver->next_scratch);

    driver->next_scratch += 2 * FWSIM_PAGE_SIZE;
    machine_poke(driver->machine, renderer->heap + HEAP_PAGE_LIST, 8, list);
    machine_poke(driver->machine, renderer->heap + HEAP_PAGE_LIST_ALIAS, 8, alias);
    machine_poke(driver->machine, renderer->heap + HEAP_PAGE_LIST_SIZE, 4, size);
}

struct mini_renderer mini_renderer(struct mini_driver *driver, unsigned context, uint32_t blocks)
{
    struct machine *machine = driver->machine;
    struct mini_renderer renderer = {.driver = driver, .heap_slot = MINI_HEAP_SLOT};

    renderer.tiler = mini_lane(driver, TILER, 2, context);
    renderer.fragment = mini_lane(driver, FRAGMENT, 2, context);
    renderer.scene = lease_scene(&renderer)->record;
    const uint64_t heap = renderer.heap = mini_allocate(driver, 0x88, FW_CACHED);
    add_page_list(&renderer, BLOCK_LIMIT * PAGES_PER_BLOCK * 4);
    mini_fill_constants(machine, ABI_HEAP, heap);
    machine_poke(machine, heap + HEAP_SLOT, 4, renderer.heap_slot);
    machine_poke(machine, heap + HEAP_BLOCK_LIMIT, 4, BLOCK_LIMIT);
    machine_poke(machine, heap + HEAP_BLOCK_LIST, 8,
                 mini_allocate(driver, BLOCK_LIMIT * 8, FW_CACHED));
    machine_poke(machine, heap + HEAP_CONTROL, 8, mini_allocate(driver, 0x64, FW_CACHED));
    machine_poke(machine, heap + HEAP_RENDER_COUNT, 8, mini_allocate(driver, 4, FW_SHARED));
    mini_supply_blocks(&renderer, blocks);
    return renderer;
}

void mini_supply_blocks(struct mini_renderer *renderer, uint32_t total)
{
    struct machine *machine = renderer->driver->machine;
    const uint64_t list = machine_peek(machine, renderer->heap + HEAP_BLOCK_LIST, 8);

    for (; renderer->blocks < total; renderer->blocks++) {
        const uint64_t block = MINI_HEAP_BLOCKS + renderer->blocks * MINI_BLOCK_SPACING;
        machine_map(machine, renderer->tiler->context, block, PAGES_PER_BLOCK * HEAP_PAGE, GPU_RW);
        machine_poke(machine, list + renderer->blocks * 8, 8, (block - WINDOW) / HEAP_PAGE);
    }
    machine_poke(machine, machine_peek(machine, renderer->heap + HEAP_CONTROL, 8), 8,
                 (uint64_t)total << 32 | total);
}

static void describe_heap(const struct mini_renderer *renderer)
{
    struct machine *machine = renderer->driver->machine;
    const uint64_t heap = renderer->heap;
    const uint64_t blocks = machine_peek(machine, heap + HEAP_BLOCK_LIST, 8);
    const uint64_t list = machine_peek(machine, heap + HEAP_PAGE_LIST, 8);
    const uint64_t entry =
        machine_peek(machine, renderer->driver->main_config + CONFIG_TILER_TABLE, 8) +
        renderer->heap_slot * HEAP_TABLE_ENTRY_SIZE;
    const uint32_t pages = renderer->blocks * PAGES_PER_BLOCK;

    for (uint32_t i = 0; i < pages; i++) {
        machine_poke(machine, list + i * 4, 4,
                     machine_peek(machine, blocks + i / PAGES_PER_BLOCK * 8, 8) +
                         i % PAGES_PER_BLOCK);
    }
    machine_poke(machine, heap + HEAP_SLOT, 4, renderer->heap_slot);
    machine_poke(machine, heap + HEAP_BLOCKS, 4, renderer->blocks);
    machine_poke(machine, heap + HEAP_PAGES, 4, pages);
    machine_poke(machine, heap + HEAP_LAST_PAGE, 4, pages - 1);
    machine_poke(machine, entry, 4, machine_peek(machine, heap + HEAP_PAGE_LIST_ALIAS, 8) >> 4);
    machine_poke(machine, entry + 4, 4, pages);
}

static void bind_heap(struct mini_renderer *renderer)
{
    struct machine *machine = renderer->driver->machine;
    const uint64_t item = mini_allocate(renderer->driver, 0x40, FW_CACHED);

    machine_poke(machine, item, 4, BIND_TYPE);
    machine_poke(machine, item + BIND_CONTEXT, 4, renderer->tiler->context);
    machine_poke(machine, item + BIND_SLOT, 4, renderer->heap_slot);
    machine_poke(machine, item + BIND_STAMP, 4, renderer->tiler->stamp_value + STAMP_STEP);
    machine_poke(machine, item + BIND_BLOCKS, 4, renderer->blocks);
    machine_poke(machine, item + BIND_HEAP, 8, renderer->heap);
    describe_heap(renderer);
    mini_add_item(renderer->tiler, item);
    renderer->bound = true;
}

static uint32_t utile_mode(const struct gpu_render *pass)
{
    return pass->tile_height / 16 << 14 | pass->tile_width / 16 << 12 | pass->samples / 2;
}

void mini_list_registers(const struct gpu_render *pass, mini_register_fn *add, const void *tiling,
                         const void *shading)
{
    const struct {
        uint32_t number;
        uint64_t value;
    } fragment_registers[] = {
        {0x10009, utile_mode(pass)},
        {0x15381, SHADER_BASE + pass->end_of_tile},
        {0x15371, pass->background ? SHADER_BASE + pass->background : 0},
        {0x10019, pass->sample_positions},
        {0x15109, pass->scissor_array},
        {0x15101, pass->depth_bias_array},
        {0x15021, 0xc000 | (uint32_t)pass->integer_depth_bias << 18},
        {0x15211, (uint64_t)pass->height << 32 | pass->width},
        {0x15321, pass->zls_pixels},
        {0x15301, pass->depth_clear},
        {0x15309, pass->stencil_clear},
        {0x15311, pass->occlusion_results},
        {0x15319, pass->zls_control},
        {0x15329, pass->depth_base},
        {0x15339, pass->stencil_base},
        {0x15401, pass->depth_stride},
        {0x15409, pass->stencil_stride},
        {0x10039, 0x280 | (uint32_t)pass->process_empty_tiles << 16},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fragment_registers); i++) {
        add(shading, fragment_registers[i].number, fragment_registers[i].value);
    }
    add(tiling, 0x1c880, pass->vdm_stream - WINDOW);
    add(tiling, 0x10121, pass->ppp_control);
    add(tiling, 0x10169, pass->layers > 1 ? 0xe000 + pass->layers - 1 : 0x8000);
}

static void add_register(const void *work, uint32_t number, uint64_t value)
{
    mini_add_register(work, number, value);
}

/* A test may have given the GPU only the pages that its scene was seen to touch. */
static void map_named_memory(const struct mini_renderer *renderer, const struct gpu_render *pass)
{
    const uint64_t addresses[] = {pass->scissor_array, pass->depth_bias_array,
                                  pass->occlusion_results, SHADER_BASE + pass->partial_background,
                                  SHADER_BASE + pass->partial_end_of_tile};
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        if (addresses[i] && addresses[i] != SHADER_BASE) {
            machine_map(renderer->driver->machine, renderer->tiler->context, addresses[i], 1,
                        GPU_RW);
        }
    }
}

struct mini_render mini_add_render(struct mini_renderer *renderer, const struct gpu_render *pass,
                                   bool stage_barrier)
{
    struct machine *machine = renderer->driver->machine;
    struct mini_scene_lease *scene = lease_scene(renderer);
    struct mini_render render;

    map_named_memory(renderer, pass);
    if (!renderer->bound) {
        bind_heap(renderer);
    }
    render.tiling = mini_add_work(renderer->tiler, 0, 0);
    if (stage_barrier) {
        mini_add_wait(renderer->fragment, renderer->tiler->stamp, render.tiling.stamp_value, 0);
    }
    render.shading = mini_add_work(renderer->fragment, 0, 0);
    render.shading.notifier = render.tiling.notifier;
    render.shading.scratch = render.tiling.scratch = scene->scratch;
    scene->user = render.shading;
    mini_add_register(&render.tiling, TILER_UTILE_REGISTER, utile_mode(pass));
    mini_list_registers(pass, add_register, &render.tiling, &render.shading);

    const uint64_t tiling = render.tiling.address;
    const uint64_t shading = render.shading.address;
    machine_poke(machine, render.tiling.target, 4, 2);
    machine_poke(machine, tiling + TILER_HEAP_SLOT, 8, renderer->heap_slot);
    machine_poke(machine, tiling + TILER_HEAP, 8, renderer->heap);
    machine_poke(machine, tiling + TILER_SCENE, 8, scene->record);
    machine_poke(machine, tiling + TILER_FRAGMENT_EVENT, 4, renderer->fragment->event);
    machine_poke(machine, tiling + TILER_FRAGMENT_STAMP, 4, render.shading.stamp_value);
    machine_poke(machine, tiling + TILER_MAY_GROW, 1, 1);
    machine_poke(machine, shading + FRAGMENT_NOTIFIER, 8, render.shading.notifier);
    machine_poke(machine, shading + FRAGMENT_HEAP, 8, renderer->heap);
    machine_poke(machine, shading + FRAGMENT_SCENE, 8, scene->record);
    machine_poke(machine, shading + FRAGMENT_PARTIAL_BACKGROUND, 8,
                 SHADER_BASE + pass->partial_background);
    machine_poke(machine, shading + FRAGMENT_PARTIAL_END_OF_TILE, 8,
                 SHADER_BASE + pass->partial_end_of_tile);
    machine_poke(machine, shading + FRAGMENT_SAMPLE_BYTES, 8, pass->sample_bytes);
    mini_complete(&render.tiling);
    mini_complete(&render.shading);
    return render;
}

void mini_publish_render(const struct mini_renderer *renderer)
{
    mini_fill_slot(renderer->fragment);
    mini_publish(renderer->tiler);
}

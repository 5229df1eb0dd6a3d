/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/rig.h"

#include "gpu/isa/assembler.h"

#include <inttypes.h>
#include <xxhash.h>

struct rig_page {
    uint64_t address;
    uint8_t *bytes; /* counts its references */
    bool read_only;
};

static void free_page(void *opaque)
{
    struct rig_page *page = opaque;
    g_rc_box_release(page->bytes);
    g_free(page);
}

static struct rig_page *add_page(struct rig *rig, uint64_t address, uint8_t *bytes)
{
    struct rig_page *page = g_new0(struct rig_page, 1);
    page->address = address & ~GPU_PAGE_MASK;
    page->bytes = bytes;
    g_hash_table_replace(rig->pages, &page->address, page);
    return page;
}

static struct rig_page *need_page(struct rig *rig, uint64_t address)
{
    address &= ~GPU_PAGE_MASK;
    struct rig_page *page = g_hash_table_lookup(rig->pages, &address);
    return page ? page : add_page(rig, address, g_rc_box_alloc0(GPU_PAGE_SIZE));
}

static uint8_t *map_page(void *opaque, uint64_t address, enum gpu_access access)
{
    const struct rig *rig = opaque;
    g_assert(address % GPU_PAGE_SIZE == 0);
    const struct rig_page *page = g_hash_table_lookup(rig->pages, &address);
    return page && !(page->read_only && access == GPU_WRITE) ? page->bytes : NULL;
}

static guint hash_address(const void *address)
{
    return *(const uint64_t *)address / GPU_PAGE_SIZE;
}

struct rig *rig_new(unsigned threads)
{
    struct rig *rig = g_new0(struct rig, 1);
    rig->gpu = gpu_new(threads);
    rig->pages = g_hash_table_new_full(hash_address, g_int64_equal, NULL, free_page);
    rig->options.memory = (struct gpu_address_space){rig, map_page};
    rig->slices = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (unsigned slot = 0; slot < RIG_SLOTS; slot++) {
        rig->uniforms[2 * slot] = (uint32_t)RIG_BUFFER(slot);
        rig->uniforms[2 * slot + 1] = RIG_BUFFER(slot) >> 32;
    }
    rig->uniforms[2 * RIG_SLOTS] = 0x80000000;
    return rig;
}

void rig_free(struct rig *rig)
{
    gpu_job_free(rig->job);
    gpu_free(rig->gpu);
    g_hash_table_unref(rig->pages);
    g_array_unref(rig->slices);
    g_free(rig);
}

void rig_write(struct rig *rig, uint64_t address, const void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = size_within_page(address + done, size - done);
        uint8_t *target = need_page(rig, address + done)->bytes + (address + done) % GPU_PAGE_SIZE;
        if (bytes) {
            memcpy(target, (const uint8_t *)bytes + done, part);
        } else {
            memset(target, 0, part);
        }
    }
}

void rig_read(struct rig *rig, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = size_within_page(address + done, size - done);
        memcpy((uint8_t *)bytes + done,
               need_page(rig, address + done)->bytes + (address + done) % GPU_PAGE_SIZE, part);
    }
}

uint32_t rig_word(struct rig *rig, uint64_t address)
{
    uint32_t word;
    rig_read(rig, address, &word, sizeof(word));
    return word;
}

void rig_protect(struct rig *rig, uint64_t address)
{
    need_page(rig, address)->read_only = true;
}

void rig_alias(struct rig *rig, uint64_t address, uint64_t alias)
{
    add_page(rig, alias, g_rc_box_acquire(need_page(rig, address)->bytes));
}

size_t rig_assemble(struct rig *rig, uint64_t address, const char *text)
{
    const struct isa_source source = {"test", text, strlen(text), .origin = address};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = isa_assemble(&source, &error);
    if (!bytes) {
        g_error("%s in:\n%s", error->message, text);
    }
    rig_write(rig, address, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return g_bytes_get_size(bytes);
}

void rig_write_launch_program(struct rig *rig)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "table = %" PRIu64 "\n mov r2, lo(table)\n mov r3, hi(table)\n"
                    "setup.shared %u\n setup.entry %" PRIu64 "\n setup.frame 0\n",
                    RIG_UNIFORMS, rig->shared_bytes, RIG_KERNEL);
    unsigned count = RIG_UNIFORM_COUNT;
    while (count && !rig->uniforms[count - 1]) {
        count--;
    }
    for (unsigned i = 0; i < count; i++) {
        if (i % 4 == 0) {
            g_string_append_printf(text, "load r18..r21, [r2 + %u]\n", 4 * i);
        }
        g_string_append_printf(text, "mov u%u, r%u, wait=2\n", i, 18 + i % 4);
    }
    rig_assemble(rig, RIG_LAUNCH, g_string_append(text, "stop")->str);
    rig_write(rig, RIG_UNIFORMS, rig->uniforms, sizeof(rig->uniforms));
}

uint64_t rig_write_launch(struct rig *rig, uint64_t address, const uint32_t grid[3],
                          const uint32_t group[3])
{
    RIG_WORDS(rig, address, 0x00880000, 0x01000040, (uint32_t)(RIG_LAUNCH >> 6),
              0x40000000 | RIG_LAUNCH >> 40, grid[0], grid[1], grid[2], group[0], group[1],
              group[2], RIG_STREAM_END);
    return address + 10 * sizeof(uint32_t);
}

enum gpu_job_state rig_run_stream(struct rig *rig)
{
    gpu_job_free(rig->job);
    rig->job =
        gpu_job_new_compute(rig->gpu, &rig->options, &(struct gpu_compute){.stream = RIG_STREAM});
    g_array_set_size(rig->slices, 0);
    enum gpu_job_state state;
    do {
        state = gpu_job_step(rig->job);
        const uint64_t instructions = gpu_job_instructions(rig->job);
        g_array_append_val(rig->slices, instructions);
    } while (state == GPU_JOB_RUNNING);
    return state;
}

enum gpu_job_state rig_run_grid(struct rig *rig, const char *kernel, const uint32_t grid[3],
                                const uint32_t group[3])
{
    g_autofree char *text = g_strconcat(kernel, "\nstop\n", NULL);
    rig_assemble(rig, RIG_KERNEL, text);
    rig_write_launch_program(rig);
    rig_write_launch(rig, RIG_STREAM, grid, group);
    return rig_run_stream(rig);
}

enum gpu_job_state rig_run(struct rig *rig, const char *kernel, uint32_t threads, uint32_t group)
{
    return rig_run_grid(rig, kernel, (uint32_t[]){threads, 1, 1}, (uint32_t[]){group, 1, 1});
}

struct listing {
    GString *text;
    uint64_t from;
    uint64_t to;
};

static void list_range(void *context, uint64_t address, size_t size,
                       G_GNUC_UNUSED const uint8_t *bytes)
{
    const struct listing *listing = context;
    if (address >= listing->from && address < listing->to) {
        g_string_append_printf(listing->text, "%" PRIx64 "+%zx ", address - listing->from, size);
    }
}

char *rig_list_footprint(const struct rig *rig, enum gpu_use use, uint64_t from, uint64_t to)
{
    struct listing listing = {g_string_new(NULL), from, to};
    gpu_job_visit_footprint(rig->job, use, list_range, &listing);
    return g_string_free(listing.text, FALSE);
}

static void digest_range(void *context, uint64_t address, size_t size, const uint8_t *bytes)
{
    uint64_t *digest = context;
    *digest += XXH3_64bits_withSeed(bytes, bytes ? size : 0, address);
}

char *rig_digest(const struct rig *rig)
{
    uint64_t memory = 0;
    uint64_t footprint[GPU_USE_DROPPED + 1] = {0};
    GHashTableIter pages;
    const struct rig_page *page;
    g_hash_table_iter_init(&pages, rig->pages);
    while (g_hash_table_iter_next(&pages, NULL, (void **)&page)) {
        digest_range(&memory, page->address, GPU_PAGE_SIZE, page->bytes);
    }
    for (enum gpu_use use = GPU_USE_INPUT; use <= GPU_USE_DROPPED; use++) {
        gpu_job_visit_footprint(rig->job, use, digest_range, &footprint[use]);
    }
    const char *error = gpu_job_error(rig->job);
    return g_strdup_printf(
        "memory %" PRIx64 ", footprint %" PRIx64 ", %u slices %" PRIx64 ", %s", memory,
        (uint64_t)XXH3_64bits(footprint, sizeof(footprint)), rig->slices->len,
        (uint64_t)XXH3_64bits(rig->slices->data, rig->slices->len * sizeof(uint64_t)),
        error ? error : "no error");
}

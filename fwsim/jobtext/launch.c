/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Programs, and the launch programs that hand them their arguments. */
#include "jobtext/loader.h"

#include "gpu/image/texture.h"
#include "gpu/isa/assembler.h"
#include "gpu/isa/isa.h"

#include <inttypes.h>

enum {
    MAX_POINTERS = FIRST_CONSTANT / 2,
    MAX_TEXTURES = 16,
    MIN_SHARED_BYTES = 128,
    MAX_FRAME_BYTES = 32768,
    LOAD_WORDS = 4,
    /* The short move reaches no further. */
    SHORT_MOVE_UNIFORMS = 64,
};

void statement_program(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    const struct word *name = reader_operand(reader, "a name");
    if (!reader->code.text) {
        reader_fail(reader, NULL, "'program' needs its assembly between '{' and '}'");
    }
    struct object *program = loader_define(loader, name, NAMED_PROGRAM);
    const struct word *at = reader_option(reader, "at");
    const struct isa_source source = {
        .name = reader->name,
        .text = reader->code.text,
        .size = reader->code.size,
        .first_line = reader->code.line,
        .origin = at ? loader_address(loader, at, 0) : loader_reserve(loader, ARENA_CODE, 0),
        .symbols = loader->symbols,
    };
    g_autoptr(GBytes) code = reader->error ? NULL : isa_assemble(&source, &reader->error);
    if (code && program) {
        program->size = g_bytes_get_size(code);
        if (loader_locate(loader, name, program, ARENA_CODE)) {
            loader_write(loader, program->address, g_bytes_get_data(code, NULL), program->size);
        }
    }
}

static uint64_t place_code(struct loader *loader, enum arena arena, const char *text)
{
    const struct isa_source source = {.name = "generated code", .text = text, .size = strlen(text)};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) code = isa_assemble(&source, &error);
    if (!code) {
        reader_fail(&loader->reader, NULL, "%s", error->message);
        return 0;
    }
    return loader_place(loader, arena, g_bytes_get_data(code, NULL), g_bytes_get_size(code));
}

uint64_t program_place(struct loader *loader, const char *text)
{
    return place_code(loader, ARENA_CODE, text);
}

void launch_set_pointer(struct launch_arguments *arguments, unsigned slot, uint64_t address)
{
    store_le(&arguments->pointers[2 * slot], sizeof(address), address);
    arguments->pointer_words = MAX(arguments->pointer_words, 2 * slot + 2);
}

static uint64_t read_table(struct loader *loader, const char *key, enum object_type type)
{
    _Static_assert((int)SAMPLER_TABLE_STRIDE == IMAGE_DESCRIPTOR_SIZE, "one shape for both tables");
    uint8_t table[MAX_TEXTURES][IMAGE_DESCRIPTOR_SIZE] = {0};
    unsigned count;
    const struct word *names = reader_values(&loader->reader, key, 1, MAX_TEXTURES, &count);
    for (unsigned i = 0; i < count; i++) {
        const struct object *object = loader_find(loader, &names[i], type);
        if (object && type == NAMED_SAMPLER) {
            store_le(table[i], sizeof(object->sampler), object->sampler);
        } else if (object) {
            image_encode(strcmp(key, "textures") == 0 ? DESCRIPTOR_TEXTURE : DESCRIPTOR_PBE,
                         &object->surface->image, table[i]);
        }
    }
    return count ? loader_place(loader, ARENA_TABLES, table, count * sizeof(*table)) : 0;
}

static void read_constants(struct loader *loader, struct launch_arguments *arguments)
{
    const size_t room = (SHADER_UNIFORMS - FIRST_CONSTANT) * sizeof(uint32_t);
    const struct word *name = reader_option(&loader->reader, "uniforms");
    const struct object *buffer = loader_find(loader, name, NAMED_BUFFER);
    if (buffer && buffer->size > room) {
        reader_fail(&loader->reader, name, "uniforms hold at most %zu bytes", room);
    } else if (buffer) {
        arguments->constants = buffer->address;
        arguments->constant_words = (buffer->size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    }
}

void launch_read(struct loader *loader, enum stage stage, struct launch_arguments *arguments)
{
    struct reader *reader = &loader->reader;
    const struct object *program =
        loader_find(loader, reader_operand(reader, "a program"), NAMED_PROGRAM);
    *arguments = (struct launch_arguments){
        .stage = stage,
        .entry = program ? program->address : 0,
        .frame_bytes = word_number(reader, reader_option(reader, "frame"), 0, MAX_FRAME_BYTES, 0),
    };
    if (stage == STAGE_COMPUTE) {
        const uint32_t bytes =
            word_number(reader, reader_option(reader, "shared"), 0, SHADER_MAX_SHARED_BYTES, 0);
        arguments->shared_bytes = bytes ? MAX(BIT(g_bit_storage(bytes - 1)), MIN_SHARED_BYTES) : 0;
    } else {
        const char *images =
            strcmp(reader_keyword(reader)->text, "end-of-tile") ? "textures" : "images";
        launch_set_pointer(arguments, TABLE_OF_IMAGES, read_table(loader, images, NAMED_IMAGE));
        launch_set_pointer(arguments, TABLE_OF_SAMPLERS,
                           read_table(loader, "samplers", NAMED_SAMPLER));
    }
    unsigned slot = arguments->pointer_words / 2, count;
    const unsigned room = MAX_POINTERS - slot - (arguments->shared_bytes > 0);
    const struct word *buffers = reader_values(reader, "buffers", 1, room, &count);
    for (unsigned i = 0; i < count; i++) {
        launch_set_pointer(arguments, slot++, loader_address(loader, &buffers[i], 0));
    }
    if (arguments->shared_bytes) {
        launch_set_pointer(arguments, slot, SHADER_SHARED_ROOT);
    }
    read_constants(loader, arguments);
}

static void append_copy(GString *text, uint64_t address, unsigned first, unsigned words)
{
    g_string_append_printf(text, "mov r2, 0x%" PRIx32 "\nmov r3, 0x%" PRIx32 "\n",
                           (uint32_t)address, (uint32_t)(address >> 32));
    for (unsigned done = 0; done < words; done += LOAD_WORDS) {
        const unsigned count = MIN(words - done, LOAD_WORDS);
        g_string_append_printf(text, count > 1 ? "load r18..r%u" : "load r%u", 18 + count - 1);
        g_string_append_printf(text, ", [r2 + %zu], slot=2\nwait 2\n", done * sizeof(uint32_t));
        for (unsigned i = 0; i < count; i++) {
            const unsigned uniform = first + done + i;
            g_string_append_printf(
                text, uniform < SHORT_MOVE_UNIFORMS ? "mov u%u, r%u\n" : "iadd u%u, r%u, 0\n",
                uniform, 18 + i);
        }
    }
}

uint64_t launch_place(struct loader *loader, const struct launch_arguments *arguments)
{
    const struct gpu_render *pass = &loader->script->render;
    g_autoptr(GString) text = g_string_new(NULL);
    const uint64_t pointers = loader_place(loader, ARENA_TABLES, arguments->pointers,
                                           arguments->pointer_words * sizeof(uint32_t));
    append_copy(text, pointers, 0, arguments->pointer_words);
    if (arguments->constant_words) {
        append_copy(text, arguments->constants, FIRST_CONSTANT, arguments->constant_words);
    }
    if (arguments->stage != STAGE_TILE) {
        g_string_append_printf(text, "setup.shared %u\n", arguments->shared_bytes);
    } else if (pass->samples == 1) {
        g_string_append_printf(text, "setup.tile %u\n", pass->sample_bytes);
    } else {
        g_string_append_printf(text, "setup.tile.%ux %u\n", pass->samples, pass->sample_bytes);
    }
    g_string_append_printf(text, "setup.entry 0x%" PRIx64 "\nsetup.frame %u, exports=%u\nstop\n",
                           arguments->entry, arguments->frame_bytes,
                           arguments->stage == STAGE_COMPUTE ? 0 : ISA_EXPORTS);
    return place_code(loader, ARENA_TABLES, text->str);
}

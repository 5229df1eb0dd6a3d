/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobs/setup.h"

uint64_t setup_register(const struct job_setup *setup, const struct register_field *field)
{
    const struct chip *chip = setup->chip;
    const struct abi_field *number =
        abi_field(chip->structs, ABI_REGISTER_ENTRY, F_REGISTER_NUMBER);
    const struct abi_field *value = abi_field(chip->structs, ABI_REGISTER_ENTRY, F_VALUE);
    const struct register_list *list = &setup->lists[field->list];
    const uint32_t start_register = chip->start_registers[field->list];
    const size_t stride = chip->structs[ABI_REGISTER_ENTRY].size;
    const uint8_t *found = NULL;

    for (const uint8_t *entry = list->bytes; entry < list->bytes + list->size; entry += stride) {
        const uint32_t listed = (uint32_t)load_le(entry + number->offset, sizeof(uint32_t));
        if (listed == start_register && start_register) {
            break;
        }
        found = abi_registers_are_one(listed, field->number) ? entry : found;
    }
    const uint64_t bits = found ? bits_get(field->mask, abi_load(value, found, 0)) : 0;

    return field->is_logarithm ? BIT(bits) : bits * MAX(field->scale, 1) + field->bias;
}

static uint64_t work_field(const struct job_setup *setup, enum abi_field_id field)
{
    return setup->get(setup->opaque, setup->work, field);
}

/* Some Works give only the memory of a whole tile. */
static uint32_t read_sample_bytes(const struct job_setup *setup, const uint64_t *pass)
{
    if (abi_has_field(setup->chip->structs, ABI_FRAGMENT_WORK, F_SAMPLE_BYTES)) {
        return (uint32_t)work_field(setup, F_SAMPLE_BYTES);
    }
    const uint64_t samples = pass[PASS_TILE_WIDTH] * pass[PASS_TILE_HEIGHT] * pass[PASS_SAMPLES];
    return (uint32_t)MIN((work_field(setup, F_TILE_KIB) << 10) / MAX(samples, 1), UINT32_MAX);
}

static void read_pass(const struct job_setup *setup, uint64_t *pass)
{
    for (unsigned i = 0; i < PASS_INPUT_COUNT; i++) {
        if (setup->chip->pass[i].mask) {
            pass[i] = setup_register(setup, &setup->chip->pass[i]);
        }
    }
    pass[PASS_SAMPLE_BYTES] = read_sample_bytes(setup, pass);
    pass[PASS_PARTIAL_BACKGROUND] = (uint32_t)work_field(setup, F_PARTIAL_BACKGROUND);
    pass[PASS_PARTIAL_END_OF_TILE] = (uint32_t)work_field(setup, F_PARTIAL_END_OF_TILE);
}

struct job_parameters setup_parameters(const struct job_setup *setup, enum engine engine)
{
    struct job_parameters parameters = {.command.engine = engine};
    struct job_command *command = &parameters.command;

    if (engine == ENGINE_COMPUTE) {
        command->stream = setup_register(setup, &setup->chip->compute_stream);
        command->stream_last_word = work_field(setup, F_STREAM_LAST_WORD);
    } else {
        command->stream = setup_register(setup, &setup->chip->render_stream);
        read_pass(setup, parameters.pass);
    }
    command->sampler_count = work_field(setup, F_SAMPLER_COUNT);
    command->sampler_heap = command->sampler_count ? work_field(setup, F_SAMPLER_HEAP) : 0;
    return parameters;
}

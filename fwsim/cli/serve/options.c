/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/serve/options.h"

#include "cli/whole-file.h"
#include "gpu/isa/assembler.h"
#include "m1n1/supply.h"
#include "util/error.h"

#define MIB (UINT64_C(1) << 20)
#define DEFAULT_HEAP_OFFSET (256 * MIB)
#define MOST_FILLED_PAGES (4096 * MIB / FWSIM_PAGE_SIZE)

struct machine_texts {
    char *chip;
    char *memory;
    char *heap;
    char **board;
    char **supplies;
};

static bool parse_region(const char *option, const char *value, struct fwsim_range *region,
                         GError **error)
{
    g_auto(GStrv) numbers = g_strsplit_set(value, ", ", 2);
    return cli_number(option, numbers[0] ? numbers[0] : "", 0, INT64_MAX, &region->base, error) &&
           cli_number(option, numbers[1] ? g_strstrip(numbers[1]) : NULL, 0, INT64_MAX,
                      &region->size, error);
}

static bool parse_word(const char *option, const char *value, uint32_t *word, GError **error)
{
    uint64_t number = 0;
    const bool valid = cli_number(option, value, 0, UINT32_MAX, &number, error);
    *word = (uint32_t)number;
    return valid;
}

static bool parse_board_value(const char *setting, struct stand_in_config *machine, GError **error)
{
    const char *equals = strchr(setting, '=');
    if (!equals) {
        return FAIL(error, "--board: '%s' is not NAME=VALUE", setting);
    }
    g_autofree char *name = g_ascii_strdown(setting, equals - setting);
    g_autofree char *option = g_strconcat("--board ", name, NULL);
    struct fwsim_board *board = &machine->model.board;
    const char *value = equals + 1;

    for (enum fwsim_region id = 0; id < FWSIM_REGION_COUNT; id++) {
        if (strcmp(name, region_name(id)) == 0) {
            return parse_region(option, value, &board->regions[id], error);
        }
    }
    if (strcmp(name, "m4-core-mask") == 0) {
        return parse_word(option, value, &board->core_mask, error);
    }
    if (strcmp(name, "chip-revision") == 0) {
        return parse_word(option, value, &board->chip_revision, error);
    }
    if (strcmp(name, "firmware-build") == 0) {
        machine->firmware_build = value;
        return true;
    }
    return FAIL(error,
                "--board: '%s' is not ttbs, pagetables, l2, handoff, firmware, m4-core-mask, "
                "chip-revision or firmware-build",
                name);
}

static bool parse_supply(const char *setting, GPtrArray *supplies, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    uint64_t address;
    if (g_strv_length(parts) != 2) {
        return FAIL(error, "--supply: '%s' is not ADDRESS=FILE", setting);
    }
    if (!cli_number("--supply", parts[0], 0, UINT64_MAX, &address, error)) {
        return false;
    }
    g_autoptr(GBytes) text = whole_file_read(parts[1], ISA_MAX_TEXT_SIZE, error);
    struct supply *supply = text ? supply_new(parts[1], address, text, error) : NULL;
    if (supply) {
        g_ptr_array_add(supplies, supply);
    }
    return supply != NULL;
}

static bool describe_machine(struct serve_options *options, const struct machine_texts *texts,
                             GError **error)
{
    struct stand_in_config *machine = &options->machine;
    const struct chip *chip;
    if (!cli_chip(texts->chip, &chip, error)) {
        return false;
    }
    uint64_t memory_mib = chip->reference_ram_size / MIB;
    *machine = (struct stand_in_config){
        .model = model_options_config(&options->model),
        .heap = chip->map.ram_base + DEFAULT_HEAP_OFFSET,
        .page_limit = MOST_FILLED_PAGES,
        .supplies = options->supplies,
    };
    if (!cli_memory(texts->memory, &memory_mib, error) ||
        !cli_number("--heap", texts->heap, 0, UINT64_MAX, &machine->heap, error)) {
        return false;
    }
    machine->ram_size = memory_mib * MIB;
    machine->model.chip = chip->id;
    machine->model.board = fwsim_default_board(chip->id, machine->ram_size);
    for (char **setting = texts->board; setting && *setting; setting++) {
        if (!parse_board_value(*setting, machine, error)) {
            return false;
        }
    }
    for (char **setting = texts->supplies; setting && *setting; setting++) {
        if (!parse_supply(*setting, options->supplies, error)) {
            return false;
        }
    }
    return true;
}

/* Checked early, so that a mistyped command does not replace a recording with an empty one. */
static bool check_command(char **command, GError **error)
{
    g_autofree char *program = command ? g_find_program_in_path(command[0]) : NULL;
    return !command || program || FAIL(error, "cannot run %s: no such program", command[0]);
}

bool serve_options_parse(struct serve_options *options, int argc, char **argv)
{
    *options = (struct serve_options){
        .supplies = g_ptr_array_new_with_free_func((GDestroyNotify)supply_free)};
    struct machine_texts texts = {0};
    const GOptionEntry entries[] = {
        CLI_VALUE("chip", &texts.chip, "CHIP", "Be this chip: a18pro or m4"),
        CLI_VALUE("pty", &options->pty, "PATH", "Make this a link to the terminal"),
        MODEL_OPTIONS(&options->model),
        CLI_VALUE("memory", &texts.memory, "SIZE", "Have this much RAM (A18 Pro 8G, M4 16G)"),
        CLI_VALUE("heap", &texts.heap, "ADDRESS", "Start m1n1's heap here (default 0x10010000000)"),
        CLI_LIST("board", &texts.board, "NAME=VALUE", "Move a region, or change a value"),
        CLI_LIST("supply", &texts.supplies, "ADDRESS=FILE",
                 "Assemble FILE into GPU memory that the client leaves empty"),
        CLI_FLAG("json", &options->json, "Give the summary as JSON, on the last line of stderr"),
        G_OPTION_ENTRY_NULL,
    };

    if (!cli_parse(&argc, &argv, "--chip CHIP --pty PATH [-- COMMAND...]",
                   "Stands in for a Mac that runs m1n1, until it is interrupted.\n"
                   "With COMMAND, runs that with M1N1DEVICE set, and ends with it.\n"
                   "Exit status: 0 all well, 1 the command failed, 2 bad input, "
                   "3 a finding.",
                   entries)) {
        return false;
    }
    options->command = argc > 1 ? argv + 1 : NULL;

    g_autoptr(GError) error = NULL;
    const bool valid =
        ((texts.chip && options->pty) || FAIL(&error, "--chip and --pty are needed")) &&
        model_options_check(&options->model, &error) && describe_machine(options, &texts, &error) &&
        check_command(options->command, &error);
    if (!valid) {
        cli_refuse(error);
    }
    return valid;
}

void serve_options_clear(struct serve_options *options)
{
    g_ptr_array_unref(options->supplies);
}

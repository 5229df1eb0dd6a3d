/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim asm: Apple9 text to bytes. */
#include "cli/commands.h"

#include "cli/output.h"
#include "cli/whole-file.h"
#include "gpu/isa/assembler.h"

static bool define_symbols(GHashTable *symbols, char **definitions, GError **error)
{
    for (char **definition = definitions; definition && *definition; definition++) {
        if (!isa_define(symbols, *definition, error)) {
            g_prefix_error(error, "-D ");
            return false;
        }
    }
    return true;
}

static bool assemble_file(const char *path, const char *output, const char *origin,
                          char **definitions, GError **error)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct isa_source source = {.name = path, .symbols = symbols};
    if (!define_symbols(symbols, definitions, error) ||
        (origin && !isa_evaluate(symbols, "--origin", origin, &source.origin, error)) ||
        !output_spares(output, path, error)) {
        return false;
    }
    g_autoptr(GBytes) text = whole_file_read(path, ISA_MAX_TEXT_SIZE, error);
    if (!text) {
        return false;
    }
    source.text = g_bytes_get_data(text, &source.size);
    g_autoptr(GBytes) program = isa_assemble(&source, error);
    return program && whole_file_write(output, g_bytes_get_data(program, NULL),
                                       g_bytes_get_size(program), error);
}

enum cli_status command_asm(int argc, char **argv)
{
    const char *output = NULL;
    const char *origin = NULL;
    char **definitions = NULL;
    const GOptionEntry options[] = {
        CLI_OUTPUT(&output, "OUT", "Write the bytes here"),
        {"define", 'D', 0, G_OPTION_ARG_STRING_ARRAY, &definitions, "Define a symbol",
         "NAME=VALUE"},
        CLI_VALUE("origin", &origin, "ADDRESS", "The address of the first byte (0)"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "FILE -o OUT",
                   "Assembles Apple9 text into raw bytes. '-' names a standard stream.", options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2 || !output) {
        return cli_expected("one FILE and -o OUT");
    }
    g_autoptr(GError) error = NULL;
    return assemble_file(argv[1], output, origin, definitions, &error) ? CLI_OK : cli_refuse(error);
}

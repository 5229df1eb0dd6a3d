/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/commands.h"

#include "cli/whole_file.h"
#include "gpu/isa/assembler.h"

static bool disassemble_file(const char *path, const char *output, GError **error)
{
    g_autoptr(GBytes) program = whole_file_read(path, ISA_MAX_PROGRAM_SIZE, error);
    if (!program) {
        return false;
    }
    g_autofree char *text =
        isa_disassemble(g_bytes_get_data(program, NULL), g_bytes_get_size(program));
    return whole_file_write(output, text, strlen(text), error);
}

enum cli_status command_disasm(int argc, char **argv)
{
    g_autofree char *output = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the text here", "OUT"},
        {0},
    };
    if (!cli_parse(&argc, &argv, "FILE",
                   "Prints raw Apple9 code as text that assembles to the same bytes.\n"
                   "'-' names a standard stream.",
                   options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_fail(CLI_BAD_INPUT, "expected one FILE; see 'agxsim disasm --help'");
    }
    if (output && whole_file_would_replace(argv[1], output)) {
        return cli_fail(CLI_BAD_INPUT, "%s: the output would replace the input", output);
    }
    g_autoptr(GError) error = NULL;
    return disassemble_file(argv[1], output ? output : "-", &error)
               ? CLI_OK
               : cli_fail(CLI_BAD_INPUT, "%s", error->message);
}

/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim disasm: Apple9 bytes to text. */
#include "cli/commands.h"

#include "cli/output.h"
#include "cli/whole-file.h"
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
    const char *output = NULL;
    const GOptionEntry options[] = {
        CLI_OUTPUT(&output, "OUT", "Write the text here"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "FILE",
                   "Prints raw Apple9 code as text that assembles to the same bytes.\n"
                   "'-' names a standard stream.",
                   options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one FILE");
    }
    g_autoptr(GError) error = NULL;
    return (!output || output_spares(output, argv[1], &error)) &&
                   disassemble_file(argv[1], output ? output : "-", &error)
               ? CLI_OK
               : cli_refuse(error);
}

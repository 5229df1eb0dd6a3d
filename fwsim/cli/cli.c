/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/cli.h"

#include "abi/chip.h"
#include "util/error.h"

#include <stdio.h>

enum {
    MIN_MEMORY_MIB = 128,
    MAX_MEMORY_MIB = 64 * 1024,
};

static void G_GNUC_PRINTF(1, 0) say(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", g_get_prgname(), message);
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

enum cli_status cli_fail(enum cli_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return status;
}

enum cli_status cli_refuse(const GError *error)
{
    return cli_fail(CLI_BAD_INPUT, "%s", error->message);
}

enum cli_status cli_expected(const char *operands)
{
    return cli_fail(CLI_BAD_INPUT, "expected %s; see '%s --help'", operands, g_get_prgname());
}

/* The option that takes a value, if `word` is its long form or starts with its short one. */
static const GOptionEntry *find_valued_option(const char *word, const GOptionEntry *options)
{
    for (const GOptionEntry *option = options; word[0] == '-' && option->long_name; option++) {
        const bool is_named = word[1] == '-' ? strcmp(word + 2, option->long_name) == 0
                                             : word[1] && word[1] == option->short_name;
        if (is_named && option->arg != G_OPTION_ARG_NONE) {
            return option;
        }
    }
    return NULL;
}

/* glib does not know the form -j4. The new words live as long as the process, as argv does. */
static void spell_out_attached_values(int argc, char **argv, const GOptionEntry *options)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const GOptionEntry *option = find_valued_option(argv[i], options);
        if (option && argv[i][1] != '-' && argv[i][2]) {
            g_autofree char *word = g_strdup_printf("--%s=%s", option->long_name, argv[i] + 2);
            argv[i] = (char *)g_intern_string(word);
        } else if (option) {
            i++;
        }
    }
}

/* So that a leak checker still finds them at exit. */
static void keep_values(const GOptionEntry *options)
{
    static GSList *kept;
    for (const GOptionEntry *option = options; option->long_name; option++) {
        if (option->arg != G_OPTION_ARG_NONE) {
            kept = g_slist_prepend(kept, *(void **)option->arg_data);
        }
    }
}

bool cli_parse(int *argc, char ***argv, const char *operands, const char *summary,
               const GOptionEntry *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, options, NULL);
    spell_out_attached_values(*argc, *argv, options);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        cli_say("%s; see '%s --help'", error->message, g_get_prgname());
        return false;
    }
    keep_values(options);
    (*argv)[*argc] = NULL;
    /* glib leaves the separator in when an operand after it starts with a dash. */
    for (int i = 1; i < *argc; i++) {
        if (strcmp((*argv)[i], "--") == 0) {
            memmove(*argv + i, *argv + i + 1, (size_t)(*argc - i) * sizeof(char *));
            --*argc;
            break;
        }
    }
    return true;
}

bool cli_number(const char *option, const char *text, uint64_t min, uint64_t max, uint64_t *number,
                GError **error)
{
    if (!text) {
        return true;
    }
    const bool hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    return g_ascii_string_to_unsigned(hex ? text + 2 : text, hex ? 16 : 10, min, max, number,
                                      NULL) ||
           FAIL(error, "%s: '%s' is not a number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
                option, text, min, max);
}

bool cli_memory(const char *text, uint64_t *mib, GError **error)
{
    if (!text) {
        return true;
    }
    g_autoptr(GRegex) form = g_regex_new("^ *([0-9]{1,9}) *(?:([MG])(?:i?B)?)? *$",
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    *mib = 0;
    if (g_regex_match(form, text, 0, &match)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        g_autofree char *unit = g_match_info_fetch(match, 2);
        *mib = g_ascii_strtoull(digits, NULL, 10) *
               (unit && g_ascii_toupper(unit[0]) == 'G' ? 1024 : 1);
    }
    return (*mib >= MIN_MEMORY_MIB && *mib <= MAX_MEMORY_MIB) ||
           FAIL(error, "--memory: '%s' is not a size from 128M to 64G", text);
}

bool cli_chip(const char *text, const struct chip **chip, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint64_t id = 0; chip_find(id); id++) {
        g_string_append_printf(names, "%s%s", id ? " or " : "", chip_find(id)->name);
    }
    *chip = chip_named(text);
    return *chip || FAIL(error, "--chip: '%s' is not %s", text, names->str);
}

char *cli_quote_for_shell(char **words)
{
    GString *line = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        const bool plain =
            **word && !(*word)[strspn(*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=,.:/@+")];
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", plain ? *word : quoted, word[1] ? " " : "");
    }
    return g_string_free(line, FALSE);
}

#include "cli/help.h"

#include "cli/options.h"
#include "parsers/format.h"

static const char INTRODUCTION[] =
    "Usage: flamepress [COMMAND] [OPTION]... [INPUT]...\n"
    "Turn the output of a profiler or tracer into a finished SVG, PDF or PNG.\n"
    "\n"
    "  flamepress record 'make -j8' | flamepress report -o build.pdf\n"
    "  flamepress perf.data --size column -o figure.pdf\n"
    "  flamepress report --baseline before/ after/ -o regression.pdf\n"
    "\n"
    "Commands (with none, the chart that suits the input):\n";

static const char CONCLUSION[] =
    "\n"
    "No INPUT, or -, is standard input, and a folder is repeated runs.\n"
    "`flamepress COMMAND --help` has all of a command's options, and\n"
    "`man flamepress` the rest.\n";

static void write_entry(GString *out, const char *term, const char *text)
{
    enum { TERM_COLUMNS = 20 };
    if (strlen(term) > TERM_COLUMNS)
        g_string_append_printf(out, "  %s\n  %*s  %s\n", term, TERM_COLUMNS, "", text);
    else
        g_string_append_printf(out, "  %-*s  %s\n", TERM_COLUMNS, term, text);
}

static void write_option(GString *out, const Option *option)
{
    g_autoptr(GString) term = g_string_new(NULL);
    if (option->letter)
        g_string_append_printf(term, "-%c, ", option->letter);
    g_string_append_printf(term, "--%s", option->name);
    if (option->argument)
        g_string_append_printf(term, " %s", option->argument);
    write_entry(out, term->str, option->help);
}

/* Adds to a list that runs on over lines. */
static void write_word(GString *out, const char *word)
{
    enum { COLUMNS = 79 };
    const size_t used = strlen(strrchr(out->str, '\n') + 1);
    g_string_append_printf(out, "%s %s", used + 1 + strlen(word) > COLUMNS ? "\n " : "", word);
}

static void write_overview(GString *out)
{
    g_string_append(out, INTRODUCTION);
    for (const Chart *const *chart = CHARTS; *chart; chart++)
        g_string_append_printf(out, "  %-12s %s\n", (*chart)->name, (*chart)->summary);
    for (const CommandName *command = COMMANDS; command->name; command++)
        g_string_append_printf(out, "  %-12s %s\n", command->name, command->summary);
    g_string_append(out, "\nCommon options:\n");
    for (const Option *option = OPTIONS; option->name; option++) {
        if (option->is_common)
            write_option(out, option);
    }
    g_string_append(out, "\nSizes:");
    for (const Size *size = SIZES; size->name; size++)
        write_word(out, size->name);
    g_string_append(out, "\nFormats:");
    for (const Format *const *format = FORMATS; *format; format++)
        write_word(out, (*format)->name);
    g_string_append(g_string_append_c(out, '\n'), CONCLUSION);
}

static void write_command(const Settings *settings, GString *out)
{
    static const char *const headings[] = {
        [GROUP_READ] = "Reading",
        [GROUP_SELECT] = "Selecting, in this order",
        [GROUP_DRAW] = "Drawing",
        [GROUP_WRITE] = "Writing",
    };
    g_string_append_printf(out, "Usage: flamepress %s [OPTION]... %s...\n", settings->command_name,
                           settings->command == COMMAND_RECORD ? "'SHELL COMMAND'" : "[INPUT]");
    const Option *last = NULL;
    for (const Option *option = OPTIONS; option->name; option++) {
        if (!option_is_for(option, settings->command, settings->chart))
            continue;
        if (!last || option->group != last->group)
            g_string_append_printf(out, "\n%s:\n", headings[option->group]);
        write_option(out, last = option);
    }
    for (const Format *const *format = FORMATS; settings->command == COMMAND_INFO && *format;
         format++) {
        g_string_append(out, format == FORMATS ? "\nFormats:\n" : "");
        write_entry(out, (*format)->name, (*format)->summary);
    }
    if (settings->command != COMMAND_RECORD)
        g_string_append(
            out, "\nRE is a Perl-style pattern; one that begins with = is a literal name.\n");
}

void help_write(const Settings *settings, GString *out)
{
    if (settings->command_name)
        write_command(settings, out);
    else
        write_overview(out);
}

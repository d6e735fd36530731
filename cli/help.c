#include "cli/help.h"

#include "cli/options.h"
#include "parsers/format.h"

static const char INTRODUCTION[] =
    "Usage: flamepress [COMMAND] [OPTION]... [INPUT]...\n"
    "Turn the output of a profiler or tracer into a finished SVG, PDF or PNG.\n"
    "\n"
    "  perf script | flamepress -o cpu.svg -o cpu.pdf -o cpu.png\n"
    "  flamepress perf-report.txt --size column --highlight memcpy -o figure.pdf\n"
    "  flamepress bars cpu0.md cpu1.md --top 15 -o events.png\n"
    "  flamepress report --baseline good.data bad.data -o regression.pdf\n"
    "\n"
    "Commands (with none, the chart that suits the input):\n";

static const char CONCLUSION[] =
    "\n"
    "No INPUT, or -, is standard input. Any input may be compressed.\n"
    "RE is a Perl-style pattern; one that begins with = is a literal name.\n"
    "Exit status: 0 done, 1 an input or output failed, 2 wrong usage.\n";

static void write_entry(GString *out, const char *term, const char *text)
{
    enum { TERM_COLUMNS = 22 };
    if (strlen(term) > TERM_COLUMNS)
        g_string_append_printf(out, "  %s\n  %*s  %s\n", term, TERM_COLUMNS, "", text);
    else
        g_string_append_printf(out, "  %-*s  %s\n", TERM_COLUMNS, term, text);
}

static void write_options(GString *out)
{
    static const char *const headings[] = {
        [GROUP_READ] = "Reading",
        [GROUP_SELECT] = "Selecting, in this order",
        [GROUP_DRAW] = "Drawing",
        [GROUP_WRITE] = "Writing",
    };
    for (const Option *option = OPTIONS; option->name; option++) {
        if (option == OPTIONS || option->group != option[-1].group)
            g_string_append_printf(out, "\n%s:\n", headings[option->group]);
        g_autoptr(GString) term = g_string_new(NULL);
        if (option->letter)
            g_string_append_printf(term, "-%c, ", option->letter);
        g_string_append_printf(term, "--%s", option->name);
        if (option->argument)
            g_string_append_printf(term, " %s", option->argument);
        write_entry(out, term->str, option->help);
    }
}

static void write_sizes(GString *out)
{
    g_string_append(out, "\nSizes (the first is the default; a4 for a report):\n");
    for (const Size *size = SIZES; size->name; size++) {
        g_autofree char *text = g_strdup_printf("%.0f pt wide, %s%.0f pt high, %g pt type, %g dpi",
                                                size->width, size->has_fixed_height ? "" : "up to ",
                                                size->height, size->font_size, size->dpi);
        write_entry(out, size->name, text);
    }
}

void help_write(GString *out)
{
    g_string_append(out, INTRODUCTION);
    for (const Chart *const *chart = CHARTS; *chart; chart++)
        write_entry(out, (*chart)->name, (*chart)->summary);
    for (const CommandName *command = COMMANDS; command->name; command++)
        write_entry(out, command->name, command->summary);
    write_options(out);
    write_sizes(out);
    g_string_append(out, "\nFormats:\n");
    for (const Format *const *format = FORMATS; *format; format++)
        write_entry(out, (*format)->name, (*format)->summary);
    g_string_append(out, CONCLUSION);
}

#include "cli/outputs.h"

#include "model/error.h"
#include "parsers/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static OutputFormat format_of_extension(const char *path)
{
    static const char *const extensions[] = {
        [OUTPUT_SVG] = ".svg",  [OUTPUT_PDF] = ".pdf", [OUTPUT_PNG] = ".png",
        [OUTPUT_DOT] = ".dot",  [OUTPUT_CSV] = ".csv", [OUTPUT_MARKDOWN] = ".md",
        [OUTPUT_LATEX] = ".tex"};
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (OutputFormat format = OUTPUT_SVG; extension && format <= OUTPUT_LATEX; format++) {
        if (g_ascii_strcasecmp(extension, extensions[format]) == 0)
            return format;
    }
    return OUTPUT_TEXT;
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return !path || g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool is_figure(OutputFormat format)
{
    return format >= OUTPUT_SVG && format <= OUTPUT_DOT;
}

/* Only `table` has several forms of text. */
static bool choose_text_format(const Settings *settings, Output *output, GError **error)
{
    const OutputFormat named = format_of_extension(output->path);
    if (is_figure(named) || is_figure(settings->to)) {
        return fail(error, ERROR_USAGE, "%s writes no figure; name another %s",
                    settings->command_name, is_figure(named) ? "file" : "format");
    }
    if (settings->command == COMMAND_TABLE && !settings->json)
        output->format = named ? named : settings->to;
    return settings->command != COMMAND_SAVE || output->path || !isatty(STDOUT_FILENO) ||
           fail(error, ERROR_USAGE, "a terminal cannot show a saved profile; add -o FILE.pprof");
}

static bool choose_format(const Settings *settings, Output *output, GError **error)
{
    if (!(settings->command & (COMMAND_FIGURE | COMMAND_REPORT)))
        return choose_text_format(settings, output, error);
    if (settings->to && !is_figure(settings->to))
        return fail(error, ERROR_USAGE, "csv, md and tex are for `flamepress table`");
    const OutputFormat named = is_figure(format_of_extension(output->path))
                                   ? format_of_extension(output->path)
                                   : OUTPUT_TEXT;
    const bool is_report = settings->command == COMMAND_REPORT;
    output->format = named ? named : settings->to;
    if (!output->format && output_is_stream(output->path))
        output->format = is_report ? OUTPUT_PDF : OUTPUT_SVG;
    if (!output->format)
        return fail(error, ERROR_USAGE,
                    "%s names no format; end it in .svg, .pdf or .png, or add --to", output->path);
    if (is_report && output->format != OUTPUT_PDF)
        return fail(error, ERROR_USAGE, "a report is a PDF; name a file that ends in .pdf");
    if (output->format == OUTPUT_DOT &&
        (settings->chart != &graph_chart || (settings->inputs->len > 1 && !settings->merge)))
        return fail(error, ERROR_USAGE,
                    "DOT is for the call graph of one input; use `flamepress graph`");
    return output->path || !isatty(STDOUT_FILENO) ||
           fail(error, ERROR_USAGE,
                "a terminal cannot show a figure; add -o FILE.%s, or see flamepress --help",
                is_report ? "pdf" : "svg");
}

static bool is_file(const char *input, const struct stat *file)
{
    struct stat status;
    if (!input ||
        (g_str_equal(input, "-") ? fstat(STDIN_FILENO, &status) : stat(input, &status)) != 0)
        return false;
    return status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

static bool is_among_runs(const char *input, const struct stat *file)
{
    g_autoptr(GPtrArray) runs = input ? folder_runs(input) : NULL;
    bool is_run = false;
    for (guint i = 0; runs && i < runs->len; i++)
        is_run = is_run || is_file(runs->pdata[i], file);
    return is_run || is_file(input, file);
}

static bool check_not_input(const Settings *settings, const char *path, GError **error)
{
    struct stat file;
    if ((path ? stat(path, &file) : fstat(STDOUT_FILENO, &file)) != 0 || !S_ISREG(file.st_mode))
        return true;
    bool is_input = is_among_runs(settings->baseline, &file);
    for (guint i = 0; i < settings->inputs->len; i++)
        is_input = is_input || is_among_runs(settings->inputs->pdata[i], &file);
    for (guint i = 0; i < settings->option_files->len; i++)
        is_input = is_input || is_file(settings->option_files->pdata[i], &file);
    return !is_input ||
           fail(error, ERROR_USAGE, "%s is an input, and would be lost; write to another file",
                path ? path : "standard output");
}

static bool is_folder_of_runs(const char *input, const struct stat *folder)
{
    g_autoptr(GPtrArray) benchmarks = input ? folder_benchmarks(input) : NULL;
    bool is_inside = false;
    for (guint i = 0; benchmarks && i < benchmarks->len; i++)
        is_inside = is_inside || is_file(benchmarks->pdata[i], folder);
    return is_inside || is_file(input, folder);
}

/* Next time it would be taken for one more run. */
static bool check_not_among_runs(const Settings *settings, const char *path, GError **error)
{
    g_autofree char *folder_path = g_path_get_dirname(path);
    struct stat folder;
    if (stat(folder_path, &folder) != 0)
        return true;
    bool is_inside = is_folder_of_runs(settings->baseline, &folder);
    for (guint i = 0; i < settings->inputs->len; i++)
        is_inside = is_inside || is_folder_of_runs(settings->inputs->pdata[i], &folder);
    return !is_inside ||
           fail(error, ERROR_USAGE,
                "%s would lie among the runs that are read; write it to another folder", path);
}

static bool check_creatable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_OUTPUT, "%s: is a folder; name a file in it", path);
    g_autofree char *folder = g_path_get_dirname(path);
    return access(access(path, F_OK) == 0 ? path : folder, W_OK) == 0 || output_fail(path, error);
}

static void clear_output(gpointer output)
{
    g_string_free(((Output *)output)->bytes, true);
}

GArray *outputs_plan(const Settings *settings, GError **error)
{
    g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(Output));
    g_array_set_clear_func(outputs, clear_output);
    bool uses_to = !settings->to;
    for (guint i = 0; i < MAX(settings->outputs->len, 1); i++) {
        const char *path = i < settings->outputs->len ? settings->outputs->pdata[i] : "-";
        Output output = {.path = g_str_equal(path, "-") ? NULL : path};
        if (!choose_format(settings, &output, error) ||
            !check_not_input(settings, output.path, error) ||
            (output.path &&
             !(check_not_among_runs(settings, path, error) && check_creatable(path, error))))
            return NULL;
        uses_to = uses_to || output.format == settings->to;
        output.bytes = g_string_new(NULL);
        g_array_append_val(outputs, output);
    }
    if (!uses_to) {
        fail(error, ERROR_USAGE, "--to and the output's extension disagree; leave out --to");
        return NULL;
    }
    return g_steal_pointer(&outputs);
}

bool output_fail(const char *path, GError **error)
{
    return fail(error, ERROR_OUTPUT, "%s: cannot be written: %s", path ? path : "standard output",
                g_strerror(errno));
}

#include "cli/drawing.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/safe_write.h"
#include "config.h"
#include "export/export.h"
#include "export/table.h"
#include "model/error.h"
#include "model/limits.h"

#include <stdlib.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_GREW };

static bool prepare_folding(const Settings *settings, Profile *profile, GError **error)
{
    if (settings->chart_options.min_share > 0)
        selection_prune(profile, settings->chart_options.min_share);
    return export_folded_size(profile) <= LIMIT_FOLDED_BYTES ||
           fail(error, ERROR_INPUT,
                "%s: its folded stacks are longer than the limit of 4 GiB; shorten them with "
                "--min-share or --collapse-recursion",
                profile->name);
}

static bool write_text(const Settings *settings, const Analysis *analysis, GString *out,
                       GError **error)
{
    const ChartOptions *options = &settings->chart_options;
    Profile *first = analysis->profiles->pdata[0];
    if (settings->command == COMMAND_TABLE) {
        const TableRequest request = {(const Profile *const *)analysis->profiles->pdata,
                                      analysis->profiles->len,
                                      analysis->comparison,
                                      grouping_of(options->group_by, options->categories),
                                      options->step,
                                      settings->json,
                                      options->top,
                                      options->min_share};
        for (size_t i = 0; options->step > 0 && i < request.count; i++) {
            if (profile_has_times(request.profiles[i]) && request.profiles[i]->times->is_thinned)
                warn("%s: has so many samples that the steps are estimated from a part of them; "
                     "--time gives a shorter span exactly",
                     request.profiles[i]->name);
        }
        return export_rows(&request, out, error);
    }
    if (settings->command == COMMAND_FOLD && !prepare_folding(settings, first, error))
        return false;
    if (settings->command == COMMAND_FOLD)
        export_folded(first, settings->header, out);
    else if (settings->command == COMMAND_CHECK)
        export_check(analysis->comparison, settings->json, out);
    else
        export_info(first, settings->json, out);
    return true;
}

static bool fill_outputs(const Settings *settings, const Analysis *analysis, Fonts *fonts,
                         GArray *outputs, GError **error)
{
    const ChartInput input = {(const Profile *const *)analysis->profiles->pdata,
                              analysis->profiles->len, analysis->comparison};
    if (fonts)
        return drawing_run(settings, fonts, input, outputs, error);
    GString *text = g_array_index(outputs, Output, 0).bytes;
    if (!write_text(settings, analysis, text, error))
        return false;
    for (guint i = 1; i < outputs->len; i++)
        span_append(g_array_index(outputs, Output, i).bytes, span_of_string(text));
    return true;
}

static bool run_command(const Settings *settings, bool *has_grown, GError **error)
{
    const bool draws = settings->command & (COMMAND_FIGURE | COMMAND_REPORT);
    if (settings->quiet && !settings->strict)
        warnings_silence();
    g_autoptr(GArray) outputs = outputs_plan(settings, error);
    if (!outputs)
        return false;
    g_autoptr(Fonts) fonts = draws ? drawing_open_fonts(settings, error) : NULL;
    g_auto(Analysis) analysis = {0};
    if ((draws && !fonts) || !inputs_load(&analysis, settings, error) ||
        !fill_outputs(settings, &analysis, fonts, outputs, error))
        return false;
    if (settings->strict && warnings_occurred())
        return fail(error, ERROR_INPUT, "nothing was written, because of --strict");
    *has_grown = settings->command == COMMAND_CHECK && analysis.comparison->verdict == VERDICT_GREW;
    return safe_write(outputs, error);
}

static bool print_about(const Settings *settings, GError **error)
{
    g_autoptr(GString) text = g_string_new(settings->help ? "" : "flamepress " VERSION "\n");
    if (settings->help)
        help_write(settings, text);
    g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(Output));
    g_array_append_vals(outputs, &(Output){.bytes = text}, 1);
    return safe_write(outputs, error);
}

/* GLib's fatal errors are allocations and threads that it could not get. It would abort. */
static void exit_exhausted(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                           const char *message, G_GNUC_UNUSED gpointer data)
{
    complain_of_memory(message);
    _Exit(EXIT_FAILED);
}

/* The locale is never set, so that no output depends on it. */
int main(int argc, char **argv)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, exit_exhausted, NULL);
    fonts_ignore_locale();
    g_autoptr(GError) error = NULL;
    g_auto(Settings) settings;
    bool has_grown = false;
    if (settings_parse(&settings, argc, argv, &error) &&
        (settings.help || settings.version ? print_about(&settings, &error)
                                           : run_command(&settings, &has_grown, &error)))
        return has_grown ? EXIT_GREW : EXIT_DONE;
    complain("%s", error->message);
    return error->code == ERROR_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

#include "cli/drawing.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/record.h"
#include "cli/safe_write.h"
#include "cli/texts.h"
#include "config.h"
#include "model/error.h"

#include <stdlib.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_GREW };

static bool run_command(Settings *settings, Verdict *verdict, GError **error)
{
    if (settings->command == COMMAND_RECORD)
        return record_run(settings, error);
    const bool draws = settings->command & (COMMAND_FIGURE | COMMAND_REPORT);
    if (settings->quiet && !settings->strict)
        warnings_silence();
    g_autoptr(GArray) outputs = outputs_plan(settings, error);
    if (!outputs)
        return false;
    g_autoptr(Fonts) fonts = draws ? drawing_open_fonts(settings, error) : NULL;
    g_auto(Analysis) analysis = {0};
    if ((draws && !fonts) || !inputs_load(&analysis, settings, error))
        return false;
    const ChartInput input = {(const Profile *const *)analysis.profiles->pdata,
                              analysis.profiles->len, analysis.comparison};
    if (!(draws ? drawing_run(settings, fonts, input, outputs, error)
                : texts_run(settings, &analysis, outputs, verdict, error)))
        return false;
    if (draws && isatty(STDERR_FILENO))
        inputs_print_limits(settings, &analysis);
    if (settings->strict && warnings_occurred())
        return fail(error, ERROR_INPUT, "nothing was written, because of --strict");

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
    Verdict verdict = VERDICT_UNCLEAR;
    if (settings_parse(&settings, argc, argv, &error) &&
        (settings.help || settings.version ? print_about(&settings, &error)
                                           : run_command(&settings, &verdict, &error)))
        return verdict == VERDICT_GREW ? EXIT_GREW : EXIT_DONE;
    complain("%s", error->message);
    return error->code == ERROR_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

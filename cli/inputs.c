#include "cli/inputs.h"

#include "analysis/names/input_names.h"
#include "analysis/runs/runs.h"
#include "analysis/selection/secrets.h"
#include "analysis/suites.h"
#include "cli/messages.h"
#include "model/error.h"
#include "parsers/folder.h"
#include "parsers/read.h"
#include "parsers/read_runs.h"

#include <unistd.h>

static bool needs_lines(const Settings *settings)
{
    const GroupBy group_by = settings->chart_options.group_by;
    return settings->lines || group_by == GROUP_BY_LINE || group_by == GROUP_BY_FILE;
}

static ReadOptions read_options(const Settings *settings)
{
    const ChartOptions *chart = &settings->chart_options;
    ReadOptions options = settings->read;
    options.keeps_times = (settings->chart && settings->chart->needs_times) ||
                          chart->order == ORDER_TIME || chart->step > 0 ||
                          chart->group_by == GROUP_BY_THREAD || settings->command == COMMAND_REPORT;
    options.keeps_lines = needs_lines(settings) || chart->group_by == GROUP_BY_FUNCTION ||
                          settings->command & (COMMAND_REPORT | COMMAND_CHECK | COMMAND_SAVE);
    options.is_compared = settings->baseline || settings->command == COMMAND_SAVE;
    options.keeps_related_metrics = options.keeps_times || options.is_compared;
    options.keeps_durations = settings->command == COMMAND_REPORT ||
                              settings->percentiles->len > 0 ||
                              (settings->chart && settings->chart->needs_durations);
    options.progress = !settings->quiet && isatty(STDERR_FILENO) ? progress_show : NULL;
    return options;
}

/* `given` holds the warnings of the earlier runs of a folder, which are not repeated. */
static void warn_of_damage(const Input *input, const char *path, GPtrArray *given)
{
    const guint earlier = given->len;
    for (guint i = 0; i < input->notes->len; i++) {
        const Note *note = &g_array_index(input->notes, Note, i);
        bool is_new = note->kind == NOTE_DAMAGE;
        for (guint known = 0; known < earlier && is_new; known++)
            is_new = !texts_differ_only_in_numbers(given->pdata[known], note->text);
        if (!is_new)
            continue;
        g_ptr_array_add(given, note->text);
        /* It may quote a failed command, and the log of a CI job is published too. */
        g_autofree char *hidden = text_without_secrets(note->text);
        const char *text = hidden ? hidden : note->text;
        if (note->line > 0)
            warn("%s:%zu: %s", input_display_name(path), note->line, text);
        else
            warn("%s: %s", input_display_name(path), text);
    }
}

/* Input *: the runs at `paths`. */
static GPtrArray *read_files(const Settings *settings, const GPtrArray *paths, GError **error)
{
    const ReadOptions options = read_options(settings);
    GPtrArray *runs = read_runs(paths, &options, error);
    progress_clear();
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    for (guint i = 0; runs && i < runs->len; i++)
        warn_of_damage(runs->pdata[i], paths->pdata[i], given);
    return runs;
}

/* Input *: the file at `path`, or the runs in that folder. */
static GPtrArray *read_path(const Settings *settings, const char *path, GError **error)
{
    if (g_str_equal(path, "-") && isatty(STDIN_FILENO)) {
        fail(error, ERROR_USAGE, "no input; name a file or pipe one in, or see flamepress --help");
        return NULL;
    }
    g_autoptr(GPtrArray) paths = folder_runs(path);
    if (!paths)
        g_ptr_array_add(paths = g_ptr_array_new(), (char *)path);
    if (paths->len > 0)
        return read_files(settings, paths, error);
    fail(error, ERROR_INPUT,
         "%s: is a folder with no files; a folder stands for repeated runs, a file for each", path);
    return NULL;
}

/* `runs` is NULL after an error. */
static Input *mean_of(GPtrArray *runs, const char *path, GError **error)
{
    Input *mean = runs ? runs_mean(runs, error) : NULL;
    if (mean)
        input_name_after(mean, path);
    else if (runs)
        g_prefix_error(error, "%s: a folder stands for repeated runs of one thing, but ", path);
    return mean;
}

/* Takes the array. */
static Input *suite_of(GPtrArray *benchmarks, const char *path)
{
    Input *suite = input_new("");
    input_name_after(suite, path);
    suite->benchmarks = benchmarks;
    return suite;
}

/* Input *: the runs at `path` or, for a folder of folders, the one suite that it is. */
static GPtrArray *read_side(const Settings *settings, const char *path, GError **error)
{
    g_autoptr(GPtrArray) folders = folder_benchmarks(path);
    if (!folders)
        return read_path(settings, path, error);
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(GPtrArray) runs = read_path(settings, folders->pdata[i], error);
        Input *benchmark = mean_of(runs, folders->pdata[i], error);
        if (!benchmark)
            return NULL;
        g_ptr_array_add(benchmarks, benchmark);
    }
    GPtrArray *suite = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    g_ptr_array_add(suite, suite_of(g_steal_pointer(&benchmarks), path));
    return suite;
}

static Input *input_of(GPtrArray *files, bool is_suite, const char *path, GError **error)
{
    return is_suite ? suite_of(g_ptr_array_ref(files), path) : mean_of(files, path, error);
}

static bool check_suite(const Settings *settings, const Input *input, GError **error)
{
    const bool adds = settings->merge || settings->command & (COMMAND_FOLD | COMMAND_SAVE);
    return !input->benchmarks || !adds ||
           fail(error, ERROR_INPUT,
                "%s: is a suite, whose benchmarks are not added up; name one of them", input->name);
}

static bool read_all(Analysis *analysis, const Settings *given, GError **error)
{
    g_autoptr(SymbolCache) cache = symbol_cache_new();
    Settings sharing = settings_for_reading(given);
    sharing.read.symbol_cache = cache;
    const Settings *settings = &sharing;
    const bool merges = settings->merge || settings->command == COMMAND_FOLD;
    g_autoptr(GPtrArray) baseline =
        settings->baseline ? read_side(settings, settings->baseline, error) : NULL;
    if (settings->baseline && !baseline)
        return false;
    for (guint i = 0; i < settings->inputs->len; i++) {
        const char *path = settings->inputs->pdata[i];
        g_autoptr(GPtrArray) files = read_side(settings, path, error);
        const bool is_suite =
            files && !merges && files_are_benchmarks(files, i == 0 ? baseline : NULL);
        g_autoptr(Input) input = input_of(files, is_suite, path, error);
        if (input && baseline && i == 0)
            analysis->baseline = input_of(baseline, is_suite, settings->baseline, error);
        if (!input || (baseline && !analysis->baseline) || !check_suite(settings, input, error) ||
            !analysis_add(analysis, g_steal_pointer(&input), merges, error))
            return false;
    }
    return true;
}

static void name_sides(const Analysis *analysis, const Settings *settings)
{
    g_autoptr(GPtrArray) sides = analysis_sides(analysis);
    g_autoptr(GPtrArray) paths = g_ptr_array_copy(settings->inputs, NULL, NULL);
    if (settings->baseline)
        g_ptr_array_insert(paths, 0, (char *)settings->baseline);
    if (settings->labels->len == 0 && paths->len == sides->len)
        inputs_name_apart((Input **)sides->pdata, (const char **)paths->pdata, sides->len);
    for (guint i = 0; i < settings->labels->len; i++)
        input_label(sides->pdata[i], settings->labels->pdata[i]);
}

static AnalysisOptions analysis_options(const Settings *settings)
{
    /* Folded stacks have no place for a module or a file. */
    const bool lists_names = settings->command & (COMMAND_FOLD | COMMAND_INFO);
    const bool lists_spellings = settings->command == COMMAND_TABLE && !settings->baseline &&
                                 settings->chart_options.group_by == GROUP_BY_NOTHING &&
                                 !patterns_given(settings->categories);
    const Projection projection = lists_names       ? PROJECT_NAMES
                                  : lists_spellings ? PROJECT_SPELLINGS
                                                    : PROJECT_FUNCTIONS;
    return (AnalysisOptions){
        .selection = settings->selection,
        .projection = needs_lines(settings) ? PROJECT_LINES : projection,
        .joins_namesakes = lists_names,
        .hides_secrets = settings->command & (COMMAND_FIGURE | COMMAND_REPORT | COMMAND_CHECK) &&
                         !settings->chart_options.shows_arguments,
        .joins_threads = !lists_names && settings->command != COMMAND_TABLE &&
                         settings->chart_options.compacting != COMPACT_NEVER &&
                         settings->chart_options.group_by != GROUP_BY_THREAD,
        .keeps_frames = settings->command == COMMAND_SAVE,
        .operations = settings->operations,
        .highlight = settings->highlight,
        .comparing = {settings->chart_options.normalize, settings->threshold,
                      .tests_further_columns = !settings->read.metric,
                      .lists_only = settings->command == COMMAND_TABLE},
    };
}

/* Options of a file that wait for the chart may change the analysis, so it is chosen before that.
 */
static bool settle_chart(Settings *settings, const Analysis *analysis, GError **error)
{
    if (settings->waiting_options->len == 0)
        return true;
    g_autoptr(GPtrArray) profiles = analysis_sides(analysis);
    for (guint i = 0; i < profiles->len; i++)
        profiles->pdata[i] = input_profile(profiles->pdata[i]);
    const ChartInput input = {(const Profile *const *)profiles->pdata, profiles->len, NULL};
    return settings_fit_chart(settings, chart_for(&input), error);
}

bool inputs_load(Analysis *analysis, Settings *settings, GError **error)
{
    analysis_init(analysis);
    if (!read_all(analysis, settings, error))
        return false;
    analysis_end_adding(analysis);
    name_sides(analysis, settings);
    if (!settle_chart(settings, analysis, error))
        return false;
    const AnalysisOptions options = analysis_options(settings);
    const bool has_suite = ((Input *)analysis->inputs->pdata[0])->benchmarks ||
                           (analysis->baseline && analysis->baseline->benchmarks);
    if (!(has_suite ? suites_run : analysis_run)(analysis, &options, error))
        return false;
    for (guint i = 0; i < analysis->warnings->len; i++)
        warn("%s", (const char *)analysis->warnings->pdata[i]);
    return true;
}

void inputs_print_limits(const Settings *settings, const Analysis *analysis)
{
    g_autoptr(GPtrArray) sides = analysis_sides(analysis);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    inputs_list_notes((const Input *const *)sides->pdata, sides->len, NOTE_LIMIT, notes);
    for (guint i = 0; i < notes->len && !settings->quiet; i++)
        complain("note: %s", (const char *)notes->pdata[i]);
}

#include "cli/inputs.h"

#include "analysis/frame_names.h"
#include "analysis/merge.h"
#include "analysis/runs.h"
#include "cli/messages.h"
#include "model/error.h"
#include "model/text.h"
#include "parsers/read.h"

#include <unistd.h>

static int compare_paths(gconstpointer left, gconstpointer right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* `perf record --threads` writes one recording as a folder, with its header in `data`. */
static bool is_perf_folder(const char *path)
{
    g_autofree char *header = g_build_filename(path, "data", NULL);
    g_autofree char *first = g_build_filename(path, "data.0", NULL);
    g_autofree char *kcore = g_build_filename(path, "kcore_dir", NULL);
    return g_file_test(header, G_FILE_TEST_IS_REGULAR) &&
           (g_file_test(first, G_FILE_TEST_EXISTS) || g_file_test(kcore, G_FILE_TEST_IS_DIR));
}

GPtrArray *inputs_in_folder(const char *path)
{
    g_autoptr(GDir) folder =
        g_str_equal(path, "-") || is_perf_folder(path) ? NULL : g_dir_open(path, 0, NULL);
    if (!folder)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (name[0] != '.' && (g_file_test(inner, G_FILE_TEST_IS_REGULAR) || is_perf_folder(inner)))
            g_ptr_array_add(paths, g_steal_pointer(&inner));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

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
                          settings->command & (COMMAND_REPORT | COMMAND_CHECK);
    options.progress = !settings->quiet && isatty(STDERR_FILENO) ? progress_show : NULL;
    return options;
}

static Profile *read_file(const Settings *settings, const char *path, GError **error)
{
    if (g_str_equal(path, "-") && isatty(STDIN_FILENO)) {
        fail(error, ERROR_USAGE, "no input; name a file or pipe one in, or see flamepress --help");
        return NULL;
    }
    const ReadOptions options = read_options(settings);
    Profile *profile = read_profile(path, &options, error);
    progress_clear();
    for (guint i = 0; profile && i < profile->notes->len; i++) {
        const Note *note = &g_array_index(profile->notes, Note, i);
        if (note->kind == NOTE_DAMAGE && note->line > 0)
            warn("%s:%zu: %s", input_display_name(path), note->line, note->text);
        else if (note->kind == NOTE_DAMAGE)
            warn("%s: %s", input_display_name(path), note->text);
    }
    return profile;
}

static void rename_profile(Profile *profile, Span name)
{
    g_autofree char *old = profile->name;
    profile->name = text_clean(name);
}

/* The last `count` components of a path, which may end in a slash. */
static Span name_for_path(const char *path, unsigned count)
{
    Span name = span_of(input_display_name(path));
    while (name.length > 1 && span_ends_with(name, "/"))
        name.length--;
    return path_tail(name, count);
}

static Profile *read_input(const Settings *settings, const char *path, GError **error)
{
    g_autoptr(GPtrArray) paths = inputs_in_folder(path);
    if (!paths)
        return read_file(settings, path, error);
    if (paths->len == 0) {
        fail(error, ERROR_INPUT,
             "%s: is a folder with no files; a folder stands for repeated runs, a file for each",
             path);
        return NULL;
    }
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    for (guint i = 0; i < paths->len; i++) {
        Profile *run = read_file(settings, paths->pdata[i], error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
    }
    Profile *mean = runs_mean(runs, error);
    if (mean)
        rename_profile(mean, name_for_path(path, 1));
    else
        g_prefix_error(error, "%s: a folder stands for repeated runs of one thing, but ", path);
    return mean;
}

static bool read_all(Analysis *analysis, const Settings *settings, GError **error)
{
    const bool merges = settings->merge || settings->command == COMMAND_FOLD;
    if (settings->baseline &&
        !(analysis->baseline = read_input(settings, settings->baseline, error)))
        return false;
    for (guint i = 0; i < settings->inputs->len; i++) {
        g_autoptr(Profile) profile = read_input(settings, settings->inputs->pdata[i], error);
        if (!profile)
            return false;
        if (profile->baseline) {
            analysis->baseline = g_steal_pointer(&profile->baseline);
            rename_profile(profile, SPAN("after"));
        }
        if (!merges || i == 0)
            g_ptr_array_add(analysis->profiles, g_steal_pointer(&profile));
        else if (!profile_merge(analysis->profiles->pdata[0], profile, error))
            return false;
    }
    if (merges && settings->inputs->len > 1) {
        Profile *sum = analysis->profiles->pdata[0];
        g_autofree char *name =
            g_strdup_printf("%s and %u more, merged", sum->name, settings->inputs->len - 1);
        rename_profile(sum, span_of(name));
    }
    return true;
}

static bool names_differ(const GPtrArray *sides)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sides->len; i++)
        g_hash_table_add(names, ((Profile *)sides->pdata[i])->name);
    return g_hash_table_size(names) == sides->len;
}

/* `perf.data` against `perf.data` says nothing, so equal names get as many folders as it takes. */
static void tell_apart(const GPtrArray *sides, const Settings *settings)
{
    enum { MAX_COMPONENTS = 5 };
    const guint first_input = settings->baseline != NULL;
    if (sides->len != first_input + settings->inputs->len)
        return;
    for (unsigned count = 2; count <= MAX_COMPONENTS && !names_differ(sides); count++) {
        for (guint i = 0; i < sides->len; i++) {
            const char *path =
                i < first_input ? settings->baseline : settings->inputs->pdata[i - first_input];
            rename_profile(sides->pdata[i], name_for_path(path, count));
        }
    }
}

static void name_sides(const Analysis *analysis, const Settings *settings)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    if (analysis->baseline)
        g_ptr_array_add(sides, analysis->baseline);
    g_ptr_array_extend(sides, analysis->profiles, NULL, NULL);
    if (settings->labels->len == 0)
        tell_apart(sides, settings);
    for (guint i = 0; i < settings->labels->len; i++) {
        Profile *profile = sides->pdata[i];
        rename_profile(profile, span_of(settings->labels->pdata[i]));
        g_clear_pointer(&profile->title, g_free);
    }
}

static AnalysisOptions analysis_options(const Settings *settings)
{
    /* With no column for a module or a file, text has a row for each name as the input spells it.
     */
    const bool lists_names = settings->command & (COMMAND_FOLD | COMMAND_INFO) ||
                             (settings->command == COMMAND_TABLE &&
                              settings->chart_options.group_by == GROUP_BY_NOTHING &&
                              !patterns_given(settings->categories));
    const Projection projection = lists_names ? PROJECT_NAMES : PROJECT_FUNCTIONS;
    return (AnalysisOptions){
        .selection = settings->selection,
        .projection = needs_lines(settings) ? PROJECT_LINES : projection,
        .joins_namesakes = lists_names,
        .joins_threads = !lists_names && settings->command != COMMAND_TABLE &&
                         settings->chart_options.compacting != COMPACT_NEVER &&
                         settings->chart_options.group_by != GROUP_BY_THREAD,
        .operations = settings->operations,
        .highlight = settings->highlight,
        .normalize = settings->chart_options.normalize,
        .threshold = settings->threshold,
    };
}

bool inputs_load(Analysis *analysis, const Settings *settings, GError **error)
{
    analysis_init(analysis);
    if (!read_all(analysis, settings, error))
        return false;
    name_sides(analysis, settings);
    const AnalysisOptions options = analysis_options(settings);
    if (!analysis_run(analysis, &options, error))
        return false;
    for (guint i = 0; i < analysis->warnings->len; i++)
        warn("%s", (const char *)analysis->warnings->pdata[i]);
    return true;
}

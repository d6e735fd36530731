#include "cli/inputs.h"

#include "analysis/merge.h"
#include "cli/messages.h"
#include "model/error.h"
#include "model/text.h"
#include "parsers/read.h"

#include <unistd.h>

static void warn(Inputs *inputs, const Settings *settings, const char *place, const char *text)
{
    inputs->warning_count++;
    if (!settings->quiet || settings->strict)
        complain("%s: %s", place, text);
}

static Profile *read_input(Inputs *inputs, const Settings *settings, const char *path,
                           GError **error)
{
    if (g_str_equal(path, "-") && isatty(STDIN_FILENO)) {
        fail(error, ERROR_USAGE, "no input; name a file or pipe one in, or see flamepress --help");
        return NULL;
    }
    ReadOptions options = settings->read;
    const ChartOptions *chart = &settings->chart_options;
    options.keeps_times = (settings->chart && settings->chart->needs_times) ||
                          chart->order == ORDER_TIME || chart->step > 0 ||
                          chart->group_by == GROUP_BY_THREAD || settings->command == COMMAND_REPORT;
    options.keeps_lines = settings->lines || chart->group_by == GROUP_BY_LINE ||
                          chart->group_by == GROUP_BY_FILE || settings->command == COMMAND_REPORT;
    options.progress = !settings->quiet && isatty(STDERR_FILENO) ? progress_show : NULL;
    Profile *profile = read_profile(path, &options, error);
    progress_clear();
    for (guint i = 0; profile && i < profile->notes->len; i++) {
        const Note *note = &g_array_index(profile->notes, Note, i);
        const char *name = input_display_name(path);
        g_autofree char *place =
            note->line ? g_strdup_printf("%s:%zu", name, note->line) : g_strdup(name);
        if (note->kind == NOTE_DAMAGE)
            warn(inputs, settings, place, note->text);
    }
    return profile;
}

static void rename_profile(Profile *profile, const char *name)
{
    g_autofree char *old = profile->name;
    profile->name = text_clean(span_of(name));
}

static bool read_all(Inputs *inputs, const Settings *settings, GError **error)
{
    const bool merges = settings->merge || settings->command == COMMAND_FOLD;
    if (settings->baseline &&
        !(inputs->baseline = read_input(inputs, settings, settings->baseline, error)))
        return false;
    for (guint i = 0; i < settings->inputs->len; i++) {
        g_autoptr(Profile) profile =
            read_input(inputs, settings, settings->inputs->pdata[i], error);
        if (!profile)
            return false;
        if (profile->baseline) {
            inputs->baseline = g_steal_pointer(&profile->baseline);
            rename_profile(profile, "after");
        }
        if (!merges || i == 0)
            g_ptr_array_add(inputs->profiles, g_steal_pointer(&profile));
        else if (!profile_merge(inputs->profiles->pdata[0], profile, error))
            return false;
    }
    if (merges && settings->inputs->len > 1) {
        Profile *sum = inputs->profiles->pdata[0];
        g_autofree char *name =
            g_strdup_printf("%s and %u more, merged", sum->name, settings->inputs->len - 1);
        rename_profile(sum, name);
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

static const char *last_components(const char *path, unsigned count)
{
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count > 0))
        start--;
    return start;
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
            rename_profile(sides->pdata[i], last_components(input_display_name(path), count));
        }
    }
}

static void name_sides(const GPtrArray *sides, const Settings *settings)
{
    if (settings->labels->len == 0)
        tell_apart(sides, settings);
    for (guint i = 0; i < settings->labels->len; i++) {
        Profile *profile = sides->pdata[i];
        rename_profile(profile, settings->labels->pdata[i]);
        g_clear_pointer(&profile->title, g_free);
    }
}

static bool select_sides(const Inputs *inputs, const GPtrArray *sides, const Settings *settings,
                         GError **error)
{
    for (guint i = 0; i < sides->len; i++) {
        Profile *profile = sides->pdata[i];
        if (!selection_apply(&settings->selection, profile, error))
            return false;
        if (profile != inputs->baseline && !(tree_total(profile->tree) > 0)) {
            return fail(error, ERROR_INPUT,
                        "%s: the selection keeps nothing; `flamepress table` lists the names",
                        profile->name);
        }
    }
    return true;
}

static bool has_match(const Pattern *pattern, const Profile *profile)
{
    g_autofree bool *is_used = g_new0(bool, profile->symbols->count + 1);
    for (NodeId node = 1; node < profile->tree->count; node++)
        is_used[profile_node(profile, node)->symbol] = true;
    for (guint i = 0; i < profile->stated->len; i++)
        is_used[g_array_index(profile->stated, FunctionWeight, i).symbol] = true;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (is_used[id] &&
            g_regex_match(pattern->regex, profile_symbol(profile, id)->name, 0, NULL))
            return true;
    }
    return false;
}

static void check_highlights(Inputs *inputs, const GPtrArray *sides, const Settings *settings)
{
    for (guint p = 0; p < settings->highlight->len; p++) {
        const Pattern *pattern = &g_array_index(settings->highlight, Pattern, p);
        bool matches = false;
        for (guint i = 0; i < sides->len && !matches; i++)
            matches = has_match(pattern, sides->pdata[i]);
        g_autofree char *place = g_strconcat("--highlight ", pattern->source, NULL);
        if (!matches)
            warn(inputs, settings, place, "matches nothing; `flamepress table` lists the names");
    }
}

bool inputs_load(Inputs *inputs, const Settings *settings, GError **error)
{
    *inputs = (Inputs){.profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free)};
    if (!read_all(inputs, settings, error))
        return false;
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    if (inputs->baseline)
        g_ptr_array_add(sides, inputs->baseline);
    g_ptr_array_extend(sides, inputs->profiles, NULL, NULL);
    name_sides(sides, settings);
    if (!select_sides(inputs, sides, settings, error))
        return false;
    check_highlights(inputs, sides, settings);
    if (settings->strict && inputs->warning_count > 0)
        return fail(error, ERROR_INPUT, "nothing was written, because of --strict");
    if (inputs->baseline) {
        inputs->comparison = comparison_new(inputs->baseline, inputs->profiles->pdata[0],
                                            settings->chart_options.normalize, error);
    }
    return !inputs->baseline || inputs->comparison;
}

void inputs_clear(Inputs *inputs)
{
    g_clear_pointer(&inputs->comparison, comparison_free);
    g_clear_pointer(&inputs->baseline, profile_free);
    g_clear_pointer(&inputs->profiles, g_ptr_array_unref);
}

ChartInput inputs_for_chart(const Inputs *inputs)
{
    return (ChartInput){(const Profile *const *)inputs->profiles->pdata, inputs->profiles->len,
                        inputs->comparison};
}

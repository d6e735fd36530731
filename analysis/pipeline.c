#include "analysis/pipeline.h"

#include "analysis/comparison/suite.h"
#include "analysis/distributions.h"
#include "analysis/names/display_names.h"
#include "analysis/names/frame_names.h"
#include "analysis/names/libraries.h"
#include "analysis/runs/conversion.h"

#include "analysis/runs/description.h"
#include "analysis/runs/merge.h"
#include "analysis/runs/runs.h"
#include "analysis/selection/redaction.h"
#include "analysis/selection/secrets.h"
#include "model/error.h"

void analysis_init(Analysis *analysis)
{
    *analysis = (Analysis){
        .inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free),
        .profiles = g_ptr_array_new(),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
}

void analysis_clear(Analysis *analysis)
{
    g_clear_pointer(&analysis->suite, suite_free);
    g_clear_pointer(&analysis->comparison, comparison_free);
    g_clear_pointer(&analysis->benchmarks, g_ptr_array_unref);
    g_clear_pointer(&analysis->baseline, input_free);
    g_clear_pointer(&analysis->inputs, g_ptr_array_unref);
    g_clear_pointer(&analysis->profiles, g_ptr_array_unref);
    g_clear_pointer(&analysis->warnings, g_ptr_array_unref);
}

bool analysis_add(Analysis *analysis, Input *given, bool merges, GError **error)
{
    g_autoptr(Input) input = given;
    if (input->baseline) {
        analysis->baseline = g_steal_pointer(&input->baseline);
        input_set_name(input, SPAN("after"));
    }
    if (merges && analysis->inputs->len > 0)
        return input_merge(analysis->inputs->pdata[0], input, error);
    g_ptr_array_add(analysis->inputs, g_steal_pointer(&input));
    return true;
}

void analysis_end_adding(Analysis *analysis)
{
    Input *sum = analysis->inputs->pdata[0];
    if (sum->summed_count < 2)
        return;
    description_finish(sum);
    g_autofree char *name =
        g_strdup_printf("%s and %u more, merged", sum->name, sum->summed_count - 1);
    input_set_name(sum, span_of(name));
}

GPtrArray *analysis_sides(const Analysis *analysis)
{
    GPtrArray *sides = g_ptr_array_new();
    if (analysis->baseline)
        g_ptr_array_add(sides, analysis->baseline);
    g_ptr_array_extend(sides, analysis->inputs, NULL, NULL);
    return sides;
}

static void divide_by_operations(Input *input, double operations)
{
    for (guint i = 0; i < input->profiles->len; i++) {
        Profile *profile = input->profiles->pdata[i];
        profile->samples = profile_sample_count(profile);
        profile_divide(profile, operations);
        profile->operations = operations;
    }
    input_note(input, NOTE_SELECTION, 0, "Weights are per operation.");
}

static bool select_stacks(Analysis *analysis, Input *input, const Selection *selection,
                          GError **error)
{
    libraries_mark(input_profile(input));
    if (!selection_filter(selection, input, error))
        return false;
    /* The baseline may well lack all that was selected. */
    analysis->is_empty = input != analysis->baseline && !profile_has_values(input_profile(input));
    return !analysis->is_empty ||
           fail(error, ERROR_INPUT,
                "%s: the selection keeps nothing; `flamepress table` lists the names", input->name);
}

/* Whether the pattern matches a frame or its function. Adds to `functions` those that it would no
 * longer match once they are projected. */
static bool find_matches(GRegex *regex, const Profile *profile, GHashTable *functions)
{
    g_autofree bool *is_used = profile_used_symbols(profile);
    g_autoptr(GString) scratch = g_string_new(NULL);
    bool has_match = false;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const Symbol *symbol = profile_symbol(profile, id);
        if (!is_used[id])
            continue;
        const bool matches = g_regex_match(regex, symbol->name, 0, NULL);
        const Span function = profile_has_rows(profile) ? symbol_name(symbol)
                                                        : frame_of_function(symbol, scratch).name;
        const bool matches_function =
            function.length == symbol->length
                ? matches
                : g_regex_match_full(regex, function.data, (gssize)function.length, 0, 0, NULL,
                                     NULL);
        if (matches && !matches_function)
            g_hash_table_add(functions, g_strdup_printf("=%.*s", SPAN_ARGS(function)));
        has_match |= matches || matches_function;
    }
    return has_match;
}

/* A line may be named after its input or its column. */
static bool matches_line(GRegex *regex, const Profile *profile)
{
    const Table *table = profile->table;
    const bool has_curves = table && table->parameter_name;
    bool matches = (has_curves || profile->distributions) &&
                   g_regex_match(regex, profile->input->name, 0, NULL);
    for (guint column = 0; has_curves && column < table->columns->len; column++)
        matches |= g_regex_match(regex, table_metric(table, column)->name, 0, NULL);
    return matches;
}

static void check_highlights(Analysis *analysis, const GPtrArray *sides, GArray *highlight)
{
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint p = 0; highlight && p < highlight->len; p++) {
        const Pattern *pattern = &g_array_index(highlight, Pattern, p);
        bool matches = false;
        for (guint i = 0; i < sides->len; i++)
            matches |= find_matches(pattern->regex, sides->pdata[i], functions) ||
                       matches_line(pattern->regex, sides->pdata[i]);
        if (!matches) {
            g_ptr_array_add(
                analysis->warnings,
                g_strdup_printf(
                    "--highlight %s: matches nothing; `flamepress table` lists the names",
                    pattern->source));
        }
    }
    g_autoptr(GList) literals = g_hash_table_get_keys(functions);
    for (const GList *literal = literals; literal; literal = literal->next)
        patterns_add(highlight, literal->data, NULL);
}

/* Threads get other numbers in every run, so they would all be gone and new. */
static void join_threads(Profile *after, Profile *before)
{
    Symbols *symbols = after->symbols;
    const uint32_t count = symbols->count;
    g_autofree SymbolId *keys = display_keys(after, NULL);
    g_autofree size_t *sizes = g_new0(size_t, count + 1);
    g_autofree SymbolId *member = g_new0(SymbolId, count + 1);
    for (NodeId id = 1; id < after->tree->count; id++) {
        const Node *node = profile_node(after, id);
        if (node->parent == ROOT && symbols->items[node->symbol].kind == KIND_COMMAND) {
            sizes[keys[node->symbol]]++;
            member[keys[node->symbol]] = node->symbol;
        }
    }
    g_autofree SymbolId *joined = g_new(SymbolId, count + 1);
    for (SymbolId id = 0; id < count; id++) {
        const size_t size = sizes[keys[id]];
        g_autofree char *name = size > 1 ? display_joined_name(&symbols->items[id], size) : NULL;
        joined[id] = name        ? symbols_intern(symbols, span_of(name), KIND_COMMAND)
                     : size == 1 ? member[keys[id]]
                                 : id;
    }
    profile_rename_frames(after, joined);
    profile_rename_frames(before, joined);
}

static bool compare_sides(Analysis *analysis, const AnalysisOptions *options, GError **error)
{
    Profile *before = input_profile(analysis->baseline);
    Profile *after = analysis->profiles->pdata[0];
    if (profile_is_distribution(before) && profile_is_distribution(after) &&
        !options->comparing.lists_only) {
        const bool has_several =
            MAX(before->distributions->series->len, after->distributions->series->len) > 1;
        tabulate_percentiles(before, has_several);
        tabulate_percentiles(after, has_several);
        if (options->comparing.tests_further_columns) {
            tabulate_throughput(before, has_several);
            tabulate_throughput(after, has_several);
        }
    }
    if (options->joins_threads)
        join_threads(after, before);
    analysis->comparison = compare(before, after, options->comparing, error);
    return analysis->comparison != NULL;
}

/* The baseline goes last, so that functions and units are as the later build has them. */
static GPtrArray *all_profiles(const Analysis *analysis, bool only_first)
{
    GPtrArray *profiles = g_ptr_array_new();
    for (guint i = 0; i < analysis->inputs->len + (analysis->baseline != NULL); i++) {
        Input *input = i < analysis->inputs->len ? analysis->inputs->pdata[i] : analysis->baseline;
        for (guint metric = 0; metric < (only_first ? 1 : input->profiles->len); metric++)
            g_ptr_array_add(profiles, input->profiles->pdata[metric]);
    }
    return profiles;
}

bool analysis_run(Analysis *analysis, const AnalysisOptions *options, GError **error)
{
    g_autoptr(GPtrArray) sides = analysis_sides(analysis);
    const GArray *operations = options->operations;
    for (guint i = 0; i < sides->len; i++) {
        if (operations && operations->len > 0)
            divide_by_operations(sides->pdata[i],
                                 g_array_index(operations, double, MIN(i, operations->len - 1)));
        if (!select_stacks(analysis, sides->pdata[i], &options->selection, error))
            return false;
    }
    redact_input_names((Input **)sides->pdata, sides->len, options->selection.rename);
    g_autoptr(GPtrArray) shown = all_profiles(analysis, true);
    g_autoptr(GPtrArray) all = all_profiles(analysis, false);
    check_highlights(analysis, shown, options->highlight);
    if (!options->keeps_frames)
        profiles_align((Profile **)all->pdata, all->len, options->projection);
    if (options->joins_namesakes && options->projection != PROJECT_NAMES)
        profiles_align((Profile **)all->pdata, all->len, PROJECT_NAMES);
    if (options->hides_secrets)
        hide_secrets((Profile **)all->pdata, all->len);
    profiles_convert_units((Profile **)shown->pdata, shown->len);
    if (!recount_bucket_rows((Profile **)shown->pdata, shown->len, error))
        return false;
    for (guint i = 0; i < all->len; i++) {
        if (!selection_reshape(&options->selection, all->pdata[i], error))
            return false;
    }
    for (guint i = 0; i < analysis->inputs->len; i++)
        g_ptr_array_add(analysis->profiles, shown->pdata[i]);
    return !analysis->baseline || compare_sides(analysis, options, error);
}

#include "analysis/pipeline.h"

#include "analysis/display_names.h"
#include "analysis/frame_names.h"
#include "analysis/libraries.h"
#include "analysis/runs.h"
#include "model/error.h"

void analysis_init(Analysis *analysis)
{
    *analysis = (Analysis){
        .profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
}

void analysis_clear(Analysis *analysis)
{
    g_clear_pointer(&analysis->comparison, comparison_free);
    g_clear_pointer(&analysis->baseline, profile_free);
    g_clear_pointer(&analysis->profiles, g_ptr_array_unref);
    g_clear_pointer(&analysis->warnings, g_ptr_array_unref);
}

static void divide_by_operations(Profile *profile, double operations)
{
    profile->samples = profile_sample_count(profile);
    profile_divide(profile, operations);
    profile->operations = operations;
    profile_note(profile, NOTE_SELECTION, 0, "Weights are per operation.");
}

static bool select_stacks(const Analysis *analysis, Profile *profile, const Selection *selection,
                          GError **error)
{
    libraries_mark(profile);
    if (!selection_filter(selection, profile, error))
        return false;
    /* The baseline may well lack all that was selected. */
    return profile == analysis->baseline || tree_total(profile->tree) > 0 ||
           fail(error, ERROR_INPUT,
                "%s: the selection keeps nothing; `flamepress table` lists the names",
                profile->name);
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

static void check_highlights(Analysis *analysis, const GPtrArray *sides, GArray *highlight)
{
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint p = 0; highlight && p < highlight->len; p++) {
        const Pattern *pattern = &g_array_index(highlight, Pattern, p);
        bool matches = false;
        for (guint i = 0; i < sides->len; i++)
            matches |= find_matches(pattern->regex, sides->pdata[i], functions);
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

static bool compare(Analysis *analysis, const AnalysisOptions *options, GError **error)
{
    if (options->joins_threads)
        join_threads(analysis->profiles->pdata[0], analysis->baseline);
    analysis->comparison =
        comparison_new(analysis->baseline, analysis->profiles->pdata[0], options->normalize, error);
    if (analysis->comparison && options->threshold > 0)
        comparison_judge(analysis->comparison, options->threshold);
    return analysis->comparison != NULL;
}

bool analysis_run(Analysis *analysis, const AnalysisOptions *options, GError **error)
{
    /* The baseline goes last, so that functions and units are as the later build has them. */
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_ptr_array_extend(sides, analysis->profiles, NULL, NULL);
    if (analysis->baseline)
        g_ptr_array_add(sides, analysis->baseline);
    for (guint i = 0; i < sides->len; i++) {
        const guint place = analysis->baseline ? (i + 1) % sides->len : i;
        if (options->operations && place < options->operations->len)
            divide_by_operations(sides->pdata[i],
                                 g_array_index(options->operations, double, place));
        if (!select_stacks(analysis, sides->pdata[i], &options->selection, error))
            return false;
    }
    check_highlights(analysis, sides, options->highlight);
    profiles_align((Profile **)sides->pdata, sides->len, options->projection);
    if (options->joins_namesakes && options->projection != PROJECT_NAMES)
        profiles_align((Profile **)sides->pdata, sides->len, PROJECT_NAMES);
    for (guint i = 0; i < sides->len; i++) {
        if (!selection_reshape(&options->selection, sides->pdata[i], error))
            return false;
    }
    return !analysis->baseline || compare(analysis, options, error);
}

#include "analysis/suites.h"

#include "analysis/comparison/suite.h"
#include "analysis/runs/runs.h"
#include "analysis/selection/redaction.h"
#include "model/error.h"

#include <math.h>

/* Runs of one thing have most of their weight in the same functions, or the same rows. */
#define MAX_OVERLAP_OF_UNLIKE 0.5

/* Their medians, if they are latencies, differ by less than this. */
#define MIN_RATIO_OF_UNLIKE 1.5

static const Input *find_named(const GPtrArray *inputs, const char *name, guint *place)
{
    for (*place = 0; *place < inputs->len; ++*place) {
        const Input *input = inputs->pdata[*place];
        if (input && g_str_equal(input->name, name))
            return input;
    }
    return NULL;
}

/* The shares of its functions, summed by name, or an equal one for each row of readings. */
static GArray *shares_by_name(const Profile *profile, Symbols *names)
{
    GArray *shares = g_array_new(false, true, sizeof(double));
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const SymbolId name =
            symbols_intern(names, symbol_name(profile_frame(profile, id)), KIND_UNSTATED);
        g_array_set_size(shares, MAX(shares->len, name + 1));
        g_array_index(shares, double, name) +=
            isnan(profile->total) ? 1.0 / (profile->tree->count - 1)
                                  : profile_node(profile, id)->self / tree_total(profile->tree);
    }
    return shares;
}

/* Of its first series. */
static double median_in(const Profile *profile, const char *unit)
{
    const Distributions *all = profile->distributions;
    return all->series->len == 0
               ? (double)NAN
               : distribution_percentile(g_array_index(all->series, Series, 0).values, 50) *
                     unit_factor(all->unit, unit);
}

static bool medians_differ(const Profile *a, const Profile *b)
{
    const char *unit = a->distributions->unit;
    const double medians[] = {median_in(a, unit), median_in(b, unit)};
    return fmax(medians[0], medians[1]) > MIN_RATIO_OF_UNLIKE * fmin(medians[0], medians[1]);
}

/* Lists of latencies have no names that could overlap, so only their medians can show that get.txt
 * and scan.txt are two benchmarks. Ask `by_medians` only of a baseline: on the later side, a get
 * that has become as slow as a scan is the very regression to find. */
static bool are_unlike(const GPtrArray *files, bool by_medians)
{
    const Input *first = files->pdata[0];
    g_autoptr(Symbols) names = symbols_new();
    g_autoptr(GArray) first_shares = NULL;
    for (guint i = 1; i < files->len; i++) {
        const Input *other = files->pdata[i];
        if (texts_differ_only_in_numbers(first->name, other->name))
            continue;
        if (profile_is_distribution(input_profile(other))) {
            if (by_medians && profile_is_distribution(input_profile(first)) &&
                medians_differ(input_profile(first), input_profile(other)))
                return true;
            continue;
        }
        first_shares = first_shares ? first_shares : shares_by_name(input_profile(first), names);
        g_autoptr(GArray) shares = shares_by_name(input_profile(other), names);
        double overlap = 0;
        for (guint name = 0; name < MIN(first_shares->len, shares->len); name++)
            overlap += fmin(g_array_index(first_shares, double, name),
                            g_array_index(shares, double, name));
        if (overlap < MAX_OVERLAP_OF_UNLIKE)
            return true;
    }
    return false;
}

bool files_are_benchmarks(const GPtrArray *files, const GPtrArray *baseline)
{
    /* A benchmark may have been added or removed. */
    guint paired = 0;
    for (guint i = 0, place = 0; baseline && i < files->len; i++)
        paired += find_named(baseline, ((const Input *)files->pdata[i])->name, &place) != NULL;
    if (!baseline)
        return are_unlike(files, false);
    return 2 * paired > MAX(files->len, baseline->len) && are_unlike(baseline, true) &&
           (profile_is_distribution(input_profile(files->pdata[0])) || are_unlike(files, false));
}

static void free_analysis(gpointer analysis)
{
    analysis_clear(analysis);
    g_free(analysis);
}

/* What a suite's table says in one row. */
typedef struct {
    Metric metric;
    double value; /* may be NAN */
    Spread spread;
} BenchmarkCell;

static SymbolId add_row(Input *suite, const char *label, BenchmarkCell cell)
{
    Profile *profile = input_profile(suite);
    Table *table = profile->table;
    const SymbolId name = symbols_intern(profile->symbols, span_of(label), KIND_UNSTATED);
    cell.metric.kind = METRIC_READING;
    cell.metric.name = cell.metric.name ? cell.metric.name : cell.metric.unit;
    if (table->rows->len == 0) {
        profile->metric = cell.metric;
        table_column_like(table, profile->metric);
    } else if (cell.metric.name != profile->metric.name ||
               unit_factor(cell.metric.unit, profile->metric.unit) == 0) {
        table_rename_column(table, 0, "value");
        profile->metric.name = table_metric(table, 0)->name;
    }
    const size_t row = table_row(table, name);
    table_row_at(table, row)->unit = cell.metric.unit;
    table_add(table, row, 0, cell.value);
    table_set_spread(table, row, 0, cell.spread);
    return name;
}

/* A benchmark's total is its cost. */
static BenchmarkCell total_of_benchmark(const Profile *benchmark)
{
    const bool is_part = benchmark->is_filtered && !isnan(benchmark->total);
    return (BenchmarkCell){benchmark->metric,
                           is_part ? tree_total(benchmark->tree) : benchmark->total,
                           spread_of_total(benchmark)};
}

static SymbolId add_compared(Input *suite, const Benchmark *benchmark, Side side)
{
    const Comparison *comparison = benchmark->comparison;
    const Profile *profile = side == BEFORE ? comparison->before : comparison->after;
    g_autofree char *label = benchmark_label(benchmark);
    if (!isnan(profile->total))
        return add_row(suite, label, total_of_benchmark(profile));
    const Cause result = benchmark_result(benchmark);
    return add_row(suite, label,
                   (BenchmarkCell){result.metric,
                                   side == BEFORE ? result.change.before : result.change.after,
                                   {NAN, (double)profile_runs_behind(profile)}});
}

static void add_part(Input *suite, const Profile *benchmark, SymbolId part, BenchmarkCell cell)
{
    g_autofree char *label =
        g_strjoin(": ", benchmark->input->name,
                  part != NO_SYMBOL ? profile_symbol(benchmark, part)->name : NULL, NULL);
    add_row(suite, label, cell);
}

/* With no baseline: the median of each series of latencies, or each row of readings, or the total.
 */
static void add_alone(Input *suite, const Profile *benchmark)
{
    if (profile_is_distribution(benchmark)) {
        const Distributions *all = benchmark->distributions;
        const Metric median = {g_intern_static_string("p50"), all->unit,
                               .better = benchmark->metric.better,
                               .unit_is_stated = all->unit_is_stated};
        for (guint i = 0; i < all->series->len; i++) {
            const Series *series = &g_array_index(all->series, Series, i);
            add_part(
                suite, benchmark, series->name,
                (BenchmarkCell){median, distribution_percentile(series->values, 50), {NAN, 0}});
        }
    } else if (isnan(benchmark->total) && profile_has_rows(benchmark)) {
        const Table *table = benchmark->table;
        for (size_t row = 0; row < table->rows->len; row++) {
            BenchmarkCell cell = {benchmark->metric, table_value(table, row, table->chosen),
                                  table_spread(table, row, table->chosen)};
            cell.metric.unit = profile_row_unit(benchmark, row);
            add_part(suite, benchmark, table_row_at(table, row)->name, cell);
        }
    } else {
        add_part(suite, benchmark, NO_SYMBOL, total_of_benchmark(benchmark));
    }
}

static void pass_on_warnings(Input *suite, const Input *benchmark)
{

    for (guint i = 0; i < benchmark->notes->len; i++) {
        const Note *note = &g_array_index(benchmark->notes, Note, i);
        if (note->kind == NOTE_DAMAGE)
            input_note(suite, note->kind, 0, "%s: %s", benchmark->name, note->text);
    }
}

/* `own` is the analysis of one benchmark of `suite`, which is a side of `whole`. */
static void list_benchmark(const Analysis *whole, Input *suite, const Analysis *own,
                           GArray *compared)
{
    const Profile *profile = own->profiles->pdata[0];
    suite->format = profile->input->format;
    pass_on_warnings(suite, profile->input);
    if (!whole->baseline) {
        add_alone(suite, profile);
    } else if (!own->comparison) {
        add_part(suite, profile, NO_SYMBOL, total_of_benchmark(profile));
    } else {
        Benchmark benchmark = {NO_SYMBOL, profile->input->name, own->comparison};
        benchmark.row = add_compared(suite, &benchmark, AFTER);
        add_compared(whole->baseline, &benchmark, BEFORE);
        g_array_append_val(compared, benchmark);
        whole->baseline->format = own->baseline->format;
        pass_on_warnings(whole->baseline, own->baseline);
        /* A report draws both sides of it in one chart. */
        g_autofree char *name = g_strconcat(benchmark.name, " before", NULL);
        input_set_name(own->baseline, span_of(name));
    }
}

static void start_table(Input *suite, Symbols *names)
{
    Profile *profile = input_profile(suite);
    symbols_free(profile->symbols);
    profile->symbols = symbols_share(names);
    profile->table = table_new();
}

/* Where all rows have one unit, it is the table's. */
static void finish_table(Input *suite)
{
    Profile *profile = input_profile(suite);
    const bool is_mixed = table_has_mixed_units(profile->table);
    for (size_t row = 0; row < profile->table->rows->len && !is_mixed; row++)
        table_row_at(profile->table, row)->unit = NULL;
    profile_sum(profile);
}

/* Analyses benchmark `place` of `suite`, beside its partner if there is one, and takes both out of
 * their suites. One of which the selection keeps nothing is left out, and is no error. */
static bool run_benchmark(Analysis *whole, Input *suite, guint place, AnalysisOptions options,
                          GArray *compared, GError **error)
{
    Input *input = g_steal_pointer(&suite->benchmarks->pdata[place]);
    Analysis *own = g_new(Analysis, 1);
    analysis_init(own);
    g_ptr_array_add(whole->benchmarks, own);
    g_ptr_array_add(own->inputs, input);
    guint partner = 0;
    if (whole->baseline && suite != whole->baseline &&
        find_named(whole->baseline->benchmarks, input->name, &partner))
        own->baseline = g_steal_pointer(&whole->baseline->benchmarks->pdata[partner]);
    g_autoptr(GError) failure = NULL;
    /* The two sides share the name, so it is changed here and not told apart. */
    g_autoptr(GPtrArray) sides = analysis_sides(own);
    for (guint i = 0; i < sides->len; i++) {
        redact_input_names((Input **)&sides->pdata[i], 1, options.selection.rename);
        ((Input *)sides->pdata[i])->has_final_name = true;
    }
    if (!analysis_run(own, &options, &failure)) {
        if (own->is_empty)
            return true;
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    list_benchmark(whole, suite, own, compared);
    /* A report tells how each splits its time. */
    if (!whole->baseline)
        suite->benchmarks->pdata[place] = g_ptr_array_steal_index(own->inputs, 0);
    return true;
}

static bool run_benchmarks(Analysis *analysis, const GPtrArray *sides, const AnalysisOptions *given,
                           GArray *compared, GError **error)
{
    AnalysisOptions options = *given;
    options.highlight = NULL;
    options.comparing.lists_only = false;
    /* The baseline goes last, with those that found no partner. */
    for (guint side = sides->len; side-- > 0;) {
        Input *suite = sides->pdata[side];
        g_autoptr(GArray) own_operations =
            given->operations ? g_array_copy(given->operations) : NULL;
        if (own_operations && own_operations->len > 1 && !analysis->baseline)
            g_array_remove_range(own_operations, 0, side);
        options.operations = own_operations;
        options.comparing.siblings = suite->benchmarks->len - 1;
        for (guint i = 0; i < suite->benchmarks->len; i++) {
            if (suite->benchmarks->pdata[i] &&
                !run_benchmark(analysis, suite, i, options, compared, error))
                return false;
        }
        if (input_profile(suite)->table->rows->len == 0)
            return fail(error, ERROR_INPUT, "%s: the selection keeps nothing of any benchmark",
                        suite->name);
        finish_table(suite);
    }
    return true;
}

bool suites_run(Analysis *analysis, const AnalysisOptions *options, GError **error)
{
    g_autoptr(GPtrArray) sides = analysis_sides(analysis);
    g_autoptr(Symbols) names = symbols_new();
    for (guint i = 0; i < sides->len; i++) {
        Input *side = sides->pdata[i];
        if (!side->benchmarks)
            return fail(error, ERROR_INPUT,
                        "%s: is one recording or its runs, and another input is a suite; give two "
                        "suites, or one benchmark of each",
                        side->name);
        start_table(side, names);
    }
    redact_input_names((Input **)sides->pdata, sides->len, options->selection.rename);
    analysis->benchmarks = g_ptr_array_new_with_free_func(free_analysis);
    g_autoptr(GArray) compared = g_array_new(false, false, sizeof(Benchmark));
    if (!run_benchmarks(analysis, sides, options, compared, error))
        return false;
    for (guint i = 0; i < analysis->inputs->len; i++)
        g_ptr_array_add(analysis->profiles, input_profile(analysis->inputs->pdata[i]));
    if (!analysis->baseline)
        return true;
    if (compared->len == 0)
        return fail(error, ERROR_INPUT,
                    "%s and %s have no benchmark in common, so there is no verdict; benchmarks "
                    "pair by name",
                    analysis->baseline->name, ((Input *)analysis->inputs->pdata[0])->name);
    const CompareOptions as_rows = {.threshold = options->comparing.threshold, .lists_only = true};
    analysis->comparison =
        compare(input_profile(analysis->baseline), analysis->profiles->pdata[0], as_rows, error);
    if (analysis->comparison)
        analysis->suite = suite_new(g_steal_pointer(&compared), analysis->comparison);
    return analysis->comparison != NULL;
}

#include "analysis/comparison/suite.h"

#include "analysis/comparison/changes.h"
#include "analysis/comparison/verdict_text.h"
#include "model/compare.h"

static Cause measure_of(const Comparison *comparison)
{
    const Profile *after = comparison->after;
    Cause result = {NO_SYMBOL, NO_SYMBOL, comparison->total, NO_NODE, .metric = after->metric};
    if (comparison->finding == FINDING_WAITS_MORE) {
        result.change = comparison->run_length;
        result.metric = (Metric){.unit = unit_canonical(UNIT_SECONDS)};
    }
    if (!isnan(result.change.percent))
        return result;
    const Cause *cause = verdict_cause(comparison);
    const Cause *unsettled = &comparison->tests->unsettled;
    if (unsettled->function != NO_SYMBOL && !verdict_has_moved(comparison->verdict))
        return *unsettled;
    if (cause)
        return *cause;
    const size_t count = profile_has_rows(after) ? after->table->rows->len : 0;
    for (size_t row = 0; row < count && isnan(result.change.percent); row++) {
        result.function = table_row_at(after->table, row)->name;
        result.change = comparison->tests->rows[result.function];
        result.metric.unit = profile_row_unit(after, row);
    }
    return result;
}

char *benchmark_label(const Benchmark *benchmark)
{
    const Comparison *comparison = benchmark->comparison;
    const Cause result = measure_of(comparison);
    g_autofree char *row = result.function != NO_SYMBOL && profile_has_rows(comparison->after)
                               ? cause_label(comparison, &result)
                               : NULL;
    return g_strjoin(": ", benchmark->name, row, NULL);
}

Cause benchmark_result(const Benchmark *benchmark)
{
    const Verdict verdict = benchmark->comparison->verdict;
    Cause result = measure_of(benchmark->comparison);
    result.change.stands_out = verdict_has_moved(verdict);
    if (result.change.stands_out)
        result.change.cost =
            copysign(fmax(fabs(result.change.cost), 1e-9), verdict == VERDICT_GREW ? 1 : -1);
    return result;
}

static int urgency(Verdict verdict)
{
    return verdict == VERDICT_GREW ? 2 : verdict == VERDICT_SHRANK;
}

static int compare_benchmarks(gconstpointer left, gconstpointer right)
{
    const Benchmark *a = left;
    const Benchmark *b = right;
    const int by_verdict =
        COMPARE(urgency(b->comparison->verdict), urgency(a->comparison->verdict));
    const int by_size =
        COMPARE(fmax(fabs(benchmark_change(b).cost), 0), fmax(fabs(benchmark_change(a).cost), 0));
    return by_verdict ? by_verdict : by_size ? by_size : COMPARE(a->row, b->row);
}

static bool are_namesakes(SharedCause a, SymbolId of_a, SharedCause b, SymbolId of_b)
{
    return of_a != NO_SYMBOL && of_b != NO_SYMBOL &&
           g_str_equal(profile_symbol(a.benchmark->comparison->after, of_a)->name,
                       profile_symbol(b.benchmark->comparison->after, of_b)->name);
}

/* One benchmark may show a new call, and another the function that makes it, on that same line. */
static bool is_call_in(SharedCause call, SharedCause function)
{
    return call.cause->is_new && call.cause->line > 0 && call.cause->line == function.cause->line &&
           are_namesakes(call, call.cause->caller, function, function.cause->function);
}

static void share_cause(GArray *causes, SharedCause own)
{
    for (guint i = 0; i < causes->len; i++) {
        SharedCause *known = &g_array_index(causes, SharedCause, i);
        const bool is_same =
            are_namesakes(*known, known->cause->function, own, own.cause->function) &&
            (!profile_has_rows(own.benchmark->comparison->after) ||
             known->cause->metric.name == own.cause->metric.name);
        if (known->cause->change.cost * own.cause->change.cost < 0 ||
            !(is_same || is_call_in(*known, own) || is_call_in(own, *known)))
            continue;
        own.count = known->count + (known->benchmark != own.benchmark);
        known->count = own.count;
        if (is_same ? fabs(own.cause->change.cost) > fabs(known->cause->change.cost)
                    : own.cause->is_new)
            *known = own;
        return;
    }
    g_array_append_val(causes, own);
}

static int compare_shared(gconstpointer left, gconstpointer right)
{
    const SharedCause *a = left;
    const SharedCause *b = right;
    if ((a->cause->change.cost > 0) != (b->cause->change.cost > 0))
        return a->cause->change.cost > 0 ? -1 : 1;
    return a->count != b->count ? COMPARE(b->count, a->count)
                                : COMPARE(fabs(b->cause->change.cost), fabs(a->cause->change.cost));
}

/* Those that go the verdict's way, and would matter alone. */
static void gather_causes(Suite *suite, const Benchmark *benchmark)
{
    const Comparison *comparison = benchmark->comparison;
    const Cause *first = verdict_cause(comparison);
    for (guint i = 0;
         i < comparison->causes->len && first && verdict_has_moved(comparison->verdict); i++) {
        const Cause *cause = &g_array_index(comparison->causes, Cause, i);
        if (cause == first || (cause->change.cost * first->change.cost > 0 &&
                               fabs(cause->change.cost) >= comparison->threshold))
            share_cause(suite->causes, (SharedCause){benchmark, cause, 1});
    }
}

static Verdict verdict_of(const Suite *suite)
{
    return suite->counts[VERDICT_GREW] > 0      ? VERDICT_GREW
           : suite->counts[VERDICT_SHRANK] > 0  ? VERDICT_SHRANK
           : suite->counts[VERDICT_UNCLEAR] > 0 ? VERDICT_UNCLEAR
                                                : VERDICT_SAME;
}

Suite *suite_new(GArray *benchmarks, Comparison *table)
{
    Suite *suite = g_new(Suite, 1);
    *suite = (Suite){benchmarks, g_array_new(false, false, sizeof(SharedCause)), {0}};
    g_array_sort(benchmarks, compare_benchmarks);
    g_array_set_size(table->causes, 0);
    for (guint i = 0; i < benchmarks->len; i++) {
        const Benchmark *benchmark = &g_array_index(benchmarks, Benchmark, i);
        const Cause row = {benchmark->row, NO_SYMBOL, benchmark_change(benchmark), NO_NODE,
                           .metric = table->after->metric};
        table->tests->rows[row.function] = row.change;
        if (row.change.stands_out)
            g_array_append_val(table->causes, row);
        suite->counts[benchmark->comparison->verdict]++;
        gather_causes(suite, benchmark);
    }
    g_array_sort(suite->causes, compare_shared);
    table->suite = suite;
    table->verdict = verdict_of(suite);
    return suite;
}

void suite_free(Suite *suite)
{
    g_array_unref(suite->causes);
    g_array_unref(suite->benchmarks);
    g_free(suite);
}

static char *quiet_headline(const Suite *suite)
{
    const Comparison *first = g_array_index(suite->benchmarks, Benchmark, 0).comparison;
    const guint count = suite->benchmarks->len;
    const char *noun = count == 1 ? "benchmark" : "benchmarks";
    if (verdict_of(suite) == VERDICT_SAME)
        return g_strdup_printf("No change of %s%% or more in %u %s",
                               number_grouped(first->threshold).text, count, noun);
    return g_strdup_printf("Unclear: in %u %s, no change of %s%% or more stands out from noise",
                           count, noun, number_grouped(first->threshold).text);
}

char *suite_headline(const Suite *suite)
{
    const Verdict verdict = verdict_of(suite);
    if (!verdict_has_moved(verdict))
        return quiet_headline(suite);
    const size_t moved = suite->counts[verdict];
    const Benchmark *first = &g_array_index(suite->benchmarks, Benchmark, 0);
    const SharedCause *shared =
        suite->causes->len > 0 ? &g_array_index(suite->causes, SharedCause, 0) : NULL;
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%zu of %u benchmarks got %s", moved, suite->benchmarks->len,
                    verdict == VERDICT_GREW ? "worse" : "better");
    /* A row that several have, such as p50, is what moved and not why. */
    if (shared && shared->count > 1 && shared->benchmark->comparison->verdict == verdict &&
        !profile_has_rows(shared->benchmark->comparison->after)) {
        const Profile *after = shared->benchmark->comparison->after;
        g_autofree char *name = sentence_name(after, shared->cause->function);
        g_autofree char *caller =
            shared->cause->caller != NO_SYMBOL ? sentence_name(after, shared->cause->caller) : NULL;
        if (shared->count < moved)
            g_string_append_printf(out, ", %zu of them", shared->count);
        g_string_append_printf(out, " because of %s", name);
        if (caller)
            g_string_append_printf(out, ", %s %s",
                                   shared->cause->is_new ? "now called by" : "called from", caller);
    } else {
        g_autofree char *own = verdict_headline(first->comparison);
        g_string_append_printf(out, "%s %s. %s", moved > 1 ? ", most of all" : ":", first->name,
                               own);
    }
    return g_string_free(out, false);
}

/* Of an unclear benchmark, how much growth its runs allow. Only a total's interval bounds that. */
static double growth_allowed(const Benchmark *benchmark)
{
    const double high = benchmark->comparison->total.high;
    return isnan(high) ? HUGE_VAL : high;
}

/* The unclear benchmark that may have grown most, or NULL. Among several with no bound it is
 * the first, which in the order of a suite is the one that changed most. */
static const Benchmark *least_sure(const Suite *suite)
{
    const Benchmark *found = NULL;
    for (guint i = 0; i < suite->benchmarks->len; i++) {
        const Benchmark *benchmark = &g_array_index(suite->benchmarks, Benchmark, i);
        if (benchmark->comparison->verdict == VERDICT_UNCLEAR &&
            growth_allowed(benchmark) > (found ? growth_allowed(found) : 0))
            found = benchmark;
    }
    return found;
}

char *suite_rest(const Suite *suite)
{
    const size_t same = suite->counts[VERDICT_SAME];
    const size_t unclear = suite->counts[VERDICT_UNCLEAR];
    const Benchmark *widest = least_sure(suite);
    g_autofree char *label = widest ? benchmark_label(widest) : NULL;
    if (same + unclear == 0 || same == suite->benchmarks->len)
        return NULL;
    GString *out = g_string_new(NULL);
    if (same > 0)
        g_string_printf(out, "%zu %s the same.%s", same, same == 1 ? "is" : "are",
                        unclear > 0 ? " " : "");
    if (unclear > 0)
        g_string_append_printf(out, "%zu %s unclear", unclear, unclear == 1 ? "is" : "are");
    if (widest && isfinite(growth_allowed(widest)))
        g_string_append_printf(
            out, ", and the runs rule out growth of over %.0f%% (%s is the least sure)",
            ceil(growth_allowed(widest)), widest->name);
    else if (widest && !isnan(benchmark_change(widest).percent))
        g_string_append_printf(out, "; %s changed by %s%%, which may be noise", label,
                               number_change(benchmark_change(widest).percent).text);
    return g_string_free(g_string_append(out, unclear > 0 ? "." : ""), false);
}

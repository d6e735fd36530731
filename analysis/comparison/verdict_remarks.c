/* What a comparison left out of its verdict, and why. */
#include "analysis/comparison/verdict_text.h"

#include "analysis/comparison/rows.h"
#include "analysis/comparison/suite.h"

#include <math.h>

enum { MAX_NAMED = 5 };

/* Ends "a, b, c", of `count` names of which at most MAX_NAMED were appended, and adds it. */
static void add_list(GPtrArray *remarks, const char *opening, const GString *names, size_t count)
{
    if (count > MAX_NAMED)
        g_ptr_array_add(remarks, g_strdup_printf("%s: %s and %zu more.", opening, names->str,
                                                 count - MAX_NAMED));
    else if (count > 0)
        g_ptr_array_add(remarks, g_strdup_printf("%s: %s.", opening, names->str));
}

/* `benchmark` is NULL, or the name of the one that `comparison` is of. */
static void append_lone_rows(const Comparison *comparison, Side side, const char *benchmark,
                             GString *names, size_t *count)
{
    g_autoptr(GArray) rows = list_lone_rows(comparison, side);
    for (guint i = 0; i < rows->len; i++) {
        if (++*count > MAX_NAMED)
            continue;
        g_autofree char *name =
            sentence_name(side == BEFORE ? comparison->before : comparison->after,
                          g_array_index(rows, SymbolId, i));
        g_string_append_printf(names, "%s%s", *count > 1 ? ", " : "", name);
        if (benchmark)
            g_string_append_printf(names, " in %s", benchmark);
    }
}

static void remark_on_lone_rows(const Comparison *comparison, Side side, GPtrArray *remarks)
{
    const Profile *profile = side == BEFORE ? comparison->before : comparison->after;
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    append_lone_rows(comparison, side, NULL, names, &count);
    for (guint i = 0; comparison->suite && i < comparison->suite->benchmarks->len; i++) {
        const Benchmark *benchmark = &g_array_index(comparison->suite->benchmarks, Benchmark, i);
        append_lone_rows(benchmark->comparison, side, benchmark->name, names, &count);
    }
    g_autofree char *opening =
        g_strdup_printf("Only in %s, and so not compared", profile->input->name);
    add_list(remarks, opening, names, count);
}

static void remark_on_moves(const Comparison *comparison, bool of_path, GPtrArray *remarks)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(PairIndex) named = pair_index_new();
    for (guint i = 0; i < comparison->moves->len; i++) {
        const Move move = g_array_index(comparison->moves, Move, i);
        const uint32_t known = named->count;
        if (move.is_of_path != of_path || pair_index_add(named, move.function, 0, NULL) < known ||
            named->count > MAX_NAMED)
            continue;
        g_autofree char *name = sentence_name(comparison->after, move.function);
        g_autofree char *old_name =
            move.old_name != NO_SYMBOL ? sentence_name(comparison->after, move.old_name) : NULL;
        g_string_append_printf(names, "%s%s", known > 0 ? ", " : "", name);
        if (old_name)
            g_string_append_printf(names, " (taken for %s)", old_name);
    }
    add_list(remarks,
             of_path ? "Work that only joined or left the critical path counts as no change"
                     : "Work that only moved counts as no change",
             names, named->count);
}

static double values_in_a_run(const Profile *profile)
{
    double count = 0;
    for (guint i = 0; i < profile->distributions->series->len; i++) {
        const Series *series = &g_array_index(profile->distributions->series, Series, i);
        count += series->values->count / MAX(series->runs->len, 1);
    }
    return count;
}

/* In a run of fixed duration, half as many latencies are half the throughput. An input that
 * states its throughput has a row for that, in another unit, and needs no remark. */
static void remark_on_value_counts(const Comparison *comparison, GPtrArray *remarks)
{
    const double min_ratio = 1.25;
    const double before = round(values_in_a_run(comparison->before));
    const double after = round(values_in_a_run(comparison->after));
    if (fmax(before, after) >= min_ratio * fmin(before, after))
        g_ptr_array_add(remarks,
                        g_strdup_printf("A run has %s values where it had %s, which is not judged.",
                                        number_grouped(after).text, number_grouped(before).text));
}

void verdict_add_remarks(const Comparison *comparison, GPtrArray *remarks)
{
    const Change total = comparison->total;
    const Change own = comparison->own_total;
    remark_on_lone_rows(comparison, AFTER, remarks);
    remark_on_lone_rows(comparison, BEFORE, remarks);
    if (profile_is_distribution(comparison->before) && profile_is_distribution(comparison->after) &&
        !table_has_mixed_units(comparison->after->table))
        remark_on_value_counts(comparison, remarks);
    if (comparison->finding != FINDING_THROUGHOUT)
        remark_on_moves(comparison, false, remarks);
    remark_on_moves(comparison, true, remarks);
    if (fabs(total.percent - own.percent) >= comparison->threshold / 2) {
        const char *unit = comparison->after->metric.unit;
        g_ptr_array_add(
            remarks,
            g_strdup_printf(
                "Waiting for a CPU went from %s to %s, and counts in no function's change.",
                sentence_weight(total.before - own.before, unit).text,
                sentence_weight(total.after - own.after, unit).text));
    }
}

#include "analysis/comparison/verdict_text.h"

#include "analysis/comparison/changes.h"
#include "analysis/comparison/suite.h"
#include "analysis/runs/runs.h"

#include <math.h>

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {[VERDICT_UNCLEAR] = "unclear",
                                        [VERDICT_SAME] = "same",
                                        [VERDICT_GREW] = "grew",
                                        [VERDICT_SHRANK] = "shrank"};
    return names[verdict];
}

/* "18% more CPU time", "39 times the cycles". */
static char *describe_total(const Comparison *comparison)
{
    const Change total = comparison->total;
    const char *quantity = metric_quantity_name(comparison->after->metric);
    const char *each = comparison->after->operations > 0 ? " per operation" : "";
    if (comparison->normalized)
        return g_strdup_printf("%.1f points %s of the %s", fabs(total.percent),
                               total.percent > 0 ? "more" : "less", quantity);
    if (total.percent >= 100 && total.before > 0)
        return g_strdup_printf("%s %s %s%s", number_times(total.after / total.before).text,
                               g_str_equal(quantity, "time") ? "as much" : "the", quantity, each);
    const char *less = is_plural(quantity) ? "fewer" : "less";
    return g_strdup_printf("%s %s %s%s", number_percent(fabs(total.percent)).text,
                           total.percent > 0 ? "more" : less, quantity, each);
}

/* Whether the total went the cause's way, by enough to matter and not just by chance. */
static bool total_agrees(const Comparison *comparison, const Cause *cause)
{
    const Change total = comparison->total;
    const double part = total.percent / cause->change.percent;
    return fabs(total.percent) >= comparison->threshold / 2 && !(total.low < 0 && total.high > 0) &&
           (total.stands_out ? part > 0 : part >= 0.5) &&
           !g_str_equal(comparison->after->metric.unit, UNIT_PERCENT);
}

/* Among rows, one that got 2% slower may stand before the one whose allocations fail the gate. */
const Cause *verdict_cause(const Comparison *comparison)
{
    const bool has_moved = verdict_has_moved(comparison->verdict);
    for (guint i = 0; i < comparison->causes->len; i++) {
        const Cause *cause = &g_array_index(comparison->causes, Cause, i);
        const bool is_minor =
            isnan(comparison->total.percent) && fabs(cause->change.cost) < comparison->threshold;
        if (!has_moved ||
            (!is_minor && (cause->change.cost > 0) == (comparison->verdict == VERDICT_GREW)))
            return cause;
    }
    return NULL;
}

/* On a noisy machine this is the usual good news, so it says how good. */
static char *quiet_headline(const Comparison *comparison)
{
    const Change total = comparison->total;
    if (total.stands_out)
        return g_strdup(
            "Unclear: the total moved, but whether by enough to matter is within noise");
    if (!(total.high > 0) || comparison->normalized)
        return g_strdup("Unclear: no change stands out from noise");
    return g_strdup_printf(
        "Unclear: no change stands out from noise, and growth of over %.0f%% is ruled out",
        ceil(total.high));
}

/* `place` describes the largest cause, and is NULL if there is none. */
static char *unclear_headline(const Comparison *comparison, const Cause *cause, const char *place,
                              const char *threshold)
{
    const Change total = comparison->total;
    if (comparison->lacks_reference)
        return g_strdup_printf("Unclear: %s, but other work shrank", place);
    if (cause && fabs(cause->change.cost) >= comparison->threshold)
        return g_strdup_printf("Unclear: %s, but the total did not fall", place);
    if (cause)
        return g_strdup_printf("Unclear: %s, under %s%%%s, and all else is within noise", place,
                               threshold, isnan(total.percent) ? "" : " of the whole");
    if (comparison->finding == FINDING_WAITS_FOR_CPU)
        return g_strdup_printf("Unclear: %s waiting for a CPU, and all else is within noise",
                               total.percent > 0 ? "more" : "less");
    g_autofree char *change = describe_total(comparison);
    if (fabs(total.percent) >= comparison->threshold && isnan(total.low))
        return g_strdup_printf("Unclear: %s, but too few runs to tell that from noise", change);
    return quiet_headline(comparison);
}

/* NULL where the causes say more. */
static char *finding_headline(const Comparison *comparison, const char *total)
{
    const Change length = comparison->run_length;
    const Parallelism threads = comparison->parallelism;
    if (comparison->finding == FINDING_THROUGHOUT)
        return g_strdup_printf("%s: nearly all functions %s", total,
                               comparison->total.percent > 0 ? "grew" : "shrank");
    if (comparison->finding == FINDING_WAITS_MORE)
        return g_strdup_printf("The runs wait more: they take %s, up from %s",
                               number_with_unit(length.after, UNIT_SECONDS).text,
                               number_with_unit(length.before, UNIT_SECONDS).text);
    if (comparison->finding != FINDING_PARALLELISM)
        return NULL;
    g_autofree char *place =
        threads.function != NO_SYMBOL ? sentence_name(comparison->after, threads.function) : NULL;
    const bool states_total = comparison->total.stands_out;
    return g_strdup_printf("%s%s same work%s%s ran with %s threads at once, %.1f where it had %.1f",
                           states_total ? total : "", states_total ? ": the" : "The",
                           place ? " in " : "", place ? place : "",
                           threads.after < threads.before ? "fewer" : "more", threads.after,
                           threads.before);
}

/* Rows with no total are separate results, so the first does not stand for the others. */
static size_t count_other_rows(const Comparison *comparison, const Cause *first)
{
    g_autoptr(PairIndex) rows = pair_index_new();
    for (guint i = 0; i < comparison->causes->len && isnan(comparison->total.percent) &&
                      !profile_is_distribution(comparison->after);
         i++) {
        const Cause *cause = &g_array_index(comparison->causes, Cause, i);
        if (cause->function != first->function && cause->change.cost * first->change.cost > 0 &&
            fabs(cause->change.cost) >= comparison->threshold)
            pair_index_add(rows, cause->function, 0, NULL);
    }
    return rows->count;
}

/* A stripped program has no function to blame, but its reader still wants to know which it is. */
static char *causeless_headline(const Comparison *comparison, const char *total)
{
    const Profile *after = comparison->after;
    g_autofree FunctionWeight *old = functions_by_symbol(comparison->before);
    g_autofree FunctionWeight *current = functions_by_symbol(after);
    for (SymbolId id = 0; id < after->symbols->count; id++) {
        const Symbol *symbol = profile_symbol(after, id);
        const double change = comparison_change(comparison, old[id].self, current[id].self);
        if (symbol->kind == KIND_NO_SYMBOL && change / comparison->total.percent > 0.5)
            return g_str_equal(symbol->name, NAME_UNKNOWN)
                       ? g_strdup_printf("%s, most of it in code with no symbols", total)
                       : g_strdup_printf("%s, most of it in %s, which has no symbols", total,
                                         symbol->name);
    }
    return g_strdup_printf("%s, with no single cause", total);
}

char *verdict_headline(const Comparison *comparison)
{
    if (comparison->suite)
        return suite_headline(comparison->suite);
    const Cause *cause = verdict_cause(comparison);
    g_autofree char *place = cause ? cause_sentence(comparison, cause, false) : NULL;
    const NumberText threshold =
        number_grouped(comparison->threshold < 1e-9 ? 0 : comparison->threshold);
    if (comparison->verdict == VERDICT_UNCLEAR)
        return unclear_headline(comparison, cause, place, threshold.text);
    if (comparison->verdict == VERDICT_SAME)
        return g_strdup_printf(place || comparison->total.stands_out ||
                                       comparison->after->metric.is_exact
                                   ? "No change of %s%% or more"
                                   : "No change: within noise, and less than %s%%",
                               threshold.text);
    g_autofree char *total = describe_total(comparison);
    char *finding = finding_headline(comparison, total);
    if (finding)
        return finding;
    if (!cause)
        return causeless_headline(comparison, total);
    const size_t others = count_other_rows(comparison, cause);
    if (others > 0)
        return g_strdup_printf("%s, and %zu more %s %s", place, others,
                               others == 1 ? "row" : "rows",
                               comparison->verdict == VERDICT_GREW ? "got worse" : "improved");
    if (!total_agrees(comparison, cause))
        return g_steal_pointer(&place);
    if (comparison->finding == FINDING_WAITS_FOR_CPU)
        return g_strdup_printf("%s, mostly waiting for a CPU; also, %s", total, place);
    const bool is_most = cause->change.percent / comparison->total.percent >= 0.5;
    return g_strdup_printf("%s%s %s", total, is_most ? ":" : ", partly because", place);
}

/* The most that any function's own weight may have grown by, in percent of the total. */
static double largest_growth_allowed(const Comparison *comparison)
{
    g_autofree FunctionWeight *weights = functions_by_symbol(comparison->after);
    double largest = 0;
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        /* A function cannot have grown by more than it weighs. */
        if (profile_share(comparison->before, weights[id].self) > largest &&
            kind_is_function(profile_symbol(comparison->after, id)->kind))
            largest = fmax(largest, comparison_of_function(comparison, id, RANK_BY_SELF).high);
    }
    return largest;
}

char *verdict_range(const Comparison *comparison)
{
    if (comparison->verdict != VERDICT_UNCLEAR || comparison->normalized || comparison->suite)
        return NULL;
    if (!isnan(comparison->total.low)) {
        const double largest = comparison->causes->len == 0 && !profile_has_rows(comparison->after)
                                   ? largest_growth_allowed(comparison)
                                   : 0;
        if (!(largest > 0) || largest >= comparison->total.high)
            return NULL;
        return g_strdup_printf("No function's own code grew by more than %s of the total.",
                               number_percent(largest).text);
    }
    const Cause *cell = &comparison->tests->unsettled;
    const bool has_row = cell->function != NO_SYMBOL;
    const Change change = has_row ? cell->change : comparison->total;
    if (isnan(change.percent) || change.stands_out)
        return NULL;
    g_autofree char *name = has_row ? cause_label(comparison, cell) : g_strdup("The total");
    if (!(change.low < change.high))
        return g_strdup_printf("%s changed by %s%%, and nothing says how much runs vary.", name,
                               number_change(change.percent).text);
    if (has_row && comparison->after->table->rows->len > 1 && (change.low > 0 || change.high < 0))
        return g_strdup_printf("%s changed by %s%%, but of %s rows one may move so far by chance.",
                               name, number_change(change.percent).text,
                               number_grouped(comparison->after->table->rows->len).text);
    return g_strdup_printf("%s changed by %s%%, but anything from %s%% fits these runs.", name,
                           number_change(change.percent).text,
                           number_interval(change.low, change.high).text);
}

char *verdict_evidence(const Comparison *comparison)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const size_t runs[] = {profile_runs_behind(before), profile_runs_behind(after)};
    GString *out = g_string_new(NULL);
    if (after->input->summed_count > 1)
        g_string_printf(out, "a sum of %u inputs against %zu %s", after->input->summed_count,
                        runs[0], runs[0] == 1 ? "run" : "runs");
    else if (runs[0] == runs[1])
        g_string_printf(out, "%zu %s a side", runs[0], runs[0] == 1 ? "run" : "runs");
    else
        g_string_printf(out, "%zu %s before, %zu after", runs[0], runs[0] == 1 ? "run" : "runs",
                        runs[1]);
    const double samples[] = {profile_samples_of_all_runs(before),
                              profile_samples_of_all_runs(after)};
    if (samples[0] > 0 && samples[1] > 0)
        g_string_append_printf(out, " · %s and %s samples", number_grouped(round(samples[0])).text,
                               number_grouped(round(samples[1])).text);
    const Change total = comparison->total;
    const NumberText interval = comparison_interval_text(comparison, total);
    if (total.low < total.high && !comparison->normalized)
        g_string_append_printf(out, " · total %s, 95%% interval %s%s",
                               comparison_change_text(comparison, total).text, interval.text,
                               g_str_has_suffix(interval.text, "times") ? "" : "%");
    if (comparison->run_length.stands_out)
        g_string_append_printf(
            out, " · length of a run %s, 95%% interval %s",
            number_growth(comparison->run_length.percent, comparison->run_length.before,
                          comparison->run_length.after)
                .text,
            number_interval(comparison->run_length.low, comparison->run_length.high).text);
    return g_string_free(out, false);
}

static size_t fewest_runs(const Comparison *comparison)
{
    return MIN(profile_runs_behind(comparison->before), profile_runs_behind(comparison->after));
}

const char *verdict_explanation(const Comparison *comparison)
{
    const Change total = comparison->total;
    const Cause *cause = verdict_cause(comparison);
    if (comparison->finding == FINDING_THROUGHOUT)
        return "No one function is to blame. That points to the build, such as its options or its "
               "compiler, or to the machine.";
    if (comparison->finding == FINDING_WAITS_MORE)
        return "CPU samples do not show waiting.";
    if (comparison->finding == FINDING_WAITS_FOR_CPU && comparison->verdict == VERDICT_UNCLEAR)
        return "The machine's load differed, or the number of busy threads did.";
    if (cause && cause->is_restated)
        return "Another thread is now the last to end, so the cause's times include its work "
               "beside the critical path.";
    if (comparison->verdict == VERDICT_GREW && cause && !comparison->normalized &&
        !(comparison->after->operations > 0) && total.percent < cause->change.percent / 4 &&
        !(total.high > cause->change.percent))
        return "The total did not grow with it. If the runs had a fixed duration, give the "
               "operations of each with --per.";
    if (comparison->lacks_reference)
        return "If the runs had a fixed duration, the new work crowded out the old: give the "
               "operations of each with --per.";
    return verdict_has_moved(comparison->verdict) && fewest_runs(comparison) == 1 &&
                   noise_counts_stalls(comparison->after)
               ? "In a single run a stall can look like this."
               : NULL;
}

char *verdict_advice(const Comparison *comparison)
{
    const Change total = comparison->total;
    const size_t runs = fewest_runs(comparison);
    if (comparison->finding == FINDING_WAITS_MORE)
        return g_strdup("To find where it is, record both sides with `flamepress record`.");
    if (verdict_has_moved(comparison->verdict) && runs == 1 &&
        noise_counts_stalls(comparison->after))
        return g_strdup("Five runs a side would confirm it.");
    if (comparison->verdict != VERDICT_UNCLEAR || comparison->lacks_reference)
        return NULL;
    if (comparison->finding == FINDING_WAITS_FOR_CPU)
        return g_strdup("Record the sides in turns, on a quieter machine.");
    if (runs < 3 && profile_has_rows(comparison->after) &&
        comparison->after->table->has_derived_spreads)
        return g_strdup("To settle it, record five runs or more a side: the tool's repetitions or "
                        "forks, or the files of a folder.");
    if (runs < 3)
        return g_strdup(
            "To settle it, record five runs or more a side, and give each side as a folder.");
    /* An interval narrows with the root of the number of runs. */
    const double room = fabs(comparison->threshold - fabs(total.percent));
    const double needed = ceil((double)runs * pow((total.high - total.low) / 2 / room, 2));
    if (needed > (double)runs && needed <= 100)
        return g_strdup_printf(
            "About %.0f runs a side would settle it, or fewer on a quieter machine.", needed);
    return g_strdup("Longer runs, more of them or a quieter machine would settle it.");
}

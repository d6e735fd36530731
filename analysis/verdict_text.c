#include "analysis/verdict_text.h"

#include "analysis/frame_names.h"
#include "analysis/noise.h"
#include "analysis/runs.h"

#include <math.h>

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {[VERDICT_UNCLEAR] = "unclear",
                                        [VERDICT_SAME] = "same",
                                        [VERDICT_GREW] = "grew",
                                        [VERDICT_SHRANK] = "shrank"};
    return names[verdict];
}

const char *profile_quantity(const Profile *profile)
{
    if (!(unit_seconds(profile->unit) > 0))
        return profile->unit;
    if (profile_has_waits(profile))
        return "waiting";
    return profile_counts_cpu_time(profile) ? "CPU time" : "time";
}

static bool is_time(const Profile *profile, const char *unit)
{
    return unit_seconds(unit) > 0 ||
           (!profile_has_rows(profile) &&
            (g_str_equal(unit, "cycles") || g_str_equal(unit, UNIT_SAMPLES)));
}

static bool is_plural(const char *quantity)
{
    return g_str_has_suffix(quantity, "s");
}

NumberText sentence_weight(double weight, const char *unit)
{
    enum { MIN_ROUNDED = 10 };
    const bool is_many = g_str_equal(unit, UNIT_SAMPLES) && weight >= MIN_ROUNDED;
    return weight == 0 ? (NumberText){"nothing"}
                       : number_with_unit(is_many ? round(weight) : weight, unit);
}

static void append_movement(GString *out, const Comparison *comparison, const Cause *cause)
{
    enum { MAX_SURE_RATIO = 20 }; /* A larger one rests on a few samples before. */
    const Change change = cause->change;
    const char *unit = profile_unit_of(comparison->after, cause->function);
    const double ratio = change.after / change.before;
    const bool lasts = is_time(comparison->after, unit);
    if (comparison->normalized)
        g_string_append_printf(
            out, "went from %s to %s",
            number_percent(profile_share(comparison->before, change.before)).text,
            number_percent(profile_share(comparison->after, change.after)).text);
    else if ((change.before == 0 || change.after == 0) && !profile_has_rows(comparison->after))
        g_string_append_printf(out, "went from %s to %s", sentence_weight(change.before, unit).text,
                               sentence_weight(change.after, unit).text);
    else if (change.before == 0 || change.after == 0)
        g_string_append(out, change.before == 0 ? "is new" : "is gone");
    else if (ratio >= MAX_SURE_RATIO && !isnan(comparison->after->total) &&
             !comparison->after->is_exact)
        g_string_append_printf(out, "went from %s to %s",
                               number_in_column(change.before, unit).text,
                               number_with_unit(change.after, unit).text);
    else if (ratio >= 2 && !lasts && is_plural(unit) && !profile_has_rows(comparison->after))
        g_string_append_printf(out, "takes %s as many %s", number_times(ratio).text, unit);
    else if (ratio >= 2)
        g_string_append_printf(out, lasts ? "takes %s as long" : "is %s as large",
                               number_times(ratio).text);
    else if (ratio > 1)
        g_string_append_printf(out, lasts ? "takes %.0f%% longer" : "grew by %.0f%%",
                               fmax((ratio - 1) * 100, 1));
    else
        g_string_append_printf(out, lasts ? "takes %.0f%% less time" : "shrank by %.0f%%",
                               CLAMP((1 - ratio) * 100, 1, 99));
}

static char *describe_cause(const Comparison *comparison, const Cause *cause, bool names_caller)
{
    g_autofree char *function = sentence_name(comparison->after, cause->function);
    g_autofree char *caller =
        cause->caller != NO_SYMBOL ? sentence_name(comparison->after, cause->caller) : NULL;
    /* Samples do not prove that a call was never made, only that it cost next to nothing. */
    const bool counts_calls = profile_has_estimated_stacks(comparison->after);
    const double weight = cause->is_new ? cause->change.after : cause->change.before;
    if (caller && (cause->is_new || cause->is_gone) && !counts_calls)
        return g_strdup_printf("%s %s spends %s in %s", caller, cause->is_new ? "now" : "no longer",
                               sentence_weight(weight, comparison->after->unit).text, function);
    if (caller && (cause->is_new || cause->is_gone))
        return g_strdup_printf("%s %s %s", caller, cause->is_new ? "now calls" : "no longer calls",
                               function);
    GString *out = g_string_new(function);
    if (caller && names_caller)
        g_string_append_printf(out, ", called from %s,", caller);
    append_movement(g_string_append_c(out, ' '), comparison, cause);
    return g_string_free(out, false);
}

char *cause_sentence(const Comparison *comparison, const Cause *cause)
{
    return describe_cause(comparison, cause, true);
}

char *cause_line(const Cause *cause)
{
    if (cause->line == 0)
        return NULL;
    return cause->file
               ? g_strdup_printf("%s:%u", path_tail(span_of(cause->file), 1).data, cause->line)
               : g_strdup_printf("line %u", cause->line);
}

/* "18% more CPU time", "39 times the cycles". */
static char *describe_total(const Comparison *comparison)
{
    const Change total = comparison->total;
    const char *quantity = profile_quantity(comparison->after);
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

static bool has_moved(Verdict verdict)
{
    return verdict == VERDICT_GREW || verdict == VERDICT_SHRANK;
}

/* Whether the total went the cause's way, by enough to matter and not just by chance. */
static bool total_agrees(const Comparison *comparison, const Cause *cause)
{
    const Change total = comparison->total;
    const double part = total.percent / cause->change.percent;
    return fabs(total.percent) >= comparison->threshold / 2 &&
           (total.stands_out ? part > 0 : part >= 0.5) &&
           !g_str_equal(comparison->after->unit, UNIT_PERCENT);
}

const Cause *verdict_cause(const Comparison *comparison)
{
    for (guint i = 0; i < comparison->causes->len; i++) {
        const Cause *cause = &g_array_index(comparison->causes, Cause, i);
        if (!has_moved(comparison->verdict) ||
            (cause->change.percent > 0) == (comparison->verdict == VERDICT_GREW))
            return cause;
    }
    return NULL;
}

/* The row that comes nearest to standing out, or NO_SYMBOL if the sides have none in common. */
static SymbolId clearest_row(const Comparison *comparison)
{
    SymbolId best = NO_SYMBOL;
    double best_score = -1;
    for (SymbolId id = 0; id < comparison->after->symbols->count; id++) {
        if (table_find_row(comparison->after->table, id) == NO_ROW)
            continue;
        const Change change = comparison_of_function(comparison, id, RANK_BY_SELF);
        const double width = change.high > change.low ? change.high - change.low : 100;
        if (fabs(change.percent) / width > best_score) {
            best = id;
            best_score = fabs(change.percent) / width;
        }
    }
    return best;
}

static bool shares_no_row(const Comparison *comparison)
{
    return profile_has_rows(comparison->after) && isnan(comparison->total.percent) &&
           clearest_row(comparison) == NO_SYMBOL;
}

/* `place` describes the largest cause, and is NULL if there is none. */
static char *unclear_headline(const Comparison *comparison, const char *place,
                              const char *threshold)
{
    const Change total = comparison->total;
    if (comparison->lacks_reference)
        return g_strdup_printf("Unclear: %s, but other work shrank", place);
    if (place)
        return g_strdup_printf("Unclear: %s, under %s%%%s, and all else is within noise", place,
                               threshold, isnan(total.percent) ? "" : " of the whole");
    if (shares_no_row(comparison))
        return g_strdup("Unclear: the two sides have no row in common");
    g_autofree char *change = describe_total(comparison);
    if (fabs(total.percent) >= comparison->threshold && isnan(total.low))
        return g_strdup_printf("Unclear: %s, but too few runs to tell that from noise", change);
    return g_strdup(
        total.stands_out
            ? "Unclear: the total moved, but whether by enough to matter is within noise"
            : "Unclear: no change stands out from noise");
}

char *verdict_headline(const Comparison *comparison)
{
    const Cause *cause = verdict_cause(comparison);
    g_autofree char *place = cause ? describe_cause(comparison, cause, false) : NULL;
    const NumberText threshold =
        number_grouped(comparison->threshold < 1e-9 ? 0 : comparison->threshold);
    if (comparison->verdict == VERDICT_UNCLEAR)
        return unclear_headline(comparison, place, threshold.text);
    if (comparison->verdict == VERDICT_SAME)
        return g_strdup_printf(place || comparison->total.stands_out || comparison->after->is_exact
                                   ? "No change of %s%% or more"
                                   : "No change: within noise, and less than %s%%",
                               threshold.text);
    g_autofree char *total = describe_total(comparison);
    if (!cause)
        return g_strdup_printf("%s, with no single cause", total);
    if (!total_agrees(comparison, cause))
        return g_steal_pointer(&place);
    const bool is_most = cause->change.percent / comparison->total.percent >= 0.5;
    return g_strdup_printf("%s%s %s", total, is_most ? ":" : ", partly because", place);
}

char *verdict_range(const Comparison *comparison)
{
    if (comparison->verdict != VERDICT_UNCLEAR || comparison->normalized)
        return NULL;
    const SymbolId row = profile_has_rows(comparison->after) && isnan(comparison->total.percent)
                             ? clearest_row(comparison)
                             : NO_SYMBOL;
    const Change change = row != NO_SYMBOL ? comparison_of_function(comparison, row, RANK_BY_SELF)
                                           : comparison->total;
    if (isnan(change.percent) || change.stands_out)
        return NULL;
    g_autofree char *name =
        row != NO_SYMBOL ? sentence_name(comparison->after, row) : g_strdup("The total");
    if (!(change.low < change.high))
        return g_strdup_printf("%s changed by %s%%, and nothing says how much runs vary.", name,
                               number_change(change.percent).text);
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
    if (after->summed_count > 1)
        g_string_printf(out, "a sum of %u inputs against %zu %s", after->summed_count, runs[0],
                        runs[0] == 1 ? "run" : "runs");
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
    return g_string_free(out, false);
}

char *verdict_advice(const Comparison *comparison)
{
    const Change total = comparison->total;
    const size_t runs =
        MIN(profile_runs_behind(comparison->before), profile_runs_behind(comparison->after));
    const Cause *cause = verdict_cause(comparison);
    if (comparison->verdict == VERDICT_GREW && cause && !comparison->normalized &&
        !(comparison->after->operations > 0) && total.percent < cause->change.percent / 4 &&
        !(total.high > cause->change.percent))
        return g_strdup("The total did not grow with it. If the runs had a fixed duration, give "
                        "the operations of each with --per.");
    if (comparison->lacks_reference)
        return g_strdup("If the runs had a fixed duration, the new work crowded out the old: give "
                        "the operations of each with --per.");
    if (has_moved(comparison->verdict) && runs == 1 && noise_counts_stalls(comparison->after))
        return g_strdup("In a single run a stall can look like this. Five runs a side would "
                        "confirm it.");
    if (comparison->verdict != VERDICT_UNCLEAR)
        return NULL;
    if (shares_no_row(comparison))
        return g_strdup("Rows pair by name and unit, so give them the same names on both sides.");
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

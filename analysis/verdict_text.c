#include "analysis/verdict_text.h"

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
    const char *metric = profile->metric ? profile->metric : "";
    return g_str_has_prefix(metric, "cpu") || g_str_has_prefix(metric, "task-clock") ? "CPU time"
                                                                                     : "time";
}

static bool is_time(const Profile *profile)
{
    return unit_seconds(profile->unit) > 0 || g_str_equal(profile->unit, "cycles") ||
           (g_str_equal(profile->unit, UNIT_SAMPLES) && !profile_has_rows(profile));
}

static void append_movement(GString *out, const Comparison *comparison, Change change)
{
    enum { MAX_SURE_RATIO = 20 }; /* A larger one rests on a few samples before. */
    const char *unit = comparison->after->unit;
    const double ratio = change.after / change.before;
    const bool lasts = is_time(comparison->after) && !isnan(comparison->after->total);
    if (comparison->normalized)
        g_string_append_printf(
            out, "went from %s to %s",
            number_percent(profile_share(comparison->before, change.before)).text,
            number_percent(profile_share(comparison->after, change.after)).text);
    else if (change.before == 0 || change.after == 0)
        g_string_append(out, change.before == 0 ? "is new" : "is gone");
    else if (ratio >= MAX_SURE_RATIO && !isnan(comparison->after->total))
        g_string_append_printf(out, "went from %s to %s",
                               number_in_column(change.before, unit).text,
                               number_with_unit(change.after, unit).text);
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
    if (caller && (cause->is_new || cause->is_gone))
        return g_strdup_printf("%s %s %s", caller, cause->is_new ? "now calls" : "no longer calls",
                               function);
    GString *out = g_string_new(function);
    if (caller && names_caller)
        g_string_append_printf(out, ", called from %s,", caller);
    append_movement(g_string_append_c(out, ' '), comparison, cause->change);
    return g_string_free(out, false);
}

char *cause_sentence(const Comparison *comparison, const Cause *cause)
{
    return describe_cause(comparison, cause, true);
}

/* "18% more CPU time", "39 times the cycles". */
static char *describe_total(const Comparison *comparison)
{
    const Change total = comparison->total;
    const char *quantity = profile_quantity(comparison->after);
    const char *each = comparison->after->operations > 0 ? " per operation" : "";
    if (total.percent >= 100 && total.before > 0)
        return g_strdup_printf("%s the %s%s", number_times(total.after / total.before).text,
                               quantity, each);
    const char *less = g_str_has_suffix(quantity, "s") ? "fewer" : "less";
    return g_strdup_printf("%s %s %s%s", number_percent(fabs(total.percent)).text,
                           total.percent > 0 ? "more" : less, quantity, each);
}

static bool has_moved(Verdict verdict)
{
    return verdict == VERDICT_GREW || verdict == VERDICT_SHRANK;
}

/* Whether the total went the verdict's way, by enough to matter. */
static bool total_agrees(const Comparison *comparison)
{
    const double percent =
        comparison->total.percent * (comparison->verdict == VERDICT_GREW ? 1 : -1);
    return percent >= comparison->threshold / 2 &&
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

char *verdict_headline(const Comparison *comparison)
{
    const Cause *cause = verdict_cause(comparison);
    g_autofree char *place = cause ? describe_cause(comparison, cause, false) : NULL;
    g_autofree char *total = describe_total(comparison);
    const NumberText threshold =
        number_grouped(comparison->threshold < 1e-9 ? 0 : comparison->threshold);
    if (comparison->verdict == VERDICT_SAME && (place || comparison->total.stands_out))
        return g_strdup_printf("No change of %s%% or more", threshold.text);
    if (comparison->verdict == VERDICT_SAME)
        return g_strdup_printf("No change: within noise, and less than %s%%", threshold.text);
    if (comparison->verdict == VERDICT_UNCLEAR && comparison->lacks_reference)
        return g_strdup_printf("Unclear: %s, but other work shrank", place);
    if (comparison->verdict == VERDICT_UNCLEAR && place)
        return g_strdup_printf("Unclear: %s, under %s%% of the whole, and all else is within noise",
                               place, threshold.text);
    if (comparison->verdict == VERDICT_UNCLEAR &&
        fabs(comparison->total.percent) >= comparison->threshold && isnan(comparison->total.low))
        return g_strdup_printf("Unclear: %s, but too few runs to tell that from noise", total);
    if (comparison->verdict == VERDICT_UNCLEAR)
        return g_strdup(
            comparison->total.stands_out
                ? "Unclear: the total moved, but whether by enough to matter is within noise"
                : "Unclear: no change stands out from noise");
    if (!place)
        return g_strdup_printf("%s, with no single cause", total);
    return total_agrees(comparison) ? g_strdup_printf("%s: %s", total, place)
                                    : g_steal_pointer(&place);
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
    if (total.low < total.high && !comparison->normalized)
        g_string_append_printf(
            out, " · total %s, 95%% interval %s%s", comparison_change_text(comparison, total).text,
            comparison_interval_text(comparison, total).text, total.percent > 100 ? "" : "%");
    return g_string_free(out, false);
}

char *verdict_advice(const Comparison *comparison)
{
    const Change total = comparison->total;
    const size_t runs =
        MIN(profile_runs_behind(comparison->before), profile_runs_behind(comparison->after));
    const Cause *cause = verdict_cause(comparison);
    if (comparison->verdict == VERDICT_GREW && cause && !comparison->normalized &&
        !(comparison->after->operations > 0) && total.percent < cause->change.percent / 4)
        return g_strdup("The total did not grow with it. If the runs had a fixed duration, give "
                        "the operations of each with --per.");
    if (comparison->lacks_reference)
        return g_strdup("If the runs had a fixed duration, the new work crowded out the old: give "
                        "the operations of each with --per.");
    if (comparison->verdict != VERDICT_UNCLEAR)
        return NULL;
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

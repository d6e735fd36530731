#include "analysis/comparison/cause_text.h"

#include "analysis/names/frame_names.h"

#include <math.h>

/* A larger ratio rests on a few samples before, so the two weights are given instead. */
#define MAX_SURE_RATIO 20

/* A smaller change in the number of calls is not worth a word. */
#define MIN_CALLS_RATIO 1.1

const char *metric_quantity_name(Metric metric)
{
    static const char *const names[] = {[QUANTITY_CPU_TIME] = "CPU time",
                                        [QUANTITY_WAITING] = "waiting",
                                        [QUANTITY_WALL_TIME] = "thread time",
                                        [QUANTITY_ELAPSED] = "elapsed time"};
    const char *name = metric.quantity < G_N_ELEMENTS(names) ? names[metric.quantity] : NULL;
    return unit_seconds(metric.unit) <= 0 ? metric.unit : name ? name : "time";
}

NumberText sentence_weight(double weight, const char *unit)
{
    enum { MIN_ROUNDED = 10 };
    const bool is_many = g_str_equal(unit, UNIT_SAMPLES) && weight >= MIN_ROUNDED;
    return weight == 0 ? (NumberText){"nothing"}
                       : number_with_unit(is_many ? round(weight) : weight, unit);
}

static void append_from_to(GString *out, NumberText before, NumberText after)
{
    g_string_append_printf(out, "went from %s to %s", before.text, after.text);
}

NumberText sentence_value(double value, const char *unit)
{
    return g_str_equal(unit, UNIT_UNKNOWN) ? number_grouped(value) : number_with_unit(value, unit);
}

/* "is 50% slower, at 500 MB/s". A score that is no speed only falls. */
static void append_rate(GString *out, const Cause *cause)
{
    const double ratio = cause->change.after / cause->change.before;
    const char *name = cause->metric.name ? cause->metric.name : "";
    const bool is_speed =
        unit_is_rate(cause->metric.unit) || unit_is_rate(name) || strcasestr(name, "throughput");
    if (ratio >= 2)
        g_string_append_printf(out, is_speed ? "is %s as fast" : "is %s as high",
                               number_times(ratio).text);
    else if (ratio > 1)
        g_string_append_printf(out, is_speed ? "is %.0f%% faster" : "rose by %.0f%%",
                               fmax((ratio - 1) * 100, 1));
    else
        g_string_append_printf(out, is_speed ? "is %.0f%% slower" : "fell by %.0f%%",
                               CLAMP((1 - ratio) * 100, 1, 99));
    g_string_append_printf(out, is_speed ? ", at %s" : ", to %s",
                           sentence_value(cause->change.after, cause->metric.unit).text);
}

static void append_ratio(GString *out, const Profile *profile, const Cause *cause)
{
    const char *unit = cause->metric.unit;
    const double ratio = cause->change.after / cause->change.before;
    const bool has_stacks = !profile_has_rows(profile);
    const bool lasts =
        unit_seconds(unit) > 0 ||
        (has_stacks && (g_str_equal(unit, "cycles") || g_str_equal(unit, UNIT_SAMPLES)));
    if (ratio >= 2 && !lasts && is_plural(unit) && has_stacks)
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

static void append_movement(GString *out, const Comparison *comparison, const Cause *cause)
{
    const Profile *after = comparison->after;
    const Change change = cause->change;
    const char *unit = cause->metric.unit;
    const bool has_zero = change.before == 0 || change.after == 0;
    if (comparison->normalized)
        append_from_to(out, number_percent(profile_share(comparison->before, change.before)),
                       number_percent(profile_share(after, change.after)));
    else if (has_zero && !profile_has_rows(after))
        append_from_to(out, sentence_weight(change.before, unit),
                       sentence_weight(change.after, unit));
    else if (has_zero && (cause->is_new || cause_is_removed(cause)))
        g_string_append(out, cause->is_new ? "is new" : "is gone");
    else if (has_zero || cause->metric.quantity == QUANTITY_ALLOCATION ||
             profile_is_distribution(after))
        append_from_to(out, number_in_column(change.before, unit),
                       sentence_value(change.after, unit));
    else if (cause->metric.better == BETTER_HIGHER)
        append_rate(out, cause);
    else if (change.after / change.before >= MAX_SURE_RATIO && !isnan(after->total) &&
             !after->metric.is_exact)
        append_from_to(out, number_in_column(change.before, unit),
                       number_with_unit(change.after, unit));
    else
        append_ratio(out, after, cause);
}

NumberText cause_calls(const Cause *cause)
{
    const double before = round(cause->calls[BEFORE]);
    const double after = round(cause->calls[AFTER]);
    if (!(before > 0 && after > 0) || fmax(before, after) / fmin(before, after) < MIN_CALLS_RATIO)
        return (NumberText){""};
    return number_printf("%s to %s", number_grouped(before).text, number_grouped(after).text);
}

char *cause_sentence(const Comparison *comparison, const Cause *cause, bool names_caller)
{
    g_autofree char *function = sentence_name(comparison->after, cause->function);
    g_autofree char *caller =
        cause->caller != NO_SYMBOL ? sentence_name(comparison->after, cause->caller) : NULL;
    /* Samples do not prove that a call was never made, only that it cost next to nothing. */
    const bool counts_calls = profile_has_estimated_stacks(comparison->after);
    const double weight = cause->is_new ? cause->change.after : cause->change.before;
    if (caller && (cause->is_new || cause_is_removed(cause)) && !counts_calls)
        return g_strdup_printf("%s %s spends %s in %s", caller, cause->is_new ? "now" : "no longer",
                               sentence_weight(weight, comparison->after->metric.unit).text,
                               function);
    if (caller && (cause->is_new || cause_is_removed(cause)))
        return g_strdup_printf("%s %s %s", caller, cause->is_new ? "now calls" : "no longer calls",
                               function);
    GString *out = g_string_new(function);
    if (cause->metric.quantity == QUANTITY_TAIL)
        g_string_append(out, " at p99");
    if (caller && names_caller)
        g_string_append_printf(out, ", called from %s,", caller);
    append_movement(g_string_append_c(out, ' '), comparison, cause);
    if (*cause_calls(cause).text)
        g_string_append_printf(out, ", as its calls went from %s", cause_calls(cause).text);
    return g_string_free(out, false);
}

char *cause_label(const Comparison *comparison, const Cause *cause)
{
    g_autofree char *name = sentence_name(comparison->after, cause->function);
    const char *remark = cause->is_new                                  ? "new"
                         : cause_is_removed(cause)                      ? "gone"
                         : cause_is_of_chosen_metric(comparison, cause) ? NULL
                                                                        : cause->metric.name;
    return remark ? g_strdup_printf("%s (%s)", name, remark) : g_steal_pointer(&name);
}

char *cause_line(const Cause *cause)
{
    if (cause->line == 0)
        return NULL;
    return cause->file
               ? g_strdup_printf("%s:%u", path_tail(span_of(cause->file), 1).data, cause->line)
               : g_strdup_printf("line %u", cause->line);
}

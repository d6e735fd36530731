#include "layout/report/changes.h"

#include <math.h>

static double difference_of(const Comparison *comparison, const FunctionChange *change)
{
    return comparison_difference(comparison, change->before.self, change->after.self);
}

static NumberText amount_of(const Profile *profile, double weight, bool as_share)
{
    if (weight == 0)
        return (NumberText){"nothing"};
    return as_share ? telling_share(profile, weight) : number_with_unit(weight, profile->unit);
}

static void tell_change(const Telling *telling, GString *text, const FunctionChange *change)
{
    const Comparison *comparison = telling->comparison;
    const double percent = comparison_change(comparison, change->before.self, change->after.self);
    const bool as_shares =
        comparison->normalized || g_str_equal(comparison->after->unit, UNIT_PERCENT);
    const bool has_callees =
        change->before.total > change->before.self || change->after.total > change->after.self;
    telling_say(text, "%s %s the most%s, from %s to %s", telling_name(telling, change->symbol),
                difference_of(comparison, change) > 0 ? "grew" : "shrank",
                has_callees ? " in its own code" : "",
                amount_of(comparison->before, change->before.self, as_shares).text,
                amount_of(comparison->after, change->after.self, as_shares).text);
    if (!as_shares && isfinite(percent))
        g_string_append_printf(text, ": %s%% of the total before", number_change(percent).text);
    g_string_append_c(text, '.');
}

static void tell_gone(Telling *telling)
{
    const Comparison *comparison = telling->comparison;
    double gone = 0;
    for (guint i = 0; i < comparison->gone->len; i++)
        gone += profile_node(comparison->before, g_array_index(comparison->gone, NodeId, i))->total;
    if (!comparison->before->table && profile_share(comparison->before, gone) >= WORTH_A_WORD)
        telling_say(telling->rest, "Call paths that held %s are gone.",
                    telling_share(comparison->before, gone).text);
}

/* The reader came to learn why the total moved, so a change in its direction comes first, unless
 * one in the other is much larger. */
static const FunctionChange *leading_change(const Comparison *comparison,
                                            const FunctionChange *grew,
                                            const FunctionChange *shrank)
{
    if (!grew || !shrank)
        return grew ? grew : shrank;
    const double moved =
        comparison->normalized ? 0 : comparison->after->total - comparison->before->total;
    const double up = difference_of(comparison, grew) * (moved > 0 ? 2 : 1);
    const double down = -difference_of(comparison, shrank) * (moved < 0 ? 2 : 1);
    return up >= down ? grew : shrank;
}

void changes_tell(Telling *telling)
{
    const Comparison *comparison = telling->comparison;
    g_autoptr(GArray) changes = comparison_functions(comparison, RANK_BY_SELF);
    const FunctionChange *grew = NULL;
    const FunctionChange *shrank = NULL;
    for (guint i = changes->len; i-- > 0;) {
        const FunctionChange *change = &g_array_index(changes, FunctionChange, i);
        grew = difference_of(comparison, change) > 0 ? change : grew;
        shrank = difference_of(comparison, change) < 0 ? change : shrank;
    }
    if (!grew && !shrank) {
        telling_say(telling->lead, "No %s changed.",
                    comparison->after->table ? "row" : "function’s own weight");
        return;
    }
    const FunctionChange *first = leading_change(comparison, grew, shrank);
    tell_change(telling, telling->lead, first);
    if (grew && shrank)
        tell_change(telling, telling->rest, first == grew ? shrank : grew);
    tell_gone(telling);
    telling->path = telling_path_to(telling, first->after.symbol, first == grew ? 1 : -1);
}

static double relative_change(const FunctionChange *change)
{
    return change->after.symbol != NO_SYMBOL && change->before.self > 0
               ? (change->after.self / change->before.self - 1) * 100
               : 0;
}

void changes_tell_counters(Telling *telling)
{
    g_autoptr(GArray) changes = comparison_functions(telling->comparison, RANK_BY_SELF);
    const FunctionChange *most = &g_array_index(changes, FunctionChange, 0);
    for (guint i = 1; i < changes->len; i++) {
        const FunctionChange *change = &g_array_index(changes, FunctionChange, i);
        most = fabs(relative_change(change)) > fabs(relative_change(most)) ? change : most;
    }
    if (changes->len > 0 && fabs(relative_change(most)) > 0)
        telling_say(telling->lead, "%s changed the most for its size: %s%%.",
                    telling_name(telling, most->symbol), number_change(relative_change(most)).text);
    else
        telling_say(telling->lead, "No counter that ran in both changed.");
}

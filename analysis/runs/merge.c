#include "analysis/runs/merge.h"

#include "analysis/distributions.h"
#include "analysis/functions.h"
#include "analysis/runs/conversion.h"
#include "analysis/runs/description.h"
#include "model/error.h"

#include <math.h>

NodeId profile_find_frame(const Profile *profile, NodeId parent, SymbolId symbol)
{
    const NodeId same = tree_find_child(profile->tree, parent, symbol);
    if (same != NO_NODE || parent != ROOT)
        return same;
    const Symbol *frame = profile_symbol(profile, symbol);
    const SymbolId twin =
        symbols_find(profile->symbols, symbol_name(frame), frame->kind != KIND_COMMAND);
    return twin == NO_SYMBOL ? NO_NODE : tree_find_child(profile->tree, ROOT, twin);
}

static bool check_addable(const Profile *sum, const Profile *other, GError **error)
{
    if (sum->metric.unit != other->metric.unit) {
        return fail(error, ERROR_INPUT,
                    "%s is in %s and %s is in %s, so they cannot be added; choose one event with "
                    "--metric, or name a missing unit with --unit",
                    sum->input->name, sum->metric.unit, other->input->name, other->metric.unit);
    }
    if (sum->distributions && other->distributions &&
        sum->distributions->unit != other->distributions->unit) {
        return fail(error, ERROR_INPUT,
                    "%s has values in %s and %s in %s, so they cannot be added; name a missing "
                    "unit with --unit",
                    sum->input->name, sum->distributions->unit, other->input->name,
                    other->distributions->unit);
    }
    if (profile_events_differ(sum, other)) {
        return fail(error, ERROR_INPUT,
                    "%s counts %s and %s counts %s, so they cannot be added; choose one event with "
                    "--metric, or draw them side by side",
                    sum->input->name, sum->metric.name, other->input->name, other->metric.name);
    }
    if (profile_has_rows(sum) != profile_has_rows(other)) {
        return fail(error, ERROR_INPUT,
                    "one of %s and %s is a table and the other has stacks, so they cannot be "
                    "added; draw them apart",
                    sum->input->name, other->input->name);
    }
    /* One histogram may be called `usecs` and the next `msecs`. */
    const bool are_values = profile_is_distribution(sum) && profile_is_distribution(other) &&
                            sum->metric.name && unit_seconds(unit_canonical(sum->metric.name)) > 0;
    if (profile_has_rows(sum) && sum->metric.name != other->metric.name && !are_values) {
        return fail(error, ERROR_INPUT,
                    "%s counts “%s” and %s counts “%s”; choose a column of both with --metric",
                    sum->input->name, sum->metric.name, other->input->name, other->metric.name);
    }
    return true;
}

bool profile_make_addable(Profile *sum, Profile *other, GError **error)
{
    if (other->symbols != sum->symbols) {
        g_autofree SymbolId *imported = g_new(SymbolId, other->symbols->count + 1);
        for (SymbolId id = 0; id < other->symbols->count; id++) {
            const Symbol *symbol = profile_symbol(other, id);
            imported[id] = symbols_intern_like(sum->symbols, symbol_name(symbol), *symbol);
        }
        profile_map_symbols(other, sum->symbols, imported);
    }
    profiles_convert_units((Profile *[]){sum, other}, 2);
    return check_addable(sum, other, error);
}

/* Once either side states figures, the sum has to state them for both. */
static void merge_stated(Profile *sum, const Profile *other)
{
    if (sum->stated->len == 0 && other->stated->len == 0)
        return;
    g_autofree FunctionWeight *ours = functions_by_symbol(sum);
    g_autofree FunctionWeight *theirs = functions_by_symbol(other);
    g_array_set_size(sum->stated, 0);
    for (SymbolId id = 0; id < sum->symbols->count; id++) {
        const FunctionWeight both = {id, ours[id].self + theirs[id].self,
                                     ours[id].total + theirs[id].total,
                                     ours[id].calls + theirs[id].calls};
        if (both.total > 0 || both.calls > 0)
            g_array_append_val(sum->stated, both);
    }
}

/* Such a list is true of the sum only if both sides have one. */
static void join_lists(GArray *sum, const GArray *other)
{
    if (other->len == 0)
        g_array_set_size(sum, 0);
    if (sum->len > 0)
        g_array_append_vals(sum, other->data, other->len);
}

void profile_add_stacks(Profile *sum, Profile *other)
{
    merge_stated(sum, other);
    NodeId *moved_to = g_new0(NodeId, other->tree->count);
    for (NodeId id = 1; id < other->tree->count; id++) {
        const Node *node = profile_node(other, id);
        moved_to[id] = profile_find_frame(sum, moved_to[node->parent], node->symbol);
        if (moved_to[id] == NO_NODE)
            moved_to[id] = tree_child(sum->tree, moved_to[node->parent], node->symbol);
        tree_add(sum->tree, moved_to[id], node->self);
    }
    profile_adopt(other, (Transformed){tree_new(), moved_to});
    join_lists(sum->waits, other->waits);
    join_lists(sum->calls, other->calls);
    join_lists(sum->lines, other->lines);
    profile_sum(sum);
}

static bool add_rows(Profile *sum, const Profile *other, GError **error)
{
    for (size_t row = 0; row < other->table->rows->len; row++) {
        const SymbolId name = table_row_at(other->table, row)->name;
        if (!table_add_row(sum->table, name, other->table, row)) {
            return fail(error, ERROR_INPUT,
                        "%s and %s give “%s” in different units; draw them apart", sum->input->name,
                        other->input->name, profile_symbol(sum, name)->name);
        }
    }
    sum->table->overlapping |= other->table->overlapping;
    profile_sum(sum);
    return true;
}

static void add_metric(Profile *sum, const Profile *other)
{
    Metric *metric = &sum->metric;
    const char *other_name = other->metric.name;
    if (metric->name && other_name && metric->name != other_name) {
        input_note(sum->input, NOTE_SELECTION, 0, "This adds up %s and %s.", metric->name,
                   other_name);
    }
    /* Nothing but the metric says which events these are, and the next input is held against it. */
    if (g_str_equal(metric->unit, UNIT_EVENTS))
        metric->name = metric->name ? metric->name : other_name;
    else if (metric->name != other_name)
        metric->name = NULL;
    if (metric->quantity != other->metric.quantity)
        metric->quantity = QUANTITY_OTHER;
    metric->is_exact &= other->metric.is_exact;
}

void profile_add_totals(Profile *sum, const Profile *other)
{
    sum->total += other->total;
    sum->samples = sum->samples > 0 && other->samples > 0 ? sum->samples + other->samples : 0;
    sum->lump = fmax(sum->lump, other->lump);
    sum->samples_are_rounded |= other->samples_are_rounded;
    add_metric(sum, other);
}

void profile_add_distributions(Profile *sum, const Profile *other, bool as_run)
{
    if (!other->distributions)
        g_clear_pointer(&sum->distributions, distributions_free);
    if (sum->distributions)
        distributions_add(sum->distributions, other->distributions, as_run);
    if (profile_is_distribution(sum))
        profile_order_rows(sum);
}

static bool add_profile(Profile *sum, Profile *other, GError **error)
{
    if (!profile_make_addable(sum, other, error))
        return false;
    if (g_str_equal(sum->metric.unit, UNIT_PERCENT)) {
        return fail(error, ERROR_INPUT,
                    "%s and %s give only percentages, of unknown wholes, so they cannot be added; "
                    "draw them side by side",
                    sum->input->name, other->input->name);
    }
    /* The rows of a log of latencies are means, which do not add up, but its values do. */
    if (profile_is_distribution(sum) && profile_is_distribution(other) &&
        !metric_adds_up(sum->metric)) {
        profile_add_distributions(sum, other, false);
        g_array_set_size(sum->runs, 0);
        g_clear_pointer(&sum->times, times_free);
        tabulate_percentiles(sum, sum->distributions->series->len > 1);
        return true;
    }
    if (isnan(sum->total) &&
        !(profile_has_rows(sum) && !sum->table->overlapping && metric_adds_up(sum->metric))) {
        return fail(error, ERROR_INPUT,
                    "“%s” does not add up; merge with another --metric, or put repeated runs in a "
                    "folder",
                    sum->metric.name ? sum->metric.name : sum->metric.unit);
    }
    if (!profile_has_rows(sum))
        profile_add_stacks(sum, other);
    else if (!add_rows(sum, other, error))
        return false;
    profile_add_totals(sum, other);
    profile_add_distributions(sum, other, false);
    /* The parts share neither their runs nor a clock. */
    g_array_set_size(sum->runs, 0);
    g_clear_pointer(&sum->times, times_free);
    const char *limit = profile_exceeded(sum);
    return !limit ||
           fail(error, ERROR_INPUT, "%s: %s; merge fewer inputs", other->input->name, limit);
}

Profile *input_partner(const Input *input, const Profile *profile)
{
    if (profile == input_profile(profile->input))
        return input_profile(input);
    for (guint i = 1; i < input->profiles->len; i++) {
        Profile *partner = input->profiles->pdata[i];
        if (partner->metric.name == profile->metric.name)
            return partner;
    }
    return NULL;
}

bool input_merge(Input *sum, Input *other, GError **error)
{
    for (guint i = sum->profiles->len; i-- > 0;) {
        Profile *partner = input_partner(other, sum->profiles->pdata[i]);
        if (!partner)
            g_ptr_array_remove_index(sum->profiles, i);
        else if (!add_profile(sum->profiles->pdata[i], partner, error))
            return false;
    }
    description_add(sum, other);
    return true;
}

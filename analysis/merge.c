#include "analysis/merge.h"

#include "analysis/conversion.h"
#include "analysis/functions.h"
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
    if (sum->unit != other->unit) {
        return fail(error, ERROR_INPUT,
                    "%s is in %s and %s is in %s, so they cannot be added; choose one event with "
                    "--metric, or name a missing unit with --unit",
                    sum->name, sum->unit, other->name, other->unit);
    }
    if (profile_events_differ(sum, other)) {
        return fail(error, ERROR_INPUT,
                    "%s counts %s and %s counts %s, so they cannot be added; choose one event with "
                    "--metric, or draw them side by side",
                    sum->name, sum->metric, other->name, other->metric);
    }
    if (profile_has_rows(sum) != profile_has_rows(other)) {
        return fail(error, ERROR_INPUT,
                    "one of %s and %s is a table and the other has stacks, so they cannot be "
                    "added; draw them apart",
                    sum->name, other->name);
    }
    if (profile_has_rows(sum) && g_strcmp0(sum->metric, other->metric) != 0) {
        return fail(error, ERROR_INPUT,
                    "%s counts “%s” and %s counts “%s”; choose a column of both with --metric",
                    sum->name, sum->metric, other->name, other->metric);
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
    if (sum->table->overlapping && isnan(sum->total)) {
        return fail(error, ERROR_INPUT, "“%s” does not add up; merge with another --metric",
                    sum->metric);
    }
    for (size_t row = 0; row < other->table->rows->len; row++) {
        const SymbolId name = table_row_at(other->table, row)->name;
        if (!table_add_row(sum->table, name, other->table, row)) {
            return fail(error, ERROR_INPUT,
                        "%s and %s give “%s” in different units; draw them apart", sum->name,
                        other->name, profile_symbol(sum, name)->name);
        }
    }
    sum->table->overlapping |= other->table->overlapping;
    profile_sum(sum);
    return true;
}

/* A share or a count in one input's note would be taken for that of the sum. */
static void merge_notes(Profile *sum, const Profile *other)
{
    for (guint i = 0; i < sum->notes->len; i++) {
        Note *note = &g_array_index(sum->notes, Note, i);
        if (note->names_input || profile_has_note(other, note->text))
            continue;
        g_autofree char *text = note->text;
        note->text = g_strdup_printf("%s: %s", sum->name, text);
        note->names_input = true;
    }
    const guint known = sum->notes->len;
    for (guint i = 0; i < other->notes->len; i++) {
        const Note *note = &g_array_index(other->notes, Note, i);
        if (!profile_has_note(sum, note->text))
            profile_note(sum, note->kind, note->line, "%s: %s", other->name, note->text);
    }
    for (guint i = known; i < sum->notes->len; i++)
        g_array_index(sum->notes, Note, i).names_input = true;
}

static bool has_fact(const Profile *profile, const Fact *wanted)
{
    for (guint i = 0; i < profile->facts->len; i++) {
        const Fact *fact = &g_array_index(profile->facts, Fact, i);
        if (g_str_equal(fact->label, wanted->label) && g_str_equal(fact->value, wanted->value))
            return true;
    }
    return false;
}

static void merge_metric(Profile *sum, const Profile *other)
{
    if (sum->metric && other->metric && !g_str_equal(sum->metric, other->metric)) {
        profile_note(sum, NOTE_SELECTION, 0, "This adds up %s and %s.", sum->metric, other->metric);
        g_array_index(sum->notes, Note, sum->notes->len - 1).names_input = true;
    }
    /* Nothing but the metric says which events these are, and the next input is held against it. */
    if (g_str_equal(sum->unit, UNIT_EVENTS))
        sum->metric = sum->metric ? sum->metric : g_strdup(other->metric);
    else if (g_strcmp0(sum->metric, other->metric) != 0)
        g_clear_pointer(&sum->metric, g_free);
}

void profile_merge_description(Profile *sum, const Profile *other)
{
    sum->total += other->total;
    sum->samples = sum->samples > 0 && other->samples > 0 ? sum->samples + other->samples : 0;
    sum->elapsed = sum->elapsed > 0 && other->elapsed > 0 ? sum->elapsed + other->elapsed : 0;
    sum->is_exact &= other->is_exact;
    sum->samples_are_rounded |= other->samples_are_rounded;
    if (g_strcmp0(sum->title, other->title) != 0)
        g_clear_pointer(&sum->title, g_free);
    for (guint i = sum->facts->len; i-- > 0;) {
        if (!has_fact(other, &g_array_index(sum->facts, Fact, i)))
            g_array_remove_index(sum->facts, i);
    }
    merge_notes(sum, other);
    merge_metric(sum, other);
}

bool profile_merge(Profile *sum, Profile *other, GError **error)
{
    if (!profile_make_addable(sum, other, error))
        return false;
    if (g_str_equal(sum->unit, UNIT_PERCENT)) {
        return fail(error, ERROR_INPUT,
                    "%s and %s give only percentages, of unknown wholes, so they cannot be added; "
                    "draw them side by side",
                    sum->name, other->name);
    }
    if (!profile_has_rows(sum))
        profile_add_stacks(sum, other);
    else if (!add_rows(sum, other, error))
        return false;
    profile_merge_description(sum, other);
    sum->summed_count = MAX(sum->summed_count, 1) + 1;
    /* The parts share neither their runs nor a clock. */
    g_array_set_size(sum->runs, 0);
    g_clear_pointer(&sum->times, times_free);
    const char *limit = profile_exceeded(sum);
    return !limit || fail(error, ERROR_INPUT, "%s: %s; merge fewer inputs", other->name, limit);
}

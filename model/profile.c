#include "model/profile.h"

#include "model/text.h"

#include <math.h>

/* More than this would be the file's doing, and nobody would read them. */
enum { MAX_NOTES = 64, MAX_TEXT_BYTES = 2000 };

static void clear_note(gpointer note)
{
    g_free(((Note *)note)->text);
}

static void clear_fact(gpointer data)
{
    Fact *fact = data;
    g_free(fact->label);
    g_free(fact->value);
}

static void clear_run(gpointer run)
{
    g_array_unref(((RunWeights *)run)->stacks);
}

static char *short_clean_text(Span text)
{
    return g_strstrip(text_clean(span_head(text, MAX_TEXT_BYTES)));
}

Profile *profile_new(const char *name)
{
    Profile *profile = g_new0(Profile, 1);
    profile->name = short_clean_text(span_of(name));
    profile->format = "";
    profile->metrics = g_ptr_array_new_with_free_func(g_free);
    profile->unit = unit_canonical(UNIT_SAMPLES);
    profile->total = NAN;
    profile->symbols = symbols_new();
    profile->tree = tree_new();
    profile->stated = g_array_new(false, false, sizeof(FunctionWeight));
    profile->waits = g_array_new(false, false, sizeof(WaitSite));
    profile->calls = g_array_new(false, false, sizeof(CallWeight));
    profile->lines = g_array_new(false, false, sizeof(FunctionWeight));
    profile->runs = g_array_new(false, false, sizeof(RunWeights));
    g_array_set_clear_func(profile->runs, clear_run);
    profile->notes = g_array_new(false, false, sizeof(Note));
    g_array_set_clear_func(profile->notes, clear_note);
    profile->facts = g_array_new(false, false, sizeof(Fact));
    g_array_set_clear_func(profile->facts, clear_fact);
    return profile;
}

void profile_free(Profile *profile)
{
    while (profile) {
        g_autofree Profile *freed = profile;
        profile = freed->baseline;
        g_array_unref(freed->facts);
        g_array_unref(freed->notes);
        g_clear_pointer(&freed->times, times_free);
        g_array_unref(freed->runs);
        g_array_unref(freed->lines);
        g_array_unref(freed->calls);
        g_array_unref(freed->waits);
        g_array_unref(freed->stated);
        g_clear_pointer(&freed->table, table_free);
        tree_free(freed->tree);
        symbols_free(freed->symbols);
        g_ptr_array_unref(freed->metrics);
        g_free(freed->metric);
        g_free(freed->title);
        g_free(freed->name);
    }
}

bool profile_has_note(const Profile *profile, const char *text)
{
    for (guint i = 0; i < profile->notes->len; i++) {
        if (g_str_equal(g_array_index(profile->notes, Note, i).text, text))
            return true;
    }
    return false;
}

void profile_note(Profile *profile, NoteKind kind, size_t line, const char *format, ...)
{
    if (profile->notes->len >= MAX_NOTES && kind != NOTE_SELECTION)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *text = short_clean_text(span_of(raw));
    if (profile_has_note(profile, text))
        return;
    const Note note = {.text = g_steal_pointer(&text), .kind = kind, .line = line};
    g_array_append_val(profile->notes, note);
}

void profile_add_fact(Profile *profile, const char *label, Span value)
{
    for (guint i = 0; i < profile->facts->len; i++) {
        if (g_str_equal(g_array_index(profile->facts, Fact, i).label, label))
            return;
    }
    const Fact fact = {g_strdup(label), short_clean_text(value)};
    g_array_append_val(profile->facts, fact);
}

void profile_set_title(Profile *profile, Span title)
{
    g_free(profile->title);
    profile->title = short_clean_text(title);
}

void profile_set_unit(Profile *profile, const char *unit)
{
    profile->unit = unit_canonical(unit);
    profile->unit_is_stated = true;
}

/* The nodes stay, since times and runs refer to them. */
static void weigh_rows(CallTree *tree, const Table *table)
{
    for (NodeId node = ROOT; node < tree->count; node++)
        tree->nodes[node].self = 0;
    for (size_t row = 0; row < table->rows->len && table->chosen < table->columns->len; row++) {
        const double value = table_value(table, row, table->chosen);
        if (value > 0)
            tree_add(tree, tree_child(tree, ROOT, table_row_at(table, row)->name), value);
    }
}

void profile_sum(Profile *profile)
{
    if (profile->table)
        weigh_rows(profile->tree, profile->table);
    tree_sum(profile->tree);
}

const char *profile_exceeded(const Profile *profile)
{
    if (profile->table && profile->table->exceeded)
        return profile->table->exceeded;
    return profile->symbols->exceeded ? profile->symbols->exceeded : profile->tree->exceeded;
}

bool *profile_used_symbols(const Profile *profile)
{
    bool *is_used = g_new(bool, profile->symbols->count + 1);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        is_used[id] = profile_symbol(profile, id)->kind == KIND_COMMAND;
    for (NodeId node = 1; node < profile->tree->count; node++)
        is_used[profile_node(profile, node)->symbol] = true;
    for (guint i = 0; profile_has_rows(profile) && i < profile->table->rows->len; i++)
        is_used[table_row_at(profile->table, i)->name] = true;
    for (guint i = 0; i < profile->stated->len; i++)
        is_used[g_array_index(profile->stated, FunctionWeight, i).symbol] = true;
    for (guint i = 0; i < profile->lines->len; i++)
        is_used[g_array_index(profile->lines, FunctionWeight, i).symbol] = true;
    for (guint i = 0; i < profile->calls->len; i++) {
        is_used[g_array_index(profile->calls, CallWeight, i).caller] = true;
        is_used[g_array_index(profile->calls, CallWeight, i).callee] = true;
    }
    return is_used;
}

const char *profile_row_unit(const Profile *profile, size_t row)
{
    const char *own = row != NO_ROW ? table_row_at(profile->table, row)->unit : NULL;
    return own ? own : profile->unit;
}

const char *profile_unit_of(const Profile *profile, SymbolId symbol)
{
    return profile_row_unit(
        profile, profile_has_rows(profile) ? table_find_row(profile->table, symbol) : NO_ROW);
}

bool profile_has_calls(const Profile *profile)
{
    for (NodeId node = 1; node < profile->tree->count; node++) {
        const NodeId parent = profile_node(profile, node)->parent;
        if (parent != ROOT && profile_frame(profile, parent)->kind < KIND_COMMAND)
            return true;
    }
    return false;
}

bool profile_events_differ(const Profile *a, const Profile *b)
{
    return !a->table && !b->table && a->unit == b->unit && g_str_equal(a->unit, UNIT_EVENTS) &&
           a->metric && b->metric && !g_str_equal(a->metric, b->metric);
}

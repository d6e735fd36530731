#include "analysis/selection.h"

#include "analysis/redaction.h"
#include "model/error.h"
#include "model/transform.h"

#include <math.h>

static bool rename_frames(Profile *profile, const GArray *patterns, GError **error)
{
    redact_description(profile, patterns);
    const uint32_t count = profile->symbols->count;
    g_autofree SymbolId *renamed = g_new(SymbolId, count + 1);
    for (SymbolId id = 0; id < count; id++) {
        Symbol old = *profile_symbol(profile, id);
        g_autofree char *name = patterns_rename(patterns, old.name);
        if (!*name && kind_is_function(old.kind))
            old.kind = KIND_NO_SYMBOL;
        renamed[id] =
            symbols_intern_like(profile->symbols, span_of(*name ? name : NAME_UNKNOWN), old);
    }
    /* The patterns stay out of the note, since they may be what the user wants to redact. */
    profile_note(profile, NOTE_SELECTION, 0, "Some names were changed.");
    const SymbolId clash = profile_map_symbols(profile, profile->symbols, renamed);
    return clash == NO_SYMBOL ||
           fail(error, ERROR_INPUT,
                "%s: the rows renamed to “%s” overlap or differ in unit, so they cannot "
                "be added; give them different names",
                profile->name, profile_symbol(profile, clash)->name);
}

typedef enum { FOCUS, IGNORE, HIDE, START_AT } Filter;

static void filter_rows(Profile *profile, const bool *matches, bool keep)
{
    g_autofree SymbolId *renamed = g_new(SymbolId, profile->symbols->count + 1);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        renamed[id] = matches[id] == keep ? id : NO_SYMBOL;
    profile_map_symbols(profile, profile->symbols, renamed);
}

static void apply_filter(Profile *profile, Filter filter, const GArray *patterns)
{
    static const char *const wording[][2] = {
        [FOCUS] = {"Only stacks through", "Only rows that match"},
        [IGNORE] = {"Without stacks through", "Without rows that match"},
        [HIDE] = {"Without frames that match", "Without rows that match"},
        [START_AT] = {"Stacks start at", "Only rows that match"},
    };
    if (!patterns_given(patterns))
        return;
    g_autofree bool *matches = patterns_match_symbols(patterns, profile->symbols);
    if (profile->table)
        filter_rows(profile, matches, filter == FOCUS || filter == START_AT);
    else if (filter == HIDE)
        profile_adopt(profile, transform_hide(profile->tree, matches));
    else if (filter == START_AT)
        profile_adopt(profile, transform_root(profile->tree, matches));
    else
        profile_adopt(profile, transform_filter(profile->tree, matches, filter == FOCUS));

    g_autofree char *described = patterns_describe(patterns);
    const char *action = wording[filter][profile->table != NULL];
    const double kept = profile_share(profile, tree_total(profile->tree));
    if (isnan(kept) || (profile->table && profile->table->overlapping))
        profile_note(profile, NOTE_SELECTION, 0, "%s %s.", action, described);
    else
        profile_note(profile, NOTE_SELECTION, 0, "%s %s: %s of the total.", action, described,
                     number_percent(kept).text);
}

static bool selects(const Selection *selection)
{
    return patterns_given(selection->rename) || patterns_given(selection->focus) ||
           patterns_given(selection->ignore) || patterns_given(selection->hide) ||
           patterns_given(selection->root) || selection->collapse_recursion || selection->reverse;
}

static void reshape(const Selection *selection, Profile *profile)
{
    if (selection->collapse_recursion) {
        profile_adopt(profile,
                      transform_collapse_recursion(profile->tree, profile->symbols->count));
        profile_note(profile, NOTE_SELECTION, 0, "Recursion is collapsed.");
    }
    if (selection->reverse) {
        profile_adopt(profile, transform_reverse(profile->tree, 0));
        profile->is_reversed = !profile->is_reversed;
        profile_note(profile, NOTE_SELECTION, 0,
                     "Reversed: stacks start where the weight was spent, and lead to the callers.");
        g_array_index(profile->notes, Note, profile->notes->len - 1).tells_reversal = true;
    }
}

bool selection_apply(const Selection *selection, Profile *profile, GError **error)
{
    if (!selects(selection))
        return true;
    if (patterns_given(selection->rename) && !rename_frames(profile, selection->rename, error))
        return false;
    apply_filter(profile, FOCUS, selection->focus);
    apply_filter(profile, IGNORE, selection->ignore);
    apply_filter(profile, HIDE, selection->hide);
    apply_filter(profile, START_AT, selection->root);
    if (!profile->table)
        reshape(selection, profile);
    if (profile->stated->len > 0 && profile_has_calls(profile)) {
        profile_note(profile, NOTE_SELECTION, 0,
                     "Figures for functions are summed from the listed stacks.");
    }
    g_array_set_size(profile->stated, 0);
    const char *limit = profile_exceeded(profile);
    return !limit || fail(error, ERROR_INPUT, "%s: %s; select less", profile->name, limit);
}

void selection_prune(Profile *profile, double percent)
{
    const SymbolId stand_in =
        symbols_intern(profile->symbols, SPAN(NAME_NOT_LISTED), KIND_PLACEHOLDER);
    /* A path of just that share must not be lost to rounding. */
    const double least = profile->total * percent / 100 * (1 - 1e-12);
    profile_adopt(profile, transform_prune(profile->tree, least, stand_in));
}

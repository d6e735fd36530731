#include "analysis/selection.h"

#include "analysis/libraries.h"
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

/* What lies in no frame but a command. */
static double weight_of_bare_commands(const Profile *profile)
{
    double weight = 0;
    for (NodeId id = 1; id < profile->tree->count; id++)
        weight +=
            profile_frame(profile, id)->kind == KIND_COMMAND ? profile_node(profile, id)->self : 0;
    return weight;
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
    const bool keeps_matches = filter == FOCUS || filter == START_AT;
    profile->is_filtered |= keeps_matches || memchr(matches, true, profile->symbols->count) != NULL;
    if (profile_has_rows(profile))
        filter_rows(profile, matches, keeps_matches);
    else if (filter == HIDE)
        profile_adopt(profile, transform_hide(profile->tree, matches, profile->symbols->count));
    else if (filter == START_AT)
        profile_adopt(profile, transform_root(profile->tree, matches));
    else
        profile_adopt(profile, transform_filter(profile->tree, matches, filter == FOCUS));

    g_autofree char *described = patterns_describe(patterns);
    const char *action = wording[filter][profile_has_rows(profile)];
    const double kept = profile_share(profile, tree_total(profile->tree));
    const double bare =
        filter == HIDE ? profile_share(profile, weight_of_bare_commands(profile)) : 0;
    if (isnan(kept) || (profile_has_rows(profile) && profile->table->overlapping))
        profile_note(profile, NOTE_SELECTION, 0, "%s %s.", action, described);
    else if (bare >= 0.05)
        profile_note(profile, NOTE_SELECTION, 0, "%s %s: %s of the total has no function left.",
                     action, described, number_percent(100 - kept + bare).text);
    else
        profile_note(profile, NOTE_SELECTION, 0, "%s %s: %s of the total.", action, described,
                     number_percent(kept).text);
}

/* A frame with no symbol in a file that is no library is likely the program's. */
static bool is_foreign(const Symbol *symbol)
{
    if (symbol->kind == KIND_NO_SYMBOL)
        return !symbol->module || strstr(symbol->module, ".so") ||
               strstr(symbol->module, "kernel") || strstr(symbol->module, "vdso");
    return kind_is_function(symbol->kind) && !symbol_is_own_code(symbol);
}

static void keep_own_code(Profile *profile)
{
    g_autofree bool *foreign = g_new(bool, profile->symbols->count + 1);
    bool has_foreign = false;
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        has_foreign |= foreign[id] = is_foreign(profile_symbol(profile, id));
    if (!has_foreign || profile_has_rows(profile)) {
        profile_note(profile, NOTE_SELECTION, 0, "The input tells no libraries from its own code.");
        return;
    }
    const double before = tree_total(profile->tree);
    profile->is_filtered = true;
    profile_adopt(profile, transform_hide(profile->tree, foreign, profile->symbols->count));
    profile_note(profile, NOTE_SELECTION, 0,
                 "Libraries and the kernel count toward their callers.");
    const double lost = profile_share(profile, before - tree_total(profile->tree));
    if (lost >= 0.05)
        profile_note(profile, NOTE_SELECTION, 0,
                     "%s of the total has no own code, and is left out.",
                     number_percent(lost).text);
}

/* Stated figures are of the whole input, and so no longer hold. */
static void drop_stated(Profile *profile)
{
    if (profile->stated->len > 0 && profile_has_calls(profile)) {
        profile_note(profile, NOTE_SELECTION, 0,
                     "Figures for functions are summed from the %s stacks.",
                     profile_has_estimated_stacks(profile) ? "estimated" : "listed");
    }
    g_array_set_size(profile->stated, 0);
    g_array_set_size(profile->calls, 0);
}

static bool check_limits(const Profile *profile, GError **error)
{
    const char *limit = profile_exceeded(profile);
    return !limit || fail(error, ERROR_INPUT, "%s: %s; select less", profile->name, limit);
}

bool selection_filter(const Selection *selection, Profile *profile, GError **error)
{
    const bool renames = patterns_given(selection->rename);
    const bool filters = patterns_given(selection->focus) || patterns_given(selection->ignore) ||
                         patterns_given(selection->hide) || patterns_given(selection->root) ||
                         selection->own_code;
    if (renames && !rename_frames(profile, selection->rename, error))
        return false;
    apply_filter(profile, FOCUS, selection->focus);
    apply_filter(profile, IGNORE, selection->ignore);
    apply_filter(profile, HIDE, selection->hide);
    if (selection->own_code)
        keep_own_code(profile);
    apply_filter(profile, START_AT, selection->root);
    if (filters)
        g_array_set_size(profile->lines, 0);
    /* Stated calls follow a renaming, and without them only an estimate would be left. */
    if (filters || (renames && !profile_has_estimated_stacks(profile)))
        drop_stated(profile);
    return check_limits(profile, error);
}

bool selection_reshape(const Selection *selection, Profile *profile, GError **error)
{
    if (profile_has_rows(profile))
        return check_limits(profile, error);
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
    if (selection->collapse_recursion || selection->reverse)
        drop_stated(profile);
    return check_limits(profile, error);
}

void selection_prune(Profile *profile, double percent)
{
    const SymbolId stand_in =
        symbols_intern(profile->symbols, SPAN(NAME_NOT_LISTED), KIND_PLACEHOLDER);
    /* A path of just that share must not be lost to rounding. */
    const double min_weight = profile->total * percent / 100 * (1 - 1e-12);
    profile_adopt(profile, transform_prune(profile->tree, min_weight, stand_in));
}

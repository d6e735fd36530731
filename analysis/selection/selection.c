#include "analysis/selection/selection.h"

#include "analysis/names/libraries.h"
#include "analysis/selection/redaction.h"
#include "model/error.h"
#include "model/transform.h"

#include <math.h>

/* Notes speak of an input's first profile. */
#define NOTE(profile, kind, ...)                                                                   \
    ((profile) == input_profile((profile)->input)                                                  \
         ? input_note((profile)->input, kind, 0, __VA_ARGS__)                                      \
         : (void)0)

/* A frame with no symbol is called `[module]`, which a pattern such as `^module$` must reach too.
 */
static char *new_name(const GArray *patterns, const Symbol *frame)
{
    g_autofree char *name = patterns_rename(patterns, frame->name);
    if (frame->kind != KIND_NO_SYMBOL || !g_str_equal(name, frame->name) ||
        g_str_equal(name, NAME_UNKNOWN) || name[0] != '[' || !g_str_has_suffix(name, "]"))
        return g_steal_pointer(&name);
    g_autofree char *old = g_strndup(name + 1, strlen(name) - 2);
    g_autofree char *renamed = patterns_rename(patterns, old);
    return *renamed ? g_strconcat("[", renamed, "]", NULL) : g_steal_pointer(&renamed);
}

static bool rename_frames(Input *input, const GArray *patterns, GError **error)
{
    redact_description(input, patterns);
    Symbols *symbols = input_profile(input)->symbols;
    const uint32_t count = symbols->count;
    g_autofree SymbolId *renamed = g_new(SymbolId, count + 1);
    for (SymbolId id = 0; id < count; id++) {
        Symbol old = symbols->items[id];
        g_autofree char *name = new_name(patterns, &old);
        if (!*name && kind_is_function(old.kind))
            old.kind = KIND_NO_SYMBOL;
        renamed[id] = symbols_intern_like(symbols, span_of(*name ? name : NAME_UNKNOWN), old);
    }
    /* The patterns stay out of the note, since they may be what the user wants to redact. */
    input_note(input, NOTE_SELECTION, 0, "Some names were changed.");
    for (guint i = 0; i < input->profiles->len; i++) {
        const SymbolId clash = profile_map_symbols(input->profiles->pdata[i], symbols, renamed);
        if (clash != NO_SYMBOL) {
            return fail(error, ERROR_INPUT,
                        "%s: the rows renamed to “%s” cannot be added, since they are readings, "
                        "overlap or differ in unit; give them different names",
                        input->name, symbols->items[clash].name);
        }
    }
    return true;
}

typedef enum { FOCUS, IGNORE, HIDE, START_AT } Filter;

/* By symbol: itself, or NO_SYMBOL if it goes. Free with g_free(). */
static SymbolId *kept_symbols(const Profile *profile, const bool *matches, bool keep)
{
    SymbolId *kept = g_new(SymbolId, profile->symbols->count + 1);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        kept[id] = matches[id] == keep ? id : NO_SYMBOL;
    return kept;
}

static void filter_rows(Profile *profile, const bool *matches, bool keep)
{
    g_autofree SymbolId *kept = kept_symbols(profile, matches, keep);
    profile_map_symbols(profile, profile->symbols, kept);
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

/* A pattern picks durations by the name of their call. Returns whether that is all there is to do,
 * as for a distribution whose series have names. */
static bool filter_series(Profile *profile, const bool *matches, bool keep)
{
    g_autoptr(Distributions) old = profile->distributions;
    if (!old)
        return false;
    g_autofree SymbolId *kept = kept_symbols(profile, matches, keep);
    profile->distributions = distributions_copy(old, old->unit, kept);
    return old->are_primary && profile->table->ordered && !distributions_find(old, NO_SYMBOL);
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
    if (filter_series(profile, matches, keeps_matches)) {
        g_autofree char *described = patterns_describe(patterns);
        NOTE(profile, NOTE_SELECTION, "%s %s.", keeps_matches ? "Only" : "Without", described);
        return;
    }
    const uint32_t paths_before = profile->tree->count;
    const double weight_before = tree_total(profile->tree);
    if (profile_has_rows(profile))
        filter_rows(profile, matches, keeps_matches);
    else if (filter == HIDE)
        profile_adopt(profile, transform_hide(profile->tree, matches, profile->symbols->count));
    else if (filter == START_AT)
        profile_adopt(profile, transform_root(profile->tree, matches));
    else
        profile_adopt(profile, transform_filter(profile->tree, matches, filter == FOCUS));

    profile->is_filtered |=
        filter == HIDE || filter == START_AT || profile_has_rows(profile)
            ? profile->tree->count != paths_before || tree_total(profile->tree) != weight_before
            : tree_total(profile->tree) < (1 - 1e-12) * weight_before;
    g_autofree char *described = patterns_describe(patterns);
    const char *action = wording[filter][profile_has_rows(profile)];
    const double kept = profile_share(profile, tree_total(profile->tree));
    const double bare =
        filter == HIDE ? profile_share(profile, weight_of_bare_commands(profile)) : 0;
    if (isnan(kept) || profile_why_no_sum(profile))
        NOTE(profile, NOTE_SELECTION, "%s %s.", action, described);
    else if (bare >= 0.05)
        NOTE(profile, NOTE_SELECTION, "%s %s: %s of the total has no function left.", action,
             described, number_percent(100 - kept + bare).text);
    else
        NOTE(profile, NOTE_SELECTION, "%s %s: %s of the total.", action, described,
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
        NOTE(profile, NOTE_SELECTION, "The input tells no libraries from its own code.");
        return;
    }
    const double before = tree_total(profile->tree);
    profile->is_filtered = true;
    profile_adopt(profile, transform_hide(profile->tree, foreign, profile->symbols->count));
    NOTE(profile, NOTE_SELECTION, "Libraries and the kernel count toward their callers.");
    const double lost = profile_share(profile, before - tree_total(profile->tree));
    if (lost >= 0.05)
        NOTE(profile, NOTE_SELECTION, "%s of the total has no own code, and is left out.",
             number_percent(lost).text);
}

/* Stated figures are of the whole input, and so no longer hold. */
static void drop_stated(Profile *profile)
{
    if (profile->stated->len > 0 && profile_has_calls(profile)) {
        NOTE(profile, NOTE_LIMIT, "Figures for functions are summed from the %s stacks.",
             profile_has_estimated_stacks(profile) ? "estimated" : "listed");
    }
    g_array_set_size(profile->stated, 0);
    g_array_set_size(profile->calls, 0);
}

static bool check_limits(const Profile *profile, GError **error)
{
    const char *limit = profile_exceeded(profile);
    return !limit || fail(error, ERROR_INPUT, "%s: %s; select less", profile->input->name, limit);
}

static void filter_stacks(const Selection *selection, Profile *profile)
{
    apply_filter(profile, FOCUS, selection->focus);
    apply_filter(profile, IGNORE, selection->ignore);
    apply_filter(profile, HIDE, selection->hide);
    if (selection->own_code)
        keep_own_code(profile);
    apply_filter(profile, START_AT, selection->root);
    if (profile->is_filtered)
        g_array_set_size(profile->lines, 0);
    /* Stated calls follow a renaming, and without them only an estimate would be left. */
    if (profile->is_filtered ||
        (patterns_given(selection->rename) && !profile_has_estimated_stacks(profile)))
        drop_stated(profile);
}

bool selection_filter(const Selection *selection, Input *input, GError **error)
{
    if (patterns_given(selection->rename) && !rename_frames(input, selection->rename, error))
        return false;
    for (guint i = 0; i < input->profiles->len; i++)
        filter_stacks(selection, input->profiles->pdata[i]);
    redact_notes(input, selection->rename);
    return check_limits(input_profile(input), error);
}

bool selection_reshape(const Selection *selection, Profile *profile, GError **error)
{
    if (profile_has_rows(profile))
        return check_limits(profile, error);
    if (selection->collapse_recursion) {
        profile_adopt(profile,
                      transform_collapse_recursion(profile->tree, profile->symbols->count));
        NOTE(profile, NOTE_SELECTION, "Recursion is collapsed.");
    }
    if (selection->reverse) {
        profile_adopt(profile, transform_reverse(profile->tree, 0));
        profile->is_reversed = !profile->is_reversed;
        NOTE(profile, NOTE_SELECTION,
             "Reversed: stacks start where the weight was spent, and lead to the callers.");
        GArray *notes = profile->input->notes;
        if (profile == input_profile(profile->input))
            g_array_index(notes, Note, notes->len - 1).tells_reversal = true;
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

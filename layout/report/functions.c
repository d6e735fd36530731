/* The functions by their full names. */
#include "layout/common/wording.h"
#include "layout/report/ranking.h"
#include "layout/report/sections.h"

/* What stands beside each share. */
typedef enum {
    BESIDE_NOTHING,
    BESIDE_WEIGHT,
    BESIDE_CHANGE,
} Beside;

static void add_figures(Listing *listing, const Chapter *chapter, Beside beside, double before,
                        double after)
{
    ranking_add_share(listing, chapter->profile, after);
    if (beside == BESIDE_CHANGE)
        ranking_add_change(listing, chapter->input.comparison, before, after);
    else if (beside == BESIDE_WEIGHT)
        listing_add(listing, after > 0 ? wording_weight(chapter->profile, after).text : NULL);
}

/* A report with no call chains may still state totals. */
static bool has_callees(const Chapter *chapter)
{
    g_autoptr(GArray) entries = ranking_entries(chapter, RANK_BY_TOTAL);
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        if (entry->after.total > entry->after.self || entry->before.total > entry->before.self)
            return true;
    }
    return false;
}

static const char *weight_head(const Profile *profile)
{
    return unit_seconds(profile->unit) > 0 ? "time" : profile->unit;
}

/* By self: those with a share of their own, in detail. By total: the others, in brief. */
static void list_functions(const Chapter *chapter, Ranking ranking, const char *title,
                           const char *subtitle)
{
    static const char *const heads[][2] = {{"self", "total"}, {"self after", "total after"}};
    const bool is_detailed = ranking == RANK_BY_SELF;
    const bool has_totals = !is_detailed || has_callees(chapter);
    const bool has_weights = is_detailed && !g_str_equal(chapter->profile->unit, UNIT_PERCENT);
    const Beside beside = chapter->input.comparison ? BESIDE_CHANGE
                          : has_weights             ? BESIDE_WEIGHT
                                                    : BESIDE_NOTHING;
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    for (size_t i = is_detailed ? 0 : 1; i < (has_totals ? 2 : 1); i++) {
        listing_add_column(listing, heads[beside == BESIDE_CHANGE][i], COLUMN_FIGURE);
        if (beside != BESIDE_NOTHING)
            listing_add_column(listing,
                               beside == BESIDE_CHANGE ? "change" : weight_head(chapter->profile),
                               COLUMN_QUIET_FIGURE);
    }
    listing_add_column(listing, "function", COLUMN_WRAPPED);
    if (is_detailed)
        listing_add_column(listing, "module", COLUMN_LABEL);

    g_autoptr(GArray) entries = ranking_entries(chapter, ranking);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        const bool is_here = ranking_includes(chapter, entry, ranking) &&
                             ranking_includes(chapter, entry, RANK_BY_SELF) == is_detailed;
        if (!is_here || ++count > MAX_LISTED)
            continue;
        if (is_detailed)
            add_figures(listing, chapter, beside, entry->before.self, entry->after.self);
        if (has_totals)
            add_figures(listing, chapter, beside, entry->before.total, entry->after.total);
        ranking_add_name(listing, chapter, entry->symbol->name);
        if (is_detailed)
            listing_add(listing, entry->symbol->module);
    }
    ranking_finish(chapter, listing, title, subtitle, count);
}

void add_functions(const Chapter *chapter)
{
    if (chapter->profile->table)
        return;
    list_functions(chapter, RANK_BY_SELF, "Functions",
                   has_callees(chapter)
                       ? "All with 0.5% or more in their own code (self). Total includes callees."
                       : "All with 0.5% or more.");
    list_functions(chapter, RANK_BY_TOTAL, "Other functions",
                   chapter->input.comparison
                       ? "All that reach 0.5% on either side only with their callees."
                       : "All that reach 0.5% only with their callees.");
}

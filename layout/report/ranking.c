#include "layout/report/ranking.h"

#include <math.h>

static bool is_listed(const Profile *profile, double weight)
{
    return profile_share(profile, weight) >= MIN_LISTED_SHARE;
}

void ranking_add_share(Listing *listing, const Profile *profile, double weight)
{
    const double share = profile_share(profile, weight);
    listing_add(listing, weight > 0 && isfinite(share) ? number_percent(share).text : NULL);
}

void ranking_add_change(Listing *listing, const Comparison *comparison, double before, double after)
{
    const double change = comparison_change(comparison, before, after);
    listing_add(listing, isfinite(change) && change != 0 ? number_change(change).text : NULL);
}

void ranking_add_name(Listing *listing, const Chapter *chapter, const char *name)
{
    listing_add(listing, name);
    if (patterns_match(chapter->figure->options.highlight, name))
        listing_highlight_row(listing);
}

void ranking_finish(const Chapter *chapter, const Listing *listing, const char *title,
                    const char *subtitle, size_t count)
{
    g_autofree char *line =
        count <= MAX_LISTED
            ? g_strdup(subtitle)
            : g_strdup_printf("%s These are the first %s of %s.", subtitle,
                              number_grouped(MAX_LISTED).text, number_grouped((double)count).text);
    if (count > 0)
        listing_add_to(listing, chapter->document, chapter_heading(chapter, title, line), title);
}

GArray *ranking_entries(const Chapter *chapter, Ranking ranking)
{
    if (chapter->input.comparison)
        return comparison_functions(chapter->input.comparison, ranking);
    g_autoptr(GArray) ranked = functions_rank(chapter->profile, ranking);
    GArray *entries = g_array_sized_new(false, false, sizeof(FunctionChange), ranked->len);
    for (guint i = 0; i < ranked->len; i++) {
        const FunctionWeight weight = g_array_index(ranked, FunctionWeight, i);
        const FunctionChange entry = {
            profile_symbol(chapter->profile, weight.symbol), {.symbol = NO_SYMBOL}, weight};
        g_array_append_val(entries, entry);
    }
    return entries;
}

bool ranking_includes(const Chapter *chapter, const FunctionChange *entry, Ranking ranking)
{
    const Comparison *comparison = chapter->input.comparison;
    const bool by_self = ranking == RANK_BY_SELF;
    return is_listed(chapter->profile, by_self ? entry->after.self : entry->after.total) ||
           (comparison &&
            is_listed(comparison->before, by_self ? entry->before.self : entry->before.total));
}

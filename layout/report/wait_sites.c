/* The wait sites with their whole stacks. */
#include "layout/report/ranking.h"
#include "layout/report/sections.h"
#include "model/waits.h"

enum { MIN_WAITS_LISTED = 10 };

/* From the place of the wait outwards, as the kernel prints it. */
static char *stack_text(const Profile *profile, NodeId node)
{
    GString *text = g_string_new(NULL);
    for (; node != ROOT; node = profile_node(profile, node)->parent)
        g_string_append(g_string_append(text, text->len > 0 ? " ‹ " : ""),
                        profile_frame(profile, node)->name);
    return g_string_free(text, false);
}

void add_wait_sites(const Chapter *chapter)
{
    const Profile *profile = chapter->profile;
    if (profile->waits->len == 0 || chapter->input.comparison)
        return;
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    static const char *const heads[] = {"total", "waits", "mean", "longest"};
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++)
        listing_add_column(listing, heads[i], COLUMN_FIGURE);
    listing_add_column(listing, "stack", COLUMN_WRAPPED);
    g_autoptr(GArray) waits = waits_rank(profile, WAITS_BY_TOTAL);
    double sum = 0;
    for (guint i = 0; i < waits->len; i++)
        sum += g_array_index(waits, NamedWait, i).site.total;
    guint count = 0;
    for (; count < waits->len; count++) {
        const WaitSite site = g_array_index(waits, NamedWait, count).site;
        if (count >= MIN_WAITS_LISTED && !(site.total > sum * MIN_LISTED_SHARE / 100))
            break;
        g_autofree char *stack = stack_text(profile, site.node);
        listing_add(listing, number_with_unit(site.total, UNIT_MICROSECONDS).text);
        listing_add(listing, number_grouped(site.count).text);
        listing_add(listing, site.count > 0
                                 ? number_with_unit(site.total / site.count, UNIT_MICROSECONDS).text
                                 : NULL);
        listing_add(listing, number_with_unit(site.longest, UNIT_MICROSECONDS).text);
        listing_add(listing, stack);
    }
    g_autofree char *subtitle =
        g_strdup_printf("%u of %s, each with its whole stack, the innermost frame first.", count,
                        number_grouped(waits->len).text);
    ranking_finish(chapter, listing, "Wait sites", subtitle, count);
}

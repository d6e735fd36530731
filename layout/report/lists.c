/* The ranked lists of functions, rows and wait sites, by their full names. */
#include "analysis/ranking.h"
#include "analysis/wait_sites.h"
#include "layout/common/wording.h"
#include "layout/report/listing.h"
#include "layout/report/sections.h"

#include <math.h>

enum {
    MAX_LISTED = 1000,
    MIN_WAITS_LISTED = 10,
    MIN_ROWS_LISTED = 50,
    MIN_ROWS_ON_OWN_PAGE = 96,
    MAX_UNCUT_NAME_BYTES = 32, /* bytes of a name beside a bar */
    MAX_METRICS = LISTING_MAX_COLUMNS - 3,
};

/* In percent: a function of this share is listed. */
#define MIN_LISTED_SHARE 0.5

/* Of a page: a comparison lists its largest changes only, since its reader's time is short. */
#define MAX_FOR_CHANGES 0.6
#define MIN_FOR_CHANGES 0.2

static bool is_listed(const Profile *profile, double weight)
{
    return profile_share(profile, weight) >= MIN_LISTED_SHARE;
}

static Ranking *rank_for_list(const Chapter *chapter, RankBy by)
{
    const Profile *profile = chapter->profile;
    /* Counters in different units have no order but the input's. */
    const bool keeps_order = !chapter->input.comparison && profile_has_rows(profile) &&
                             table_has_mixed_units(profile->table);
    return ranking_new(&profile, 1, chapter->input.comparison,
                       (RankOptions){.by = by, .keeps_order = keeps_order});
}

/* In the input, and not in its baseline. */
static SeriesValue later_value(const Chapter *chapter, const RankedRow *row)
{
    return row->values[chapter->input.comparison ? AFTER : 0];
}

static bool reaches_share(const Chapter *chapter, const RankedRow *entry, RankBy by)
{
    const Comparison *comparison = chapter->input.comparison;
    return is_listed(chapter->profile, series_weight(later_value(chapter, entry), by)) ||
           (comparison && is_listed(comparison->before, series_weight(entry->values[BEFORE], by)));
}

static void add_share(Listing *listing, const Profile *profile, double weight)
{
    const double share = profile_share(profile, weight);
    listing_add(listing, weight > 0 && isfinite(share) ? number_percent(share).text : NULL);
}

static void add_change(Listing *listing, const Chapter *chapter, const RankedRow *entry, RankBy by)
{
    const Comparison *comparison = chapter->input.comparison;
    const Theme *theme = chapter->document->style->theme;
    const Change change = comparison_of_function(comparison, entry->symbol, by);
    listing_add_styled(listing,
                       isfinite(change.percent) && change.percent != 0
                           ? comparison_change_text(comparison, change).text
                           : NULL,
                       change.stands_out ? theme_change_ink(theme, change.cost) : theme->muted,
                       FACE_REGULAR);
}

static void add_name(Listing *listing, const Chapter *chapter, SymbolId id)
{
    const Symbol *symbol = profile_symbol(chapter->profile, id);
    const Theme *theme = chapter->document->style->theme;
    const bool is_match = patterns_match(chapter->figure->options.highlight, symbol->name);
    g_autofree char *name = qualified_name(symbol);
    listing_add_styled(listing, name, is_match ? theme->highlight : theme->ink,
                       is_match ? FACE_BOLD : FACE_REGULAR);
}

/* A comparison's list ends on this page if it can say enough there, with room for Notes and Source.
 */
static double height_for_list(const Chapter *chapter)
{
    const Document *document = chapter->document;
    if (!chapter->input.comparison)
        return INFINITY;
    const double heading = 4 * document->style->row;
    return fmin(chapter_room_before_ending(chapter, MIN_FOR_CHANGES) - heading,
                MAX_FOR_CHANGES * document->height);
}

/* Adds the section, unless `count` is 0. That is how many entries qualified, listed or not. */
static void add_list(const Chapter *chapter, Listing *listing, const char *title,
                     const char *subtitle, size_t count)
{
    Document *document = chapter->document;
    if (count == 0)
        return;
    const size_t kept = listing_fit(listing, document, height_for_list(chapter));
    g_autofree char *line =
        kept == count
            ? g_strdup(subtitle)
            : g_strdup_printf("%s These are the %s of %s that %s; `flamepress table` has all.",
                              subtitle, number_grouped((double)kept).text,
                              number_grouped((double)count).text,
                              chapter->input.comparison ? "changed most" : "come first");
    listing_add_to(listing, document, chapter_heading(chapter, title, line), title);
}

/* Functions. */

static void add_weight_columns(Listing *listing, const Chapter *chapter, RankBy by,
                               bool has_weights)
{
    static const char *const heads[][2] = {{"self", "total"}, {"self after", "total after"}};
    const Profile *profile = chapter->profile;
    listing_add_column(listing, heads[chapter->input.comparison != NULL][by], LISTED_NUMBER);
    if (chapter->input.comparison)
        listing_add_column(listing, "change", LISTED_MUTED_NUMBER);
    else if (has_weights)
        listing_add_column(listing, wording_weight_head(profile->metric.unit), LISTED_MUTED_NUMBER);
}

static void add_weight_cells(Listing *listing, const Chapter *chapter, const RankedRow *entry,
                             RankBy by, bool has_weights)
{
    const double weight = series_weight(later_value(chapter, entry), by);
    add_share(listing, chapter->profile, weight);
    if (chapter->input.comparison)
        add_change(listing, chapter, entry, by);
    else if (has_weights)
        listing_add(
            listing,
            weight > 0
                ? number_weight(weight, chapter->profile->metric.unit, chapter->profile->total).text
                : NULL);
}

/* A report with no call chains may still state totals. */
static bool has_callees(const Ranking *entries)
{
    for (const RankedRow *row = entries->rows; row < entries->rows + entries->count; row++) {
        for (size_t i = 0; i < entries->series_count; i++) {
            if (row->values[i].total > row->values[i].value)
                return true;
        }
    }
    return false;
}

static void list_by_self(const Chapter *chapter)
{
    g_autoptr(Ranking) entries = rank_for_list(chapter, RANK_BY_SELF);
    const bool has_totals = has_callees(entries);
    const bool has_weights = !g_str_equal(chapter->profile->metric.unit, UNIT_PERCENT);
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    add_weight_columns(listing, chapter, RANK_BY_SELF, has_weights);
    if (has_totals)
        add_weight_columns(listing, chapter, RANK_BY_TOTAL, has_weights);
    listing_add_column(listing, "calls", LISTED_MUTED_NUMBER);
    listing_add_column(listing, "function", LISTED_TEXT);
    listing_add_column(listing, "module", LISTED_LABEL);
    size_t count = 0;
    for (guint i = 0; i < entries->count; i++) {
        const RankedRow *entry = &entries->rows[i];
        if (!reaches_share(chapter, entry, RANK_BY_SELF) || ++count > MAX_LISTED)
            continue;
        add_weight_cells(listing, chapter, entry, RANK_BY_SELF, has_weights);
        if (has_totals)
            add_weight_cells(listing, chapter, entry, RANK_BY_TOTAL, has_weights);
        listing_add(listing, later_value(chapter, entry).calls > 0
                                 ? number_grouped(later_value(chapter, entry).calls).text
                                 : NULL);
        add_name(listing, chapter, entry->symbol);
        listing_add(listing, ranked_symbol(entries, entry)->module);
    }
    add_list(chapter, listing, "Functions",
             has_totals ? "All with 0.5% or more in their own code (self). Total includes callees."
                        : "All with 0.5% or more.",
             count);
}

static void list_by_total(const Chapter *chapter)
{
    g_autoptr(Ranking) entries = rank_for_list(chapter, RANK_BY_TOTAL);
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    add_weight_columns(listing, chapter, RANK_BY_TOTAL, false);
    listing_add_column(listing, "function", LISTED_TEXT);
    size_t count = 0;
    for (guint i = 0; i < entries->count; i++) {
        const RankedRow *entry = &entries->rows[i];
        if (!reaches_share(chapter, entry, RANK_BY_TOTAL) ||
            reaches_share(chapter, entry, RANK_BY_SELF) || ++count > MAX_LISTED)
            continue;
        add_weight_cells(listing, chapter, entry, RANK_BY_TOTAL, false);
        add_name(listing, chapter, entry->symbol);
    }
    add_list(chapter, listing, "Other functions", "All that reach 0.5% only with their callees.",
             count);
}

void add_functions(const Chapter *chapter)
{
    if (profile_has_rows(chapter->profile))
        return;
    const Document *document = chapter->document;
    list_by_self(chapter);
    /* A comparison starts no page for these. */
    if (!chapter->input.comparison ||
        document_room(document) - chapter->ending_height >= MIN_FOR_CHANGES * document->height)
        list_by_total(chapter);
}

/* Rows. */

/* In full, and with its unit unless its name gives that. */
static NumberText counter_text(const Profile *profile, SymbolId name, double value)
{
    const char *unit = table_row_at(profile->table, table_find_row(profile->table, name))->unit;
    return strstr(profile_symbol(profile, name)->name, unit) ? number_in_column(value, unit)
                                                             : number_with_unit(value, unit);
}

static void add_cell(Listing *listing, const Profile *profile, SymbolId name, size_t column)
{
    const Table *table = profile->table;
    const size_t row = name == NO_SYMBOL ? NO_ROW : table_find_row(table, name);
    const double value = row == NO_ROW ? (double)NAN : table_value(table, row, column);
    if (isnan(value))
        listing_add(listing, "–");
    else if (table_row_at(table, row)->unit)
        listing_add(listing, counter_text(profile, name, value).text);
    else
        listing_add(listing, column == table->chosen
                                 ? number_in_column(value, profile->metric.unit).text
                                 : number_grouped(value).text);
}

static Listing *rows_listing(const Chapter *chapter, GArray *other_columns)
{
    const Table *table = chapter->profile->table;
    const bool compares = chapter->input.comparison != NULL;
    Listing *listing = listing_new(chapter->document->style);
    listing_add_column(listing, "name", LISTED_TEXT);
    if (compares)
        listing_add_column(listing, "before", LISTED_NUMBER);
    listing_add_column(listing, compares ? "after" : table_metric(table, table->chosen)->name,
                       LISTED_NUMBER);
    if (compares || chapter->profile->total > 0)
        listing_add_column(listing, compares ? "change" : "share", LISTED_NUMBER);
    for (size_t column = 0;
         !compares && column < table->columns->len && other_columns->len < MAX_METRICS; column++) {
        if (column != table->chosen) {
            listing_add_column(listing, table_metric(table, column)->name, LISTED_MUTED_NUMBER);
            g_array_append_val(other_columns, column);
        }
    }
    return listing;
}

static void add_row(Listing *listing, const Chapter *chapter, const RankedRow *entry,
                    const GArray *other_columns)
{
    const Profile *profile = chapter->profile;
    const Comparison *comparison = chapter->input.comparison;
    add_name(listing, chapter, entry->symbol);
    if (comparison)
        add_cell(listing, comparison->before, entry->symbol, comparison->before->table->chosen);
    add_cell(listing, profile, entry->symbol, profile->table->chosen);
    if (comparison)
        add_change(listing, chapter, entry, RANK_BY_SELF);
    else if (profile->total > 0)
        add_share(listing, profile, later_value(chapter, entry).value);
    for (guint i = 0; i < other_columns->len; i++)
        add_cell(listing, profile, entry->symbol, g_array_index(other_columns, size_t, i));
}

static bool has_long_name(const Ranking *entries)
{
    for (guint i = 0; i < entries->count; i++) {
        if (strlen(entries->rows[i].name) > MAX_UNCUT_NAME_BYTES)
            return true;
    }
    return false;
}

void add_rows(const Chapter *chapter, size_t labels_so_far)
{
    const Table *table = chapter->profile->table;
    if (!profile_has_rows(chapter->profile))
        return;
    g_autoptr(GArray) other_columns = g_array_new(false, false, sizeof(size_t));
    g_autoptr(Listing) listing = rows_listing(chapter, other_columns);
    g_autoptr(Ranking) entries = rank_for_list(chapter, RANK_BY_SELF);
    if (labels_so_far >= entries->count && other_columns->len == 0 && !has_long_name(entries))
        return;

    const bool has_own_page = chapter_room_or_page(chapter, 0) == chapter->document->height;
    const guint min_count = has_own_page ? MIN_ROWS_ON_OWN_PAGE : MIN_ROWS_LISTED;
    const bool lists_all = table->ordered || !(chapter->profile->total > 0);
    size_t count = 0;
    for (guint i = 0; i < entries->count; i++) {
        const RankedRow *entry = &entries->rows[i];
        if ((lists_all || i < min_count || reaches_share(chapter, entry, RANK_BY_SELF)) &&
            ++count <= MAX_LISTED)
            add_row(listing, chapter, entry, other_columns);
    }
    g_autofree char *part = g_strdup_printf("%s of %s, including all that reach 0.5%%.",
                                            number_grouped((double)count).text,
                                            number_grouped((double)entries->count).text);
    add_list(chapter, listing, "Rows",
             count < entries->count ? part : "All of them, by their full names.", count);
}

/* Wait sites. */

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
    if (!profile_has_waits(profile) || chapter->input.comparison)
        return;
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    static const char *const heads[] = {"total", "waits", "mean", "longest"};
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++)
        listing_add_column(listing, heads[i], LISTED_NUMBER);
    listing_add_column(listing, "stack", LISTED_TEXT);
    g_autoptr(GArray) waits = waits_name(profile);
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
    add_list(chapter, listing, "Wait sites", subtitle, count);
}

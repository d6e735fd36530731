/* The ranked lists of functions, rows and wait sites, by their full names. */
#include "layout/common/wording.h"
#include "layout/report/listing.h"
#include "layout/report/sections.h"
#include "model/compare.h"
#include "model/waits.h"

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
#define MIN_FOR_CHANGES 0.3
#define ROOM_FOR_SOURCE 0.24

static bool is_listed(const Profile *profile, double weight)
{
    return profile_share(profile, weight) >= MIN_LISTED_SHARE;
}

/* The functions or rows as FunctionChange, whose `before` is empty where there is no baseline. */
static GArray *ranked_entries(const Chapter *chapter, Ranking ranking)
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

static bool reaches_share(const Chapter *chapter, const FunctionChange *entry, Ranking ranking)
{
    const Comparison *comparison = chapter->input.comparison;
    const bool by_self = ranking == RANK_BY_SELF;
    return is_listed(chapter->profile, by_self ? entry->after.self : entry->after.total) ||
           (comparison &&
            is_listed(comparison->before, by_self ? entry->before.self : entry->before.total));
}

static SymbolId symbol_of(const FunctionChange *entry)
{
    return entry->after.symbol != NO_SYMBOL ? entry->after.symbol : entry->before.symbol;
}

static void add_share(Listing *listing, const Profile *profile, double weight)
{
    const double share = profile_share(profile, weight);
    listing_add(listing, weight > 0 && isfinite(share) ? number_percent(share).text : NULL);
}

static void add_change(Listing *listing, const Chapter *chapter, const FunctionChange *entry,
                       Ranking ranking)
{
    const Comparison *comparison = chapter->input.comparison;
    const Theme *theme = chapter->document->style->theme;
    const Change change = comparison_of_function(comparison, symbol_of(entry), ranking);
    listing_add_styled(listing,
                       isfinite(change.percent) && change.percent != 0
                           ? comparison_change_text(comparison, change).text
                           : NULL,
                       change.stands_out ? theme_change_ink(theme, change.percent) : theme->muted,
                       FACE_REGULAR);
}

static void add_name(Listing *listing, const Chapter *chapter, const Symbol *symbol)
{
    const Theme *theme = chapter->document->style->theme;
    const bool is_match = patterns_match(chapter->figure->options.highlight, symbol->name);
    g_autofree char *name = chapter_full_name(symbol);
    listing_add_styled(listing, name, is_match ? theme->highlight : theme->ink,
                       is_match ? FACE_BOLD : FACE_REGULAR);
}

/* A comparison's list ends on this page if it can say enough there, with room for Notes and Source.
 */
static double height_for_list(const Chapter *chapter)
{
    const Document *document = chapter->document;
    const double room = document_room(document) - ROOM_FOR_SOURCE * document->height;
    if (!chapter->input.comparison)
        return INFINITY;
    return room >= MIN_FOR_CHANGES * document->height
               ? fmin(room, MAX_FOR_CHANGES * document->height)
               : MAX_FOR_CHANGES * document->height;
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

static void add_weight_columns(Listing *listing, const Chapter *chapter, Ranking ranking,
                               bool has_weights)
{
    static const char *const heads[][2] = {{"self", "total"}, {"self after", "total after"}};
    const Profile *profile = chapter->profile;
    listing_add_column(listing, heads[chapter->input.comparison != NULL][ranking], LISTED_NUMBER);
    if (chapter->input.comparison)
        listing_add_column(listing, "change", LISTED_MUTED_NUMBER);
    else if (has_weights)
        listing_add_column(listing, wording_weight_head(profile->unit), LISTED_MUTED_NUMBER);
}

static void add_weight_cells(Listing *listing, const Chapter *chapter, const FunctionChange *entry,
                             Ranking ranking, bool has_weights)
{
    const double weight = ranking == RANK_BY_SELF ? entry->after.self : entry->after.total;
    add_share(listing, chapter->profile, weight);
    if (chapter->input.comparison)
        add_change(listing, chapter, entry, ranking);
    else if (has_weights)
        listing_add(
            listing,
            weight > 0 ? number_weight(weight, chapter->profile->unit, chapter->profile->total).text
                       : NULL);
}

/* A report with no call chains may still state totals. */
static bool has_callees(const GArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        if (entry->after.total > entry->after.self || entry->before.total > entry->before.self)
            return true;
    }
    return false;
}

static void list_by_self(const Chapter *chapter)
{
    g_autoptr(GArray) entries = ranked_entries(chapter, RANK_BY_SELF);
    const bool has_totals = has_callees(entries);
    const bool has_weights = !g_str_equal(chapter->profile->unit, UNIT_PERCENT);
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    add_weight_columns(listing, chapter, RANK_BY_SELF, has_weights);
    if (has_totals)
        add_weight_columns(listing, chapter, RANK_BY_TOTAL, has_weights);
    listing_add_column(listing, "calls", LISTED_MUTED_NUMBER);
    listing_add_column(listing, "function", LISTED_TEXT);
    listing_add_column(listing, "module", LISTED_LABEL);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        if (!reaches_share(chapter, entry, RANK_BY_SELF) || ++count > MAX_LISTED)
            continue;
        add_weight_cells(listing, chapter, entry, RANK_BY_SELF, has_weights);
        if (has_totals)
            add_weight_cells(listing, chapter, entry, RANK_BY_TOTAL, has_weights);
        listing_add(listing,
                    entry->after.calls > 0 ? number_grouped(entry->after.calls).text : NULL);
        add_name(listing, chapter, entry->symbol);
        listing_add(listing, entry->symbol->module);
    }
    add_list(chapter, listing, "Functions",
             has_totals ? "All with 0.5% or more in their own code (self). Total includes callees."
                        : "All with 0.5% or more.",
             count);
}

static void list_by_total(const Chapter *chapter)
{
    g_autoptr(GArray) entries = ranked_entries(chapter, RANK_BY_TOTAL);
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    add_weight_columns(listing, chapter, RANK_BY_TOTAL, false);
    listing_add_column(listing, "function", LISTED_TEXT);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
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
    list_by_self(chapter);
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
        listing_add(listing, column == table->chosen ? number_in_column(value, profile->unit).text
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
    listing_add_column(listing, compares ? "after" : table->columns->pdata[table->chosen],
                       LISTED_NUMBER);
    if (compares || chapter->profile->total > 0)
        listing_add_column(listing, compares ? "change" : "share", LISTED_NUMBER);
    for (size_t column = 0;
         !compares && column < table->columns->len && other_columns->len < MAX_METRICS; column++) {
        if (column != table->chosen) {
            listing_add_column(listing, table->columns->pdata[column], LISTED_MUTED_NUMBER);
            g_array_append_val(other_columns, column);
        }
    }
    return listing;
}

static void add_row(Listing *listing, const Chapter *chapter, const FunctionChange *entry,
                    const GArray *other_columns)
{
    const Profile *profile = chapter->profile;
    const Comparison *comparison = chapter->input.comparison;
    add_name(listing, chapter, entry->symbol);
    if (comparison)
        add_cell(listing, comparison->before, entry->before.symbol,
                 comparison->before->table->chosen);
    add_cell(listing, profile, entry->after.symbol, profile->table->chosen);
    if (comparison)
        add_change(listing, chapter, entry, RANK_BY_SELF);
    else if (profile->total > 0)
        add_share(listing, profile, entry->after.self);
    for (guint i = 0; i < other_columns->len; i++)
        add_cell(listing, profile, entry->after.symbol, g_array_index(other_columns, size_t, i));
}

static int compare_first_mentions(gconstpointer left, gconstpointer right)
{
    const SymbolId a = ((const FunctionChange *)left)->after.symbol;
    const SymbolId b = ((const FunctionChange *)right)->after.symbol;
    return COMPARE(a, b);
}

static bool has_long_name(const GArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        if (strlen(g_array_index(entries, FunctionChange, i).symbol->name) > MAX_UNCUT_NAME_BYTES)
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
    g_autoptr(GArray) entries = ranked_entries(chapter, RANK_BY_SELF);
    if (labels_so_far >= entries->len && other_columns->len == 0 && !has_long_name(entries))
        return;
    if (table_has_mixed_units(table) && !chapter->input.comparison)
        g_array_sort(entries, compare_first_mentions);
    const bool has_own_page = chapter_room_or_page(chapter, 0) == chapter->document->height;
    const guint min_count = has_own_page ? MIN_ROWS_ON_OWN_PAGE : MIN_ROWS_LISTED;
    const bool lists_all = table->ordered || !(chapter->profile->total > 0);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        if ((lists_all || i < min_count || reaches_share(chapter, entry, RANK_BY_SELF)) &&
            ++count <= MAX_LISTED)
            add_row(listing, chapter, entry, other_columns);
    }
    g_autofree char *part =
        g_strdup_printf("%s of %s, including all that reach 0.5%%.",
                        number_grouped((double)count).text, number_grouped(entries->len).text);
    add_list(chapter, listing, "Rows",
             count < entries->len ? part : "All of them, by their full names.", count);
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
    add_list(chapter, listing, "Wait sites", subtitle, count);
}

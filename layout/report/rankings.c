/* The sections that list functions, rows or wait sites by their full names. */
#include "layout/report/listing.h"
#include "layout/report/sections.h"
#include "layout/wording.h"
#include "model/waits.h"

#include <math.h>

enum {
    MOST_LISTED = 1000,
    FEWEST_ROWS_LISTED = 50,
    FEWEST_ROWS_ON_OWN_PAGE = 96,
    FEWEST_WAITS_LISTED = 10,
    SURELY_WHOLE = 32, /* bytes of a name beside a bar */
    MOST_METRICS = LISTING_MOST_COLUMNS - 3,
};

static bool is_listed(const Profile *profile, double weight)
{
    return profile_share(profile, weight) >= LEAST_LISTED_SHARE;
}

static void add_share(Listing *listing, const Profile *profile, double weight)
{
    const double share = profile_share(profile, weight);
    listing_add(listing, weight > 0 && isfinite(share) ? number_percent(share).text : NULL);
}

static void add_change(Listing *listing, const Comparison *comparison, double before, double after)
{
    const double change = comparison_change(comparison, before, after);
    listing_add(listing, isfinite(change) && change != 0 ? number_change(change).text : NULL);
}

static void add_name(Listing *listing, const Chapter *chapter, const char *name)
{
    listing_add(listing, name);
    if (patterns_match(chapter->figure->options.highlight, name))
        listing_highlight_row(listing);
}

static void finish(const Chapter *chapter, const Listing *listing, const char *title,
                   const char *subtitle, size_t count)
{
    g_autofree char *line =
        count <= MOST_LISTED
            ? g_strdup(subtitle)
            : g_strdup_printf("%s These are the first %s of %s.", subtitle,
                              number_grouped(MOST_LISTED).text, number_grouped((double)count).text);
    if (count > 0)
        listing_add_to(listing, chapter->document, chapter_heading(chapter, title, line), title);
}

/* A subject's functions or rows as FunctionChange, whose `before` is empty with no baseline. */
static GArray *rank(const Chapter *chapter, Ranking ranking)
{
    if (chapter->subject.comparison)
        return comparison_functions(chapter->subject.comparison, ranking);
    g_autoptr(GArray) ranked = functions_rank(chapter->profile, ranking);
    GArray *entries = g_array_sized_new(false, false, sizeof(FunctionChange), ranked->len);
    for (guint i = 0; i < ranked->len; i++) {
        const FunctionWeight weight = g_array_index(ranked, FunctionWeight, i);
        const FunctionChange entry = {
            profile_symbol(chapter->profile, weight.symbol), {NO_SYMBOL, 0, 0}, weight};
        g_array_append_val(entries, entry);
    }
    return entries;
}

static bool is_listed_by(const Chapter *chapter, const FunctionChange *entry, Ranking ranking)
{
    const Comparison *comparison = chapter->subject.comparison;
    const bool by_self = ranking == RANK_BY_SELF;
    return is_listed(chapter->profile, by_self ? entry->after.self : entry->after.total) ||
           (comparison &&
            is_listed(comparison->before, by_self ? entry->before.self : entry->before.total));
}

/* What stands beside each share. */
typedef enum {
    BESIDE_NOTHING,
    BESIDE_WEIGHT,
    BESIDE_CHANGE,
} Beside;

static void add_figures(Listing *listing, const Chapter *chapter, Beside beside, double before,
                        double after)
{
    add_share(listing, chapter->profile, after);
    if (beside == BESIDE_CHANGE)
        add_change(listing, chapter->subject.comparison, before, after);
    else if (beside == BESIDE_WEIGHT)
        listing_add(listing, after > 0 ? wording_weight(chapter->profile, after).text : NULL);
}

/* A report with no call chains may still state totals. */
static bool has_callees(const Chapter *chapter)
{
    g_autoptr(GArray) entries = rank(chapter, RANK_BY_TOTAL);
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
    const Beside beside = chapter->subject.comparison ? BESIDE_CHANGE
                          : has_weights               ? BESIDE_WEIGHT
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

    g_autoptr(GArray) entries = rank(chapter, ranking);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        const bool is_here = is_listed_by(chapter, entry, ranking) &&
                             is_listed_by(chapter, entry, RANK_BY_SELF) == is_detailed;
        if (!is_here || ++count > MOST_LISTED)
            continue;
        if (is_detailed)
            add_figures(listing, chapter, beside, entry->before.self, entry->after.self);
        if (has_totals)
            add_figures(listing, chapter, beside, entry->before.total, entry->after.total);
        add_name(listing, chapter, entry->symbol->name);
        if (is_detailed)
            listing_add(listing, entry->symbol->module);
    }
    finish(chapter, listing, title, subtitle, count);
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
                   chapter->subject.comparison
                       ? "All that reach 0.5% on either side only with their callees."
                       : "All that reach 0.5% only with their callees.");
}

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
    const bool compares = chapter->subject.comparison != NULL;
    Listing *listing = listing_new(chapter->document->style);
    listing_add_column(listing, "name", COLUMN_WRAPPED);
    if (compares)
        listing_add_column(listing, "before", COLUMN_FIGURE);
    listing_add_column(listing, compares ? "after" : table->columns->pdata[table->chosen],
                       COLUMN_FIGURE);
    if (chapter->profile->total > 0)
        listing_add_column(listing, compares ? "change" : "share", COLUMN_FIGURE);
    for (size_t column = 0;
         !compares && column < table->columns->len && other_columns->len < MOST_METRICS; column++) {
        if (column != table->chosen) {
            listing_add_column(listing, table->columns->pdata[column], COLUMN_QUIET_FIGURE);
            g_array_append_val(other_columns, column);
        }
    }
    return listing;
}

static void add_row(Listing *listing, const Chapter *chapter, const FunctionChange *entry,
                    const GArray *other_columns)
{
    const Profile *profile = chapter->profile;
    const Comparison *comparison = chapter->subject.comparison;
    add_name(listing, chapter, entry->symbol->name);
    if (comparison)
        add_cell(listing, comparison->before, entry->before.symbol,
                 comparison->before->table->chosen);
    add_cell(listing, profile, entry->after.symbol, profile->table->chosen);
    if (profile->total > 0 && comparison)
        add_change(listing, comparison, entry->before.self, entry->after.self);
    else if (profile->total > 0)
        add_share(listing, profile, entry->after.self);
    for (guint i = 0; i < other_columns->len; i++)
        add_cell(listing, profile, entry->after.symbol, g_array_index(other_columns, size_t, i));
}

static int compare_first_mentions(gconstpointer left, gconstpointer right)
{
    const SymbolId a = ((const FunctionChange *)left)->after.symbol;
    const SymbolId b = ((const FunctionChange *)right)->after.symbol;
    return (a > b) - (a < b);
}

static bool has_long_name(const GArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        if (strlen(g_array_index(entries, FunctionChange, i).symbol->name) > SURELY_WHOLE)
            return true;
    }
    return false;
}

void add_rows(const Chapter *chapter, size_t labels_so_far)
{
    const Table *table = chapter->profile->table;
    if (!table)
        return;
    g_autoptr(GArray) other_columns = g_array_new(false, false, sizeof(size_t));
    g_autoptr(Listing) listing = rows_listing(chapter, other_columns);
    g_autoptr(GArray) entries = rank(chapter, RANK_BY_SELF);
    if (labels_so_far >= entries->len && other_columns->len == 0 && !has_long_name(entries))
        return;
    if (table_has_mixed_units(table) && !chapter->subject.comparison)
        g_array_sort(entries, compare_first_mentions);
    const bool has_own_page = chapter_room_or_page(chapter, 0) == chapter->document->height;
    const guint fewest = has_own_page ? FEWEST_ROWS_ON_OWN_PAGE : FEWEST_ROWS_LISTED;
    const bool lists_all = table->ordered || !(chapter->profile->total > 0);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        if ((lists_all || i < fewest || is_listed_by(chapter, entry, RANK_BY_SELF)) &&
            ++count <= MOST_LISTED)
            add_row(listing, chapter, entry, other_columns);
    }
    g_autofree char *part =
        g_strdup_printf("%s of %s, including all that reach 0.5%%.",
                        number_grouped((double)count).text, number_grouped(entries->len).text);
    finish(chapter, listing, "Rows",
           count < entries->len ? part : "All of them, by their full names.", count);
}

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
    if (profile->waits->len == 0 || chapter->subject.comparison)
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
        if (count >= FEWEST_WAITS_LISTED && !(site.total > sum * LEAST_LISTED_SHARE / 100))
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
    finish(chapter, listing, "Wait sites", subtitle, count);
}

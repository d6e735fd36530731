/* A table's rows by their full names, with its other columns. */
#include "layout/report/ranking.h"
#include "layout/report/sections.h"

#include <math.h>

enum {
    MIN_ROWS_LISTED = 50,
    MIN_ROWS_ON_OWN_PAGE = 96,
    SURELY_WHOLE = 32, /* bytes of a name beside a bar */
    MAX_METRICS = LISTING_MAX_COLUMNS - 3,
};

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
    listing_add_column(listing, "name", COLUMN_WRAPPED);
    if (compares)
        listing_add_column(listing, "before", COLUMN_FIGURE);
    listing_add_column(listing, compares ? "after" : table->columns->pdata[table->chosen],
                       COLUMN_FIGURE);
    if (chapter->profile->total > 0)
        listing_add_column(listing, compares ? "change" : "share", COLUMN_FIGURE);
    for (size_t column = 0;
         !compares && column < table->columns->len && other_columns->len < MAX_METRICS; column++) {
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
    const Comparison *comparison = chapter->input.comparison;
    ranking_add_name(listing, chapter, entry->symbol->name);
    if (comparison)
        add_cell(listing, comparison->before, entry->before.symbol,
                 comparison->before->table->chosen);
    add_cell(listing, profile, entry->after.symbol, profile->table->chosen);
    if (profile->total > 0 && comparison)
        ranking_add_change(listing, comparison, entry->before.self, entry->after.self);
    else if (profile->total > 0)
        ranking_add_share(listing, profile, entry->after.self);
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
    g_autoptr(GArray) entries = ranking_entries(chapter, RANK_BY_SELF);
    if (labels_so_far >= entries->len && other_columns->len == 0 && !has_long_name(entries))
        return;
    if (table_has_mixed_units(table) && !chapter->input.comparison)
        g_array_sort(entries, compare_first_mentions);
    const bool has_own_page = chapter_room_or_page(chapter, 0) == chapter->document->height;
    const guint fewest = has_own_page ? MIN_ROWS_ON_OWN_PAGE : MIN_ROWS_LISTED;
    const bool lists_all = table->ordered || !(chapter->profile->total > 0);
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const FunctionChange *entry = &g_array_index(entries, FunctionChange, i);
        if ((lists_all || i < fewest || ranking_includes(chapter, entry, RANK_BY_SELF)) &&
            ++count <= MAX_LISTED)
            add_row(listing, chapter, entry, other_columns);
    }
    g_autofree char *part =
        g_strdup_printf("%s of %s, including all that reach 0.5%%.",
                        number_grouped((double)count).text, number_grouped(entries->len).text);
    ranking_finish(chapter, listing, "Rows",
                   count < entries->len ? part : "All of them, by their full names.", count);
}

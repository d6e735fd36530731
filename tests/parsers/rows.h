/* Assertions on the rows of tables and benchmarks. */
#pragma once

#include "tests/checks.h"

/* `expected` has a line for each row, in their order: `name: value`, then ` ±deviation/runs` where
 * it has a spread, and ` at parameter on curve` where it has those. Numbers have four digits. */
static inline void assert_rows(const Profile *profile, const char *expected)
{
    const Table *table = profile->table;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < table->rows->len; i++) {
        const TableRow *row = table_row_at(table, i);
        const Spread spread = table_spread(table, i, table->chosen);
        g_string_append_printf(text, "%s: %.4g", profile_symbol(profile, row->name)->name,
                               table_value(table, i, table->chosen));
        if (!isnan(spread.deviation))
            g_string_append_printf(text, " ±%.4g/%g", spread.deviation, spread.runs);
        if (!isnan(row->parameter))
            g_string_append_printf(text, " at %g", row->parameter);
        if (row->curve)
            g_string_append_printf(text, " on %s", row->curve);
        g_string_append_c(text, '\n');
    }
    assert_string_equal(text->str, expected);
}

/* The same for a text, which must be read with no warning. */
static inline void assert_rows_with(const char *text, ReadOptions options, const char *expected)
{
    g_autoptr(Profile) profile = read_text_with(text, options);
    const Note *warning = find_note(profile, NOTE_DAMAGE, "");
    assert_string_equal(warning ? warning->text : "", "");
    assert_rows(profile, expected);
}

static inline void assert_rows_of(const char *text, const char *expected)
{
    assert_rows_with(text, (ReadOptions){0}, expected);
}

static inline Metric metric_called(const Profile *profile, const char *name)
{
    const size_t column = table_find_column(profile->table, name);
    assert_true(column != NO_COLUMN);
    return *table_metric(profile->table, column);
}

/* `name` is NULL for a series that has none. */
static inline const Distribution *values_of(const Profile *profile, const char *name)
{
    const SymbolId id = name ? symbols_find(profile->symbols, span_of(name), false) : NO_SYMBOL;
    assert_non_null(profile->distributions);
    const Series *series = distributions_find(profile->distributions, id);
    assert_non_null(series);
    return series ? series->values : NULL;
}

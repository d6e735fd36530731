/* For tests that change one piece of a fixture, or look at one cell of what it gives. */
#pragma once

#include "tests/parsers/fixtures.h"

/* The fixture with every `old` replaced. Free with g_free(). */
static inline char *fixture_with(const char *name, const char *old, const char *new)
{
    GString *text = fixture(name);
    assert_true(g_string_replace(text, old, new, 0) > 0);
    return g_string_free(text, false);
}

static inline Profile *read_fixture_with(const char *name, const char *old, const char *new)
{
    g_autofree char *text = fixture_with(name, old, new);
    return read_text(text);
}

static inline void assert_changed_fixture_refused(const char *name, const char *old,
                                                  const char *new, const char *part)
{
    g_autofree char *text = fixture_with(name, old, new);
    assert_refused(text, (ReadOptions){0}, part);
}

static inline void assert_fixture_metric(const char *name, const char *metric, double total,
                                         const char *unit)
{
    g_autoptr(Profile) profile = read_fixture(name, (ReadOptions){.metric = metric});
    assert_near(profile->total, total, total * 1e-12);
    assert_string_equal(profile->metric.unit, unit);
    assert_no_damage(profile);
}

/* It gives its `.expected` however it is pasted, and no changed byte does harm. */
static inline void assert_fixture_is_robust(const char *name)
{
    g_autofree char *expected_name = g_strconcat(name, ".expected", NULL);
    g_autofree char *format = g_path_get_dirname(name);
    g_autoptr(GString) text = fixture(name);
    g_autoptr(GString) expected = fixture(expected_name);
    assert_survives_pasting(text->str, format, expected->str);
    assert_fixture_survives_damage(name);
}

static inline double cell_of(const Profile *profile, const char *row, const char *column)
{
    const size_t place =
        table_find_row(profile->table, symbols_find(profile->symbols, span_of(row), false));
    assert_int_not_equal(place, NO_ROW);
    assert_int_not_equal(table_find_column(profile->table, column), NO_COLUMN);
    return table_value(profile->table, place, table_find_column(profile->table, column));
}

/* Empty if there is none. */
static inline const char *fact_of(const Profile *profile, const char *label)
{
    for (guint i = 0; i < profile->input->facts->len; i++) {
        const Fact *fact = &g_array_index(profile->input->facts, Fact, i);
        if (g_str_equal(fact->label, label))
            return fact->value;
    }
    return "";
}

/* `name` is NULL for an input's only series. */
static inline const Distribution *series_of(const Profile *profile, const char *name)
{
    const Series *series =
        distributions_find(profile->distributions,
                           name ? symbols_find(profile->symbols, span_of(name), false) : NO_SYMBOL);
    assert_non_null(series);
    return series->values;
}

/* As `0:1 0.5:2 `: the seconds and the weight of each sample. */
static inline void assert_times(const Profile *profile, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample sample = g_array_index(profile->times->samples, Sample, i);
        g_string_append_printf(text, "%g:%g ", round(sample.seconds * 1e6) / 1e6, sample.weight);
    }
    assert_string_equal(text->str, expected);
}

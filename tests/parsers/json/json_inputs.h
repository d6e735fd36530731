/* For the tests of JSON, which is easier to read in C with ' for ". */
#pragma once

#include "tests/support.h"

static inline char *json_of(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

static inline Profile *read_json(const char *text, ReadOptions options)
{
    g_autofree char *json = json_of(text);
    return read_text_with(json, options);
}

static inline void assert_json_reads_as(const char *text, const char *format, const char *folded)
{
    g_autofree char *json = json_of(text);
    assert_reads_as(json, format, folded);
}

static inline void assert_json_refused(const char *text, const char *part)
{
    g_autofree char *json = json_of(text);
    assert_refused(json, (ReadOptions){0}, part);
}

static inline const Distribution *durations_of(const Profile *profile, const char *name)
{
    const SymbolId symbol = symbols_find(profile->symbols, span_of(name), false);
    const Series *series = distributions_find(profile->distributions, symbol);
    assert_non_null(series);
    return series ? series->values : NULL;
}

/* For the tests of inputs that are built in pieces, or are not text. */
#pragma once

#include "tests/support.h"

static inline Span span_of_string(const GString *string)
{
    return (Span){string->str, string->len};
}

static inline GString *repeat(GString *string, const char *piece, size_t times)
{
    while (times-- > 0)
        g_string_append(string, piece);
    return string;
}

static inline Profile *read_bytes(Span bytes, ReadOptions options)
{
    g_autoptr(GError) error = NULL;
    Profile *profile = read_profile_from_memory(bytes, "input", &options, &error);
    assert_string_equal(error ? error->message : "", "");
    return profile;
}

static inline void assert_refused_with(Span bytes, ReadOptions options, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = read_profile_from_memory(bytes, "input", &options, &error);
    assert_contains(error ? error->message : "no error", part);
}

static inline void assert_refused(Span bytes, const char *part)
{
    assert_refused_with(bytes, (ReadOptions){0}, part);
}

static inline const Symbol *symbol_called(const Profile *profile, const char *name)
{
    const SymbolId symbol = symbols_find(profile->symbols, span_of(name), false);
    assert_int_not_equal(symbol, NO_SYMBOL);
    return profile_symbol(profile, symbol);
}

/* JSON is easier to read in C with ' for ". */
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
    assert_refused(span_of(json), part);
}

static inline ReadOptions window(double from, double to)
{
    return (ReadOptions){.has_window = true, .from_seconds = from, .to_seconds = to};
}

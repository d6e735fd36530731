/* Assertions that the tests of the line formats share. */
#pragma once

#include "tests/support.h"

static inline void assert_kind(const Profile *profile, const char *name, FrameKind kind)
{
    const SymbolId id = symbols_find(profile->symbols, span_of(name), kind == KIND_COMMAND);
    assert_int_not_equal(id, NO_SYMBOL);
    assert_int_equal(profile_symbol(profile, id)->kind, kind);
}

static inline void assert_metrics(const Profile *profile, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < profile->input->metrics->len; i++)
        g_string_append_printf(names, "%s%s", i ? " " : "",
                               (char *)profile->input->metrics->pdata[i]);
    assert_string_equal(names->str, expected);
}

static inline void assert_folds_with(const char *text, ReadOptions options, const char *folded)
{
    g_autoptr(Profile) profile = read_text_with(text, options);
    assert_folded(profile, folded);
}

static inline void assert_damaged(const char *text, const char *folded, const char *part,
                                  size_t line)
{
    g_autoptr(Profile) profile = read_text(text);
    assert_folded(profile, folded);
    const Note *note = find_note(profile, NOTE_DAMAGE, part);
    assert_int_equal(note ? note->line : SIZE_MAX, line);
}

/* It reads the same, and with no warning, when it is pasted in any of the usual ways. */
static inline void assert_survives_pasting(const char *text, const char *format, const char *folded)
{
    static const char *const changes[][2] = {
        {"\\A", ""},
        {"(?m)^", "    "},
        {"(?m)^", "\t"},
        {"\n", "  \r\n"},
        {"\n", "\n\n"},
        {"\n\\z", ""},
        {"(?s)\\A(.*)\\z", "Hi all,\n\nHere are 2 samples: version 6.1: slow.\n\n\\1\nAny idea?\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(changes[i][0], 0, 0, NULL);
        g_autofree char *pasted = g_regex_replace(pattern, text, -1, 0, changes[i][1], 0, NULL);
        g_autoptr(Profile) profile = read_text(pasted);
        assert_string_equal(profile->input->format, format);
        assert_folded(profile, folded);
        assert_null(find_note(profile, NOTE_DAMAGE, ""));
    }
}
